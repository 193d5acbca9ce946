// Threads run, grow and invalidate each other's traces, often enough that dead ones are freed while
// other threads are in traces or in calls from them.
// RUN: %compare
#include "test.h"

#include <sched.h>

static YkWatch watch;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

OUTLINED static void invalidate(void) {
  pthread_mutex_lock(&mutex);
  yk_invalidate(&watch);
  pthread_mutex_unlock(&mutex);
  sched_yield();
}

static void *work(void *seed) {
  uint64_t sum = 0;
  for (long head = 0; head < 16; head++)
    LOOP_AT(&locations[head], i, rounds / 8) {
      yk_watch(&watch);
      sum += noise(i + (long)seed) & 1 ? i : sum >> 3;
      if (i % (rounds / 32) == (long)seed)
        invalidate();
    }
  return (void *)sum;
}

int main(void) {
  start();
  pthread_t threads[4];
  for (long i = 0; i < COUNT_OF(threads); i++)
    pthread_create(&threads[i], NULL, work, (void *)(i * 100));
  for (long i = 0; i < COUNT_OF(threads); i++) {
    void *sum;
    pthread_join(threads[i], &sum);
    mix((uint64_t)sum);
  }
  yk_invalidate(&watch);
  return finish();
}
