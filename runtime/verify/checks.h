// What traces call under YKD_VERIFY=1. A check that fails stops the program.
//
// A hint is named by its function and its instruction, which traces pass as two words.
#pragma once

#include "control/traces.h"

namespace yk::verify {

using Hint = const format::Instruction *;

// A stable load or an idempotent call has been made again.
void checkUnchanged(const Function *function, Hint hint, const CompiledTrace *trace,
                    uint64_t folded, uint64_t actual);
void checkAllocated(const Function *function, Hint call, uint64_t object);
// `address` came from a pointer that is older than the fresh `object`.
void checkOutside(const Function *function, Hint access, uint64_t address, uint64_t size,
                  uint64_t object, uint64_t objectSize);
void checkNotJumpBuffer(const Function *function, Hint read, uint64_t address, uint64_t buffer);

// These keep the shadow memory: see shadow.cpp.
void enterRoot(uint64_t traceId, uint64_t frameBase);
void repeatRoot(uint64_t traceId);
void forgetAll(uint64_t frameBase);
void markDead(const Function *function, Hint hint, uint64_t address, uint64_t size);
// `what` is an Access, as a word. For a load of dead bytes, gives a token for checkNotDead.
uint64_t touch(const Function *function, Hint access, uint64_t address, uint64_t what);
// The trace is computing with a loaded `value`, and not merely copying it.
void checkNotDead(const Function *function, Hint use, uint64_t token, uint64_t value);

struct Access {
  ir::Access where;
  uint16_t size;
  uint16_t isStore;
};

// The runtime calls these two itself.
void checkNotDropped(const YkLocation &location, Site usedAt);
// Keeps an anchor that is being dropped for ever, to catch a later use. It needs the lock.
void keepDropped(const std::shared_ptr<Anchor> &anchor);

// For shadow.cpp.
std::string describe(const Function *function, Hint instruction);
std::string describe(uint64_t value);
[[noreturn]] void fail(const Function *function, Hint instruction, const std::string &what);

} // namespace yk::verify
