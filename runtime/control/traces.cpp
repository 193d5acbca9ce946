#include "control/traces.h"

#include "control/policy.h"
#include "control/runtime.h"
#include "control/threads.h"

#include <algorithm>
#include <utility>

namespace yk {

std::atomic<uint32_t> installations = 0;

namespace {

void bury(CompiledTrace &trace) {
  trace.dead = true;
  trace.code->invalidate();
  for (const std::shared_ptr<CompiledTrace> &side : std::exchange(trace.sides, {})) {
    trace.code->link(side->parentExit, nullptr);
    bury(*side);
  }
  ++runtime().statistics.tracesDiscarded;
  if (logs(LogLevel::Events))
    logEvent("discarded trace " + std::to_string(trace.id));
  freeLater(trace.shared_from_this());
}

} // namespace

void Heat::beginAttempt(uint32_t threshold) {
  const uint64_t wait = uint64_t{std::max(threshold, 1U)} << failures;
  countdown = static_cast<uint32_t>(std::min<uint64_t>(wait, UINT32_MAX));
  ++failures;
  startAgain();
}

void Heat::postpone(uint32_t visits) {
  countdown = visits;
  --failures;
  // Another thread may have finished a recording of the same thing.
  if (state == State::GivenUp)
    startAgain();
}

void Heat::startAgain() {
  state = failures >= policy::kMaxFailures ? State::GivenUp : State::Counting;
}

bool isStale(const CompiledTrace &trace, std::span<const std::shared_ptr<WatchSet>> watches) {
  return trace.root->dropped || (trace.parent != nullptr && trace.parent->dead) ||
         std::ranges::any_of(watches, [](const auto &watch) { return !watch->valid; });
}

bool install(const std::shared_ptr<CompiledTrace> &trace,
             std::span<const std::shared_ptr<WatchSet>> watches) {
  Anchor &root = *trace->root;
  if (isStale(*trace, watches))
    return false;
  for (const std::shared_ptr<WatchSet> &watch : watches) {
    if (watch->traces.size() == watch->traces.capacity())
      std::erase_if(watch->traces, [](const auto &earlier) { return earlier.expired(); });
    watch->traces.push_back(trace);
  }

  ++installations;
  if (CompiledTrace *parent = trace->parent) {
    parent->sides.push_back(trace);
    parent->exits[indexOf(trace->parentExit)].heat.state = Heat::State::Compiled;
    parent->code->link(trace->parentExit, trace->code.get());
    ++root.trace->sideTraces;
  } else {
    runtime().roots.insert(trace.get());
    root.trace = trace;
    root.heat.state = Heat::State::Compiled;
    root.code.store(trace->code->entry(), std::memory_order_release);
  }
  return true;
}

void discard(CompiledTrace &trace) {
  if (trace.dead)
    return;
  const std::shared_ptr<CompiledTrace> keep = trace.shared_from_this();
  Anchor &root = *trace.root;
  if (CompiledTrace *parent = trace.parent) {
    parent->code->link(trace.parentExit, nullptr);

    parent->exits[indexOf(trace.parentExit)].heat.startAgain();
    std::erase(parent->sides, keep);
    --root.trace->sideTraces;
  } else {
    root.code = x64::leaveCode();
    root.heat.startAgain();
    root.trace.reset();
    runtime().roots.erase(&trace);
  }
  bury(trace);
  freeWhatIsUnused();
}

void discardAll() {
  while (!runtime().roots.empty())
    discard(**runtime().roots.begin());
}

std::shared_ptr<WatchSet> watchSetOf(YkWatch &watch) {
  if (watch.state == 0) {
    const auto set = std::make_shared<WatchSet>();
    set->self = set;
    std::atomic_ref(watch.state).store(reinterpret_cast<uintptr_t>(set.get()));
  }
  return reinterpret_cast<WatchSet *>(watch.state)->self;
}

void invalidate(YkWatch &watch) {
  auto *word = reinterpret_cast<WatchSet *>(std::atomic_ref(watch.state).exchange(0));
  if (word == nullptr)
    return;
  const std::shared_ptr<WatchSet> set = std::move(word->self);
  set->valid = false;
  for (const std::weak_ptr<CompiledTrace> &watcher : std::exchange(set->traces, {}))
    if (const std::shared_ptr<CompiledTrace> trace = watcher.lock())
      discard(*trace);
}

} // namespace yk
