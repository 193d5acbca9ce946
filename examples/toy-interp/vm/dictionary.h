// Dictionaries. A key is a number, a string, a bool or nil: anything else would be hashed by an
// address, which the collector changes.
#pragma once

#include "vm/objects.h"

namespace toy {

// `pairs` holds keys and values in turn.
__attribute__((yk_outline)) Value newDictionary(const Array *pairs);

// Where the key's value is, or null.
Value *findEntry(const Dictionary *dictionary, Value key);

void setEntry(Dictionary *dictionary, Value key, Value value);

// Returns the value that the key had, or nil.
Value removeEntry(Dictionary *dictionary, Value key);

// A new array, in the order of insertion.
Value keysOf(const Dictionary *dictionary);

} // namespace toy
