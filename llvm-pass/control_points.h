// The fast version's side of its sites: count, and now and then call the runtime.
#pragma once

#include "sites.h"

namespace yk::pass {

// How the runtime names a function and its sites.
struct Identity {
  Constant *module;
  uint32_t function;
  DenseMap<uint32_t, uint32_t> siteBlocks;
};

void emitControlPoints(Function &function, const SharedMemory &memory, const Identity &identity);

} // namespace yk::pass
