#include "control/locations.h"

#include "control/runtime.h"

#include <algorithm>
#include <ctime>
#include <utility>

namespace yk {

namespace {

constexpr uint32_t kMaxCount = (1U << format::kCountBits) - 1;
constexpr unsigned kTimeShift = format::kCountBits + 1;

using CountField [[gnu::may_alias]] = uint16_t;

CountField *countOf(YkLocation &location) {
  return reinterpret_cast<CountField *>(&location.state);
}

uint64_t milliseconds() {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
  return static_cast<uint64_t>(now.tv_sec) * 1000 + static_cast<uint64_t>(now.tv_nsec) / 1'000'000;
}

uint32_t thresholdOf(Site site, const YkMT &mt) {
  return mt.isSelfTuning && site.isWaypoint() ? policy::kWaypointThreshold : mt.hotThreshold.load();
}

Anchor &addAnchor(YkLocation &location, Site site) {
  const auto anchor = std::make_shared<Anchor>(site);
  anchor->self = anchor;
  if (Anchor *first = firstAnchor(wordOf(location))) {
    anchor->name = first->name;
    anchor->next = first;
  }
  __atomic_store_n(&location.state,
                   reinterpret_cast<uintptr_t>(anchor.get()) << format::kCountBits | 1,
                   __ATOMIC_RELEASE);
  return *anchor;
}

} // namespace

bool countInline(YkLocation &location) {
  const uint16_t count = __atomic_load_n(countOf(location), __ATOMIC_RELAXED);
  if (count > 1)
    __atomic_store_n(countOf(location), count - 1, __ATOMIC_RELAXED);
  return count > 1 || isNull(location);
}

uint32_t setCount(YkLocation &location, uint32_t visits) {
  visits = std::clamp(visits, 1U, kMaxCount);
  __atomic_store_n(countOf(location), visits, __ATOMIC_RELAXED);
  return visits;
}

Anchor *warmUp(YkLocation &location, Site site, YkMT &mt) {
  const uint32_t threshold = thresholdOf(site, mt);
  uintptr_t word = wordOf(location);
  const bool wasCounting = (word & kColdBit) != 0;
  const uint64_t now = milliseconds();
  // Time must not matter to a run that is meant to be repeatable.
  const bool decayed = wasCounting && now - (word >> kTimeShift) > policy::kDecayMilliseconds &&
                       !runtime().options.serialise && mt.isSelfTuning;
  if ((!wasCounting || decayed) && firstAnchor(word) == nullptr && threshold > 0 &&
      threshold <= kMaxCount) {
    __atomic_compare_exchange_n(&location.state, &word, now << kTimeShift | kColdBit | threshold,
                                false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
    return nullptr;
  }
  const RuntimeLock lock;
  Anchor &anchor = makeAnchor(location, site, mt);
  if (wasCounting && anchor.heat.failures == 0)
    anchor.heat.countdown = 0;
  return &anchor;
}

Anchor &makeAnchor(YkLocation &location, Site site, YkMT &mt) {
  if (Anchor *known = findAnchor(location, site))
    return *known;
  Anchor &anchor = addAnchor(location, site);
  anchor.heat.countdown = thresholdOf(site, mt);
  return anchor;
}

void nameLocation(YkLocation &location, const char *name) {
  if (isNull(location))
    return;
  // An anchor for no site holds the name until there is a real one.
  if (firstAnchor(wordOf(location)) == nullptr)
    addAnchor(location, {});
  for (Anchor *anchor = firstAnchor(wordOf(location)); anchor != nullptr; anchor = anchor->next)
    anchor->name = name;
}

void dropLocation(YkLocation location) {
  for (Anchor *next = firstAnchor(location.state); next != nullptr;) {
    const std::shared_ptr<Anchor> anchor = std::move(next->self);
    next = anchor->next;
    anchor->dropped = true;
    if (anchor->trace)
      discard(*anchor->trace);
    anchor->heat.state = Heat::State::GivenUp;
  }
}

} // namespace yk
