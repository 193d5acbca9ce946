// Puts a trace's pieces in code memory: its instructions, then a stub for each exit, then its data.
#pragma once

#include "x64/assembler.h"
#include "x64/code_memory.h"

namespace yk::x64 {

// `entry` is an offset in `block`, and every other position an offset from the entry.
struct Image {
  struct Exit {
    uint32_t stub = 0;
    std::array<uint32_t, 2> jumps{}; // The ends of those that lead to it, or zero.
  };
  struct Comment {
    uint32_t position;
    uint32_t index;
  };
  struct Map {
    uint32_t entry = 0;
    std::optional<uint32_t> loop;
    uint32_t stubs = 0;
    uint32_t invalidated = 0;
    std::vector<Exit> exits;
    std::vector<Comment> comments;
  };

  CodeBlock block;
  Map map;
};

// Nothing if code memory has run out.
std::optional<Image> layOut(std::vector<Piece> pieces, const CompileRequest &request);

} // namespace yk::x64
