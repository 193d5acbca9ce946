// Turns a draft into a Body, in which every variable is a scalar.
//
// A value of any other type, an "odd" one, has a cell of its own in the function's locals, and its
// operand is the cell's address. What the IR section cannot express becomes a call to a thunk.
#pragma once

#include "body.h"
#include "drafts.h"
#include "linking.h"
#include "thunks.h"

namespace yk::pass {

class Lowering {
public:
  Lowering(const Draft &draft, Linker &linker, Thunks &thunks)
      : draft_(draft), dataLayout_(draft.copy->getDataLayout()), linker_(linker), thunks_(thunks) {}

  Body run();

private:
  // lower.cpp: building blocks.
  uint32_t newBlock(uint32_t flags = 0);
  void startBlock();
  void endBlock(Kind kind, ArrayRef<Operand> inputs, ArrayRef<uint32_t> successors);
  Operand newVariable(Scalar type);
  Step &append(Kind kind, Scalar type, ArrayRef<Operand> inputs);
  static Operand resultOf(const Step &step) { return {.type = step.type, .variable = step.result}; }
  void move(const Operand &to, const Operand &from);

  // lower.cpp: values.
  Operand operandOf(Value *value);
  Operand constantOperand(Constant *constant);
  Operand pointerOperand(Value *pointer);
  Operand variableOf(const Value *value);
  Operand addressOf(const AllocaInst &local);
  uint32_t cellOf(const Value *value);
  uint32_t inboxOf(const PHINode &phi);
  Operand localAddress(uint32_t offset, bool isPrivate = true);
  void define(const Value &value, const Operand &operand);

  // lower.cpp: control flow.
  void lowerParameters();
  uint32_t blockFor(BasicBlock *block);
  void lowerBlock(BasicBlock &block);
  void lower(Instruction &instruction);
  void lowerTerminator(Instruction &terminator);
  void lowerSite(const Site &site);
  uint32_t edgeTo(const BasicBlock &from, BasicBlock &to);
  void lowerSwitch(Instruction &terminator, Kind kind, BasicBlock *otherwise,
                   ArrayRef<std::pair<Constant *, BasicBlock *>> cases);

  // lower_memory.cpp. Each `try` leaves what it declines to a thunk.
  Operand offset(const Operand &pointer, int64_t bytes);
  Operand mark(const Operand &pointer, uint8_t region, uint64_t size);
  Operand load(Scalar type, const Operand &address);
  void store(const Operand &address, const Operand &value);
  void copyBytes(const Operand &to, const Operand &from, uint64_t size);
  void copyValue(const Operand &to, const Operand &from, Type *type);
  void storeValue(const Operand &address, Value *value);
  void loadValue(const Value &value, const Operand &address);
  Operand loadOddInteger(const Operand &address, uint64_t size);
  void storeOddInteger(const Operand &address, const Operand &word, uint64_t size);
  bool tryMemory(Instruction &instruction);
  bool tryAccess(Instruction &access, Value *address, Type *type);
  bool tryAddress(GetElementPtrInst &step);
  bool tryBlockOperation(MemIntrinsic &call);
  uint64_t memberOffset(Type *aggregate, ArrayRef<unsigned> indices) const;

  // lower_arithmetic.cpp
  Operand pure(ir::Op op, Scalar type, ArrayRef<Operand> inputs);
  Operand pure(ir::Op op, const Operand &a, const Operand &b) { return pure(op, a.type, {a, b}); }
  Operand pure(ir::Op op, const Operand &a, uint64_t b);
  Operand compare(ir::Cond cond, const Operand &a, const Operand &b);
  Operand compare(CmpInst::Predicate predicate, Operand a, Operand b);
  Operand resize(const Operand &value, Scalar type, bool isSigned = false);
  bool tryArithmetic(Instruction &instruction);
  bool tryOddInteger(Instruction &instruction);
  std::optional<Operand> binary(const BinaryOperator &instruction);
  std::optional<Operand> conversion(const CastInst &instruction);
  std::optional<Operand> intrinsic(const IntrinsicInst &call);
  std::optional<Operand> classify(const IntrinsicInst &call);
  Operand bitOperation(Intrinsic::ID id, const Operand &value);
  Operand funnelShift(const IntrinsicInst &call);
  static bool isSplitOverflow(const Value *value);
  Operand overflowPart(const WithOverflowInst &call, unsigned index);

  // lower_calls.cpp
  void lowerCall(CallBase &call);
  bool tryMarker(CallBase &call);
  bool tryIntrinsic(IntrinsicInst &call);
  void lowerOrdinaryCall(CallBase &call);
  void lowerSquareRoot(CallBase &call);
  void lowerToThunk(Instruction &instruction);
  Operand argumentOf(CallBase &call, unsigned index);
  Step &appendCall(Instruction &instruction, const Operand &target, ArrayRef<Operand> arguments,
                   uint16_t flags);
  void callMemmove(const Operand &to, const Operand &from, uint64_t size);
  void continueAfterCall(const InvokeInst *invoke = nullptr);

  const Draft &draft_;
  const DataLayout &dataLayout_;
  Linker &linker_;
  Thunks &thunks_;

  Body body_;
  uint32_t current_ = 0;
  uint32_t newestTemporary_ = kNone;
  const DILocation *location_ = nullptr;
  Layout locals_;
  Origins origins_;
  DenseMap<const Value *, uint32_t> variables_;
  DenseMap<const Value *, uint32_t> cells_;
  DenseMap<const PHINode *, uint32_t> inboxes_; // Where an odd phi's edges leave its next value.
  DenseMap<const BasicBlock *, uint32_t> blocks_;
  SmallVector<BasicBlock *> pending_;
  DenseSet<std::pair<const BasicBlock *, const BasicBlock *>> backEdges_;
};

} // namespace yk::pass
