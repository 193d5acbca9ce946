#include "opt/emitter.h"

#include <algorithm>

namespace yk::opt {

using namespace ir;

namespace {

constexpr size_t kInitialTableSize = 1024;
constexpr size_t kMaxReusableCalls = 32;
// Memory that a program can touch lies between these addresses.
constexpr int64_t kLowestAddress = 4096;
constexpr int64_t kHighestAddress = int64_t{1} << 57;

bool fitsDisplacement(int64_t value) { return value > INT32_MIN / 2 && value < INT32_MAX / 2; }

bool sameComputation(const Inst &one, const Inst &other) {
  return one.op == other.op && one.a == other.a && one.b == other.b && one.imm == other.imm &&
         one.type == other.type && one.cond == other.cond && one.c == other.c;
}

uint64_t hashOf(const Inst &inst) {
  constexpr uint64_t kMultiplier = 0x9e3779b97f4a7c15;
  const uint64_t operands = uint64_t{indexOf(inst.a)} << 32 | indexOf(inst.b);
  const uint64_t kind = static_cast<uint64_t>(inst.op) << 8 | static_cast<uint64_t>(inst.type);
  uint64_t hash = (operands ^ static_cast<uint64_t>(inst.imm)) * kMultiplier;
  hash = ((hash >> 32) ^ hash ^ kind) * kMultiplier;
  return hash >> 32;
}

} // namespace

Inst negateComparison(Inst comparison) {
  constexpr std::array kOpposite{Cond::Ne, Cond::Eq, Cond::Le, Cond::Lt, Cond::ULe, Cond::ULt};
  if (comparison.cond != Cond::Eq && comparison.cond != Cond::Ne)
    std::swap(comparison.a, comparison.b);
  comparison.cond = kOpposite[static_cast<size_t>(comparison.cond)];
  return comparison;
}

Emitter::Emitter(Optimisations enabled) : enabled_(enabled), unique_(kInitialTableSize, Ref::None) {
  trace_.insts.reserve(kInitialTableSize);
  known_.reserve(kInitialTableSize);
}

Ref Emitter::append(const Inst &inst) {
  const Ref ref = trace_.append(inst);
  known_.push_back({inst.type == Type::Void ? Bounds{}
                    : inst.op == Op::Const  ? Bounds::exactly(inst.type, inst.imm)
                                            : Bounds::any(inst.type)});
  if (inst.op != Op::Const)
    aliases_.observe(ref);
  return ref;
}

Ref &Emitter::slotFor(const Inst &inst) {
  const size_t mask = unique_.size() - 1;
  size_t slot = hashOf(inst) & mask;
  while (unique_[slot] != Ref::None && !sameComputation(trace_[unique_[slot]], inst))
    slot = (slot + 1) & mask;
  return unique_[slot];
}

Ref Emitter::appendUnique(const Inst &inst) {
  Ref &slot = slotFor(inst);
  if (slot != Ref::None)
    return slot;
  const Ref ref = slot = append(inst);
  if (++uniqueCount_ * 2 > unique_.size()) {
    std::vector<Ref> old(unique_.size() * 4, Ref::None);
    old.swap(unique_);
    for (const Ref kept : old)
      if (kept != Ref::None)
        slotFor(trace_[kept]) = kept;
  }
  return ref;
}

Ref Emitter::constant(Type type, uint64_t value) {
  return appendUnique(
      {.op = Op::Const, .type = type, .imm = static_cast<int64_t>(value & maskOf(type))});
}

Ref Emitter::input(Type type) {
  return append({.op = Op::Input, .type = type, .imm = inputCount_++});
}

Ref Emitter::reinterpret(Type type, Ref value) {
  const auto asInteger = [](Type of) {
    return of == Type::F64 ? Type::I64 : of == Type::F32 ? Type::I32 : of;
  };
  const Type from = typeOf(value);
  if (from == type)
    return value;
  if (isFloat(from))
    value = unary(Op::Bitcast, asInteger(from), value);
  if (bitsOf(from) != bitsOf(type))
    value = unary(bitsOf(from) < bitsOf(type) ? Op::ZExt : Op::Trunc, asInteger(type), value);
  return isFloat(type) ? unary(Op::Bitcast, type, value) : value;
}

Ref Emitter::resolve(Ref value) {
  while (known_[indexOf(value)].equalTo != Ref::None)
    value = known_[indexOf(value)].equalTo;
  // A guard may have fixed the operand of a cast or an offset that was made before it.
  const Inst &inst = trace_[value];
  if ((inst.op == Op::ZExt || inst.op == Op::SExt || inst.op == Op::Add) &&
      known_[indexOf(inst.a)].equalTo != Ref::None) {
    const Ref simpler = emit(inst);
    if (simpler != value)
      known_[indexOf(value)].equalTo = simpler;
    return simpler;
  }
  return value;
}

Ref Emitter::emit(Inst inst) {
  forEachOperand(trace_, inst, [&](Ref &operand) { operand = resolve(operand); });
  if (hasTrait(inst.op, kPure))
    return emitPure(inst);
  switch (inst.op) {
  case Op::Const:
    return constant(inst.type, inst.imm);
  case Op::Input:
    return input(inst.type);
  case Op::FrameBase:
    return appendUnique(inst);
  case Op::Load:
    return emitLoad(inst);
  case Op::Store:
    emitStore(inst);
    return Ref::None;
  case Op::Dead:
    foldAddress(inst);
    memory_.clobber(trace_, inst);
    return append(inst);
  case Op::Assume:
    foldAddress(inst);
    memory_.add(placeOf(trace_, inst), inst.b);
    return append(inst);
  default:
    return append(inst);
  }
}

Ref Emitter::emitPure(Inst inst) {
  if (!has(Optimisation::Fold))
    return append(inst);
  const auto isConstOrAbsent = [&](Ref ref) { return ref == Ref::None || trace_.isConst(ref); };
  if (trace_.isConst(inst.a) && isConstOrAbsent(inst.b) && isConstOrAbsent(inst.c)) {
    const auto bits = [&](Ref ref) { return ref == Ref::None ? 0 : trace_[ref].imm; };
    const auto value = evaluatePure(inst, typeOf(inst.a), bits(inst.a), bits(inst.b), bits(inst.c));
    return value ? constant(inst.type, *value) : append(inst);
  }

  const bool isEquality = inst.op == Op::Cmp && (inst.cond == Cond::Eq || inst.cond == Cond::Ne);
  if ((hasTrait(inst.op, kCommutative) || isEquality) && !trace_.isConst(inst.b) &&
      (trace_.isConst(inst.a) || inst.b < inst.a))
    std::swap(inst.a, inst.b);

  Bounds bounds = Bounds::any(inst.type);
  if (!isFloat(inst.type)) {
    const Ref first = inst.op == Op::Select ? inst.c : inst.a;
    bounds = opt::boundsOf(inst, boundsOf(first), boundsOf(inst.b == Ref::None ? first : inst.b));
    if (bounds.isExact())
      return constant(inst.type, bounds.umin);
  }
  Ref result = fold(*this, inst);
  if (result == Ref::None)
    result = appendUnique(inst);
  if (!isFloat(inst.type))
    learnBounds(result, bounds);
  const Ref equal = known_[indexOf(result)].equalTo;
  return equal == Ref::None ? result : resolve(equal);
}

void Emitter::foldAddress(Inst &inst) {
  const Sum address = sumOf(trace_, inst.a);
  if (address.base != Ref::None && fitsDisplacement(address.offset) &&
      fitsDisplacement(address.offset + inst.imm)) {
    inst.a = address.base;
    inst.imm += address.offset;
  }
  // An address that is used is not near zero or the ends of the range, so sums on it do not wrap.
  if (has(Optimisation::Fold) && inst.op != Op::Dead && fitsDisplacement(inst.imm) &&
      boundsOf(inst.a).smax > 2 * kHighestAddress) {
    Bounds bounds = Bounds::any(Type::I64);
    bounds.smin = kLowestAddress - inst.imm;
    bounds.smax = kHighestAddress - inst.imm;
    learnBounds(inst.a, bounds);
  }
}

Ref Emitter::emitLoad(Inst inst) {
  foldAddress(inst);
  if (inst.isVolatile || !has(Optimisation::Memory))
    return append(inst);
  const Place place = placeOf(trace_, inst);
  if (const MemoryFacts::Fact *fact = memory_.find(place)) {
    const uint64_t shift = fact->place.distanceTo(place) * 8;
    const Ref value = resolve(fact->value);
    return reinterpret(inst.type,
                       shift == 0 ? value : binary(Op::LShr, reinterpret(Type::I64, value), shift));
  }
  const Ref loaded = append(inst);
  memory_.add(place, loaded);
  return loaded;
}

void Emitter::emitStore(Inst inst) {
  foldAddress(inst);
  const auto withoutBitcast = [&](Ref value) {
    return trace_[value].op == Op::Bitcast ? trace_[value].a : value;
  };
  inst.b = withoutBitcast(inst.b);
  const Place place = placeOf(trace_, inst);
  const bool tracked = !inst.isVolatile && has(Optimisation::Memory);
  if (const MemoryFacts::Fact *fact = tracked ? memory_.find(place) : nullptr)
    if (!fact->weak && fact->place.size == place.size &&
        withoutBitcast(resolve(fact->value)) == inst.b)
      return;
  append(inst);
  clobber(inst);
  if (tracked)
    memory_.add(place, inst.b);
}

void Emitter::clobber(const Inst &inst) {
  memory_.clobber(trace_, inst);
  const Regions writes = inst.op == Op::Call ? trace_.callOf(inst).effects.writes
                                             : regionsOf(aliases_.regionOf(placeOf(trace_, inst)));
  std::erase_if(reusableCalls_, [&](Ref call) {
    return (trace_.callOf(trace_[call]).effects.reads & writes) != 0;
  });
}

Ref Emitter::call(Type type, Ref target, Call call, std::optional<Exit> exit) {
  target = resolve(target);
  for (Ref &arg : call.args)
    arg = resolve(arg);
  if (!has(Optimisation::Effects))
    call.effects = Effects::unknown();
  const bool reusable =
      call.effects.isRemovable() && !call.effects.allocates && !exit && has(Optimisation::Fold);
  if (reusable)
    for (const Ref earlier : reusableCalls_)
      if (trace_[earlier].a == target && typeOf(earlier) == type &&
          trace_.callOf(trace_[earlier]).args == call.args)
        return resolve(earlier);

  const bool neverFails = call.effects.allocates && call.effects.isRemovable();
  trace_.calls.push_back(std::move(call));
  const Inst inst{.op = Op::Call,
                  .type = type,
                  .a = target,
                  .exit = exit ? addExit(std::move(*exit)) : ExitId::None,
                  .imm = static_cast<int64_t>(trace_.calls.size() - 1)};
  const Ref result = append(inst);
  clobber(inst);
  if (reusable && reusableCalls_.size() < kMaxReusableCalls)
    reusableCalls_.push_back(result);
  if (neverFails && type == Type::I64 && has(Optimisation::Fold)) {
    Bounds bounds = Bounds::any(Type::I64);
    bounds.zeros = alignof(void *) - 1;
    bounds.smin = kLowestAddress;
    bounds.smax = kHighestAddress;
    learnBounds(result, bounds);
  }
  return result;
}

ExitId Emitter::addExit(Exit exit) {
  for (Ref &value : exit.values)
    value = resolve(value);
  return trace_.addExit(std::move(exit));
}

bool Emitter::simplifyGuard(Ref &condition, bool &expected) {
  condition = resolve(condition);
  if (trace_[condition].op == Op::Xor && trace_.isConst(trace_[condition].b)) {
    expected ^= trace_[trace_[condition].b].imm != 0;
    condition = resolve(trace_[condition].a);
  }
  if (!trace_.isConst(condition))
    return true;
  const bool fails = (trace_[condition].imm != 0) != expected;
  hasImpossibleGuard_ |= fails;
  return fails;
}

void Emitter::appendGuard(Ref condition, bool expected, Exit exit) {
  append({.op = Op::Guard, .a = condition, .exit = addExit(std::move(exit)), .imm = expected});
  if (has(Optimisation::Fold))
    learnCondition(condition, expected);
}

void Emitter::learnCondition(Ref condition, bool holds) {
  const Inst inst = trace_[condition];
  learnBounds(condition, Bounds::exactly(Type::I1, holds ? 1 : 0));
  if (inst.op == (holds ? Op::And : Op::Or)) {
    for (const Ref part : {inst.a, inst.b})
      if (known_[indexOf(part)].equalTo == Ref::None)
        learnCondition(part, holds);
  }
  if (inst.op != Op::Cmp || isFloat(typeOf(inst.a)))
    return;

  const Inst opposite = negateComparison(inst);
  learnBounds(appendUnique(opposite), Bounds::exactly(Type::I1, holds ? 0 : 1));
  const Inst &fact = holds ? inst : opposite;
  Bounds first = boundsOf(fact.a);
  Bounds second = boundsOf(fact.b);
  assume(fact.cond, typeOf(fact.a), first, second);
  learnBounds(fact.a, first);
  learnBounds(fact.b, second);
  if (fact.cond != Cond::Eq)
    return;
  learnEqual(resolve(fact.a), resolve(fact.b));
  if (const Inst masked = trace_[fact.a];
      masked.op == Op::And && trace_.isConst(masked.b) && second.isExact()) {
    Bounds bits = Bounds::any(masked.type);
    bits.zeros |= trace_[masked.b].imm & ~second.umin;
    bits.ones = trace_[masked.b].imm & second.umin;
    learnBounds(masked.a, bits);
  }
}

void Emitter::learnBounds(Ref value, Bounds bounds) {
  if (trace_.isConst(value))
    return;
  const Type type = typeOf(value);
  Bounds &known = known_[indexOf(value)].bounds;
  assume(Cond::Eq, type, known, bounds);
  if (known.isExact()) {
    const Ref exact = constant(type, known.umin);
    known_[indexOf(value)].equalTo = exact;
  }
}

void Emitter::learnEqual(Ref first, Ref second) {
  const auto [earlier, later] = std::minmax(first, second);
  if (earlier == later || trace_.isConst(earlier) || trace_.isConst(later))
    return;
  // A dangling pointer may equal a fresh one, and must not stand for it.
  const Ref base = sumOf(trace_, earlier).base;
  if (!aliases_.hasFreshAfter(base) && !aliases_.isFresh(sumOf(trace_, later).base))
    known_[indexOf(later)].equalTo = earlier;
}

} // namespace yk::opt
