// Settles comparisons, or moves them onto the values that a later guard can learn about.
#include "opt/emitter.h"

namespace yk::opt {

using namespace ir;

namespace {

bool isEquality(Cond cond) { return cond == Cond::Eq || cond == Cond::Ne; }
bool isSigned(Cond cond) { return cond == Cond::Lt || cond == Cond::Le; }

// x + c against x + d.
std::optional<bool> compareOffsets(Emitter &emitter, const Inst &inst) {
  const Sum first = sumOf(emitter.trace(), inst.a);
  const Sum second = sumOf(emitter.trace(), inst.b);
  if (first.base != second.base)
    return std::nullopt;
  if (!isEquality(inst.cond) && first.offset != second.offset)
    for (const int64_t offset : {first.offset, second.offset})
      if (!emitter.boundsOf(first.base).canAdd(emitter.typeOf(inst.a), offset, isSigned(inst.cond)))
        return std::nullopt;
  return compare(isEquality(inst.cond)                             ? inst.cond
                 : inst.cond == Cond::Lt || inst.cond == Cond::ULt ? Cond::Lt
                                                                   : Cond::Le,
                 Bounds::exactly(Type::I64, first.offset),
                 Bounds::exactly(Type::I64, second.offset));
}

// Compares widened values at their own width.
Ref narrow(Emitter &emitter, const Inst &inst) {
  const Trace &trace = emitter.trace();
  const Inst widened = trace[trace.isConst(inst.a) ? inst.b : inst.a];
  if (widened.op != Op::ZExt && widened.op != Op::SExt)
    return Ref::None;
  const Type type = emitter.typeOf(widened.a);
  if (type == Type::I1 && !isEquality(inst.cond))
    return Ref::None;
  const auto narrowed = [&](Ref operand) {
    const Inst wide = trace[operand];
    if (wide.op == widened.op && emitter.typeOf(wide.a) == type)
      return wide.a;
    const auto bits = static_cast<uint64_t>(wide.imm);
    const uint64_t back = widened.op == Op::ZExt ? bits & maskOf(type) : signExtend(bits, type);
    const bool fits = wide.op == Op::Const && (back & maskOf(wide.type)) == bits;
    return fits ? emitter.constant(type, bits) : Ref::None;
  };
  const Ref first = narrowed(inst.a);
  const Ref second = narrowed(inst.b);
  if (first == Ref::None || second == Ref::None)
    return Ref::None;
  Cond cond = inst.cond;
  if (widened.op == Op::ZExt && isSigned(cond))
    cond = cond == Cond::Lt ? Cond::ULt : Cond::ULe;
  return emitter.compare(cond, first, second);
}

Ref foldEqualsConstant(Emitter &emitter, const Inst &inst) {
  const Trace &trace = emitter.trace();
  const Inst left = trace[inst.a];
  const auto value = static_cast<uint64_t>(trace[inst.b].imm);
  if (left.type == Type::I1)
    return (value != 0) == (inst.cond == Cond::Eq) ? inst.a
                                                   : emitter.binary(Op::Xor, inst.a, uint64_t{1});
  if ((left.op == Op::Sub || left.op == Op::Xor) && value == 0)
    return emitter.compare(inst.cond, left.a, left.b);
  if (left.op == Op::Select && trace.isConst(left.b) && trace.isConst(left.c)) {
    const Ref ifTrue = emitter.compare(inst.cond, left.b, inst.b);
    const Ref ifFalse = emitter.compare(inst.cond, left.c, inst.b);
    if (ifTrue == ifFalse)
      return ifTrue;
    return emitter.compare(Cond::Eq, left.a, ifTrue);
  }
  return Ref::None;
}

} // namespace

Ref foldComparison(Emitter &emitter, const Inst &inst) {
  if (isFloat(emitter.typeOf(inst.a)))
    return Ref::None;
  // More may be known of a sum's base by now, as when it has been used as an address.
  if (const Inst sum = emitter.trace()[inst.a]; sum.op == Op::Add && emitter.trace().isConst(sum.b))
    emitter.emit(sum);
  std::optional<bool> settled =
      compare(inst.cond, emitter.boundsOf(inst.a), emitter.boundsOf(inst.b));
  if (!settled)
    settled = compareOffsets(emitter, inst);
  if (settled)
    return emitter.constant(Type::I1, *settled ? 1 : 0);
  if (const Ref narrowed = narrow(emitter, inst); narrowed != Ref::None)
    return narrowed;
  // Only the sign matters, and a positive operand leaves that alone.
  if (const Inst left = emitter.trace()[inst.a]; inst.cond == Cond::Lt && left.op == Op::Xor &&
                                                 emitter.boundsOf(inst.b).umax == 0 &&
                                                 emitter.boundsOf(left.b).isNonNegative())
    return emitter.compare(Cond::Lt, left.a, inst.b);
  if (isEquality(inst.cond) && emitter.trace().isConst(inst.b))
    return foldEqualsConstant(emitter, inst);
  return Ref::None;
}

} // namespace yk::opt
