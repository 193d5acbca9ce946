// An exit resumes the outermost twin at its call, which resumes the next, and so on inwards. They
// are real native frames, so longjmp, exceptions and destructors work as they always do.
//
// Nothing here has a destructor across a twin: a longjmp may skip any of these frames.
#include "deopt/activation.h"

#include "control/locations.h"
#include "control/runtime.h"
#include "control/threads.h"

#include <algorithm>
#include <alloca.h>
#include <csetjmp>
#include <cstring>
#include <exception>
#include <unwind.h>
#include <utility>

// The memory has to outlive the expression, so this cannot be a function.
#define YK_STACK_WORDS(bytes) static_cast<uint64_t *>(alloca(bytes))

namespace yk {

using format::Instruction;
using format::Operand;

namespace {

uint64_t run(Activation &frame, uint32_t block);
uint64_t resumeFirst(Activation &frame, const Resumption &all);

size_t slotBytes(const Function &function) { return function.ir().slotCount * sizeof(uint64_t); }

uint64_t valueOf(const Activation &frame, const Operand &operand) {
  return operand.kind == Operand::Kind::Variable ? frame.slots[operand.index] & maskOf(operand.type)
                                                 : frame.function->constant(operand);
}

void readArguments(const Activation &frame, const Instruction &call, uint64_t *arguments) {
  for (const Operand &argument : frame.function->operands(call.operands).subspan(1))
    *arguments++ = valueOf(frame, argument);
}

// A fibre may have moved to another thread, whose recorder this is not.
bool isRecording(Activation &frame) {
  if (frame.recording && currentThread == nullptr)
    frame.recording = frame.intercept = false;
  return frame.recording && currentThread->recorder.isRecording(frame);
}

template <class Tell> void withRecorder(const Activation &frame, Tell tell) {
  if (frame.recorder == nullptr || currentThread == nullptr)
    return;
  const InsideRuntime inside;
  tell(currentThread->recorder);
}

void attach(Activation &frame, bool resumed) {
  withRecorder(frame, [&](Recorder &recorder) { recorder.attach(frame, resumed); });
}

Activation outermost(Visit &visit, const Function &function, Recorder *recorder) {
  return {.function = &function,
          .mt = visit.mt,
          .visit = &visit,
          .recorder = recorder,
          .ticket = recorder != nullptr ? recorder->ticket() : 0};
}

Activation calledBy(const Activation &caller, const Function &function) {
  return {.function = &function,
          .mt = caller.mt,
          .depth = caller.depth + 1,
          .catchers = caller.catchers,
          .recorder = caller.recorder,
          .ticket = caller.ticket};
}

void packLiveValues(const Activation &frame, Site site, Visit &visit) {
  uint64_t *value = visit.values.data();
  for (const format::LiveSlot live : site.liveSlots())
    *value++ = frame.slots[live.slot];
}

void setResult(Activation &frame, const Instruction &call, uint64_t result) {
  if (call.result != format::kNone)
    frame.slots[call.result] = result;
}

// Runs the rest of a function from the setjmp that ends `block`, or from `inner` if that is given,
// and again after each longjmp. See builder_jumps.cpp.
[[gnu::noinline]] uint64_t catchJumps(const Activation &catcher, uint32_t block,
                                      const Resumption *inner) {
  const Function &function = *catcher.function;
  const Instruction &call = function.terminator(block);
  uint64_t *const slots = YK_STACK_WORDS(slotBytes(function));
  const int value = _setjmp(
      *reinterpret_cast<std::jmp_buf *>(valueOf(catcher, function.operands(call.operands)[1])));
  Activation rest = calledBy(catcher, function);
  ++rest.catchers;
  uint64_t result = 0;
  if (inner != nullptr && value == 0) {
    result = resumeFirst(rest, *inner);
  } else {
    rest.slots = slots;
    std::copy_n(catcher.slots, function.ir().slotCount, slots);
    setResult(rest, call, static_cast<uint32_t>(value));
    withRecorder(catcher, [&](Recorder &recorder) {
      recorder.returnFromSetJump(catcher, rest, value != 0);
    });
    result = run(rest, function.successors(block)[0]);
  }
  withRecorder(catcher, [&](Recorder &recorder) { recorder.leaveCatcher(catcher); });
  return result;
}

// Runs `frame.function` from its start. A tail call leaves its arguments in `arguments`.
[[gnu::noinline]] uint64_t runFromEntry(Activation &frame, const uint64_t *arguments,
                                        uint64_t *tailArguments);

// Runs one twin until it returns, stops or makes a recorded tail call, whose arguments go to
// `tail`.
uint64_t runTwin(Activation &frame, uint32_t block, uint64_t *tail) {
  const Function &function = *frame.function;
  while (true) {
    block = function.twin()(&frame, frame.slots, block);
    if (block == format::kTwinReturned) {
      if (isRecording(frame)) {
        const InsideRuntime inside;
        frame.recorder->reachReturn(frame);
      }
      if (frame.isOutermost()) {
        frame.visit->state = Visit::State::Returned;
        frame.visit->values[0] = frame.slots[format::kResultSlot];
      }
      return frame.slots[format::kResultSlot];
    }

    const Instruction &stop = function.terminator(block);
    if (isSetJump(stop)) {
      if (!isRecording(frame))
        frame.recorder = nullptr;
      return catchJumps(frame, block, nullptr);
    }
    const std::span<const Operand> operands = function.operands(stop.operands);
    auto *location =
        reinterpret_cast<YkLocation *>(operands.empty() ? 0 : valueOf(frame, operands[0]));
    if (stop.kind == format::Kind::Call) {
      readArguments(frame, stop, frame.tailCallee != nullptr ? tail : frame.visit->values.data());
      if (frame.tailCallee == nullptr) {
        frame.visit->state = Visit::State::TailCall;
        frame.visit->location = location;
      }
      return 0;
    }

    const Site site{&function, block};
    block = site.next();
    if (isRecording(frame)) {
      const InsideRuntime inside;
      if (frame.recorder->reachControlPoint(frame, site, location))
        continue;
    }
    if (frame.isOutermost()) {
      packLiveValues(frame, site, *frame.visit);
      frame.visit->state = Visit::State::AtSite;
      frame.visit->site = site;
      frame.visit->location = location;
      return 0;
    }
    if (!isNull(*location)) {
      Visit visit{};
      packLiveValues(frame, site, visit);
      return finishFromSite(&visit, location, &function, site.block, frame.mt);
    }
  }
}

uint64_t runFromEntry(Activation &frame, const uint64_t *arguments, uint64_t *tailArguments) {
  const format::Function &ir = frame.function->ir();
  frame.slots = YK_STACK_WORDS(slotBytes(*frame.function));
  frame.slots[format::kLocalsSlot] = reinterpret_cast<uint64_t>(YK_STACK_WORDS(ir.localsSize + 1));
  frame.slots[format::kSharedSlot] = reinterpret_cast<uint64_t>(YK_STACK_WORDS(ir.sharedSize + 1));
  std::copy_n(arguments, ir.parameters.count, frame.slots + format::kFirstParameterSlot);
  return runTwin(frame, 0, tailArguments);
}

// Each recorded tail call takes its caller's place, so the stack does not grow.
uint64_t followTailCalls(Activation &frame, uint64_t result, uint64_t *arguments) {
  while (frame.tailCallee != nullptr) {
    frame.function = std::exchange(frame.tailCallee, nullptr);
    result = runFromEntry(frame, arguments, arguments);
  }
  return result;
}

uint64_t run(Activation &frame, uint32_t block) {
  std::array<uint64_t, format::kMaxLiveValues> tail; // NOLINT(*-member-init)
  return followTailCalls(frame, runTwin(frame, block, tail.data()), tail.data());
}

uint64_t runCallee(const Activation &caller, const Instruction &call, const Function &callee,
                   bool logs) {
  uint64_t *arguments = YK_STACK_WORDS(call.operands.count * sizeof(uint64_t));
  readArguments(caller, call, arguments);
  Activation frame = calledBy(caller, callee);
  if (logs)
    attach(frame, false);
  std::array<uint64_t, format::kMaxLiveValues> tail{};
  return followTailCalls(frame, runFromEntry(frame, arguments, tail.data()), tail.data());
}

// Fills and runs the first of the frames. `frame` is all set but for its slots.
uint64_t resumeFirst(Activation &frame, const Resumption &all) {
  const SavedFrame &saved = *all.frames.front();
  frame.slots = YK_STACK_WORDS(slotBytes(*frame.function));
  for (size_t i = 0; i < saved.slots.size(); ++i)
    frame.slots[saved.slots[i].slot] = all.values[i];
  const Resumption inner{all.frames.subspan(1), all.values.subspan(saved.slots.size()),
                         all.exception};
  if (saved.inCall && isSetJump(frame.function->terminator(saved.block))) {
    frame.guestDepth = static_cast<int>(frame.depth) - 1;
    return catchJumps(frame, saved.block, &inner);
  }
  if (saved.inCall) {
    frame.resuming = &inner;
    frame.intercept = true;
  } else {
    attach(frame, true);
  }
  const uint64_t result = run(frame, saved.block);
  frame.resuming = nullptr;
  return result;
}

void finishCall(Activation &frame, const Instruction &call) {
  const Resumption &inner = *std::exchange(frame.resuming, nullptr);
  frame.intercept = false;
  if (!inner.frames.empty()) {
    Activation callee = calledBy(frame, *inner.frames.front()->function);
    setResult(frame, call, resumeFirst(callee, inner));
    attach(frame, true);
  } else if (inner.exception != nullptr) {
    _Unwind_Resume_or_Rethrow(static_cast<_Unwind_Exception *>(inner.exception));
    std::terminate(); // Nothing catches it.
  }
}

bool hostMakesTailCall(const Activation &frame, const Instruction &call) {
  const Function *host = frame.isOutermost() ? frame.visit->host : nullptr;
  return host != nullptr && host->has(format::kHasTailCall) &&
         call.operands.count <= format::kMaxLiveValues + 1;
}

bool interceptCall(Activation &frame, uint32_t block) {
  const Instruction &call = frame.function->terminator(block);
  const bool isTail = (call.flags & format::kTailCall) != 0;
  if (frame.resuming != nullptr) {
    finishCall(frame, call);
    return true;
  }
  CallStep step = CallStep::Opaque;
  const Function *callee = nullptr;
  if (isRecording(frame)) {
    const InsideRuntime inside;
    const std::span<const Operand> operands = frame.function->operands(call.operands);
    const uint64_t target = valueOf(frame, operands[0]);
    step = frame.recorder->reachCall(frame, block, target, callee);
    if (step == CallStep::Locate)
      frame.recorder->logValue(valueOf(frame, operands[1]) - valueOf(frame, operands[2]));
    if (step == CallStep::CompareStrings) {
      const auto text = [&](size_t i) {
        return reinterpret_cast<char *>(valueOf(frame, operands[i]));
      };
      frame.recorder->logValue(std::strcmp(text(1), text(2)) == 0 ? 1 : 0);
    }
  }
  if (isTail) {
    frame.tailCallee = step == CallStep::Inline ? callee : nullptr;
    return frame.tailCallee != nullptr || hostMakesTailCall(frame, call);
  }
  if (step != CallStep::Inline && step != CallStep::Idempotent)
    return false;
  const uint64_t result = runCallee(frame, call, *callee, step == CallStep::Inline);
  setResult(frame, call, result);
  if (step == CallStep::Idempotent)
    __yk_twin_value(&frame, result & maskOf(call.type));
  return true;
}

template <class Log> void whileRecording(format::TwinFrame *twin, Log log) {
  auto &frame = static_cast<Activation &>(*twin);
  const InsideRuntime inside;
  if (isRecording(frame))
    log(*frame.recorder, frame);
}

} // namespace

void runFromSite(Visit &visit, Recorder *recorder) {
  const Function &function = *visit.site.function;
  Activation frame = outermost(visit, function, recorder);
  frame.slots = YK_STACK_WORDS(slotBytes(function));
  frame.slots[format::kLocalsSlot] =
      reinterpret_cast<uint64_t>(YK_STACK_WORDS(function.ir().localsSize + 1));
  const uint64_t *value = visit.values.data();
  for (const format::LiveSlot live : visit.site.liveSlots())
    frame.slots[live.slot] = *value++;
  attach(frame, false);
  run(frame, visit.site.next());
}

void resume(Visit &visit, const Resumption &resumption, Recorder *recorder) {
  Activation frame = outermost(visit, *resumption.frames.front()->function, recorder);
  resumeFirst(frame, resumption);
}

uint64_t finishTwin(uint64_t *slots, const Function *function, uint32_t block, YkMT *mt) {
  Activation frame{.function = function, .mt = mt};
  frame.slots = slots;
  return run(frame, block);
}

} // namespace yk

using namespace yk;

void __yk_twin_block(format::TwinFrame *twin, uint32_t block) {
  whileRecording(twin,
                 [&](Recorder &recorder, Activation &frame) { recorder.passBlock(frame, block); });
}

void __yk_twin_value(format::TwinFrame *twin, uint64_t value) {
  whileRecording(twin, [&](Recorder &recorder, Activation &) { recorder.logValue(value); });
}

void __yk_twin_watch(format::TwinFrame *twin, void *watch) {
  whileRecording(twin, [&](Recorder &recorder, Activation &) {
    recorder.watch(*static_cast<YkWatch *>(watch));
  });
}

void __yk_twin_comment(format::TwinFrame *twin, const char *text) {
  whileRecording(twin, [&](Recorder &recorder, Activation &) { recorder.comment(text); });
}

bool __yk_twin_call(format::TwinFrame *twin, uint32_t block) {
  return interceptCall(static_cast<Activation &>(*twin), block);
}
