// What an exit's values mean: the interpreter's frames, outermost first, and the slots they fill.
#pragma once

#include "record/program.h"

namespace yk {

enum class ExitKind : uint8_t {
  Branch,      // The path differs.
  Specialised, // A promoted value or a call's target differs.
  Final,       // Never gets a side trace, and nor does the next kind.
  Unlinked,    // A jump through a variable location has found no anchor there.
};

struct Snapshot {
  format::Range frames;
  const format::Instruction *cause;
  ExitKind kind;
  bool generic;         // A promotion before it has been given up.
  bool unwatched;       // So has a watch.
  uint8_t earlierTries; // How many traces have been specialised at this same guard.
  int16_t guestDepth;   // Guest frames entered since the root trace began.
};

// Indexed by ir::Exit::origin.
struct Snapshots {
  std::vector<Snapshot> all;
  std::vector<const SavedFrame *> frames;

  [[nodiscard]] std::span<const SavedFrame *const> framesOf(const Snapshot &snapshot) const {
    return std::span(frames).subspan(snapshot.frames.first, snapshot.frames.count);
  }
};

} // namespace yk
