// A side trace of a side trace exits through frames that its grandparent inlined.
// RUN: %compare
#include "test.h"

static uint64_t third(uint64_t bits, uint64_t *counter) {
  if (bits & 1)
    return bits;
  if (bits & 2)
    return ++*counter;
  if (bits & 4)
    return *counter += bits;
  return bits % 509 == 0 ? *counter * 11 : 5;
}

static uint64_t second(uint64_t bits) {
  uint64_t counter = bits >> 40, kept = bits * 3;
  uint64_t result = third(bits, &counter);
  if (bits & 8)
    result += third(bits >> 4, &counter);
  return result + counter + kept;
}

static double first(long i) {
  double scale = i * 0.125;
  return scale + (uint32_t)second(noise(i));
}

int main(void) {
  start();
  HOT_LOOP(i, rounds) {
    mixDouble(first(i));
  }
  return finish();
}
