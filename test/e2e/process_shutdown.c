// The JIT is shut down under a trace, with more queued; the program goes on, and shuts down again.
// RUN: %compare
#include "test.h"

OUTLINED static void queueTracesAndShutDown(void) {
  for (int head = 8; head < COUNT_OF(locations); head++)
    LOOP_AT(&locations[head], i, 300) {
      mix(noise(i) % head);
    }
  yk_mt_shutdown(mt);
}

int main(void) {
  start();
  HOT_LOOP(i, rounds) {
    mix(i);
    if (i == rounds - 1000)
      queueTracesAndShutDown();
  }
  HOT_LOOP(i, rounds) {
    mix(i);
  }
  return finish();
}
