// Follows a recording through the guest's frames and locations, and says where it should end.
#pragma once

#include "record/recording.h"

namespace yk {

struct Activation;

class Route {
public:
  Route() = default;
  // `start` is a root's location. If traces are many, `isFrugal` keeps this one short.
  Route(const Recording &recording, const YkLocation *start, bool isFrugal);

  [[nodiscard]] int guestDepth() const { return guestDepth_; }
  void enterFrame() { ++guestDepth_; }
  void returnTo(int guestDepth);
  void passBlock(uint32_t block) { addToPath(block); }

  // Whether the frame's trace ends at this control point, which is otherwise passed. `location` is
  // null if the control point has none.
  bool endsAt(const Activation &frame, Site site, const YkLocation *location, const Anchor *anchor,
              size_t length);

  // Whether it has kept out of other loops and of its callers.
  [[nodiscard]] bool hasStayedIn() const { return !hasStrayed_ && returnsOut_ == 0; }
  // A hash of the blocks and locations that it has passed.
  [[nodiscard]] uint64_t path() const { return path_; }

private:
  struct Passed {
    const YkLocation *location;
    int guestDepth;
  };

  void addToPath(uint64_t step) {
    constexpr uint64_t kFnvPrime = 0x100000001b3;
    path_ = (path_ ^ step) * kFnvPrime;
  }
  [[nodiscard]] bool endsAtLocation(const Activation &frame, Site site, const YkLocation *location,
                                    const Anchor *anchor) const;

  const Anchor *root_ = nullptr;
  bool isLoop_ = false;
  size_t longLength_ = 0;
  bool endsSoon_ = false;  // At the next location.
  bool isGeneric_ = false; // At the next control point, location or not.

  std::vector<Passed> passed_; // The locations met in guest frames that have not returned.
  uint64_t path_ = 1;
  int guestDepth_ = 0;
  int lowestGuestDepth_ = 0;
  int returnsOut_ = 0;
  bool justReturnedOut_ = false;
  bool hasStrayed_ = false; // It has passed another loop's head.
};

} // namespace yk
