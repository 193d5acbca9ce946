// An iteration that is far longer than any trace may be, and calls nested past the inlining depth.
// RUN: %compare
#include "test.h"

__attribute__((yk_unroll)) static void stir(long count) {
  for (long i = 0; i < count; i++)
    mix(noise(i + checksum));
}

static uint64_t nest(int depth, uint64_t value) {
  return depth ? noise(nest(depth - 1, value + depth)) : value;
}

int main(void) {
  start();
  HOT_LOOP(i, 300) {
    stir(10000);
  }
  HOT_LOOP(i, 1000) {
    mix(nest(200, i));
  }
  HOT_LOOP(i, rounds) {
    stir(3);
  }
  return finish();
}
