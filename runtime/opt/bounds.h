// What is known of an integer: some of its bits, and its range read as signed and as unsigned.
#pragma once

#include "ir/trace.h"

namespace yk::opt {

struct Bounds {
  uint64_t zeros = 0; // Bits known to be clear, those above the type's width included.
  uint64_t ones = 0;
  uint64_t umin = 0;
  uint64_t umax = 0;
  int64_t smin = 0;
  int64_t smax = 0;

  static Bounds any(ir::Type type);
  static Bounds exactly(ir::Type type, uint64_t value);

  // Lets the bits and the two ranges sharpen each other.
  void tighten(ir::Type type);

  [[nodiscard]] bool isExact() const { return umin == umax; }
  [[nodiscard]] bool isNonNegative() const { return smin >= 0; }
  // Whether adding `offset` cannot wrap round, read as signed or as unsigned.
  [[nodiscard]] bool canAdd(ir::Type type, int64_t offset, bool asSigned) const;
};

// The bounds of a pure integer instruction, from those of its operands (of a Select, its choices).
Bounds boundsOf(const ir::Inst &inst, const Bounds &a, const Bounds &b);

// The result of comparing two integers, if their bounds settle it.
std::optional<bool> compare(ir::Cond cond, const Bounds &a, const Bounds &b);

// Sharpens both sides of a comparison that is known to hold.
void assume(ir::Cond cond, ir::Type type, Bounds &a, Bounds &b);

} // namespace yk::opt
