// setjmp and longjmp, which traces follow in a function that is marked yk_catches.
#pragma once

#include "common.h"

namespace yk::pass {

// A setjmp that leaves the signal mask alone, as glibc's macro spells it.
bool isSetJump(const CallBase &call);
bool isLongJump(const CallBase &call);
// A twin cannot have such a setjmp, since each round would take another frame.
bool isInLoop(const CallBase &call);

// Reports what would keep traces from inlining `draft`, a copy of a yk_catches function.
void checkCatches(const Function &draft, bool hasControlPoint);

} // namespace yk::pass
