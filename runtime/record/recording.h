// What a recorder hands to the compiler: the log of one path, and what it refers to.
//
// The builder walks the IR in step with the log, which holds, in the order they were met:
//
//   a block with kLogged              its number
//   a promotion, guess, stable load   the value
//   a watch                           its address
//   a comment                         its index in `comments`
//   a call                            the target and a CallStep; then Idempotent's result, how
//                                     far Locate's pointer lies above its base, or whether
//                                     CompareStrings found them equal
//   a control point                   a ControlStep and the location's address
//   a frame of the parent trace       when it becomes the innermost: a CallStep, Inline or Opaque
//   a return from setjmp              the same, for the rest of the function
#pragma once

#include "control/traces.h"

namespace yk {

enum class CallStep : uint8_t {
  Opaque,
  Inline,
  Idempotent,
  Last,  // It never returns, and ends the trace.
  Leave, // A tail call that only the fast version can make.
  EnterGuestFrame,
  LeaveGuestFrame,
  Locate,
  CompareStrings,
  SetJump,
  LongJump, // To a setjmp in the trace.
};

enum class ControlStep : uint8_t {
  Pass,
  Loop,
  Link,   // Jump to `target`.
  Leave,  // Take an exit: there is no location to jump to.
  Finish, // In an inlined function: call the runtime for the rest of it.
};

// The call whose entries end at `position` ended in a longjmp to the frame at `depth`.
struct Jump {
  size_t position;
  uint32_t depth;
};

struct Recording {
  YkMT *mt = nullptr;
  std::shared_ptr<Anchor> root;
  std::shared_ptr<Anchor> home;          // As in CompiledTrace.
  std::shared_ptr<CompiledTrace> parent; // Of a side trace.
  ir::ExitId parentExit = ir::ExitId::None;
  bool generalises = false; // The parent's guard has been specialised too often.
  bool isCut = false;       // It ends with an exit at the last block in the log.
  bool isProbe = false;     // It is only to see if the loop is in a rut, and is never compiled.
  uint32_t unloads = 0;
  uint64_t path = 0; // As Route::path.

  std::vector<uint64_t> log;
  std::vector<Jump> jumps;
  std::vector<std::string> comments;
  std::vector<std::shared_ptr<WatchSet>> watches;
  std::shared_ptr<Anchor> target;

  [[nodiscard]] Heat &heat() const {
    return parent ? parent->exits[indexOf(parentExit)].heat : root->heat;
  }
  // Whether it is meant to come back to where it began.
  [[nodiscard]] bool isLoop() const { return !parent && !root->site.isWaypoint(); }
  // The guard that is given up was on a call's target, which changes nothing after the call.
  [[nodiscard]] bool generalisesCall() const {
    return generalises && parent->snapshotOf(parentExit).cause->kind == format::Kind::Call;
  }
  // Whether it is, or may turn out to be, the way from a loop's trace to its next version.
  [[nodiscard]] bool leadsToVersion() const { return isProbe || (parent && home != parent->home); }
  // For logs.
  [[nodiscard]] std::string describe() const;
};

} // namespace yk
