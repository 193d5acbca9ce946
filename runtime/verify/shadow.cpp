// Shadow memory: how this thread's traces have lately touched each byte.
//
// Freed memory may be reused in another region, and the interpreter and opaque calls change memory
// unseen. So the shadow covers only a stretch of traced code that nothing else has interrupted,
// which is also where the optimiser leans on regions and yk_dead the most. It is a direct-mapped
// cache, and forgetting an entry can only hide a fault, never invent one.
#include "verify/checks.h"

#include "control/runtime.h"
#include "ir/syntax.h"

#include <algorithm>
#include <bit>
#include <pthread.h>
#include <utility>

namespace yk::verify {

namespace {

constexpr uint64_t kWordBytes = 8;
constexpr size_t kWords = 1024;

struct LastStore {
  const Function *function = nullptr;
  Hint instruction = nullptr;
  ir::TypeClass typeClass = ir::TypeClass::Any;
};

struct Byte {
  const Function *function = nullptr; // With `instruction`, who marked it or declared it dead.
  Hint instruction = nullptr;
  uint16_t field = ir::Access::kAnyField;
  uint8_t region = ir::kAnyRegion;
  bool isWritten = false;
  bool isDead = false;
  LastStore stored;
};

struct Word {
  uint64_t index = 0;
  uint64_t stretch = 0;
  std::array<Byte, kWordBytes> bytes;
};

struct Shadow {
  std::array<Word, kWords> words;
  uint64_t stretch = 1;
  uint64_t frameBase = 0;
  std::optional<uint64_t> repeating; // The root that is jumping back to its own start.

  Byte &at(uint64_t address) {
    const uint64_t index = address / kWordBytes;
    Word &word = words[(index ^ index / kWords) % kWords];
    if (word.index != index || word.stretch != stretch)
      word = {.index = index, .stretch = stretch};
    return word.bytes[address % kWordBytes];
  }
};

Shadow &shadow() {
  static const pthread_key_t key = [] {
    pthread_key_t made{};
    pthread_key_create(&made, [](void *old) { delete static_cast<Shadow *>(old); });
    return made;
  }();
  auto *mine = static_cast<Shadow *>(pthread_getspecific(key));
  if (mine == nullptr) {
    const InsideRuntime inside;
    const KeepErrno keep;
    mine = new Shadow;
    pthread_setspecific(key, mine);
  }
  return *mine;
}

std::string describeMark(const Byte &byte) {
  return "region " + std::to_string(byte.region) +
         (byte.field == ir::Access::kAnyField
              ? ""
              : " (byte " + std::to_string(byte.field) + " of an object)");
}

bool contradicts(const Byte &before, const Byte &now) {
  const bool areFields = std::max(before.field, now.field) != ir::Access::kAnyField;
  return before.region != now.region || (areFields && before.field != now.field);
}

void mark(Byte &byte, const Byte &now, uint64_t address) {
  if (byte.region == ir::kAnyRegion)
    byte = now;
  else if (!contradicts(byte, now))
    byte.isWritten |= now.isWritten;
  else if (byte.isWritten || now.isWritten)
    fail(now.function, now.instruction,
         describe(address) + " is in " + describeMark(now) + " here, but in " + describeMark(byte) +
             " at " + describe(byte.function, byte.instruction));
}

// C forbids this, but a compiler seldom sees both accesses at once, as a trace does.
void checkType(const LastStore &stored, const Function *function, Hint load, ir::TypeClass loaded,
               uint64_t address) {
  if (mayShareMemory(loaded, stored.typeClass))
    return;
  const auto nameOf = [](ir::TypeClass type) {
    return std::string(ir::kTypeClassNames[static_cast<size_t>(type)]);
  };
  fail(function, load,
       describe(address) + " is read as " + nameOf(loaded) + ", but was written as " +
           nameOf(stored.typeClass) + " at " + describe(stored.function, stored.instruction) +
           "; build with -fno-strict-aliasing");
}

} // namespace

void forgetAll(uint64_t frameBase) {
  Shadow &all = shadow();
  ++all.stretch;
  all.frameBase = frameBase;
}

void enterRoot(uint64_t traceId, uint64_t frameBase) {
  if (std::exchange(shadow().repeating, std::nullopt) != traceId)
    forgetAll(frameBase);
}

void repeatRoot(uint64_t traceId) { shadow().repeating = traceId; }

void markDead(const Function *function, Hint hint, uint64_t address, uint64_t size) {
  Shadow &all = shadow();
  if (size > kWords * kWordBytes) {
    ++all.stretch;
    return;
  }
  for (uint64_t i = 0; i < size; ++i)
    all.at(address + i) = {.function = function, .instruction = hint, .isDead = true};
}

uint64_t touch(const Function *function, Hint access, uint64_t address, uint64_t what) {
  Shadow &all = shadow();
  // Inlined functions' locals take turns in the trace's frame.
  if (address >= reinterpret_cast<uint64_t>(__builtin_frame_address(0)) && address < all.frameBase)
    return 0;
  const auto [where, size, isStore] = std::bit_cast<Access>(what);
  const bool isMarked = where.region != ir::kAnyRegion && where.region <= ir::kLastUserRegion;
  bool isAllDead = true;
  for (uint16_t i = 0; i < size; ++i) {
    Byte &byte = all.at(address + i);
    byte.isDead &= isStore == 0;
    isAllDead &= byte.isDead;
    const uint16_t field = where.field == ir::Access::kAnyField ? where.field : where.field + i;
    if (isMarked && !byte.isDead)
      mark(byte, {function, access, field, where.region, isStore != 0, false, byte.stored},
           address + i);
    if (isStore != 0)
      byte.stored = {function, access, where.typeClass};
    else
      checkType(byte.stored, function, access, where.typeClass, address);
  }
  return isAllDead ? address : 0;
}

void checkNotDead(const Function *function, Hint use, uint64_t token, uint64_t value) {
  if (token == 0)
    return;
  const Byte &byte = shadow().at(token);
  if (byte.isDead)
    fail(function, use,
         "the value " + describe(value) + " is used, but " + describe(token) +
             " was passed to yk_dead at " + describe(byte.function, byte.instruction));
}

} // namespace yk::verify
