// Threads record, compile and run at one location. Each has its own thread-locals, and some end
// with pthread_exit, while recording or under a trace.
// RUN: %compare --also-O0 -fPIC
#include "test.h"

#include <errno.h>
#include <stdatomic.h>

static _Thread_local uint64_t own;
static atomic_long steps;

static void step(long i, long last) {
  errno = (int)last;
  own = own * 31 + (noise(i) & 1 ? i : errno);
  atomic_fetch_add(&steps, 1);
  if (i == last)
    pthread_exit((void *)own);
}

static void *work(void *last) {
  HOT_LOOP(i, rounds) {
    step(i, (long)last);
  }
  return (void *)own;
}

static void runTogether(int count, long firstLast) {
  pthread_t threads[8];
  for (int i = 0; i < count; i++)
    yk_pthread_create(&threads[i], NULL, work, (void *)(firstLast + i * 3000));
  for (int i = 0; i < count; i++) {
    void *result;
    pthread_join(threads[i], &result);
    mix((uint64_t)result);
  }
}

int main(void) {
  start();
  for (int i = 0; i < 100; i++)
    runTogether(1, i % 2);
  for (int i = 0; i < 3; i++)
    runTogether(8, rounds - 15000);
  mix(steps);
  return finish();
}
