// The pipeline.
#include "opt/passes.h"

namespace yk::opt {

std::optional<Optimisation> Optimisations::named(std::string_view text) {
#define YK_OPTIMISATION(name, spelling, help)                                                      \
  if (text == (spelling))                                                                          \
    return Optimisation::name;
  YK_OPTIMISATIONS(YK_OPTIMISATION)
#undef YK_OPTIMISATION
  return std::nullopt;
}

void optimise(ir::Trace &trace, Optimisations enabled, const PassObserver &afterPass) {
  const auto show = [&](std::string_view pass) {
    if (afterPass) {
      computeLiveValues(trace);
      afterPass(pass, trace);
    }
  };
  const auto finish = [&](std::string_view pass) {
    removeDeadCode(trace);
    show(pass);
  };

  finish("remove-dead-code");
  if (trace.insts.back().op == ir::Op::Restart && enabled.has(Optimisation::Peel)) {
    trace = peelLoop(trace, enabled);
    finish("peel-loop");
  } else if (!trace.isFolded || hasFloatLoads(trace)) {
    trace = simplify(trace, enabled);
    finish("simplify");
  }
  if (enabled.has(Optimisation::Sink)) {
    trace = sinkStores(trace, enabled);
    finish("sink-stores");
    sinkExitValues(trace);
    show("sink-exit-values");
  }
  computeLiveValues(trace);
}

} // namespace yk::opt
