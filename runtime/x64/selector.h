// Instruction selection: select.cpp has the walk and most operations, conditions.cpp the flags.
#pragma once

#include "x64/operands.h"

namespace yk::x64 {

class Selector {
public:
  explicit Selector(const CompileRequest &request);
  Program run();

private:
  // A comparison yet to be emitted, or none if the flags are set already, and how to read it.
  struct Test {
    Flag flag;
    ZydisMnemonic mnemonic = ZYDIS_MNEMONIC_INVALID;
    Operand left{};
    Operand right{};
  };

  Instr &emit(Form form, ZydisMnemonic mnemonic, std::initializer_list<Operand> operands);
  void append(const Operand &operand); // To the latest instruction.
  void attachExit(ir::ExitId exit);
  Operand newRegister(uint8_t size) { return Operand::inRegister(operands_.temporary(), size); }
  Operand newXmm() { return Operand::inRegister(operands_.temporary(true)); }
  [[nodiscard]] ir::Type typeOf(ir::Ref ref) const { return trace_[ref].type; }
  // Orders a commutative operation's operands so that a constant or a load comes second.
  [[nodiscard]] std::pair<ir::Ref, ir::Ref> commuted(const ir::Inst &inst) const;

  void selectInst(const ir::Inst &inst, const Operand &result);
  void selectControl(const ir::Inst &inst);
  void selectAdd(const ir::Inst &inst, const Operand &result);
  void selectSub(const ir::Inst &inst, const Operand &result);
  void selectMul(const ir::Inst &inst, const Operand &result);
  void selectImul(const ir::Inst &inst, const Operand &result);
  bool selectLowBits(ir::Ref value, ir::Ref mask, const Operand &result);
  void selectAnd(const ir::Inst &inst, const Operand &result);
  void selectCommutative(ZydisMnemonic mnemonic, const ir::Inst &inst, const Operand &result);
  void selectWide(const ir::Inst &inst, const Operand &result);
  void selectShift(const ir::Inst &inst, const Operand &result);
  void selectRotate(const ir::Inst &inst, const Operand &result);
  void selectCast(const ir::Inst &inst, const Operand &result);
  void selectFloat(const ir::Inst &inst, const Operand &result);
  void selectStore(const ir::Inst &inst);
  void selectCall(const ir::Inst &inst, const Operand &result);
  void extend(const Operand &result, const Operand &source, bool isSigned);
  Operand widened(ir::Ref ref, bool isSigned);

  void selectGuard(const ir::Inst &inst);
  void selectBoolean(const ir::Inst &inst, const Operand &result);
  void selectChoice(const ir::Inst &inst, const Operand &result);
  void selectFloatChoice(const ir::Inst &inst, const Operand &result);
  Operand floatMask(const ir::Inst &compare);
  Flag setFlags(const Test &test);
  Test testThat(ir::Ref condition, bool value, bool isForJump);
  Test testOf(const ir::Inst &inst);
  Test testOverflow(const ir::Inst &inst);
  Test compareFloats(const ir::Inst &inst);
  Test compareIntegers(const ir::Inst &inst);
  Test compareWithConstant(Flag flag, ir::Ref ref, uint64_t bits);
  Test testBits(Flag flag, const ir::Inst &conjunction);
  [[nodiscard]] bool canFold(ir::Ref ref) const {
    return uses_.onSameSideOfLoop(ref, operands_.user());
  }

  const CompileRequest &request_;
  const ir::Trace &trace_;
  Program program_;
  Uses uses_;
  Operands operands_;
  std::vector<ir::Ref> phis_;
};

} // namespace yk::x64
