#include "simplify.h"

#include "hints.h"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Transforms/Scalar/ADCE.h>
#include <llvm/Transforms/Scalar/InstSimplifyPass.h>
#include <llvm/Transforms/Scalar/LowerConstantIntrinsics.h>
#include <llvm/Transforms/Scalar/LowerExpectIntrinsic.h>
#include <llvm/Transforms/Scalar/SROA.h>
#include <llvm/Transforms/Scalar/SimplifyCFG.h>
#include <llvm/Transforms/Utils/Local.h>

namespace yk::pass {
namespace {

// Keeps no analysis, since the function is changed by hand between passes.
template <class Pass> void run(Pass pass, Function &function, FunctionAnalysisManager &analyses) {
  pass.run(function, analyses);
  analyses.clear(function, "");
}

// A mark would keep a local in memory, and one just like its operand says nothing.
bool dropNeedlessMarks(Function &function) {
  bool freedLocal = false;
  for (CallInst *mark : all<CallInst>(function)) {
    if (markerOf(mark) != Marker::Mark)
      continue;
    Value *pointer = mark->getArgOperand(0);
    const bool isLocal = isa<AllocaInst>(getUnderlyingObject(pointer));
    const auto *earlier = dyn_cast<CallInst>(pointer);
    freedLocal |= isLocal;
    if (isLocal || (markerOf(pointer) == Marker::Mark &&
                    equal(drop_begin(mark->args()), drop_begin(earlier->args()))))
      replaceAndErase(*mark, pointer);
  }
  return freedLocal;
}

// Where `block` branches when its one phi is `value`, if that is all that the block does.
BasicBlock *destinationFor(BasicBlock &block, Constant *value) {
  Instruction *at = &block.front();
  for (; !at->isTerminator() && value != nullptr; at = at->getNextNode()) {
    Instruction *next = at->getNextNode();
    if (!at->hasOneUse() || at->user_back() != next || isa<PHINode>(next))
      return nullptr;
    if (auto *cast = dyn_cast<CastInst>(next))
      value =
          ConstantFoldCastOperand(cast->getOpcode(), value, cast->getType(), block.getDataLayout());
    else if (auto *test = dyn_cast<ICmpInst>(next);
             test != nullptr && isa<Constant>(test->getOperand(1)))
      value = ConstantFoldCompareInstOperands(test->getPredicate(), value,
                                              llvm::cast<Constant>(test->getOperand(1)),
                                              block.getDataLayout());
    else if (!isa<BranchInst>(next))
      return nullptr;
  }
  const auto *outcome = dyn_cast_or_null<ConstantInt>(value);
  return outcome != nullptr ? at->getSuccessor(outcome->isOne() ? 0 : 1) : nullptr;
}

// `likely(a && b)` merges its outcomes in a phi, only to branch on that. An edge that already knows
// the answer goes straight on.
bool threadKnownBranches(Function &function) {
  bool changed = false;
  for (BasicBlock &block : function) {
    auto *phi = dyn_cast<PHINode>(&block.front());
    if (phi == nullptr)
      continue;
    for (BasicBlock *from : to_vector(phi->blocks())) {
      if (!isa<BranchInst>(from->getTerminator()) || count(successors(from), &block) != 1 ||
          phi->getNumIncomingValues() == 1)
        continue;
      BasicBlock *to =
          destinationFor(block, dyn_cast<ConstantInt>(phi->getIncomingValueForBlock(from)));
      if (to == nullptr || to == &block || is_contained(successors(from), to))
        continue;
      for (PHINode &later : to->phis())
        later.addIncoming(later.getIncomingValueForBlock(&block), from);
      phi->removeIncomingValue(from);
      from->getTerminator()->replaceSuccessorWith(&block, to);
      changed = true;
    }
  }
  return changed;
}

void tidy(Function &function, FunctionAnalysisManager &analyses) {
  run(InstSimplifyPass(), function, analyses);
  run(SimplifyCFGPass(SimplifyCFGOptions()
                          .speculateBlocks(false)
                          .setSimplifyCondBranch(false)
                          .needCanonicalLoops(false)),
      function, analyses);
}

} // namespace

void simplify(Function &function, FunctionAnalysisManager &analyses) {
  analyses.clear(function, "");
  do
    run(SROAPass(SROAOptions::PreserveCFG), function, analyses);
  while (dropNeedlessMarks(function));
  run(LowerExpectIntrinsicPass(), function, analyses);
  run(LowerConstantIntrinsicsPass(), function, analyses);
  tidy(function, analyses);
  if (threadKnownBranches(function))
    tidy(function, analyses);
  run(InstSimplifyPass(), function, analyses);
  dropNeedlessMarks(function);
}

void removeDeadValues(Function &function, FunctionAnalysisManager &analyses) {
  run(ADCEPass(), function, analyses);
  removeUnreachableBlocks(function);
}

} // namespace yk::pass
