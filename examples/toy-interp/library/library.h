// The built-in functions that are written in C++. The rest are in prelude.toy.
#pragma once

#include "vm/calls.h"

#include <climits>
#include <cstdio>
#include <optional>

namespace toy {

void defineCoreLibrary();
void defineTextLibrary();
void defineSystemLibrary(std::span<char *const> arguments);

// What the built-in `exit` throws. A program cannot catch it.
struct Exit {
  int status;
};

void writeText(std::string_view text, std::FILE *file);

// Nothing if that fails, and then errno says why.
std::optional<std::string> readFile(const std::string &path);

constexpr int kAnyNumber = INT_MAX;

void define(Symbol name, int minArity, int maxArity, Builtin::Code code);

// Hint: a trace inlines any built-in that it can see into. That pays for `floor` or `pop`, but one
// that builds strings or does I/O would only make the trace long, so it is wrapped in this.
template <Builtin::Code kCode> __attribute__((yk_outline)) Value outlined(Frame frame, int count) {
  return kCode(frame, count);
}

// Arguments are numbered from 1. Each of these fails if the argument is of the wrong type.
[[noreturn]] __attribute__((yk_outline)) void failArgument(Frame frame, int index,
                                                           const char *expected);

inline Value argument(Frame frame, int index, Kind kind, const char *expected) {
  if (!is(slot(frame, index), kind))
    failArgument(frame, index, expected);
  return slot(frame, index);
}

inline std::string_view stringArgument(Frame frame, int index) {
  return textOf(argument(frame, index, Kind::String, "a string"));
}

// A string or a byte array.
inline std::string_view dataArgument(Frame frame, int index) {
  if (is(slot(frame, index), Kind::Bytes))
    return textOf(slot(frame, index));
  return textOf(argument(frame, index, Kind::String, "a string or bytes"));
}

inline Array *arrayArgument(Frame frame, int index) {
  if (!hasTag(slot(frame, index), Tag::Array))
    failArgument(frame, index, "an array");
  return asArray(slot(frame, index));
}

// An int from 0 to `most`.
int64_t countArgument(Frame frame, int index, int64_t most = kMaxInt);

} // namespace toy
