// What happens between the fast version's cold path and its return: counting, entering traces,
// starting recordings and taking exits.
#pragma once

#include "control/traces.h"

namespace yk {

// One frame of a control-point function, while the runtime runs it.
struct Visit {
  enum class State : uint8_t {
    AtSite,   // `values` are the site's live values.
    Returned, // `values[0]` is the result.
    TailCall, // To `location`, with `values`.
  };

  std::array<uint64_t, format::kMaxLiveValues> values;
  YkLocation *location; // Null if there is nothing to count.
  Site site;
  YkMT *mt;
  const Function *host; // Whose fast frame waits to take over, if any does.
  State state;
};

// What a trace jumps through to return from the control-point function.
x64::Cell &returnCell();

// Traces call this to run the rest of an inlined function from a control point.
uint64_t finishFromSite(Visit *visit, YkLocation *location, const Function *function,
                        uint32_t block, YkMT *mt);

x64::Cell *handleExit(void *owner, ir::ExitId exit, const x64::MachineState &machine,
                      void *exception);

} // namespace yk
