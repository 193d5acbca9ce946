// Values that are live only on the untaken path, or only in a caller's inlined frame.
// RUN: %compare --also-O0
#include "test.h"

static uint64_t inner(uint64_t x, long i) {
  uint64_t onlyIfRare = x * 7 + i;
  if (i % 997 == 0)
    return onlyIfRare;
  return x + 1;
}

static uint64_t outer(uint64_t x, long i) {
  uint64_t before = x ^ 0x55;
  double half = i * 0.5;
  uint64_t result = inner(x, i);
  return result + before + (uint64_t)half;
}

int main(void) {
  start();
  uint64_t a = 1, b = 2, c = 3, previous = 0;
  HOT_LOOP(i, rounds) {
    previous = a;
    a = b;
    b = c;
    c = outer(previous, i);
  }
  mix(a), mix(b), mix(c), mix(previous);
  return finish();
}
