// The program's twins and their IR, read in place from the modules that are loaded.
#pragma once

#include "deopt/saved_frame.h"
#include "format/protocol.h"
#include "ir/trace.h"

#include <atomic>
#include <forward_list>
#include <span>
#include <string>

namespace yk {

struct Unit;

// What a call may do, in terms of regions and of the callee's parameters.
struct CallSummary {
  ir::Effects effects;
  uint64_t readsParameters = 0;
  uint64_t writesParameters = 0;
  bool mayThrow = false;
  bool mayInvalidate = false;
};

class Function {
public:
  Function(const Unit &unit, const format::Function &ir);

  [[nodiscard]] const format::Function &ir() const { return *ir_; }
  [[nodiscard]] bool has(uint32_t flags) const { return (ir_->flags & flags) != 0; }
  [[nodiscard]] const char *name() const;
  [[nodiscard]] const void *address() const;
  [[nodiscard]] format::Twin twin() const { return twin_; }

  [[nodiscard]] const format::Block &block(uint32_t index) const { return blocks_[index]; }
  [[nodiscard]] std::span<const format::Instruction> instructions(uint32_t block) const;
  [[nodiscard]] const format::Instruction &terminator(uint32_t block) const {
    return instructions(block).back();
  }
  [[nodiscard]] std::span<const uint32_t> successors(uint32_t block) const;
  [[nodiscard]] std::span<const format::LiveSlot> stackmap(uint32_t block) const;
  [[nodiscard]] std::span<const format::Operand> operands(format::Range range) const;
  // The value of an operand that is not a variable.
  [[nodiscard]] uint64_t constant(const format::Operand &operand) const;
  [[nodiscard]] const void *symbol(uint32_t index) const;
  // The twin that a call to `target` reaches, or null.
  [[nodiscard]] const Function *calleeOf(const format::Instruction &call, uint64_t target) const;
  // "file:line", or the function's name.
  [[nodiscard]] std::string positionOf(const format::Instruction &instruction) const;

  mutable std::optional<CallSummary> summary; // Under the lock in call_effects.cpp.
  mutable std::vector<std::forward_list<SavedFrame>> savedFrames; // By block; see share().

private:
  const Unit *unit_;
  const format::Function *ir_;
  const format::Block *blocks_;
  format::Twin twin_;
};

// One module's tables.
struct Unit {
  explicit Unit(const format::Module &module);

  const format::Block *blocks;
  const format::Instruction *instructions;
  const format::Operand *operands;
  const uint32_t *successors;
  const uint64_t *constants;
  const format::Position *positions;
  const char *strings;
  const format::LiveSlot *stackmaps;
  const void *const *symbols;
  std::vector<Function> functions;
  mutable std::atomic<bool> reached = false; // A trace may depend on it.
};

inline std::span<const format::Instruction> Function::instructions(uint32_t block) const {
  const format::Range range = blocks_[block].instructions;
  return {unit_->instructions + range.first, range.count};
}
inline std::span<const uint32_t> Function::successors(uint32_t block) const {
  const format::Range range = blocks_[block].successors;
  return {unit_->successors + range.first, range.count};
}
inline std::span<const format::LiveSlot> Function::stackmap(uint32_t block) const {
  const format::Range range = blocks_[block].stackmap;
  return {unit_->stackmaps + range.first, range.count};
}
inline std::span<const format::Operand> Function::operands(format::Range range) const {
  return {unit_->operands + range.first, range.count};
}
inline const void *Function::symbol(uint32_t index) const { return unit_->symbols[index]; }
inline uint64_t Function::constant(const format::Operand &operand) const {
  return operand.kind == format::Operand::Kind::Constant
             ? unit_->constants[operand.index]
             : reinterpret_cast<uint64_t>(symbol(operand.index));
}

inline bool isSetJump(const format::Instruction &instruction) {
  return instruction.kind == format::Kind::Call && (instruction.flags & format::kSetJump) != 0;
}

// Whether it is a plain call to `function`, whose declaration the compiler has recognised.
bool isLibraryCall(const format::Instruction &call, uint64_t target, auto *function,
                   uint32_t arguments) {
  return target == reinterpret_cast<uint64_t>(function) && call.operands.count == arguments + 1 &&
         (call.flags & (format::kAlwaysReturns | format::kTailCall)) == format::kAlwaysReturns;
}

// A control point in the interpreter's code.
struct Site {
  const Function *function = nullptr;
  uint32_t block = 0;

  bool operator==(const Site &) const = default;
  [[nodiscard]] const format::Instruction &instruction() const {
    return function->terminator(block);
  }
  [[nodiscard]] bool isWaypoint() const { return (instruction().flags & format::kWaypoint) != 0; }
  [[nodiscard]] uint32_t next() const { return function->successors(block)[0]; }
  [[nodiscard]] std::span<const format::LiveSlot> liveSlots() const {
    return function->stackmap(next());
  }
};

namespace program {

void add(format::Module &module);
// Whether a trace may depend on the module.
bool isReached(const format::Module &module);
void remove(format::Module &module);
// Null if the runtime cannot read the module.
const Unit *open(format::Module &module);
std::vector<const Function *> allFunctions();
// Whether `address` is among the executable's constants, which last as long as it does.
bool isConstantData(uint64_t address);

void lockForFork();
void unlockAfterFork();

} // namespace program

// What `call`, in `caller`, may do if it is not inlined. `callee` may be null.
CallSummary summariseCall(const format::Instruction &call, const Function *callee);

// A function's IR as text.
std::string print(const Function &function);

} // namespace yk
