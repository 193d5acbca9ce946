// Which memory accesses may overlap.
//
// Every access is a base value plus a constant. On one base, the offsets decide. On two, it takes
// a region, a field within a region's objects, a guard that orders them, or the knowledge that one
// base is a new object that the other cannot reach.
#pragma once

#include "ir/trace.h"
#include "opt/optimise.h"

namespace yk::opt {

// `base` + `offset`. A constant has no base.
struct Sum {
  ir::Ref base;
  int64_t offset;

  bool operator==(const Sum &) const = default;
};

Sum sumOf(const ir::Trace &trace, ir::Ref value);

// The bytes that a Load, Store, Assume or Dead touches.
struct Place {
  ir::Ref base;
  uint32_t size;
  int64_t offset;
  ir::Access access;

  // On the same base.
  [[nodiscard]] bool covers(const Place &inner) const {
    return base == inner.base && inner.size <= size && distanceTo(inner) <= size - inner.size;
  }
  [[nodiscard]] bool overlaps(const Place &other) const {
    return base == other.base && (distanceTo(other) < size || other.distanceTo(*this) < other.size);
  }
  [[nodiscard]] uint64_t distanceTo(const Place &other) const {
    return static_cast<uint64_t>(other.offset) - static_cast<uint64_t>(offset);
  }
};

Place placeOf(const ir::Trace &trace, const ir::Inst &inst);

class AliasAnalysis {
public:
  AliasAnalysis(const ir::Trace &trace, Optimisations enabled) : trace_(trace), enabled_(enabled) {}

  // To be shown each instruction in order, before any question about it.
  void observe(ir::Ref ref);

  [[nodiscard]] bool mayOverlap(const Place &first, const Place &second) const;
  // Whether C's type rules say that a load of one place cannot see a store to the other.
  [[nodiscard]] bool typesDiffer(const Place &first, const Place &second) const;
  // Whether a call that touches `regions` may touch `place`.
  [[nodiscard]] bool mayReach(ir::Regions regions, const Place &place) const;
  // The region to file `place` under.
  [[nodiscard]] uint8_t regionOf(const Place &place) const;

  [[nodiscard]] bool isFresh(ir::Ref base) const { return objectAt(base) != nullptr; }
  [[nodiscard]] bool hasEscaped(ir::Ref base) const;
  // Whether a value defined after `ref` is fresh.
  [[nodiscard]] bool hasFreshAfter(ir::Ref ref) const { return indexOf(ref) + 1 < objects_.size(); }

private:
  struct Object {
    bool fresh = false;
    // Where its address has been stored. All regions once it may have been read back, or has
    // otherwise got a second name.
    ir::Regions heldIn = 0;
  };

  // A guard has shown that low <= high.
  struct Order {
    Sum low;
    Sum high;
  };

  [[nodiscard]] bool liesBelow(const Place &low, const Place &high) const;
  void learnOrder(const ir::Inst &guard);
  [[nodiscard]] const Object *objectAt(ir::Ref base) const;
  [[nodiscard]] bool cannotReach(ir::Ref pointer, const Place &place) const;
  void loseTrackOf(ir::Regions read);
  void addObject(ir::Ref base, ir::Regions heldIn);
  void escape(ir::Ref value, ir::Regions regions);

  const ir::Trace &trace_;
  Optimisations enabled_;
  std::vector<Order> orders_;
  std::vector<Object> objects_;  // By Ref, up to the last fresh one.
  std::vector<ir::Ref> watched_; // The objects that are held somewhere, but not everywhere.
};

} // namespace yk::opt
