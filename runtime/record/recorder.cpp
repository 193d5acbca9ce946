#include "record/recorder.h"

#include "control/compiler.h"
#include "control/locations.h"
#include "control/runtime.h"
#include "deopt/activation.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace yk {

using format::Instruction;

namespace {

// C lets a function be called through a pointer of another type.
bool matches(const Function &caller, const Instruction &call, const Function &callee) {
  const auto arguments = caller.operands(call.operands).subspan(1);
  return (call.result == format::kNone || call.type == callee.ir().resultType) &&
         std::ranges::equal(arguments, callee.operands(callee.ir().parameters), {},
                            &format::Operand::type, &format::Operand::type);
}

bool isSmallLeaf(const Function &function) {
  const uint32_t blocks = function.ir().blocks.count;
  if (blocks > policy::kSmallFunction)
    return false;
  for (uint32_t block = 0; block < blocks; ++block)
    if (function.terminator(block).kind == format::Kind::Call)
      return false;
  return true;
}

// Counts one more time round a loop, if the trace may hold it.
bool goesRound(Activation &frame) {
  const Function &function = *frame.function;
  ++frame.backEdges;
  return function.has(format::kHasControlPoint) ||
         (function.has(format::kUnroll) && frame.backEdges <= policy::kMaxUnrolled) ||
         (frame.backEdges <= policy::kMaxLeafUnrolled && isSmallLeaf(function));
}

} // namespace

std::string Recording::describe() const {
  if (!parent) {
    const std::string position = root->site.function->positionOf(root->site.instruction());
    return (root->name.empty() ? position : root->name + " (" + position + ")") +
           (root->version > 0 ? ", version " + std::to_string(root->version + 1) : "");
  }
  const Snapshot &snapshot = parent->snapshotOf(parentExit);
  const Function &function = *parent->snapshots.framesOf(snapshot).back()->function;
  return "exit " + std::to_string(indexOf(parentExit)) + " of trace " + std::to_string(parent->id) +
         " (" + function.positionOf(*snapshot.cause) + ")";
}

void Recorder::start(YkMT &mt, uint32_t threshold, const YkLocation *location) {
  if (active_)
    logAbort(AbortReason::Interrupted, "an earlier recording");
  active_ = true;
  ++ticket_;
  recording_.mt = &mt;
  recording_.unloads = runtime().unloads;
  recording_.log.reserve(policy::kLongTrace);
  recording_.heat().beginAttempt(threshold);
  route_ = Route(recording_, location,
                 mt.isSelfTuning && runtime().statistics.liveTraces() >= policy::kFewTraces);
  resumedDepth_ = 0;
  lastCallEnd_ = 0;
  roundsProbed_ = 0;
  outlineNextCall_ = recording_.generalisesCall();
  if (!recording_.isProbe)
    ++runtime().statistics.recordingsStarted;
  if (logs(LogLevel::Events))
    logEvent((recording_.isProbe ? "probing " : "recording ") + recording_.describe());
}

void Recorder::startRoot(YkMT &mt, const std::shared_ptr<Anchor> &anchor,
                         const YkLocation *location) {
  recording_ = {.root = anchor, .home = anchor};
  start(mt, mt.hotThreshold, location);
}

void Recorder::startSide(YkMT &mt, CompiledTrace &parent, ir::ExitId exit) {
  const Snapshot &snapshot = parent.snapshotOf(exit);
  const bool isFirstRound = indexOf(exit) < parent.firstRoundExits;
  const bool isProbe = isFirstRound && parent.leadsToRut.try_emplace(exit, false).second;
  const bool needsVersion = isFirstRound && parent.leadsToRut.at(exit);
  recording_ = {.root = parent.root,
                .home = needsVersion ? nextVersionOf(*parent.root, mt).self : parent.home,
                .parent = parent.shared_from_this(),
                .parentExit = exit,
                .generalises = snapshot.kind == ExitKind::Specialised &&
                               snapshot.earlierTries + 1U >= policy::kMaxSpecialisations,
                .isProbe = isProbe};
  start(mt, mt.sideThreshold, nullptr);
}

bool Recorder::owns(const Activation &frame) const {
  return active_ && frame.ticket == ticket_ && frame.recorder == this;
}

bool Recorder::isRecording(Activation &frame) const {
  if (!owns(frame))
    frame.recording = frame.intercept = false;
  return frame.recording;
}

void Recorder::attach(Activation &frame, bool resumed) {
  frame.recording = frame.intercept = true;
  if (!isRecording(frame))
    return;
  if (resumed) {
    // Frames resume from the inside out. One that catches an exception never gets here.
    if (resumedDepth_ > frame.depth + 1) {
      frame.recording = frame.intercept = false;
      return abort(AbortReason::Exception);
    }
    resumedDepth_ = frame.depth;
    logValue(static_cast<uint64_t>(CallStep::Inline));
  }
  frame.logStart = recording_.log.size();
  frame.guestDepth =
      resumed && !frame.isOutermost() ? route_.guestDepth() - 1 : route_.guestDepth();
  if (!resumed && !frame.isOutermost())
    route_.enterFrame();
}

void Recorder::finish() {
  if (recording_.isProbe) {
    const RuntimeLock lock;
    recording_.heat().postpone(0);
    active_ = false;
    recording_ = {};
    return;
  }
  active_ = false;
  recording_.path = route_.path();
  ++runtime().statistics.recordingsFinished;
  compile(std::exchange(recording_, {}));
}

// Ends a trace that does not loop. If it was meant to, this was probably the loop's last iteration.
void Recorder::finishAway() {
  if (recording_.isProbe)
    return finish();
  if (recording_.isLoop()) {
    const RuntimeLock lock;
    Anchor &root = *recording_.root;
    if (root.loopRetries < policy::kLoopRetries) {
      root.heat.postpone(root.loopRetries++);
      return abort(AbortReason::LeftLoop);
    }
  } else if (recording_.parent && recording_.mt->isSelfTuning) {
    const uint64_t taken = recording_.parent->exits[indexOf(recording_.parentExit)].taken;
    const uint64_t needed = recording_.log.size() / policy::kEntriesPerFailure;
    if (taken + policy::kSideThreshold < needed) {
      const RuntimeLock lock;
      recording_.heat().postpone(static_cast<uint32_t>(needed - taken));
      return abort(AbortReason::NotHotEnough);
    }
  }
  finish();
}

// A probe is back at the head of its loop. It follows further rounds while they are all alike.
bool Recorder::probesOn(const YkLocation *location) {
  const uint64_t previous = std::exchange(recording_.path, route_.path());
  // The first round is only the rest of one.
  if (route_.path() == recording_.parent->path || (roundsProbed_ > 1 && route_.path() != previous))
    return false;
  if (roundsProbed_++ == policy::kRutRounds) {
    const RuntimeLock lock;
    recording_.parent->leadsToRut[recording_.parentExit] = true;
    return false;
  }
  recording_.log.clear();
  recording_.jumps.clear();
  route_ = Route({.root = recording_.root}, location, false);
  return true;
}

void Recorder::abort(AbortReason reason) {
  active_ = false;
  logAbort(reason, runtime().options.isDescribing() ? recording_.describe() : "");
  recording_ = {};
}

// Forgets what the frame has logged: the trace will call it.
void Recorder::outline(Activation &frame) {
  recording_.log.resize(frame.logStart);
  recording_.log.back() = static_cast<uint64_t>(CallStep::Opaque);
  lastCallEnd_ = frame.logStart;
  std::erase_if(recording_.jumps, [&](Jump jump) { return jump.position >= frame.logStart; });
  frame.recording = frame.intercept = false;
  route_.returnTo(frame.guestDepth);
}

void Recorder::passBlock(Activation &frame, uint32_t block) {
  const uint32_t flags = frame.function->block(block).flags;
  if ((flags & format::kLandingPad) != 0)
    return abort(AbortReason::Exception);
  const size_t length = recording_.log.size();
  if (!frame.isOutermost() && (flags & format::kBackEdge) != 0 &&
      (!goesRound(frame) || length > policy::kMaxInlining))
    return outline(frame);
  logValue(block);
  route_.passBlock(block);
  if (length < (frame.isOutermost() ? policy::kCutTrace : policy::kMaxTrace))
    return;
  // Straight-line code goes on in a side trace. One of the interpreter's own loops might never end.
  if (recording_.parent && recording_.parent->depth >= policy::kMaxCutDepth)
    return abort(AbortReason::TooLong);
  recording_.isCut = true;
  finish();
}

void Recorder::watch(YkWatch &watch) {
  logValue(reinterpret_cast<uint64_t>(&watch));
  const uintptr_t state = std::atomic_ref(watch.state).load(std::memory_order_relaxed);
  for (const std::shared_ptr<WatchSet> &known : recording_.watches)
    if (reinterpret_cast<uintptr_t>(known.get()) == state)
      return;
  const RuntimeLock lock;
  recording_.watches.push_back(watchSetOf(watch));
}

void Recorder::comment(const char *text) {
  logValue(recording_.comments.size());
  recording_.comments.emplace_back(text != nullptr ? text : "");
}

CallStep Recorder::chooseCall(const Activation &frame, const Instruction &call,
                              const Function *callee) {
  const bool isTail = (call.flags & format::kTailCall) != 0;
  const CallStep otherwise = isTail && frame.isOutermost() ? CallStep::Leave : CallStep::Opaque;
  if ((call.flags & format::kLongJump) != 0 && frame.catchers > 0)
    return CallStep::LongJump;
  if ((call.flags & format::kNeverReturns) != 0 && !isTail && frame.catchers == 0)
    return CallStep::Last;
  const bool mayCatch =
      callee != nullptr && callee->has(format::kCatches) && frame.catchers < policy::kMaxCatchers;
  if (std::exchange(outlineNextCall_, false) || callee == nullptr ||
      !matches(*frame.function, call, *callee) || callee->has(format::kNeedsFastFrame) ||
      (callee->has(format::kSetsJump) && !mayCatch))
    return otherwise;
  if (callee->has(format::kIdempotent) && !isTail)
    return call.result != format::kNone ? CallStep::Idempotent : otherwise;
  if (callee->has(format::kOutline | format::kAllocator) ||
      (call.flags & (format::kCallOutlined | format::kCallAllocator)) != 0)
    return otherwise;
  if (isTail) {
    // Shared memory has to outlast the trace, and only a fast frame's does.
    const bool canReplace = call.adapter == format::kNone && callee->ir().sharedSize == 0 &&
                            callee->ir().parameters.count <= format::kMaxLiveValues;
    return canReplace && recording_.log.size() < policy::kMaxInlining ? CallStep::Inline
                                                                      : otherwise;
  }
  const bool fits = frame.depth < policy::kMaxInlineDepth &&
                    callee->ir().localsSize + callee->ir().sharedSize <= policy::kMaxLocals &&
                    recording_.log.size() < policy::kMaxInlining;
  return fits ? CallStep::Inline : otherwise;
}

CallStep Recorder::reachCall(Activation &frame, uint32_t block, uint64_t target,
                             const Function *&callee) {
  const Instruction &call = frame.function->terminator(block);
  CallStep step = CallStep::Opaque;
  if (target == reinterpret_cast<uint64_t>(&__yk_enter_frame)) {
    step = CallStep::EnterGuestFrame;
    route_.enterFrame();
  } else if (target == reinterpret_cast<uint64_t>(&__yk_leave_frame)) {
    step = CallStep::LeaveGuestFrame;
    route_.returnTo(route_.guestDepth() - 1);
  } else if (target == reinterpret_cast<uint64_t>(&__yk_locate)) {
    step = CallStep::Locate;
  } else if (isLibraryCall(call, target, std::strcmp, 2)) {
    step = CallStep::CompareStrings;
  } else {
    callee = frame.function->calleeOf(call, target);
    step = chooseCall(frame, call, callee);
  }
  logValue(target);
  logValue(static_cast<uint64_t>(step));
  if (step == CallStep::Opaque || step == CallStep::Idempotent || step == CallStep::LongJump)
    lastCallEnd_ = recording_.log.size();
  if (step == CallStep::Last && !recording_.parent)
    recording_.root->jumpsOut = true;
  if (step == CallStep::Last || step == CallStep::Leave)
    finishAway();
  return step;
}

bool Recorder::reachControlPoint(Activation &frame, Site site, YkLocation *location) {
  const auto step = [&](ControlStep taken) {
    logValue(static_cast<uint64_t>(taken));
    logValue(reinterpret_cast<uint64_t>(location));
  };
  const bool isHandBack = (site.instruction().flags & format::kHandBack) != 0;
  const bool isLive = !isHandBack && !isNull(*location);
  const Anchor *anchor = isLive ? findAnchor(*location, site) : nullptr;
  const bool isBack = anchor == recording_.root->original;
  const bool isOwn = isBack && !recording_.parent;
  if (!isHandBack &&
      !route_.endsAt(frame, site, isLive ? location : nullptr, anchor, recording_.log.size())) {
    step(ControlStep::Pass);
    return true;
  }

  if (!frame.isOutermost()) {
    if (anchor != nullptr && anchor->heat.state == Heat::State::GivenUp) {
      outline(frame);
      return false;
    }
    step(ControlStep::Finish);
    lastCallEnd_ = recording_.log.size();
    frame.recording = frame.intercept = false;
    route_.returnTo(frame.guestDepth);
    return false;
  }

  if (recording_.isProbe && isBack && route_.hasStayedIn() && probesOn(location)) {
    step(ControlStep::Pass);
    return true;
  }

  if (isOwn) {
    step(ControlStep::Loop);
  } else if (isBack && route_.hasStayedIn()) {
    step(ControlStep::Link);
    recording_.target = recording_.home;
  } else if (isLive || isHandBack) {
    step(ControlStep::Link);
    const RuntimeLock lock;
    recording_.target =
        isLive ? linkTo(*location, site, *recording_.mt).self : std::make_shared<Anchor>(site);
    if (isHandBack)
      recording_.target->heat.state = Heat::State::GivenUp;
  } else {
    step(ControlStep::Leave);
  }
  if (isOwn && route_.hasStayedIn())
    finish();
  else
    finishAway();
  return false;
}

void Recorder::reachReturn(Activation &frame) {
  if (frame.isOutermost())
    finishAway();
  else
    route_.returnTo(frame.guestDepth);
}

void Recorder::returnFromSetJump(const Activation &catcher, Activation &rest, bool hasJumped) {
  if (!owns(catcher))
    return;
  std::vector<uint64_t> &log = recording_.log;
  if (!hasJumped) {
    log.insert(log.end(), {0, static_cast<uint64_t>(CallStep::SetJump)});
  } else if (lastCallEnd_ == log.size()) {
    if (log.back() == static_cast<uint64_t>(CallStep::Idempotent))
      log.back() = static_cast<uint64_t>(CallStep::Opaque);
    recording_.jumps.push_back({log.size(), catcher.depth});
    resumedDepth_ = std::min(resumedDepth_, rest.depth);
    route_.returnTo(std::min(route_.guestDepth(), catcher.guestDepth + 1));
  } else {
    return abort(AbortReason::Interrupted);
  }
  logValue(static_cast<uint64_t>(CallStep::Inline));
  attach(rest, false);
}

void Recorder::leaveCatcher(const Activation &catcher) {
  if (!owns(catcher))
    return;
  resumedDepth_ = std::min(resumedDepth_, catcher.depth);
  route_.returnTo(route_.guestDepth() - 1);
}

} // namespace yk
