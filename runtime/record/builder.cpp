#include "record/builder.h"

#include "control/driver.h"
#include "control/locations.h"
#include "opt/passes.h"

#include <algorithm>
#include <cstring>

namespace yk {

using namespace ir;
using format::Kind;
using format::Operand;

Access Builder::accessOf(const Instruction &instruction, Provenance provenance, Type type) {
  const bool isField = provenance.field + bytesOf(type) <= provenance.objectSize;
  return {provenance.region, instruction.typeClass, isField ? provenance.field : Access::kAnyField};
}

Builder::Builder(const Recording &recording, const Options &options, CompiledTrace &result)
    : recording_(recording), options_(options), result_(result), out_(options.optimisations) {
  out_.trace().comments = recording.comments;
}

Trace Builder::run() {
  if (recording_.parent)
    startSide();
  else
    startRoot();
  while (!ended_)
    runBlock();
  // Only a loop could run on for ever, unaware that another thread has invalidated it.
  Trace &trace = out_.trace();
  if (entryCheck_ != Ref::None &&
      (recording_.watches.empty() || trace.insts.back().op != Op::Restart))
    trace[entryCheck_] = {};
  trace.isFolded = true;
  return std::move(trace);
}

void Builder::startRoot() {
  const Site site = recording_.root->site;
  stackUsed_ = out_.trace().frameSize = x64::kEntryFrameSize;
  pushFrame(*site.function).block = site.next();
  for (const format::LiveSlot live : site.liveSlots())
    variable(live.slot).ref = out_.input(Type::I64);
  for (const format::LiveSlot live : site.liveSlots())
    variable(live.slot).ref = out_.reinterpret(live.type, variable(live.slot).ref);
  allocateLocals();
  const ExitId exit = out_.addExit(exitAt(site.next(), site.instruction(), ExitKind::Final));
  entryCheck_ = out_.emit({.op = Op::CheckValid, .exit = exit});
}

void Builder::startSide() {
  const CompiledTrace &parent = *recording_.parent;
  const Snapshot &snapshot = parent.snapshotOf(recording_.parentExit);
  stackUsed_ = out_.trace().frameSize = parent.code->frameSize();
  result_.localsMade = parent.localsMade;
  const std::vector<Ref> values = opt::inherit(out_, parent.ir.unpack(), recording_.parentExit);
  auto value = values.begin();
  for (const SavedFrame *saved : parent.snapshots.framesOf(snapshot)) {
    Frame &frame = pushFrame(*saved->function);
    frame.block = saved->block;
    frame.waiting = true;
    for (const SavedSlot &slot : saved->slots)
      variable(slot.slot) = wrap(out_.reinterpret(slot.type, *value++), slot.provenance);
  }
  guestDepth_ = snapshot.guestDepth - static_cast<int>(frames_.size() - 1);
  generic_ = snapshot.generic;
  unwatched_ = snapshot.unwatched;
  if (snapshot.kind == ExitKind::Specialised) {
    retried_ = snapshot.cause;
    earlierTries_ = snapshot.earlierTries + 1;
  }
  resumeFrame(false);
}

Builder::Value Builder::known(Type type, uint64_t bits, Provenance provenance) {
  if (!out_.has(opt::Optimisation::Fold))
    return {out_.constant(type, bits), provenance};
  return {Ref::None, provenance, type, bits & maskOf(type)};
}

Builder::Value Builder::wrap(Ref ref, Provenance provenance) {
  const Inst &inst = out_.trace()[ref];
  if (inst.op == Op::Const && out_.has(opt::Optimisation::Fold))
    return {ref, provenance, inst.type, static_cast<uint64_t>(inst.imm)};
  return {ref, provenance};
}

Builder::Value Builder::valueIn(const Frame &frame, const Operand &operand) {
  if (operand.kind == Operand::Kind::Variable)
    return variables_[frame.firstVariable + operand.index];
  const bool isReadOnly = operand.kind == Operand::Kind::ReadOnlySymbol;
  return known(operand.type, frame.function->constant(operand),
               {.region = isReadOnly ? kReadOnlyRegion : kAnyRegion});
}

Builder::Value Builder::compute(const Instruction &instruction, Operands operands) {
  Inst inst{.op = instruction.op, .type = instruction.type, .cond = instruction.cond};
  std::array<Value, 3> in;
  bool allKnown = true;
  for (size_t i = 0; i < operands.size(); ++i) {
    in[i] = valueOf(operands[i]);
    allKnown &= in[i].isKnown();
  }
  if (inst.op == Op::Select && in[0].isKnown())
    return in[in[0].bits != 0 ? 1 : 2];
  if (allKnown)
    if (const auto bits = evaluatePure(inst, operands[0].type, in[0].bits, in[1].bits, in[2].bits))
      return known(inst.type, *bits);
  inst.a = refOf(in[0]);
  inst.b = refOf(in[1]);
  inst.c = refOf(in[2]);
  return wrap(out_.emit(inst));
}

void Builder::runBlock() {
  const Function &function = *top().function;
  if ((function.block(top().block).flags & format::kLogged) != 0)
    take();
  if (recording_.isCut && position_ == recording_.log.size())
    return leaveAt(top().block, function.instructions(top().block).front(), ExitKind::Branch);
  for (const Instruction &instruction : function.instructions(top().block))
    if (runner_) [[unlikely]]
      runner_(instruction, function.operands(instruction.operands));
    else
      runInstruction(instruction, function.operands(instruction.operands));
  retried_ = nullptr;
}

void Builder::runInstruction(const Instruction &instruction, Operands operands) {
  const auto ref = [&](size_t i) { return i < operands.size() ? refOf(operands[i]) : Ref::None; };
  switch (instruction.kind) {
  case Kind::Pure:
    return define(instruction, compute(instruction, operands));
  case Kind::Move:
    return define(instruction, valueOf(operands[0]));
  case Kind::Offset:
    return define(instruction, offset(instruction, operands));
  case Kind::Mark: {
    Value value = valueOf(operands[0]);
    if (value.provenance.region <= kLastUserRegion)
      value.provenance = {instruction.region,
                          static_cast<uint16_t>(std::min<int64_t>(instruction.imm, INT16_MAX))};
    return define(instruction, value);
  }
  case Kind::Load:
    return define(instruction, load(instruction, valueOf(operands[0])));
  case Kind::Store: {
    const Value address = valueOf(operands[0]);
    out_.emit({.op = Op::Store,
               .isVolatile = (instruction.flags & format::kVolatile) != 0,
               .a = refOf(address),
               .b = ref(1),
               .access = accessOf(instruction, address.provenance, operands[1].type)});
    return;
  }
  case Kind::Promote:
  case Kind::Guess: {
    Value value = valueOf(operands[0]);
    const uint64_t recorded = take();
    if (instruction.kind == Kind::Promote && !value.isKnown() && !generic_)
      value = wrap(out_.resolve(specialise(instruction, value.ref, recorded)), value.provenance);
    else if (!generic_)
      value = known(instruction.type, recorded, value.provenance);
    return define(instruction, value);
  }
  case Kind::Watch:
    return watch(instruction, ref(0));
  case Kind::IsInterpreting:
    return define(instruction, known(Type::I1, 0));
  case Kind::Dead:
    if (const Ref size = out_.resolve(ref(1));
        isConstant(size) && out_.trace()[size].imm > 0 && out_.trace()[size].imm <= INT32_MAX)
      out_.emit({.op = Op::Dead, .a = ref(0), .b = size});
    return;
  case Kind::Fresh:
    out_.emit({.op = Op::Fresh, .a = ref(0)});
    return;
  case Kind::Comment:
    out_.emit({.op = Op::Comment, .imm = static_cast<int64_t>(take())});
    return;
  case Kind::Call:
    return call(instruction, operands);
  case Kind::ControlPoint:
    return controlPoint(instruction, operands);
  case Kind::Jump:
    top().block = top().function->successors(top().block)[0];
    return;
  case Kind::Branch:
  case Kind::Switch:
  case Kind::LabelSwitch:
    return branch(instruction, operands);
  case Kind::Return:
    return returnFromFrame(operands.empty() ? Value{} : valueOf(operands[0]));
  case Kind::Unreachable:
    return end(Op::Trap, Ref::None, {});
  }
}

Builder::Value Builder::offset(const Instruction &instruction, Operands operands) {
  const Value pointer = valueOf(operands[0]);
  Provenance provenance = pointer.provenance;
  auto distance = static_cast<uint64_t>(instruction.imm);
  if (operands.size() > 1) {
    const Value index = valueOf(operands[1]);
    if (!index.isKnown())
      return wrap(out_.binary(Op::Add, refOf(pointer), out_.binary(Op::Mul, index.ref, distance)),
                  {.region = provenance.region});
    distance *= index.bits;
  }
  if (const uint64_t field = provenance.field + distance; field < provenance.objectSize)
    provenance.field = static_cast<uint16_t>(field);
  else
    provenance = {.region = provenance.region};
  if (pointer.isKnown())
    return known(Type::I64, pointer.bits + distance, provenance);
  return wrap(out_.offset(pointer.ref, static_cast<int64_t>(distance)), provenance);
}

// The address, with what guards have shown of it and whether anything can write there.
Builder::Value Builder::withConstancy(Value address) {
  if (!address.isKnown())
    address = wrap(out_.resolve(address.ref), address.provenance);
  if (address.isKnown() && address.provenance.region == kAnyRegion &&
      program::isConstantData(address.bits))
    address.provenance = {.region = kReadOnlyRegion};
  return address;
}

Builder::Value Builder::load(const Instruction &instruction, Value address) {
  const bool isStable = (instruction.flags & format::kStable) != 0;
  const bool isVolatile = (instruction.flags & format::kVolatile) != 0;
  uint64_t bits = isStable ? take() : 0;
  address = withConstancy(address);
  if (!isVolatile && address.isKnown()) {
    if (address.provenance.region == kReadOnlyRegion) {
      std::memcpy(&bits, reinterpret_cast<void *>(address.bits), bytesOf(instruction.type));
      return known(instruction.type, bits);
    }
    if (isStable && !unwatched_)
      return stable_[address.bits] = known(instruction.type, bits);
    if (const auto found = stable_.find(address.bits);
        found != stable_.end() && bitsOf(found->second.constantType) == bitsOf(instruction.type))
      return known(instruction.type, found->second.bits);
  }
  return wrap(out_.emit({.op = Op::Load,
                         .type = instruction.type,
                         .isVolatile = isVolatile,
                         .a = refOf(address),
                         .access = accessOf(instruction, address.provenance, instruction.type)}));
}

Ref Builder::specialise(const Instruction &instruction, Ref value, uint64_t recorded) {
  if (isConstant(value))
    return value;
  if (&instruction == retried_ && recording_.generalises) {
    generic_ = true;
    return value;
  }
  stress(top().block, instruction);
  const Ref constant = out_.constant(out_.typeOf(value), recorded);
  out_.guard(out_.compare(Cond::Eq, value, constant), true,
             [&] { return exitAt(top().block, instruction, ExitKind::Specialised); });
  return constant;
}

void Builder::watch(const Instruction &instruction, Ref address) {
  const uint64_t recorded = take();
  unwatched_ |= !isConstant(generic_ ? address : specialise(instruction, address, recorded));
}

void Builder::branch(const Instruction &instruction, Operands operands) {
  const std::span<const uint32_t> successors = top().function->successors(top().block);
  const auto taken = static_cast<uint32_t>(recording_.log[position_]);
  const Value tested = valueOf(operands[0]);
  if (const Ref value = tested.ref; !tested.isKnown() && !isConstant(value)) {
    if (instruction.kind == Kind::Branch) {
      const bool expected = taken == successors[0];
      out_.guard(value, expected, [&] {
        return exitAt(successors[expected ? 1 : 0], instruction, ExitKind::Branch);
      });
    } else {
      out_.guard(switchCondition(operands, taken, instruction.kind == Kind::Switch), true,
                 [&] { return exitAt(top().block, instruction, ExitKind::Branch); });
    }
    stress(taken, instruction);
  }
  top().block = taken;
}

// Whether the switch's value leads to `taken`. The default is whatever leads nowhere else.
Ref Builder::switchCondition(Operands operands, uint32_t taken, bool hasDefault) {
  const Function &function = *top().function;
  const std::span<const uint32_t> successors = function.successors(top().block);
  const bool isDefault = hasDefault && successors[0] == taken;
  std::vector<uint64_t> cases;
  for (size_t i = 1; i < operands.size(); ++i)
    if ((successors[hasDefault ? i : i - 1] == taken) != isDefault)
      cases.push_back(function.constant(operands[i]));
  std::ranges::sort(cases);

  Ref value = refOf(operands[0]);
  if (out_.typeOf(value) == Type::I1)
    value = out_.reinterpret(Type::I32, value);
  Ref isCase = out_.constant(Type::I1, 0);
  for (size_t first = 0, last = 0; first < cases.size(); first = ++last) {
    while (last + 1 < cases.size() && cases[last + 1] - cases[last] <= 1)
      ++last;
    const uint64_t span = cases[last] - cases[first];
    const Ref inRun =
        span == 0 ? out_.compare(Cond::Eq, value, cases[first])
                  : out_.compare(Cond::ULe, out_.binary(Op::Sub, value, cases[first]), span);
    isCase = out_.binary(Op::Or, isCase, inRun);
  }
  return isDefault ? out_.binary(Op::Xor, isCase, uint64_t{1}) : isCase;
}

std::vector<Ref> Builder::liveValues(Site site) {
  std::vector<Ref> values;
  for (const format::LiveSlot live : site.liveSlots())
    values.push_back(out_.reinterpret(Type::I64, refOf(variable(live.slot))));
  return values;
}

void Builder::controlPoint(const Instruction &instruction, Operands operands) {
  const Site site{top().function, top().block};
  const auto step = static_cast<ControlStep>(take());
  const uint64_t recorded = take();
  const Ref location = operands.empty() ? word(uint64_t{0}) : refOf(operands[0]);
  switch (step) {
  case ControlStep::Pass:
    top().block = site.next();
    return;
  case ControlStep::Loop:
    specialise(instruction, location, recorded);
    return end(Op::Restart, Ref::None, liveValues(site));
  case ControlStep::Link:
    return link(instruction, location, recorded);
  case ControlStep::Leave:
    return leaveAt(site.block, instruction, generic_ ? ExitKind::Final : ExitKind::Branch);
  case ControlStep::Finish:
    return finishAtControlPoint(site, location);
  }
}

// A trace is right for any state at its site, so the location only chooses the best one to run.
void Builder::link(const Instruction &instruction, Ref location, uint64_t recorded) {
  const Site site{top().function, top().block};
  if (isConstant(generic_ ? location : specialise(instruction, location, recorded)))
    return end(Op::Jump, word(recording_.target.get()), liveValues(site));

  const auto require = [&](Ref condition) {
    out_.guard(condition, true,
               [&] { return exitAt(site.block, instruction, ExitKind::Unlinked); });
  };
  const auto load = [&](Ref address, int64_t field) {
    return out_.emit({.op = Op::Load,
                      .type = Type::I64,
                      .isVolatile = true,
                      .a = address,
                      .access = {.region = kPrivateRegion},
                      .imm = field});
  };
  const Ref state = load(location, 0);
  require(out_.compare(Cond::Eq, out_.binary(Op::And, state, kColdBit), uint64_t{0}));
  const Ref anchor = out_.binary(Op::LShr, state, uint64_t{format::kCountBits});
  require(out_.compare(Cond::Ne, anchor, uint64_t{0}));
  const Anchor &model = *recording_.root;
  const int64_t key =
      reinterpret_cast<const char *>(&model.siteKey) - reinterpret_cast<const char *>(&model);
  require(out_.compare(Cond::Eq, load(anchor, key), word(&site.instruction())));
  end(Op::Jump, anchor, liveValues(site));
}

void Builder::leaveAt(uint32_t block, const Instruction &cause, ExitKind kind) {
  out_.emit({.op = Op::Exit, .exit = out_.addExit(exitAt(block, cause, kind))});
  ended_ = true;
}

void Builder::end(Op op, Ref cell, std::vector<Ref> outputs) {
  killLocals();
  out_.trace().outputs = std::move(outputs);
  out_.emit({.op = op, .a = cell});
  ended_ = true;
}

} // namespace yk
