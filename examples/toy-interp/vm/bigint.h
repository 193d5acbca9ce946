// Integers of any size, through GMP. A result that fits in 62 bits is always a small integer.
#pragma once

#include "vm/operators.h"

namespace toy {

// Any arithmetic operator but Divide.
Value integerArithmetic(Operator op, Value a, Value b);

// `exponent` is not negative.
Value integerPower(Value base, Value exponent);

// Exactly, against any number: negative, zero or positive, or NaN if `number` is NaN.
double compareInteger(Value integer, Value number);

__attribute__((yk_outline)) double integerToDouble(Value integer);

// Rounds towards zero. Fails on an infinity or NaN.
__attribute__((yk_outline)) Value integerFromDouble(double number);

std::string integerToText(Value integer, int base);

// Decimal, or hexadecimal after "0x", with an optional sign. Nil if it is anything else.
__attribute__((yk_outline)) Value integerFromText(std::string_view text);

} // namespace toy
