// Computed goto. A twin has none of the fast version's labels, so it compares instead.
#pragma once

#include "common.h"

#include <llvm/Transforms/Utils/ValueMapper.h>

namespace yk::pass {

// What an indirectbr of a draft does.
struct Dispatch {
  // The operand is an index into a table, and each case an integer. Otherwise both are labels.
  bool byIndex = false;
  SmallVector<std::pair<Constant *, BasicBlock *>> cases;
};

// Whether its target always comes straight out of one table that never changes.
bool jumpsThroughTable(const IndirectBrInst &jump);

// `clones` leads from `jump` to its copy in a draft, whose operand is changed to suit the result.
Dispatch convertDispatch(const IndirectBrInst &jump, ValueToValueMapTy &clones);

} // namespace yk::pass
