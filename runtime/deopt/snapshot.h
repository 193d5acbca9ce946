// What an exit's values mean: the interpreter's frames, outermost first, and the slots they fill.
#pragma once

#include "record/program.h"

namespace yk {

// What the builder knows of where a pointer leads.
struct Provenance {
  uint8_t region = ir::kAnyRegion;
  uint16_t objectSize = 0; // Zero unless `field` is known.
  uint16_t field = 0;
};

struct SavedSlot {
  uint16_t slot;
  ir::Type type;
  Provenance provenance;
};

struct SavedFrame {
  const Function *function;
  uint32_t block;
  uint16_t slotCount;
  bool inCall; // The block's call has been made. In the innermost frame, it is also over.
};

enum class ExitKind : uint8_t {
  Branch,      // The path differs.
  Specialised, // A promoted value or a call's target differs.
  Final,       // Never gets a side trace.
};

struct Snapshot {
  format::Range frames;
  format::Range slots; // One for each of the exit's values.
  const format::Instruction *cause;
  ExitKind kind;
  bool generic;         // A promotion before it has been given up.
  uint8_t earlierTries; // How many traces have been specialised at this same guard.
  int16_t guestDepth;   // Guest frames entered since the root trace began.
};

// Indexed by ir::Exit::origin.
struct Snapshots {
  std::vector<Snapshot> all;
  std::vector<SavedFrame> frames;
  std::vector<SavedSlot> slots;

  [[nodiscard]] std::span<const SavedFrame> framesOf(const Snapshot &snapshot) const {
    return std::span(frames).subspan(snapshot.frames.first, snapshot.frames.count);
  }
  [[nodiscard]] std::span<const SavedSlot> slotsOf(const Snapshot &snapshot) const {
    return std::span(slots).subspan(snapshot.slots.first, snapshot.slots.count);
  }
  // Drops the snapshots of exits that the optimiser has removed, and renumbers the rest.
  void keepOnlyThoseOf(ir::Trace &trace);
};

} // namespace yk
