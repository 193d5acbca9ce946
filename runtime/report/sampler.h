// Samples where the interpreter's threads spend their CPU time.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

namespace yk::report {

inline constexpr uint32_t kMicrosecondsPerTick = 1000;

struct Sample {
  std::array<uintptr_t, 24> functions; // Their starts, innermost first, as far as a trace.
  uintptr_t inTrace;                   // An address in the trace that they lead to, or zero.
  uint32_t ticks;
  uint8_t depth;
  bool isRecording;
};

// Does nothing if this thread is already being sampled.
void sampleThisThread();
void addTraceCode(std::span<const std::byte> code);
// Those taken so far. Sampling stops when there is no room for more.
std::span<const Sample> samples();
bool isOutOfRoom();

} // namespace yk::report
