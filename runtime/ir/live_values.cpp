// What each exit needs from the running trace.
#include "ir/trace.h"

#include <algorithm>

namespace yk::ir {

void computeLiveValues(Trace &trace) {
  std::vector<ExitId> seenBy(trace.insts.size(), ExitId::None);
  std::vector<Ref> pending;
  for (const Inst &owner : trace.insts) {
    if (owner.exit == ExitId::None)
      continue;
    Exit &exit = trace[owner.exit];
    exit.live.clear();
    pending.assign(exit.values.begin(), exit.values.end());
    pending.insert(pending.end(), exit.stores.begin(), exit.stores.end());
    exit.live.reserve(pending.size());
    for (size_t next = 0; next < pending.size(); ++next) {
      const Ref ref = pending[next];
      const Inst &inst = trace[ref];
      if (inst.op == Op::Const || seenBy[indexOf(ref)] == owner.exit)
        continue;
      seenBy[indexOf(ref)] = owner.exit;
      if (inst.sunk)
        forEachOperand(trace, inst, [&](Ref operand) { pending.push_back(operand); });
      else
        exit.live.push_back(ref);
    }
    std::ranges::sort(exit.live);
  }
}

} // namespace yk::ir
