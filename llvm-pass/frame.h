// Where each of a function's allocas lives while its twin runs.
#pragma once

#include "pointers.h"

namespace yk::pass {

// Kept as metadata, so that it follows an alloca into a draft.
struct Placement {
  enum class Area : uint8_t {
    Locals,
    Shared, // At `offset` in the shared memory.
    Result, // Wherever the caller wants a result that is not a scalar.
  };
  Area area = Area::Locals;
  bool isPrivate = false;
  uint32_t offset = 0;
};

Placement placementOf(const AllocaInst &local);
void place(AllocaInst &local, Placement placement);

inline bool isFixedLocal(const Value *value) {
  const auto *local = dyn_cast<AllocaInst>(value);
  return local != nullptr && local->isStaticAlloca();
}

uint64_t sizeOf(const AllocaInst &local);

// Hands out offsets in an area of memory.
struct Layout {
  uint64_t size = 0;
  Align alignment;

  uint32_t add(uint64_t bytes, Align aligned) {
    alignment = std::max(alignment, aligned);
    const uint64_t offset = alignTo(size, aligned);
    size = offset + bytes;
    return offset;
  }
};

// Whether what `local` holds may be wanted after the function passes through one of `resumes`.
bool outlivesSite(const AllocaInst &local, const Derivation &derivation,
                  const SmallPtrSetImpl<const BasicBlock *> &resumes);

} // namespace yk::pass
