#include "ir/verify.h"

#include "ir/packed.h"

#include "ir/syntax.h"

#include <algorithm>

namespace yk::ir {
namespace {

constexpr size_t kMaxAllocatorArguments = 6;

bool isInteger(Type type) { return type != Type::Void && !isFloat(type); }
bool isArithmetic(Type type) { return isInteger(type) && type != Type::I1; }
bool isWord(Type type) { return type == Type::I32 || type == Type::I64; }
bool isStorable(Type type) { return type != Type::Void && type != Type::I1; }

bool canCompare(Cond cond, Type type) {
  if (cond == Cond::Eq || cond == Cond::Ne)
    return true;
  if (cond == Cond::Unordered)
    return isFloat(type);
  return isArithmetic(type) || (isFloat(type) && (cond == Cond::Lt || cond == Cond::Le));
}

bool canCast(Op op, Type from, Type to) {
  switch (op) {
  case Op::ZExt:
  case Op::SExt:
    return isInteger(from) && isInteger(to) && bitsOf(from) < bitsOf(to);
  case Op::Trunc:
    return isInteger(from) && isInteger(to) && bitsOf(from) > bitsOf(to);
  case Op::Bitcast:
    return isFloat(from) != isFloat(to) && bitsOf(from) == bitsOf(to);
  case Op::SIToFP:
    return isWord(from) && isFloat(to);
  case Op::FPToSI:
    return isFloat(from) && isWord(to);
  default:
    return isFloat(from) && isFloat(to) && from != to;
  }
}

bool isArithmeticOn(Op op, Type type) {
  if (op >= Op::FAdd && op <= Op::FTrunc)
    return isFloat(type);
  if (op == Op::And || op == Op::Or || op == Op::Xor)
    return isInteger(type);
  if (op == Op::SMulHi || op == Op::UMulHi || (op >= Op::Rotl && op <= Op::Bswap))
    return isWord(type);
  return isArithmetic(type);
}

class Verifier {
public:
  explicit Verifier(const Trace &trace) : trace_(trace), exitTaken_(trace.exits.size()) {}

  std::optional<std::string> run() {
    if (trace_.insts.empty())
      return "the trace is empty";
    if (trace_.insts.size() > PackedTrace::kMaxInsts)
      return "the trace has more than " + std::to_string(PackedTrace::kMaxInsts) + " instructions";
    for (; index_ < trace_.insts.size(); ++index_) {
      const Inst &inst = trace_.insts[index_];
      for (const auto check : {&Verifier::checkPlace, &Verifier::checkOperands,
                               &Verifier::checkTypes, &Verifier::checkExit, &Verifier::checkSunk})
        if ((this->*check)(inst); problem_ != nullptr)
          return "%" + std::to_string(index_) + " (" + std::string(infoOf(inst.op).text) +
                 "): " + problem_;
    }
    return std::nullopt;
  }

private:
  bool require(bool holds, const char *problem) {
    if (!holds && problem_ == nullptr)
      problem_ = problem;
    return holds;
  }

  [[nodiscard]] Type typeOf(Ref ref) const {
    return ref < trace_.end() ? trace_[ref].type : Type::Void;
  }

  void checkPlace(const Inst &inst) {
    const bool isLast = index_ + 1 == trace_.insts.size();
    require(hasTrait(inst.op, kTerminator) == isLast, "a terminator comes last, and only last");
    if (inst.op == Op::Input)
      require(inst.imm == index_ && inputs_++ == index_, "inputs come first, in order");
    if (inst.op == Op::Loop)
      require(!hasLoop_, "there is at most one loop");
    if (inst.op == Op::Phi)
      require(amongPhis_, "phis come straight after loop");
    if (isLast)
      require((inst.op == Op::Repeat) == hasLoop_, "loop and repeat go together");
    if (inst.op == Op::Loop) {
      hasLoop_ = amongPhis_ = true;
      loop_ = index_;
    } else if (inst.op != Op::Phi && inst.op != Op::Const && inst.op != Op::Nop) {
      amongPhis_ = false;
    }
    if (inst.op == Op::Call)
      require(static_cast<size_t>(inst.imm) < trace_.calls.size(), "there is no such call");
    if (inst.op == Op::Comment)
      require(static_cast<size_t>(inst.imm) < trace_.comments.size(), "there is no such comment");
  }

  bool checkDefined(Ref ref, size_t before) {
    return require(indexOf(ref) < before, "a value is used before it is defined") &&
           require(trace_[ref].type != Type::Void, "an operand has no value");
  }

  void checkOperands(const Inst &inst) {
    forEachOperand(trace_, inst, [&](const Ref &ref) {
      if (checkDefined(ref, inst.op == Op::Phi ? trace_.insts.size() : index_))
        require(inst.sunk || !trace_[ref].sunk, "a sunk value is used in line");
    });
    if (inst.op == Op::Phi && problem_ == nullptr)
      require(indexOf(inst.a) < loop_ || trace_.isConst(inst.a),
              "a phi's first value comes from before the loop");
  }

  [[nodiscard]] bool allOf(std::span<const Ref> refs, bool (*test)(Type)) const {
    return std::ranges::all_of(refs, [&](Ref ref) { return test(typeOf(ref)); });
  }

  [[nodiscard]] bool isWellTyped(const Inst &inst) const {
    const Type a = typeOf(inst.a);
    const Type b = typeOf(inst.b);
    switch (inst.op) {
    case Op::Const:
    case Op::Input:
      return inst.type != Type::Void;
    case Op::FrameBase:
      return inst.type == Type::I64;
    case Op::Phi:
      return a == inst.type && b == inst.type;
    case Op::Cmp:
      return inst.type == Type::I1 && a == b && canCompare(inst.cond, a);
    case Op::Select:
      return a == Type::I1 && b == inst.type && typeOf(inst.c) == inst.type;
    case Op::Load:
      return a == Type::I64 && isStorable(inst.type);
    case Op::Store:
    case Op::Assume:
      return a == Type::I64 && isStorable(b);
    case Op::Dead:
      return a == Type::I64 && trace_.isConst(inst.b);
    case Op::Fresh:
      return a == Type::I64;
    case Op::Guard:
      return isInteger(a);
    case Op::Call:
      return a == Type::I64 && allOf(trace_.callOf(inst).args,
                                     [](Type type) { return isWord(type) || isFloat(type); });
    case Op::Jump:
    case Op::Restart:
      return (inst.op == Op::Restart || a == Type::I64) &&
             allOf(trace_.outputs, [](Type type) { return type == Type::I64; });
    default:
      break;
    }
    if (isOverflowTest(inst.op))
      return inst.type == Type::I1 && a == b && isWord(a);
    if (isCast(inst.op))
      return canCast(inst.op, a, inst.type);
    return !hasTrait(inst.op, kPure) || (a == inst.type && isArithmeticOn(inst.op, a) &&
                                         (infoOf(inst.op).operands == 1 || b == a));
  }

  void checkTypes(const Inst &inst) {
    require(isWellTyped(inst), "its types do not fit");
    require(!hasTrait(inst.op, kStatement) || inst.type == Type::Void, "a statement has no type");
    require(inst.access.region <= kReadOnlyRegion, "there is no such region");
    if (inst.op == Op::Const)
      require((inst.imm & ~maskOf(inst.type)) == 0, "a constant is zero above its width");
    if (inst.op == Op::Jump || inst.op == Op::Restart)
      require(trace_.outputs.size() <= kMaxOutputs, "there are too many outputs");
    if (inst.op == Op::Restart)
      require(trace_.outputs.size() >= inputs_, "each input needs an output");
  }

  void checkExit(const Inst &inst) {
    const bool needsExit = inst.op == Op::Guard || inst.op == Op::CheckValid || inst.op == Op::Exit;
    if (inst.exit == ExitId::None) {
      require(!needsExit, "it needs an exit");
      return;
    }
    if (!require(needsExit || inst.op == Op::Call, "it cannot have an exit") ||
        !require(indexOf(inst.exit) < trace_.exits.size(), "there is no such exit"))
      return;
    require(!exitTaken_[indexOf(inst.exit)], "it shares its exit");
    exitTaken_[indexOf(inst.exit)] = true;
    for (const Ref value : trace_[inst.exit].values)
      checkDefined(value, index_);
    for (const Ref store : trace_[inst.exit].stores)
      require(indexOf(store) < index_ && trace_[store].op == Op::Store && trace_[store].sunk,
              "an exit's stores are earlier sunk stores");
  }

  void checkSunk(const Inst &inst) {
    if (!inst.sunk)
      return;
    if (inst.op != Op::Call) {
      require(hasTrait(inst.op, kPure) || (inst.op == Op::Store && !inst.isVolatile),
              "it cannot be sunk");
      return;
    }
    const Call &call = trace_.callOf(inst);
    require(call.effects.allocates && inst.type == Type::I64 &&
                call.args.size() <= kMaxAllocatorArguments && allOf(call.args, isWord),
            "a sunk call is an allocator with at most six integer arguments");
  }

  const Trace &trace_;
  std::vector<bool> exitTaken_;
  const char *problem_ = nullptr;
  uint32_t index_ = 0;
  uint32_t inputs_ = 0;
  uint32_t loop_ = 0;
  bool hasLoop_ = false;
  bool amongPhis_ = false;
};

} // namespace

std::optional<std::string> verify(const Trace &trace) { return Verifier(trace).run(); }

} // namespace yk::ir
