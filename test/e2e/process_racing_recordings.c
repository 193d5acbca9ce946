// Three threads record one loop at once. The first finishes; the second leaves the loop, which
// takes its attempt back; the third finishes too, and must not replace the trace that the first is
// in.
// RUN: %compare
// RUN: yk-cc -O2 -I%S/Inputs %s -o %t.exe
// RUN: env YKD_LOG=3 YKD_SERIALISE_COMPILATION=1 %t.exe 2>&1 | FileCheck %s
// CHECK: compiled trace 0
// CHECK: aborted (left-loop)
// CHECK-NOT: compiled trace {{[0-9]+ at [^(,]*$}}
#include "test.h"

#include <semaphore.h>

static sem_t arrived, mayGoOn[3];
static _Thread_local bool hasWaited;

OUTLINED static void waitOnce(long thread) {
  if (hasWaited)
    return;
  hasWaited = true;
  sem_post(&arrived);
  sem_wait(&mayGoOn[thread]);
}

static void *work(void *argument) {
  const long thread = (long)argument;
  uint64_t sum = 0;
  LOOP_AT(&locations[0], i, rounds) {
    sum += noise(i);
    if (!yk_is_interpreting()) {
      waitOnce(thread);
      if (thread == 1)
        break;
    }
    // The first thread stays in its trace until the others are done.
    if (thread == 0 && i == rounds - 1) {
      waitOnce(thread);
      hasWaited = false;
      waitOnce(thread);
    }
    if (thread == 2 && i == rounds / 2)
      break;
  }
  waitOnce(thread);
  return (void *)(thread == 1 ? 0 : sum);
}

static void join(pthread_t thread) {
  void *sum;
  pthread_join(thread, &sum);
  mix((uint64_t)sum);
}

int main(void) {
  start();
  pthread_t threads[3];
  sem_init(&arrived, 0, 0);
  for (long i = 0; i < 3; i++) {
    sem_init(&mayGoOn[i], 0, 0);
    pthread_create(&threads[i], NULL, work, (void *)i);
    sem_wait(&arrived);
  }
  sem_post(&mayGoOn[0]);
  sem_wait(&arrived);
  for (int i = 1; i < 3; i++) {
    sem_post(&mayGoOn[i]);
    join(threads[i]);
  }
  sem_post(&mayGoOn[0]);
  join(threads[0]);
  return finish();
}
