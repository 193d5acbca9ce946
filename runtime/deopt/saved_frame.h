// The shape of one interpreter frame at a safepoint: which slots an exit's values fill.
#pragma once

#include "ir/ops.h"

#include <vector>

namespace yk {

class Function;

// What the builder knows of where a pointer leads.
struct Provenance {
  uint8_t region = ir::kAnyRegion;
  uint16_t objectSize = 0; // Zero unless `field` is known.
  uint16_t field = 0;

  bool operator==(const Provenance &) const = default;
};

struct SavedSlot {
  uint16_t slot;
  ir::Type type;
  Provenance provenance;

  bool operator==(const SavedSlot &) const = default;
};

struct SavedFrame {
  const Function *function;
  uint32_t block;
  bool inCall; // The block's call has been made. In the innermost frame, it is also over.
  std::vector<SavedSlot> slots;

  bool operator==(const SavedFrame &) const = default;
};

// The one copy that all traces share, which lasts as long as its function.
const SavedFrame *share(const SavedFrame &frame);

} // namespace yk
