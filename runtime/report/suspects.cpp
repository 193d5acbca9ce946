#include "report/suspects.h"

#include "report/notes.h"

#include <algorithm>

namespace yk::report {

Suspects::Suspects() {
  const std::vector<const Function *> functions = program::allFunctions();
  for (const Function *function : functions)
    if (!function->has(format::kHasControlPoint | format::kUnroll | format::kOutline) &&
        dispatchIn(*function).function == nullptr)
      for (const auto start : {reinterpret_cast<uintptr_t>(function->address()),
                               reinterpret_cast<uintptr_t>(function->twin())})
        candidates_.try_emplace(start, Candidate{function, loopIn(*function).function != nullptr});
  for (const Function *function : functions)
    for (uint32_t block = 0; block < function->ir().blocks.count; ++block) {
      const format::Instruction &call = function->terminator(block);
      if (call.kind != format::Kind::Call)
        continue;
      const format::Operand &target = function->operands(call.operands)[0];
      if (target.kind == format::Operand::Kind::Variable)
        continue;
      if (const auto callee = candidates_.find(function->constant(target));
          callee != candidates_.end())
        callee->second.isCalledByName = true;
    }
}

// Nodes call each other through pointers, so a function that recurses by name is where guest
// functions start.
void Suspects::blame(const Sample &sample, uint64_t Ticks::*activity) {
  const std::span stack = std::span(sample.functions).first(sample.depth);
  for (const uintptr_t start : stack) {
    const auto found = candidates_.find(start);
    if (found == candidates_.end())
      continue;
    const Candidate &one = found->second;
    const bool mayRecurse = one.isCalledByName && activity == &Ticks::interpreting;
    if (one.hasLoop || (mayRecurse && std::ranges::count(stack, start) > 1)) {
      ticks_[{one.function, one.hasLoop}].*activity += sample.ticks;
      return;
    }
  }
}

} // namespace yk::report
