// A side trace starts where its parent's exit left off: with the same registers, the same stores
// still to make, and whatever the parent knew of the memory that those registers point to.
#include "opt/passes.h"

#include <algorithm>
#include <unordered_map>

namespace yk::opt {

using namespace ir;

namespace {

// What holds in the parent just before it takes an exit.
class ParentState {
public:
  ParentState(const Trace &parent, ExitId exit, Optimisations enabled)
      : aliases(parent, enabled), memory(aliases), constantOf(parent.insts.size(), Ref::None) {
    const bool wantFacts = enabled.has(Optimisation::Inherit);
    for (uint32_t i = 0; parent.insts[i].exit != exit; ++i) {
      const Inst &inst = parent.insts[i];
      aliases.observe(static_cast<Ref>(i));
      if (inst.op == Op::Loop)
        passBody(parent, i);
      else if (wantFacts && !inst.sunk && !restsOnPendingStore(parent, inst, parent[exit]))
        pass(parent, static_cast<Ref>(i));
    }
  }

  AliasAnalysis aliases;
  MemoryFacts memory;
  std::vector<Ref> constantOf; // What a guard has shown a value to be.

private:
  // An Assume speaks of memory as if no store had been put off.
  [[nodiscard]] bool restsOnPendingStore(const Trace &parent, const Inst &inst,
                                         const Exit &exit) const {
    return inst.op == Op::Assume && std::ranges::any_of(exit.stores, [&](Ref store) {
             return aliases.mayOverlap(placeOf(parent, inst), placeOf(parent, parent[store]));
           });
  }

  // Any number of iterations may have run.
  void passBody(const Trace &parent, uint32_t loop) {
    for (uint32_t i = loop; i < parent.insts.size(); ++i) {
      const Inst &inst = parent.insts[i];
      if (inst.op != Op::Fresh && inst.op != Op::Guard)
        aliases.observe(static_cast<Ref>(i));
      if (!inst.sunk && (inst.op == Op::Store || inst.op == Op::Call))
        memory.clobber(parent, inst);
    }
  }

  void pass(const Trace &parent, Ref ref) {
    const Inst &inst = parent[ref];
    if (inst.op == Op::Store || inst.op == Op::Call || inst.op == Op::Dead)
      memory.clobber(parent, inst);
    if (!inst.isVolatile && (inst.op == Op::Load || inst.op == Op::Store || inst.op == Op::Assume))
      memory.add(placeOf(parent, inst), inst.op == Op::Load ? ref : inst.b);
    if (inst.op != Op::Guard)
      return;
    const Inst &test = parent[inst.a];
    if (test.op == Op::Cmp && test.cond == (inst.imm != 0 ? Cond::Eq : Cond::Ne) &&
        parent.isConst(test.b) && !isFloat(parent[test.b].type))
      constantOf[indexOf(test.a)] = test.b;
  }
};

class Heir {
public:
  Heir(Emitter &emitter, const Trace &parent, ExitId exit)
      : out_(emitter), parent_(parent), exit_(parent[exit]),
        state_(parent, exit, emitter.enabled()), copies_(parent.insts.size(), Ref::None) {}

  std::vector<Ref> run() {
    for (const Ref live : exit_.live)
      copies_[indexOf(live)] = out_.input(parent_[live].type);
    for (const Ref live : exit_.live)
      relate(live);
    state_.memory.forEach([&](const MemoryFacts::Fact &fact) { assume(fact); });
    std::vector<Ref> values;
    values.reserve(exit_.values.size());
    for (const Ref value : exit_.values)
      values.push_back(need(value));
    for (const Ref store : exit_.stores)
      need(store);
    return values;
  }

private:
  // Rewrites an input as an offset from another, so that alias analysis sees one base.
  void relate(Ref live) {
    Ref &copy = copies_[indexOf(live)];
    const Sum sum = sumOf(parent_, live);
    const auto [known, isFirst] = bases_.try_emplace(sum.base, Ref::None);
    if (!isFirst) {
      copy = out_.offset(known->second, sum.offset);
      return;
    }
    // Locals whose address has escaped are ordinary memory from here on.
    if (parent_[sum.base].op == Op::FrameBase) {
      if (!state_.aliases.hasEscaped(sum.base))
        copy = out_.offset(out_.emit(parent_[sum.base]), sum.offset);
    } else if (state_.aliases.isFresh(live) && out_.has(Optimisation::Inherit)) {
      out_.emit({.op = Op::Fresh, .a = copy});
    }
    known->second = out_.binary(Op::Sub, copy, static_cast<uint64_t>(sum.offset));
  }

  // The parent's value under its new name, or None if it is in no register.
  Ref available(Ref value) {
    if (state_.constantOf[indexOf(value)] != Ref::None)
      value = state_.constantOf[indexOf(value)];
    if (parent_.isConst(value))
      return out_.emit(parent_[value]);
    const Sum sum = sumOf(parent_, value);
    const auto base = bases_.find(sum.base);
    return base == bases_.end() ? Ref::None : out_.offset(base->second, sum.offset);
  }

  void assume(const MemoryFacts::Fact &fact) {
    const Place &place = fact.place;
    if (fact.weak)
      return;
    const Ref base = place.base == Ref::None ? out_.constant(Type::I64, 0) : available(place.base);
    const Ref value = base == Ref::None ? Ref::None : available(fact.value);
    if (value != Ref::None)
      out_.emit({.op = Op::Assume,
                 .a = out_.offset(base, place.offset),
                 .b = value,
                 .access = place.access});
  }

  // Emits a constant or a sunk instruction, after what it depends on.
  Ref need(Ref value) {
    if (copies_[indexOf(value)] == Ref::None) {
      forEachOperand(parent_, parent_[value], [&](Ref operand) { need(operand); });
      copies_[indexOf(value)] = copyInstruction(out_, parent_, value, copies_);
    }
    return copies_[indexOf(value)];
  }

  Emitter &out_;
  const Trace &parent_;
  const Exit &exit_;
  ParentState state_;
  std::vector<Ref> copies_;
  std::unordered_map<Ref, Ref> bases_;
};

} // namespace

std::vector<Ref> inherit(Emitter &emitter, const Trace &parent, ExitId exit) {
  return Heir(emitter, parent, exit).run();
}

} // namespace yk::opt
