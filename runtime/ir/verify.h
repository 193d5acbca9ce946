#pragma once

#include "ir/trace.h"

namespace yk::ir {

// The first rule of ops.h and trace.h that the trace breaks, or nothing. Ignores Exit::live.
std::optional<std::string> verify(const Trace &trace);

} // namespace yk::ir
