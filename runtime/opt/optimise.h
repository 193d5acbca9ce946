// The trace optimiser.
#pragma once

#include "ir/trace.h"

#include <functional>

namespace yk::opt {

// Name, text, what it does.
#define YK_OPTIMISATIONS(X)                                                                        \
  X(Fold, "fold", "algebra, known bits and ranges, common subexpressions, facts from guards")      \
  X(Memory, "memory", "load forwarding, and removal of stores that change nothing")                \
  X(Types, "types", "alias analysis from C's type rules")                                          \
  X(Regions, "regions", "alias analysis from yk_region and yk_fresh")                              \
  X(Effects, "effects", "what calls that are not inlined read and write")                          \
  X(Sink, "sink", "stores that only an exit could observe move into the exit")                     \
  X(Allocations, "allocations", "objects that do not escape are made only at exits")               \
  X(Peel, "peel", "loop peeling, which hoists invariants")                                         \
  X(Inherit, "inherit", "side traces know what their parent knew")                                 \
  X(Lower, "lower", "division by constants, and cheaper forms of loads and guards")

enum class Optimisation : uint8_t {
#define YK_OPTIMISATION(name, text, help) name,
  YK_OPTIMISATIONS(YK_OPTIMISATION)
#undef YK_OPTIMISATION
};

class Optimisations {
public:
  static constexpr Optimisations all() { return Optimisations(~0U); }
  static constexpr Optimisations none() { return Optimisations(0); }
  static std::optional<Optimisation> named(std::string_view text);

  [[nodiscard]] constexpr bool has(Optimisation one) const { return (bits_ & bit(one)) != 0; }
  [[nodiscard]] constexpr Optimisations with(Optimisation one) const {
    return Optimisations(bits_ | bit(one));
  }
  [[nodiscard]] constexpr Optimisations without(Optimisation one) const {
    return Optimisations(bits_ & ~bit(one));
  }

private:
  explicit constexpr Optimisations(uint32_t bits) : bits_(bits) {}
  static constexpr uint32_t bit(Optimisation one) { return 1U << static_cast<unsigned>(one); }

  uint32_t bits_;
};

using PassObserver = std::function<void(std::string_view pass, const ir::Trace &trace)>;

// Optimises a trace that has no Loop and nothing sunk, and computes its live values. Exits keep
// their `origin` and the meaning of their `values`, but not their ids.
void optimise(ir::Trace &trace, Optimisations enabled, const PassObserver &afterPass = {});

} // namespace yk::opt
