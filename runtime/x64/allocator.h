// Register allocation, in one walk from a trace's last instruction to its first.
//
// The state says where the code after the current point expects each value. A value gets a register
// at its last use and gives it up at its definition. Taking a register from a value means loading
// the value back into it just after the current instruction; the value then has a slot too, which
// its definition will write. So nothing is stored unless it was really evicted.
//
// Exits accept a register or a slot alike. A value that only exits have asked for so far holds its
// register loosely: evicting it loads nothing, and sends those exits to its slot instead.
//
// In a loop, the invariants that fit are pinned to registers. The others are treated like
// constants: they live in memory, and are loaded just before each run of uses.
#pragma once

#include "x64/assembler.h"
#include "x64/lifetimes.h"

#include <queue>

namespace yk::x64 {

class Allocator {
public:
  // Where the code after a definition expects the value.
  struct Homes {
    Reg reg = kNoReg;
    int32_t slot = 0; // An offset from FrameBase, or zero.

    void addMovesFrom(const Operand &source, std::vector<Move> &moves) const;
  };

  Allocator(const Program &program, uint32_t frameSize, Assembler &assembler);

  // Moves to an earlier instruction, and keeps its operands' registers from being taken.
  void begin(Position position);
  // Once its code is emitted: loads those operands that no earlier instruction has a use for.
  void end();

  // Ends the value's life. With `needsRegister`, finds it one even if later code reads none.
  Homes define(Reg value, bool needsRegister);
  // Keeps registers from the current instruction's operands.
  void lock(RegSet regs) { locked_ |= regs; }
  void unlock(RegSet regs) { locked_ &= ~regs; }
  // Empties `regs`, without moving anything into `spared`.
  void clobber(RegSet regs, Reg spared);

  // A register that holds the value.
  Reg use(Reg value, Reg preferred = kNoReg);
  // A register if a good one is free; or else memory, or an immediate for a constant.
  Operand locate(Reg value, Reg preferred = kNoReg);
  // The same, but evicts another value if that keeps this one out of memory.
  Operand useAnywhere(Reg value, Reg preferred);
  // Whether `a` is the better one to overwrite in place with a result in `reg`.
  [[nodiscard]] bool isBetterOverwritten(Reg a, Reg b, Reg reg) const;
  // Whether locate() would give just this register.
  bool wouldTake(Reg value, Reg reg);

  void recordExit(ir::ExitId exit, RegSet allowed);
  void beginLoop();
  // At the head: gives the moves of the back edge, and returns where each phi is expected.
  std::vector<Homes> endLoop(std::vector<Move> &backEdge);
  void loadUnusedInvariants();

  [[nodiscard]] uint32_t frameSize() const { return frameSize_; }
  std::vector<Location> takeLocations(); // One for each of Program::exitValues.

private:
  static constexpr uint32_t kNoEntry = ~uint32_t{0};

  struct State {
    Homes homes;
    uint32_t looseEntries = kNoEntry; // A chain of the locations that name a loosely held register.
    bool isLoose = false;
    bool startsInMemory = false; // A constant, or an input in its parent's slot.
  };
  struct Slot {
    Position busyFrom;
    int32_t offset;
    bool operator<(const Slot &other) const { return busyFrom < other.busyFrom; }
  };

  [[nodiscard]] bool livesInMemory(Reg value) const;
  [[nodiscard]] RegSet freeFor(Reg value) const;
  RegSet survivors(Reg value);
  Reg choose(Reg value, RegSet candidates, Reg preferred);
  Reg chooseIfWorthwhile(Reg value, Reg preferred);
  Reg makeRoom(Reg value);
  void assign(Reg value, Reg reg);
  void release(Reg value);
  void evict(Reg value);
  void loadIfFirstUse(Reg value);
  int32_t slotOf(Reg value, Position until);
  Operand memoryOf(Reg value);
  void record(uint32_t entry, Reg value, RegSet allowed);
  void wantInputRegisters();
  void placeNextValue(size_t phiIndex);

  const Program &program_;
  Assembler &assembler_;
  Lifetimes lifetimes_;
  std::vector<State> states_;
  std::array<Reg, kMachineRegs> holders_{};
  // Until when an input or a phi would like each register for itself.
  std::array<Position, kMachineRegs> wantedUntil_{};
  RegSet free_ = kGprs | kXmms;
  RegSet pinned_ = 0;
  RegSet locked_ = 0;
  Position now_ = 0;
  bool inLoop_ = false;
  std::priority_queue<Slot> slots_;
  uint32_t frameSize_;
  std::vector<Location> locations_; // Of the exits' values, then of the phis' next values.
  std::vector<uint32_t> nextLooseEntry_;
};

} // namespace yk::x64
