// setjmp and longjmp in a trace.
//
// A frame that calls setjmp becomes a catcher: it stays at that call for good, and the rest of its
// function runs as the callee, on a copy of its variables. A longjmp pops the frames above the
// catcher and starts another copy. So the trace itself sets no buffer, and a longjmp in inlined
// code costs nothing. A buffer is really set only where other code could use it: round an opaque
// call, and when an exit resumes the catcher.
#include "record/builder.h"

#include "deopt/catchers.h"

#include <algorithm>

namespace yk {

using namespace ir;

bool Builder::isCatcher(size_t depth) const {
  const Frame &frame = frames_[depth];
  return depth + 1 < frames_.size() && isSetJump(frame.function->terminator(frame.block));
}

std::vector<size_t> Builder::catchers() const {
  std::vector<size_t> depths;
  for (size_t depth = 0; depth < frames_.size(); ++depth)
    if (isCatcher(depth))
      depths.push_back(depth);
  return depths;
}

Ref Builder::bufferOf(size_t catcher) {
  const Frame &frame = frames_[catcher];
  const Instruction &call = frame.function->terminator(frame.block);
  return refOf(valueIn(frame, frame.function->operands(call.operands)[1]));
}

void Builder::returnFromSetJump(size_t catcher, Value value) {
  while (frames_.size() > catcher + 1)
    popFrame();
  const Frame saved = top();
  guestDepth_ = saved.guestDepthBefore;
  pushFrame(*saved.function).block = saved.block;
  std::copy_n(&variables_[saved.firstVariable], saved.function->ir().slotCount, &variable(0));
  define(saved.function->terminator(saved.block), value);
}

// The catcher that the call just read from the log jumped to, if it did.
std::optional<size_t> Builder::takeJump() {
  if (!isAtJump())
    return std::nullopt;
  return recording_.jumps[jumpsTaken_++].depth;
}

bool Builder::isAtJump() const {
  return jumpsTaken_ < recording_.jumps.size() &&
         recording_.jumps[jumpsTaken_].position == position_;
}

void Builder::longJump(const Instruction &instruction, Operands arguments) {
  const size_t target = recording_.jumps[jumpsTaken_++].depth;
  // Catchers may share a buffer, and then it is the innermost's.
  for (const size_t catcher : catchers())
    if (catcher >= target)
      out_.guard(out_.compare(Cond::Eq, refOf(arguments[0]), bufferOf(catcher)), catcher == target,
                 [&] { return exitAt(top().block, instruction, ExitKind::Branch); });
  const Ref value = refOf(arguments[1]);
  const Ref isZero = out_.compare(Cond::Eq, value, uint64_t{0});
  returnFromSetJump(target,
                    wrap(out_.binary(Op::Or, value, out_.unary(Op::ZExt, Type::I32, isZero))));
  resumeFrame(true);
}

bool Builder::canCatchRound(const Call &call) const {
  const auto floats = static_cast<size_t>(
      std::ranges::count_if(call.args, [&](Ref arg) { return isFloat(out_.typeOf(arg)); }));
  return floats <= kForwardedFloats && call.args.size() - floats <= kForwardedIntegers;
}

// An exit to just after the call that `move` leaves the innermost frame at.
Exit Builder::exitAfter(const Instruction &cause, const std::function<void()> &move) {
  const auto before = std::tuple(frames_, variables_, stackUsed_, guestDepth_);
  isSupposing_ = true;
  move();
  Exit exit = exitAt(top().function->successors(top().block)[0], cause, ExitKind::Branch);
  isSupposing_ = false;
  std::tie(frames_, variables_, stackUsed_, guestDepth_) = before;
  return exit;
}

void Builder::callUnderCatchers(const Instruction &cause, OpaqueCall made,
                                const std::function<void(Ref)> &deliver) {
  const std::vector<size_t> depths = catchers();
  const uint32_t stackBefore = stackUsed_;
  const Ref first = allocate(depths.size() * sizeof(Catcher));
  const auto field = [&](size_t index, size_t offset) {
    return out_.offset(first, static_cast<int64_t>(index * sizeof(Catcher) + offset));
  };
  for (size_t i = 0; i < depths.size(); ++i)
    out_.emit(
        {.op = Op::Store, .a = field(i, offsetof(Catcher, buffer)), .b = bufferOf(depths[i])});

  std::vector<Ref> &args = made.call.args;
  const auto integers = static_cast<size_t>(
      std::ranges::count_if(args, [&](Ref arg) { return !isFloat(out_.typeOf(arg)); }));
  args.insert(args.end(), kForwardedIntegers - integers, word(uint64_t{0}));
  args.insert(args.end(), {made.target, first, field(depths.size() - 1, 0)});
  // A callee's effects leave out what it does on its way to a jump.
  made.call.effects = Effects::unknown();
  made.call.variadic = false;
  made.target = word(reinterpret_cast<const void *>(&callCatching));
  const Ref result = emit(std::move(made));
  stackUsed_ = stackBefore;

  const std::optional<size_t> target = takeJump();
  Ref passed = Ref::None;
  for (size_t i = 0; i < depths.size(); ++i) {
    const Ref value =
        out_.emit({.op = Op::Load, .type = Type::I32, .a = field(i, offsetof(Catcher, value))});
    if (depths[i] == target)
      passed = value;
    else
      out_.guard(out_.compare(Cond::Eq, value, uint64_t{0}), true,
                 [&] { return exitAfter(cause, [&] { returnFromSetJump(depths[i], {value}); }); });
  }
  if (!target) {
    deliver(result);
    checkValid(cause);
    return goOnAfterCall();
  }
  out_.guard(out_.compare(Cond::Ne, passed, uint64_t{0}), true,
             [&] { return exitAfter(cause, [&] { deliver(result); }); });
  returnFromSetJump(*target, {passed});
  const uint32_t next = top().function->successors(top().block)[0];
  out_.emit({.op = Op::CheckValid, .exit = out_.addExit(exitAt(next, cause, ExitKind::Final))});
  resumeFrame(true);
}

} // namespace yk
