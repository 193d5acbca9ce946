// `entries` is an array of keys and values in turn, in the order of insertion. `buckets` is an
// open-addressed table of positions in that array. A removed entry stays, with a key that equals
// nothing, until the table is next rebuilt.
#include "vm/dictionary.h"

#include "vm/operators.h"

#include <bit>
#include <cmath>

namespace toy {
namespace {

constexpr Value kRemoved = Value::Next;
constexpr int64_t kMinBuckets = 8;

uint64_t mix(uint64_t word) {
  word = (word ^ (word >> 32)) * 0x9e3779b97f4a7c15;
  return word ^ (word >> 32);
}

uint64_t hashOf(Value key) {
  if (is(key, Kind::String)) {
    int64_t &hash = as<Blob>(key)->extra;
    if (hash == 0)
      hash = static_cast<int64_t>(std::hash<std::string_view>{}(textOf(key)));
    return hash;
  }
  if (hasTag(key, Tag::Immediate))
    return mix(bits(key));
  if (!isNumber(key))
    fail({"cannot use ", typeName(key), " as a dictionary key"});
  // Numbers that are equal have the same nearest float. Adding zero turns -0.0 into 0.0.
  const double number = toDouble(key) + 0.0;
  if (std::isnan(number))
    fail({"cannot use nan as a dictionary key"});
  return mix(std::bit_cast<uint64_t>(number));
}

// The bucket that holds the key's position, or else the empty one where that belongs.
Value &bucketFor(const Dictionary *dictionary, Value key) {
  const Array *buckets = asArray(dictionary->buckets);
  for (uint64_t probe = hashOf(key);; ++probe) {
    Value &bucket = element(buckets, static_cast<int64_t>(probe & (buckets->length - 1)));
    if (bucket == Value::Nil || equal(element(asArray(dictionary->entries), asInt(bucket)), key))
      return bucket;
  }
}

void append(const Dictionary *dictionary, Value &bucket, Value key, Value value) {
  Array *entries = asArray(dictionary->entries);
  if (entries->capacity - entries->length < 2)
    grow(entries);
  bucket = fromInt(entries->length);
  push(entries, key);
  push(entries, value);
}

void rebuild(Dictionary *dictionary) {
  const Array *old = asArray(dictionary->entries);
  const uint64_t size = std::bit_ceil<uint64_t>((3 * dictionary->count) + kMinBuckets);
  Dictionary fresh = *dictionary;
  fresh.buckets = newFilledArray(static_cast<int64_t>(size), Value::Nil);
  fresh.entries = newFilledArray(0, Value::Nil);
  for (int64_t i = 0; i < old->length; i += 2)
    if (const Value key = element(old, i); key != kRemoved)
      append(&fresh, bucketFor(&fresh, key), key, element(old, i + 1));
  *dictionary = fresh;
}

} // namespace

Value newDictionary(const Array *pairs) {
  auto *dictionary = newObject<Dictionary>(Kind::Dictionary);
  dictionary->count = 0;
  dictionary->entries = newFilledArray(0, Value::Nil);
  dictionary->buckets = newFilledArray(kMinBuckets, Value::Nil);
  for (int64_t i = 0; i < pairs->length; i += 2)
    setEntry(dictionary, element(pairs, i), element(pairs, i + 1));
  return fromObject(dictionary);
}

Value *findEntry(const Dictionary *dictionary, Value key) {
  const Value position = bucketFor(dictionary, key);
  return position == Value::Nil ? nullptr
                                : &element(asArray(dictionary->entries), asInt(position) + 1);
}

void setEntry(Dictionary *dictionary, Value key, Value value) {
  Value &bucket = bucketFor(dictionary, key);
  if (bucket != Value::Nil) {
    element(asArray(dictionary->entries), asInt(bucket) + 1) = value;
    return;
  }
  append(dictionary, bucket, key, value);
  ++dictionary->count;
  // An entry is two elements, so this keeps the table about half empty.
  if (asArray(dictionary->entries)->length > asArray(dictionary->buckets)->length)
    rebuild(dictionary);
}

Value removeEntry(Dictionary *dictionary, Value key) {
  Value *found = findEntry(dictionary, key);
  if (found == nullptr)
    return Value::Nil;
  const Value value = *found;
  found[-1] = kRemoved;
  found[0] = Value::Nil;
  --dictionary->count;
  return value;
}

Value keysOf(const Dictionary *dictionary) {
  const Value keys = newFilledArray(0, Value::Nil);
  const Array *entries = asArray(dictionary->entries);
  for (int64_t i = 0; i < entries->length; i += 2)
    if (element(entries, i) != kRemoved)
      push(asArray(keys), element(entries, i));
  return keys;
}

} // namespace toy
