// YKD_REPORT: watches a trace being built, and notes what did not fold and what stood in its way.
#include "record/builder.h"

#include "report/notes.h"

#include <algorithm>

namespace yk {

using namespace ir;
using format::Kind;
using report::Finding;
using report::Line;

class Builder::Observer {
public:
  Observer(Builder &builder, report::Notes &notes)
      : builder_(builder), trace_(builder.out_.trace()), notes_(notes) {}

  void run(const Instruction &instruction, Operands operands) {
    here_ = {builder_.top().function, &instruction};
    origins_.resize(trace_.insts.size());
    if (instruction.position != format::kNone &&
        (notes_.path.empty() || notes_.path.back().function != here_.function ||
         notes_.path.back().instruction->position != instruction.position))
      notes_.path.push_back(here_);
    if (instruction.kind == Kind::Call)
      noteCall(operands);
    else if (!builder_.generic_ && !operands.empty())
      noteUnfolded(operands);

    builder_.runInstruction(instruction, operands);
    for (const Inst &inst : std::span(trace_.insts).subspan(origins_.size()))
      if (inst.op == Op::Load || inst.op == Op::Store)
        notes_.accesses.push_back({here_, inst.op, opt::placeOf(trace_, inst)});
    origins_.resize(trace_.insts.size(), here_);
  }

private:
  static constexpr size_t kDispatchCasesElsewhere = 20; // In a function with no control point.
  static constexpr uint32_t kDispatchWeight = 6;
  static constexpr uint32_t kLoadWeight = 2;

  Ref refOf(const format::Operand &operand) {
    return builder_.out_.resolve(builder_.refOf(operand));
  }
  bool isVariable(const format::Operand &operand) {
    const Value value = builder_.valueOf(operand);
    return !value.isKnown() && value.ref != Ref::None && !builder_.isConstant(value.ref);
  }

  bool isPureOnConstants(const Inst &inst) {
    const Call &call = trace_.callOf(inst);
    return call.effects.isRemovable() && !call.effects.allocates &&
           std::ranges::all_of(call.args, [&](Ref one) { return builder_.isConstant(one); });
  }

  // Follows a value back to the first thing that kept it from being a constant. A plain load from a
  // variable address is given as `ifLoaded`, or is followed further if that is null.
  Finding culpritOf(Ref value, const char *ifLoaded) {
    while (true) {
      value = builder_.out_.resolve(value);
      const Inst &inst = trace_[value];
      const Line origin = indexOf(value) < origins_.size() ? origins_[indexOf(value)] : Line{};
      if (inst.op == Op::Input && !builder_.recording_.parent) {
        const Site site = builder_.recording_.root->site;
        return {"promote-at-entry", {site.function, &site.instruction()}, here_};
      }
      if (inst.op == Op::Load && origin.function != nullptr) {
        const bool isStable = (origin.instruction->flags & format::kStable) != 0;
        if (builder_.isConstant(inst.a))
          return {inst.isVolatile ? "promote" : "stable", origin, here_};
        if (!isStable && ifLoaded != nullptr)
          return {ifLoaded, origin, here_};
      } else if (inst.op == Op::Call && origin.function != nullptr && isPureOnConstants(inst)) {
        return {"idempotent", origin, here_, 0, trace_.callOf(inst).name};
      } else if (!hasTrait(inst.op, kPure)) {
        return {"promote", origin.function != nullptr ? origin : here_, here_};
      }
      value = builder_.isConstant(inst.a) && inst.b != Ref::None ? inst.b : inst.a;
    }
  }

  void add(Finding finding, uint32_t weight) {
    finding.weight = weight;
    notes_.findings.push_back(finding);
  }

  void noteUnfolded(Operands operands) {
    const Instruction &instruction = *here_.instruction;
    const size_t wide = here_.function->has(format::kHasControlPoint) ? report::kDispatchCases
                                                                      : kDispatchCasesElsewhere;
    const bool hasSize = instruction.kind == Kind::Dead || instruction.kind == Kind::Offset;
    const format::Operand &subject = operands[hasSize ? operands.size() - 1 : 0];
    if (!isVariable(subject))
      return;
    if (instruction.kind == Kind::Load && (instruction.flags & format::kStable) != 0)
      add(culpritOf(refOf(subject), "promote"), kLoadWeight);
    else if (report::isSwitch(instruction) && operands.size() > wide)
      add(culpritOf(refOf(subject), "decode"), kDispatchWeight);
    else if (hasSize && operands.size() > 1)
      addIfEasy(culpritOf(refOf(subject), nullptr), report::kForgettingWeight);
  }

  // Unlike a promotion, these cannot multiply traces.
  void addIfEasy(const Finding &finding, uint32_t weight) {
    if (const std::string_view kind = finding.kind; kind == "stable" || kind == "idempotent")
      add(finding, weight);
  }

  Finding remedyFor(const Function &callee, Operands arguments) {
    const Instruction &call = *here_.instruction;
    if (callee.has(format::kAllocator | format::kHasControlPoint | format::kNeedsFastFrame) ||
        (call.flags & format::kCallAllocator) != 0)
      return {};
    if (callee.has(format::kSetsJump) && !callee.has(format::kCatches))
      return {"catches", report::setJumpIn(callee), here_};
    const bool isDecided =
        callee.has(format::kOutline | format::kUnroll) || (call.flags & format::kCallOutlined) != 0;
    const auto variable =
        std::ranges::find_if(arguments, [&](const auto &one) { return isVariable(one); });
    if (callee.has(format::kIdempotent))
      return variable != arguments.end() ? culpritOf(refOf(*variable), "promote") : Finding{};
    const CallSummary summary = summariseCall(call, &callee);
    const Line loop = report::loopIn(callee);
    if (call.result == format::kNone || summary.effects.writes != 0 ||
        summary.writesParameters != 0)
      return {isDecided ? nullptr : "unroll", loop.function != nullptr ? loop : here_, here_};
    return {variable == arguments.end() ? "idempotent" : "look-up", here_, here_};
  }

  void noteCall(Operands operands) {
    const std::span log = std::span(builder_.recording_.log).subspan(builder_.position_);
    const auto step = static_cast<CallStep>(log[1]);
    if (isVariable(operands[0]))
      addIfEasy(culpritOf(refOf(operands[0]), nullptr), kLoadWeight);
    if (step != CallStep::Opaque && step != CallStep::Idempotent)
      return;
    const Function *callee = here_.function->calleeOf(*here_.instruction, log[0]);
    Finding remedy = callee != nullptr ? remedyFor(*callee, operands.subspan(1)) : Finding{};
    if (remedy.kind != nullptr)
      remedy.callee = callee->name();
    if (step == CallStep::Opaque || remedy.kind != nullptr)
      notes_.calls.push_back({here_, log[0], callee, remedy});
  }

  Builder &builder_;
  Trace &trace_;
  report::Notes &notes_;
  Line here_;
  std::vector<Line> origins_; // By Ref.
};

void Builder::observe(report::Notes &notes) {
  runner_ = [observer = Observer(*this, notes)](const Instruction &instruction,
                                                Operands operands) mutable {
    observer.run(instruction, operands);
  };
}

} // namespace yk
