// Runs traces as machine code without the rest of the runtime, and reports as the evaluator does.
#pragma once

#include "ir/evaluate.h"
#include "x64/backend.h"

#include <functional>

namespace yk::harness {

// A cell that leaves compiled code.
x64::Cell &leavingCell();

class Compiled {
public:
  // Called at an exit, once its values are known and while the trace's frame is still there.
  using AtExit = std::function<void(const ir::Outcome &, uint64_t frameBase, void *exception)>;

  // The trace has its live values computed. Throws if it cannot be compiled.
  explicit Compiled(ir::Trace trace);
  // A side trace, not yet linked, whose inputs are the live values of the parent's exit.
  Compiled(ir::Trace trace, const Compiled &parent, ir::ExitId exit);
  Compiled(const Compiled &) = delete;
  Compiled &operator=(const Compiled &) = delete;

  [[nodiscard]] const ir::Trace &trace() const { return trace_; }
  [[nodiscard]] x64::Code &code() const { return *code_; }
  x64::Cell &cell() { return cell_; }

  ir::Outcome run(std::span<const uint64_t> inputs, const AtExit &atExit = {});

private:
  void compile(std::optional<std::span<const x64::Location>> inputs);

  ir::Trace trace_;
  std::unique_ptr<x64::Code> code_;
  x64::Cell cell_{};
};

} // namespace yk::harness
