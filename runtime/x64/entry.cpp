// The way into compiled code, and what an exit finds on the way out.
#include "x64/code_memory.h"
#include "x64/registers.h"
#include "x64/stubs.h"

#include <algorithm>
#include <cstring>

#define _Bool bool // glibc's header spells it as C does.
#include <sys/platform/x86.h>

yk::x64::ExitHandler yk_x64_exit_handler = nullptr;

namespace yk::x64 {
namespace {

static_assert(kInputRegs.size() == ir::kMaxOutputs);

uint64_t wordAt(uint64_t address) {
  uint64_t word = 0;
  std::memcpy(&word, reinterpret_cast<const void *>(address), sizeof word);
  return word;
}

} // namespace

std::optional<std::string> initialise(ExitHandler handler) {
  if (!CPU_FEATURE_ACTIVE(AVX2) || !CPU_FEATURE_ACTIVE(BMI1) || !CPU_FEATURE_ACTIVE(BMI2) ||
      !CPU_FEATURE_ACTIVE(LZCNT) || !CPU_FEATURE_ACTIVE(POPCNT) || !CPU_FEATURE_ACTIVE(FMA))
    return "this processor is older than x86-64-v3";
  if (!canMapCode())
    return "this system forbids executable memory";
  yk_x64_exit_handler = handler;
  return std::nullopt;
}

uint64_t MachineState::frameBase() const { return gprs[kRbp]; }

void MachineState::read(std::span<const Location> locations, std::span<uint64_t> values) const {
  std::ranges::transform(locations, values.begin(), [&](Location location) {
    switch (location.kind) {
    case Location::Kind::Gpr:
      return gprs[location.index];
    case Location::Kind::Xmm:
      return xmms[location.index];
    case Location::Kind::Frame:
      return wordAt(frameBase() + location.index);
    default:
      return frameBase();
    }
  });
}

uint64_t *MachineState::enteredWith() const {
  return reinterpret_cast<uint64_t *>(wordAt(frameBase() - kEntryFrameSize));
}

} // namespace yk::x64
