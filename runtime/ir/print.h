#pragma once

#include "ir/trace.h"

namespace yk::ir {

// The text form that syntax.h describes, one line for each instruction but Const and Nop.
std::string print(const Trace &trace);
std::string printConstant(uint64_t bits, Type type);

} // namespace yk::ir
