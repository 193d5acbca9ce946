// Tells a debugger how to unwind through traces, by gdb's JIT interface.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace yk::x64 {

// Names all of `area` as one function, which the .eh_frame section `frames` describes. Call it
// once.
void describeToDebugger(std::span<const uint8_t> area, std::span<const std::byte> frames);

} // namespace yk::x64
