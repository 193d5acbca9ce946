#include "opt/passes.h"

namespace yk::opt {

using namespace ir;

namespace {

bool isRoot(const Trace &trace, const Inst &inst) {
  if (inst.sunk || isAnnotation(inst.op))
    return false;
  if (inst.op == Op::Call)
    return !trace.callOf(inst).effects.isRemovable();
  return hasTrait(inst.op, kStatement) || inst.op == Op::Input || inst.isVolatile;
}

std::vector<uint8_t> findLive(const Trace &trace) {
  std::vector<uint8_t> live(trace.insts.size());
  std::vector<Ref> unvisited;
  const auto mark = [&](Ref ref) {
    if (live[indexOf(ref)] == 0)
      unvisited.push_back(ref);
    live[indexOf(ref)] = 1;
  };
  for (size_t i = 0; i < live.size(); ++i)
    if (isRoot(trace, trace.insts[i]))
      mark(static_cast<Ref>(i));
  while (!unvisited.empty()) {
    const Inst &inst = trace[unvisited.back()];
    unvisited.pop_back();
    forEachUse(trace, inst, mark);
  }
  for (size_t i = 0; i < live.size(); ++i) {
    const Inst &inst = trace.insts[i];
    if (!isAnnotation(inst.op))
      continue;
    bool applies = true;
    forEachOperand(trace, inst,
                   [&](Ref ref) { applies &= live[indexOf(ref)] != 0 || trace.isConst(ref); });
    if (applies) {
      live[i] = 1;
      forEachOperand(trace, inst, [&](Ref ref) { live[indexOf(ref)] = 1; });
    }
  }
  return live;
}

} // namespace

void removeDeadCode(Trace &trace) {
  const std::vector<uint8_t> live = findLive(trace);
  std::vector<Ref> renamed(live.size());
  size_t kept = 0;
  for (size_t i = 0; i < live.size(); ++i) {
    renamed[i] = static_cast<Ref>(kept);
    if (live[i] != 0)
      trace.insts[kept++] = trace.insts[i];
  }
  trace.insts.resize(kept);
  for (Inst &inst : trace.insts)
    forEachUse(trace, inst, [&](Ref &value) { value = renamed[indexOf(value)]; });
}

} // namespace yk::opt
