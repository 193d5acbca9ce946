// Algebra. Constants move outwards, so that an address ends up as a base plus one constant.
#include "opt/emitter.h"

#include <bit>
#include <cmath>
#include <utility>

namespace yk::opt {

using namespace ir;

namespace {

// One instruction and copies of its operands' definitions: emitting moves the trace's storage.
class Folder {
public:
  Folder(Emitter &emitter, const Inst &inst)
      : out_(emitter), trace_(emitter.trace()), inst_(inst), left_(trace_[inst.a]),
        right_(inst.b == Ref::None ? Inst{} : trace_[inst.b]), mask_(maskOf(inst.type)) {
    if (right_.op == Op::Const)
      constant_ = right_.imm;
    if (hasTrait(left_.op, kPure) && left_.b != Ref::None && trace_.isConst(left_.b))
      inner_ = trace_[left_.b].imm;
  }

  Ref run() {
    switch (inst_.op) {
    case Op::Add:
      return add();
    case Op::Sub:
      return subtract();
    case Op::Mul:
      return multiply();
    case Op::And:
    case Op::Or:
    case Op::Xor:
      return bitwise();
    case Op::Shl:
    case Op::LShr:
    case Op::AShr:
    case Op::Rotl:
      return shift();
    case Op::SDiv:
    case Op::UDiv:
    case Op::SRem:
    case Op::URem:
      return out_.has(Optimisation::Lower) ? lowerDivision(out_, inst_) : Ref::None;
    case Op::SAddOverflows:
    case Op::SSubOverflows:
    case Op::SMulOverflows:
      return overflows();
    case Op::Cmp:
      return foldComparison(out_, inst_);
    case Op::Select:
      return select();
    case Op::ZExt:
    case Op::SExt:
      return extend();
    case Op::Trunc:
      return truncate();
    case Op::Bitcast:
    case Op::FNeg:
      return left_.op == inst_.op ? left_.a : Ref::None;
    case Op::FDiv:
      return divideFloat();
    default:
      return Ref::None;
    }
  }

private:
  [[nodiscard]] bool leftIs(Op op) const { return left_.op == op && inner_.has_value(); }
  [[nodiscard]] uint64_t inner() const { return inner_.value_or(0); }

  // first + second or first - second, with their constants gathered outside.
  Ref gatherConstants() {
    const Sum first = sumOf(trace_, inst_.a);
    const Sum second = sumOf(trace_, inst_.b);
    if (first.base == Ref::None || (first.base == inst_.a && second.base == inst_.b))
      return Ref::None;
    const auto one = static_cast<uint64_t>(first.offset);
    const auto other = static_cast<uint64_t>(second.offset);
    const Ref bases =
        second.base == Ref::None ? first.base : out_.binary(inst_.op, first.base, second.base);
    return out_.binary(Op::Add, bases, inst_.op == Op::Add ? one + other : one - other);
  }

  Ref add() {
    if (constant_ == 0)
      return inst_.a;
    if (constant_ && !leftIs(Op::Add))
      return Ref::None;
    if (left_.op == Op::Sub && left_.b == inst_.b)
      return left_.a;
    if (right_.op == Op::Sub && right_.b == inst_.a)
      return right_.a;
    return gatherConstants();
  }

  Ref subtract() {
    if (inst_.a == inst_.b)
      return out_.constant(inst_.type, 0);
    if (left_.op == Op::Add && (left_.a == inst_.b || left_.b == inst_.b))
      return left_.a == inst_.b ? left_.b : left_.a;
    return gatherConstants();
  }

  Ref multiply() {
    if (!constant_)
      return Ref::None;
    if (std::has_single_bit(*constant_))
      return out_.binary(Op::Shl, inst_.a, static_cast<uint64_t>(std::countr_zero(*constant_)));
    if (leftIs(Op::Mul))
      return out_.binary(Op::Mul, left_.a, inner() * *constant_);
    if (leftIs(Op::Add) && inst_.type == Type::I64)
      return out_.binary(Op::Add, out_.binary(Op::Mul, left_.a, inst_.b), inner() * *constant_);
    return Ref::None;
  }

  Ref bitwise() {
    if (inst_.a == inst_.b)
      return inst_.op == Op::Xor ? out_.constant(inst_.type, 0) : inst_.a;
    if (!constant_)
      return inst_.op == Op::And ? Ref::None : rotation();
    const uint64_t bits = *constant_;
    const Bounds known = out_.boundsOf(inst_.a);
    const bool changesNothing = inst_.op == Op::And  ? (~known.zeros & ~bits) == 0
                                : inst_.op == Op::Or ? (bits & ~known.ones) == 0
                                                     : bits == 0;
    if (changesNothing)
      return inst_.a;
    if (leftIs(inst_.op))
      return out_.binary(inst_.op, left_.a, out_.binary(inst_.op, left_.b, inst_.b));
    if (inst_.op == Op::Xor && left_.op == Op::Cmp && !isFloat(out_.typeOf(left_.a)))
      return out_.emit(negateComparison(left_));
    // Setting or clearing a tag whose bits are known is an addition, which addresses absorb.
    if (inst_.type == Type::I64 && inst_.op == Op::Or && (bits & ~known.zeros) == 0 && bits < 16)
      return out_.binary(Op::Add, inst_.a, bits);
    if (inst_.type == Type::I64 && inst_.op == Op::And && ~bits < 16 &&
        (~bits & ~(known.zeros | known.ones)) == 0)
      return out_.binary(Op::Sub, inst_.a, ~bits & known.ones);
    // C widens a narrow field before it masks it.
    if (inst_.op == Op::And && left_.op == Op::ZExt)
      return out_.unary(Op::ZExt, inst_.type, out_.binary(Op::And, left_.a, bits));
    return Ref::None;
  }

  // x << n | x >> (width - n). A constant may have moved out of the left shift.
  Ref rotation() {
    const bool isLeftDown = left_.op == Op::LShr;
    const Inst &down = isLeftDown ? left_ : right_;
    const Ref up = isLeftDown ? inst_.b : inst_.a;
    const unsigned width = bitsOf(inst_.type);
    if (down.op != Op::LShr || !trace_.isConst(down.b) || width < 32)
      return Ref::None;
    const uint64_t count = width - static_cast<uint64_t>(trace_[down.b].imm);
    if (count >= width || trace_.isConst(up) || trace_[sumOf(trace_, up).base].op != Op::Shl ||
        out_.binary(Op::Shl, down.a, count) != up)
      return Ref::None;
    return out_.binary(Op::Rotl, down.a, count);
  }

  Ref shift() {
    const unsigned width = bitsOf(inst_.type);
    if (!constant_ || *constant_ >= width)
      return Ref::None;
    const uint64_t count = *constant_;
    if (count == 0)
      return inst_.a;
    if (inst_.op == Op::Rotl)
      return leftIs(Op::Rotl) ? out_.binary(Op::Rotl, left_.a, (inner() + count) % width)
                              : Ref::None;
    if (leftIs(inst_.op) && inner() < width - count)
      return out_.binary(inst_.op, left_.a, inner() + count);
    if (inst_.op == Op::Shl && leftIs(Op::Add) && inst_.type == Type::I64)
      return out_.binary(Op::Add, out_.binary(Op::Shl, left_.a, inst_.b), inner() << count);
    // Untagging an index and scaling it.
    if (inst_.op == Op::Shl && leftIs(Op::AShr) && inner() < count &&
        std::cmp_greater_equal(std::countr_one(out_.boundsOf(left_.a).zeros), inner()))
      return out_.binary(Op::Shl, left_.a, count - inner());
    if (inner_ != count)
      return Ref::None;
    if (inst_.op == Op::Shl && (left_.op == Op::LShr || left_.op == Op::AShr))
      return out_.binary(Op::And, left_.a, mask_ << count);
    if (inst_.op == Op::LShr && left_.op == Op::Shl)
      return out_.binary(Op::And, left_.a, mask_ >> count);
    if (inst_.op == Op::AShr && left_.op == Op::Shl) {
      const Bounds &value = out_.boundsOf(left_.a);
      const Bounds limits = Bounds::any(inst_.type);
      if (value.smin >= limits.smin >> count && value.smax <= limits.smax >> count)
        return left_.a;
    }
    return Ref::None;
  }

  Ref overflows() {
    const Bounds &a = out_.boundsOf(inst_.a);
    const Bounds &b = out_.boundsOf(inst_.b);
    const Bounds limits = Bounds::any(left_.type);
    for (const __int128_t first : {a.smin, a.smax})
      for (const __int128_t second : {b.smin, b.smax}) {
        const __int128_t result = inst_.op == Op::SAddOverflows   ? first + second
                                  : inst_.op == Op::SSubOverflows ? first - second
                                                                  : first * second;
        if (result < limits.smin || result > limits.smax)
          return Ref::None;
      }
    return out_.constant(Type::I1, 0);
  }

  Ref select() {
    if (left_.op == Op::Const)
      return left_.imm != 0 ? inst_.b : inst_.c;
    if (inst_.b == inst_.c)
      return inst_.b;
    if (constant_ == 1 && !isFloat(inst_.type) && trace_.isConst(inst_.c) &&
        trace_[inst_.c].imm == 0)
      return out_.reinterpret(inst_.type, inst_.a);
    return Ref::None;
  }

  Ref extend() {
    if (left_.op == Op::ZExt || left_.op == inst_.op)
      return out_.unary(left_.op, inst_.type, left_.a);
    if (left_.op == Op::Trunc && out_.typeOf(left_.a) == inst_.type) {
      const Bounds &value = out_.boundsOf(left_.a);
      const Bounds limits = Bounds::any(left_.type);
      if (inst_.op == Op::ZExt ? value.umax <= limits.umax
                               : value.smin >= limits.smin && value.smax <= limits.smax)
        return left_.a;
    }
    if (inst_.op == Op::SExt && out_.boundsOf(inst_.a).isNonNegative())
      return out_.unary(Op::ZExt, inst_.type, inst_.a);
    return Ref::None;
  }

  Ref truncate() {
    if (left_.op != Op::ZExt && left_.op != Op::SExt && left_.op != Op::Trunc)
      return Ref::None;
    const unsigned from = bitsOf(out_.typeOf(left_.a));
    if (from == bitsOf(inst_.type))
      return left_.a;
    return out_.unary(from > bitsOf(inst_.type) ? Op::Trunc : left_.op, inst_.type, left_.a);
  }

  // The reciprocal of a power of two is exact.
  Ref divideFloat() {
    constexpr uint64_t kFraction = (uint64_t{1} << 52) - 1;
    if (!constant_ || inst_.type != Type::F64 || (*constant_ & kFraction) != 0)
      return Ref::None;
    const double reciprocal = 1 / std::bit_cast<double>(*constant_);
    if (!std::isnormal(reciprocal))
      return Ref::None;
    return out_.binary(Op::FMul, inst_.a, std::bit_cast<uint64_t>(reciprocal));
  }

  Emitter &out_;
  const Trace &trace_;
  Inst inst_;
  Inst left_;
  Inst right_;
  uint64_t mask_;
  std::optional<uint64_t> constant_; // The right operand.
  std::optional<uint64_t> inner_;    // The left operand's own right operand.
};

} // namespace

Ref fold(Emitter &emitter, const Inst &inst) { return Folder(emitter, inst).run(); }

} // namespace yk::opt
