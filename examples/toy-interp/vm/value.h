// A value is one 64-bit word, whose low bits say what it is:
//
//   ...00  a 62-bit integer     ..001  an Instance      ..101  any other Object
//   ...10  a float              ..011  an Array         ..111  nil, false, true or a signal
//
// Integers have tag zero, so they add, subtract and compare as they stand. Floats tag themselves:
// adding a bias makes two exponent bits read 10 for zero, the infinities, NaN and every magnitude
// from about 6e-39 to 7e38, and a rotation brings those two bits to the bottom. The few floats left
// over are boxed. Decoding is the exact inverse of encoding, so in a trace the pair cancels and a
// chain of float operations stays in floating-point registers.
#pragma once

#include <cstdint>

namespace toy {

enum class Value : uint64_t {
  Nil = 0x07,
  False = 0x0f,
  True = 0x17,

  // Signals, which a program never sees. A statement yields one of these, or else the value that
  // its function returns.
  Next = 0x1f,
  Break = 0x27,
  Continue = 0x2f,
  TailCall = 0x37,
};

enum class Tag : uint8_t { Int = 0, Instance = 1, Array = 3, Object = 5, Immediate = 7 };

constexpr uint64_t kTagMask = 7;
constexpr int kIntShift = 2;
constexpr int64_t kMaxInt = INT64_MAX >> kIntShift;
constexpr int64_t kMinInt = INT64_MIN >> kIntShift;
constexpr uint64_t kFloatBias = (uint64_t{1} << 59) + (uint64_t{2} << 60);
constexpr int kFloatRotation = 4;

constexpr uint64_t bits(Value value) { return static_cast<uint64_t>(value); }
constexpr int64_t signedBits(Value value) { return static_cast<int64_t>(value); }
constexpr bool hasTag(Value value, Tag tag) {
  return (bits(value) & kTagMask) == static_cast<uint64_t>(tag);
}

constexpr bool isInt(Value value) { return (bits(value) & 3) == 0; }
constexpr int64_t asInt(Value value) { return signedBits(value) >> kIntShift; }
constexpr Value fromInt(int64_t number) {
  return static_cast<Value>(static_cast<uint64_t>(number) << kIntShift);
}

constexpr bool isTaggedFloat(Value value) { return (bits(value) & 3) == 2; }
constexpr double asTaggedFloat(Value value) {
  const uint64_t biased = bits(value) >> kFloatRotation | bits(value) << (64 - kFloatRotation);
  return __builtin_bit_cast(double, biased - kFloatBias);
}

// The result is a value only if isTaggedFloat says so.
constexpr Value tryTagFloat(double number) {
  const uint64_t biased = __builtin_bit_cast(uint64_t, number) + kFloatBias;
  return static_cast<Value>(biased << kFloatRotation | biased >> (64 - kFloatRotation));
}

// An integer or a float that is held in the word itself.
constexpr bool isTaggedNumber(Value value) { return (bits(value) & 1) == 0; }

constexpr Value fromBool(bool truth) { return truth ? Value::True : Value::False; }

// Everything but nil and false, which differ in one bit.
constexpr bool isTruthy(Value value) {
  return (bits(value) | (bits(Value::False) - bits(Value::Nil))) != bits(Value::False);
}

template <class T> T *untag(Value value, Tag tag) {
  return reinterpret_cast<T *>(bits(value) - static_cast<uint64_t>(tag));
}

inline Value tagged(const void *pointer, Tag tag) {
  return static_cast<Value>(reinterpret_cast<uint64_t>(pointer) + static_cast<uint64_t>(tag));
}

} // namespace toy
