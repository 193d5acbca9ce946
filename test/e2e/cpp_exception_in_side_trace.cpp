// While a side trace is recorded, a frame that it inherited catches an exception from further in.
// RUN: %compare --also-O0
#include "test.h"

OUTLINED static long mostlyThrow(long value) {
  if (value % 11 != 0)
    throw value;
  return value / 2;
}

static long inner(long i) { return i % 7 == 6 ? mostlyThrow(i) : i; }

static long guarded(long i) {
  try {
    return inner(i) + 1;
  } catch (const long &thrown) {
    return -thrown;
  }
}

static long outer(long i) { return 3 * guarded(i); }

int main() {
  start();
  HOT_LOOP(i, rounds) {
    mix(outer(i));
  }
  return finish();
}
