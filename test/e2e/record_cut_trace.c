// A loop body that is too long for one trace becomes a chain of them.
// RUN: %compare
// RUN: env YKD_SERIALISE_COMPILATION=1 YKD_LOG_STATS=- %t/jit-O2/test 2>&1 | FileCheck %s
// CHECK: "side_traces_compiled": {{[1-9]}}
// CHECK: "too-long": 0
#include "test.h"

int main(void) {
  start();
  uint64_t state = 1;
  HOT_LOOP(i, rounds / 10) {
    for (int step = 0; step < 12000; step++)
      state = state * 31 + i;
  }
  mix(state);
  return finish();
}
