// Arithmetic, comparisons and casts, within the limits that ir/ops.h sets on each operation.
#include "lower.h"
#include "operations.h"

namespace yk::pass {
namespace {

using ir::Cond;
using ir::Op;

// The narrowest type that every operation takes.
Scalar atLeast32(Scalar type) { return type == Scalar::I64 ? Scalar::I64 : Scalar::I32; }

bool hasOddPart(const Instruction &instruction) {
  return isOdd(&instruction) ||
         any_of(instruction.operand_values(), [](const Value *value) { return isOdd(value); });
}

} // namespace

Operand Lowering::pure(Op op, Scalar type, ArrayRef<Operand> inputs) {
  Step &step = append(Kind::Pure, type, inputs);
  step.op = op;
  return resultOf(step);
}

Operand Lowering::pure(Op op, const Operand &a, uint64_t b) {
  return pure(op, a, Operand::constant(a.type, b));
}

Operand Lowering::compare(Cond cond, const Operand &a, const Operand &b) {
  const Operand result = pure(Op::Cmp, Scalar::I1, {a, b});
  body_.blocks[current_].steps.back().cond = cond;
  return result;
}

Operand Lowering::compare(CmpInst::Predicate predicate, Operand a, Operand b) {
  if (a.type == Scalar::I1 && !CmpInst::isEquality(predicate)) {
    a = resize(a, Scalar::I32, CmpInst::isSigned(predicate));
    b = resize(b, Scalar::I32, CmpInst::isSigned(predicate));
  }
  switch (predicate) {
  case CmpInst::ICMP_EQ:
  case CmpInst::FCMP_OEQ:
    return compare(Cond::Eq, a, b);
  case CmpInst::ICMP_NE:
  case CmpInst::FCMP_UNE:
    return compare(Cond::Ne, a, b);
  case CmpInst::ICMP_SLT:
  case CmpInst::FCMP_OLT:
    return compare(Cond::Lt, a, b);
  case CmpInst::ICMP_SLE:
  case CmpInst::FCMP_OLE:
    return compare(Cond::Le, a, b);
  case CmpInst::ICMP_ULT:
    return compare(Cond::ULt, a, b);
  case CmpInst::ICMP_ULE:
    return compare(Cond::ULe, a, b);
  case CmpInst::FCMP_UNO:
    return compare(Cond::Unordered, a, b);
  case CmpInst::ICMP_SGT:
  case CmpInst::ICMP_SGE:
  case CmpInst::ICMP_UGT:
  case CmpInst::ICMP_UGE:
  case CmpInst::FCMP_OGT:
  case CmpInst::FCMP_OGE:
    return compare(CmpInst::getSwappedPredicate(predicate), b, a);
  case CmpInst::FCMP_ONE: {
    const Operand less = compare(Cond::Lt, a, b);
    return pure(Op::Or, less, compare(Cond::Lt, b, a));
  }
  case CmpInst::FCMP_FALSE:
    return Operand::constant(Scalar::I1, 0);
  default:
    return pure(Op::Xor, compare(CmpInst::getInversePredicate(predicate), a, b), 1);
  }
}

Operand Lowering::resize(const Operand &value, Scalar type, bool isSigned) {
  if (value.type == type)
    return value;
  if (!value.isVariable() && value.symbol == nullptr)
    return Operand::constant(type, isSigned ? ir::signExtend(value.bits, value.type) : value.bits);
  if (ir::bitsOf(type) < ir::bitsOf(value.type))
    return pure(Op::Trunc, type, value);
  return pure(isSigned ? Op::SExt : Op::ZExt, type, value);
}

bool Lowering::tryArithmetic(Instruction &instruction) {
  if (isa<FreezeInst>(instruction) && isOdd(&instruction)) {
    storeValue(operandOf(&instruction), instruction.getOperand(0));
    return true;
  }
  if (hasOddPart(instruction))
    return tryOddInteger(instruction);

  const auto input = [&](unsigned index) { return operandOf(instruction.getOperand(index)); };
  const Scalar type = carrierOf(instruction.getType());
  std::optional<Operand> result;
  if (const auto *operation = dyn_cast<BinaryOperator>(&instruction))
    result = binary(*operation);
  else if (const auto *cast = dyn_cast<CastInst>(&instruction))
    result = conversion(*cast);
  else if (const auto *call = dyn_cast<IntrinsicInst>(&instruction))
    result = intrinsic(*call);
  else if (const auto *comparison = dyn_cast<CmpInst>(&instruction))
    result = compare(comparison->getPredicate(), input(0), input(1));
  else if (isa<SelectInst>(instruction))
    result = pure(Op::Select, type, {input(0), input(1), input(2)});
  else if (instruction.getOpcode() == Instruction::FNeg)
    result = pure(Op::FNeg, type, input(0));
  else if (isa<FreezeInst>(instruction))
    result = input(0);
  if (result)
    define(instruction, *result);
  return result.has_value();
}

// Integers of 3, 5, 6 or 7 bytes come from bit-fields and small structs. They widen to a word.
bool Lowering::tryOddInteger(Instruction &instruction) {
  const auto fits = [](const Value *value) {
    const auto *type = dyn_cast<IntegerType>(value->getType());
    return type != nullptr &&
           (!isOdd(type) || (type->getBitWidth() % 8 == 0 && type->getBitWidth() < 64));
  };
  const Op op = opOf(instruction.getOpcode());
  const bool ignoresHighBits =
      is_contained({Op::Add, Op::Sub, Op::Mul, Op::And, Op::Or, Op::Xor, Op::Shl, Op::LShr}, op);
  if ((!ignoresHighBits && !isa<ZExtInst, TruncInst>(instruction)) || !fits(&instruction) ||
      !fits(instruction.getOperand(0)))
    return false;

  const auto word = [&](unsigned index) {
    Value *value = instruction.getOperand(index);
    if (const auto *constant = dyn_cast<ConstantInt>(value))
      return Operand::constant(Scalar::I64, constant->getZExtValue());
    return isOdd(value)
               ? loadOddInteger(operandOf(value), dataLayout_.getTypeStoreSize(value->getType()))
               : resize(operandOf(value), Scalar::I64);
  };
  const Operand result = ignoresHighBits ? pure(op, Scalar::I64, {word(0), word(1)}) : word(0);
  if (isOdd(&instruction))
    storeOddInteger(operandOf(&instruction), result,
                    dataLayout_.getTypeStoreSize(instruction.getType()));
  else
    define(instruction, resize(result, carrierOf(instruction.getType())));
  return true;
}

std::optional<Operand> Lowering::binary(const BinaryOperator &instruction) {
  const Op op = opOf(instruction.getOpcode());
  if (op == Op::Nop)
    return std::nullopt;
  const Operand a = operandOf(instruction.getOperand(0));
  const Operand b = operandOf(instruction.getOperand(1));
  // A difference of pointers has no remainder to round.
  if (const auto *size = dyn_cast<ConstantInt>(instruction.getOperand(1));
      op == Op::SDiv && instruction.isExact() && size != nullptr && !size->isNegative() &&
      size->getValue().isPowerOf2())
    return pure(Op::AShr, a, Operand::constant(a.type, size->getValue().logBase2()));
  if (a.type != Scalar::I1 || instruction.isBitwiseLogicOp())
    return pure(op, a, b);
  return resize(pure(op, Scalar::I32, {resize(a, Scalar::I32), resize(b, Scalar::I32)}), a.type);
}

std::optional<Operand> Lowering::conversion(const CastInst &instruction) {
  const Scalar type = carrierOf(instruction.getDestTy());
  const Operand value = operandOf(instruction.getOperand(0));
  switch (instruction.getOpcode()) {
  case Instruction::BitCast:
    return value.type == type ? value : pure(Op::Bitcast, type, value);
  case Instruction::FPExt:
  case Instruction::FPTrunc:
    return pure(Op::FPCast, type, value);
  case Instruction::SIToFP:
    return pure(Op::SIToFP, type, resize(value, atLeast32(value.type), true));
  case Instruction::FPToSI:
    return resize(pure(Op::FPToSI, atLeast32(type), value), type);
  case Instruction::UIToFP:
    if (value.type == Scalar::I64)
      return std::nullopt;
    return pure(Op::SIToFP, type, resize(value, Scalar::I64));
  case Instruction::FPToUI:
    if (type == Scalar::I64)
      return std::nullopt;
    return resize(pure(Op::FPToSI, type == Scalar::I32 ? Scalar::I64 : Scalar::I32, value), type);
  default:
    return resize(value, type, isa<SExtInst>(instruction));
  }
}

std::optional<Operand> Lowering::intrinsic(const IntrinsicInst &call) {
  const Scalar type = carrierOf(call.getType());
  if (call.getIntrinsicID() == Intrinsic::is_fpclass)
    return classify(call);
  if (type == Scalar::I1)
    return std::nullopt;
  const auto input = [&](unsigned index) { return operandOf(call.getArgOperand(index)); };
  if (const auto *extreme = dyn_cast<MinMaxIntrinsic>(&call)) {
    const Operand a = input(0);
    const Operand b = input(1);
    return pure(Op::Select, type, {compare(extreme->getPredicate(), a, b), a, b});
  }
  switch (call.getIntrinsicID()) {
  case Intrinsic::fabs:
  case Intrinsic::sqrt:
  case Intrinsic::floor:
  case Intrinsic::ceil:
  case Intrinsic::trunc:
    return pure(opOfIntrinsic(call.getIntrinsicID()), type, input(0));
  case Intrinsic::copysign: {
    const Scalar bits = type == Scalar::F32 ? Scalar::I32 : Scalar::I64;
    const uint64_t magnitude = ir::maskOf(bits) >> 1;
    const Operand kept = pure(Op::And, pure(Op::Bitcast, bits, input(0)), magnitude);
    const Operand sign = pure(Op::And, pure(Op::Bitcast, bits, input(1)), ~magnitude);
    return pure(Op::Bitcast, type, pure(Op::Or, kept, sign));
  }
  case Intrinsic::abs: {
    const Operand value = input(0);
    const Operand zero = Operand::constant(type, 0);
    return pure(Op::Select, type,
                {compare(Cond::Lt, value, zero), pure(Op::Sub, zero, value), value});
  }
  case Intrinsic::ctlz:
  case Intrinsic::cttz:
  case Intrinsic::ctpop:
  case Intrinsic::bswap:
    return resize(bitOperation(call.getIntrinsicID(), input(0)), type);
  case Intrinsic::fshl:
  case Intrinsic::fshr:
    return funnelShift(call);
  default:
    return std::nullopt;
  }
}

// isnan, isinf and isfinite.
std::optional<Operand> Lowering::classify(const IntrinsicInst &call) {
  const uint64_t classes = integerArgument(call, 1);
  if (classes != fcNan && classes != fcInf && classes != fcFinite)
    return std::nullopt;
  const Operand value = operandOf(call.getArgOperand(0));
  if (classes == fcNan)
    return compare(Cond::Unordered, value, value);
  return compare(classes == fcInf ? Cond::Eq : Cond::Lt, pure(Op::FAbs, value.type, value),
                 operandOf(ConstantFP::getInfinity(call.getArgOperand(0)->getType())));
}

// The result is at least 32 bits wide.
Operand Lowering::bitOperation(Intrinsic::ID id, const Operand &value) {
  const Operand wide = resize(value, atLeast32(value.type));
  const unsigned added = ir::bitsOf(wide.type) - ir::bitsOf(value.type);
  if (id == Intrinsic::ctpop)
    return pure(Op::Popcount, wide.type, wide);
  if (id == Intrinsic::cttz)
    return pure(Op::Ctz, wide.type,
                added == 0 ? wide : pure(Op::Or, wide, ~ir::maskOf(value.type)));
  const Operand result = pure(id == Intrinsic::ctlz ? Op::Clz : Op::Bswap, wide.type, wide);
  return added == 0 ? result : pure(id == Intrinsic::ctlz ? Op::Sub : Op::LShr, result, added);
}

Operand Lowering::funnelShift(const IntrinsicInst &call) {
  const bool left = call.getIntrinsicID() == Intrinsic::fshl;
  const Operand high = operandOf(call.getArgOperand(0));
  const Operand low = operandOf(call.getArgOperand(1));
  const Operand count = operandOf(call.getArgOperand(2));
  if (call.getArgOperand(0) == call.getArgOperand(1) && high.type == atLeast32(high.type))
    return pure(Op::Rotl, high,
                left ? count : pure(Op::Sub, Operand::constant(count.type, 0), count));

  // The other half shifts in two steps, so that a count of zero clears it.
  const unsigned mask = ir::bitsOf(high.type) - 1;
  const Operand near = pure(Op::And, count, mask);
  const Operand far = pure(Op::Xor, near, mask);
  const Operand top = pure(Op::Shl, left ? high : pure(Op::Shl, high, 1), left ? near : far);
  return pure(Op::Or, top, pure(Op::LShr, left ? pure(Op::LShr, low, 1) : low, left ? far : near));
}

// Its parts are computed where they are extracted, which must not be beyond a site.
bool Lowering::isSplitOverflow(const Value *value) {
  const auto *call = dyn_cast<WithOverflowInst>(value);
  return call != nullptr &&
         (call->getLHS()->getType()->isIntegerTy(32) ||
          call->getLHS()->getType()->isIntegerTy(64)) &&
         all_of(call->users(), [&](const User *user) {
           const auto *extract = dyn_cast<ExtractValueInst>(user);
           return extract != nullptr && extract->getParent() == call->getParent();
         });
}

Operand Lowering::overflowPart(const WithOverflowInst &call, unsigned index) {
  const Operand a = operandOf(call.getLHS());
  const Operand b = operandOf(call.getRHS());
  if (index == 0)
    return pure(opOf(call.getBinaryOp()), a, b);
  if (call.getIntrinsicID() == Intrinsic::usub_with_overflow)
    return compare(Cond::ULt, a, b);
  return pure(opOfIntrinsic(call.getIntrinsicID()), Scalar::I1, {a, b});
}

} // namespace yk::pass
