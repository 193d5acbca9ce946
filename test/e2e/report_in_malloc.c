// yk-report's samples may interrupt malloc, so taking one must not allocate.
// RUN: yk-cc -O2 -I%S/Inputs %s -o %t
// RUN: env YKD_SERIALISE_COMPILATION=1 yk-report -- %t | FileCheck %s
// CHECK: allocations in samples: 0
// CHECK: traces compiled {{[1-9]}}
#include "test.h"

#include <signal.h>
#include <time.h>

void *__libc_malloc(size_t size);

static volatile long allocationsInSamples;

void *malloc(size_t size) {
  // The runtime leaves this signal open, except in the sampler's handler.
  sigset_t blocked;
  pthread_sigmask(SIG_BLOCK, NULL, &blocked);
  allocationsInSamples += sigismember(&blocked, SIGSEGV);
  return __libc_malloc(size);
}

int main(void) {
  start();
  HOT_LOOP(i, rounds) {
    mix(i);
  }
  for (const clock_t end = clock() + CLOCKS_PER_SEC / 20; clock() < end;)
    mix(1);
  printf("allocations in samples: %ld\n", allocationsInSamples);
  return finish();
}
