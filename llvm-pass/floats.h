// Makes floating point give one result, whether the fast version, a twin or a trace computes it.
#pragma once

#include "common.h"

namespace yk::pass {

// Takes away the optimiser's licence to fuse, reorder or approximate.
void pinFloatingPoint(Function &function);

} // namespace yk::pass
