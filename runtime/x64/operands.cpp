#include "x64/operands.h"

#include "x64/code_memory.h"

namespace yk::x64 {

using namespace ir;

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

// Addressing scales by 2, 4 or 8. For elements of 16 or 24 bytes, say, a lea multiplies first.
std::optional<Operands::Scaling> Operands::scalingOf(Ref ref) const {
  const Inst &inst = trace_[ref];
  if ((inst.op != Op::Shl && inst.op != Op::Mul) || uses_.staysWhole(ref))
    return std::nullopt;
  int64_t factor = constantOf(inst.b).value_or(0);
  if (inst.op == Op::Shl)
    factor = factor > 0 && factor <= 4 ? int64_t{1} << factor : 0;
  for (const int first : {1, 2, 3, 5, 9})
    for (const int scale : {8, 4, 2})
      if (factor == int64_t{first} * scale && (first == 1 || uses_.hasOneUse(ref)))
        return Scaling{first, scale};
  return std::nullopt;
}

Operand Operands::sum(Ref a, Ref b, int64_t offset) {
  if (isScaled(a))
    std::swap(a, b);
  const Reg base = value(withoutOffset(a, 1, offset));
  b = withoutOffset(b, 1, offset);
  const std::optional<Scaling> scaling = scalingOf(b);
  if (!scaling)
    return Operand::indexed(base, value(b), 1, offset);
  if (scaling->first == 1) {
    const Reg index = value(withoutOffset(trace_[b].a, scaling->scale, offset));
    return Operand::indexed(base, index, scaling->scale, offset);
  }
  Reg &partlyScaled = info_[indexOf(b)].partlyScaled;
  if (partlyScaled == kNoReg)
    partlyScaled = temporary();
  return Operand::indexed(base, partlyScaled, scaling->scale, offset);
}

Operand Operands::firstScaling(Ref ref) {
  const int first = scalingOf(ref).value_or(Scaling{}).first;
  int64_t offset = 0;
  const Reg reg = value(withoutOffset(trace_[ref].a, first, offset));
  return Operand::indexed(reg, reg, first - 1, offset);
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
