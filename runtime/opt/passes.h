// The optimiser's passes. optimise.cpp puts them in order.
#pragma once

#include "opt/emitter.h"

namespace yk::opt {

// Visits each value that an instruction needs, those of its exit included.
template <class TraceType, class InstType, class Visit>
void forEachUse(TraceType &trace, InstType &inst, Visit visit) {
  forEachOperand(trace, inst, visit);
  if (inst.exit == ir::ExitId::None)
    return;
  for (auto &value : trace[inst.exit].values)
    visit(value);
  for (auto &store : trace[inst.exit].stores)
    visit(store);
}

// Only there to inform the optimiser, so it keeps nothing alive.
constexpr bool isAnnotation(ir::Op op) {
  return op == ir::Op::Dead || op == ir::Op::Fresh || op == ir::Op::Assume;
}

// Emits one instruction of `from` again. `copies` holds the new name of each earlier value.
ir::Ref copyInstruction(Emitter &emitter, const ir::Trace &from, ir::Ref ref,
                        std::span<const ir::Ref> copies);

// Emits the trace again, now that its dead code is gone and each value's uses are known.
ir::Trace simplify(const ir::Trace &trace, Optimisations enabled);

// Whether that would gain anything for a trace that was folded as it was built.
bool hasFloatLoads(const ir::Trace &trace);

// Simplifies a trace that ends in Restart, with its first iteration peeled off a Loop.
ir::Trace peelLoop(const ir::Trace &trace, Optimisations enabled);

// Emits all of `trace` into `emitter` but its terminator, and gives each value's new name.
std::vector<ir::Ref> copyBody(Emitter &emitter, const ir::Trace &trace);

void removeDeadCode(ir::Trace &trace);
ir::Trace sinkStores(const ir::Trace &trace, Optimisations enabled);
void sinkExitValues(ir::Trace &trace);

// Starts a side trace: emits its inputs, the exit's sunk work and what the parent knew there, and
// gives the new name of each of the exit's values.
std::vector<ir::Ref> inherit(Emitter &emitter, const ir::Trace &parent, ir::ExitId exit);

} // namespace yk::opt
