// A cancellation that is pending while a thread records, compiles and logs waits for the program's
// own cancellation point.
// RUN: %compare
// RUN: env YKD_SERIALISE_COMPILATION=1 YKD_LOG=%t/log:3 %t/jit-O2/test | FileCheck %s
// CHECK: finished 1
#include "test.h"

#include <pthread.h>

static int finished;

static void *work(void *unused) {
  pthread_cancel(pthread_self());
  HOT_LOOP(i, rounds) {
    mix(noise(i) & 1 ? i : 3 * i);
  }
  finished = 1;
  pthread_testcancel();
  return unused;
}

int main(void) {
  start();
  pthread_t thread;
  void *result = NULL;
  pthread_create(&thread, NULL, work, NULL);
  pthread_join(thread, &result);
  printf("finished %d, cancelled %d\n", finished, result == PTHREAD_CANCELED);
  return finish();
}
