#include "x64/selector.h"

#include <algorithm>

namespace yk::x64 {

using namespace ir;

namespace {

ZydisMnemonic forFloat(Type type, ZydisMnemonic single, ZydisMnemonic twice) {
  return type == Type::F32 ? single : twice;
}

ZydisMnemonic moveFor(Type type) {
  return isFloat(type) ? forFloat(type, ZYDIS_MNEMONIC_VMOVSS, ZYDIS_MNEMONIC_VMOVSD)
                       : ZYDIS_MNEMONIC_MOV;
}

} // namespace

Program select(const CompileRequest &request) { return Selector(request).run(); }

Selector::Selector(const CompileRequest &request)
    : request_(request), trace_(request.trace), uses_(trace_), operands_(request, uses_, program_) {
  program_.instrs.reserve(trace_.insts.size());
  program_.operands.reserve(trace_.insts.size() * 2);
  program_.exits.resize(trace_.exits.size());
  size_t exitValues = 0;
  for (const Exit &exit : trace_.exits)
    exitValues += exit.live.size();
  program_.exitValues.reserve(exitValues);
  for (uint32_t index = 0; index < trace_.insts.size(); ++index)
    if (trace_.insts[index].op == Op::Phi && uses_.isLive(Ref{index})) {
      phis_.push_back(Ref{index});
      program_.phis.push_back(Operands::resultOf(Ref{index}));
    }
}

Program Selector::run() {
  std::vector<Instr> &instrs = program_.instrs;
  for (uint32_t index = trace_.insts.size(); index-- > 0;) {
    const Ref ref{index};
    const Inst &inst = trace_[ref];
    if (!uses_.isLive(ref))
      continue;
    const size_t start = instrs.size();
    operands_.setUser(ref);
    if (const Reg part = operands_.partlyScaled(ref); part != kNoReg)
      emit(Form::Define, ZYDIS_MNEMONIC_LEA,
           {Operand::inRegister(part), operands_.firstScaling(ref)});
    const bool isDoneByGuard = inst.op != Op::Guard && uses_.partnerOf(ref) != Ref::None;
    // A volatile load with a use may have been folded into it.
    const bool mustRun = uses_.mustRun(inst) && !(inst.op == Op::Load && operands_.wasFolded(ref));
    if ((operands_.isNeeded(ref) || mustRun) && !isDoneByGuard)
      selectInst(inst, Operand::inRegister(Operands::resultOf(ref), widthOf(inst.type)));
    std::reverse(instrs.begin() + static_cast<ptrdiff_t>(start), instrs.end());
  }
  emit(Form::Entry, ZYDIS_MNEMONIC_INVALID, {});
  std::ranges::reverse(instrs);
  return std::move(program_);
}

Instr &Selector::emit(Form form, ZydisMnemonic mnemonic, std::initializer_list<Operand> operands) {
  const Slice slice{static_cast<uint32_t>(program_.operands.size()),
                    static_cast<uint32_t>(operands.size())};
  program_.operands.insert(program_.operands.end(), operands);
  return program_.instrs.emplace_back(Instr{.form = form, .mnemonic = mnemonic, .operands = slice});
}

void Selector::append(const Operand &operand) {
  program_.operands.push_back(operand);
  ++program_.instrs.back().operands.count;
}

void Selector::attachExit(ExitId exit) {
  program_.instrs.back().exit = exit;
  const std::vector<Ref> &live = trace_[exit].live;
  program_.exits[indexOf(exit)] = {static_cast<uint32_t>(program_.exitValues.size()),
                                   static_cast<uint32_t>(live.size())};
  for (const Ref ref : live)
    program_.exitValues.push_back(operands_.value(ref));
}

std::pair<Ref, Ref> Selector::commuted(const Inst &inst) const {
  const bool swap =
      !trace_.isConst(inst.b) && (trace_.isConst(inst.a) || operands_.isFoldableLoad(inst.a));
  return swap ? std::pair(inst.b, inst.a) : std::pair(inst.a, inst.b);
}

void Selector::selectInst(const Inst &inst, const Operand &result) {
  const auto unary = [&](ZydisMnemonic mnemonic) {
    emit(Form::Define, mnemonic, {result, operands_.registerOrMemory(inst.a, result.size)});
  };
  switch (inst.op) {
  case Op::Input:
    program_.inputs.push_back({result.reg, request_.inputs
                                               ? Operand::at((*request_.inputs)[inst.imm])
                                               : Operand::inRegister(kInputRegs[inst.imm])});
    return;
  case Op::Add:
    return selectAdd(inst, result);
  case Op::Sub:
    return selectSub(inst, result);
  case Op::Mul:
    return selectMul(inst, result);
  case Op::SMulHi:
  case Op::UMulHi:
  case Op::SDiv:
  case Op::UDiv:
  case Op::SRem:
  case Op::URem:
    return selectWide(inst, result);
  case Op::And:
    return selectAnd(inst, result);
  case Op::Or:
    return selectCommutative(ZYDIS_MNEMONIC_OR, inst, result);
  case Op::Xor:
    return selectCommutative(ZYDIS_MNEMONIC_XOR, inst, result);
  case Op::Shl:
  case Op::LShr:
  case Op::AShr:
    return selectShift(inst, result);
  case Op::Rotl:
    return selectRotate(inst, result);
  case Op::Clz:
    return unary(ZYDIS_MNEMONIC_LZCNT);
  case Op::Ctz:
    return unary(ZYDIS_MNEMONIC_TZCNT);
  case Op::Popcount:
    return unary(ZYDIS_MNEMONIC_POPCNT);
  case Op::Bswap:
    emit(Form::Update, ZYDIS_MNEMONIC_BSWAP, {result, operands_.anywhere(inst.a)});
    return;
  case Op::SAddOverflows:
  case Op::UAddOverflows:
  case Op::SSubOverflows:
  case Op::SMulOverflows:
  case Op::UMulOverflows:
  case Op::Cmp:
    return selectBoolean(inst, result);
  case Op::Select:
    return isFloat(inst.type) ? selectFloatChoice(inst, result) : selectChoice(inst, result);
  case Op::ZExt:
  case Op::SExt:
  case Op::Trunc:
  case Op::Bitcast:
  case Op::SIToFP:
  case Op::FPToSI:
  case Op::FPCast:
    return selectCast(inst, result);
  case Op::Load:
    if (isFloat(inst.type))
      emit(Form::Define, moveFor(inst.type), {result, operands_.memoryOf(inst, result.size)});
    else
      extend(result, operands_.memoryOf(inst, bytesOf(inst.type)), false);
    return;
  case Op::Store:
    return selectStore(inst);
  case Op::Call:
    return selectCall(inst, result);
  default:
    return hasTrait(inst.op, kPure) ? selectFloat(inst, result) : selectControl(inst);
  }
}

void Selector::selectControl(const Inst &inst) {
  switch (inst.op) {
  case Op::Guard:
    return selectGuard(inst);
  case Op::CheckValid:
    emit(Form::Guard, ZYDIS_MNEMONIC_CMP,
         {{.kind = Operand::Kind::Invalidated, .size = 1}, Operand::immediate(0)})
        .flag = Flag::NotEqual;
    return attachExit(inst.exit);
  case Op::Exit:
    emit(Form::Guard, ZYDIS_MNEMONIC_INVALID, {});
    return attachExit(inst.exit);
  case Op::Comment:
    emit(Form::Comment, ZYDIS_MNEMONIC_INVALID, {Operand::immediate(inst.imm)});
    return;
  case Op::Loop:
  case Op::Repeat:
    emit(inst.op == Op::Loop ? Form::Loop : Form::Repeat, ZYDIS_MNEMONIC_INVALID, {});
    for (const Ref phi : phis_)
      append(operands_.anywhere(inst.op == Op::Loop ? trace_[phi].a : trace_[phi].b));
    return;
  case Op::Restart:
  case Op::Jump:
    emit(inst.op == Op::Jump ? Form::Jump : Form::Restart, ZYDIS_MNEMONIC_INVALID, {});
    forEachOperand(trace_, inst, [&](Ref ref) { append(operands_.anywhere(ref)); });
    return;
  case Op::Trap:
    emit(Form::Use, ZYDIS_MNEMONIC_UD2, {});
    return;
  default:
    return;
  }
}

void Selector::selectCommutative(ZydisMnemonic mnemonic, const Inst &inst, const Operand &result) {
  const auto [a, b] = commuted(inst);
  emit(Form::Commutative, mnemonic,
       {result, operands_.anywhere(a, result.size), operands_.immediateOrOther(b, result.size)});
}

void Selector::selectAdd(const Inst &inst, const Operand &result) {
  const auto isScaledTerm = [&](Ref ref) {
    return operands_.isScaled(ref) && uses_.hasOneUse(ref) && canFold(ref);
  };
  if ((isScaledTerm(inst.a) || isScaledTerm(inst.b)) && !operands_.immediateOf(inst.b)) {
    emit(Form::Define, ZYDIS_MNEMONIC_LEA, {result, operands_.sum(inst.a, inst.b, 0)});
    return;
  }
  selectCommutative(ZYDIS_MNEMONIC_ADD, inst, result);
  program_.instrs.back().form = Form::Sum;
}

void Selector::selectSub(const Inst &inst, const Operand &result) {
  const std::optional<int64_t> term = operands_.immediateOf(inst.b);
  if (term && fitsInt32(-*term))
    emit(Form::Sum, ZYDIS_MNEMONIC_ADD,
         {result, operands_.anywhere(inst.a), Operand::immediate(-*term)});
  else if (operands_.constantOf(inst.a) == 0)
    emit(Form::Update, ZYDIS_MNEMONIC_NEG, {result, operands_.anywhere(inst.b)});
  else
    emit(Form::Update, ZYDIS_MNEMONIC_SUB,
         {result, operands_.anywhere(inst.a), operands_.immediateOrOther(inst.b, result.size)});
}

void Selector::selectMul(const Inst &inst, const Operand &result) {
  const auto [a, b] = commuted(inst);
  const int64_t factor = operands_.constantOf(b).value_or(0);
  if (factor == 2 || factor == 3 || factor == 5 || factor == 9) {
    const Reg reg = operands_.value(a);
    emit(Form::Define, ZYDIS_MNEMONIC_LEA, {result, Operand::indexed(reg, reg, factor - 1)});
  } else if (factor > 1 && std::has_single_bit<uint64_t>(factor)) {
    emit(Form::Update, ZYDIS_MNEMONIC_SHL,
         {result, operands_.anywhere(a), Operand::immediate(std::countr_zero<uint64_t>(factor))});
  } else {
    selectImul(inst, result);
  }
}

void Selector::selectImul(const Inst &inst, const Operand &result) {
  const auto [a, b] = commuted(inst);
  if (const std::optional<int64_t> factor = operands_.immediateOf(b))
    emit(Form::Define, ZYDIS_MNEMONIC_IMUL,
         {result, operands_.registerOrMemory(a, result.size), Operand::immediate(*factor)});
  else
    selectCommutative(ZYDIS_MNEMONIC_IMUL, inst, result);
}

// `value & ((1 << count) - 1)`, by which hash tables find a slot.
bool Selector::selectLowBits(Ref value, Ref mask, const Operand &result) {
  const Inst &less = trace_[mask];
  if (less.op != Op::Add || bitsOf(less.type) < 32 || operands_.constantOf(less.b) != -1 ||
      !uses_.hasOneUse(mask))
    return false;
  const Inst &power = trace_[less.a];
  if (power.op != Op::Shl || operands_.constantOf(power.a) != 1 || !canFold(less.a))
    return false;
  const Operand count = newRegister(4);
  emit(Form::Update, ZYDIS_MNEMONIC_AND,
       {count, operands_.anywhere(power.b), Operand::immediate(bitsOf(less.type) - 1)});
  emit(Form::Define, ZYDIS_MNEMONIC_BZHI,
       {result, operands_.registerOrMemory(value, result.size), count.sized(result.size)});
  return true;
}

void Selector::selectAnd(const Inst &inst, const Operand &result) {
  if (selectLowBits(inst.a, inst.b, result) || selectLowBits(inst.b, inst.a, result))
    return;
  const auto [a, b] = commuted(inst);
  const uint64_t mask = trace_[b].imm & maskOf(inst.type);
  if (!trace_.isConst(b) || mask > UINT32_MAX)
    selectCommutative(ZYDIS_MNEMONIC_AND, inst, result);
  else if (mask == UINT8_MAX || mask == UINT16_MAX || mask == UINT32_MAX)
    extend(result, operands_.anywhere(a, std::popcount(mask) / 8), false);
  else
    emit(Form::Update, ZYDIS_MNEMONIC_AND,
         {result.sized(4), operands_.anywhere(a), Operand::immediate(static_cast<int32_t>(mask))});
}

void Selector::extend(const Operand &result, const Operand &source, bool isSigned) {
  if (source.size == 8)
    emit(Form::Define, ZYDIS_MNEMONIC_MOV, {result, source});
  else if (isSigned)
    emit(Form::Define, source.size == 4 ? ZYDIS_MNEMONIC_MOVSXD : ZYDIS_MNEMONIC_MOVSX,
         {result, source});
  else
    emit(Form::Define, source.size == 4 ? ZYDIS_MNEMONIC_MOV : ZYDIS_MNEMONIC_MOVZX,
         {result.sized(4), source});
}

// The value, with no dirty bits within the width of its arithmetic.
Operand Selector::widened(Ref ref, bool isSigned) {
  const uint8_t size = bytesOf(typeOf(ref));
  if (size >= 4)
    return operands_.anywhere(ref, size);
  const Operand wide = newRegister(4);
  extend(wide, operands_.registerOrMemory(ref, size), isSigned);
  return wide;
}

void Selector::selectWide(const Inst &inst, const Operand &result) {
  const bool isSigned = inst.op == Op::SMulHi || inst.op == Op::SDiv || inst.op == Op::SRem;
  const bool isQuotient = inst.op == Op::SDiv || inst.op == Op::UDiv;
  ZydisMnemonic mnemonic = isSigned ? ZYDIS_MNEMONIC_IMUL : ZYDIS_MNEMONIC_MUL;
  if (hasTrait(inst.op, kTraps))
    mnemonic = isSigned ? ZYDIS_MNEMONIC_IDIV : ZYDIS_MNEMONIC_DIV;
  emit(isQuotient ? Form::WideLow : Form::WideHigh, mnemonic,
       {result, widened(inst.a, isSigned), widened(inst.b, isSigned)});
}

void Selector::selectShift(const Inst &inst, const Operand &result) {
  const bool isLeft = inst.op == Op::Shl;
  const bool isSigned = inst.op == Op::AShr;
  const Operand source =
      isLeft ? operands_.anywhere(inst.a, result.size) : widened(inst.a, isSigned);
  const auto choose = [&](ZydisMnemonic left, ZydisMnemonic arithmetic, ZydisMnemonic logical) {
    return isLeft ? left : isSigned ? arithmetic : logical;
  };
  if (!trace_.isConst(inst.b)) {
    emit(Form::Define, choose(ZYDIS_MNEMONIC_SHLX, ZYDIS_MNEMONIC_SARX, ZYDIS_MNEMONIC_SHRX),
         {result, source, operands_.inRegister(inst.b, result.size)});
    return;
  }
  const int64_t count = trace_[inst.b].imm & (result.size * 8 - 1);
  if (count == 0)
    emit(Form::Define, ZYDIS_MNEMONIC_MOV, {result, source});
  else if (count == 1 && isLeft)
    emit(Form::Define, ZYDIS_MNEMONIC_LEA, {result, Operand::indexed(source.reg, source.reg, 1)});
  else
    emit(Form::Update, choose(ZYDIS_MNEMONIC_SHL, ZYDIS_MNEMONIC_SAR, ZYDIS_MNEMONIC_SHR),
         {result, source, Operand::immediate(count)});
}

void Selector::selectRotate(const Inst &inst, const Operand &result) {
  const uint8_t size = result.size;
  if (trace_.isConst(inst.b)) {
    const uint64_t right = -static_cast<uint64_t>(trace_[inst.b].imm) & (size * 8 - 1);
    emit(Form::Define, ZYDIS_MNEMONIC_RORX,
         {result, operands_.registerOrMemory(inst.a, size), Operand::immediate(right)});
    return;
  }
  // Two shifts, since rol would tie the count to one register.
  const Operand source = operands_.inRegister(inst.a, size);
  const Operand left = operands_.inRegister(inst.b, size);
  const Operand right = newRegister(size);
  const Operand high = newRegister(size);
  const Operand low = newRegister(size);
  emit(Form::Define, ZYDIS_MNEMONIC_SHLX, {high, source, left});
  emit(Form::Update, ZYDIS_MNEMONIC_NEG, {right, left});
  emit(Form::Define, ZYDIS_MNEMONIC_SHRX, {low, source, right});
  emit(Form::Commutative, ZYDIS_MNEMONIC_OR, {result, high, low});
}

void Selector::selectCast(const Inst &inst, const Operand &result) {
  const Type from = typeOf(inst.a);
  const Operand idle = Operand::inRegister(kScratchXmm);
  const auto source = [&] { return operands_.registerOrMemory(inst.a, bytesOf(from)); };
  switch (inst.op) {
  case Op::Trunc:
    if (inst.type == Type::I1)
      emit(Form::Update, ZYDIS_MNEMONIC_AND,
           {result, operands_.anywhere(inst.a), Operand::immediate(1)});
    else
      extend(result, operands_.anywhere(inst.a, 4), false);
    return;
  case Op::Bitcast:
    if (operands_.isFoldableLoad(inst.a))
      emit(Form::Define, moveFor(inst.type), {result, source()});
    else
      emit(Form::Define, result.size == 8 ? ZYDIS_MNEMONIC_VMOVQ : ZYDIS_MNEMONIC_VMOVD,
           {result, operands_.inRegister(inst.a, result.size)});
    return;
  case Op::SIToFP:
    emit(Form::Define, forFloat(inst.type, ZYDIS_MNEMONIC_VCVTSI2SS, ZYDIS_MNEMONIC_VCVTSI2SD),
         {result, idle, source()});
    return;
  case Op::FPToSI:
    emit(Form::Define, forFloat(from, ZYDIS_MNEMONIC_VCVTTSS2SI, ZYDIS_MNEMONIC_VCVTTSD2SI),
         {result, source()});
    return;
  case Op::FPCast:
    emit(Form::Define, forFloat(from, ZYDIS_MNEMONIC_VCVTSS2SD, ZYDIS_MNEMONIC_VCVTSD2SS),
         {result, idle, source()});
    return;
  default:
    if (inst.op == Op::SExt && from == Type::I1)
      emit(Form::Update, ZYDIS_MNEMONIC_NEG, {result, operands_.anywhere(inst.a)});
    else
      extend(result, source(), inst.op == Op::SExt);
  }
}

void Selector::selectFloat(const Inst &inst, const Operand &result) {
  // The operands never change places, since that would change which NaN comes out.
  const auto binary = [&](ZydisMnemonic single, ZydisMnemonic twice) {
    emit(Form::Define, forFloat(inst.type, single, twice),
         {result, operands_.inRegister(inst.a, result.size),
          operands_.registerOrMemory(inst.b, result.size)});
  };
  const auto unary = [&](ZydisMnemonic single, ZydisMnemonic twice) {
    emit(Form::Define, forFloat(inst.type, single, twice),
         {result, Operand::inRegister(kScratchXmm),
          operands_.registerOrMemory(inst.a, result.size)});
  };
  const auto round = [&](int64_t direction) {
    constexpr int64_t kNeverInexact = 8;
    unary(ZYDIS_MNEMONIC_VROUNDSS, ZYDIS_MNEMONIC_VROUNDSD);
    append(Operand::immediate(direction | kNeverInexact));
  };
  const auto mask = [&](ZydisMnemonic mnemonic, uint64_t bits) {
    emit(Form::Define, mnemonic,
         {result, operands_.inRegister(inst.a, result.size),
          Operand::anywhere(operands_.constant(bits, true), 16)});
  };
  const uint64_t sign = uint64_t{1} << (bitsOf(inst.type) - 1);
  switch (inst.op) {
  case Op::FAdd:
    return binary(ZYDIS_MNEMONIC_VADDSS, ZYDIS_MNEMONIC_VADDSD);
  case Op::FSub:
    return binary(ZYDIS_MNEMONIC_VSUBSS, ZYDIS_MNEMONIC_VSUBSD);
  case Op::FMul:
    return binary(ZYDIS_MNEMONIC_VMULSS, ZYDIS_MNEMONIC_VMULSD);
  case Op::FDiv:
    return binary(ZYDIS_MNEMONIC_VDIVSS, ZYDIS_MNEMONIC_VDIVSD);
  case Op::FNeg:
    return mask(ZYDIS_MNEMONIC_VXORPS, sign);
  case Op::FAbs:
    return mask(ZYDIS_MNEMONIC_VANDPS, sign - 1);
  case Op::Sqrt:
    return unary(ZYDIS_MNEMONIC_VSQRTSS, ZYDIS_MNEMONIC_VSQRTSD);
  case Op::Floor:
    return round(1);
  case Op::Ceil:
    return round(2);
  default:
    return round(3);
  }
}

void Selector::selectStore(const Inst &inst) {
  const Ref ref = trace_[inst.b].op == Op::Bitcast && canFold(inst.b) ? trace_[inst.b].a : inst.b;
  const uint8_t size = bytesOf(typeOf(ref));
  const Operand target = operands_.memoryOf(inst, size);
  if (const std::optional<int64_t> value = operands_.immediateOf(ref))
    emit(Form::Use, ZYDIS_MNEMONIC_MOV, {target, Operand::immediate(*value)});
  else
    emit(Form::Use, moveFor(typeOf(ref)), {target, operands_.inRegister(ref, size)});
}

void Selector::selectCall(const Inst &inst, const Operand &result) {
  const Call &call = trace_.callOf(inst);
  const bool isBoolean = inst.type == Type::I1 && operands_.isNeeded(operands_.user());
  const Operand returned = isBoolean ? newRegister(4) : result;
  const std::optional<int64_t> callee = operands_.constantOf(inst.a);
  emit(call.variadic ? Form::VariadicCall : Form::Call, ZYDIS_MNEMONIC_CALL,
       {returned, callee ? Operand::immediate(*callee) : operands_.anywhere(inst.a)});
  for (const Ref arg : call.args)
    append(operands_.anywhere(arg));
  if (inst.exit != ExitId::None)
    attachExit(inst.exit);
  if (isBoolean)
    emit(Form::Update, ZYDIS_MNEMONIC_AND, {result, returned, Operand::immediate(1)});
}

} // namespace yk::x64
