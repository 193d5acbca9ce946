// What each instruction means: its effects, and the value of a pure one.
#include "ir/trace.h"

#include <bit>
#include <cmath>
#include <type_traits>

namespace yk::ir {
namespace {

template <class Float> using BitsOf = std::conditional_t<sizeof(Float) == 4, uint32_t, uint64_t>;

template <class Float> Float fromBits(uint64_t bits) {
  return std::bit_cast<Float>(static_cast<BitsOf<Float>>(bits));
}
template <class Float> uint64_t toBits(Float value) { return std::bit_cast<BitsOf<Float>>(value); }

template <class Number> bool compare(Cond cond, Number a, Number b) {
  switch (cond) {
  case Cond::Eq:
    return a == b;
  case Cond::Ne:
    return a != b;
  case Cond::Lt:
  case Cond::ULt:
    return a < b;
  case Cond::Le:
  case Cond::ULe:
    return a <= b;
  case Cond::Unordered:
    return std::isunordered(a, b);
  }
  return false;
}

template <class Float> uint64_t toInteger(Float value, Type type) {
  const uint64_t smallest = uint64_t{1} << (bitsOf(type) - 1);
  const auto limit = static_cast<Float>(smallest);
  return value >= -limit && value < limit ? static_cast<int64_t>(value) : smallest;
}

template <class Float> uint64_t evaluateOnFloats(const Inst &inst, uint64_t aBits, uint64_t bBits) {
  constexpr uint64_t kSign = uint64_t{1} << (sizeof(Float) * 8 - 1);
  const auto a = fromBits<Float>(aBits);
  const auto b = fromBits<Float>(bBits);
  switch (inst.op) {
  case Op::Cmp:
    return compare(inst.cond, a, b) ? 1 : 0;
  case Op::FPToSI:
    return toInteger(a, inst.type);
  case Op::FPCast:
    return inst.type == Type::F32 ? toBits(static_cast<float>(a)) : toBits(static_cast<double>(a));
  case Op::FNeg:
    return aBits ^ kSign;
  case Op::FAbs:
    return aBits & ~kSign;
  default:
    break;
  }
  // The first NaN wins, whichever way round the host compiler puts the operands below.
  if (std::isnan(a))
    return toBits(a + a);
  switch (inst.op) {
  case Op::FAdd:
    return toBits(a + b);
  case Op::FSub:
    return toBits(a - b);
  case Op::FMul:
    return toBits(a * b);
  case Op::FDiv:
    return toBits(a / b);
  case Op::Sqrt:
    return toBits(std::sqrt(a));
  case Op::Floor:
    return toBits(std::floor(a));
  case Op::Ceil:
    return toBits(std::ceil(a));
  default:
    return toBits(std::trunc(a));
  }
}

std::optional<uint64_t> divide(Op op, Type type, uint64_t a, uint64_t b) {
  if (b == 0)
    return std::nullopt;
  if (op == Op::UDiv || op == Op::URem)
    return op == Op::UDiv ? a / b : a % b;
  if (b == maskOf(type) && a == uint64_t{1} << (bitsOf(type) - 1))
    return std::nullopt;
  const int64_t dividend = signExtend(a, type);
  const int64_t divisor = signExtend(b, type);
  return op == Op::SDiv ? dividend / divisor : dividend % divisor;
}

// The result may be dirty above its type.
uint64_t evaluateOnIntegers(const Inst &inst, Type type, uint64_t a, uint64_t b) {
  using Wide = __int128;
  using UnsignedWide = unsigned __int128;
  const unsigned bits = bitsOf(type);
  const int64_t signedA = signExtend(a, type);
  const int64_t signedB = signExtend(b, type);
  const int count = static_cast<int>(b & (type == Type::I64 ? 63 : 31));
  const auto overflows = [&](Wide exact) -> uint64_t {
    return exact != signExtend(static_cast<uint64_t>(exact), type) ? 1 : 0;
  };
  switch (inst.op) {
  case Op::Add:
    return a + b;
  case Op::Sub:
    return a - b;
  case Op::Mul:
    return a * b;
  case Op::SMulHi:
    return static_cast<uint64_t>((Wide{signedA} * signedB) >> bits);
  case Op::UMulHi:
    return static_cast<uint64_t>((UnsignedWide{a} * b) >> bits);
  case Op::And:
    return a & b;
  case Op::Or:
    return a | b;
  case Op::Xor:
    return a ^ b;
  case Op::Shl:
    return a << count;
  case Op::LShr:
    return a >> count;
  case Op::AShr:
    return signedA >> count;
  case Op::Rotl:
    return type == Type::I64 ? std::rotl(a, count) : std::rotl(static_cast<uint32_t>(a), count);
  case Op::Clz:
    return std::countl_zero(a) - (64 - bits);
  case Op::Ctz:
    return a == 0 ? bits : std::countr_zero(a);
  case Op::Popcount:
    return std::popcount(a);
  case Op::Bswap:
    return __builtin_bswap64(a) >> (64 - bits);
  case Op::SAddOverflows:
    return overflows(Wide{signedA} + signedB);
  case Op::SSubOverflows:
    return overflows(Wide{signedA} - signedB);
  case Op::SMulOverflows:
    return overflows(Wide{signedA} * signedB);
  case Op::UAddOverflows:
    return UnsignedWide{a} + b > maskOf(type) ? 1 : 0;
  case Op::UMulOverflows:
    return UnsignedWide{a} * b > maskOf(type) ? 1 : 0;
  case Op::Cmp: {
    const bool isSigned = inst.cond == Cond::Lt || inst.cond == Cond::Le;
    return (isSigned ? compare(inst.cond, signedA, signedB) : compare(inst.cond, a, b)) ? 1 : 0;
  }
  case Op::SExt:
    return signedA;
  case Op::SIToFP:
    return inst.type == Type::F32 ? toBits(static_cast<float>(signedA))
                                  : toBits(static_cast<double>(signedA));
  default: // ZExt, Trunc
    return a;
  }
}

} // namespace

std::optional<uint64_t> evaluatePure(const Inst &inst, Type operandType, uint64_t a, uint64_t b,
                                     uint64_t c) {
  const uint64_t mask = maskOf(inst.type);
  a &= maskOf(operandType);
  if (inst.op == Op::Select)
    return (a != 0 ? b : c) & mask;
  if (inst.op == Op::Bitcast)
    return a;
  b &= maskOf(operandType);
  if (operandType == Type::F32)
    return evaluateOnFloats<float>(inst, a, b) & mask;
  if (operandType == Type::F64)
    return evaluateOnFloats<double>(inst, a, b) & mask;
  if (!hasTrait(inst.op, kTraps))
    return evaluateOnIntegers(inst, operandType, a, b) & mask;
  const std::optional<uint64_t> result = divide(inst.op, operandType, a, b);
  return result ? std::optional(*result & mask) : std::nullopt;
}

Effects effectsOf(const Trace &trace, const Inst &inst) {
  const Regions regions = regionsOf(inst.access.region);
  switch (inst.op) {
  case Op::Load:
    return {.reads = regions, .required = inst.isVolatile};
  case Op::Store:
    return {.writes = regions, .required = inst.isVolatile};
  case Op::Call:
    return trace.callOf(inst).effects;
  default:
    return {.required = hasTrait(inst.op, kStatement)};
  }
}

} // namespace yk::ir
