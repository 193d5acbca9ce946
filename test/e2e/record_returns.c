// The control point's function returns, or is entered again, before the loop closes. It returns
// each kind of value.
// RUN: %compare --also-O0
#include "test.h"

typedef struct {
  double real;
  long whole;
} Pair;
typedef struct {
  long values[5];
} Large;

static int8_t narrow(long count) {
  HOT_LOOP(i, count) {
    if (i == 2)
      return (int8_t)(count * 50 + narrow(count - 2));
  }
  return -1;
}

static float single(long count) {
  float sum = 0.5f;
  HOT_LOOP(i, count) {
    sum += i;
  }
  return sum;
}

static Pair inRegisters(long count) {
  Pair pair = {0.5, 1};
  HOT_LOOP(i, count) {
    pair = (Pair){pair.real + pair.whole, pair.whole + i};
  }
  return pair;
}

static Large inMemory(Large large, long count) {
  HOT_LOOP(i, count) {
    large.values[i % 5] += count;
  }
  return large;
}

int main(void) {
  start();
  Large large = {{0}};
  HOT_LOOP(i, rounds) {
    long count = noise(i) % 6;
    Pair pair = inRegisters(count);
    large = inMemory(large, count);
    mix(narrow(count)), mixDouble(single(count)), mixDouble(pair.real), mix(pair.whole);
    mix(large.values[i % 5]);
  }
  return finish();
}
