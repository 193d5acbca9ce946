// Sites are where control passes between a fast version and its twin: control points, and the
// hand-backs before what only the fast version can do. The two must agree on what is live there,
// so that is fixed once, before they part, as the operands of a marker.
#pragma once

#include "frame.h"
#include "traceable.h"

#include <llvm/ADT/MapVector.h>

namespace yk::pass {

// A view of a site's marker. The marker is alone in its block, which leads to an empty one.
class Site {
public:
  enum Field : uint8_t { Number, Flags, DirectCount, Location, Mt, FirstValue };

  explicit Site(CallInst &marker) : marker_(&marker) {}

  [[nodiscard]] CallInst &marker() const { return *marker_; }
  [[nodiscard]] uint32_t number() const { return integerArgument(*marker_, Number); }
  [[nodiscard]] uint16_t flags() const { return integerArgument(*marker_, Flags); }
  [[nodiscard]] bool isHandBack() const { return (flags() & format::kHandBack) != 0; }
  [[nodiscard]] Value *location() const { return marker_->getArgOperand(Location); }
  [[nodiscard]] Value *mt() const { return marker_->getArgOperand(Mt); }
  [[nodiscard]] BasicBlock *resume() const { return marker_->getParent()->getSingleSuccessor(); }

  // Those in ControlFrame::values, in order. An alloca is the shared memory or the result.
  [[nodiscard]] SmallVector<Value *> directValues() const;
  // The rest, each with its offset in the shared memory.
  [[nodiscard]] SmallVector<std::pair<Value *, uint32_t>> overflowValues() const;

private:
  CallInst *marker_;
};

SmallVector<Site> sitesOf(Function &function);

// The allocas that fixSites adds. Overflow values come first in `shared`.
struct SharedMemory {
  AllocaInst *shared = nullptr;
  AllocaInst *result = nullptr; // If the result is not a scalar.
  Layout layout;
};

// Replaces a simplified function's control points with sites, and places its allocas.
SharedMemory fixSites(Function &function, const Traceability &traceability,
                      const Captures &captures);

// Gives values further definitions, and then repairs SSA form.
class Redefinitions {
public:
  // `replacement` is the last thing that its block does to `value`.
  void add(Value *value, Instruction *replacement) { added_[value].push_back(replacement); }
  void apply();

private:
  MapVector<Value *, SmallVector<Instruction *, 2>> added_;
};

// Moves the site's overflow values to the shared memory, and back.
void storeOverflow(IRBuilderBase &builder, const Site &site, AllocaInst &shared);
void loadOverflow(IRBuilderBase &builder, const Site &site, AllocaInst &shared,
                  Redefinitions &redefinitions);

// In a draft: leaves each marker with its direct values alone.
void finishTwinSites(Function &draft, AllocaInst &shared);

} // namespace yk::pass
