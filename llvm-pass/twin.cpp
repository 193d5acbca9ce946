#include "twin.h"

#include "linking.h"
#include "operations.h"

namespace yk::pass {
namespace {

using format::TwinFrame;
using ir::Op;

class TwinEmitter {
public:
  TwinEmitter(const Body &body, Function &source)
      : body_(body), source_(source), builder_(source.getContext()) {}

  Function *run() {
    Type *number = builder_.getInt32Ty();
    twin_ = createHelper(
        FunctionType::get(number, {builder_.getPtrTy(), builder_.getPtrTy(), number}, false),
        source_.getName() + ".yk.twin", source_);
    twin_->addFnAttr(Attribute::OptimizeNone);
    twin_->addFnAttr(Attribute::NoInline);
    // Together, so that they do not thin out the fast versions in the cache.
    twin_->setSection(".text.unlikely.yk_twins");

    builder_.SetInsertPoint(newBlock());
    for (size_t count = body_.blocks.size(); count > 0; --count)
      blocks_.push_back(newBlock());
    emitEntry();
    for (current_ = 0; current_ < blocks_.size(); ++current_)
      emitBlock(body_.blocks[current_]);
    return twin_;
  }

private:
  [[nodiscard]] Value *frame() const { return twin_->getArg(0); }

  BasicBlock *newBlock(BasicBlock *after = nullptr) {
    return BasicBlock::Create(twin_->getContext(), "", twin_,
                              after != nullptr ? after->getNextNode() : nullptr);
  }

  BasicBlock *successor(size_t index) { return blocks_[body_.blocks[current_].successors[index]]; }

  Type *typeOf(Scalar type) {
    if (ir::isFloat(type))
      return type == Scalar::F32 ? builder_.getFloatTy() : builder_.getDoubleTy();
    return type == Scalar::Void ? builder_.getVoidTy() : builder_.getIntNTy(ir::bitsOf(type));
  }

  void emitEntry() {
    BasicBlock *nowhere = newBlock();
    SwitchInst *entry = builder_.CreateSwitch(twin_->getArg(2), nowhere, blocks_.size());
    for (const auto &[index, block] : enumerate(blocks_))
      entry->addCase(builder_.getInt32(index), block);
    IRBuilder<>(nowhere).CreateUnreachable();
  }

  Value *slotAddress(uint32_t slot) {
    return builder_.CreateConstGEP1_64(builder_.getInt64Ty(), twin_->getArg(1), slot);
  }

  Value *read(const Operand &operand) {
    Type *type = typeOf(operand.type);
    if (operand.symbol != nullptr)
      return ConstantExpr::getPtrToInt(operand.symbol, type);
    if (!operand.isVariable())
      return builder_.CreateBitCast(builder_.getIntN(ir::bitsOf(operand.type), operand.bits), type);
    Value *&known = values_[operand.variable];
    if (known == nullptr)
      known = builder_.CreateLoad(type, slotAddress(operand.variable));
    return known;
  }

  Value *readPointer(const Operand &operand) {
    return operand.symbol != nullptr ? operand.symbol
                                     : builder_.CreateIntToPtr(read(operand), builder_.getPtrTy());
  }

  void write(uint32_t variable, Value *value) {
    if (variable == kNone)
      return;
    values_[variable] = value;
    if (variable < body_.summary.slotCount)
      builder_.CreateStore(value->getType()->isIntegerTy(1)
                               ? builder_.CreateZExt(value, builder_.getInt8Ty())
                               : value,
                           slotAddress(variable));
  }

  Value *exceptionAddress(const Block &block, size_t member) {
    Value *locals = builder_.CreateLoad(builder_.getPtrTy(), slotAddress(format::kLocalsSlot));
    return builder_.CreateConstGEP1_64(builder_.getInt8Ty(), locals,
                                       block.exceptionOffset + (member * sizeof(void *)));
  }

  Value *readFlag(size_t offset) {
    Value *address = builder_.CreateConstGEP1_64(builder_.getInt8Ty(), frame(), offset);
    return builder_.CreateIsNotNull(builder_.CreateLoad(builder_.getInt8Ty(), address));
  }

  // Goes on in a block at the twin's end, out of the way, if the flag is set. Gives the other
  // block.
  BasicBlock *enterIfFlag(size_t offset) {
    BasicBlock *set = newBlock();
    BasicBlock *clear = newBlock(builder_.GetInsertBlock());
    builder_.CreateCondBr(readFlag(offset), set, clear);
    builder_.SetInsertPoint(set);
    return clear;
  }

  FunctionCallee hook(StringRef name, Type *result, Type *argument) {
    return source_.getParent()->getOrInsertFunction(name, result, builder_.getPtrTy(), argument);
  }

  void log(StringRef name, Value *argument) {
    BasicBlock *next = enterIfFlag(offsetof(TwinFrame, recording));
    builder_.CreateCall(hook(name, builder_.getVoidTy(), argument->getType()), {frame(), argument});
    builder_.CreateBr(next);
    builder_.SetInsertPoint(next);
  }

  Value *logged(Value *value) {
    Type *bits = builder_.getIntNTy(value->getType()->getPrimitiveSizeInBits());
    log("__yk_twin_value",
        builder_.CreateZExt(builder_.CreateBitCast(value, bits), builder_.getInt64Ty()));
    return value;
  }

  void emitBlock(const Block &block) {
    builder_.SetInsertPoint(blocks_[current_]);
    values_.clear();
    if ((block.flags & format::kLogged) != 0)
      log("__yk_twin_block", builder_.getInt32(current_));
    for (const Step &step : drop_end(block.steps))
      write(step.result, emitStep(step));
    emitEnd(block, block.steps.back());
  }

  // Null if it has no result.
  Value *emitStep(const Step &step) {
    const ArrayRef<Operand> inputs = step.inputs;
    const bool isVolatile = (step.flags & format::kVolatile) != 0;
    switch (step.kind) {
    case Kind::Pure:
      return emitPure(step);
    case Kind::Move:
    case Kind::Mark:
      return step.caughtType != nullptr ? emitTypeNumber(step.caughtType) : read(inputs[0]);
    case Kind::Offset: {
      Value *bytes = builder_.getInt64(step.imm);
      if (inputs.size() > 1)
        bytes = builder_.CreateMul(read(inputs[1]), bytes);
      return builder_.CreateAdd(read(inputs[0]), bytes);
    }
    case Kind::Load: {
      Value *value = builder_.CreateAlignedLoad(typeOf(step.type), readPointer(inputs[0]), Align(1),
                                                isVolatile);
      return (step.flags & format::kStable) != 0 ? logged(value) : value;
    }
    case Kind::Store: {
      Value *value = read(inputs[1]);
      builder_.CreateAlignedStore(value, readPointer(inputs[0]), Align(1), isVolatile);
      return nullptr;
    }
    case Kind::Promote:
    case Kind::Guess:
      return logged(read(inputs[0]));
    case Kind::Watch:
    case Kind::Comment:
      log(step.kind == Kind::Watch ? "__yk_twin_watch" : "__yk_twin_comment",
          readPointer(inputs[0]));
      return nullptr;
    case Kind::IsInterpreting:
      return builder_.CreateNot(readFlag(offsetof(TwinFrame, recording)));
    default:
      return nullptr;
    }
  }

  Value *emitTypeNumber(Constant *type) {
    return builder_.CreateIntrinsic(Intrinsic::eh_typeid_for, type->getType(), type);
  }

  Value *emitCompare(ir::Cond cond, Value *a, Value *b) {
    using enum CmpInst::Predicate;
    static constexpr std::array kIntegers{ICMP_EQ, ICMP_NE, ICMP_SLT, ICMP_SLE, ICMP_ULT, ICMP_ULE};
    static constexpr std::array kFloats{FCMP_OEQ, FCMP_UNE, FCMP_OLT, FCMP_OLE,
                                        FCMP_ULT, FCMP_ULE, FCMP_UNO};
    const auto index = static_cast<size_t>(cond);
    return builder_.CreateCmp(a->getType()->isIntegerTy() ? kIntegers[index] : kFloats[index], a,
                              b);
  }

  Value *emitPure(const Step &step) {
    SmallVector<Value *, 3> in;
    for (const Operand &input : step.inputs)
      in.push_back(read(input));
    Type *type = typeOf(step.type);
    if (const std::optional<Instruction::BinaryOps> opcode = opcodeOf(step.op))
      return builder_.CreateBinOp(*opcode, in[0], in[1]);
    switch (step.op) {
    case Op::Cmp:
      return emitCompare(step.cond, in[0], in[1]);
    case Op::Select:
      return builder_.CreateSelect(in[0], in[1], in[2]);
    case Op::FNeg:
      return builder_.CreateFNeg(in[0]);
    case Op::Bitcast:
      return builder_.CreateBitCast(in[0], type);
    case Op::ZExt:
      return builder_.CreateZExt(in[0], type);
    case Op::SExt:
    case Op::Trunc:
    case Op::SIToFP:
    case Op::FPToSI:
    case Op::FPCast:
      return builder_.CreateCast(CastInst::getCastOpcode(in[0], true, type, true), in[0], type);
    case Op::Rotl:
      in.insert(in.begin(), in[0]);
      break;
    case Op::Clz:
    case Op::Ctz:
      in.push_back(builder_.getFalse());
      break;
    default:
      break;
    }
    Value *result = builder_.CreateIntrinsic(intrinsicOf(step.op), in[0]->getType(), in);
    return step.type == Scalar::I1 ? builder_.CreateExtractValue(result, 1) : result;
  }

  void emitEnd(const Block &block, const Step &step) {
    switch (step.kind) {
    case Kind::Call:
      if ((step.flags & format::kSetJump) == 0)
        return emitCall(block, step);
      [[fallthrough]];
    case Kind::ControlPoint:
      builder_.CreateRet(builder_.getInt32(current_));
      break;
    case Kind::Jump:
      builder_.CreateBr(successor(0));
      break;
    case Kind::Branch:
      builder_.CreateCondBr(read(step.inputs[0]), successor(0), successor(1));
      break;
    case Kind::Switch: {
      SwitchInst *choice = builder_.CreateSwitch(read(step.inputs[0]), successor(0));
      for (size_t index = 1; index < step.inputs.size(); ++index)
        choice->addCase(cast<ConstantInt>(read(step.inputs[index])), successor(index));
      break;
    }
    case Kind::LabelSwitch:
      emitLabelSwitch(step);
      break;
    case Kind::Return:
      if (!step.inputs.empty())
        write(format::kResultSlot, read(step.inputs[0]));
      builder_.CreateRet(builder_.getInt32(format::kTwinReturned));
      break;
    default:
      if (block.exceptionOffset != kNone)
        builder_.CreateResume(
            builder_.CreateLoad(StructType::get(builder_.getPtrTy(), builder_.getInt32Ty()),
                                exceptionAddress(block, 0)));
      else
        builder_.CreateUnreachable();
    }
  }

  void emitLabelSwitch(const Step &step) {
    Value *address = read(step.inputs[0]);
    const size_t last = step.inputs.size() - 2;
    for (size_t index = 0; index < last; ++index) {
      BasicBlock *next = newBlock(builder_.GetInsertBlock());
      builder_.CreateCondBr(builder_.CreateICmpEQ(address, read(step.inputs[index + 1])),
                            successor(index), next);
      builder_.SetInsertPoint(next);
    }
    builder_.CreateBr(successor(last));
  }

  BasicBlock *emitLandingPad(const Block &handler) {
    const IRBuilderBase::InsertPointGuard restore(builder_);
    builder_.SetInsertPoint(newBlock());
    twin_->setPersonalityFn(handler.landingPad->getFunction()->getPersonalityFn());
    Instruction *exception = builder_.Insert(handler.landingPad->clone());
    exception->setDebugLoc({});
    for (const unsigned member : {0, 1})
      builder_.CreateStore(builder_.CreateExtractValue(exception, member),
                           exceptionAddress(handler, member));
    builder_.CreateBr(successor(1));
    return builder_.GetInsertBlock();
  }

  CallBase *callUnder(BasicBlock *pad, FunctionCallee callee, ArrayRef<Value *> arguments) {
    if (pad == nullptr)
      return builder_.CreateCall(callee, arguments);
    BasicBlock *next = newBlock(builder_.GetInsertBlock());
    CallBase *call = builder_.CreateInvoke(callee, next, pad, arguments);
    builder_.SetInsertPoint(next);
    return call;
  }

  void emitCall(const Block &block, const Step &step) {
    BasicBlock *pad =
        block.successors.size() > 1 ? emitLandingPad(body_.blocks[block.successors[1]]) : nullptr;
    Value *number = builder_.getInt32(current_);
    const bool isTailCall = (step.flags & format::kTailCall) != 0;
    BasicBlock *native = isTailCall ? newBlock() : enterIfFlag(offsetof(TwinFrame, intercept));
    BasicBlock *intercepted = isTailCall ? newBlock() : successor(0);
    if (isTailCall)
      IRBuilder<>(intercepted).CreateRet(number);
    const FunctionCallee offer = hook("__yk_twin_call", builder_.getInt8Ty(), number->getType());
    Value *done = builder_.CreateIsNotNull(callUnder(pad, offer, {frame(), number}));
    builder_.CreateCondBr(done, intercepted, native);
    builder_.SetInsertPoint(native);
    write(step.result, emitNativeCall(step, pad));
    builder_.CreateBr(successor(0));
  }

  // By the signature in the IR, just as a trace would.
  Value *emitNativeCall(const Step &step, BasicBlock *pad) {
    const bool adapted = step.adapterFunction != nullptr;
    const ArrayRef<Operand> inputs = ArrayRef(step.inputs).drop_front(adapted ? 0 : 1);
    SmallVector<Value *> arguments;
    SmallVector<Type *> types;
    for (const Operand &input : inputs) {
      Value *argument = read(input);
      if (!ir::isFloat(input.type) && ir::bitsOf(input.type) < 32)
        argument = builder_.CreateIntCast(argument, builder_.getInt32Ty(), input.signExtend);
      arguments.push_back(argument);
      types.push_back(argument->getType());
    }
    FunctionType *type =
        FunctionType::get(typeOf(step.type), types, (step.flags & format::kVariadic) != 0);
    CallBase *call = callUnder(
        pad, {type, adapted ? step.adapterFunction : readPointer(step.inputs[0])}, arguments);
    call->addFnAttr(Attribute::NoBuiltin);
    call->addFnAttr(Attribute::NoInline);
    return call;
  }

  const Body &body_;
  Function &source_;
  IRBuilder<> builder_;
  Function *twin_ = nullptr;
  std::vector<BasicBlock *> blocks_;
  uint32_t current_ = 0;
  DenseMap<uint32_t, Value *> values_; // What this block has read or written.
};

} // namespace

Function *emitTwin(const Body &body, Function &source) { return TwinEmitter(body, source).run(); }

} // namespace yk::pass
