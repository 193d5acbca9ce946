// The functions in yk.h, and the process's life: loading, forking and exiting.
#include "control/compiler.h"
#include "control/driver.h"
#include "control/locations.h"
#include "control/runtime.h"
#include "control/threads.h"
#include "report/report.h"
#include "x64/code_memory.h"

#include <cstdlib>
#include <cstring>
#include <deque>
#include <pthread.h>
#include <utility>

namespace yk {

namespace {

struct Process {
  std::optional<std::string> badVariable;
  std::deque<YkMT> jits; // Traces name theirs, so none is freed.
  uint32_t running = 0;
  std::atomic<bool> exiting = false;
};

void prepareFork() {
  pauseCompiler();
  runtime().mutex.lock();
  program::lockForFork();
  x64::prepareFork();
}

void afterFork(bool inChild) {
  (inChild ? x64::afterForkInChild : x64::afterForkInParent)();
  program::unlockAfterFork();
  if (inChild)
    forgetOtherThreads();
  runtime().mutex.unlock();
  (inChild ? restartCompiler : resumeCompiler)();
}

Process &process();

void shutDownAtExit() {
  std::vector<YkMT *> jits;
  {
    const RuntimeLock lock;
    process().exiting = true;
    for (YkMT &mt : process().jits)
      jits.push_back(&mt);
  }
  for (YkMT *mt : jits)
    yk_mt_shutdown(mt);
}

Process *start() {
  const KeepErrno keep;
  auto *made = new Process;
  auto *shared = new Runtime;
  Options &options = shared->options;
  made->badVariable = readEnvironment(options);
  theRuntime = shared;
  if (const auto why = options.enabled ? x64::initialise(handleExit) : std::nullopt) {
    options.enabled = false;
    if (logs(LogLevel::Errors))
      logEvent("running without the JIT: " + *why);
  }
  if (options.enabled)
    pthread_atfork(prepareFork, [] { afterFork(false); }, [] { afterFork(true); });
  if (options.isReporting()) {
    // Mapping it changes the unwinder's tables, which must not happen while samples are taken.
    if (options.enabled)
      x64::mapCodeArea();
    report::start();
  }
  std::atexit(shutDownAtExit);
  return made;
}

Process &process() {
  static Process *const instance = start();
  return *instance;
}

void complainOfMissingPlugin() {
  static std::once_flag once;
  std::call_once(once, [] {
    std::fputs("yk: a control point was compiled without the Yoke plugin and runs without the JIT; "
               "build it with yk-cc\n",
               stderr);
  });
}

} // namespace

} // namespace yk

using namespace yk;

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)

YkMT *yk_mt_new(char **error) {
  Process &all = process();
  if (all.badVariable) {
    if (error == nullptr) {
      std::fprintf(stderr, "yk: %s\n", all.badVariable->c_str());
      std::exit(EXIT_FAILURE);
    }
    *error = strdup(all.badVariable->c_str());
    return nullptr;
  }
  const Options &options = runtime().options;
  const RuntimeLock lock;
  YkMT &mt = all.jits.emplace_back();
  mt.hotThreshold = options.hotThreshold.value_or(policy::kHotThreshold);
  mt.sideThreshold = options.sideThreshold.value_or(policy::kSideThreshold);
  mt.isSelfTuning = !options.hotThreshold && !options.sideThreshold;
  mt.active = options.enabled;
  ++all.running;
  return &mt;
}

void yk_mt_shutdown(YkMT *mt) {
  if (mt == nullptr)
    return;
  {
    const RuntimeLock lock;
    mt->active = false;
    if (std::exchange(mt->shutDown, true) || --process().running > 0)
      return;
  }
  const HoldSignals held;
  const InsideRuntime inside;
  stopCompiler();
  writeStatistics();
}

void yk_mt_hot_threshold_set(YkMT *mt, YkHotThreshold visits) {
  mt->hotThreshold = runtime().options.hotThreshold.value_or(visits);
  mt->isSelfTuning = false;
}

void yk_mt_sidetrace_threshold_set(YkMT *mt, YkHotThreshold failures) {
  mt->sideThreshold = runtime().options.sideThreshold.value_or(failures);
  mt->isSelfTuning = false;
}

void yk_location_drop(YkLocation location) {
  if (firstAnchor(location.state) == nullptr)
    return;
  const RuntimeLock lock;
  dropLocation(location);
}

YkLocation yk_location_set_debug_str(YkLocation *location, const char *text) {
  process();
  const RuntimeLock lock;
  nameLocation(*location, text != nullptr ? text : "");
  return *location;
}

bool yk_wants_names() {
  process();
  return runtime().options.isDescribing();
}

void __yk_invalidate(YkWatch *watch) {
  const RuntimeLock lock;
  invalidate(*watch);
}

void __yk_register_module(format::Module *module) { program::add(*module); }

void __yk_unregister_module(format::Module *module) {
  // At exit the code stays mapped, and other threads may still be running it.
  if (theRuntime != nullptr && process().exiting)
    return;
  if (theRuntime == nullptr || !program::isReached(*module))
    return program::remove(*module);
  const HoldSignals held;
  const InsideRuntime inside;
  pauseCompiler();
  {
    const RuntimeLock lock;
    ++runtime().unloads;
    discardAll();
    program::remove(*module);
  }
  resumeCompiler();
}

// The recorder knows these by their addresses, so they must differ.
void *__yk_locate(const void *pointer, const void *, size_t) { return const_cast<void *>(pointer); }
void __yk_enter_frame() { asm volatile("nop"); }
void __yk_leave_frame() {}

// The plugin replaces the rest. These run only in code that was built without it.
void yk_mt_control_point(YkMT *, YkLocation *) { complainOfMissingPlugin(); }
void yk_mt_waypoint(YkMT *, YkLocation *) { complainOfMissingPlugin(); }
void yk_debug_str(const char *) {}
bool yk_is_interpreting() { return true; }
void yk_watch(YkWatch *) {}
void yk_dead(const void *, size_t) {}
void yk_fresh(const void *) {}
void __yk_anchor() {}
uint64_t __yk_promote(uint64_t value) { return value; }
uint64_t __yk_guess(uint64_t value) { return value; }
void *__yk_stable(const volatile void *address) { return const_cast<void *>(address); }
void *__yk_region_pointer(int, const volatile void *pointer) { return const_cast<void *>(pointer); }
void __yk_region_type(int, const volatile void *) {}

// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
