#include "fuzz/generator.h"
#include "tools/harness.h"

#include <algorithm>

namespace yk::fuzz {

using namespace ir;

Sample generateRoot(uint64_t seed) { return Generator(seed).root(); }

Sample generateContinuation(uint64_t seed, const Sample::Origin &exit) {
  return Generator(seed).continuation(exit);
}

Generator::Generator(uint64_t seed)
    : random_(seed), reach_(random_.among({2, 4, 10, 100})),
      exitWidth_(random_.among({1, 4, 12, 40})) {}

Ref Generator::emit(Op op, Type type, Ref a, Ref b, Ref c) {
  return trace_.append({.op = op, .type = type, .a = a, .b = b, .c = c});
}

Ref Generator::constant(Type type, uint64_t bits) {
  return trace_.append(
      {.op = Op::Const, .type = type, .imm = static_cast<int64_t>(bits & maskOf(type))});
}

Ref Generator::compare(Cond cond, Ref a, Ref b) {
  return trace_.append({.op = Op::Cmp, .type = Type::I1, .cond = cond, .a = a, .b = b});
}

Ref Generator::keep(Ref value) { return keep(value, {.type = trace_[value].type}); }

Ref Generator::keep(Ref value, Role role) {
  if (role.kind == Role::Kind::Data)
    data_[static_cast<size_t>(role.type)].push_back(value);
  else if (role.kind == Role::Kind::Pointer)
    pointers_[role.region].push_back(value);
  kept_.emplace_back(value, role);
  return value;
}

Ref Generator::input(Role role, uint64_t value) {
  sample_.inputs.push_back(value);
  return keep(trace_.append({.op = Op::Input, .type = role.type, .imm = indexOf(trace_.end())}),
              role);
}

Ref Generator::recent(const std::vector<Ref> &values) {
  return values[values.size() - 1 - random_.below(std::min<size_t>(values.size(), reach_))];
}

// Some operands are loads that nothing else uses, which the back end folds.
Ref Generator::data(Type type) {
  const std::vector<Ref> &values = data_[static_cast<size_t>(type)];
  if (random_.percent(20))
    return constant(type, randomValue(type, random_));
  if (!values.empty() && random_.percent(85))
    return recent(values);
  if (type == Type::I1)
    return condition();
  Place from = fieldOf(kBytes);
  from.type = type;
  return access(Op::Load, from);
}

ExitId Generator::exit() {
  Exit exit{.origin = static_cast<uint32_t>(sample_.origins.size())};
  Sample::Origin &origin = sample_.origins.emplace_back();
  origin.dead = dead_;
  for (uint32_t count = kept_.empty() ? 0 : random_.below(exitWidth_ + 1); count > 0; --count) {
    const size_t back = random_.below(std::min<size_t>(kept_.size(), reach_ * 6));
    const auto [value, role] = kept_[kept_.size() - 1 - back];
    exit.values.push_back(value);
    origin.roles.push_back(role);
  }
  return trace_.addExit(std::move(exit));
}

Sample::Origin &Generator::guard(Ref value, uint64_t expected) {
  trace_.append(
      {.op = Op::Guard, .a = value, .exit = exit(), .imm = static_cast<int64_t>(expected)});
  return sample_.origins.back();
}

void Generator::addArithmetic() {
  Type type = integerType();
  Op op = random_.among({Op::Add, Op::Add, Op::Add, Op::Sub, Op::Mul, Op::And, Op::And, Op::Or,
                         Op::Xor, Op::Shl, Op::LShr, Op::AShr});
  if (random_.percent(12)) {
    type = wordType();
    op = random_.among(
        {Op::SMulHi, Op::UMulHi, Op::Rotl, Op::Clz, Op::Ctz, Op::Popcount, Op::Bswap});
  } else if (random_.percent(8)) {
    type = Type::I1;
    op = random_.among({Op::And, Op::Or, Op::Xor});
  }
  const Ref a = data(type);
  Ref b = infoOf(op).operands == 2 ? data(type) : Ref::None;
  if (op == Op::Add && random_.percent(20))
    b = emit(Op::Shl, type, b, constant(type, random_.below(6)));
  else if (op == Op::Add && random_.percent(15))
    b = emit(Op::Mul, type, b, constant(type, random_.among({6, 12, 18, 20, 24, 40, 48, 72})));
  else if (op == Op::And && type != Type::I1 && random_.percent(20))
    b = emit(Op::Add, type, emit(Op::Shl, type, constant(type, 1), b), constant(type, -1));
  keep(emit(op, type, a, b));
}

void Generator::addDivision() {
  const Type type = integerType();
  const Op op = random_.among({Op::SDiv, Op::UDiv, Op::SRem, Op::URem});
  Ref divisor = data(type);
  if (trace_.isConst(divisor) || random_.percent(40)) {
    const uint64_t bits = randomValue(type, random_);
    divisor = constant(type, bits == 0 || bits == maskOf(type) ? 7 : bits);
  } else if (random_.percent(20)) {
    guard(compare(Cond::ULe, emit(Op::Add, type, divisor, constant(type, 1)), constant(type, 1)),
          0);
  } else {
    divisor = emit(Op::And, type, divisor, constant(type, ~uint64_t{2}));
    divisor = emit(Op::Or, type, divisor, constant(type, 1));
  }
  keep(emit(op, type, data(type), divisor));
}

void Generator::addFloatArithmetic() {
  const Type type = floatType();
  const Op op =
      random_.percent(70)
          ? random_.among({Op::FAdd, Op::FSub, Op::FMul, Op::FDiv})
          : random_.among({Op::FNeg, Op::FAbs, Op::Sqrt, Op::Floor, Op::Ceil, Op::FTrunc});
  const Ref a = data(type);
  keep(emit(op, type, a, infoOf(op).operands == 2 ? data(type) : Ref::None));
}

void Generator::addCast() {
  const auto anyType = [&] { return random_.percent(10) ? Type::I1 : storableType(); };
  Type from = anyType();
  Type to = anyType();
  Op op = bitsOf(from) > bitsOf(to) ? Op::Trunc : random_.among({Op::ZExt, Op::SExt});
  if (from == to)
    return;
  if (isFloat(from) && isFloat(to)) {
    op = Op::FPCast;
  } else if (isFloat(from) || isFloat(to)) {
    Type &integer = isFloat(from) ? to : from;
    op = random_.percent(40) ? Op::Bitcast : isFloat(from) ? Op::FPToSI : Op::SIToFP;
    const bool isWide = from == Type::F64 || to == Type::F64;
    integer = op != Op::Bitcast ? wordType() : isWide ? Type::I64 : Type::I32;
  }
  keep(emit(op, to, data(from)));
}

Ref Generator::condition() {
  if (random_.percent(10)) {
    const Region region = pointerRegion();
    const Ref a = pointer(region);
    return compare(random_.among({Cond::Eq, Cond::Ne}), a,
                   random_.percent(20) ? word(0) : pointer(region));
  }
  const Type type = storableType();
  Ref a = data(type);
  if (!isFloat(type) && random_.percent(20)) {
    a = emit(Op::And, type, a, data(type));
    return compare(random_.among({Cond::Eq, Cond::Ne}), a, constant(type, 0));
  }
  const Cond last = isFloat(type) ? Cond::Unordered : random_.among({Cond::ULt, Cond::ULe});
  const Ref b = data(type);
  return compare(random_.among({Cond::Eq, Cond::Ne, Cond::Lt, Cond::Le, last}), a, b);
}

void Generator::addChoice() {
  const Type type = random_.percent(5) ? Type::I1 : storableType();
  const Ref test = random_.percent(70) ? condition() : data(Type::I1);
  if (random_.percent(30))
    keep(test);
  const Ref a = data(type);
  keep(emit(Op::Select, type, test, a, data(type)));
}

void Generator::addOverflowCheck() {
  const auto [test, arithmetic] =
      random_.among({std::pair(Op::SAddOverflows, Op::Add), std::pair(Op::UAddOverflows, Op::Add),
                     std::pair(Op::SSubOverflows, Op::Sub), std::pair(Op::SMulOverflows, Op::Mul),
                     std::pair(Op::UMulOverflows, Op::Mul)});
  const Type type = wordType();
  const Ref a = data(type);
  const Ref b = data(type);
  const bool computesFirst = random_.percent(50);
  if (computesFirst)
    keep(emit(arithmetic, type, a, b));
  const Ref overflows = emit(test, Type::I1, a, b);
  if (random_.percent(20))
    keep(overflows);
  else
    guard(overflows, 0).mayTune = true;
  if (!computesFirst)
    keep(emit(arithmetic, type, a, b));
}

void Generator::addGuard() {
  if (random_.percent(55)) {
    Ref test = random_.percent(80) ? condition() : data(Type::I1);
    if (random_.percent(10))
      test = emit(Op::Xor, Type::I1, test, constant(Type::I1, 1));
    guard(test, random_.below(2)).mayTune = true;
    return;
  }
  // A tag check or a promotion.
  Ref subject = random_.percent(50) ? access(Op::Load, place()) : data(integerType());
  if (random_.percent(10))
    subject = pointer(random_.among({kTyped, kRecords, kBytes}));
  if (bitsOf(trace_[subject].type) < 32 && random_.percent(50))
    subject = emit(random_.among({Op::ZExt, Op::SExt}), wordType(), subject);
  const Ref expected = constant(trace_[subject].type, 0);
  const bool isEqual = random_.percent(70);
  Sample::Origin &origin =
      guard(compare(isEqual ? Cond::Eq : Cond::Ne, subject, expected), isEqual ? 1 : 0);
  origin.mayTune = true;
  origin.subject = subject;
  origin.expected = expected;
}

void Generator::addRemark() {
  if (random_.percent(50)) {
    trace_.append({.op = Op::CheckValid, .exit = exit()});
    return;
  }
  trace_.append({.op = Op::Comment, .imm = std::ssize(trace_.comments)});
  trace_.comments.emplace_back("a \"remark\"; with\\\ntwo lines");
}

// Each trace has its own mix, which leaves some kinds of instruction out altogether.
void Generator::addBody() {
  std::vector<void (Generator::*)()> steps{&Generator::addArithmetic};
  const auto offer = [&](void (Generator::*step)(), unsigned weight) {
    steps.insert(steps.end(), weight * random_.among({0, 1, 1, 3}), step);
  };
  offer(&Generator::addArithmetic, 6);
  offer(&Generator::addDivision, 1);
  offer(&Generator::addFloatArithmetic, 4);
  offer(&Generator::addCast, 3);
  offer(&Generator::addChoice, 2);
  offer(&Generator::addOverflowCheck, 1);
  offer(&Generator::addGuard, 5);
  offer(&Generator::addRemark, 1);
  offer(&Generator::addPointer, 2);
  offer(&Generator::addLoad, 5);
  offer(&Generator::addStore, 5);
  offer(&Generator::addLink, 2);
  offer(&Generator::addScratchUse, usesScratch_ ? 5 : 0);
  offer(&Generator::addAllocation, random_.below(2));
  if (random_.percent(50)) {
    offer(&Generator::addPureCall, 1);
    offer(&Generator::addMemoryCall, 1);
  }
  for (uint32_t count = 1 + random_.below(random_.among({4, 12, 40, 120})); count > 0; --count)
    (this->*random_.among(steps))();
}

void Generator::finish() {
  if (random_.percent(60)) {
    exitWidth_ = 40;
    trace_.append({.op = Op::Exit, .exit = exit()});
    return;
  }
  for (uint32_t count = random_.below(kMaxOutputs + 1); count > 0; --count)
    trace_.outputs.push_back(random_.percent(30) ? pointer(pointerRegion()) : data(Type::I64));
  Ref cell = addressOf(&harness::leavingCell());
  if (random_.percent(30))
    cell = emit(Op::Select, Type::I64, condition(), cell, addressOf(&harness::leavingCell()));
  emit(Op::Jump, Type::Void, cell);
  sample_.deadAtJump = dead_;
}

Sample Generator::root() {
  const bool loops = random_.percent(65);
  const Ref counter = input({}, 2 + random_.below(6));
  usesScratch_ = random_.percent(60);
  if (usesScratch_)
    scratch_[0].push_back(
        input({.kind = Role::Kind::Opaque}, reinterpret_cast<uint64_t>(world().scratch.data())));
  for (uint32_t count = random_.below(kMaxOutputs - 1); count > 0; --count)
    if (const Region region = pointerRegion(); random_.percent(50))
      input({.kind = Role::Kind::Pointer, .region = region},
            world().randomPointer(region, random_));
    else
      input({}, randomValue(Type::I64, random_));
  const auto inputs = kept_;

  const DeadWords deadAtStart =
      (~uint64_t{0} << kWordsPerScratch) | (random_.next() & random_.next());
  dead_ = deadAtStart;
  trace_.frameSize = random_.among({96, 96, 200, 1000});
  if (random_.percent(30))
    startLocals();
  addBody();
  if (!loops) {
    finish();
    return std::move(sample_);
  }

  const Ref remaining = emit(Op::Sub, Type::I64, counter, word(1));
  guard(compare(Cond::Lt, word(0), remaining), 1);
  if (random_.percent(30))
    addBody();
  settleScratch(deadAtStart);
  for (const auto &[value, role] : inputs)
    if (value == counter)
      trace_.outputs.push_back(remaining);
    else if (role.kind == Role::Kind::Opaque || random_.percent(40))
      trace_.outputs.push_back(value);
    else
      trace_.outputs.push_back(role.kind == Role::Kind::Data ? data(Type::I64)
                                                             : pointer(role.region));
  emit(Op::Restart, Type::Void, Ref::None);
  return std::move(sample_);
}

Sample Generator::continuation(const Sample::Origin &exit) {
  for (const Role role : exit.roles)
    input(role, 0);
  dead_ = exit.dead;
  addBody();
  finish();
  return std::move(sample_);
}

} // namespace yk::fuzz
