// Lets exceptions, thread exits and backtraces pass through traces.
#pragma once

#include <array>
#include <cstdint>
#include <span>

namespace yk::x64 {

// A call that has an exit is followed by a no-op that starts with these bytes. Its displacement
// leads from its own end to the exit's stub, so the personality routine needs no table and no lock.
// No other no-op in a trace has a displacement but zero.
inline constexpr std::array<uint8_t, 3> kLandingMarker{0x0f, 0x1f, 0x80};

// Describes all the code that there will ever be, once.
void registerUnwindInformation(std::span<const uint8_t> area);

} // namespace yk::x64
