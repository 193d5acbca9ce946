// Turns IR values into machine operands, folding constants, addresses and loads into their users.
//
// Selection walks the trace backwards. Asking for a value's register marks the value as needed, so
// an instruction that every user has folded away is never selected.
#pragma once

#include "x64/program.h"
#include "x64/uses.h"

#include <unordered_map>

namespace yk::x64 {

// The width at which arithmetic on a type is done.
constexpr uint8_t widthOf(ir::Type type) { return ir::bitsOf(type) == 64 ? 8 : 4; }

class Operands {
public:
  Operands(const CompileRequest &request, const Uses &uses, Program &program);

  // Says which instruction the operands that follow are for.
  void setUser(ir::Ref user) { user_ = user; }
  [[nodiscard]] ir::Ref user() const { return user_; }

  [[nodiscard]] bool isNeeded(ir::Ref ref) const { return info_[ir::indexOf(ref)].needed; }
  [[nodiscard]] bool wasFolded(ir::Ref load) const { return info_[ir::indexOf(load)].folded; }
  [[nodiscard]] static Reg resultOf(ir::Ref ref) { return kMachineRegs + ir::indexOf(ref); }
  // For a product that takes two scalings: the register, if one is wanted, that holds the first.
  [[nodiscard]] Reg partlyScaled(ir::Ref ref) const { return info_[ir::indexOf(ref)].partlyScaled; }

  Reg temporary(bool isFloat = false);
  Reg constant(int64_t bits, bool isFloat = false);
  Reg value(ir::Ref ref);

  // A constant's value, sign-extended.
  [[nodiscard]] std::optional<int64_t> constantOf(ir::Ref ref) const;
  [[nodiscard]] std::optional<int64_t> immediateOf(ir::Ref ref) const;
  [[nodiscard]] bool isFoldableLoad(ir::Ref ref) const { return uses_.canDelay(ref, user_); }
  [[nodiscard]] bool isScaled(ir::Ref ref) const { return scalingOf(ref).has_value(); }

  Operand inRegister(ir::Ref ref, uint8_t size) { return Operand::inRegister(value(ref), size); }
  Operand anywhere(ir::Ref ref, uint8_t size = 8) { return Operand::anywhere(value(ref), size); }
  Operand registerOrMemory(ir::Ref ref, uint8_t size);
  Operand immediateOrOther(ir::Ref ref, uint8_t size);
  // The memory that a load or a store touches.
  Operand memoryOf(const ir::Inst &access, uint8_t size);
  // For lea.
  Operand sum(ir::Ref a, ir::Ref b, int64_t offset);
  Operand firstScaling(ir::Ref ref);

private:
  struct Scaling {
    int first;
    int scale;
  };
  struct Info {
    ir::Ref source; // Itself, or the value whose register it shares.
    Reg partlyScaled = kNoReg;
    bool isFrame = false;
    bool needed = false;
    bool folded = false;
  };

  [[nodiscard]] std::optional<Scaling> scalingOf(ir::Ref ref) const;
  [[nodiscard]] bool isZeroExtended(ir::Ref ref) const;
  [[nodiscard]] bool isFreeCast(const ir::Inst &inst) const;
  ir::Ref withoutOffset(ir::Ref ref, int64_t scale, int64_t &offset) const;

  const ir::Trace &trace_;
  const Uses &uses_;
  Program &program_;
  std::vector<Info> info_;
  std::array<std::unordered_map<int64_t, Reg>, 2> constants_; // Integers, then floats.
  ir::Ref user_ = ir::Ref::None;
};

} // namespace yk::x64
