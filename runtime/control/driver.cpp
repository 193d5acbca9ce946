// Nothing here has a destructor across a twin or a trace: a longjmp may skip any of these frames.
#include "control/driver.h"

#include "control/compiler.h"
#include "control/locations.h"
#include "control/runtime.h"
#include "control/threads.h"
#include "deopt/activation.h"
#include "verify/checks.h"

#include <algorithm>
#include <alloca.h>
#include <utility>

namespace yk {

namespace {

constexpr auto kRelaxed = std::memory_order_relaxed;

// Counts one visit, or hands the count to the location's word. True if it is time to record.
bool isDue(Heat &heat, YkLocation *location) {
  const Heat::State state = heat.state.load(kRelaxed);
  const uint32_t left = heat.countdown.load(kRelaxed);
  if (state == Heat::State::Counting && left == 0)
    return true;
  const uint32_t wait = state == Heat::State::Counting  ? left
                        : state == Heat::State::GivenUp ? UINT32_MAX
                                                        : policy::kPollInterval;
  const uint32_t counted = location != nullptr ? setCount(*location, wait) : 1;
  if (state == Heat::State::Counting)
    heat.countdown.store(left - counted, kRelaxed);
  return false;
}

[[gnu::noinline]] Recorder *startRoot(Visit &visit, Anchor &anchor) {
  if (runtime().options.verify && visit.location != nullptr)
    verify::checkNotDropped(*visit.location, visit.site);
  // The location's other sites share its count, and one of them may have a trace to enter.
  const bool isShared = visit.location != nullptr &&
                        (firstAnchor(wordOf(*visit.location)) != &anchor ||
                         (anchor.next != nullptr && anchor.next.load()->site.function != nullptr));
  if (!isDue(anchor.heat, isShared ? nullptr : visit.location) || !visit.mt->active)
    return nullptr;
  // What is being compiled may well inline this.
  if (visit.mt->isSelfTuning && visit.site.isWaypoint() && compilerBacklog() >= policy::kBacklog) {
    anchor.heat.countdown = policy::kLinkedThreshold;
    return nullptr;
  }
  Recorder &recorder = thisThread().recorder;
  const RuntimeLock lock;
  if (anchor.dropped || anchor.heat.state != Heat::State::Counting)
    return nullptr;
  recorder.startRoot(*visit.mt, anchor.self, visit.location);
  return &recorder;
}

[[gnu::noinline]] Recorder *startSide(YkMT &mt, CompiledTrace &trace, ir::ExitId exit) {
  ExitState &state = trace.exits[indexOf(exit)];
  const uint32_t taken = state.taken.load(kRelaxed) + 1;
  state.taken.store(taken, kRelaxed);
  if (state.heat.state.load(kRelaxed) == Heat::State::Compiling && taken % policy::kImpatience == 0)
    compileNow(state.heat);
  const bool isHopeless = state.heat.state.load(kRelaxed) == Heat::State::GivenUp;
  if (!isHopeless && (trace.snapshotOf(exit).kind >= ExitKind::Final || taken < mt.sideThreshold ||
                      !isDue(state.heat, nullptr) || !mt.active))
    return nullptr;

  Recorder &recorder = thisThread().recorder;
  const RuntimeLock lock;
  if (trace.dead)
    return nullptr;
  CompiledTrace &root = *trace.root->trace;
  if (isHopeless) {
    // Leaving costs more than a trace this short of side traces is likely to gain.
    if (++root.wastedExits == policy::kMaxWastedExits && !runtime().options.stressSeed) {
      root.root->heat.failures = policy::kMaxFailures;
      discard(root);
    }
    return nullptr;
  }
  if (root.sideTraces >= policy::kMaxSideTraces && state.heat.state == Heat::State::Counting)
    state.heat.state = Heat::State::GivenUp;
  if (state.heat.state != Heat::State::Counting)
    return nullptr;
  recorder.startSide(mt, trace, exit);
  return &recorder;
}

// Word by word: they have just been stored that way, and a wider load would stall.
void copyValues(const auto &from, auto &to) {
  for (size_t i = 0; i < from.size(); ++i)
    to[i] = *static_cast<const volatile uint64_t *>(&from[i]);
}

Anchor *anchorAt(Visit &visit) {
  if (visit.location == nullptr)
    return nullptr;
  Anchor *anchor = findAnchor(*visit.location, visit.site);
  return anchor != nullptr ? anchor : warmUp(*visit.location, visit.site, *visit.mt);
}

[[gnu::noinline, gnu::cold]] void logEntry(Site site) {
  logEvent("entering a trace at " + site.function->positionOf(site.instruction()));
}

x64::Cell *enterTrace(Visit &visit, Anchor &anchor) {
  ++runtime().statistics.traceExecutions;
  if (logs(LogLevel::Execution)) [[unlikely]]
    logEntry(anchor.site);
  return x64::enter(visit.values.data(), &anchor);
}

// Where to go on from: the anchor that a trace `reached`, or else the site that a twin stopped at.
Anchor *nextAnchor(Visit &visit, x64::Cell *reached) {
  if (reached == nullptr)
    return visit.location == nullptr || countInline(*visit.location) ? nullptr : anchorAt(visit);
  seeInstalledTraces();
  auto *anchor = static_cast<Anchor *>(reached);
  visit.site = anchor->site;
  visit.location = nullptr;
  return anchor;
}

// Runs traces, and twins where it must, until the frame returns or the host can take over.
[[gnu::always_inline]] inline void drive(Visit &visit, Anchor *anchor) {
  while (true) {
    x64::Cell *reached = nullptr;
    if (anchor != nullptr && anchor->code.load(std::memory_order_acquire) != x64::leaveCode()) {
      reached = enterTrace(visit, *anchor);
      if (reached == &returnCell())
        visit.state = Visit::State::Returned;
    } else {
      Recorder *recorder = anchor != nullptr ? startRoot(visit, *anchor) : nullptr;
      if (recorder == nullptr && visit.site.function == visit.host)
        return;
      runFromSite(visit, recorder);
    }
    if (visit.state != Visit::State::AtSite)
      return;
    anchor = nextAnchor(visit, reached);
  }
}

[[gnu::noinline]] uint64_t finishInDriver(Visit &visit, x64::Cell *reached) {
  if (visit.state == Visit::State::AtSite)
    drive(visit, nextAnchor(visit, reached));
  return visit.values[0];
}

[[gnu::noinline]] void visitFrom(Visit &visit, Anchor *anchor) {
  ThreadState &thread = thisThread();
  const auto frame = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
  if (!hasRoomToVisit(thread, frame))
    return;
  const uintptr_t enclosing = std::exchange(thread.innermostVisit, frame);
  beginVisit(thread, frame);
  drive(visit, anchor);
  thread.innermostVisit = enclosing;
  endVisit(thread, frame);
}

} // namespace

x64::Cell &returnCell() {
  static constinit x64::Cell cell{x64::leaveCode()};
  return cell;
}

uint64_t finishFromSite(Visit *visit, YkLocation *location, const Function *function,
                        uint32_t block, YkMT *mt) {
  visit->location = location;
  visit->site = {function, block};
  visit->mt = mt;
  visit->host = nullptr;
  visit->state = Visit::State::AtSite;
  // Guest recursion comes through here on each call, and mostly one trace tree runs to the return.
  Anchor *anchor = findAnchor(*location, visit->site);
  const bool hasTrace = anchor != nullptr && anchor->heat.state == Heat::State::Compiled;
  x64::Cell *reached = hasTrace ? enterTrace(*visit, *anchor) : nullptr;
  return reached == &returnCell() ? visit->values[0] : finishInDriver(*visit, reached);
}

x64::Cell *handleExit(void *owner, ir::ExitId exit, const x64::MachineState &machine,
                      void *exception) {
  seeInstalledTraces();
  auto &trace = *static_cast<CompiledTrace *>(owner);
  auto &visit = *reinterpret_cast<Visit *>(machine.enteredWith());
  const size_t valueCount = trace.ir.valueCount(exit);
  const std::span<const x64::Location> locations = trace.code->locations(exit);
  auto *words = static_cast<uint64_t *>(alloca((locations.size() + valueCount) * sizeof(uint64_t)));
  const std::span live(words, locations.size());
  const std::span values(words + live.size(), valueCount);
  machine.read(locations, live);
  trace.ir.materialise(exit, live, values);

  ++runtime().statistics.deoptimisations;
  if (logs(LogLevel::Execution)) [[unlikely]]
    logEvent("leaving trace " + std::to_string(trace.id) + " at exit " +
             std::to_string(indexOf(exit)));
  // Starting a side trace may retire this one, and nothing on the stack would keep it.
  const auto saved = trace.snapshots.framesOf(trace.snapshotOf(exit));
  auto *frames = static_cast<const SavedFrame **>(alloca(saved.size_bytes()));
  std::ranges::copy(saved, frames);
  const Resumption resumption{{frames, saved.size()}, values, exception};
  const bool foundNoAnchor = trace.snapshotOf(exit).kind == ExitKind::Unlinked;
  resume(visit, resumption, startSide(*visit.mt, trace, exit));
  if (foundNoAnchor && !isNull(*visit.location) && !findAnchor(*visit.location, visit.site)) {
    const RuntimeLock lock;
    linkTo(*visit.location, visit.site, *visit.mt);
  }
  return nullptr;
}

} // namespace yk

using namespace yk;

uint32_t __yk_control_point(format::ControlFrame *frame, format::Module *module, uint32_t function,
                            uint32_t block, uint32_t site) {
  auto *location = static_cast<YkLocation *>(frame->location);
  auto *mt = static_cast<YkMT *>(frame->mt);
  if (mt == nullptr || !mt->active.load(kRelaxed) || module->version != format::kVersion) {
    setCount(*location, UINT32_MAX);
    return site;
  }
  if (insideRuntime)
    return site;
  const auto *unit =
      static_cast<const Unit *>(__atomic_load_n(&module->runtimeData, __ATOMIC_ACQUIRE));
  if (unit == nullptr || !unit->reached)
    unit = program::open(*module);

  Visit visit; // NOLINT(cppcoreguidelines-pro-type-member-init): `values` is filled only if needed.
  visit.location = location;
  visit.site = {&unit->functions[function], block};
  visit.mt = mt;
  visit.host = visit.site.function;
  visit.state = Visit::State::AtSite;
  Anchor *anchor = anchorAt(visit);
  if (anchor == nullptr)
    return site;
  copyValues(frame->values, visit.values);
  visitFrom(visit, anchor);
  copyValues(visit.values, frame->values);
  frame->location = visit.location;
  return visit.state == Visit::State::AtSite ? static_cast<uint32_t>(visit.site.instruction().imm)
         : visit.state == Visit::State::Returned ? format::kReturnValue
                                                 : format::kMakeTailCall;
}
