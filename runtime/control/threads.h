// Each interpreter thread's state, and freeing code that no thread can still be in.
#pragma once

#include "record/recorder.h"

namespace yk {

struct ThreadState {
  uintptr_t stackLow = 0;
  uintptr_t stackHigh = 0;
  uintptr_t outermostVisit = 0;
  uintptr_t innermostVisit = 0; // Stale if it lies below the current frame.
  uintptr_t stackAllowance = 0;
  std::atomic<uint64_t> busySince = 0; // The epoch in which the outermost visit began, or zero.
  std::atomic<uint32_t> visitsOnOtherStacks = 0;
  Recorder recorder;
};

[[gnu::tls_model("initial-exec")]] extern constinit thread_local ThreadState *currentThread;
extern std::atomic<uint64_t> discardEpoch;

ThreadState &registerThread();
inline ThreadState &thisThread() {
  return currentThread != nullptr ? *currentThread : registerThread();
}

// A visit's frames are larger than the interpreter's own. In deep recursion, visits are spaced out
// so that they cannot overflow a stack that the interpreter alone would fit in.
inline bool hasRoomToVisit(const ThreadState &thread, uintptr_t frame) {
  return thread.innermostVisit - frame >= policy::kVisitSpacing || frame >= thread.innermostVisit ||
         thread.outermostVisit - frame < thread.stackAllowance || frame < thread.stackLow ||
         frame > thread.outermostVisit;
}

// Marks the thread as possibly inside traces. A longjmp or an exception skips the matching
// endVisit, which only delays freeing until the thread next visits from no deeper a frame.
inline void beginVisit(ThreadState &thread, uintptr_t frame) {
  if (frame - thread.stackLow >= thread.stackHigh - thread.stackLow) {
    ++thread.visitsOnOtherStacks;
  } else if (frame >= thread.outermostVisit) {
    thread.outermostVisit = frame;
    thread.busySince = discardEpoch.load(std::memory_order_relaxed);
  }
}

inline void endVisit(ThreadState &thread, uintptr_t frame) {
  if (frame == thread.outermostVisit) {
    thread.outermostVisit = 0;
    thread.busySince.store(0, std::memory_order_release);
  } else if (frame - thread.stackLow >= thread.stackHigh - thread.stackLow) {
    --thread.visitsOnOtherStacks;
  }
}

// These need the lock.
void freeLater(std::shared_ptr<CompiledTrace> trace);
void freeWhatIsUnused();
void forgetOtherThreads();

} // namespace yk
