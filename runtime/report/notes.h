// What YKD_REPORT learns about one trace, in terms of the interpreter's source.
#pragma once

#include "opt/alias.h"
#include "record/program.h"

namespace yk::report {

struct Line {
  const Function *function = nullptr;
  const format::Instruction *instruction = nullptr;
};

// Places in a function, or no line if it has none. See lines.cpp.
Line startOf(const Function &function);
Line loopIn(const Function &function);
Line setJumpIn(const Function &function);
// The widest switch in a function or in the statics that it calls, which may have been inlined into
// it. A wide one is probably the interpreter's dispatch.
Line dispatchIn(const Function &function);

// A narrower switch is more likely to be on a type than on an opcode.
inline constexpr size_t kDispatchCases = 6;

inline bool isSwitch(const format::Instruction &instruction) {
  return instruction.kind == format::Kind::Switch || instruction.kind == format::Kind::LabelSwitch;
}

// A hint that may be missing. tools/yk-report has the words for each kind.
struct Finding {
  const char *kind = nullptr;
  Line at;                   // Where the hint would go.
  Line because;              // What it would help.
  uint32_t weight = 0;       // Roughly, instructions saved.
  std::string_view callee{}; // If the hint is for one.
};

// The weight of whatever makes a trace store, and load again, what it had in registers.
inline constexpr uint32_t kForgettingWeight = 12;

struct OpaqueCall {
  Line at;
  uint64_t target;
  const Function *callee;
  Finding remedy; // Its kind is null if the call is best left as it is.
};

struct MemoryAccess {
  Line at;
  ir::Op op;
  opt::Place place;
};

struct Notes {
  std::vector<Line> path; // One for each run of instructions from the same line.
  std::vector<Finding> findings;
  std::vector<OpaqueCall> calls;
  std::vector<MemoryAccess> accesses; // As built, before the optimiser has removed any.
};

// The part of an optimised trace that takes its time: the loop, if it has one.
std::span<const ir::Inst> hotPartOf(const ir::Trace &trace);

// Adds findings about the loads, stores and calls that the optimiser had to leave in `trace`.
void findMemoryTraffic(const ir::Trace &trace, Notes &notes);

} // namespace yk::report
