#include "control_points.h"

#include <llvm/IR/MDBuilder.h>

namespace yk::pass {
namespace {

using format::ControlFrame;

class ControlPointEmitter {
public:
  ControlPointEmitter(Function &function, const SharedMemory &memory, const Identity &identity)
      : function_(function), memory_(memory), identity_(identity),
        builder_(&function.getEntryBlock().front()) {}

  void run() {
    const SmallVector<Site> sites = sitesOf(function_);
    frame_ = builder_.CreateAlloca(ArrayType::get(builder_.getInt8Ty(), sizeof(ControlFrame)));
    frame_->setAlignment(Align::Of<ControlFrame>());
    emitRuntimeCall(sites.front().marker().getDebugLoc());
    for (const Site &site : sites) {
      builder_.SetCurrentDebugLocation(site.marker().getDebugLoc());
      emitReload(site);
      if (!site.isHandBack())
        emitCount(site);
    }
    for (const Site &site : sites)
      site.marker().eraseFromParent();
    redefinitions_.apply();
    mergeSharedLocals();
  }

private:
  BasicBlock *newBlock(const char *name) {
    return BasicBlock::Create(function_.getContext(), name, &function_);
  }

  // Volatile, or the vectoriser would gather the values on the hot path.
  void spill(Value *value, size_t offset) {
    if (value->getType()->isIntegerTy(1))
      value = builder_.CreateZExt(value, builder_.getInt8Ty());
    builder_.CreateStore(value, builder_.CreatePtrAdd(frame_, builder_.getInt64(offset)), true);
  }

  Instruction *reload(Type *type, size_t offset) {
    Value *load =
        builder_.CreateLoad(type->isIntegerTy(1) ? builder_.getInt8Ty() : type,
                            builder_.CreatePtrAdd(frame_, builder_.getInt64(offset)), true);
    return cast<Instruction>(builder_.CreateTruncOrBitCast(load, type));
  }

  static size_t valueOffset(size_t index) {
    return offsetof(ControlFrame, values) + (index * sizeof(uint64_t));
  }

  void emitRuntimeCall(const DebugLoc &position) {
    builder_.SetInsertPoint(newBlock("yk.runtime"));
    builder_.SetCurrentDebugLocation(position);
    Type *number = builder_.getInt32Ty();
    block_ = builder_.CreatePHI(number, 0);
    site_ = builder_.CreatePHI(number, 0);
    const FunctionCallee runtime = function_.getParent()->getOrInsertFunction(
        "__yk_control_point", number, builder_.getPtrTy(), builder_.getPtrTy(), number, number,
        number);
    Value *next = builder_.CreateCall(
        runtime, {frame_, identity_.module, builder_.getInt32(identity_.function), block_, site_});
    next_ = builder_.CreateSwitch(next, newBlock("yk.return"));

    const auto calls = all<CallInst>(function_);
    const auto *tailCall = find_if(calls, [](CallInst *call) { return call->isMustTailCall(); });
    if (tailCall != calls.end() && function_.arg_size() <= format::kMaxLiveValues)
      emitTailCall(**tailCall);
    emitReturn();
  }

  void emitReturn() {
    builder_.SetInsertPoint(next_->getDefaultDest());
    Type *type = function_.getReturnType();
    if (function_.doesNotReturn())
      builder_.CreateUnreachable();
    else if (type->isVoidTy())
      builder_.CreateRetVoid();
    else if (memory_.result != nullptr)
      builder_.CreateRet(builder_.CreateLoad(type, memory_.result));
    else
      builder_.CreateRet(reload(type, valueOffset(0)));
  }

  // Every guaranteed tail call of a function has the function's own signature.
  void emitTailCall(const CallInst &model) {
    if (isOdd(&model) || any_of(function_.args(), [](const Argument &parameter) {
          return isOdd(&parameter) || parameter.hasByValAttr();
        }))
      return; // The twin hands back before such a call.
    builder_.SetInsertPoint(newBlock("yk.tail_call"));
    next_->addCase(builder_.getInt32(format::kMakeTailCall), builder_.GetInsertBlock());
    SmallVector<Value *> arguments;
    for (const Argument &parameter : function_.args())
      arguments.push_back(reload(parameter.getType(), valueOffset(parameter.getArgNo())));
    CallInst *call = builder_.CreateCall(
        function_.getFunctionType(), reload(builder_.getPtrTy(), offsetof(ControlFrame, location)),
        arguments);
    call->setTailCallKind(CallInst::TCK_MustTail);
    call->setCallingConv(model.getCallingConv());
    AttributeList attributes = model.getAttributes().removeFnAttributes(model.getContext());
    call->setAttributes(attributes);
    if (call->getType()->isVoidTy())
      builder_.CreateRetVoid();
    else
      builder_.CreateRet(call);
  }

  void emitReload(const Site &site) {
    builder_.SetInsertPoint(newBlock("yk.reload"));
    next_->addCase(builder_.getInt32(site.number()), builder_.GetInsertBlock());
    for (const auto &[index, value] : enumerate(site.directValues()))
      if (!isFixedLocal(value))
        redefinitions_.add(value, reload(value->getType(), valueOffset(index)));
    loadOverflow(builder_, site, *memory_.shared, redefinitions_);
    builder_.CreateBr(site.resume());
  }

  Value *loadRelaxed(Type *type, Value *address) {
    LoadInst *load = builder_.CreateLoad(type, address);
    load->setAtomic(AtomicOrdering::Unordered);
    return load;
  }

  void emitCount(const Site &site) {
    BasicBlock *own = site.marker().getParent();
    BasicBlock *resume = site.resume();
    BasicBlock *counting = newBlock("yk.count");
    BasicBlock *testing = newBlock("yk.test");
    BasicBlock *spilling = newBlock("yk.spill");

    own->getTerminator()->eraseFromParent();
    builder_.SetInsertPoint(own);
    Value *count = loadRelaxed(builder_.getIntNTy(format::kCountBits), site.location());
    Value *one = ConstantInt::get(count->getType(), 1);
    builder_.CreateCondBr(builder_.CreateICmpUGT(count, one), counting, testing);

    builder_.SetInsertPoint(counting);
    builder_.CreateStore(builder_.CreateSub(count, one), site.location())
        ->setAtomic(AtomicOrdering::Unordered);
    builder_.CreateBr(resume);

    builder_.SetInsertPoint(testing);
    builder_.CreateCondBr(
        builder_.CreateIsNotNull(loadRelaxed(builder_.getInt64Ty(), site.location())), spilling,
        resume, MDBuilder(function_.getContext()).createUnlikelyBranchWeights());

    builder_.SetInsertPoint(spilling);
    for (const auto &[index, value] : enumerate(site.directValues()))
      spill(value, valueOffset(index));
    storeOverflow(builder_, site, *memory_.shared);
    spill(site.location(), offsetof(ControlFrame, location));
    spill(site.mt(), offsetof(ControlFrame, mt));
    builder_.CreateBr(block_->getParent());
    block_->addIncoming(builder_.getInt32(identity_.siteBlocks.lookup(site.number())), spilling);
    site_->addIncoming(builder_.getInt32(site.number()), spilling);
  }

  void mergeSharedLocals() {
    AllocaInst *shared = memory_.shared;
    shared->setAllocatedType(ArrayType::get(builder_.getInt8Ty(), memory_.layout.size));
    shared->setAlignment(memory_.layout.alignment);
    for (AllocaInst *local : all<AllocaInst>(function_)) {
      const Placement placement = placementOf(*local);
      if (local == shared || placement.area != Placement::Area::Shared)
        continue;
      builder_.SetInsertPoint(shared->getNextNode());
      replaceAndErase(*local,
                      builder_.CreateInBoundsPtrAdd(shared, builder_.getInt64(placement.offset)));
    }
  }

  Function &function_;
  const SharedMemory &memory_;
  const Identity &identity_;
  IRBuilder<> builder_;
  Redefinitions redefinitions_;
  AllocaInst *frame_ = nullptr;
  PHINode *block_ = nullptr;
  PHINode *site_ = nullptr;
  SwitchInst *next_ = nullptr;
};

} // namespace

void emitControlPoints(Function &function, const SharedMemory &memory, const Identity &identity) {
  ControlPointEmitter(function, memory, identity).run();
}

} // namespace yk::pass
