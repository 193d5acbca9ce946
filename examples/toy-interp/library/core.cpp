// Operators as functions, numbers and containers.
#include "library/library.h"

#include "vm/bigint.h"
#include "vm/dictionary.h"

#include <cmath>
#include <cstdlib>
#include <cstring>

namespace toy {
namespace {

template <Operator kOp> Value primitive(Frame frame, int /*count*/) {
  if constexpr (arityOf(kOp) == 1)
    return unary<kOp>(slot(frame, 1), vm.blamedSite, vm.blamedFrame);
  else
    return binary<kOp>(slot(frame, 1), slot(frame, 2), vm.blamedSite, vm.blamedFrame);
}

double numberArgument(Frame frame, int index) {
  if (!isNumber(slot(frame, index)))
    failArgument(frame, index, "a number");
  return toDouble(slot(frame, index));
}

template <double (*kFunction)(double)> Value maths(Frame frame, int /*count*/) {
  return fromFloat(kFunction(numberArgument(frame, 1)));
}

template <double (*kRound)(double)> Value rounded(Frame frame, int /*count*/) {
  if (isInteger(slot(frame, 1)))
    return slot(frame, 1);
  const double whole = kRound(numberArgument(frame, 1));
  constexpr auto kLimit = static_cast<double>(-kMinInt);
  return std::fabs(whole) < kLimit ? fromInt(static_cast<int64_t>(whole))
                                   : integerFromDouble(whole);
}

Value arcTangent(Frame frame, int count) {
  const double y = numberArgument(frame, 1);
  return fromFloat(std::atan2(y, count == 2 ? numberArgument(frame, 2) : 1.0));
}

Value power(Frame frame, int /*count*/) {
  const Value base = slot(frame, 1);
  const Value exponent = slot(frame, 2);
  if (isInteger(base) && isInteger(exponent) && compareInteger(exponent, fromInt(0)) >= 0)
    return integerPower(base, exponent);
  const double x = numberArgument(frame, 1);
  return fromFloat(std::pow(x, numberArgument(frame, 2)));
}

Value toInt(Frame frame, int count) {
  const Value value = slot(frame, 1);
  return is(value, Kind::String) ? integerFromText(textOf(value))
                                 : rounded<std::trunc>(frame, count);
}

__attribute__((yk_outline)) Value floatFromText(std::string_view view) {
  const std::string text(view);
  char *end = nullptr;
  const double number = std::strtod(text.c_str(), &end);
  return !text.empty() && end == text.c_str() + text.size() ? fromFloat(number) : Value::Nil;
}

Value toFloat(Frame frame, int /*count*/) {
  const Value value = slot(frame, 1);
  return is(value, Kind::String) ? floatFromText(textOf(value))
                                 : fromFloat(numberArgument(frame, 1));
}

Value type(Frame frame, int /*count*/) { return newString(typeName(slot(frame, 1))); }

Value isA(Frame frame, int /*count*/) {
  const Shape *wanted = as<Shape>(argument(frame, 2, Kind::Class, "a class"));
  if (!hasTag(slot(frame, 1), Tag::Instance))
    return Value::False;
  const Shape *shape = asInstance(slot(frame, 1))->shape;
  while (shape != nullptr && shape != wanted)
    shape = shape->parent;
  return fromBool(shape != nullptr);
}

Value array(Frame frame, int count) {
  return newFilledArray(countArgument(frame, 1), count == 2 ? slot(frame, 2) : Value::Nil);
}

Value bytes(Frame frame, int /*count*/) {
  if (!isNumber(slot(frame, 1)))
    return newBlob(Kind::Bytes, dataArgument(frame, 1));
  Blob *blob = newBlob(Kind::Bytes, countArgument(frame, 1));
  std::memset(bytesOf(blob), 0, blob->size);
  return fromObject(blob);
}

Value pop(Frame frame, int /*count*/) {
  Array *items = arrayArgument(frame, 1);
  if (items->length == 0)
    fail({"cannot pop from an empty array"});
  return element(items, --items->length);
}

Value slice(Frame frame, int count) {
  const Value whole = slot(frame, 1);
  const bool isArray = hasTag(whole, Tag::Array);
  if (!isArray && !is(whole, Kind::String) && !is(whole, Kind::Bytes))
    failArgument(frame, 1, "an array, a string or bytes");
  const int64_t length = isArray ? asArray(whole)->length : as<Blob>(whole)->size;
  const int64_t end = count == 3 ? countArgument(frame, 3, length) : length;
  const int64_t start = countArgument(frame, 2, end);
  if (!isArray)
    return newBlob(as<Object>(whole)->kind, textOf(whole).substr(start, end - start));
  const Value part = newFilledArray(end - start, Value::Nil);
  for (int64_t i = start; i < end; ++i)
    element(asArray(part), i - start) = element(asArray(whole), i);
  return part;
}

Dictionary *dictionaryArgument(Frame frame) {
  return as<Dictionary>(argument(frame, 1, Kind::Dictionary, "a dictionary"));
}

Value keys(Frame frame, int /*count*/) { return keysOf(dictionaryArgument(frame)); }

Value has(Frame frame, int /*count*/) {
  return fromBool(findEntry(dictionaryArgument(frame), slot(frame, 2)) != nullptr);
}

Value remove(Frame frame, int /*count*/) {
  return removeEntry(dictionaryArgument(frame), slot(frame, 2));
}

} // namespace

void define(Symbol name, int minArity, int maxArity, Builtin::Code code) {
  const Builtin builtin{{Kind::Builtin}, name, minArity, maxArity, code};
  defineGlobal(globalNamed(name), fromObject(permanent<Builtin>(builtin)));
}

void failArgument(Frame frame, int index, const char *expected) {
  fail({"argument ", std::to_string(index), " of ", as<Builtin>(slot(frame, 0))->name, " must be ",
        expected, ", not ", typeName(slot(frame, index))});
}

int64_t countArgument(Frame frame, int index, int64_t most) {
  const Value value = slot(frame, index);
  if (!isInteger(value))
    failArgument(frame, index, "an int");
  if (!isIndexBelow(value, most + 1))
    fail({"argument ", std::to_string(index), " of ", as<Builtin>(slot(frame, 0))->name,
          " must be from 0 to ", std::to_string(most), ", not ", integerToText(value, 10)});
  return asInt(value);
}

void defineCoreLibrary() {
  for (int i = 0; i < kOperatorCount; ++i) {
    const auto op = static_cast<Operator>(i);
    define(nameOf(op), arityOf(op), arityOf(op),
           withOperator(op, []<Operator kOp> { return &primitive<kOp>; }));
  }
  define("escape", 1, 1, callWithEscape);
  define("type", 1, 1, outlined<type>);
  define("is_a", 2, 2, isA);
  define("int", 1, 1, toInt);
  define("float", 1, 1, toFloat);

  define("floor", 1, 1, rounded<std::floor>);
  define("ceil", 1, 1, rounded<std::ceil>);
  define("round", 1, 1, rounded<std::round>);
  define("exp", 1, 1, maths<std::exp>);
  define("log", 1, 1, maths<std::log>);
  define("sin", 1, 1, maths<std::sin>);
  define("cos", 1, 1, maths<std::cos>);
  define("tan", 1, 1, maths<std::tan>);
  define("atan", 1, 2, arcTangent);
  define("pow", 2, 2, outlined<power>);

  define("array", 1, 2, outlined<array>);
  define("bytes", 1, 1, outlined<bytes>);
  define("pop", 1, 1, pop);
  define("slice", 2, 3, outlined<slice>);
  define("keys", 1, 1, outlined<keys>);
  define("has", 2, 2, outlined<has>);
  define("remove", 2, 2, outlined<remove>);
}

} // namespace toy
