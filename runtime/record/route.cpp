#include "record/route.h"

#include "control/policy.h"
#include "deopt/activation.h"

#include <algorithm>

namespace yk {

Route::Route(const Recording &recording, const YkLocation *start, bool isFrugal)
    : root_(recording.root->original), isLoop_(recording.isLoop()),
      longLength_((isLoop_ ? policy::kLongLoop : policy::kLongTrace) /
                  (isFrugal ? policy::kFrugalDivisor : 1)) {
  if (!recording.parent) {
    passed_.push_back({start, 0});
    return;
  }
  const CompiledTrace &parent = *recording.parent;
  const Snapshot &snapshot = parent.snapshotOf(recording.parentExit);
  guestDepth_ = snapshot.guestDepth;
  lowestGuestDepth_ = std::min(guestDepth_, 0);
  isGeneric_ = snapshot.generic || (recording.generalises && !recording.generalisesCall());
  endsSoon_ = !recording.leadsToVersion() &&
              (isFrugal || parent.depth >= policy::kBushyDepth ||
               recording.root->trace->sideTraces >= policy::kBushySideTraces);
}

void Route::returnTo(int guestDepth) {
  guestDepth_ = guestDepth;
  while (!passed_.empty() && passed_.back().guestDepth > guestDepth)
    passed_.pop_back();
  if (guestDepth < lowestGuestDepth_) {
    lowestGuestDepth_ = guestDepth;
    justReturnedOut_ = true;
    ++returnsOut_;
  }
}

bool Route::endsAt(const Activation &frame, Site site, const YkLocation *location,
                   const Anchor *anchor, size_t length) {
  const bool isOverdue = isGeneric_ || length > longLength_;
  const bool ends = location != nullptr ? isOverdue || endsAtLocation(frame, site, location, anchor)
                                        : isOverdue && frame.isOutermost();
  justReturnedOut_ = false;
  if (!ends && location != nullptr) {
    passed_.push_back({location, guestDepth_});
    addToPath(reinterpret_cast<uint64_t>(location));
    hasStrayed_ |= !site.isWaypoint() && frame.isOutermost();
  }
  return ends;
}

bool Route::endsAtLocation(const Activation &frame, Site site, const YkLocation *location,
                           const Anchor *anchor) const {
  if (endsSoon_ || frame.depth >= policy::kDeepWaypoint)
    return true;
  const auto visits =
      static_cast<uint32_t>(std::ranges::count(passed_, location, &Passed::location));
  if (site.isWaypoint())
    return justReturnedOut_ ? returnsOut_ >= policy::kMaxReturnsOut || anchor == root_
                            : visits >= policy::kRecursionUnroll;
  if (visits > 0 || (isLoop_ && anchor == root_))
    return true;
  // A generator's loop is left in every round, and only a trace that holds the setjmp sees how.
  if (anchor == nullptr || (anchor->jumpsOut && frame.catchers > 0))
    return false;
  const Heat::State state = anchor->heat.state;
  return state == Heat::State::Compiling || state == Heat::State::Compiled;
}

} // namespace yk
