// Division by a constant as multiplication, after Granlund and Montgomery (PLDI 1994).
#include "opt/emitter.h"

#include <bit>

namespace yk::opt {

using namespace ir;

namespace {

uint64_t ceilLog2(uint64_t value) { return std::bit_width(value - 1); }

Ref unsignedQuotient(Emitter &out, Ref value, uint64_t divisor) {
  const uint64_t log = ceilLog2(divisor);
  if (std::has_single_bit(divisor))
    return out.binary(Op::LShr, value, log);
  const uint64_t largest = out.boundsOf(value).umax;
  // With bits to spare, a reciprocal that is rounded up is precise enough.
  if (std::bit_width(largest) + log <= 64)
    return out.binary(Op::UMulHi, value, ~uint64_t{0} / divisor + 1);
  if (largest <= INT64_MAX) {
    const auto multiplier = static_cast<uint64_t>((__uint128_t{1} << (63 + log)) / divisor) + 1;
    return out.binary(Op::LShr, out.binary(Op::UMulHi, value, multiplier), log - 1);
  }
  const __uint128_t excess = (__uint128_t{1} << log) - divisor;
  const Ref high =
      out.binary(Op::UMulHi, value, static_cast<uint64_t>((excess << 64) / divisor) + 1);
  const Ref half = out.binary(Op::LShr, out.binary(Op::Sub, value, high), uint64_t{1});
  return out.binary(Op::LShr, out.binary(Op::Add, half, high), log - 1);
}

Ref signedQuotient(Emitter &out, Ref value, uint64_t divisor) {
  if (out.boundsOf(value).isNonNegative() || divisor == 1)
    return unsignedQuotient(out, value, divisor);
  const uint64_t log = ceilLog2(divisor);
  const Ref sign = out.binary(Op::AShr, value, uint64_t{63});
  if (std::has_single_bit(divisor)) {
    if ((~out.boundsOf(value).zeros & (divisor - 1)) == 0)
      return out.binary(Op::AShr, value, log);
    const Ref bias = out.binary(Op::LShr, sign, 64 - log);
    return out.binary(Op::AShr, out.binary(Op::Add, value, bias), log);
  }
  const auto multiplier = static_cast<uint64_t>((__uint128_t{1} << (63 + log)) / divisor) + 1;
  const Ref high = out.binary(Op::Add, out.binary(Op::SMulHi, value, multiplier), value);
  return out.binary(Op::Sub, out.binary(Op::AShr, high, log - 1), sign);
}

} // namespace

Ref lowerDivision(Emitter &emitter, const Inst &inst) {
  const Inst &right = emitter.trace()[inst.b];
  if (right.op != Op::Const || signExtend(right.imm, inst.type) <= 0)
    return Ref::None;
  const auto divisor = static_cast<uint64_t>(right.imm);
  const bool isSigned = inst.op == Op::SDiv || inst.op == Op::SRem;
  const bool isRemainder = inst.op == Op::SRem || inst.op == Op::URem;
  if (isRemainder && std::has_single_bit(divisor) &&
      (!isSigned || emitter.boundsOf(inst.a).isNonNegative()))
    return emitter.binary(Op::And, inst.a, divisor - 1);

  const Ref value = inst.type == Type::I64
                        ? inst.a
                        : emitter.unary(isSigned ? Op::SExt : Op::ZExt, Type::I64, inst.a);
  Ref result = (isSigned ? signedQuotient : unsignedQuotient)(emitter, value, divisor);
  if (isRemainder)
    result = emitter.binary(Op::Sub, value, emitter.binary(Op::Mul, result, divisor));
  return emitter.reinterpret(inst.type, result);
}

} // namespace yk::opt
