#include "x64/uses.h"

#include <algorithm>
#include <utility>

namespace yk::x64 {

using namespace ir;

namespace {

// How far from an overflow test its arithmetic is looked for.
constexpr uint32_t kPairingWindow = 6;

Op arithmeticOf(Op overflowTest) {
  switch (overflowTest) {
  case Op::SAddOverflows:
  case Op::UAddOverflows:
    return Op::Add;
  case Op::SSubOverflows:
    return Op::Sub;
  case Op::SMulOverflows:
    return Op::Mul;
  default:
    return Op::Nop;
  }
}

} // namespace

Uses::Uses(const Trace &trace) : trace_(trace), info_(trace.insts.size()) {
  countUses();
  countAddressUses();
  countBarriers();
  for (uint32_t index = 0; index < info_.size(); ++index)
    if (trace.insts[index].op == Op::Guard)
      pairWithArithmetic(Ref{index});
}

bool Uses::mustRun(const Inst &inst) const {
  if (inst.sunk || inst.op == Op::Dead || inst.op == Op::Fresh || inst.op == Op::Assume)
    return false;
  return !effectsOf(trace_, inst).isRemovable();
}

void Uses::countUses() {
  std::vector<Ref> pending;
  const auto reach = [&](Ref ref) {
    if (!std::exchange(at(ref).live, true))
      pending.push_back(ref);
  };
  for (uint32_t index = 0; index < info_.size(); ++index)
    if (mustRun(trace_.insts[index]))
      reach(Ref{index});
  while (!pending.empty()) {
    const Ref user = pending.back();
    pending.pop_back();
    const Inst &inst = trace_[user];
    const auto use = [&](Ref ref, Ref where) {
      ++at(ref).count;
      at(ref).firstUser = std::min(at(ref).firstUser, where);
      reach(ref);
    };
    if (inst.op == Op::Phi) {
      use(inst.a, user);
      use(inst.b, Ref{indexOf(trace_.end()) - 1});
      at(inst.b).feedsPhi = true;
      continue;
    }
    forEachOperand(trace_, inst, [&](Ref ref) { use(ref, user); });
    if (inst.exit != ExitId::None)
      for (const Ref ref : trace_[inst.exit].live)
        use(ref, user);
  }
}

void Uses::countAddressUses() {
  for (uint32_t index = info_.size(); index-- > 0;) {
    const Inst &inst = trace_.insts[index];
    const bool isOffset =
        inst.op == Op::Add && trace_.isConst(inst.b) && isOnlyAnAddress(Ref{index});
    if (info_[index].live && (inst.op == Op::Load || inst.op == Op::Store || isOffset))
      ++at(inst.a).asAddress;
  }
}

void Uses::countBarriers() {
  uint32_t barriers = 0;
  uint32_t events = 0;
  for (uint32_t index = 0; index < info_.size(); ++index) {
    const Inst &inst = trace_.insts[index];
    info_[index].barriers = barriers;
    info_[index].events = events;
    if (!info_[index].live)
      continue;
    if (inst.op == Op::Loop)
      loop_ = Ref{index};
    const bool isBarrier =
        inst.op == Op::Store || inst.op == Op::Call || inst.op == Op::Loop || inst.isVolatile;
    barriers += isBarrier ? 1 : 0;
    events += isBarrier || inst.op == Op::Load || inst.exit != ExitId::None ? 1 : 0;
  }
}

void Uses::pairWithArithmetic(Ref guard) {
  const Ref testRef = trace_[guard].a;
  const Inst &test = trace_[testRef];
  const Op wanted = arithmeticOf(test.op);
  if (wanted == Op::Nop || !onSameSideOfLoop(testRef, guard))
    return;
  const auto same = [&](Ref a, Ref b) {
    return a == b || (trace_.isConst(a) && trace_.isConst(b) && trace_[a].imm == trace_[b].imm);
  };
  const uint32_t middle = indexOf(testRef);
  const uint32_t end = std::min<uint32_t>(middle + kPairingWindow, info_.size());
  for (uint32_t index = middle - std::min(middle, kPairingWindow); index < end; ++index) {
    const Ref ref{index};
    const Inst &inst = trace_[ref];
    if (inst.op != wanted || inst.type != trace_[test.a].type || !isLive(ref) ||
        at(ref).firstUser < guard || partnerOf(ref) != Ref::None || !onSameSideOfLoop(ref, guard))
      continue;
    if ((same(inst.a, test.a) && same(inst.b, test.b)) ||
        (wanted != Op::Sub && same(inst.a, test.b) && same(inst.b, test.a))) {
      at(ref).partner = guard;
      at(guard).partner = ref;
      return;
    }
  }
}

bool Uses::canDelay(Ref load, Ref user) const {
  if (trace_[load].op != Op::Load)
    return false;
  for (Ref ref = load; ref != user; ref = at(ref).firstUser)
    if (ref > user || !hasOneUse(ref))
      return false;
  return trace_[load].isVolatile ? at(user).events == at(load).events + 1
                                 : at(user).barriers == at(load).barriers;
}

} // namespace yk::x64
