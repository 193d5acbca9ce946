// Sixteen unpredictable branches in a row have 65,536 paths, of which few may be compiled.
// RUN: %compare
// RUN: env TEST_SCALE=20 YKD_SERIALISE_COMPILATION=1 YK_SIDETRACE_THRESHOLD=1 YKD_LOG_STATS=- \
// RUN:   %t/jit-O2/test 2>&1 | FileCheck %s
// CHECK: "traces_compiled_ok":{{ *[0-9]{1,3}[^0-9]}}
#include "test.h"

static volatile long taken[16];

__attribute__((yk_unroll)) static void branchOn(uint64_t bits) {
  for (int bit = 0; bit < 16; bit++)
    if (bits >> bit & 1)
      taken[bit]++;
}

int main(void) {
  start();
  HOT_LOOP(i, rounds) {
    branchOn(noise(i));
  }
  for (int bit = 0; bit < 16; bit++)
    mix(taken[bit]);
  return finish();
}
