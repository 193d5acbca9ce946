// Selects whatever goes through the flags. A comparison is done again at each guard or choice that
// uses it, and becomes a value only if something else does.
#include "x64/selector.h"

namespace yk::x64 {

using namespace ir;

namespace {

constexpr std::array kSetByFlag{
    ZYDIS_MNEMONIC_SETO, ZYDIS_MNEMONIC_SETNO, ZYDIS_MNEMONIC_SETB,  ZYDIS_MNEMONIC_SETNB,
    ZYDIS_MNEMONIC_SETZ, ZYDIS_MNEMONIC_SETNZ, ZYDIS_MNEMONIC_SETBE, ZYDIS_MNEMONIC_SETNBE,
    ZYDIS_MNEMONIC_SETS, ZYDIS_MNEMONIC_SETNS, ZYDIS_MNEMONIC_SETP,  ZYDIS_MNEMONIC_SETNP,
    ZYDIS_MNEMONIC_SETL, ZYDIS_MNEMONIC_SETNL, ZYDIS_MNEMONIC_SETLE, ZYDIS_MNEMONIC_SETNLE};
constexpr std::array kMoveByFlag{
    ZYDIS_MNEMONIC_CMOVO, ZYDIS_MNEMONIC_CMOVNO, ZYDIS_MNEMONIC_CMOVB,  ZYDIS_MNEMONIC_CMOVNB,
    ZYDIS_MNEMONIC_CMOVZ, ZYDIS_MNEMONIC_CMOVNZ, ZYDIS_MNEMONIC_CMOVBE, ZYDIS_MNEMONIC_CMOVNBE,
    ZYDIS_MNEMONIC_CMOVS, ZYDIS_MNEMONIC_CMOVNS, ZYDIS_MNEMONIC_CMOVP,  ZYDIS_MNEMONIC_CMOVNP,
    ZYDIS_MNEMONIC_CMOVL, ZYDIS_MNEMONIC_CMOVNL, ZYDIS_MNEMONIC_CMOVLE, ZYDIS_MNEMONIC_CMOVNLE};

// By Cond: the flag after comparing a with b, the flag after comparing b with a, and vcmpsd's code.
constexpr std::array kFlagByCond{Flag::Equal,       Flag::NotEqual, Flag::Less,
                                 Flag::LessOrEqual, Flag::Below,    Flag::BelowOrEqual};
constexpr std::array kMirroredFlagByCond{Flag::Equal,          Flag::NotEqual, Flag::Greater,
                                         Flag::GreaterOrEqual, Flag::Above,    Flag::AboveOrEqual};
constexpr std::array<uint8_t, 7> kPredicateByCond{0, 4, 1, 2, 1, 2, 3};

Flag asUnsigned(Flag flag) {
  switch (flag) {
  case Flag::Less:
    return Flag::Below;
  case Flag::LessOrEqual:
    return Flag::BelowOrEqual;
  case Flag::Greater:
    return Flag::Above;
  case Flag::GreaterOrEqual:
    return Flag::AboveOrEqual;
  default:
    return flag;
  }
}

bool isFloatCompare(const Trace &trace, const Inst &inst) {
  return inst.op == Op::Cmp && isFloat(trace[inst.a].type);
}

// Whether no single flag gives the answer: floats are equal if zero is set and parity is not.
bool needsTwoFlags(const Trace &trace, const Inst &inst) {
  return isFloatCompare(trace, inst) && inst.a != inst.b &&
         (inst.cond == Cond::Eq || inst.cond == Cond::Ne);
}

} // namespace

void Selector::selectGuard(const Inst &inst) {
  const Test fails = typeOf(inst.a) == Type::I1
                         ? testThat(inst.a, (inst.imm & 1) == 0, true)
                         : compareWithConstant(Flag::NotEqual, inst.a, inst.imm);
  emit(Form::Guard, fails.mnemonic, {}).flag = fails.flag;
  if (fails.mnemonic != ZYDIS_MNEMONIC_INVALID) {
    append(fails.left);
    append(fails.right);
  }
  attachExit(inst.exit);
}

Flag Selector::setFlags(const Test &test) {
  if (test.mnemonic != ZYDIS_MNEMONIC_INVALID)
    emit(Form::Use, test.mnemonic, {test.left, test.right});
  return test.flag;
}

void Selector::selectBoolean(const Inst &inst, const Operand &result) {
  const Operand start = newRegister(4);
  if (needsTwoFlags(trace_, inst)) {
    emit(Form::Define, ZYDIS_MNEMONIC_VMOVD, {start, floatMask(inst)});
    emit(Form::Update, ZYDIS_MNEMONIC_AND, {result, start, Operand::immediate(1)});
    return;
  }
  emit(Form::Zero, ZYDIS_MNEMONIC_XOR, {start});
  const Flag flag = setFlags(testOf(inst));
  emit(Form::Update, kSetByFlag[static_cast<size_t>(flag)], {result.sized(1), start});
}

void Selector::selectChoice(const Inst &inst, const Operand &result) {
  // The copy can make a constant for nothing, and is free if it is from the phi being updated.
  const bool startsAsB = trace_.isConst(inst.b) || trace_[inst.b].op == Op::Phi;
  const Flag flag = setFlags(testThat(inst.a, !startsAsB, false));
  emit(Form::Update, kMoveByFlag[static_cast<size_t>(flag)],
       {result, operands_.anywhere(startsAsB ? inst.b : inst.c),
        operands_.anywhere(startsAsB ? inst.c : inst.b, result.size)});
}

void Selector::selectFloatChoice(const Inst &inst, const Operand &result) {
  const Inst &condition = trace_[inst.a];
  Operand mask;
  if (isFloatCompare(trace_, condition) && typeOf(condition.a) == inst.type && canFold(inst.a)) {
    mask = floatMask(condition);
  } else {
    const Operand bits = newRegister(8);
    mask = newXmm();
    emit(Form::Update, ZYDIS_MNEMONIC_NEG, {bits, operands_.anywhere(inst.a)});
    emit(Form::Define, ZYDIS_MNEMONIC_VMOVQ, {mask, bits});
  }
  emit(Form::Define, inst.type == Type::F32 ? ZYDIS_MNEMONIC_VBLENDVPS : ZYDIS_MNEMONIC_VBLENDVPD,
       {result, operands_.inRegister(inst.c, 8), operands_.inRegister(inst.b, 8), mask});
}

// All ones if the comparison holds.
Operand Selector::floatMask(const Inst &compare) {
  const uint8_t size = bytesOf(typeOf(compare.a));
  const Operand mask = newXmm();
  emit(Form::Define, size == 4 ? ZYDIS_MNEMONIC_VCMPSS : ZYDIS_MNEMONIC_VCMPSD,
       {mask, operands_.inRegister(compare.a, size), operands_.registerOrMemory(compare.b, size),
        Operand::immediate(kPredicateByCond[static_cast<size_t>(compare.cond)])});
  return mask;
}

// A test whose flag holds when `condition` has `value`.
Selector::Test Selector::testThat(Ref condition, bool value, bool isForJump) {
  if (const Inst &inst = trace_[condition]; inst.op == Op::Xor && trace_.isConst(inst.b)) {
    value ^= (trace_[inst.b].imm & 1) != 0;
    condition = inst.a;
  }
  const Inst &inst = trace_[condition];
  const bool setsFlags = inst.op >= Op::SAddOverflows && inst.op <= Op::Cmp;
  Test test{Flag::NotEqual, ZYDIS_MNEMONIC_TEST, {}, Operand::immediate(1)};
  if (!canFold(condition) || (!setsFlags && inst.op != Op::Trunc)) {
    test.left = test.right = operands_.inRegister(condition, 4);
  } else if (inst.op == Op::Trunc) {
    test.left = operands_.registerOrMemory(inst.a, 1);
  } else if (!needsTwoFlags(trace_, inst)) {
    test = testOf(inst);
  } else if (isForJump && value == (inst.cond == Cond::Ne)) {
    return compareFloats(inst);
  } else {
    test.left = test.right = newRegister(4);
    emit(Form::Define, ZYDIS_MNEMONIC_VMOVD, {test.left, floatMask(inst)});
  }
  if (!value)
    test.flag = negated(test.flag);
  return test;
}

Selector::Test Selector::testOf(const Inst &inst) {
  if (inst.op != Op::Cmp)
    return testOverflow(inst);
  return isFloat(typeOf(inst.a)) ? compareFloats(inst) : compareIntegers(inst);
}

Selector::Test Selector::testOverflow(const Inst &inst) {
  const uint8_t size = bytesOf(typeOf(inst.a));
  const Ref partner = uses_.partnerOf(operands_.user());
  const Operand result = partner == Ref::None
                             ? newRegister(size)
                             : Operand::inRegister(Operands::resultOf(partner), size);
  switch (inst.op) {
  case Op::SSubOverflows:
    emit(Form::Update, ZYDIS_MNEMONIC_SUB,
         {result, operands_.anywhere(inst.a), operands_.immediateOrOther(inst.b, size)});
    break;
  case Op::SMulOverflows:
    selectImul(inst, result);
    break;
  case Op::UMulOverflows:
    emit(Form::WideLow, ZYDIS_MNEMONIC_MUL,
         {result, operands_.anywhere(inst.a), operands_.anywhere(inst.b, size)});
    break;
  default:
    selectCommutative(ZYDIS_MNEMONIC_ADD, inst, result);
  }
  return {inst.op == Op::UAddOverflows ? Flag::Below : Flag::Overflow};
}

// An equality that needs two flags gives the test for its operands being different.
Selector::Test Selector::compareFloats(const Inst &inst) {
  const uint8_t size = bytesOf(typeOf(inst.a));
  // NaN sets the carry, so only `above` is false for it: a < b is tested as b > a.
  const bool isOrdering = inst.cond == Cond::Lt || inst.cond == Cond::Le;
  const auto [left, right] = isOrdering ? std::pair(inst.b, inst.a) : commuted(inst);
  Flag flag = inst.cond == Cond::Eq ? Flag::NoParity : Flag::Parity;
  if (isOrdering)
    flag = inst.cond == Cond::Lt ? Flag::Above : Flag::AboveOrEqual;
  else if (needsTwoFlags(trace_, inst))
    flag = Flag::NotEqualOrParity;
  return {flag, size == 4 ? ZYDIS_MNEMONIC_VUCOMISS : ZYDIS_MNEMONIC_VUCOMISD,
          operands_.inRegister(left, size), operands_.registerOrMemory(right, size)};
}

Selector::Test Selector::compareIntegers(const Inst &inst) {
  const auto [left, right] = commuted(inst);
  const auto &flags = left == inst.a ? kFlagByCond : kMirroredFlagByCond;
  const Flag flag = flags[static_cast<size_t>(inst.cond)];
  if (trace_.isConst(right))
    return compareWithConstant(flag, left, trace_[right].imm);
  const uint8_t size = bytesOf(typeOf(left));
  return {flag, ZYDIS_MNEMONIC_CMP, operands_.inRegister(left, size),
          operands_.registerOrMemory(right, size)};
}

Selector::Test Selector::compareWithConstant(Flag flag, Ref ref, uint64_t bits) {
  const Inst &inst = trace_[ref];
  bits &= maskOf(inst.type);
  const int64_t value = inst.type == Type::I1 ? bits : signExtend(bits, inst.type);
  const bool isFoldable = uses_.hasOneUse(ref) && canFold(ref);
  if (isFoldable && inst.op == Op::ZExt && bits <= maskOf(typeOf(inst.a)))
    return compareWithConstant(asUnsigned(flag), inst.a, bits);
  if (isFoldable && inst.op == Op::SExt && typeOf(inst.a) != Type::I1 &&
      value == signExtend(bits, typeOf(inst.a)))
    return compareWithConstant(flag, inst.a, bits);
  if (isFoldable && inst.op == Op::And && bits == 0 &&
      (flag == Flag::Equal || flag == Flag::NotEqual))
    return testBits(flag, inst);

  const uint8_t size = bytesOf(inst.type);
  if (operands_.isFoldableLoad(ref))
    return {flag, ZYDIS_MNEMONIC_CMP, operands_.registerOrMemory(ref, size),
            fitsInt32(value) ? Operand::immediate(value)
                             : Operand::inRegister(operands_.constant(value))};
  const Operand left = operands_.inRegister(ref, size);
  if (value == 0)
    return {flag, ZYDIS_MNEMONIC_TEST, left, left};
  if (fitsInt32(value))
    return {flag, ZYDIS_MNEMONIC_CMP, Operand::anywhere(left.reg, size), Operand::immediate(value)};
  return {flag, ZYDIS_MNEMONIC_CMP, left, Operand::anywhere(operands_.constant(value))};
}

Selector::Test Selector::testBits(Flag flag, const Inst &conjunction) {
  auto [ref, maskRef] = commuted(conjunction);
  if (!operands_.immediateOf(maskRef)) {
    const uint8_t size = bytesOf(conjunction.type);
    return {flag, ZYDIS_MNEMONIC_TEST, operands_.registerOrMemory(maskRef, size),
            operands_.inRegister(ref, size)};
  }
  if (trace_[ref].op == Op::ZExt && canFold(ref) && typeOf(trace_[ref].a) != Type::I1)
    ref = trace_[ref].a;
  const Type type = typeOf(ref);
  const uint64_t mask = trace_[maskRef].imm & maskOf(type);
  const Operand source = operands_.registerOrMemory(ref, bytesOf(type));
  if (mask <= UINT8_MAX && !trace_[ref].isVolatile)
    return {flag, ZYDIS_MNEMONIC_TEST, source.sized(1),
            Operand::immediate(signExtend(mask, Type::I8))};
  return {flag, ZYDIS_MNEMONIC_TEST, source, Operand::immediate(signExtend(mask, type))};
}

} // namespace yk::x64
