// yk_unroll and yk_outline, with trip counts that change.
// RUN: %compare --also-O0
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

__attribute__((yk_outline)) static uint64_t outlined(long i) {
  return unrolled(yk_promote(i) & 3, i);
}

int main(void) {
  start();
  HOT_LOOP(i, rounds) {
    mix(unrolled(i < rounds / 2 ? 3 : i % 6, i));
    mix(seldomLoops(i % 10 == 9 ? i % 7 : 0, i));
    mix(outlined(i));
  }
  return finish();
}
