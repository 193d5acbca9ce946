// Variable-length arrays and alloca, in callees and around control points.
// RUN: %compare --also-O0
#include "test.h"

#include <alloca.h>

OUTLINED static long fill(long *values, long count) {
  for (long i = 0; i < count; i++)
    values[i] = i * count;
  return count;
}

static long inCallee(long count) {
  long values[count];
  long *more = alloca(count * sizeof(long));
  fill(values, count), fill(more, count);
  return count == 9 ? values[8] : values[count - 1] + more[count / 2];
}

int main(void) {
  start();
  long size = rounds % 7 + 3;
  long outside[size];
  fill(outside, size);
  HOT_LOOP(i, rounds) {
    mix(outside[i % size] += inCallee(i % 11 + 1));
  }
  // The stack would overflow if an iteration's array were not released.
  HOT_LOOP(i, rounds) {
    long inside[i % 5 + 1000];
    mix(inside[fill(inside, 4) - 1]);
    HOT_LOOP(j, 3) {
      mix(inside[j]);
    }
  }
  return finish();
}
