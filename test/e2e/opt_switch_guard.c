// A switch is recorded through a block that several cases share, and through its default.
// RUN: %compare --also-O0
#include "test.h"

static void choose(int64_t value) {
  switch (value) {
  case 1:
  case 2:
  case 9:
    mix(value * 10);
    break;
  case 3:
    mix(33);
    __attribute__((fallthrough));
  case -4:
  case INT64_C(1) << 32:
    mix(44);
    break;
  case 5:
  default:
    mix(~value);
  }
  switch ((int8_t)(value * 64)) {
  case -128:
    mix(7);
    break;
  case -64:
    mix(8), mix(value);
    break;
  }
}

int main(void) {
  start();
  static const int64_t values[] = {1, 7, 5, 3, 2, 9, -4, INT64_C(1) << 32, (INT64_C(1) << 32) + 1,
                                   0};
  for (int first = 0; first < 4; first++)
    LOOP_AT(&locations[first], i, rounds) {
      choose(values[i < rounds / 2 ? first : noise(i) % COUNT_OF(values)]);
    }
  return finish();
}
