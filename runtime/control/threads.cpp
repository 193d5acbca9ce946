// A discarded trace may still have a frame on some stack. Another thread is clear of it if that
// thread has been outside all traces since. This thread is clear of it if no word on its stack
// points into the code, so one long-running trace does not hold back the rest.
#include "control/threads.h"

#include "control/runtime.h"
#include "report/sampler.h"

#include <algorithm>
#include <pthread.h>

namespace yk {

constinit thread_local ThreadState *currentThread = nullptr;
std::atomic<uint64_t> discardEpoch = 1;

namespace {

constexpr size_t kBatch = 32;

struct Corpse {
  std::shared_ptr<CompiledTrace> trace;
  uint64_t epoch;
  bool inUse = false;

  [[nodiscard]] uintptr_t start() const {
    return reinterpret_cast<uintptr_t>(trace->code->bytes().data());
  }
};

struct Threads {
  Threads() {
    pthread_key_create(&key, [](void *state) {
      const RuntimeLock lock;
      std::erase_if(all().states, [&](const auto &known) { return known.get() == state; });
      currentThread = nullptr;
    });
  }
  static Threads &all() {
    static auto *const instance = new Threads;
    return *instance;
  }

  pthread_key_t key{};
  std::vector<std::unique_ptr<ThreadState>> states;
  std::vector<Corpse> corpses;
  size_t nextSweep = kBatch;
};

[[gnu::no_sanitize("address", "thread")]] void markThoseOnStack(std::vector<Corpse> &corpses,
                                                                uintptr_t from, uintptr_t to) {
  for (uintptr_t at = from; at < to; at += sizeof(uintptr_t)) {
    const uintptr_t word = *reinterpret_cast<const uintptr_t *>(at);
    const auto after = std::ranges::upper_bound(corpses, word, {}, &Corpse::start);
    if (after != corpses.begin() &&
        word - after[-1].start() <= after[-1].trace->code->bytes().size())
      after[-1].inUse = true;
  }
}

} // namespace

ThreadState &registerThread() {
  const InsideRuntime inside;
  const KeepErrno keep;
  auto state = std::make_unique<ThreadState>();
  if (pthread_attr_t attributes; pthread_getattr_np(pthread_self(), &attributes) == 0) {
    void *low = nullptr;
    size_t size = 0;
    pthread_attr_getstack(&attributes, &low, &size);
    pthread_attr_destroy(&attributes);
    state->stackLow = reinterpret_cast<uintptr_t>(low);
    state->stackHigh = state->stackLow + size;
    state->stackAllowance = std::min(size / 16, policy::kStackAllowance);
  }
  currentThread = state.get();
  if (runtime().options.isReporting())
    report::sampleThisThread();
  const RuntimeLock lock;
  pthread_setspecific(Threads::all().key, currentThread);
  Threads::all().states.push_back(std::move(state));
  return *currentThread;
}

void freeLater(std::shared_ptr<CompiledTrace> trace) {
  Threads::all().corpses.push_back({std::move(trace), discardEpoch++});
}

void freeWhatIsUnused() {
  Threads &threads = Threads::all();
  std::vector<Corpse> &corpses = threads.corpses;
  if (corpses.size() < threads.nextSweep)
    return;
  const auto here = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
  uint64_t safeBefore = UINT64_MAX;
  const ThreadState *scanned = nullptr;
  for (const std::unique_ptr<ThreadState> &thread : threads.states) {
    if (thread->visitsOnOtherStacks != 0)
      safeBefore = 0;
    else if (thread.get() == currentThread && here > thread->stackLow && here < thread->stackHigh)
      scanned = thread.get();
    else if (const uint64_t since = thread->busySince; since != 0)
      safeBefore = std::min(safeBefore, since);
  }
  for (Corpse &corpse : corpses)
    corpse.inUse = corpse.epoch >= safeBefore;
  if (scanned != nullptr) {
    std::ranges::sort(corpses, {}, &Corpse::start);
    markThoseOnStack(corpses, here, scanned->outermostVisit);
  }
  std::erase_if(corpses, [](const Corpse &corpse) { return !corpse.inUse; });
  threads.nextSweep = 2 * corpses.size() + kBatch;
}

void forgetOtherThreads() {
  for (const std::unique_ptr<ThreadState> &thread : Threads::all().states)
    if (thread.get() != currentThread) {
      thread->busySince = 0;
      thread->visitsOnOtherStacks = 0;
    }
}

} // namespace yk
