#include "report/sampler.h"

#include "control/runtime.h"
#include "control/threads.h"

#include <algorithm>
#include <csignal>
#include <ctime>
#include <dlfcn.h>
#include <unistd.h>
#include <unwind.h>

namespace yk::report {

namespace {

constexpr size_t kMaxSamples = 1 << 17;

struct Range {
  std::atomic<uintptr_t> low = UINTPTR_MAX;
  std::atomic<uintptr_t> high = 0;

  [[nodiscard]] bool contains(uintptr_t address) const { return address >= low && address <= high; }
};

Sample *buffer = nullptr;
std::atomic<size_t> used = 0;
Range traceCode; // All traces lie in one area.
Range unwinderCode;

struct Walk {
  Sample sample;
  uintptr_t interruptedAt;
};

_Unwind_Reason_Code visitFrame(_Unwind_Context *context, void *argument) {
  auto &[sample, interruptedAt] = *static_cast<Walk *>(argument);
  const uintptr_t address = _Unwind_GetIP(context);
  if (sample.depth == 0 && address != interruptedAt)
    return _URC_NO_REASON;
  if (traceCode.contains(address)) {
    sample.inTrace = address;
    return _URC_END_OF_STACK;
  }
  sample.functions[sample.depth++] = _Unwind_GetRegionStart(context);
  return sample.depth < sample.functions.size() ? _URC_NO_REASON : _URC_END_OF_STACK;
}

// The unwinder takes a lock, so it must not interrupt itself or the locking calls that it makes.
[[gnu::no_sanitize("address")]] bool isUnwinding(const mcontext_t &machine) {
  const std::span top(reinterpret_cast<const uintptr_t *>(machine.gregs[REG_RSP]), 6);
  return unwinderCode.contains(machine.gregs[REG_RIP]) ||
         std::ranges::any_of(top, [](uintptr_t word) { return unwinderCode.contains(word); });
}

void takeSample(int /*signal*/, siginfo_t *information, void *context) {
  const KeepErrno keep;
  const mcontext_t &machine = static_cast<ucontext_t *>(context)->uc_mcontext;
  Walk walk{{.ticks = 1 + static_cast<uint32_t>(information->si_overrun),
             .isRecording = currentThread != nullptr && currentThread->recorder.isActive()},
            static_cast<uintptr_t>(machine.gregs[REG_RIP])};
  if (traceCode.contains(walk.interruptedAt))
    walk.sample.inTrace = walk.interruptedAt;
  else if (isUnwinding(machine))
    walk.sample.functions[walk.sample.depth++] =
        reinterpret_cast<uintptr_t>(&_Unwind_RaiseException);
  else
    _Unwind_Backtrace(visitFrame, &walk);
  if (const size_t index = used++; index < kMaxSamples)
    buffer[index] = walk.sample;
}

// Interpreters have uses of their own for SIGPROF and for the first few real-time signals.
int samplingSignal() { return SIGRTMAX - 3; }

pthread_key_t prepare() {
  buffer = static_cast<Sample *>(std::calloc(kMaxSamples, sizeof(Sample)));
  if (dl_find_object found{};
      _dl_find_object(reinterpret_cast<void *>(&_Unwind_Backtrace), &found) == 0) {
    unwinderCode.low = reinterpret_cast<uintptr_t>(found.dlfo_map_start);
    unwinderCode.high = reinterpret_cast<uintptr_t>(found.dlfo_map_end);
  }
  Walk first{}; // The first walk sets the unwinder up, which a signal handler must not.
  _Unwind_Backtrace(visitFrame, &first);

  struct sigaction action{};
  action.sa_sigaction = takeSample;
  action.sa_flags = SA_SIGINFO | SA_RESTART;
  sigfillset(&action.sa_mask);
  sigaction(samplingSignal(), &action, nullptr);
  pthread_key_t timers{};
  pthread_key_create(&timers, [](void *timer) {
    timer_delete(*std::unique_ptr<timer_t>(static_cast<timer_t *>(timer)));
  });
  return timers;
}

} // namespace

void sampleThisThread() {
  static const pthread_key_t timers = prepare();
  if (buffer == nullptr || pthread_getspecific(timers) != nullptr)
    return;
  sigevent event{.sigev_signo = samplingSignal(), .sigev_notify = SIGEV_THREAD_ID};
  event._sigev_un._tid = gettid();
  auto timer = std::make_unique<timer_t>();
  if (timer_create(CLOCK_THREAD_CPUTIME_ID, &event, timer.get()) != 0)
    return logEvent("YKD_REPORT: this thread cannot be sampled");
  constexpr timespec kTick{.tv_nsec = kMicrosecondsPerTick * 1000};
  constexpr itimerspec kEveryTick{kTick, kTick};
  timer_settime(*timer, 0, &kEveryTick, nullptr);
  pthread_setspecific(timers, timer.release());
}

void addTraceCode(std::span<const std::byte> code) {
  const auto start = reinterpret_cast<uintptr_t>(code.data());
  traceCode.low = std::min(traceCode.low.load(), start);
  traceCode.high = std::max(traceCode.high.load(), start + code.size());
}

std::span<const Sample> samples() { return {buffer, std::min(used.load(), kMaxSamples)}; }
bool isOutOfRoom() { return used > kMaxSamples; }

} // namespace yk::report
