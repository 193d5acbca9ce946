#include "control/locations.h"

#include "control/runtime.h"
#include "verify/checks.h"

#include <algorithm>
#include <ctime>
#include <utility>

namespace yk {

namespace {

constexpr uint32_t kMaxCount = (1U << format::kCountBits) - 1;
constexpr unsigned kVisitsShift = format::kCountBits + 1;
constexpr unsigned kTimeShift = kVisitsShift + format::kCountBits;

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
  if (!mt.isSelfTuning)
    return mt.hotThreshold;
  const auto visits = static_cast<uint32_t>(std::min<uint64_t>(
      policy::kHotThreshold + runtime().statistics.liveTraces() * policy::kVisitsPerLiveTrace,
      policy::kMaxHotThreshold));
  return site.isWaypoint() ? visits * policy::kWaypointPatience : visits;
}

uint32_t linkedThresholdOf(Site site, const YkMT &mt) {
  const uint32_t visits = thresholdOf(site, mt);
  return mt.isSelfTuning ? std::min(visits, policy::kLinkedThreshold) : visits;
}

Anchor *newAnchor(Site site) {
  const auto anchor = std::make_shared<Anchor>(site);
  anchor->self = anchor;
  return anchor.get();
}

void dropWithVersions(Anchor *next) {
  while (next != nullptr) {
    const std::shared_ptr<Anchor> anchor = std::move(next->self);
    next = anchor->nextVersion;
    if (runtime().options.verify)
      verify::keepDropped(anchor);
    anchor->dropped = true;
    if (anchor->trace)
      discard(*anchor->trace);
    anchor->heat.state = Heat::State::GivenUp;
  }
}

Anchor &addAnchor(YkLocation &location, Site site) {
  Anchor *anchor = newAnchor(site);
  if (Anchor *first = firstAnchor(wordOf(location))) {
    anchor->name = first->name;
    anchor->next = first;
  }
  __atomic_store_n(&location.state, reinterpret_cast<uintptr_t>(anchor) << format::kCountBits | 1,
                   __ATOMIC_RELEASE);
  return *anchor;
}

Anchor &makeAnchor(YkLocation &location, Site site, uint32_t visits) {
  if (Anchor *known = findAnchor(location, site))
    return *known;
  Anchor &anchor = addAnchor(location, site);
  anchor.heat.countdown = visits;
  return anchor;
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
  uint32_t visits = 0;
  uint64_t began = milliseconds() << kTimeShift >> kTimeShift;
  if ((word & kColdBit) != 0) {
    // Time must not matter to a run that is meant to be repeatable.
    const uint64_t elapsed = (began - (word >> kTimeShift)) << kTimeShift >> kTimeShift;
    if (elapsed < policy::kDecayMilliseconds || runtime().options.serialise || !mt.isSelfTuning) {
      visits = word >> kVisitsShift & kMaxCount;
      began = word >> kTimeShift;
    }
  }
  if (firstAnchor(word) == nullptr && visits < threshold && threshold <= kMaxCount) {
    const uintptr_t counting =
        began << kTimeShift | uintptr_t{threshold} << kVisitsShift | kColdBit;
    __atomic_compare_exchange_n(&location.state, &word, counting | (threshold - visits), false,
                                __ATOMIC_RELAXED, __ATOMIC_RELAXED);
    return nullptr;
  }
  const RuntimeLock lock;
  return &makeAnchor(location, site, threshold - std::min(visits, threshold));
}

Anchor &linkTo(YkLocation &location, Site site, const YkMT &mt) {
  return makeAnchor(location, site, linkedThresholdOf(site, mt));
}

Anchor &nextVersionOf(Anchor &loop, const YkMT &mt) {
  if (loop.version + 1U == policy::kMaxLoopVersions)
    return loop;
  if (loop.nextVersion == nullptr) {
    Anchor *made = newAnchor(loop.site);
    made->name = loop.name;
    made->original = loop.original;
    made->version = loop.version + 1;
    made->heat.countdown = linkedThresholdOf(loop.site, mt);
    loop.nextVersion = made;
  }
  return *loop.nextVersion;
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
  for (Anchor *next = firstAnchor(location.state); next != nullptr;)
    dropWithVersions(std::exchange(next, next->next));
}

} // namespace yk
