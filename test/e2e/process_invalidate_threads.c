// A thread that spins in a trace notices when another thread invalidates it.
// RUN: %compare
#include "test.h"

#include <sched.h>
#include <stdatomic.h>

static YkWatch watch;
static int version;
static atomic_long spins;

static void *redefine(void *unused) {
  for (int next = 1; next <= 5; next++) {
    for (long goal = spins + rounds; spins < goal;)
      sched_yield();
    version = next;
    yk_invalidate(&watch);
  }
  return NULL;
}

int main(void) {
  start();
  pthread_t thread;
  pthread_create(&thread, NULL, redefine, NULL);
  do {
    yk_mt_control_point(mt, &locations[0]);
    spins++;
    yk_watch(&watch);
  } while (yk_stable(version) < 5);
  pthread_join(thread, NULL);
  mix(version);
  return finish();
}
