#include "vm/objects.h"

#include "vm/classes.h"

#include <cstring>

namespace toy {

Value newFilledArray(int64_t length, Value fill) {
  const Value array = newArray(allocateSized(0, length, sizeof(Value)), length);
  for (int64_t i = 0; i < length; ++i)
    element(asArray(array), i) = fill;
  return array;
}

void grow(Array *array) {
  const int64_t capacity = (2 * array->capacity) + 4;
  void *items = allocateSized(0, capacity, sizeof(Value));
  std::memcpy(items, array->items, array->length * sizeof(Value));
  array->items = static_cast<Value *>(items);
  array->capacity = capacity;
}

Blob *newBlob(Kind kind, int64_t size) {
  auto *blob = static_cast<Blob *>(allocateSized(sizeof(Blob), size, 1));
  blob->kind = kind;
  blob->size = size;
  blob->extra = 0;
  return blob;
}

Value newBlob(Kind kind, std::string_view first, std::string_view second) {
  Blob *blob = newBlob(kind, static_cast<int64_t>(first.size() + second.size()));
  char *bytes = reinterpret_cast<char *>(bytesOf(blob));
  bytes += first.copy(bytes, first.size());
  second.copy(bytes, second.size());
  return fromObject(blob);
}

Value pinned(Value value) {
  if (!isMovable(value))
    return value;
  const size_t size =
      is(value, Kind::Float) ? sizeof(BoxedFloat) : sizeof(Blob) + as<Blob>(value)->size;
  return fromObject(std::memcpy(allocatePermanent(size), as<Object>(value), size));
}

const char *typeName(Value value) {
  if (isInteger(value))
    return "int";
  if (isFloat(value))
    return "float";
  if (hasTag(value, Tag::Instance))
    return asInstance(value)->shape->name;
  if (hasTag(value, Tag::Array))
    return "array";
  if (hasTag(value, Tag::Immediate))
    return value == Value::Nil ? "nil" : "bool";
  switch (as<Object>(value)->kind) {
  case Kind::String:
    return "string";
  case Kind::Bytes:
    return "bytes";
  case Kind::Dictionary:
    return "dictionary";
  case Kind::Class:
    return "class";
  default:
    return "function";
  }
}

} // namespace toy
