// The interpreter's state: the value stack, globals, and what a call or an error needs to know.
#pragma once

#include "vm/value.h"

#include <yk.h>

#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>

namespace toy {

class Source;
struct Function;

// Hint: memory in different regions never overlaps. Without that promise a store to a field might
// change a local variable, and a trace could keep neither in a register.
constexpr int kStackRegion = 1;
constexpr int kVmRegion = 2;
constexpr int kGlobalRegion = 3;
constexpr int kInstanceRegion = 4;
constexpr int kArrayRegion = 5;
constexpr int kElementRegion = 6;
constexpr int kObjectRegion = 7;
constexpr int kByteRegion = 8;
constexpr int kBoxRegion = 9;
constexpr int kHeapStateRegion = 10;

// A window on the value stack. Slot -1 holds the Site of the call, slot 0 the closure or `self`,
// and then come the arguments, the local variables and the temporaries. A callee's frame starts at
// a fixed slot of its caller's, so in a trace every slot of every inlined call is one base pointer
// plus a constant.
using Frame = Value *;

inline Value &slot(Frame frame, int index) { return yk_region_pointer(kStackRegion, frame)[index]; }

// Hint: nothing will read slots [first, end) again, so a trace need never write them to memory.
inline void releaseSlots(Frame frame, int first, int end) {
  yk_dead(&slot(frame, first), static_cast<size_t>(end - first) * sizeof(Value));
}

// An interned name, so equal names are one pointer.
using Symbol = const char *;
Symbol intern(std::string_view name);

// A place in the program at which something can go wrong.
struct Site {
  const Source *source;
  size_t offset;
  Symbol function;
  int calleeFrame; // Of a call: the caller's slot at which the callee's frame starts.
  bool isInLibrary;
};

// Hint: a global variable is named, not pointed to, so its region goes on its fields.
struct Vm {
  YkMT *jit;
  Frame stack;
  Frame stackLimit yk_region_field(kVmRegion); // No slot from here on has ever been written.
  const Function *tailCallee yk_region_field(kVmRegion);
  const Site *blamedSite yk_region_field(kVmRegion);
  Frame blamedFrame yk_region_field(kVmRegion);
};

inline Vm vm;

// Covers methods and function bodies, which change so seldom that one watch serves for all.
inline YkWatch definitionsWatch;

// This limits recursion, and at the same depth with the JIT on or off.
constexpr int kStackSlots = 1 << 18;

// Says where the next error happens. Only slow paths pay for this.
inline void blame(const Site *site, Frame frame) {
  vm.blamedSite = site;
  vm.blamedFrame = frame;
}

// A site is aligned, so on the stack it passes for an integer. The outermost frame has none.
inline Value fromSite(const Site *site) { return tagged(site, Tag::Int); }
inline const Site *callSiteOf(Frame callee) {
  return untag<const Site>(slot(callee, -1), Tag::Int);
}

inline void blameCallerOf(Frame callee) {
  const Site *site = callSiteOf(callee);
  blame(site, callee - yk_stable(site->calleeFrame));
}

// A guest exception. Nothing collects while one is in flight, so `value` need not be a root.
struct Exception {
  static constexpr int kMaxSites = 16;

  Value value;
  const Site *sites[kMaxSites]; // Innermost first.
  int siteCount;
  bool isTruncated;
};

// Throws `value`, or a string made of `parts`, from the place that was last blamed.
[[noreturn]] __attribute__((yk_outline)) void throwValue(Value value);
[[noreturn]] __attribute__((yk_outline)) void fail(std::initializer_list<std::string_view> parts);

// The message, the source line and the stack trace.
std::string describe(const Exception &exception);

// Most globals are functions, classes and constants that are set once. Such a global is Fixed, and
// traces take its value as a constant until a second assignment invalidates them. A value that the
// collector may move is never a constant.
struct Global {
  enum class State : uint8_t { Undefined, Fixed, Variable };

  Value value;
  State state;
  bool isAssignedByProgram; // Somewhere in the text so far, whether or not that has run.
  YkWatch watch;
  Symbol name;
  Global *next;
};
yk_region_type(kGlobalRegion, Global);

inline Global *firstGlobal;

// Finds the global, or makes an undefined one.
Global *globalNamed(std::string_view name);
__attribute__((yk_outline)) void defineGlobal(Global *global, Value value);

} // namespace toy
