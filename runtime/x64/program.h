// Machine instructions over virtual registers: what selection hands to register allocation.
//
// Each virtual register is written once. Its bits above its IR type may be dirty, but an I1 is 0
// or 1.
#pragma once

#include "x64/backend.h"
#include "x64/registers.h"

#include <Zydis/Zydis.h>

namespace yk::x64 {

// A test of the flags. The first sixteen are numbered as they are encoded.
enum class Flag : uint8_t {
  Overflow,
  NoOverflow,
  Below,
  AboveOrEqual,
  Equal,
  NotEqual,
  BelowOrEqual,
  Above,
  Sign,
  NoSign,
  Parity,
  NoParity,
  Less,
  GreaterOrEqual,
  LessOrEqual,
  Greater,
  NotEqualOrParity, // Takes two jumps.
  Always,
};
constexpr Flag negated(Flag flag) { return static_cast<Flag>(static_cast<uint8_t>(flag) ^ 1); }

constexpr bool fitsInt32(int64_t value) { return value == static_cast<int32_t>(value); }

struct Operand {
  enum class Kind : uint8_t {
    None,
    Register,
    Anywhere, // `reg`, or the memory where its value is kept.
    Immediate,
    Memory,      // [reg + index * scale + value]
    Near,        // At the address `value`, which rip can reach.
    Pool,        // A word beside the code that holds `value`.
    Invalidated, // The byte that Code::invalidate sets.
  };

  Kind kind = Kind::None;
  uint8_t size = 8; // In bytes.
  uint8_t scale = 0;
  Reg reg = kNoReg;
  Reg index = kNoReg;
  int64_t value = 0;

  static Operand inRegister(Reg reg, uint8_t size = 8) {
    return {.kind = Kind::Register, .size = size, .reg = reg};
  }
  static Operand anywhere(Reg reg, uint8_t size = 8) {
    return {.kind = Kind::Anywhere, .size = size, .reg = reg};
  }
  static Operand immediate(int64_t value) { return {.kind = Kind::Immediate, .value = value}; }
  static Operand memory(Reg base, int64_t offset) {
    return {.kind = Kind::Memory, .reg = base, .value = offset};
  }
  static Operand indexed(Reg base, Reg index, uint8_t scale, int64_t offset = 0) {
    return {.kind = Kind::Memory, .scale = scale, .reg = base, .index = index, .value = offset};
  }
  static Operand pooled(int64_t value) { return {.kind = Kind::Pool, .value = value}; }
  static Operand at(Location location) {
    switch (location.kind) {
    case Location::Kind::Gpr:
      return inRegister(location.index);
    case Location::Kind::Xmm:
      return inRegister(kXmm0 + location.index);
    case Location::Kind::Frame:
      return memory(kRbp, location.index);
    default:
      return inRegister(kRbp);
    }
  }

  [[nodiscard]] Operand sized(uint8_t bytes) const {
    Operand copy = *this;
    copy.size = bytes;
    return copy;
  }
  [[nodiscard]] bool isRegister() const { return kind == Kind::Register; }
  [[nodiscard]] bool isImmediate() const { return kind == Kind::Immediate; }
  [[nodiscard]] bool isValue() const { return isRegister() || kind == Kind::Anywhere; }

  auto operator<=>(const Operand &) const = default;
};

// How an instruction treats its operands. The forms up to VariadicCall write the first.
enum class Form : uint8_t {
  Define,
  Zero,         // Clobbers the flags.
  Update,       // The first starts as a copy of the second, which the machine does not see.
  Commutative,  // An Update whose sources may change places.
  Sum,          // A commutative addition whose flags are unused, so that lea will do.
  WideLow,      // The second goes in rax, and the result is in rax.
  WideHigh,     // The second goes in rax, and the result is in rdx.
  Call,         // The result or nothing, the callee, the arguments.
  VariadicCall, //
  Use,
  Guard,   // A comparison, if there is a mnemonic, then a jump to the exit on `flag`.
  Entry,   // Defines the inputs.
  Loop,    // Defines the phis, from its operands.
  Repeat,  // Gives the phis their next values.
  Restart, // The outputs.
  Jump,    // The cell, the outputs.
  Comment, // Its index.
};
constexpr bool writesFirst(Form form) { return form <= Form::VariadicCall; }
constexpr bool isUpdate(Form form) { return form >= Form::Update && form <= Form::Sum; }
constexpr bool isWide(Form form) { return form == Form::WideLow || form == Form::WideHigh; }
constexpr bool isCall(Form form) { return form == Form::Call || form == Form::VariadicCall; }

struct Slice {
  uint32_t first = 0;
  uint32_t count = 0;

  template <class Vector> auto of(Vector &all) const {
    return std::span(all).subspan(first, count);
  }
};

struct Instr {
  Form form;
  Flag flag = Flag::Always;
  ZydisMnemonic mnemonic = ZYDIS_MNEMONIC_INVALID;
  ir::ExitId exit = ir::ExitId::None;
  Slice operands{};
};

struct Program {
  struct Value {
    bool isFloat = false;
    bool isConstant = false;
    int64_t bits = 0;
  };
  struct Input {
    Reg reg;
    Operand place;
  };

  std::vector<Instr> instrs; // Entry comes first.
  std::vector<Operand> operands;
  std::vector<Value> values; // By register.
  std::vector<Input> inputs;
  std::vector<Reg> phis;
  std::vector<Slice> exits; // By ir::ExitId, of exitValues.
  std::vector<Reg> exitValues;

  [[nodiscard]] std::span<const Operand> operandsOf(const Instr &instr) const {
    return instr.operands.of(operands);
  }
  [[nodiscard]] std::span<const Operand> sourcesOf(const Instr &instr) const {
    return operandsOf(instr).subspan(writesFirst(instr.form) ? 1 : 0);
  }
  [[nodiscard]] RegSet classOf(Reg reg) const { return values[reg].isFloat ? kXmms : kGprs; }

  // Visits each virtual register that the instruction reads in line, with the operand it is in.
  template <class Visit> void forEachUse(const Instr &instr, Visit visit) const {
    for (const Operand &operand : sourcesOf(instr))
      for (const Reg reg : {operand.reg, operand.index})
        if (reg != kNoReg && reg >= kMachineRegs)
          visit(reg, operand);
  }
};

// Drops dead code and chooses instructions.
Program select(const CompileRequest &request);

} // namespace yk::x64
