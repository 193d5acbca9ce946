// Exceptions are thrown while recording and under traces. They are caught in an inlined frame, in
// the control point's function and in its caller, and the destructors between run once.
// RUN: %compare --also-O0
#include "test.h"

struct Break {
  long value;
};
struct Return {
  long value;
};

struct Cleanup {
  ~Cleanup() { mix(id); }
  long id;
};

OUTLINED static long mayThrow(long i, long period) {
  if (i % period != period - 1)
    return i;
  if (i % 3 == 0)
    throw Break{i};
  if (i % 3 == 1)
    throw Return{i};
  throw i;
}

static long inlined(long i, long period) {
  Cleanup cleanup{i * 3};
  try {
    Cleanup inner{i * 5};
    cleanup.id += mayThrow(i, period);
    if (i % 331 == 0)
      throw Return{-i};
    return cleanup.id;
  } catch (const Break &caught) {
    return caught.value + cleanup.id;
  } catch (...) {
    mix(7);
    throw;
  }
}

static void loop(long first, long period) {
  Cleanup cleanup{first};
  HOT_LOOP(i, 200) {
    try {
      cleanup.id += inlined(first + i, period);
    } catch (const Return &caught) {
      HOT_LOOP(j, 3) {
        mix(caught.value + j);
      }
    }
  }
}

int main() {
  start();
  HOT_LOOP(i, rounds / 20) {
    try {
      loop(i * 7, i % 50 + 1);
    } catch (long value) {
      mix(value);
    }
  }
  return finish();
}
