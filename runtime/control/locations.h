// The word of a YkLocation.
//
// Its low 16 bits are the count that the fast version runs down. The other 48 are zero in a new
// location, an odd number in a cold one (when counting began, and to how many visits), and
// otherwise an Anchor.
#pragma once

#include "control/traces.h"

namespace yk {

inline uintptr_t wordOf(const YkLocation &location) {
  return __atomic_load_n(&location.state, __ATOMIC_ACQUIRE);
}

inline bool isNull(const YkLocation &location) { return wordOf(location) == 0; }

inline constexpr uintptr_t kColdBit = uintptr_t{1} << format::kCountBits;

inline Anchor *firstAnchor(uintptr_t word) {
  return (word & kColdBit) != 0 ? nullptr : reinterpret_cast<Anchor *>(word >> format::kCountBits);
}

inline Anchor *findAnchor(const YkLocation &location, Site site) {
  Anchor *anchor = firstAnchor(wordOf(location));
  while (anchor != nullptr && anchor->site != site)
    anchor = anchor->next;
  return anchor;
}

// What the fast version does inline. True if the count had not run out, or the location is null.
bool countInline(YkLocation &location);
// The fast version will take the cold path after this many visits, or as many as fit.
uint32_t setCount(YkLocation &location, uint32_t visits);
// The count of a location with no anchor for `site` has run out. Returns an anchor if it is hot.
Anchor *warmUp(YkLocation &location, Site site, YkMT &mt);

// These need the lock.
// The anchor for a trace to jump to, which is made if need be.
Anchor &linkTo(YkLocation &location, Site site, const YkMT &mt);
// The version after `loop`, which is made if need be, or `loop` itself if there may be no more.
Anchor &nextVersionOf(Anchor &loop, const YkMT &mt);
void nameLocation(YkLocation &location, const char *name);
void dropLocation(YkLocation location);

} // namespace yk
