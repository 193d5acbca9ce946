// The primitive operations. Each handles tagged numbers and arrays in line, where a trace can
// specialise it, and leaves the rest to a general function.
//
// Hint: the general functions are yk_outline. Inlining big-integer or hash-table code would make
// traces long and full of guards, for no gain.
#pragma once

#include "vm/objects.h"

namespace toy {

enum class Operator : uint8_t {
  Add,
  Subtract,
  Multiply,
  Divide,
  FloorDivide,
  Modulo,
  BitAnd,
  BitOr,
  BitXor,
  ShiftLeft,
  ShiftRight,
  Equal,
  NotEqual,
  Less,
  LessOrEqual,
  Greater,
  GreaterOrEqual,
  Push,
  Negate,
  Invert,
  Length,
  SquareRoot,
  Absolute,
};

// The global that each one is the first value of.
constexpr const char *kOperatorNames[] = {"+",  "-",    "*",       "/",  "//",  "%",    "&",  "|",
                                          "^",  "<<",   ">>",      "==", "!=",  "<",    "<=", ">",
                                          ">=", "push", "unary -", "~",  "len", "sqrt", "abs"};
constexpr int kOperatorCount = std::size(kOperatorNames);
static_assert(kOperatorCount == static_cast<int>(Operator::Absolute) + 1);

constexpr const char *nameOf(Operator op) { return kOperatorNames[static_cast<int>(op)]; }
constexpr bool isArithmetic(Operator op) { return op < Operator::Equal; }
constexpr bool isComparison(Operator op) { return op >= Operator::Equal && op < Operator::Push; }
constexpr int arityOf(Operator op) { return op < Operator::Negate ? 2 : 1; }

// Turns an operator into a template argument: returns `visitor.template operator()<op>()`.
template <int kIndex = 0, class Visitor> auto withOperator(Operator op, const Visitor &visitor) {
  if constexpr (kIndex + 1 < kOperatorCount) {
    if (static_cast<int>(op) != kIndex)
      return withOperator<kIndex + 1>(op, visitor);
  }
  return visitor.template operator()<static_cast<Operator>(kIndex)>();
}

__attribute__((yk_outline)) Value generalBinary(Operator op, Value a, Value b, const Site *site,
                                                Frame frame);
__attribute__((yk_outline)) Value generalUnary(Operator op, Value a, const Site *site, Frame frame);
__attribute__((yk_outline)) bool generalEqual(Value a, Value b);
__attribute__((yk_outline)) Value generalGet(Value container, Value index, const Site *site,
                                             Frame frame);
__attribute__((yk_outline)) void generalSet(Value container, Value index, Value value,
                                            const Site *site, Frame frame);

// What `for` walks over: an array of a dictionary's keys, or of a string's or byte array's items.
__attribute__((yk_outline)) Value itemsOf(Value container, const Site *site, Frame frame);

// Any number, as the nearest float.
double toDouble(Value number);

inline double taggedToDouble(Value number) {
  return isInt(number) ? static_cast<double>(asInt(number)) : asTaggedFloat(number);
}

// Hint: the interpreter asks about integers first. A trace that was recorded on a float guards on
// that at once, and so knows the answer.
inline void expectSameKind(Value number) {
  if (!yk_is_interpreting() && yk_guess(isTaggedFloat(number)))
    yk_expect(isTaggedFloat(number));
}

// On two small integers. Yields nil if the result is not one too.
template <Operator kOp> Value intArithmetic(Value a, Value b) {
  using enum Operator;
  const int64_t x = signedBits(a);
  const int64_t y = signedBits(b);
  int64_t result = 0;
  bool failed = false;
  if constexpr (kOp == Add) {
    failed = __builtin_add_overflow(x, y, &result);
  } else if constexpr (kOp == Subtract) {
    failed = __builtin_sub_overflow(x, y, &result);
  } else if constexpr (kOp == Multiply) {
    failed = __builtin_mul_overflow(x, asInt(b), &result);
  } else if constexpr (kOp == BitAnd) {
    result = x & y;
  } else if constexpr (kOp == BitOr) {
    result = x | y;
  } else if constexpr (kOp == BitXor) {
    result = x ^ y;
  } else if constexpr (kOp == FloorDivide || kOp == Modulo) {
    if (y <= 0)
      return Value::Nil;
    const int64_t borrow = (x % y) >> 63; // -1 if C++ rounded up, else 0.
    result = kOp == Modulo ? (x % y) + (y & borrow) : signedBits(fromInt((x / y) + borrow));
  } else {
    if (bits(b) >= bits(fromInt(64)))
      return Value::Nil;
    result = kOp == ShiftLeft ? x << asInt(b) : (x >> asInt(b)) & signedBits(fromInt(-1));
    failed = kOp == ShiftLeft && result >> asInt(b) != x;
  }
  if (failed)
    return Value::Nil;
  return static_cast<Value>(result);
}

template <Operator kOp> double floatArithmetic(double x, double y) {
  if constexpr (kOp == Operator::Add)
    return x + y;
  else if constexpr (kOp == Operator::Subtract)
    return x - y;
  else if constexpr (kOp == Operator::Multiply)
    return x * y;
  else
    return x / y;
}

template <Operator kOp> Value arithmetic(Value a, Value b, const Site *site, Frame frame) {
  expectSameKind(a);
  if constexpr (kOp != Operator::Divide) {
    if (isInt(a) && isInt(b)) {
      const Value result = intArithmetic<kOp>(a, b);
      if (isInt(result)) [[likely]]
        return result;
      return generalBinary(kOp, a, b, site, frame);
    }
  }
  if constexpr (kOp <= Operator::Divide) {
    if (isTaggedFloat(a) && isTaggedFloat(b)) [[likely]]
      return fromFloat(floatArithmetic<kOp>(asTaggedFloat(a), asTaggedFloat(b)));
    if (isTaggedNumber(a) && isTaggedNumber(b))
      return fromFloat(floatArithmetic<kOp>(taggedToDouble(a), taggedToDouble(b)));
  }
  return generalBinary(kOp, a, b, site, frame);
}

template <Operator kOp, class Number> bool ordered(Number x, Number y) {
  if constexpr (kOp == Operator::Less)
    return x < y;
  else if constexpr (kOp == Operator::LessOrEqual)
    return x <= y;
  else if constexpr (kOp == Operator::Greater)
    return x > y;
  else
    return x >= y;
}

// True if taggedToDouble loses nothing.
inline bool fitsDouble(Value value) {
  constexpr uint64_t kLimit = bits(fromInt(int64_t{1} << 53));
  return isTaggedFloat(value) || (isInt(value) && bits(value) + kLimit <= 2 * kLimit);
}

inline bool equal(Value a, Value b) {
  // `b` is tested first as it is so often a literal, and then the test folds.
  if (hasTag(b, Tag::Immediate) || (isInt(b) && isInt(a)) || hasTag(b, Tag::Instance) ||
      hasTag(b, Tag::Array))
    return a == b;
  if (fitsDouble(a) && fitsDouble(b))
    return taggedToDouble(a) == taggedToDouble(b);
  return generalEqual(a, b);
}

template <Operator kOp> bool compare(Value a, Value b, const Site *site, Frame frame) {
  if constexpr (kOp == Operator::Equal || kOp == Operator::NotEqual) {
    return equal(a, b) == (kOp == Operator::Equal);
  } else {
    if (isInt(a) && isInt(b)) [[likely]]
      return ordered<kOp>(signedBits(a), signedBits(b));
    if (fitsDouble(a) && fitsDouble(b))
      return ordered<kOp>(taggedToDouble(a), taggedToDouble(b));
    return generalBinary(kOp, a, b, site, frame) == Value::True;
  }
}

template <Operator kOp> Value binary(Value a, Value b, const Site *site, Frame frame) {
  if constexpr (isArithmetic(kOp)) {
    return arithmetic<kOp>(a, b, site, frame);
  } else if constexpr (isComparison(kOp)) {
    return fromBool(compare<kOp>(a, b, site, frame));
  } else {
    if (!hasTag(a, Tag::Array) || asArray(a)->length == asArray(a)->capacity) [[unlikely]]
      return generalBinary(kOp, a, b, site, frame);
    push(asArray(a), b);
    return Value::Nil;
  }
}

template <Operator kOp> Value unary(Value a, const Site *site, Frame frame) {
  using enum Operator;
  if constexpr (kOp == Length) {
    if (hasTag(a, Tag::Array))
      return fromInt(asArray(a)->length);
    if (is(a, Kind::String) || is(a, Kind::Bytes))
      return fromInt(as<Blob>(a)->size);
  } else if constexpr (kOp == SquareRoot) {
    if (isTaggedNumber(a))
      return fromFloat(__builtin_sqrt(taggedToDouble(a)));
  } else if constexpr (kOp == Invert) {
    if (isInt(a))
      return static_cast<Value>(bits(a) ^ bits(fromInt(-1)));
  } else {
    if (isInt(a) && a != fromInt(kMinInt))
      return kOp == Absolute && signedBits(a) >= 0 ? a : static_cast<Value>(-signedBits(a));
    if (isTaggedFloat(a))
      return fromFloat(kOp == Absolute ? __builtin_fabs(asTaggedFloat(a)) : -asTaggedFloat(a));
  }
  return generalUnary(kOp, a, site, frame);
}

inline bool isIndexBelow(Value index, int64_t length) {
  return isInt(index) && static_cast<uint64_t>(asInt(index)) < static_cast<uint64_t>(length);
}

inline Value getElement(Value container, Value index, const Site *site, Frame frame) {
  if (hasTag(container, Tag::Array) && isIndexBelow(index, asArray(container)->length)) [[likely]]
    return element(asArray(container), asInt(index));
  if (is(container, Kind::Bytes) && isIndexBelow(index, as<Blob>(container)->size))
    return fromInt(bytesOf(as<Blob>(container))[asInt(index)]);
  return generalGet(container, index, site, frame);
}

inline void setElement(Value container, Value index, Value value, const Site *site, Frame frame) {
  if (hasTag(container, Tag::Array) && isIndexBelow(index, asArray(container)->length)) [[likely]]
    element(asArray(container), asInt(index)) = value;
  else if (is(container, Kind::Bytes) && isIndexBelow(index, as<Blob>(container)->size) &&
           isIndexBelow(value, UINT8_MAX + 1))
    bytesOf(as<Blob>(container))[asInt(index)] = static_cast<uint8_t>(asInt(value));
  else
    generalSet(container, index, value, site, frame);
}

} // namespace toy
