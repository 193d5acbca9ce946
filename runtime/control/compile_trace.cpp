// The life of one trace, from its recording to its installation.
#include "control/compile_trace.h"

#include "control/runtime.h"
#include "ir/print.h"
#include "record/builder.h"
#include "report/report.h"

#include <algorithm>
#include <chrono>
#include <unistd.h>

namespace yk {

namespace {

void dropUnusedExits(ir::Trace &ir) {
  std::vector<ir::Exit> used;
  for (ir::Inst &inst : ir.insts)
    if (inst.exit != ir::ExitId::None) {
      used.push_back(std::move(ir[inst.exit]));
      inst.exit = static_cast<ir::ExitId>(used.size() - 1);
    }
  ir.exits = std::move(used);
}

// Keeps what exits and side traces need.
void keep(const ir::Trace &ir, CompiledTrace &trace) {
  trace.ir = ir::PackedTrace(ir);
  trace.snapshots.all.shrink_to_fit();
  trace.snapshots.frames.shrink_to_fit();
  trace.exits = std::vector<ExitState>(ir.exits.size());
}

uint32_t exitsBeforeLoop(const ir::Trace &ir) {
  return static_cast<uint32_t>(
      std::count_if(ir.insts.begin(), std::ranges::find(ir.insts, ir::Op::Loop, &ir::Inst::op),
                    [](const ir::Inst &inst) { return inst.exit != ir::ExitId::None; }));
}

void addToPerfMap(const CompiledTrace &trace, const std::string &title) {
  const std::string path = "/tmp/perf-" + std::to_string(getpid()) + ".map";
  if (std::FILE *file = std::fopen(path.c_str(), "ae")) {
    std::string name = "yk " + title;
    std::ranges::replace(name, '\n', ' ');
    const std::span<const std::byte> bytes = trace.code->bytes();
    std::fprintf(file, "%zx %zx %s\n", reinterpret_cast<size_t>(bytes.data()), bytes.size(),
                 name.c_str());
    std::fclose(file);
  }
}

std::optional<AbortReason> generate(const Recording &recording, CompiledTrace &trace,
                                    const std::string &title, report::Notes &notes) {
  const Options &options = runtime().options;
  if (trace.id >= options.traceLimit)
    return AbortReason::TraceLimit;
  if (x64::codeBytes() > policy::kMaxCodeBytes)
    return AbortReason::OutOfCodeMemory;

  Builder builder(recording, options, trace);
  if (options.verify)
    builder.addChecks();
  else if (options.isReporting())
    builder.observe(notes);
  ir::Trace ir = builder.run();
  if (ir.frameSize > policy::kMaxFrameSize)
    return AbortReason::FrameTooLarge;
  if (options.logAot) {
    std::string text;
    for (const Function *function : builder.functions())
      text += print(*function);
    logIr("aot", title, text);
  }

  opt::optimise(ir, options.optimisations);
  if (ir.insts.size() > ir::PackedTrace::kMaxInsts)
    return AbortReason::TooLong;
  dropUnusedExits(ir);
  keep(ir, trace);
  if (recording.isLoop())
    trace.firstRoundExits = exitsBeforeLoop(ir);
  if (options.isReporting())
    report::findMemoryTraffic(ir, notes);
  if (options.logTraceIr)
    logIr("hir", title, print(ir));

  x64::CompileRequest request{ir, &trace, std::nullopt};
  if (recording.parent)
    request.inputs = recording.parent->code->locations(recording.parentExit);
  trace.code = x64::compile(request);
  if (!trace.code)
    return AbortReason::OutOfCodeMemory;
  if (options.logMachineCode)
    logIr("jit-asm", title, trace.code->disassemble());
  if (options.perfMap)
    addToPerfMap(trace, title);
  return std::nullopt;
}

} // namespace

void compileTrace(const Recording &recording) {
  const auto began = std::chrono::steady_clock::now();
  const Options &options = runtime().options;
  Statistics &statistics = runtime().statistics;
  const auto trace = std::make_shared<CompiledTrace>();
  trace->root = recording.root;
  trace->home = recording.home;
  trace->path = recording.path;
  trace->target = recording.target;
  trace->parent = recording.parent.get();
  trace->parentExit = recording.parentExit;
  trace->depth = recording.parent ? recording.parent->depth + 1 : 0;

  std::string title = "a trace";
  std::optional<AbortReason> failure;
  {
    const RuntimeLock lock;
    trace->id = runtime().tracesNamed++;
    // The functions that it names may have been unloaded.
    if (recording.unloads != runtime().unloads || isStale(*trace, recording.watches))
      failure = AbortReason::Invalidated;
    else if (options.isDescribing())
      title = "trace " + std::to_string(trace->id) + " at " + recording.describe();
  }
  report::Notes notes;
  if (!failure)
    failure = generate(recording, *trace, title, notes);

  const RuntimeLock lock;
  if (!failure && !install(trace, recording.watches))
    failure = AbortReason::Invalidated;
  const auto nanoseconds = static_cast<uint64_t>(
      std::chrono::nanoseconds(std::chrono::steady_clock::now() - began).count());
  statistics.compilingNanoseconds += nanoseconds;
  if (failure) {
    ++statistics.compilationsFailed;
    if (!recording.root->dropped)
      recording.heat().startAgain();
    return logAbort(*failure, title);
  }
  if (options.isReporting())
    report::addTrace(trace, std::move(notes));
  ++statistics.tracesCompiled;
  statistics.sideTracesCompiled += recording.parent ? 1 : 0;
  if (!options.statisticsPath.empty())
    statistics.compileMicroseconds.push_back(static_cast<uint32_t>(nanoseconds / 1000));
  if (logs(LogLevel::Events))
    logEvent("compiled " + title);
}

} // namespace yk
