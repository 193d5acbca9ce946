#include "jumps.h"

#include "hints.h"

#include <llvm/Analysis/CFG.h>

namespace yk::pass {
namespace {

bool callsLibrary(const CallBase &call, unsigned arguments, ArrayRef<StringLiteral> names) {
  const Function *callee = call.getCalledFunction();
  return callee != nullptr && callee->isDeclaration() && call.arg_size() == arguments &&
         is_contained(names, callee->getName());
}

} // namespace

bool isInLoop(const CallBase &call) {
  const BasicBlock *block = call.getParent();
  return any_of(successors(block),
                [&](const BasicBlock *next) { return isPotentiallyReachable(next, block); });
}

bool isSetJump(const CallBase &call) { return callsLibrary(call, 1, {"_setjmp"}); }

bool isLongJump(const CallBase &call) {
  return callsLibrary(call, 2, {"longjmp", "_longjmp", "siglongjmp", "__longjmp_chk"});
}

void checkCatches(const Function &draft, bool hasControlPoint) {
  for (const Instruction &instruction : instructions(draft)) {
    const auto *call = dyn_cast<CallBase>(&instruction);
    if (call == nullptr || !call->hasFnAttr(Attribute::ReturnsTwice))
      continue;
    if (!isSetJump(*call))
      reportError(*call, "yk_catches covers only setjmp and _setjmp");
    else if (hasControlPoint)
      reportError(*call, "a yk_catches function may not hold a control point");
    else if (isInLoop(*call))
      reportError(*call, "a yk_catches function may not call setjmp in a loop");
  }
}

} // namespace yk::pass
