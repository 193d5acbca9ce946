// Runs a trace one instruction at a time, on real memory and with real calls. It defines what a
// trace does, for testing the optimiser and the back end against.
#pragma once

#include "ir/trace.h"

namespace yk::ir {

struct Outcome {
  enum class Kind : uint8_t { Exit, Jump, Undefined, OutOfIterations };

  Kind kind = Kind::Undefined;
  ExitId exit = ExitId::None;
  uint64_t cell = 0;              // Of a Jump.
  std::vector<uint64_t> values{}; // An exit's values, or a Jump's outputs.
};

struct Environment {
  uint64_t frameBase = 0;
  uint64_t maxIterations = 1'000'000; // Repeats and restarts.
  bool invalidated = false;
};

// The trace has its live values computed. Exceptions from its calls pass through.
Outcome evaluate(const Trace &trace, std::span<const uint64_t> inputs,
                 const Environment &environment);

} // namespace yk::ir
