// Light simplification. The author's branches become the guards, so it keeps every one that can go
// both ways, and it makes no value live for longer than it was.
#pragma once

#include "common.h"

#include <llvm/IR/PassManager.h>

namespace yk::pass {

void simplify(Function &function, FunctionAnalysisManager &analyses);

// Also removes cycles of values that feed only each other, which would count as live at a site.
void removeDeadValues(Function &function, FunctionAnalysisManager &analyses);

} // namespace yk::pass
