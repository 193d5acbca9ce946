// YKD_VERIFY=1: the trace folds what it always does, and also calls a check for each promise.
#include "record/builder.h"

#include "opt/alias.h"
#include "verify/checks.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace yk {

using namespace ir;
using format::Kind;
using format::Operand;

class Builder::Verifier {
public:
  explicit Verifier(Builder &builder) : builder_(builder), out_(builder.out_) {}

  void run(const Instruction &instruction, Operands operands) {
    function_ = builder_.top().function;
    instruction_ = &instruction;
    if (!std::exchange(hasBegun_, true) && !builder_.recording_.parent)
      call(verify::enterRoot, {builder_.word(builder_.result_.id), frameBase()});
    forgetAfterCalls();
    checkUses(operands);

    Ref deadToken = Ref::None;
    if (instruction.kind == Kind::Load)
      deadToken = runLoad(operands);
    else if (instruction.kind == Kind::Call)
      runCall(operands);
    else
      runOther(operands);

    if (instruction.kind == Kind::Move && operands[0].kind == Operand::Kind::Variable &&
        deadTokens_.contains(operands[0].index))
      deadToken = deadTokens_[operands[0].index];
    deadTokens_.erase(instruction.result);
    if (instruction.kind >= Kind::Call)
      deadTokens_.clear();
    else if (deadToken != Ref::None)
      deadTokens_[instruction.result] = deadToken;
  }

private:
  static constexpr std::string_view kCallName = "verify";
  static constexpr size_t kMaxFreshObjects = 4;

  struct FreshObject {
    Ref start;
    int64_t size = 0; // As far as the trace has touched it.
  };

  template <class Check> Ref call(Check *check, std::vector<Ref> arguments) {
    return out_.call(
        Type::I64, builder_.word(reinterpret_cast<const void *>(check)),
        {.args = std::move(arguments), .effects = {.required = true}, .name = kCallName}, {});
  }
  template <class Check> Ref callHere(Check *check, std::vector<Ref> arguments) {
    for (Ref &argument : arguments)
      argument = out_.reinterpret(Type::I64, argument);
    arguments.insert(arguments.begin(), {builder_.word(function_), builder_.word(instruction_)});
    return call(check, std::move(arguments));
  }
  Ref frameBase() {
    return out_.emit(
        {.op = Op::FrameBase, .type = Type::I64, .imm = builder_.result_.localsMade++});
  }
  Ref result() { return builder_.refOf(builder_.variable(instruction_->result)); }
  [[nodiscard]] uint64_t logged(size_t ahead) const {
    return builder_.recording_.log[builder_.position_ + ahead];
  }

  // A call that does anything may free memory and use it again.
  void forgetAfterCalls() {
    const std::vector<Call> &calls = out_.trace().calls;
    const auto recent = std::span(calls).subspan(std::exchange(callsSeen_, calls.size()));
    if (std::ranges::any_of(recent, [](const Call &one) {
          return one.name.data() != kCallName.data() &&
                 (!one.effects.isRemovable() || one.effects.allocates);
        })) {
      call(verify::forgetAll, {frameBase()});
      fresh_.clear();
    }
  }

  // Copying dead bytes is harmless, as when a nil's unset payload moves with its tag.
  void checkUses(Operands operands) {
    const Kind kind = instruction_->kind;
    if (kind != Kind::Pure && kind != Kind::Offset && kind != Kind::Load)
      return;
    for (const Operand &operand : operands)
      if (operand.kind == Operand::Kind::Variable)
        if (const auto token = deadTokens_.extract(operand.index))
          callHere(verify::checkNotDead, {token.mapped(), builder_.refOf(operand)});
  }

  Ref touch(const Value &address, Type type, bool isStore) {
    const Ref pointer = out_.resolve(builder_.refOf(address));
    const opt::Sum sum = opt::sumOf(out_.trace(), pointer);
    const uint16_t size = bytesOf(type);
    for (FreshObject &object : fresh_)
      if (sum.base == object.start)
        object.size = std::max(object.size, sum.offset + size);
      else if (sum.base < object.start && object.size > 0)
        callHere(verify::checkOutside,
                 {pointer, builder_.word(size), object.start, builder_.word(object.size)});
    const verify::Access access{accessOf(*instruction_, address.provenance, type), size, isStore};
    return callHere(verify::touch, {pointer, builder_.word(std::bit_cast<uint64_t>(access))});
  }

  void checkNotJumpBuffer(Ref pointer) {
    for (const size_t catcher : builder_.catchers())
      callHere(verify::checkNotJumpBuffer, {pointer, builder_.bufferOf(catcher)});
  }

  Ref runLoad(Operands operands) {
    const Value address = builder_.valueOf(operands[0]);
    const Ref pointer = out_.resolve(builder_.refOf(address));
    checkNotJumpBuffer(pointer);
    builder_.runInstruction(*instruction_, operands);
    if (address.provenance.region == kReadOnlyRegion || instruction_->result == format::kNone)
      return Ref::None;
    if (!builder_.isConstant(pointer) || !builder_.stable_.contains(out_.trace()[pointer].imm))
      return touch(address, instruction_->type, false);
    checkUnchanged(out_.emit({.op = Op::Load, .type = instruction_->type, .a = pointer}));
    return Ref::None;
  }

  void checkUnchanged(Ref actual) {
    if (actual != result())
      callHere(verify::checkUnchanged, {builder_.word(&builder_.result_), result(), actual});
  }

  void runCall(Operands operands) {
    const uint64_t target = logged(0);
    const auto step = static_cast<CallStep>(logged(1));
    const auto isConstant = [&](const Operand &one) {
      return builder_.isConstant(builder_.refOf(one));
    };
    const bool hasResult = instruction_->result != format::kNone;
    const Function *callee =
        isConstant(operands[0]) ? function_->calleeOf(*instruction_, target) : nullptr;

    Ref actual = Ref::None;
    if (step == CallStep::Idempotent && !builder_.unwatched_ &&
        std::ranges::all_of(operands, isConstant)) {
      actual =
          builder_.emit(builder_.prepareCall(*instruction_, summariseCall(*instruction_, callee),
                                             callee, builder_.word(target), operands.subspan(1)));
    }
    // A callee that cannot jump has no honest use for a buffer.
    if (step == CallStep::Opaque && (instruction_->flags & format::kAlwaysReturns) != 0)
      for (const Operand &argument : operands.subspan(1))
        if (argument.type == Type::I64)
          checkNotJumpBuffer(builder_.refOf(argument));
    builder_.runInstruction(*instruction_, operands);
    if (actual != Ref::None)
      checkUnchanged(actual);
    else if (step == CallStep::Opaque && hasResult &&
             ((instruction_->flags & format::kCallAllocator) != 0 ||
              (callee != nullptr && callee->has(format::kAllocator))))
      callHere(verify::checkAllocated, {result()});
  }

  void runOther(Operands operands) {
    const auto operand = [&](size_t i) { return out_.resolve(builder_.refOf(operands[i])); };
    const auto baseOfFirst = [&] { return opt::sumOf(out_.trace(), operand(0)).base; };
    if (instruction_->kind == Kind::Store) {
      touch(builder_.valueOf(operands[0]), operands[1].type, true);
    } else if (instruction_->kind == Kind::Dead) {
      callHere(verify::markDead, {operand(0), operand(1)});
      std::erase_if(fresh_, [&](const FreshObject &one) { return one.start == baseOfFirst(); });
    } else if (instruction_->kind == Kind::Fresh && baseOfFirst() == operand(0)) {
      // It may have been something else in the pool.
      call(verify::forgetAll, {frameBase()});
      if (fresh_.size() == kMaxFreshObjects)
        fresh_.erase(fresh_.begin());
      fresh_.push_back({operand(0)});
    } else if (instruction_->kind == Kind::ControlPoint &&
               static_cast<ControlStep>(logged(0)) == ControlStep::Loop) {
      // With the last guard passed, the trace is sure to repeat.
      builder_.specialise(*instruction_, operand(0), logged(1));
      call(verify::repeatRoot, {builder_.word(builder_.result_.id)});
    }
    builder_.runInstruction(*instruction_, operands);
  }

  Builder &builder_;
  opt::Emitter &out_;
  const Function *function_ = nullptr;
  const Instruction *instruction_ = nullptr;
  bool hasBegun_ = false;
  size_t callsSeen_ = 0;
  std::vector<FreshObject> fresh_;
  std::unordered_map<uint32_t, Ref> deadTokens_; // By variable, for this block's loads.
};

void Builder::addChecks() {
  runner_ = [verifier = Verifier(*this)](const Instruction &instruction,
                                         Operands operands) mutable {
    verifier.run(instruction, operands);
  };
}

} // namespace yk
