#include "vm/operators.h"

#include "vm/bigint.h"
#include "vm/dictionary.h"
#include "vm/text.h"

#include <cmath>

namespace toy {
namespace {

using enum Operator;

bool bothAre(Kind kind, Value a, Value b) { return is(a, kind) && is(b, kind); }

// Negative, zero or positive as `a` is below, at or above `b`; NaN if either is NaN.
double orderOfNumbers(Value a, Value b) {
  if (isInteger(a))
    return compareInteger(a, b);
  if (isInteger(b))
    return -compareInteger(b, a);
  return toDouble(a) == toDouble(b) ? 0 : toDouble(a) - toDouble(b);
}

Value fromOrder(Operator op, double order) {
  if (op == Less || op == LessOrEqual)
    return fromBool(op == Less ? order < 0 : order <= 0);
  return fromBool(op == Greater ? order > 0 : order >= 0);
}

double generalFloatArithmetic(Operator op, double x, double y) {
  switch (op) {
  case Add:
    return x + y;
  case Subtract:
    return x - y;
  case Multiply:
    return x * y;
  case Divide:
    return x / y;
  case FloorDivide:
    return std::floor(x / y);
  default:
    const double remainder = std::fmod(x, y);
    return remainder != 0 && (remainder < 0) != (y < 0) ? remainder + y : remainder;
  }
}

Value concatenate(const Array *first, const Array *second) {
  const Value result = newFilledArray(first->length + second->length, Value::Nil);
  for (int64_t i = 0; i < asArray(result)->length; ++i)
    element(asArray(result), i) =
        i < first->length ? element(first, i) : element(second, i - first->length);
  return result;
}

// The strings of one byte are shared, so that walking over text allocates nothing.
Value byteString(char byte) {
  static Value strings[UINT8_MAX + 1];
  Value &string = strings[static_cast<uint8_t>(byte)];
  if (isInt(string))
    string = pinned(newString({&byte, 1}));
  return string;
}

[[noreturn]] void failIndex(Value container, Value index) {
  const bool isArray = hasTag(container, Tag::Array);
  if (!isArray && !is(container, Kind::String) && !is(container, Kind::Bytes))
    fail({"cannot index ", typeName(container)});
  if (!isInteger(index))
    fail({"an index must be an int, not ", typeName(index)});
  const int64_t length = isArray ? asArray(container)->length : as<Blob>(container)->size;
  fail({"index ", display(index), " is out of range for length ", std::to_string(length)});
}

} // namespace

double toDouble(Value number) {
  if (isTaggedNumber(number))
    return taggedToDouble(number);
  return is(number, Kind::Float) ? as<BoxedFloat>(number)->number : integerToDouble(number);
}

Value generalBinary(Operator op, Value a, Value b, const Site *site, Frame frame) {
  blame(site, frame);
  if (isArithmetic(op) && op != Divide && isInteger(a) && isInteger(b))
    return integerArithmetic(op, a, b);
  if (op <= Modulo && isNumber(a) && isNumber(b))
    return fromFloat(generalFloatArithmetic(op, toDouble(a), toDouble(b)));
  if (isComparison(op) && isNumber(a) && isNumber(b))
    return fromOrder(op, orderOfNumbers(a, b));
  if (isComparison(op) && bothAre(Kind::String, a, b))
    return fromOrder(op, textOf(a).compare(textOf(b)));
  if (op == Add && (bothAre(Kind::String, a, b) || bothAre(Kind::Bytes, a, b)))
    return newBlob(as<Object>(a)->kind, textOf(a), textOf(b));
  if (op == Add && hasTag(a, Tag::Array) && hasTag(b, Tag::Array))
    return concatenate(asArray(a), asArray(b));
  if (op != Push || !hasTag(a, Tag::Array))
    fail({"cannot apply ", nameOf(op), " to ", typeName(a), " and ", typeName(b)});
  push(asArray(a), b);
  return Value::Nil;
}

Value generalUnary(Operator op, Value a, const Site *site, Frame frame) {
  blame(site, frame);
  if (op == Length && is(a, Kind::Dictionary))
    return fromInt(as<Dictionary>(a)->count);
  if (op == SquareRoot && isNumber(a))
    return fromFloat(std::sqrt(toDouble(a)));
  if (op == Invert && isInteger(a))
    return integerArithmetic(Subtract, fromInt(-1), a);
  if (op == Absolute && isInteger(a) && compareInteger(a, fromInt(0)) >= 0)
    return a;
  if ((op == Negate || op == Absolute) && isInteger(a))
    return integerArithmetic(Subtract, fromInt(0), a);
  if ((op == Negate || op == Absolute) && isFloat(a))
    return fromFloat(op == Negate ? -toDouble(a) : std::fabs(toDouble(a)));
  fail({"cannot apply ", nameOf(op), " to ", typeName(a)});
}

bool generalEqual(Value a, Value b) {
  if (bothAre(Kind::String, a, b))
    return textOf(a) == textOf(b);
  return isNumber(a) && isNumber(b) ? orderOfNumbers(a, b) == 0 : a == b;
}

Value generalGet(Value container, Value index, const Site *site, Frame frame) {
  blame(site, frame);
  if (is(container, Kind::Dictionary)) {
    const Value *found = findEntry(as<Dictionary>(container), index);
    return found == nullptr ? Value::Nil : *found;
  }
  if (!is(container, Kind::String) || !isIndexBelow(index, as<Blob>(container)->size))
    failIndex(container, index);
  return byteString(textOf(container)[asInt(index)]);
}

Value itemsOf(Value container, const Site *site, Frame frame) {
  blame(site, frame);
  if (is(container, Kind::Dictionary))
    return keysOf(as<Dictionary>(container));
  if (!is(container, Kind::String) && !is(container, Kind::Bytes))
    fail({"cannot loop over ", typeName(container)});
  const Value items = newFilledArray(as<Blob>(container)->size, Value::Nil);
  for (int64_t i = 0; i < asArray(items)->length; ++i)
    element(asArray(items), i) = getElement(container, fromInt(i), site, frame);
  return items;
}

void generalSet(Value container, Value index, Value value, const Site *site, Frame frame) {
  blame(site, frame);
  if (is(container, Kind::String))
    fail({"a string cannot be changed"});
  if (is(container, Kind::Bytes) && isIndexBelow(index, as<Blob>(container)->size))
    fail({"a byte must be an int from 0 to 255"});
  if (!is(container, Kind::Dictionary))
    failIndex(container, index);
  setEntry(as<Dictionary>(container), index, value);
}

} // namespace toy
