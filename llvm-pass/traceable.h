// What a twin cannot do. A function that does it has no twin, or hands back just before it.
#pragma once

#include "common.h"

namespace yk::pass {

// What the twins' memory is aligned to.
inline constexpr Align kFrameAlignment = Align::Constant<16>();

class Traceability {
public:
  // `instruction` is in `source` or in a simplified copy of it.
  [[nodiscard]] bool needsFastVersion(const Instruction &instruction, const Function &source) const;

  // For a function with no control point.
  [[nodiscard]] bool canHaveTwin(const Function &source, const Function &draft) const;

  // Notes whether `source` compiles only once it is inlined. Callees come first.
  void examine(const Function &source, const Function &draft);

  // Whether a twin may refer to it and leave the build working.
  [[nodiscard]] bool canName(const GlobalValue &global) const;

private:
  [[nodiscard]] bool canUse(const Value *operand, const Function &source) const;

  SmallPtrSet<const GlobalValue *, 4> inlineOnly_;
};

// Whether a second copy of its code would do the same.
bool canCopy(const Function &function);

} // namespace yk::pass
