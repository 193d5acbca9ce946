#pragma once

#include "x64/assembler.h"

namespace yk::x64 {

struct Emitted {
  std::vector<Piece> pieces;
  std::vector<Location> locations; // One for each of Program::exitValues.
  uint32_t frameSize;
};

// Allocates registers and encodes. `frameSize` bytes below FrameBase are taken already.
std::optional<Emitted> emit(const Program &program, uint32_t frameSize);

} // namespace yk::x64
