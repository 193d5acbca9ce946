// Addresses, loads and stores, and the odd values that live in memory.
#include "hints.h"
#include "lower.h"

#include <llvm/IR/Operator.h>

namespace yk::pass {
namespace {

using ir::Op;

constexpr uint64_t kMaxInlineCopy = 64;
constexpr uint64_t kEveryByte = 0x0101010101010101;

struct Piece {
  int64_t offset;
  Scalar type;
};

void addWords(SmallVectorImpl<Piece> &pieces, uint64_t offset, uint64_t size) {
  for (const Scalar type : {Scalar::I64, Scalar::I32, Scalar::I16, Scalar::I8})
    for (; size >= ir::bytesOf(type); size -= ir::bytesOf(type), offset += ir::bytesOf(type))
      pieces.push_back({static_cast<int64_t>(offset), type});
}

SmallVector<Piece> wordsOf(uint64_t size) {
  SmallVector<Piece> pieces;
  addWords(pieces, 0, size);
  return pieces;
}

// An aggregate moves member by member, so that a later load of one finds a store just like it.
void addMembers(SmallVectorImpl<Piece> &pieces, uint64_t offset, Type *type,
                const DataLayout &layout) {
  if (auto *structure = dyn_cast<StructType>(type)) {
    for (const auto &[index, member] : enumerate(structure->elements()))
      addMembers(pieces, offset + layout.getStructLayout(structure)->getElementOffset(index),
                 member, layout);
  } else if (type->isFloatTy() || type->isDoubleTy()) {
    pieces.push_back({static_cast<int64_t>(offset), carrierOf(type)});
  } else {
    addWords(pieces, offset, layout.getTypeStoreSize(type));
  }
}

} // namespace

Operand Lowering::offset(const Operand &pointer, int64_t bytes) {
  if (bytes == 0)
    return pointer;
  Step &step = append(Kind::Offset, Scalar::I64, pointer);
  step.imm = bytes;
  return {.type = Scalar::I64, .variable = step.result, .pointsTo = pointer.pointsTo};
}

Operand Lowering::mark(const Operand &pointer, uint8_t region, uint64_t size) {
  Step &step = append(Kind::Mark, Scalar::I64, pointer);
  step.region = region;
  step.imm = static_cast<int64_t>(size);
  return {.type = Scalar::I64, .variable = step.result, .pointsTo = pointer.pointsTo};
}

Operand Lowering::load(Scalar type, const Operand &address) {
  if (type == Scalar::I1)
    return resize(load(Scalar::I8, address), type);
  return resultOf(append(Kind::Load, type, address));
}

void Lowering::store(const Operand &address, const Operand &value) {
  append(Kind::Store, Scalar::Void,
         {address, value.type == Scalar::I1 ? resize(value, Scalar::I8) : value});
}

void Lowering::copyBytes(const Operand &to, const Operand &from, uint64_t size) {
  if (size > kMaxInlineCopy) {
    callMemmove(to, from, size);
    return;
  }
  // All the loads come first, since the two may overlap.
  const SmallVector<Piece> pieces = wordsOf(size);
  SmallVector<Operand> values;
  for (const Piece &piece : pieces)
    values.push_back(load(piece.type, offset(from, piece.offset)));
  for (const auto &[piece, value] : zip(pieces, values))
    store(offset(to, piece.offset), value);
}

void Lowering::copyValue(const Operand &to, const Operand &from, Type *type) {
  SmallVector<Piece> pieces;
  addMembers(pieces, 0, type, dataLayout_);
  for (const Piece &piece : pieces) {
    const Operand value = load(piece.type, offset(from, piece.offset));
    store(offset(to, piece.offset), value);
  }
}

void Lowering::storeValue(const Operand &address, Value *value) {
  if (!isOdd(value))
    store(address, operandOf(value));
  else if (!isa<UndefValue>(value))
    copyValue(address, operandOf(value), value->getType());
}

void Lowering::loadValue(const Value &value, const Operand &address) {
  if (isOdd(&value))
    copyValue(localAddress(cellOf(&value)), address, value.getType());
  else
    define(value, load(carrierOf(value.getType()), address));
}

Operand Lowering::loadOddInteger(const Operand &address, uint64_t size) {
  std::optional<Operand> word;
  for (const Piece &piece : wordsOf(size)) {
    const Operand part = resize(load(piece.type, offset(address, piece.offset)), Scalar::I64);
    word = word ? pure(Op::Or, *word, pure(Op::Shl, part, piece.offset * 8)) : part;
  }
  return word.value_or(Operand::constant(Scalar::I64, 0));
}

void Lowering::storeOddInteger(const Operand &address, const Operand &word, uint64_t size) {
  for (const Piece &piece : wordsOf(size)) {
    const Operand part = piece.offset == 0 ? word : pure(Op::LShr, word, piece.offset * 8);
    store(offset(address, piece.offset), resize(part, piece.type));
  }
}

uint64_t Lowering::memberOffset(Type *aggregate, ArrayRef<unsigned> indices) const {
  Type *indexType = Type::getInt32Ty(aggregate->getContext());
  SmallVector<Value *> path{ConstantInt::get(indexType, 0)};
  for (const unsigned index : indices)
    path.push_back(ConstantInt::get(indexType, index));
  return dataLayout_.getIndexedOffsetInType(aggregate, path);
}

bool Lowering::tryMemory(Instruction &instruction) {
  if (auto *read = dyn_cast<LoadInst>(&instruction))
    return tryAccess(instruction, read->getPointerOperand(), read->getType());
  if (auto *write = dyn_cast<StoreInst>(&instruction))
    return tryAccess(instruction, write->getPointerOperand(), write->getValueOperand()->getType());
  if (auto *step = dyn_cast<GetElementPtrInst>(&instruction))
    return tryAddress(*step);
  const auto member = [&](Value *aggregate, ArrayRef<unsigned> indices) {
    return offset(operandOf(aggregate),
                  static_cast<int64_t>(memberOffset(aggregate->getType(), indices)));
  };
  if (auto *extract = dyn_cast<ExtractValueInst>(&instruction)) {
    Value *aggregate = extract->getAggregateOperand();
    if (isSplitOverflow(aggregate))
      define(*extract, overflowPart(*cast<WithOverflowInst>(aggregate), extract->getIndices()[0]));
    else
      loadValue(*extract, member(aggregate, extract->getIndices()));
    return true;
  }
  if (auto *insert = dyn_cast<InsertValueInst>(&instruction)) {
    storeValue(operandOf(insert), insert->getAggregateOperand());
    storeValue(member(insert, insert->getIndices()), insert->getInsertedValueOperand());
    return true;
  }
  return false;
}

bool Lowering::tryAccess(Instruction &access, Value *address, Type *type) {
  const bool isWord = !isOdd(type) && !type->isIntegerTy(1);
  if (access.isAtomic() || isOdd(address) || (access.isVolatile() && !isWord))
    return false;
  const Operand pointer = pointerOperand(address);
  const auto *read = dyn_cast<LoadInst>(&access);
  if (read != nullptr)
    loadValue(access, pointer);
  else
    storeValue(pointer, access.getOperand(0));
  if (!isWord)
    return true;

  Step &step = body_.blocks[current_].steps.back();
  step.typeClass = typeClassOf(access);
  if (access.isVolatile())
    step.flags |= format::kVolatile;
  if (read != nullptr && isStable(*read))
    step.flags |= format::kStable;
  if (read != nullptr && step.typeClass == ir::TypeClass::VTable && type->isPointerTy()) {
    step.result = newVariable(Scalar::I64).variable;
    define(access, mark(resultOf(step), ir::kReadOnlyRegion, 0));
  }
  return true;
}

bool Lowering::tryAddress(GetElementPtrInst &step) {
  SmallMapVector<Value *, APInt, 4> scales;
  APInt constant(64, 0);
  if (isOdd(&step) || any_of(step.indices(), [](const Use &index) { return isOdd(index); }) ||
      !step.collectOffset(dataLayout_, 64, scales, constant))
    return false;
  Operand address = operandOf(step.getPointerOperand());
  for (const auto &[index, scale] : scales) {
    Step &scaled =
        append(Kind::Offset, Scalar::I64, {address, resize(operandOf(index), Scalar::I64, true)});
    scaled.imm = scale.getSExtValue();
    address = resultOf(scaled);
  }
  define(step, offset(address, constant.getSExtValue()));
  return true;
}

bool Lowering::tryBlockOperation(MemIntrinsic &call) {
  const auto *length = dyn_cast<ConstantInt>(call.getLength());
  if (length == nullptr || length->getZExtValue() > kMaxInlineCopy || call.isVolatile() ||
      any_of(call.args(), [](const Use &argument) { return isOdd(argument); }))
    return false;
  const Operand to = pointerOperand(call.getRawDest());
  if (auto *copy = dyn_cast<MemTransferInst>(&call)) {
    copyBytes(to, pointerOperand(copy->getRawSource()), length->getZExtValue());
    return true;
  }
  const Operand byte = operandOf(cast<MemSetInst>(call).getValue());
  const Operand word = byte.isVariable() ? pure(Op::Mul, resize(byte, Scalar::I64), kEveryByte)
                                         : Operand::constant(Scalar::I64, byte.bits * kEveryByte);
  for (const Piece &piece : wordsOf(length->getZExtValue()))
    store(offset(to, piece.offset), resize(word, piece.type));
  return true;
}

} // namespace yk::pass
