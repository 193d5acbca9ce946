#include "record/builder.h"

#include "deopt/activation.h"
#include "x64/backend.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <utility>

namespace yk {

using namespace ir;
using format::Operand;

void Builder::call(const Instruction &instruction, Operands operands) {
  const uint64_t recorded = take();
  const auto step = static_cast<CallStep>(take());
  const Operands arguments = operands.subspan(1);
  const Function &caller = *top().function;
  const auto goOn = [&] { top().block = caller.successors(top().block)[0]; };
  if (step == CallStep::EnterGuestFrame || step == CallStep::LeaveGuestFrame) {
    guestDepth_ += step == CallStep::EnterGuestFrame ? 1 : -1;
    return goOn();
  }
  if (step == CallStep::Locate) {
    define(instruction, locate(instruction, arguments));
    return goOn();
  }
  const bool wereEqual = step == CallStep::CompareStrings && take() != 0;
  if (wereEqual ? foldEqualStrings(instruction, arguments)
                : isLibraryCall(instruction, recorded, std::strlen, 1) &&
                      foldStringLength(instruction, arguments))
    return goOn();
  if (step == CallStep::SetJump) {
    returnFromSetJump(frames_.size() - 1, known(Type::I32, 0));
    return resumeFrame(true);
  }
  if (step == CallStep::LongJump)
    return longJump(instruction, arguments);
  if (step == CallStep::Leave)
    return leaveAt(top().block, instruction, ExitKind::Final);

  Ref target = refOf(operands[0]);
  const Function *callee = caller.calleeOf(instruction, recorded);
  // Knowing the target pays if it is inlined, or if its effects can be read from its IR.
  const bool isMegamorphic = &instruction == retried_ && recording_.generalises;
  if (operands[0].kind != Operand::Kind::Variable)
    target = word(recorded);
  else if (callee != nullptr && !isMegamorphic && step != CallStep::Last)
    target = specialise(instruction, target, recorded);
  if (!isConstant(target))
    callee = nullptr;
  else if (callee == nullptr && isLibraryCall(instruction, recorded, ::fmod, 2))
    target = word(reinterpret_cast<uint64_t>(&x64::quickFmod));

  if (step == CallStep::Inline)
    return inlineCall(instruction, *callee, arguments);
  const uint64_t result = step == CallStep::Idempotent ? take() : 0;
  if (step == CallStep::Idempotent && !unwatched_ &&
      std::ranges::all_of(arguments, [&](const Operand &one) { return isConstant(refOf(one)); })) {
    define(instruction, known(instruction.type, result));
    return goOn();
  }
  opaqueCall(instruction, callee, target, arguments);
  if (step != CallStep::Last)
    return;
  out_.emit({.op = Op::Trap});
  ended_ = true;
}

Builder::Value Builder::locate(const Instruction &instruction, Operands arguments) {
  constexpr int64_t kOtherStack = 1024; // This far above the base, as a coroutine's may be.
  const auto distance = static_cast<int64_t>(take());
  Value pointer{refOf(arguments[0]), valueOf(arguments[0]).provenance};
  const Ref base = out_.resolve(refOf(arguments[1]));
  const auto size = static_cast<int64_t>(top().function->constant(arguments[2]));
  const opt::Sum sum = opt::sumOf(out_.trace(), base);
  if (sum.base == Ref::None || (&instruction == retried_ && recording_.generalises))
    return pointer;
  // The trace's slots begin at the base that it started from, or just under it.
  const int64_t lowest = std::min(sum.offset, -size);
  const auto require = [&](Cond cond, Ref low, Ref high) {
    out_.guard(out_.compare(cond, low, high), true,
               [&] { return exitAt(top().block, instruction, ExitKind::Specialised); });
  };
  if (sum.offset + distance + size <= lowest) {
    require(Cond::ULe, out_.offset(pointer.ref, size), out_.offset(sum.base, lowest));
  } else if (distance >= kOtherStack) {
    require(Cond::ULe, out_.offset(base, kOtherStack), pointer.ref);
  } else {
    require(Cond::Eq, pointer.ref, out_.offset(base, distance));
    pointer.ref = out_.offset(base, distance);
  }
  return pointer;
}

void Builder::inlineCall(const Instruction &instruction, const Function &callee,
                         Operands arguments) {
  std::vector<Value> values;
  values.reserve(arguments.size());
  for (const Operand &argument : arguments)
    values.push_back(valueOf(argument));
  if ((instruction.flags & format::kTailCall) != 0)
    popFrame();
  pushFrame(callee);
  std::ranges::copy(values, &variable(format::kFirstParameterSlot));
  allocateLocals();
  if (const uint32_t size = callee.ir().sharedSize; size > 0) {
    top().shared = allocate(size);
    variable(format::kSharedSlot) = {top().shared};
  }
}

Effects Builder::effectsAt(const CallSummary &summary, Operands arguments) {
  Effects effects = summary.effects;
  for (size_t i = 0; i < arguments.size(); ++i) {
    if (arguments[i].type != Type::I64 || arguments[i].kind == Operand::Kind::Constant)
      continue;
    const uint8_t region = valueOf(arguments[i]).provenance.region;
    if (region == kReadOnlyRegion)
      continue;
    // The callee may know a private local by the region of its type.
    const bool isPrivate = region == kPrivateRegion;
    const uint64_t bit = std::rotl(uint64_t{1}, static_cast<int>(i));
    if ((summary.readsParameters & bit) != 0 || (isPrivate && effects.reads != 0))
      effects.reads |= regionsOf(region);
    if ((summary.writesParameters & bit) != 0 || (isPrivate && effects.writes != 0))
      effects.writes |= regionsOf(region);
  }
  return effects;
}

Builder::OpaqueCall Builder::prepareCall(const Instruction &instruction, const CallSummary &summary,
                                         const Function *callee, Ref target, Operands arguments) {
  Call call{.effects = effectsAt(summary, arguments),
            .variadic = (instruction.flags & format::kVariadic) != 0,
            .name = callee != nullptr ? callee->name() : ""};
  if (instruction.adapter != format::kNone) {
    call.args.push_back(std::exchange(target, word(top().function->symbol(instruction.adapter))));
    call.effects = Effects::unknown();
    call.variadic = false;
  }
  for (const Operand &argument : arguments) {
    const Ref value = refOf(argument);
    call.args.push_back(
        bitsOf(argument.type) >= 32
            ? value
            : out_.unary(argument.signExtend ? Op::SExt : Op::ZExt, Type::I32, value));
  }
  return {instruction.type, target, std::move(call),
          summary.mayThrow ? exitOnThrow(instruction) : std::nullopt};
}

Ref Builder::emit(OpaqueCall made) {
  return out_.call(made.type, made.target, std::move(made.call), std::move(made.onThrow));
}

void Builder::opaqueCall(const Instruction &instruction, const Function *callee, Ref target,
                         Operands arguments) {
  const bool neverReturns = (instruction.flags & format::kNeverReturns) != 0;
  const CallSummary summary = summariseCall(instruction, neverReturns ? nullptr : callee);
  OpaqueCall made = prepareCall(instruction, summary, callee, target, arguments);
  const auto deliver = [&](Ref result) { define(instruction, {result}); };
  if ((summary.mayThrow || isAtJump()) && !catchers().empty()) {
    if (canCatchRound(made.call))
      return callUnderCatchers(instruction, std::move(made), deliver);
    return leaveAt(top().block, instruction, ExitKind::Final);
  }
  deliver(emit(std::move(made)));
  if (summary.mayInvalidate && !neverReturns)
    checkValid(instruction);
  goOnAfterCall();
}

void Builder::checkValid(const Instruction &call) {
  out_.emit({.op = Op::CheckValid, .exit = out_.addExit(exitInCall(call, true))});
}

void Builder::returnFromFrame(Value result) {
  if (frames_.size() == 1) {
    std::vector<Ref> outputs;
    if (const Ref value = refOf(result); value != Ref::None)
      outputs.push_back(out_.reinterpret(Type::I64, value));
    return end(Op::Jump, word(&returnCell()), std::move(outputs));
  }
  define(popToCaller(), result);
  goOnAfterCall();
}

// Gives the call that is over.
const format::Instruction &Builder::popToCaller() {
  while (true) {
    popFrame();
    if (const Instruction &call = top().function->terminator(top().block); !isSetJump(call))
      return call;
  }
}

void Builder::goOnAfterCall() {
  if (top().waiting)
    resumeFrame(true);
  else
    top().block = top().function->successors(top().block)[0];
}

// The frame has become the innermost other than by a call, and the log says if it is inlined.
void Builder::resumeFrame(bool afterCall) {
  const Function &function = *top().function;
  const uint32_t block = afterCall ? function.successors(top().block)[0] : top().block;
  top().block = block;
  top().waiting = false;
  if (static_cast<CallStep>(take()) == CallStep::Inline)
    return;
  retried_ = nullptr;
  const Ref slots = allocate(function.ir().slotCount * sizeof(uint64_t));
  const auto store = [&](uint16_t slot) {
    if (const Ref value = refOf(variable(slot)); value != Ref::None)
      out_.emit({.op = Op::Store,
                 .a = out_.offset(slots, int64_t{slot} * 8),
                 .b = out_.reinterpret(Type::I64, value)});
  };
  store(format::kLocalsSlot);
  for (const format::LiveSlot live : function.stackmap(block))
    store(live.slot);
  finishInRuntime(reinterpret_cast<const void *>(&finishTwin), function.name(),
                  {slots, word(&function), word(block), word(recording_.mt)});
}

void Builder::finishAtControlPoint(Site site, Ref location) {
  const Ref visit = allocate(sizeof(Visit));
  int64_t offset = offsetof(Visit, values);
  for (const Ref value : liveValues(site)) {
    out_.emit({.op = Op::Store, .a = out_.offset(visit, offset), .b = value});
    offset += sizeof(uint64_t);
  }
  finishInRuntime(reinterpret_cast<const void *>(&finishFromSite), site.function->name(),
                  {visit, location, word(site.function), word(site.block), word(recording_.mt)});
}

// The innermost frame is the callee's business from here on, its handlers included.
void Builder::finishInRuntime(const void *helper, std::string_view name,
                              std::vector<Ref> arguments) {
  const Frame finished = top();
  frames_.pop_back();
  const Instruction &call = top().function->terminator(top().block);
  OpaqueCall made{Type::I64,
                  word(helper),
                  {.args = std::move(arguments), .effects = Effects::unknown(), .name = name},
                  exitOnThrow(call)};
  frames_.push_back(finished);
  const auto deliver = [&](Ref result) {
    if (const Instruction &over = popToCaller(); over.result != format::kNone)
      define(over, {out_.reinterpret(over.type, result)});
  };
  if (!catchers().empty())
    return callUnderCatchers(call, std::move(made), deliver);
  deliver(emit(std::move(made)));
  checkValid(call);
  goOnAfterCall();
}

} // namespace yk
