#include "x64/code_memory.h"

#include "x64/backend.h"
#include "x64/unwind.h"

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <utility>

namespace yk::x64 {
namespace {

constexpr size_t kAreaSize = size_t{128} << 20;

// Anonymous shared memory, which needs no file descriptor and which profilers take for JIT code.
struct Views {
  uint8_t *code = nullptr;
  uint8_t *writable = nullptr;

  // Neither view ever gains the right to execute, which hardened systems refuse.
  static Views map(void *hint, size_t size) {
    void *code =
        mmap(hint, size, PROT_READ | PROT_EXEC, MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (code == MAP_FAILED)
      return {};
    void *writable = mremap(code, 0, size, MREMAP_MAYMOVE);
    if (writable != MAP_FAILED && mprotect(writable, size, PROT_READ | PROT_WRITE) == 0)
      return {static_cast<uint8_t *>(code), static_cast<uint8_t *>(writable)};
    munmap(code, size);
    if (writable != MAP_FAILED)
      munmap(writable, size);
    return {};
  }

  void unmap(size_t size) const {
    if (code == nullptr)
      return;
    munmap(code, size);
    munmap(writable, size);
  }
};

// Never destroyed, since threads may still run traces while the process exits.
struct Area {
  std::mutex mutex;
  Views views;
  Views childViews;                         // During a fork.
  std::map<size_t, size_t> *gaps = nullptr; // Offsets and sizes, never adjacent.
  size_t used = 0;
  size_t highWater = 0;
};
constinit Area area;

// Just below the executable, where its functions, its data and the start of its heap are in reach.
void *preferredAddress() {
  constexpr uintptr_t kMargin = uintptr_t{16} << 20;
  constexpr uintptr_t kAboveFixedExecutable = uintptr_t{1} << 30;
  const uintptr_t executable = getauxval(AT_PHDR) / kMargin * kMargin;
  const bool hasRoom = executable > kAreaSize + 2 * kMargin;
  return reinterpret_cast<void *>(hasRoom ? executable - kMargin - kAreaSize
                                          : kAboveFixedExecutable);
}

size_t roundedUp(size_t size) {
  return (size + kCodeAlignment - 1) / kCodeAlignment * kCodeAlignment;
}

bool replace(uint8_t *view, uint8_t *replacement) {
  return replacement != nullptr && mremap(replacement, kAreaSize, kAreaSize,
                                          MREMAP_MAYMOVE | MREMAP_FIXED, view) != MAP_FAILED;
}

} // namespace

bool canMapCode() {
  const Views probe = Views::map(nullptr, 1);
  probe.unmap(1);
  return probe.code != nullptr;
}

bool mapCodeArea() {
  const std::scoped_lock lock(area.mutex);
  if (area.views.code != nullptr)
    return true;
  area.views = Views::map(preferredAddress(), kAreaSize);
  if (area.views.code == nullptr)
    return false;
  area.gaps = new std::map<size_t, size_t>{{0, kAreaSize}};
  registerUnwindInformation({area.views.code, kAreaSize});
  return true;
}

bool isNearCode(int64_t address) {
  constexpr uint64_t kReach = (uint64_t{1} << 31) - kAreaSize - 1;
  return address - reinterpret_cast<uint64_t>(area.views.code) + kReach < 2 * kReach;
}

size_t codeBytes() {
  const std::scoped_lock lock(area.mutex);
  return area.used;
}

std::optional<CodeBlock> CodeBlock::allocate(size_t size) {
  const size_t taken = roundedUp(size);
  const std::scoped_lock lock(area.mutex);
  for (const auto [offset, available] : *area.gaps) {
    if (available < taken)
      continue;
    area.gaps->erase(offset);
    if (available > taken)
      area.gaps->emplace(offset + taken, available - taken);
    area.used += taken;
    area.highWater = std::max(area.highWater, offset + taken);
    return CodeBlock(offset, size);
  }
  return std::nullopt;
}

CodeBlock::CodeBlock(CodeBlock &&other) noexcept
    : offset_(other.offset_), size_(std::exchange(other.size_, 0)) {}

CodeBlock::~CodeBlock() {
  if (size_ == 0)
    return;
  const std::scoped_lock lock(area.mutex);
  area.used -= roundedUp(size_);
  std::map<size_t, size_t> &gaps = *area.gaps;
  const auto absorbNext = [&](auto gap) {
    if (const auto next = gaps.find(gap->first + gap->second); next != gaps.end()) {
      gap->second += next->second;
      gaps.erase(next);
    }
  };
  const auto gap = gaps.emplace(offset_, roundedUp(size_)).first;
  absorbNext(gap);
  if (gap != gaps.begin())
    absorbNext(std::prev(gap));
}

std::span<const uint8_t> CodeBlock::code() const { return {area.views.code + offset_, size_}; }
uint8_t *CodeBlock::writable() const { return area.views.writable + offset_; }

// The copy is made before the fork, since the parent may change its code as soon as that returns.
void prepareFork() {
  area.mutex.lock();
  if (area.views.code == nullptr)
    return;
  area.childViews = Views::map(nullptr, kAreaSize);
  if (area.childViews.code != nullptr)
    std::memcpy(area.childViews.writable, area.views.writable, area.highWater);
}

void afterForkInParent() {
  std::exchange(area.childViews, {}).unmap(kAreaSize);
  area.mutex.unlock();
}

void afterForkInChild() {
  const Views copy = std::exchange(area.childViews, {});
  if (area.views.code != nullptr &&
      !(replace(area.views.code, copy.code) && replace(area.views.writable, copy.writable))) {
    std::fputs("yk: no memory for a forked process's copy of the compiled code\n", stderr);
    std::abort();
  }
  area.mutex.unlock();
}

} // namespace yk::x64
