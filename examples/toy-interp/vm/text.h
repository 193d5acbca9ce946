// Values as text.
#pragma once

#include "vm/value.h"

#include <span>
#include <string>
#include <string_view>

namespace toy {

// As `print` shows it: a string stands for itself.
std::string display(Value value);

// As the prompt shows it: a string is quoted.
std::string represent(Value value);

// Fails if text that is being built has grown beyond reason.
void checkTextSize(const std::string &text);

// Fills in %s, %d, %x, %f, %e and %g, which may have the flags - and 0, a width and a precision.
std::string format(std::string_view pattern, std::span<const Value> arguments);

} // namespace toy
