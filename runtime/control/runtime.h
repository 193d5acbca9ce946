// What the whole process shares: the options, the statistics, the log and the one lock.
#pragma once

#include "control/options.h"
#include "control/policy.h"

#include <atomic>
#include <cerrno>
#include <csignal>
#include <mutex>
#include <unordered_set>

namespace yk {

struct CompiledTrace;

// Counted without locking, so threads may lose a count but never wait for one.
class Counter {
public:
  void operator+=(uint64_t amount) { value_.store(*this + amount, std::memory_order_relaxed); }
  void operator++() { *this += 1; }
  operator uint64_t() const { return value_.load(std::memory_order_relaxed); }

private:
  std::atomic<uint64_t> value_ = 0;
};

struct Statistics {
  Counter recordingsStarted;
  Counter recordingsFinished;
  Counter tracesCompiled;
  Counter sideTracesCompiled;
  Counter compilationsFailed;
  Counter tracesDiscarded;
  Counter traceExecutions;
  Counter deoptimisations;
  Counter compilingNanoseconds;
  std::array<Counter, kAbortReasonNames.size()> aborts;
  std::vector<uint32_t> compileMicroseconds; // Kept only if the statistics will be written.

  [[nodiscard]] uint64_t liveTraces() const {
    return tracesCompiled - std::min<uint64_t>(tracesDiscarded, tracesCompiled);
  }
};

struct Runtime {
  Options options;
  Statistics statistics;
  std::mutex mutex;
  std::unordered_set<CompiledTrace *> roots;
  uint32_t tracesNamed = 0;
  uint32_t unloads = 0; // Of modules that a recording may refer to.
};

// Made by the first yk_mt_new, and never destroyed: threads may run traces while the process exits.
extern Runtime *theRuntime;
inline Runtime &runtime() { return *theRuntime; }

// Set while a thread is in the runtime's own code. A signal handler that reaches a control point
// then just interprets.
[[gnu::tls_model("initial-exec")]] extern constinit thread_local bool insideRuntime;

class InsideRuntime {
public:
  InsideRuntime() : was_(insideRuntime) { insideRuntime = true; }
  InsideRuntime(const InsideRuntime &) = delete;
  InsideRuntime &operator=(const InsideRuntime &) = delete;
  ~InsideRuntime() { insideRuntime = was_; }

private:
  bool was_;
};

// The runtime's system calls must not show in the program's errno.
class KeepErrno {
public:
  KeepErrno() = default;
  KeepErrno(const KeepErrno &) = delete;
  KeepErrno &operator=(const KeepErrno &) = delete;
  ~KeepErrno() { errno = saved_; }

private:
  int saved_ = errno;
};

// A signal handler may call exit, fork or siglongjmp, so none runs while a lock is held. Nor is the
// thread cancelled. Faults are still delivered.
class HoldSignals {
public:
  HoldSignals();
  HoldSignals(const HoldSignals &) = delete;
  HoldSignals &operator=(const HoldSignals &) = delete;
  ~HoldSignals();

private:
  sigset_t before_{};
  int cancelState_ = 0;
};

class RuntimeLock {
  HoldSignals signals_;
  InsideRuntime inside_;
  KeepErrno errno_;
  std::scoped_lock<std::mutex> lock_{runtime().mutex};
};

inline bool logs(LogLevel level) { return runtime().options.logLevel >= level; }
void logEvent(const std::string &text);
void logAbort(AbortReason reason, const std::string &where);
void logIr(std::string_view stage, const std::string &title, const std::string &text);
// `variable` named the file; "-" is standard error.
void writeFile(const std::string &variable, const std::string &path, const std::string &text);
void writeStatistics();

} // namespace yk
