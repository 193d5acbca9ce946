#include "report/report.h"

#include "control/compile_trace.h"
#include "control/runtime.h"
#include "deopt/activation.h"
#include "ir/print.h"
#include "report/suspects.h"

#include <algorithm>
#include <cstring>
#include <dlfcn.h>
#include <link.h>
#include <map>
#include <unistd.h>

namespace yk::report {

namespace {

using Json = std::string;
using TicksByAddress = std::map<uintptr_t, uint64_t>;

struct KeptTrace {
  std::shared_ptr<CompiledTrace> trace;
  std::optional<uint32_t> parent;
  Notes notes;
  uint32_t unloads; // After a later one, the functions that it names may have gone.
  uint64_t ticks = 0;
  TicksByAddress callees;
};

struct Report {
  pid_t process = getpid();
  std::map<uintptr_t, KeptTrace> traces; // By the start of their code.
  std::map<std::pair<AbortReason, std::string>, uint64_t> aborts;
};

Report &theReport() {
  static auto *const instance = new Report;
  return *instance;
}

Json quote(std::string_view text) {
  Json json = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\' || static_cast<unsigned char>(c) < ' ')
      json += {'\\', 'u', '0', '0', "012345"[c >> 4], "0123456789abcdef"[c & 15]};
    else
      json += c;
  }
  return json + '"';
}

Json number(uint64_t value) { return std::to_string(value); }

Json object(std::initializer_list<std::pair<const char *, Json>> fields) {
  Json json;
  for (const auto &[name, value] : fields)
    json += (json.empty() ? "" : ", ") + quote(name) + ": " + value;
  return "{" + json + "}";
}

// Leaves out the elements for which `convert` gives nothing.
Json array(const auto &elements, auto convert) {
  Json json;
  for (const auto &element : elements)
    if (const Json one = convert(element); !one.empty())
      json += (json.empty() ? "" : ",\n") + one;
  return "[" + json + "]";
}

Json toJson(Line line) {
  if (line.function == nullptr)
    return quote("");
  const Function &function = *line.function;
  // A computed goto has no line, so that of a jump to it stands in.
  if (line.instruction->position == format::kNone)
    for (uint32_t block = 0; block < function.ir().blocks.count; ++block)
      for (const uint32_t next : function.successors(block))
        if (&function.terminator(next) == line.instruction)
          for (const format::Instruction &before : function.instructions(block))
            if (before.position != format::kNone)
              return quote(function.positionOf(before));
  return quote(function.positionOf(*line.instruction));
}

Json toJson(const Finding &finding) {
  if (finding.kind == nullptr)
    return "null";
  return object({{"kind", quote(finding.kind)},
                 {"at", toJson(finding.at)},
                 {"because", toJson(finding.because)},
                 {"weight", number(finding.weight)},
                 {"callee", quote(finding.callee)}});
}

class Writer {
public:
  Writer() {
    for (const Function *function : program::allFunctions()) {
      fast_[reinterpret_cast<uintptr_t>(function->address())] = function;
      twinCode_.insert(reinterpret_cast<uintptr_t>(function->twin()));
    }
    for (auto &[start, kept] : theReport().traces) {
      kept.ticks = 0;
      kept.callees.clear();
    }
    std::ranges::for_each(samples(), [&](const Sample &sample) { attribute(sample); });
  }

  [[nodiscard]] Json json() const {
    const auto abort = [](const auto &entry) {
      return object({{"reason", quote(kAbortReasonNames[static_cast<size_t>(entry.first.first)])},
                     {"help", quote(kAbortReasonHelp[static_cast<size_t>(entry.first.first)])},
                     {"where", quote(entry.first.second)},
                     {"count", number(entry.second)}});
    };
    const auto suspect = [](const auto &entry) {
      const auto [function, isLoop] = entry.first;
      return object({{"at", toJson(isLoop ? loopIn(*function) : startOf(*function))},
                     {"function", quote(function->name())},
                     {"is_loop", isLoop ? "true" : "false"},
                     {"entry_ticks", number(entry.second.entering)},
                     {"interpreter_ticks", number(entry.second.interpreting)}});
    };
    const Statistics &statistics = runtime().statistics;
    return object({
        {"microseconds_per_tick", number(kMicrosecondsPerTick)},
        {"is_cut_short", isOutOfRoom() ? "true" : "false"},
        {"is_enabled", runtime().options.enabled ? "true" : "false"},
        {"recording_ticks", number(recording_)},
        {"entry_ticks", number(entries_)},
        {"exit_ticks", number(exits_)},
        {"compiling_microseconds", number(statistics.compilingNanoseconds / 1000)},
        {"trace_executions", number(statistics.traceExecutions)},
        {"interpreter", toJson(interpreter_)},
        {"suspects", array(suspects_.ticks(), suspect)},
        {"aborts", array(theReport().aborts, abort)},
        {"traces", array(theReport().traces, [&](const auto &one) { return toJson(one.second); })},
    });
  }

private:
  static constexpr std::array kAbortReasonHelp{
#define YK_REASON(name, text, help) help,
      YK_ABORT_REASONS(YK_REASON)
#undef YK_REASON
  };

  static Json toJson(const auto &simple) { return report::toJson(simple); }

  // The innermost frame that says what the thread was doing decides.
  void attribute(const Sample &sample) {
    for (const uintptr_t start : std::span(sample.functions).first(sample.depth)) {
      if (start == reinterpret_cast<uintptr_t>(&compileTrace))
        return;
      const bool isEntry = start == reinterpret_cast<uintptr_t>(&__yk_control_point) ||
                           start == reinterpret_cast<uintptr_t>(&finishFromSite);
      if (isEntry || twinCode_.contains(start)) {
        if (isEntry)
          suspects_.blame(sample, &Suspects::Ticks::entering);
        (sample.isRecording ? recording_ : isEntry ? entries_ : exits_) += sample.ticks;
        return;
      }
      const auto found = fast_.find(start);
      if (found != fast_.end() &&
          (sample.inTrace == 0 || found->second->has(format::kHasControlPoint))) {
        interpreter_[start] += sample.ticks;
        suspects_.blame(sample, &Suspects::Ticks::interpreting);
        return;
      }
    }
    auto &traces = theReport().traces;
    auto after = traces.upper_bound(sample.inTrace);
    if (after == traces.begin()) {
      interpreter_[sample.functions[0]] += sample.ticks;
      return;
    }
    KeptTrace &kept = (--after)->second;
    (sample.depth == 0 ? kept.ticks : kept.callees[sample.functions[sample.depth - 1]]) +=
        sample.ticks;
  }

  // yk-report finds the names of functions that have no twin.
  [[nodiscard]] Json toJson(const TicksByAddress &functions) const {
    return array(functions, [&](const auto &entry) {
      const auto [address, ticks] = entry;
      const auto known = fast_.find(address);
      const Function *function = known != fast_.end() ? known->second : nullptr;
      dl_find_object found{};
      const bool isLoaded = _dl_find_object(reinterpret_cast<void *>(address), &found) == 0;
      const link_map *module = isLoaded ? found.dlfo_link_map : nullptr;
      return object({{"address", number(address)},
                     {"ticks", number(ticks)},
                     {"name", quote(function != nullptr ? function->name() : "")},
                     {"dispatch", toJson(function != nullptr ? dispatchIn(*function) : Line{})},
                     {"start", toJson(function != nullptr ? startOf(*function) : Line{})},
                     {"module", quote(!isLoaded                 ? ""
                                      : *module->l_name != '\0' ? module->l_name
                                                                : executable_)},
                     {"offset", number(isLoaded ? address - module->l_addr : 0)}});
    });
  }

  static Json exitsOf(const CompiledTrace &trace) {
    return array(trace.exits, [&](const ExitState &state) {
      if (state.taken == 0)
        return Json();
      const auto exit = static_cast<ir::ExitId>(&state - trace.exits.data());
      const Snapshot &snapshot = trace.snapshotOf(exit);
      const Line cause{trace.snapshots.framesOf(snapshot).back()->function, snapshot.cause};
      return object({{"exit", number(indexOf(exit))},
                     {"at", toJson(cause)},
                     {"function", quote(cause.function->name())},
                     {"is_promotion", snapshot.kind == ExitKind::Specialised ? "true" : "false"},
                     {"tries", number(snapshot.earlierTries + 1)},
                     {"taken", number(state.taken)}});
    });
  }

  [[nodiscard]] Json toJson(const KeptTrace &kept) const {
    const CompiledTrace &trace = *kept.trace;
    const ir::Trace ir = trace.ir.unpack();
    const Site site = trace.root->site;
    const bool isLoaded = kept.unloads == runtime().unloads;
    const Notes nothing;
    const Notes &notes = isLoaded ? kept.notes : nothing;
    const auto simply = [](const auto &one) { return toJson(one); };
    const auto call = [](const OpaqueCall &one) {
      return object({{"at", toJson(one.at)},
                     {"address", number(one.target)},
                     {"remedy", toJson(one.remedy)}});
    };
    const auto runs = [](const ir::Inst &inst) {
      return !inst.sunk && inst.op != ir::Op::Const && inst.op != ir::Op::Nop;
    };
    return object({
        {"id", number(trace.id)},
        {"parent", kept.parent ? number(*kept.parent) : "null"},
        {"parent_exit", kept.parent ? number(indexOf(trace.parentExit)) : "null"},
        {"name", quote(trace.root->name)},
        {"at", toJson(isLoaded ? Line{site.function, &site.instruction()} : Line{})},
        {"is_discarded", trace.dead ? "true" : "false"},
        {"size", number(std::ranges::count_if(hotPartOf(ir), runs))},
        {"ticks", number(kept.ticks)},
        {"callees", toJson(kept.callees)},
        {"calls", array(notes.calls, call)},
        {"findings", array(notes.findings, simply)},
        {"exits", isLoaded ? exitsOf(trace) : "[]"},
        {"path", array(notes.path, simply)},
        {"ir", quote(isLoaded ? print(ir) : "")},
        {"code", quote(trace.code->disassemble())},
    });
  }

  static std::string executablePath() {
    const std::unique_ptr<char, decltype(&std::free)> path(realpath("/proc/self/exe", nullptr),
                                                           &std::free);
    return path ? path.get() : "";
  }

  std::unordered_map<uintptr_t, const Function *> fast_;
  std::unordered_set<uintptr_t> twinCode_{reinterpret_cast<uintptr_t>(&handleExit),
                                          reinterpret_cast<uintptr_t>(&finishTwin)};
  std::string executable_ = executablePath();
  TicksByAddress interpreter_;
  Suspects suspects_;
  uint64_t recording_ = 0;
  uint64_t entries_ = 0;
  uint64_t exits_ = 0;
};

} // namespace

void start() {
  theReport();
  sampleThisThread();
}

void addTrace(std::shared_ptr<CompiledTrace> trace, Notes notes) {
  const std::span<const std::byte> code = trace->code->bytes();
  addTraceCode(code);
  notes.accesses = {};
  const auto parent = trace->parent != nullptr ? std::optional(trace->parent->id) : std::nullopt;
  theReport().traces[reinterpret_cast<uintptr_t>(code.data())] = {
      std::move(trace), parent, std::move(notes), runtime().unloads, 0, {}};
}

void addAbort(AbortReason reason, const std::string &where) {
  ++theReport().aborts[{reason, where}];
}

void write() {
  // A forked child has no timer, and must not overwrite its parent's report.
  if (theReport().process != getpid())
    return;
  const RuntimeLock lock;
  writeFile("YKD_REPORT", runtime().options.reportPath, Writer().json() + "\n");
}

} // namespace yk::report
