// Running twins: from a control point, from an exit's snapshot, or as the callee of a recorded
// call.
#pragma once

#include "control/driver.h"

namespace yk {

class Recorder;

// The frames that an exit has yet to rebuild, outermost first.
struct Resumption {
  std::span<const SavedFrame *const> frames;
  std::span<const uint64_t> values;
  void *exception; // To raise again from the innermost frame's call.
};

// One running twin.
struct Activation : format::TwinFrame {
  const Function *function = nullptr;
  uint64_t *slots = nullptr;
  YkMT *mt = nullptr;
  Visit *visit = nullptr; // Only in the outermost frame, which stops at control points.
  uint32_t depth = 0;
  uint32_t catchers = 0;                // How many of its callers wait at a setjmp.
  const Resumption *resuming = nullptr; // What the call that it is entered at is in the middle of.
  const Function *tailCallee = nullptr;

  Recorder *recorder = nullptr;
  uint64_t ticket = 0;
  size_t logStart = 0;
  uint32_t backEdges = 0;
  int guestDepth = 0; // To go back to when it returns.

  [[nodiscard]] bool isOutermost() const { return visit != nullptr; }
};

// These two run until the outermost frame stops, and leave where it did in `visit`. They record if
// given a recorder.
void runFromSite(Visit &visit, Recorder *recorder);
void resume(Visit &visit, const Resumption &resumption, Recorder *recorder);

// Traces call this to run the rest of an inlined function whose loop they cannot hold.
uint64_t finishTwin(uint64_t *slots, const Function *function, uint32_t block, YkMT *mt);

} // namespace yk
