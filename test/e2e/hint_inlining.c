// yk_unroll, yk_outline and small functions with no hint, with trip counts that change.
// RUN: %compare --also-O0
// RUN: YKD_SERIALISE_COMPILATION=1 YKD_LOG_IR=%t.ir:hir %t/jit-O2/test
// RUN: FileCheck %s < %t.ir
// CHECK: Begin hir: trace 0
// CHECK-NOT: call
// CHECK: call {{.*}} "outlined"
#include "test.h"

__attribute__((yk_unroll)) static uint64_t unrolled(long count, uint64_t value) {
  while (count--)
    value = value * 3 + count;
  return value;
}

static uint64_t seldomLoops(long count, uint64_t value) {
  for (long i = 0; i < count; i++)
    value ^= unrolled(i, value);
  return value;
}

static uint64_t smallLeaf(uint64_t bits) {
  uint64_t count = 0;
  for (; bits != 0; bits &= bits - 1)
    count += bits;
  return count;
}

__attribute__((yk_outline)) static uint64_t outlined(long i) {
  return unrolled(yk_promote(i) & 3, i);
}

int main(void) {
  start();
  HOT_LOOP(i, rounds) {
    mix(unrolled(i < rounds / 2 ? 3 : i % 6, i));
    mix(seldomLoops(i % 10 == 9 ? i % 7 : 0, i));
    mix(smallLeaf(i < rounds / 2 ? 0x1100 : noise(i) & 0xff));
    mix(outlined(i));
  }
  return finish();
}
