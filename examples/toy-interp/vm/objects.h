// What values point to.
#pragma once

#include "vm/heap.h"

namespace toy {

struct Shape;

// The first word of everything but an instance. Kinds are even, so that the collector can tell one
// from a forwarding pointer.
enum class Kind : uint64_t {
  Array = 2,
  Box = 4,
  Closure = 6,
  Dictionary = 8,
  Float = 10,
  Escape = 12,
  String = 14,
  Bytes = 16,
  BigInt = 18,
  Builtin = 20,
  Class = 22,
  Last = Class,
};

constexpr size_t alignedSize(size_t size) { return (size + 7) & ~size_t{7}; }

struct Instance {
  const Shape *shape;
  Value fields[];
};
yk_region_type(kInstanceRegion, Instance);

struct Array {
  Kind kind;
  int64_t length;
  int64_t capacity;
  Value *items;
};
yk_region_type(kArrayRegion, Array);

// Holds a variable that is both captured and assigned. A program never sees one.
struct Box {
  Kind kind;
  Value content;
};
yk_region_type(kBoxRegion, Box);

struct Object {
  Kind kind;
};
yk_region_type(kObjectRegion, Object);

struct Closure : Object {
  const Function *function;
  Value captures[];
};
yk_region_type(kObjectRegion, Closure);

struct BoxedFloat : Object {
  double number;
};
yk_region_type(kObjectRegion, BoxedFloat);

// A string, a byte array or a big integer. Its bytes follow it.
struct Blob : Object {
  int64_t size;
  int64_t extra; // A string's hash, or zero until that is needed; a big integer's sign.
};
yk_region_type(kObjectRegion, Blob);

// Remembers the order of insertion: see dictionary.cpp.
struct Dictionary : Object {
  int64_t count;
  Value entries;
  Value buckets;
};
yk_region_type(kObjectRegion, Dictionary);

// An escape continuation.
struct Escape : Object {
  int64_t id;
};

inline Instance *asInstance(Value value) { return untag<Instance>(value, Tag::Instance); }
inline Array *asArray(Value value) { return untag<Array>(value, Tag::Array); }
template <class T> T *as(Value value) { return untag<T>(value, Tag::Object); }
inline Value fromObject(const void *object) { return tagged(object, Tag::Object); }

// Hint: a kind never changes, so for a constant, such as a global function, the test folds away.
inline bool is(Value value, Kind kind) {
  return hasTag(value, Tag::Object) && yk_stable(as<Object>(value)->kind) == kind;
}

template <class T> T *newObject(Kind kind, size_t extraValues = 0) {
  auto *object = static_cast<T *>(allocate(sizeof(T) + (extraValues * sizeof(Value))));
  object->kind = kind;
  return object;
}

inline Value fromFloat(double number) {
  const Value value = tryTagFloat(number);
  if (isTaggedFloat(value)) [[likely]]
    return value;
  auto *box = newObject<BoxedFloat>(Kind::Float);
  box->number = number;
  return fromObject(box);
}

inline bool isFloat(Value value) { return isTaggedFloat(value) || is(value, Kind::Float); }
inline bool isInteger(Value value) { return isInt(value) || is(value, Kind::BigInt); }
inline bool isNumber(Value value) { return isFloat(value) || isInteger(value); }

inline Value &element(const Array *array, int64_t index) {
  return yk_region_pointer(kElementRegion, array->items)[index];
}

// The caller fills in the elements.
inline Value newArray(void *items, int64_t length) {
  auto *array = newObject<Array>(Kind::Array);
  array->length = length;
  array->capacity = length;
  array->items = static_cast<Value *>(items);
  return tagged(array, Tag::Array);
}

Value newFilledArray(int64_t length, Value fill);
__attribute__((yk_outline)) void grow(Array *array);

inline void push(Array *array, Value value) {
  if (array->length == array->capacity) [[unlikely]]
    grow(array);
  element(array, array->length++) = value;
}

inline uint8_t *bytesOf(Blob *blob) {
  return yk_region_pointer(kByteRegion, reinterpret_cast<uint8_t *>(blob) + sizeof(Blob));
}

inline std::string_view textOf(Value blob) {
  return {reinterpret_cast<const char *>(bytesOf(as<Blob>(blob))),
          static_cast<size_t>(as<Blob>(blob)->size)};
}

// The caller fills in the bytes.
Blob *newBlob(Kind kind, int64_t size);
Value newBlob(Kind kind, std::string_view first, std::string_view second = {});
inline Value newString(std::string_view text) { return newBlob(Kind::String, text); }

// A copy of a number or a string that will never move, for a literal.
Value pinned(Value value);

// "int", "string" and so on, or the name of an instance's class.
const char *typeName(Value value);

} // namespace toy
