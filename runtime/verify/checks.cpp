#include "verify/checks.h"

#include "control/locations.h"
#include "control/runtime.h"

#include <bit>
#include <charconv>
#include <csetjmp>
#include <cstdlib>
#include <sys/single_threaded.h>
#include <sysexits.h>
#include <unistd.h>

namespace yk::verify {

namespace {

[[noreturn]] void stop(const std::string &text) {
  insideRuntime = true;
  std::fflush(stdout);
  std::fprintf(stderr, "yk: broken promise: %s\n", text.c_str());
  std::_Exit(EX_SOFTWARE);
}

template <class Number, class... Format> std::string toText(Number number, Format... format) {
  std::array<char, 32> text{};
  return {text.data(), std::to_chars(text.begin(), text.end(), number, format...).ptr};
}

std::string describeAs(ir::Type type, uint64_t bits) {
  if (type == ir::Type::F32)
    return toText(std::bit_cast<float>(static_cast<uint32_t>(bits)));
  return type == ir::Type::F64 ? toText(std::bit_cast<double>(bits)) : describe(bits);
}

std::string describeLocation(const Anchor &anchor) {
  return anchor.name.empty() ? "a location" : "the location '" + anchor.name + "'";
}

// Another thread may have made the change, and be about to invalidate the trace.
bool isSoonDiscarded(const CompiledTrace &trace) {
  constexpr int kGraceMilliseconds = 2000;
  const KeepErrno keep;
  for (int waited = 0; waited < kGraceMilliseconds && !trace.dead && __libc_single_threaded == 0;
       ++waited)
    usleep(1000);
  return trace.dead;
}

} // namespace

std::string describe(const Function *function, Hint instruction) {
  return function->positionOf(*instruction) + ", in " + function->name();
}

// A large number is probably an address.
std::string describe(uint64_t value) {
  const auto number = static_cast<int64_t>(value);
  return number >= INT32_MIN && number <= UINT32_MAX ? toText(number) : "0x" + toText(value, 16);
}

void fail(const Function *function, Hint instruction, const std::string &what) {
  stop(describe(function, instruction) + ": " + what);
}

void checkUnchanged(const Function *function, Hint hint, const CompiledTrace *trace,
                    uint64_t folded, uint64_t actual) {
  seeInstalledTraces();
  if (folded == actual || isSoonDiscarded(*trace))
    return;
  fail(function, hint,
       std::string(hint->kind == format::Kind::Call ? "the result of a yk_idempotent call"
                                                    : "a yk_stable value") +
           " changed from " + describeAs(hint->type, folded) + " to " +
           describeAs(hint->type, actual) + ", and no watch of the trace was invalidated");
}

void checkAllocated(const Function *function, Hint call, uint64_t object) {
  if (object == 0)
    fail(function, call, "a yk_allocator function returned null");
}

void checkOutside(const Function *function, Hint access, uint64_t address, uint64_t size,
                  uint64_t object, uint64_t objectSize) {
  if (address < object + objectSize && object < address + size)
    fail(function, access,
         "an older pointer reaches " + describe(address) + ", inside the yk_fresh object at " +
             describe(object));
}

void checkNotJumpBuffer(const Function *function, Hint read, uint64_t address, uint64_t buffer) {
  if (address - buffer < sizeof(std::jmp_buf))
    fail(function, read,
         describe(address) +
             " is used as data, but lies in the jmp_buf of a yk_catches function, at " +
             describe(buffer));
}

void checkNotDropped(const YkLocation &location, Site usedAt) {
  if (const Anchor *anchor = firstAnchor(wordOf(location)); anchor != nullptr && anchor->dropped)
    fail(usedAt.function, &usedAt.instruction(),
         describeLocation(*anchor) + " is used after yk_location_drop");
}

void keepDropped(const std::shared_ptr<Anchor> &anchor) {
  if (anchor->dropped) {
    const std::string what = describeLocation(*anchor) + " is passed to yk_location_drop twice";
    if (anchor->site.function == nullptr)
      stop(what);
    fail(anchor->site.function, &anchor->site.instruction(), what + "; it was hot here");
  }
  static auto *const kept = new std::vector<std::shared_ptr<Anchor>>; // Leak checkers look here.
  kept->push_back(anchor->self = anchor);
}

} // namespace yk::verify
