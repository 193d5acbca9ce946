// Calls of every sort: hints, intrinsics, real functions and thunks.
#include "hints.h"
#include "jumps.h"
#include "lower.h"

namespace yk::pass {
namespace {

using enum format::InstructionFlags;

constexpr uint16_t kTouchesOnlyArguments = kReadsOnlyArguments | kWritesOnlyArguments;
constexpr uint16_t kTouchesNothing = kTouchesOnlyArguments | kReadsNothing | kWritesNothing;

bool hasAllocationKind(const CallBase &call, AllocFnKind kind) {
  const Attribute attribute = call.getFnAttr(Attribute::AllocKind);
  return attribute.isValid() && (attribute.getAllocKind() & kind) != AllocFnKind::Unknown;
}

uint16_t memoryFlags(const CallBase &call) {
  const MemoryEffects effects = call.getMemoryEffects();
  const ModRefInfo arguments = effects.getModRef(IRMemLocation::ArgMem);
  const ModRefInfo other = effects.getModRef(IRMemLocation::Other);
  const bool releases = hasAllocationKind(call, AllocFnKind::Free | AllocFnKind::Realloc);
  unsigned flags = 0;
  if (!isRefSet(other))
    flags |= kReadsOnlyArguments | (isRefSet(arguments) ? 0 : kReadsNothing);
  if (!isModSet(other)) {
    flags |= kWritesOnlyArguments | (isModSet(arguments) && !releases ? 0 : kWritesNothing);
    // To read hidden state is an effect too: the answer may differ the next time.
    if (releases || isModOrRefSet(effects.getModRef(IRMemLocation::InaccessibleMem)))
      flags |= kHasHiddenEffect;
    if (isModSet(effects.getModRef(IRMemLocation::ErrnoMem)))
      flags |= kWritesErrno;
  }
  return flags;
}

uint16_t callFlags(const CallBase &call) {
  unsigned flags = memoryFlags(call);
  if (call.doesNotReturn())
    flags |= kNeverReturns;
  else if (call.doesNotThrow() && (call.hasFnAttr(Attribute::WillReturn) || call.isInlineAsm()))
    flags |= kAlwaysReturns;
  if (call.returnDoesNotAlias())
    flags |= kReturnsNew;
  flags |= (isSetJump(call) ? kSetJump : 0) | (isLongJump(call) ? kLongJump : 0);
  const auto *callee = dyn_cast<Function>(call.getCalledOperand());
  const uint32_t declared = callee != nullptr ? declaredFlags(*callee) : 0;
  return flags | ((declared & format::kOutline) != 0 ? kCallOutlined : 0) |
         ((declared & format::kAllocator) != 0 ? kCallAllocator : 0);
}

bool needsAdapter(const CallBase &call) {
  const auto isSpecial = [&](const Use &argument) {
    return isOdd(argument) ||
           any_of(std::array{Attribute::ByVal, Attribute::InReg, Attribute::Nest,
                             Attribute::SwiftSelf, Attribute::SwiftAsync},
                  [&](auto kind) { return call.paramHasAttr(argument.getOperandNo(), kind); });
  };
  return call.getCallingConv() != CallingConv::C || isOdd(&call) || any_of(call.args(), isSpecial);
}

bool isSquareRoot(const CallBase &call) {
  const Function *callee = call.getCalledFunction();
  return callee != nullptr && callee->isDeclaration() && isa<CallInst>(call) &&
         !call.isNoBuiltin() && !call.isStrictFP() && !call.isMustTailCall() &&
         call.arg_size() == 1 && call.getArgOperand(0)->getType() == call.getType() &&
         ((callee->getName() == "sqrt" && call.getType()->isDoubleTy()) ||
          (callee->getName() == "sqrtf" && call.getType()->isFloatTy()));
}

} // namespace

void Lowering::lowerCall(CallBase &call) {
  if (tryMarker(call))
    return;
  if (auto *known = dyn_cast<IntrinsicInst>(&call); known != nullptr && tryIntrinsic(*known))
    return;
  if (call.isInlineAsm() || call.getIntrinsicID() != Intrinsic::not_intrinsic)
    lowerToThunk(call);
  else if (isSquareRoot(call))
    lowerSquareRoot(call);
  else
    lowerOrdinaryCall(call);
}

bool Lowering::tryMarker(CallBase &call) {
  const auto emit = [&](Kind kind) {
    SmallVector<Operand, 2> inputs;
    for (Value *argument : call.args())
      inputs.push_back(pointerOperand(argument));
    if (kind == Kind::Promote || kind == Kind::Watch)
      startBlock();
    const Operand result = resultOf(append(kind, carrierOf(call.getType()), inputs));
    if (result.isVariable())
      define(call, result);
    return true;
  };
  switch (markerOf(&call)) {
  case Marker::None:
    return false;
  case Marker::Promote:
    return emit(Kind::Promote);
  case Marker::Guess:
    return emit(Kind::Guess);
  case Marker::Watch:
    return emit(Kind::Watch);
  case Marker::Dead:
    return emit(Kind::Dead);
  case Marker::Fresh:
    return emit(Kind::Fresh);
  case Marker::Comment:
    return emit(Kind::Comment);
  case Marker::Interpreting:
    return emit(Kind::IsInterpreting);
  case Marker::Mark:
    define(call, mark(operandOf(call.getArgOperand(0)), integerArgument(call, 1),
                      integerArgument(call, 2)));
    return true;
  default:
    return true;
  }
}

bool Lowering::tryIntrinsic(IntrinsicInst &call) {
  switch (call.getIntrinsicID()) {
  case Intrinsic::assume:
  case Intrinsic::donothing:
  case Intrinsic::experimental_noalias_scope_decl:
  case Intrinsic::fake_use:
  case Intrinsic::invariant_end:
  case Intrinsic::lifetime_end:
  case Intrinsic::lifetime_start:
  case Intrinsic::prefetch:
  case Intrinsic::pseudoprobe:
  case Intrinsic::sideeffect:
  case Intrinsic::vaend:
  case Intrinsic::var_annotation:
    return true;
  case Intrinsic::annotation:
  case Intrinsic::arithmetic_fence:
  case Intrinsic::launder_invariant_group:
  case Intrinsic::ptr_annotation:
  case Intrinsic::strip_invariant_group:
    if (isOdd(&call))
      return false;
    define(call, operandOf(call.getArgOperand(0)));
    return true;
  case Intrinsic::invariant_start:
    define(call, Operand::constant(Scalar::I64, 0));
    return true;
  case Intrinsic::eh_typeid_for: {
    Step &step = append(Kind::Move, Scalar::I32, Operand::constant(Scalar::I32, 0));
    step.caughtType = cast<Constant>(call.getArgOperand(0));
    define(call, resultOf(step));
    return true;
  }
  default:
    if (auto *block = dyn_cast<MemIntrinsic>(&call))
      return tryBlockOperation(*block);
    return isSplitOverflow(&call) || tryArithmetic(call);
  }
}

Operand Lowering::argumentOf(CallBase &call, unsigned index) {
  Operand argument = pointerOperand(call.getArgOperand(index));
  argument.signExtend = call.paramHasAttr(index, Attribute::SExt);
  if (!call.isByValArgument(index))
    return argument;
  const uint64_t size = dataLayout_.getTypeAllocSize(call.getParamByValType(index));
  const Operand copy = localAddress(locals_.add(size, kFrameAlignment), false);
  copyBytes(copy, argument, size);
  return copy;
}

void Lowering::lowerOrdinaryCall(CallBase &call) {
  auto *callee = dyn_cast<Function>(call.getCalledOperand());
  const Operand target = callee != nullptr ? Operand::address(linker_.callTarget(*callee))
                                           : operandOf(call.getCalledOperand());
  SmallVector<Operand> arguments;
  for (unsigned index = 0; index < call.arg_size(); ++index)
    arguments.push_back(argumentOf(call, index));

  Step &step = appendCall(call, target, arguments, callFlags(call));
  if (needsAdapter(call))
    step.adapterFunction = thunks_.adapterFor(call);
  else if (call.getFunctionType()->isVarArg())
    step.flags |= kVariadic;
  if (call.isMustTailCall())
    step.flags |= kTailCall;
  if (callee != nullptr && call.getCalledFunction() == callee && isFinal(*callee))
    step.knownCallee = callee;
  continueAfterCall(dyn_cast<InvokeInst>(&call));
}

// Only a negative argument needs the library, to set errno.
void Lowering::lowerSquareRoot(CallBase &call) {
  const Operand value = operandOf(call.getArgOperand(0));
  const uint32_t direct = newBlock();
  const uint32_t library = newBlock();
  endBlock(Kind::Branch, compare(ir::Cond::Le, Operand::constant(value.type, 0), value),
           {direct, library});
  current_ = library;
  lowerOrdinaryCall(call);
  const uint32_t after = std::exchange(current_, direct);
  define(call, pure(ir::Op::Sqrt, value.type, value));
  endBlock(Kind::Jump, {}, after);
  current_ = after;
}

void Lowering::lowerToThunk(Instruction &instruction) {
  SmallVector<Operand> arguments;
  for (Value *operand : instruction.operand_values())
    if (Thunks::isPassedToThunk(operand))
      arguments.push_back(pointerOperand(operand));

  unsigned flags = kAlwaysReturns;
  const auto *call = dyn_cast<CallBase>(&instruction);
  if (call != nullptr && !instruction.isVolatile())
    flags = callFlags(*call);
  else if (!instruction.mayReadOrWriteMemory())
    flags |= kTouchesNothing;
  // A global that stays inside the thunk is no longer one of the arguments.
  if (call != nullptr && any_of(call->args(), [](const Use &argument) {
        return isa<Constant>(argument) && argument->getType()->isPointerTy();
      })) {
    flags &= (flags & kReadsNothing) != 0 ? ~0U : ~unsigned{kReadsOnlyArguments};
    flags &= (flags & kWritesNothing) != 0 ? ~0U : ~unsigned{kWritesOnlyArguments};
  }
  appendCall(instruction, Operand::address(thunks_.thunkFor(instruction)), arguments, flags);
  continueAfterCall(dyn_cast<InvokeInst>(&instruction));
}

void Lowering::callMemmove(const Operand &to, const Operand &from, uint64_t size) {
  IRBuilder<> types(draft_.copy->getContext());
  FunctionCallee memmove = draft_.copy->getParent()->getOrInsertFunction(
      "memmove", types.getPtrTy(), types.getPtrTy(), types.getPtrTy(), types.getInt64Ty());
  startBlock();
  append(Kind::Call, Scalar::Void,
         {Operand::address(cast<Constant>(memmove.getCallee())), to, from,
          Operand::constant(Scalar::I64, size)})
      .flags = kAlwaysReturns | kTouchesOnlyArguments;
  continueAfterCall();
}

// Odd values go through memory, whatever `flags` says of the operation itself.
Step &Lowering::appendCall(Instruction &instruction, const Operand &target,
                           ArrayRef<Operand> arguments, uint16_t flags) {
  SmallVector<Operand> inputs{target};
  if (isOdd(&instruction)) {
    inputs.push_back(operandOf(&instruction));
    flags &= ~kWritesNothing;
  }
  append_range(inputs, arguments);
  const auto *call = dyn_cast<CallBase>(&instruction);
  if (any_of(call != nullptr ? call->args() : instruction.operands(), [&](const Use &operand) {
        return isOdd(operand) || (call != nullptr && call->isByValArgument(operand.getOperandNo()));
      }))
    flags &= ~kReadsNothing;

  startBlock();
  Step &step = append(Kind::Call, scalarOf(instruction.getType()).value_or(Scalar::Void), inputs);
  step.flags = flags;
  if (step.result != kNone)
    step.result = variableOf(&instruction).variable;
  return step;
}

void Lowering::continueAfterCall(const InvokeInst *invoke) {
  SmallVector<uint32_t, 2> successors{
      invoke != nullptr ? edgeTo(*invoke->getParent(), *invoke->getNormalDest()) : newBlock()};
  if (invoke != nullptr && !invoke->doesNotThrow()) {
    successors.push_back(edgeTo(*invoke->getParent(), *invoke->getUnwindDest()));
    const uint32_t cell = cellOf(invoke->getLandingPadInst());
    body_.blocks[successors.back()].landingPad = invoke->getLandingPadInst();
    body_.blocks[successors.back()].exceptionOffset = cell;
  }
  body_.blocks[current_].successors = successors;
  current_ = successors.front();
}

} // namespace yk::pass
