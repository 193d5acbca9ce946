#include "x64/operands.h"

#include "x64/code_memory.h"

namespace yk::x64 {

using namespace ir;

namespace {

// Addressing scales by at most 8, so the 16 of a tagged value's size takes a doubling first.
constexpr int64_t kShiftOfDoubled = 4;

} // namespace

Operands::Operands(const CompileRequest &request, const Uses &uses, Program &program)
    : trace_(request.trace), uses_(uses), program_(program) {
  info_.reserve(trace_.insts.size());
  program.values.reserve(kMachineRegs + trace_.insts.size() * 5 / 4);
  program.values.resize(kMachineRegs);
  for (const Inst &inst : trace_.insts) {
    Info info{.source = static_cast<Ref>(info_.size()), .isFrame = inst.op == Op::FrameBase};
    if (inst.op == Op::Input && request.inputs)
      info.isFrame = (*request.inputs)[inst.imm].kind == Location::Kind::FrameBase;
    if (isFreeCast(inst))
      info.source = info_[indexOf(inst.a)].source;
    info_.push_back(info);
    program.values.push_back({.isFloat = isFloat(inst.type)});
  }
}

bool Operands::isZeroExtended(Ref ref) const {
  const Inst &inst = trace_[ref];
  if (inst.type == Type::I1 || inst.op == Op::Load || inst.op == Op::ZExt)
    return true;
  if (inst.type == Type::I32)
    return hasTrait(inst.op, kPure) && inst.op != Op::Trunc;
  return inst.op == Op::LShr || (inst.op == Op::And && trace_.isConst(inst.b));
}

bool Operands::isFreeCast(const Inst &inst) const {
  // An exit has no way to say that a value is in a constant's register.
  if ((inst.op != Op::Trunc && inst.op != Op::ZExt) || trace_.isConst(inst.a))
    return false;
  return inst.op == Op::Trunc ? inst.type != Type::I1 : isZeroExtended(inst.a);
}

Reg Operands::temporary(bool isFloat) {
  program_.values.push_back({.isFloat = isFloat});
  return program_.values.size() - 1;
}

Reg Operands::constant(int64_t bits, bool isFloat) {
  const auto [entry, isNew] = constants_[isFloat ? 1 : 0].try_emplace(bits, program_.values.size());
  if (isNew)
    program_.values.push_back({.isFloat = isFloat, .isConstant = true, .bits = bits});
  return entry->second;
}

Reg Operands::value(Ref ref) {
  const Ref source = info_[indexOf(ref)].source;
  Info &info = info_[indexOf(source)];
  if (info.needed)
    return resultOf(source);
  if (info.isFrame)
    return kRbp;
  if (const Inst &inst = trace_[source]; inst.op == Op::Const)
    return constant(inst.imm & maskOf(inst.type), isFloat(inst.type));
  info.needed = true;
  return resultOf(source);
}

std::optional<int64_t> Operands::constantOf(Ref ref) const {
  const Inst &inst = trace_[ref];
  if (inst.op != Op::Const)
    return std::nullopt;
  return inst.type == Type::I1 ? inst.imm & 1 : signExtend(inst.imm, inst.type);
}

std::optional<int64_t> Operands::immediateOf(Ref ref) const {
  const std::optional<int64_t> value = constantOf(ref);
  return value && fitsInt32(*value) ? value : std::nullopt;
}

Operand Operands::registerOrMemory(Ref ref, uint8_t size) {
  if (bytesOf(trace_[ref].type) != size || !isFoldableLoad(ref))
    return anywhere(ref, size);
  info_[indexOf(ref)].folded = true;
  return memoryOf(trace_[ref], size);
}

Operand Operands::immediateOrOther(Ref ref, uint8_t size) {
  const std::optional<int64_t> value = immediateOf(ref);
  return value ? Operand::immediate(*value) : registerOrMemory(ref, size);
}

// Moves constant terms of `ref`, times `scale`, into `offset`.
Ref Operands::withoutOffset(Ref ref, int64_t scale, int64_t &offset) const {
  constexpr int kMaxTerms = 4;
  for (int terms = 0; terms < kMaxTerms; ++terms) {
    const Inst &inst = trace_[ref];
    if (inst.op != Op::Add || uses_.staysWhole(ref))
      break;
    const std::optional<int64_t> term = immediateOf(inst.b);
    if (!term || !fitsInt32(offset + *term * scale))
      break;
    offset += *term * scale;
    ref = inst.a;
  }
  return ref;
}

bool Operands::isScaled(Ref ref) const {
  const Inst &inst = trace_[ref];
  if (inst.op != Op::Shl || uses_.staysWhole(ref))
    return false;
  const int64_t shift = constantOf(inst.b).value_or(0);
  return shift > 0 &&
         (shift < kShiftOfDoubled || (shift == kShiftOfDoubled && uses_.hasOneUse(ref)));
}

Operand Operands::sum(Ref a, Ref b, int64_t offset) {
  if (isScaled(a))
    std::swap(a, b);
  const Reg base = value(withoutOffset(a, 1, offset));
  b = withoutOffset(b, 1, offset);
  if (!isScaled(b))
    return Operand::indexed(base, value(b), 1, offset);
  const int64_t shift = *constantOf(trace_[b].b);
  if (shift == kShiftOfDoubled) {
    Reg &doubled = info_[indexOf(b)].doubled;
    if (doubled == kNoReg)
      doubled = temporary();
    return Operand::indexed(base, doubled, 8, offset);
  }
  const Reg index = value(withoutOffset(trace_[b].a, int64_t{1} << shift, offset));
  return Operand::indexed(base, index, 1 << shift, offset);
}

Operand Operands::doubled(Ref ref) {
  int64_t offset = 0;
  const Reg reg = value(withoutOffset(ref, 2, offset));
  return Operand::indexed(reg, reg, 1, offset);
}

Operand Operands::memoryOf(const Inst &access, uint8_t size) {
  int64_t offset = access.imm;
  if (!fitsInt32(offset))
    return Operand::indexed(value(access.a), constant(offset), 1).sized(size);
  const Ref base = withoutOffset(access.a, 1, offset);
  const Inst &inst = trace_[base];
  if (inst.op == Op::Const) {
    const auto address = static_cast<int64_t>(static_cast<uint64_t>(inst.imm) + offset);
    if (isNearCode(address))
      return {.kind = Operand::Kind::Near, .size = size, .value = address};
  }
  if (inst.op == Op::Add && uses_.isOnlyAnAddress(base) && !uses_.staysWhole(base) &&
      uses_.onSameSideOfLoop(base, user_))
    return sum(inst.a, inst.b, offset).sized(size);
  return Operand::memory(value(base), offset).sized(size);
}

} // namespace yk::x64
