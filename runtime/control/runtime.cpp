#include "control/runtime.h"

#include "report/report.h"
#include "x64/backend.h"

#include <algorithm>
#include <cstring>

namespace yk {

Runtime *theRuntime = nullptr;
constinit thread_local bool insideRuntime = false;

namespace {

void write(std::FILE *file, const std::string &text) {
  const HoldSignals held;
  const KeepErrno keep;
  std::fputs(text.c_str(), file);
  std::fflush(file);
}

// printf's %f would follow the program's locale.
std::string seconds(uint64_t nanoseconds) {
  constexpr uint64_t kBillion = 1'000'000'000;
  return std::to_string(nanoseconds / kBillion) + "." +
         std::to_string(kBillion + nanoseconds % kBillion).substr(1);
}

std::string statisticsAsJson(Statistics &counts) {
  std::string json = "{\n";
  const auto add = [&](const std::string &name, const std::string &value) {
    json += "  \"" + name + "\": " + value + ",\n";
  };
  const auto count = [&](const std::string &name, uint64_t value) {
    add(name, std::to_string(value));
  };
  count("traces_recorded_ok", counts.recordingsFinished);
  count("traces_recorded_err", counts.recordingsStarted - counts.recordingsFinished);
  count("traces_compiled_ok", counts.tracesCompiled);
  count("traces_compiled_err", counts.compilationsFailed);
  count("side_traces_compiled", counts.sideTracesCompiled);
  count("traces_discarded", counts.tracesDiscarded);
  count("trace_executions", counts.traceExecutions);
  count("deoptimisations", counts.deoptimisations);
  count("code_bytes", x64::codeBytes());
  add("duration_compiling", seconds(counts.compilingNanoseconds));
  std::vector<uint32_t> &times = counts.compileMicroseconds;
  std::ranges::sort(times);
  add("duration_compiling_median",
      seconds(times.empty() ? 0 : uint64_t{times[times.size() / 2]} * 1000));
  json += "  \"aborts\": {";
  for (size_t i = 0; i < counts.aborts.size(); ++i)
    json += std::string(i == 0 ? "\"" : ", \"") + kAbortReasonNames[i] +
            "\": " + std::to_string(counts.aborts[i]);
  return json + "}\n}\n";
}

} // namespace

HoldSignals::~HoldSignals() {
  pthread_sigmask(SIG_SETMASK, &before_, nullptr);
  pthread_setcancelstate(cancelState_, nullptr);
}

HoldSignals::HoldSignals() {
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancelState_);
  sigset_t held;
  sigfillset(&held);
  for (const int fault : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGSYS})
    sigdelset(&held, fault);
  pthread_sigmask(SIG_BLOCK, &held, &before_);
}

void logEvent(const std::string &text) { write(runtime().options.log, "yk: " + text + "\n"); }

void logAbort(AbortReason reason, const std::string &where) {
  const auto index = static_cast<size_t>(reason);
  ++runtime().statistics.aborts[index];
  if (runtime().options.isReporting())
    report::addAbort(reason, where);
  if (!logs(LogLevel::Warnings))
    return;
  // Memory may have run out, so no string is built.
  const KeepErrno keep;
  std::FILE *log = runtime().options.log;
  std::fprintf(log, "yk: aborted (%s): %s\n", kAbortReasonNames[index], where.c_str());
  std::fflush(log);
}

void logIr(std::string_view stage, const std::string &title, const std::string &text) {
  const std::string name(stage);
  write(runtime().options.irLog,
        "--- Begin " + name + ": " + title + " ---\n" + text + "--- End " + name + " ---\n");
}

void writeFile(const std::string &variable, const std::string &path, const std::string &text) {
  std::FILE *file = path == "-" ? stderr : std::fopen(path.c_str(), "we");
  if (file == nullptr) {
    logEvent(variable + ": cannot write " + path + ": " + std::strerror(errno));
    return;
  }
  write(file, text);
  if (file != stderr)
    std::fclose(file);
}

void writeStatistics() {
  const Options &options = runtime().options;
  if (options.isReporting())
    report::write();
  if (options.statisticsPath.empty())
    return;
  const RuntimeLock lock;
  writeFile("YKD_LOG_STATS", options.statisticsPath, statisticsAsJson(runtime().statistics));
}

} // namespace yk
