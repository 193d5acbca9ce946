// Leaves to the exits the arithmetic that only they need. Only an operation on a single variable
// moves, so that no exit holds more registers than before.
#include "opt/passes.h"

#include <algorithm>

namespace yk::opt {

using namespace ir;

void sinkExitValues(Trace &trace) {
  constexpr uint8_t kMaxChain = 4; // An exit works a chain out again for each use of it.
  std::vector<uint8_t> depth(trace.insts.size());
  std::vector<bool> usedInLine(trace.insts.size());
  for (const Inst &inst : trace.insts)
    if (inst.op == Op::Phi)
      usedInLine[indexOf(inst.b)] = true;
  for (size_t i = trace.insts.size(); i-- > 0;) {
    Inst &inst = trace.insts[i];
    if (!usedInLine[i] && hasTrait(inst.op, kPure) && !hasTrait(inst.op, kTraps)) {
      int variables = 0;
      forEachOperand(trace, inst,
                     [&](Ref operand) { variables += trace.isConst(operand) ? 0 : 1; });
      inst.sunk |= variables == 1 && depth[i] < kMaxChain;
      if (inst.sunk)
        forEachOperand(trace, inst, [&](Ref operand) {
          depth[indexOf(operand)] = std::max<uint8_t>(depth[indexOf(operand)], depth[i] + 1);
        });
    }
    if (!inst.sunk)
      forEachOperand(trace, inst, [&](Ref operand) { usedInLine[indexOf(operand)] = true; });
  }
}

} // namespace yk::opt
