// How the code that the plugin generates talks to the runtime.
#pragma once

#include "format/sections.h"

namespace yk::format {

// A location's low 16 bits count down. The fast version's control point is
//
//   count = the low 16 bits;                       (relaxed atomic accesses)
//   if (count > 1) the low 16 bits = count - 1;    (a racing count cannot harm the other 48)
//   else if (the whole word != 0) take the cold path;
inline constexpr unsigned kCountBits = 16;

// Any further live values, and those that are not scalars, wait in the function's shared memory.
inline constexpr size_t kMaxLiveValues = 8;

// The cold path fills this in and calls __yk_control_point.
struct ControlFrame {
  std::array<uint64_t, kMaxLiveValues> values; // As in slots: only the low bytes count.
  void *location;
  void *mt;
};

// What __yk_control_point returns, if not the number of the site after which the fast version goes
// on with `values`.
inline constexpr uint32_t kReturnValue = 0xffffffff; // Return values[0].
// Only to a function with kHasTailCall and at most kMaxLiveValues parameters: make a guaranteed
// tail call to `location`, with `values` as the IR's arguments.
inline constexpr uint32_t kMakeTailCall = 0xfffffffe;

// The start of the runtime's record of a running twin. Any hook may change either flag.
struct TwinFrame {
  bool recording = false; // Call the logging hooks.
  bool intercept = false; // Offer each call to __yk_twin_call.
};

// Runs from the start of `block`. Returns kTwinReturned, or the number of a block at whose
// ControlPoint, setjmp or intercepted tail call it has stopped.
using Twin = uint32_t (*)(TwinFrame *frame, uint64_t *slots, uint32_t block);
inline constexpr uint32_t kTwinReturned = 0xffffffff;

} // namespace yk::format

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" {

// From each module's first constructor and last destructor.
void __yk_register_module(yk::format::Module *module);
void __yk_unregister_module(yk::format::Module *module);

// `block` is the twin's block that holds the ControlPoint of `site`. May unwind, but is called with
// no landing pad: the twin owns the frame's clean-ups now.
uint32_t __yk_control_point(yk::format::ControlFrame *frame, yk::format::Module *module,
                            uint32_t function, uint32_t block, uint32_t site);

// Called only while `recording`. A value is zero above its type.
void __yk_twin_block(yk::format::TwinFrame *frame, uint32_t block);
void __yk_twin_value(yk::format::TwinFrame *frame, uint64_t value);
void __yk_twin_watch(yk::format::TwinFrame *frame, void *watch);
void __yk_twin_comment(yk::format::TwinFrame *frame, const char *text);

// Called while `intercept`, and before every tail call, under the call's own landing pad and before
// any of its operands is used. False: the twin makes the native call. True: the call is done and
// its result is in its slot; or, for a tail call, the twin must stop and return `block`.
bool __yk_twin_call(yk::format::TwinFrame *frame, uint32_t block);
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
