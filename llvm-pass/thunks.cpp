#include "thunks.h"

#include "linking.h"

namespace yk::pass {
namespace {

// A copy that needs nothing from the function around the original.
Instruction *detachedCopy(Instruction &instruction) {
  Instruction *copy = nullptr;
  if (auto *invoke = dyn_cast<InvokeInst>(&instruction)) {
    CallInst *call = CallInst::Create(invoke->getFunctionType(), invoke->getCalledOperand(),
                                      SmallVector<Value *>(invoke->args()));
    call->setCallingConv(invoke->getCallingConv());
    call->setAttributes(invoke->getAttributes());
    copy = call;
  } else {
    copy = instruction.clone();
  }
  copy->dropUnknownNonDebugMetadata(instruction.getContext().getMDKindID("srcloc"));
  copy->setDebugLoc({});
  copy->dropPoisonGeneratingAnnotations();
  if (auto *call = dyn_cast<CallInst>(copy))
    call->setTailCallKind(CallInst::TCK_None);
  return copy;
}

} // namespace

Function *Thunks::thunkFor(Instruction &instruction) {
  SmallVector<const Use *> passed;
  for (const Use &operand : instruction.operands())
    if (isPassedToThunk(operand))
      passed.push_back(&operand);
  return define(instruction, passed, false);
}

Function *Thunks::adapterFor(CallBase &call) {
  return define(call, to_vector_of<const Use *>(make_pointer_range(call.args())), true);
}

Function *Thunks::define(Instruction &instruction, ArrayRef<const Use *> passed, bool targetFirst) {
  Function &parent = *instruction.getFunction();
  IRBuilder<> builder(parent.getContext());
  Instruction *copy = detachedCopy(instruction);

  // The operands that stay in the thunk, and a null for each that is passed to it.
  std::vector<const void *> key(copy->value_op_begin(), copy->value_op_end());
  for (const Use *operand : passed)
    key[operand->getOperandNo()] = nullptr;
  if (targetFirst)
    key.back() = cast<CallInst>(copy)->getFunctionType();
  key.push_back(parent.getFnAttribute("target-features").getRawPointer());
  auto &alike = made_[key];
  for (const auto &[wrapped, thunk] : alike)
    if (wrapped->isSameOperationAs(copy)) {
      copy->deleteValue();
      return thunk;
    }

  const bool oddResult = isOdd(&instruction);
  SmallVector<Type *> parameters((targetFirst ? 1 : 0) + (oddResult ? 1 : 0), builder.getPtrTy());
  const size_t firstOperand = parameters.size();
  for (const Use *operand : passed)
    parameters.push_back(isOdd(*operand) ? builder.getPtrTy() : (*operand)->getType());
  Type *result = oddResult ? builder.getVoidTy() : instruction.getType();
  Function *thunk = createHelper(FunctionType::get(result, parameters, false),
                                 targetFirst ? "yk.adapter" : "yk.thunk", parent);
  if (result->isIntegerTy(1))
    thunk->addRetAttr(Attribute::ZExt);
  if (parent.hasFnAttribute(Attribute::StrictFP))
    thunk->addFnAttr(Attribute::StrictFP);

  builder.SetInsertPoint(BasicBlock::Create(parent.getContext(), "", thunk));
  if (targetFirst)
    cast<CallInst>(copy)->setCalledOperand(thunk->getArg(0));
  for (const auto &[index, operand] : enumerate(passed)) {
    Value *value = thunk->getArg(firstOperand + index);
    if (isOdd(*operand))
      value = builder.CreateAlignedLoad((*operand)->getType(), value, Align(1));
    copy->setOperand(operand->getOperandNo(), value);
  }
  builder.Insert(copy);
  if (oddResult)
    builder.CreateAlignedStore(copy, thunk->getArg(firstOperand - 1), Align(1));
  if (result->isVoidTy())
    builder.CreateRetVoid();
  else
    builder.CreateRet(copy);
  alike.emplace_back(copy, thunk);
  return thunk;
}

} // namespace yk::pass
