#include "x64/unwind.h"

#include "x64/debugger.h"

#include <algorithm>
#include <cstring>
#include <unwind.h>

extern "C" void __register_frame(void *frames);

namespace yk::x64 {
namespace {

// Where the call that returns to `address` goes on an exception, or null.
const uint8_t *landingFor(const uint8_t *address) {
  if (!std::equal(kLandingMarker.begin(), kLandingMarker.end(), address))
    return nullptr;
  int32_t distance = 0;
  std::memcpy(&distance, address + kLandingMarker.size(), sizeof distance);
  return distance == 0 ? nullptr : address + kLandingMarker.size() + sizeof distance + distance;
}

_Unwind_Reason_Code personality(int /*version*/, _Unwind_Action actions,
                                _Unwind_Exception_Class /*kind*/, _Unwind_Exception *exception,
                                _Unwind_Context *context) {
  int isInterrupted = 0;
  const auto *address =
      reinterpret_cast<const uint8_t *>(_Unwind_GetIPInfo(context, &isInterrupted));
  const uint8_t *landing = isInterrupted != 0 ? nullptr : landingFor(address);
  if (landing == nullptr)
    return _URC_CONTINUE_UNWIND;
  if ((actions & _UA_SEARCH_PHASE) != 0)
    return _URC_HANDLER_FOUND;
  _Unwind_SetGR(context, __builtin_eh_return_data_regno(0), reinterpret_cast<uintptr_t>(exception));
  _Unwind_SetIP(context, reinterpret_cast<uintptr_t>(landing));
  return _URC_INSTALL_CONTEXT;
}

// An .eh_frame section. Every trace runs in the frame that stubs.S sets up, so one rule covers all.
struct [[gnu::packed, gnu::aligned(8)]] FrameSection {
  static constexpr uint8_t kDefineCfa = 0x0c;
  static constexpr uint8_t kSavedAt = 0x80; // With a DWARF register; then words below the CFA.

  uint32_t cieLength = 44;
  uint32_t cieId = 0;
  uint8_t version = 1;
  char augmentation[3] = "zP";
  uint8_t codeAlignment = 1;
  uint8_t dataAlignment = 0x78; // -8
  uint8_t returnAddressColumn = 16;
  uint8_t augmentationLength = 9;
  uint8_t personalityEncoding = 0; // Absolute.
  decltype(&personality) routine = personality;
  uint8_t rules[23] = {kDefineCfa,
                       6,
                       16, // rbp + 16
                       kSavedAt | 16,
                       1,
                       kSavedAt | 6,
                       2,
                       kSavedAt | 3,
                       3,
                       kSavedAt | 12,
                       4,
                       kSavedAt | 13,
                       5,
                       kSavedAt | 14,
                       6,
                       kSavedAt | 15,
                       7};

  uint32_t fdeLength = 28;
  uint32_t distanceToCie = 52;
  const uint8_t *start = nullptr;
  uint64_t size = 0;
  uint8_t noAugmentationOrRules[8] = {};

  uint32_t terminator = 0;
};
static_assert(offsetof(FrameSection, fdeLength) == 48 && offsetof(FrameSection, terminator) == 80);

constinit FrameSection section;

} // namespace

void registerUnwindInformation(std::span<const uint8_t> area) {
  section.start = area.data();
  section.size = area.size();
  __register_frame(&section);
  // libgcc allocates at its first search, which must not be left to a signal handler.
  _Unwind_FindEnclosingFunction(const_cast<uint8_t *>(area.data()) + 1);
  describeToDebugger(area, std::as_bytes(std::span(&section, 1)));
}

} // namespace yk::x64
