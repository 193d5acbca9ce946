// Reads what the author wrote with yk.h, and erases it from the fast version.
#pragma once

#include "common.h"

namespace yk::pass {

// The calls that mean something to the plugin once readHints has run.
enum class Marker : uint8_t {
  None,
  ControlPoint,  // (mt, location)
  Waypoint,      // (mt, location)
  Promote,       // (value), of its real type.
  Guess,         // (value), of its real type.
  Watch,         // (address)
  Dead,          // (address, size)
  Fresh,         // (address)
  Comment,       // (text)
  Anchor,        // ()
  Interpreting,  // ()
  Mark,          // (pointer, region, object size or 0)
  Site,          // See sites.h.
  Stable,        // This and the rest last only while hints are read.
  RegionPointer, //
  RegionType,    //
};

Marker markerOf(const Value *value);

inline bool isControlPoint(const Value *value) {
  const Marker marker = markerOf(value);
  return marker == Marker::ControlPoint || marker == Marker::Waypoint;
}

// Turns every annotation into a function attribute, a marker or metadata, and reports misuse.
void readHints(Module &module);

// The format::FunctionFlags that the author asked for.
uint32_t declaredFlags(const Function &function);

bool isStable(const LoadInst &load);

CallInst *createMark(IRBuilderBase &builder, Value *pointer, unsigned region, uint64_t size);

void reportError(const Instruction &where, const Twine &message);

// Leaves what a compiler that had never heard of Yoke would have seen.
void eraseHints(Function &function);

} // namespace yk::pass
