#include "opt/bounds.h"

#include <algorithm>
#include <bit>

namespace yk::opt {

using ir::Cond;
using ir::Op;
using ir::Type;

namespace {

using Wide = __int128_t;

uint64_t lowBits(unsigned count) { return count >= 64 ? ~uint64_t{0} : (uint64_t{1} << count) - 1; }

void setSignedRange(Bounds &result, Wide low, Wide high) {
  if (low >= result.smin && high <= result.smax) {
    result.smin = static_cast<int64_t>(low);
    result.smax = static_cast<int64_t>(high);
  }
}

// The low bits of a sum or a difference depend only on the operands' low bits.
void setLowBits(Bounds &result, const Bounds &a, const Bounds &b, uint64_t value) {
  const uint64_t known = lowBits(std::countr_one((a.zeros | a.ones) & (b.zeros | b.ones)));
  result.zeros |= ~value & known;
  result.ones |= value & known & ~result.zeros;
}

void setShifted(Bounds &result, const ir::Inst &inst, const Bounds &a, unsigned count) {
  const uint64_t mask = maskOf(inst.type);
  if (inst.op == Op::Shl) {
    result.zeros |= a.zeros << count | lowBits(count);
    result.ones = a.ones << count & mask;
    setSignedRange(result, Wide{a.smin} * (Wide{1} << count), Wide{a.smax} * (Wide{1} << count));
  } else if (inst.op == Op::LShr) {
    result.zeros |= a.zeros >> count;
    result.ones = a.ones >> count;
    result.umin = a.umin >> count;
    result.umax = a.umax >> count;
  } else {
    setSignedRange(result, a.smin >> count, a.smax >> count);
  }
}

} // namespace

Bounds Bounds::any(Type type) {
  const uint64_t mask = maskOf(type);
  const auto largest = static_cast<int64_t>(mask >> 1);
  return {.zeros = ~mask, .umax = mask, .smin = -largest - 1, .smax = largest};
}

Bounds Bounds::exactly(Type type, uint64_t value) {
  const int64_t asSigned = signExtend(value, type);
  return {~value, value, value, value, asSigned, asSigned};
}

void Bounds::tighten(Type type) {
  const uint64_t mask = maskOf(type);
  umin = std::max(umin, ones);
  umax = std::min(umax, ~zeros);
  if ((smin < 0) == (smax < 0)) {
    umin = std::max(umin, static_cast<uint64_t>(smin) & mask);
    umax = std::min(umax, static_cast<uint64_t>(smax) & mask);
  }
  if ((signExtend(umin, type) < 0) == (signExtend(umax, type) < 0)) {
    smin = std::max(smin, signExtend(umin, type));
    smax = std::min(smax, signExtend(umax, type));
  }
  const uint64_t common = ~lowBits(std::bit_width(umin ^ umax));
  zeros |= ~umin & common;
  ones |= umin & common;
  // A contradiction means that the code cannot be reached, so any answer will do.
  if (umin > umax || smin > smax || (zeros & ones) != 0)
    *this = any(type);
}

bool Bounds::canAdd(Type type, int64_t offset, bool asSigned) const {
  const Bounds limits = any(type);
  if (asSigned)
    return Wide{smin} + offset >= limits.smin && Wide{smax} + offset <= limits.smax;
  return Wide{umin} + offset >= 0 && Wide{umax} + offset <= limits.umax;
}

Bounds boundsOf(const ir::Inst &inst, const Bounds &a, const Bounds &b) {
  Bounds result = Bounds::any(inst.type);
  switch (inst.op) {
  case Op::Add:
    setSignedRange(result, Wide{a.smin} + b.smin, Wide{a.smax} + b.smax);
    setLowBits(result, a, b, a.ones + b.ones);
    break;
  case Op::Sub:
    setSignedRange(result, Wide{a.smin} - b.smax, Wide{a.smax} - b.smin);
    setLowBits(result, a, b, a.ones - b.ones);
    break;
  case Op::Mul: {
    const auto [low, high] = std::minmax({Wide{a.smin} * b.smin, Wide{a.smin} * b.smax,
                                          Wide{a.smax} * b.smin, Wide{a.smax} * b.smax});
    setSignedRange(result, low, high);
    result.zeros |= lowBits(std::countr_one(a.zeros) + std::countr_one(b.zeros));
    break;
  }
  case Op::And:
    result.zeros = a.zeros | b.zeros;
    result.ones = a.ones & b.ones;
    result.umax = std::min(a.umax, b.umax);
    break;
  case Op::Or:
    result.zeros = a.zeros & b.zeros;
    result.ones = a.ones | b.ones;
    break;
  case Op::Xor:
    result.zeros = (a.zeros & b.zeros) | (a.ones & b.ones);
    result.ones = (a.zeros & b.ones) | (a.ones & b.zeros);
    break;
  case Op::Shl:
  case Op::LShr:
  case Op::AShr:
    if (b.isExact() && b.umin < bitsOf(inst.type))
      setShifted(result, inst, a, static_cast<unsigned>(b.umin));
    break;
  case Op::UDiv:
    result.umax = a.umax / std::max<uint64_t>(b.umin, 1);
    break;
  case Op::URem:
    result.umax = std::min(a.umax, b.umax - 1);
    break;
  case Op::SRem:
    if (b.smin > 0)
      setSignedRange(result, a.isNonNegative() ? 0 : 1 - b.smax, b.smax - 1);
    break;
  case Op::Clz:
  case Op::Ctz:
  case Op::Popcount:
    result.umax = bitsOf(inst.type);
    break;
  case Op::Select:
    return {a.zeros & b.zeros,        a.ones & b.ones,          std::min(a.umin, b.umin),
            std::max(a.umax, b.umax), std::min(a.smin, b.smin), std::max(a.smax, b.smax)};
  case Op::ZExt:
    result = {a.zeros, a.ones, a.umin, a.umax, result.smin, result.smax};
    break;
  case Op::SExt:
    setSignedRange(result, a.smin, a.smax);
    break;
  case Op::Trunc:
    result.zeros |= a.zeros;
    result.ones = a.ones & maskOf(inst.type);
    setSignedRange(result, a.smin, a.smax);
    break;
  default:
    return result;
  }
  result.tighten(inst.type);
  return result;
}

std::optional<bool> compare(Cond cond, const Bounds &a, const Bounds &b) {
  const auto settle = [](bool always, bool never) {
    return always || never ? std::optional(always) : std::nullopt;
  };
  const bool equal = a.isExact() && b.isExact() && a.umin == b.umin;
  const bool differ = a.umax < b.umin || b.umax < a.umin || a.smax < b.smin || b.smax < a.smin ||
                      ((a.zeros & b.ones) | (a.ones & b.zeros)) != 0;
  switch (cond) {
  case Cond::Eq:
    return settle(equal, differ);
  case Cond::Ne:
    return settle(differ, equal);
  case Cond::Lt:
    return settle(a.smax < b.smin, a.smin >= b.smax);
  case Cond::Le:
    return settle(a.smax <= b.smin, a.smin > b.smax);
  case Cond::ULt:
    return settle(a.umax < b.umin, a.umin >= b.umax);
  case Cond::ULe:
    return settle(a.umax <= b.umin, a.umin > b.umax);
  case Cond::Unordered:
    break;
  }
  return std::nullopt;
}

void assume(Cond cond, Type type, Bounds &a, Bounds &b) {
  if (compare(cond, a, b))
    return;
  const int strict = cond == Cond::Lt || cond == Cond::ULt ? 1 : 0;
  if (cond == Cond::Eq) {
    a = b = {a.zeros | b.zeros,        a.ones | b.ones,          std::max(a.umin, b.umin),
             std::min(a.umax, b.umax), std::max(a.smin, b.smin), std::min(a.smax, b.smax)};
  } else if (cond == Cond::Lt || cond == Cond::Le) {
    a.smax = std::min(a.smax, b.smax - strict);
    b.smin = std::max(b.smin, a.smin + strict);
  } else if (cond == Cond::ULt || cond == Cond::ULe) {
    a.umax = std::min(a.umax, b.umax - strict);
    b.umin = std::max(b.umin, a.umin + strict);
  } else if (b.isExact() && a.smin < a.smax) {
    a.umin += a.umin == b.umin ? 1 : 0;
    a.umax -= a.umax == b.umin ? 1 : 0;
    a.smin += a.smin == b.smin ? 1 : 0;
    a.smax -= a.smax == b.smin ? 1 : 0;
  }
  a.tighten(type);
  b.tighten(type);
}

} // namespace yk::opt
