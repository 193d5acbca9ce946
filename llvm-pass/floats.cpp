#include "floats.h"

namespace yk::pass {
namespace {

bool hasFusedMultiplyAdd(const Function &function) {
  return function.getFnAttribute("target-features").getValueAsString().contains("+fma");
}

// Chooses what the back end would have chosen.
void lowerMultiplyAdd(IntrinsicInst &call, bool fuse) {
  IRBuilder<> builder(&call);
  Value *a = call.getArgOperand(0);
  Value *b = call.getArgOperand(1);
  Value *c = call.getArgOperand(2);
  const Type *element = call.getType()->getScalarType();
  replaceAndErase(call, fuse && (element->isFloatTy() || element->isDoubleTy())
                            ? builder.CreateFMA(a, b, c)
                            : builder.CreateFAdd(builder.CreateFMul(a, b), c));
}

// -ffp-contract=fast tells the back end to fuse whatever the instruction's own flags say.
void fence(Instruction &product) {
  IRBuilder<> builder(product.getNextNode());
  CallInst *fenced = builder.CreateArithmeticFence(&product, product.getType());
  product.replaceUsesWithIf(fenced, [&](Use &use) { return use.getUser() != fenced; });
}

} // namespace

void pinFloatingPoint(Function &function) {
  for (const char *licence : {"no-infs-fp-math", "no-nans-fp-math", "no-signed-zeros-fp-math"})
    function.removeFnAttr(licence);
  const bool canFuse = hasFusedMultiplyAdd(function);
  for (Instruction *instruction : all(function)) {
    if (!isa<FPMathOperator>(instruction))
      continue;
    if (canFuse && instruction->getOpcode() == Instruction::FMul && instruction->hasAllowContract())
      fence(*instruction);
    instruction->copyFastMathFlags(FastMathFlags());
    if (auto *call = dyn_cast<IntrinsicInst>(instruction);
        call != nullptr && call->getIntrinsicID() == Intrinsic::fmuladd)
      lowerMultiplyAdd(*call, canFuse);
  }
}

} // namespace yk::pass
