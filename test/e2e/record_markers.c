// Code that tempts the host optimiser to unroll, unswitch, merge or inline away control points.
// RUN: %compare -O3 -funroll-loops
#include "test.h"

__attribute__((always_inline)) static inline void backEdge(int head) {
  yk_mt_control_point(mt, &locations[head]);
}

static void unswitched(bool odd) {
  for (long i = 0; i < rounds; i++) {
    if (odd) {
      mix(i);
      yk_mt_control_point(mt, &locations[10]);
    } else {
      mix(-i);
      yk_mt_control_point(mt, &locations[10]);
    }
  }
}

int main(void) {
  start();
  unswitched(rounds & 1);
  unswitched(~rounds & 1);
  for (long i = 0; i < rounds; i++) {
#pragma clang loop unroll(full)
    for (int j = 0; j < 4; j++) {
      yk_mt_control_point(mt, &locations[11]);
      mix(yk_promote(j) * i);
    }
  }
  for (long i = 0; i < rounds; i++) {
    backEdge(12);
    mix(i);
  }
  HOT_LOOP(i, rounds) {
  }
  return finish();
}
