// The process exits while one trace is recorded and others compile. An exit handler runs a loop.
// RUN: %compare --status 3
#include "test.h"

static void atExit(void) {
  HOT_LOOP(i, 1000) {
    mix(i);
  }
  finish();
}

int main(void) {
  start();
  atexit(atExit);
  HOT_LOOP(i, rounds) {
    mix(i * i);
  }
  yk_mt_hot_threshold_set(mt, 2);
  for (int head = 8; head < COUNT_OF(locations); head++)
    LOOP_AT(&locations[head], i, 6) {
      mix(noise(i) / (i + head));
    }
  HOT_LOOP(i, rounds) {
    if (i == 2)
      exit(3);
  }
}
