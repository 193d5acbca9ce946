// Random traces, as the builder would hand them to the optimiser.
#pragma once

#include "fuzz/world.h"
#include "ir/trace.h"

#include <functional>

namespace yk::fuzz {

// What a value may be used as.
struct Role {
  enum class Kind : uint8_t { Data, Pointer, Opaque };
  Kind kind = Kind::Data;
  ir::Type type = ir::Type::I64;
  Region region = kBytes; // Of a pointer.
};

struct Sample {
  struct Origin {
    std::vector<Role> roles; // Of the exit's values.
    DeadWords dead;
    bool mayTune = false;             // Its guard is not there for safety.
    ir::Ref subject = ir::Ref::None;  // What the guard expects to equal...
    ir::Ref expected = ir::Ref::None; // ...this constant, which nothing else uses.
  };

  ir::Trace trace;
  std::vector<uint64_t> inputs;
  std::vector<Origin> origins; // By Exit::origin.
  DeadWords deadAtJump;
};

Sample generateRoot(uint64_t seed);
// Carries on from an exit, with that exit's values as its inputs.
Sample generateContinuation(uint64_t seed, const Sample::Origin &exit);

// Changes guards until the trace passes most of them. `prepare` resets memory for each trial.
void tuneGuards(Sample &sample, uint64_t seed, uint64_t frameBase,
                const std::function<void()> &prepare);

} // namespace yk::fuzz
