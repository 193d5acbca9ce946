#include "control/compiler.h"

#include "control/compile_trace.h"
#include "control/runtime.h"

#include <algorithm>
#include <condition_variable>
#include <csignal>
#include <deque>
#include <pthread.h>
#include <utility>

namespace yk {

namespace {

struct Queue {
  std::mutex mutex;
  std::condition_variable changed;
  std::deque<Recording> waiting;
  std::vector<pthread_t> threads;
  uint32_t compiling = 0;
  std::atomic<uint32_t> backlog = 0; // `compiling` and `waiting`, to be read without the lock.
  uint32_t pauses = 0;
  bool stopping = false;
};

Queue *&currentQueue() {
  static auto *queue = new Queue;
  return queue;
}

void giveUp(const Recording &recording, AbortReason reason) {
  const RuntimeLock lock;
  if (recording.heat().state != Heat::State::Compiling)
    return;
  recording.heat().startAgain();
  ++runtime().statistics.compilationsFailed;
  logAbort(reason, "a recording");
}

// Compiles with `lock` released, while the queue counts it as in progress.
void compileCounted(Queue &queue, std::unique_lock<std::mutex> &lock, Recording recording) {
  ++queue.compiling;
  lock.unlock();
  try {
    compileTrace(recording);
  } catch (const std::bad_alloc &) {
    giveUp(recording, AbortReason::OutOfMemory);
  }
  recording = {};
  lock.lock();
  --queue.compiling;
  --queue.backlog;
  queue.changed.notify_all();
}

void *work(void *argument) {
  Queue &queue = *static_cast<Queue *>(argument);
  insideRuntime = true;
  std::unique_lock lock(queue.mutex);
  while (true) {
    queue.changed.wait(
        lock, [&] { return queue.stopping || (queue.pauses == 0 && !queue.waiting.empty()); });
    if (queue.stopping)
      return nullptr;
    Recording next = std::move(queue.waiting.front());
    queue.waiting.pop_front();
    compileCounted(queue, lock, std::move(next));
  }
}

// The program's signal handlers must only ever run on its own threads.
void startThread(Queue &queue) {
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  if (pthread_t thread{}; pthread_create(&thread, nullptr, work, &queue) == 0) {
    pthread_setname_np(thread, "yk-compiler");
    queue.threads.push_back(thread);
  }
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

void abandon(const std::deque<Recording> &recordings) {
  const RuntimeLock lock;
  for (const Recording &recording : recordings)
    recording.heat().startAgain();
}

// Two threads may have recorded the same thing. Only the first to finish has it compiled.
bool claim(Heat &heat) {
  const RuntimeLock lock;
  if (heat.state == Heat::State::Compiling || heat.state == Heat::State::Compiled)
    return false;
  heat.state = Heat::State::Compiling;
  return true;
}

} // namespace

void compile(Recording recording) {
  const HoldSignals held;
  const KeepErrno keep;
  if (!claim(recording.heat()))
    return;
  const Options &options = runtime().options;
  Queue &queue = *currentQueue();
  std::unique_lock lock(queue.mutex);
  if (!options.serialise && !queue.stopping && queue.threads.size() < options.jobs &&
      queue.threads.size() <= queue.compiling + queue.waiting.size())
    startThread(queue);
  ++queue.backlog;
  if (queue.threads.empty()) {
    queue.changed.wait(lock, [&] { return queue.pauses == 0; });
    compileCounted(queue, lock, std::move(recording));
    return;
  }
  if (queue.waiting.size() == policy::kMaxQueued) {
    giveUp(queue.waiting.front(), AbortReason::Backlog);
    queue.waiting.pop_front();
    --queue.backlog;
  }
  queue.waiting.push_back(std::move(recording));
  lock.unlock();
  queue.changed.notify_all();
}

uint32_t compilerBacklog() { return currentQueue()->backlog.load(std::memory_order_relaxed); }

void compileNow(const Heat &heat) {
  const HoldSignals held;
  const InsideRuntime inside;
  const KeepErrno keep;
  Queue &queue = *currentQueue();
  std::unique_lock lock(queue.mutex);
  const auto found = std::ranges::find(queue.waiting, &heat,
                                       [](const Recording &queued) { return &queued.heat(); });
  if (found == queue.waiting.end() || queue.pauses != 0)
    return;
  Recording recording = std::move(*found);
  queue.waiting.erase(found);
  compileCounted(queue, lock, std::move(recording));
}

void pauseCompiler() {
  Queue &queue = *currentQueue();
  std::unique_lock lock(queue.mutex);
  ++queue.pauses;
  queue.changed.wait(lock, [&] { return queue.compiling == 0; });
  lock.release(); // Held until resumeCompiler, so that a fork sees the queue whole.
}

void resumeCompiler() {
  Queue &queue = *currentQueue();
  --queue.pauses;
  queue.mutex.unlock();
  queue.changed.notify_all();
}

void restartCompiler() {
  // The old queue's condition variable counts waiters that do not exist here, so it is left alone.
  static Queue *orphaned [[gnu::used]] = nullptr;
  orphaned = std::exchange(currentQueue(), new Queue);
  abandon(std::exchange(orphaned->waiting, {}));
}

void stopCompiler() {
  Queue &queue = *currentQueue();
  std::unique_lock lock(queue.mutex);
  queue.stopping = true;
  const std::vector<pthread_t> threads = std::exchange(queue.threads, {});
  queue.backlog -= static_cast<uint32_t>(queue.waiting.size());
  abandon(std::exchange(queue.waiting, {}));
  lock.unlock();
  queue.changed.notify_all();
  for (const pthread_t thread : threads)
    pthread_join(thread, nullptr);
  lock.lock();
  queue.stopping = false;
}

} // namespace yk
