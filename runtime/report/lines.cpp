// The lines of a function that advice points to.
#include "report/notes.h"

#include <algorithm>

namespace yk::report {

namespace {

Line firstLine(const Function &function, auto isWanted) {
  for (uint32_t block = 0; block < function.ir().blocks.count; ++block)
    for (const format::Instruction &instruction : function.instructions(block))
      if (instruction.position != format::kNone && isWanted(function.block(block), instruction))
        return {&function, &instruction};
  return {};
}

Line widestSwitch(const Function &function, bool withCallees) {
  Line widest;
  for (uint32_t block = 0; block < function.ir().blocks.count; ++block) {
    const format::Instruction &last = function.terminator(block);
    Line found;
    if (last.kind == format::Kind::Call && last.callee != format::kNone && withCallees)
      found = widestSwitch(*function.calleeOf(last, 0), false);
    else if (isSwitch(last) && last.operands.count > kDispatchCases)
      found = {&function, &last};
    if (found.function != nullptr &&
        (widest.function == nullptr ||
         found.instruction->operands.count > widest.instruction->operands.count))
      widest = found;
  }
  return widest;
}

} // namespace

Line startOf(const Function &function) {
  return firstLine(function, [](const auto &, const auto &) { return true; });
}

Line loopIn(const Function &function) {
  // A back edge may have no line, and then the block that it leads to stands in.
  std::vector<const format::Block *> edges;
  std::vector<const format::Block *> heads;
  for (uint32_t block = 0; block < function.ir().blocks.count; ++block)
    if ((function.block(block).flags & format::kBackEdge) != 0) {
      edges.push_back(&function.block(block));
      for (const uint32_t next : function.successors(block))
        heads.push_back(&function.block(next));
    }
  for (const auto *blocks : {&edges, &heads})
    if (const Line line = firstLine(function,
                                    [&](const format::Block &block, const auto &) {
                                      return std::ranges::find(*blocks, &block) != blocks->end();
                                    });
        line.function != nullptr)
      return line;
  return edges.empty() ? Line{} : startOf(function);
}

Line setJumpIn(const Function &function) {
  return firstLine(function, [](const auto &, const auto &one) { return isSetJump(one); });
}

Line dispatchIn(const Function &function) { return widestSwitch(function, true); }

} // namespace yk::report
