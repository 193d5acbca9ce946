// Loop peeling.
//
// The trace is emitted twice into one emitter. The second copy, the body, starts with all that the
// first, the preamble, has established, so whatever is invariant folds onto the preamble's values
// and runs once. There is no separate analysis of what may be hoisted, and nothing moves above the
// guard that protects it.
//
// The body assumes only that one whole iteration has just run and left the preamble's values. It is
// itself such an iteration, in which each preamble value x has the counterpart next[x]. So each x
// that the body uses, and whose counterpart is another value, becomes phi(x, next[x]).
#include "opt/passes.h"

#include <utility>

namespace yk::opt {

using namespace ir;

namespace {

// Puts instructions before `position`. Until then, they are named as if they were appended.
struct Insertion {
  Ref position;
  Ref end;
  size_t count;

  void rename(Ref &value) const {
    if (value >= position)
      value = static_cast<Ref>(value >= end ? indexOf(value) - indexOf(end) + indexOf(position)
                                            : indexOf(value) + count);
  }

  void apply(Trace &trace, std::span<const Inst> insts) const {
    trace.insts.insert(trace.insts.begin() + indexOf(position), insts.begin(), insts.end());
    for (Inst &inst : std::span(trace.insts).subspan(indexOf(position)))
      forEachUse(trace, inst, [&](Ref &value) { rename(value); });
  }
};

// A counter that the preamble has stepped from x to x + c is stepped by the body to x + 2c. If that
// is the body's only use of x, it adds c to x + c instead, and x needs no phi.
void stepCounters(Trace &trace, Ref loop, std::span<const Ref> next) {
  std::vector<uint32_t> uses(trace.insts.size());
  for (const Inst &inst : std::span(trace.insts).subspan(indexOf(loop)))
    forEachUse(std::as_const(trace), inst, [&](Ref value) { ++uses[indexOf(value)]; });
  for (uint32_t i = 0; i < indexOf(loop); ++i) {
    const Ref once = next[i];
    if (uses[i] != 1 || once >= loop || indexOf(once) == i || indexOf(sumOf(trace, once).base) != i)
      continue;
    if (const Ref twice = next[indexOf(once)];
        twice > loop && indexOf(sumOf(trace, twice).base) == i) {
      trace[twice].a = once;
      trace[twice].b = trace[once].b;
    }
  }
}

// Where the body uses both x and x + c, it works the sum out again, so that x alone needs a phi and
// alias analysis still sees one base.
void shareBases(Trace &trace, Ref loop, std::span<Ref> next) {
  const auto varies = [&](Ref value) { return value < loop && next[indexOf(value)] != value; };
  const std::span body = std::span(trace.insts).subspan(indexOf(loop));
  std::vector<bool> carried(indexOf(loop));
  const auto mark = [&](Ref value) {
    for (; varies(value) && !carried[indexOf(value)]; value = next[indexOf(value)])
      carried[indexOf(value)] = true;
  };
  for (const Inst &inst : body)
    forEachUse(std::as_const(trace), inst, mark);

  std::vector<Inst> sums;
  std::vector<Ref> renamed(indexOf(loop), Ref::None);
  for (uint32_t i = 0; i < indexOf(loop); ++i)
    if (const Ref base = sumOf(trace, static_cast<Ref>(i)).base;
        carried[i] && base < static_cast<Ref>(i) && carried[indexOf(base)]) {
      renamed[i] = static_cast<Ref>(trace.insts.size() + sums.size());
      sums.push_back(trace.insts[i]);
    }
  const auto rename = [&](Ref &value) {
    if (value < loop && renamed[indexOf(value)] != Ref::None)
      value = renamed[indexOf(value)];
  };
  for (Inst &inst : body)
    forEachUse(trace, inst, rename);
  const Insertion insertion{static_cast<Ref>(indexOf(loop) + 1), trace.end(), sums.size()};
  for (Ref &value : next)
    if (value != Ref::None) {
      rename(value);
      insertion.rename(value);
    }
  insertion.apply(trace, sums);
}

void addPhis(Trace &trace, Ref loop, std::span<Ref> next) {
  stepCounters(trace, loop, next);
  shareBases(trace, loop, next);
  std::vector<Inst> phis;
  std::vector<Ref> phiOf(indexOf(loop), Ref::None);
  const uint32_t firstPhi = indexOf(trace.end());
  const auto carry = [&](Ref &value) {
    if (value >= loop || next[indexOf(value)] == value)
      return;
    Ref &phi = phiOf[indexOf(value)];
    if (phi == Ref::None) {
      phi = static_cast<Ref>(firstPhi + phis.size());
      phis.push_back(
          {.op = Op::Phi, .type = trace[value].type, .a = value, .b = next[indexOf(value)]});
    }
    value = phi;
  };
  for (Inst &inst : std::span(trace.insts).subspan(indexOf(loop)))
    forEachUse(trace, inst, carry);
  // NOLINTNEXTLINE(modernize-loop-convert): carrying one value may add another phi.
  for (size_t i = 0; i < phis.size(); ++i) {
    Ref value = phis[i].b;
    carry(value);
    phis[i].b = value;
  }
  Insertion{static_cast<Ref>(indexOf(loop) + 1), trace.end(), phis.size()}.apply(trace, phis);
}

} // namespace

Trace peelLoop(const Trace &trace, Optimisations enabled) {
  Emitter emitter(enabled);
  Trace &peeled = emitter.trace();
  const std::vector<Ref> copies = copyBody(emitter, trace);
  std::vector<Ref> outputs;
  outputs.reserve(trace.outputs.size());
  for (const Ref output : trace.outputs)
    outputs.push_back(emitter.resolve(copies[indexOf(output)]));

  const Ref loop = emitter.emit({.op = Op::Loop});
  std::vector<Ref> next(indexOf(loop), Ref::None);
  for (uint32_t i = 0; i < indexOf(loop); ++i) {
    const Op op = peeled.insts[i].op;
    if (op == Op::Input)
      next[i] = outputs[peeled.insts[i].imm];
    else if (op != Op::Assume)
      next[i] = copyInstruction(emitter, peeled, static_cast<Ref>(i), next);
  }
  // A loop that never runs twice is better left as it is.
  if (emitter.hasImpossibleGuard())
    return simplify(trace, enabled);
  for (uint32_t i = 0; i < indexOf(loop); ++i) {
    // Where guards make a value and its counterpart the same constant, neither needs a phi.
    if (next[i] != Ref::None && next[i] != static_cast<Ref>(i) &&
        peeled.insts[i].type != Type::Void)
      next[i] = emitter.resolve(next[i]);
  }
  emitter.emit({.op = Op::Repeat});
  addPhis(peeled, loop, next);
  return std::move(peeled);
}

} // namespace yk::opt
