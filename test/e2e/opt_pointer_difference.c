// A difference of pointers is a plain shift, whatever its sign.
// RUN: %compare --also-O0
// RUN: yk-cc -O2 -I%S/Inputs %s -o %t.exe
// RUN: env YKD_SERIALISE_COMPILATION=1 YKD_LOG_IR=hir %t.exe 2>&1 | FileCheck %s
// CHECK: ashr %{{[0-9]+}}, 3
// CHECK-NOT: ashr %{{[0-9]+}}, 63
// CHECK: End hir
#include "test.h"

int main(void) {
  start();
  static long cells[16];
  long *volatile middle = &cells[8];
  HOT_LOOP(i, rounds) {
    mix(&cells[i & 15] - middle);
  }
  return finish();
}
