// What the register allocator, walking backwards, needs to know of the code that it has yet to see.
#pragma once

#include "x64/program.h"

namespace yk::x64 {

// The index of an instruction in a Program.
using Position = uint32_t;

struct Lifetime {
  Position defined = 0; // Constants count as defined on entry.
  Position last = 0;    // Of its uses, in line or by exits.
  uint32_t latestUse = 0;
  Reg hint = kNoReg;          // Where its definition would rather put it.
  Reg next = kNoReg;          // For a phi: the next value, if the two can share a slot.
  bool arrivesAtHint = false; // It is an input or a phi, which any other register costs a move.
  bool isCarried = false;     // It is a phi that the loop computes with, or the next value of one.
  bool sharesSlot = false;    // It is some phi's `next`.
};

class Lifetimes {
public:
  explicit Lifetimes(const Program &program);

  Lifetime &operator[](Reg value) { return lifetimes_[value]; }
  const Lifetime &operator[](Reg value) const { return lifetimes_[value]; }
  [[nodiscard]] Position loop() const { return loop_; } // Zero if there is none.

  // The latest use in line before `now`, or else the definition. `now` never grows between calls.
  Position previousUse(Reg value, Position now);
  // The registers that instructions strictly between the two positions destroy.
  [[nodiscard]] RegSet clobberedBetween(Position from, Position to) const;

  // The values from before the loop that should keep a register all through it, and the registers.
  [[nodiscard]] std::vector<std::pair<Reg, Reg>> chooseInvariants() const;

private:
  struct Use {
    Position position;
    uint32_t previous;
  };
  struct Clobbers { // The latest of each before some position.
    Position call = 0;
    Position wide = 0;
  };

  void scan(Position position);
  void hintFromSources(const Instr &instr, Position position);
  void linkPhis();
  [[nodiscard]] int spareRegisters(RegSet kind) const;

  const Program &program_;
  std::vector<Lifetime> lifetimes_;
  std::vector<Use> uses_; // The first ends every chain.
  std::vector<Clobbers> clobbers_;
  Position loop_ = 0;
};

} // namespace yk::x64
