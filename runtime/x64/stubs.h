// What stubs.S defines and uses, beside what backend.h declares.
#pragma once

#include "x64/backend.h"

extern "C" {
void yk_x64_exit();
extern yk::x64::ExitHandler yk_x64_exit_handler;
}

namespace yk::x64 {

// Marks the number of an exit that is taken with an exception in rax.
inline constexpr uint32_t kExceptionBit = 1U << 31;

} // namespace yk::x64
