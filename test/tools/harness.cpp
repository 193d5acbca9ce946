#include "tools/harness.h"

#include "ir/packed.h"

#include <algorithm>
#include <stdexcept>

namespace yk::harness {
namespace {

struct Run {
  std::array<uint64_t, ir::kMaxOutputs> values{}; // First, so that an exit can find the rest.
  ir::Outcome *outcome;
  const Compiled::AtExit *atExit;
};

x64::Cell *handleExit(void *owner, ir::ExitId id, const x64::MachineState &state, void *exception) {
  const auto &compiled = *static_cast<const Compiled *>(owner);
  const Run &run = *reinterpret_cast<const Run *>(state.enteredWith());
  const ir::Exit &exit = compiled.trace()[id];
  std::vector<uint64_t> live(exit.live.size());
  state.read(compiled.code().locations(id), live);
  *run.outcome = {.kind = ir::Outcome::Kind::Exit, .exit = id};
  run.outcome->values.resize(exit.values.size());
  ir::PackedTrace(compiled.trace()).materialise(id, live, run.outcome->values);
  if (*run.atExit)
    (*run.atExit)(*run.outcome, state.frameBase(), exception);
  return nullptr;
}

} // namespace

x64::Cell &leavingCell() {
  static x64::Cell cell{x64::leaveCode()};
  return cell;
}

Compiled::Compiled(ir::Trace trace) : trace_(std::move(trace)) {
  trace_.frameSize = std::max(trace_.frameSize, x64::kEntryFrameSize);
  compile(std::nullopt);
}

Compiled::Compiled(ir::Trace trace, const Compiled &parent, ir::ExitId exit)
    : trace_(std::move(trace)) {
  trace_.frameSize = std::max(trace_.frameSize, parent.code().frameSize());
  compile(parent.code().locations(exit));
}

void Compiled::compile(std::optional<std::span<const x64::Location>> inputs) {
  static const std::optional<std::string> problem = x64::initialise(handleExit);
  if (problem)
    throw std::runtime_error(*problem);
  code_ = x64::compile({trace_, this, inputs});
  if (!code_)
    throw std::runtime_error("the back end gave no code");
  cell_.code = code_->entry();
}

ir::Outcome Compiled::run(std::span<const uint64_t> inputs, const AtExit &atExit) {
  ir::Outcome outcome;
  Run run{.outcome = &outcome, .atExit = &atExit};
  std::ranges::copy(inputs.first(std::min(inputs.size(), run.values.size())), run.values.begin());
  if (const x64::Cell *cell = x64::enter(run.values.data(), &cell_))
    outcome = {.kind = ir::Outcome::Kind::Jump,
               .cell = reinterpret_cast<uint64_t>(cell),
               .values = {run.values.begin(), run.values.end()}};
  return outcome;
}

} // namespace yk::harness
