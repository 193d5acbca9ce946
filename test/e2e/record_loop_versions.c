// A loop that settles on a new path gets a version for it, up to a limit. One whose path cycles, or
// differs only in its first round, does not.
// RUN: %compare
// RUN: yk-cc -O2 -I%S/Inputs %s -o %t.exe
// RUN: env YKD_LOG=3 YKD_SERIALISE_COMPILATION=1 YK_HOT_THRESHOLD=50 %t.exe 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not='compiled {{.*}}, version'
// CHECK: compiled trace {{[0-9]+}} at settles {{.*}}, version 2
// CHECK: compiled trace {{[0-9]+}} at settles {{.*}}, version 3
// CHECK: compiled trace {{[0-9]+}} at settles {{.*}}, version 4
#include "test.h"

enum { kSettles, kCycles, kBeginsOddly, kModes = 6 };

OUTLINED static void note(long value) { mix(value); }

static void settle(long mode, long count) {
  LOOP_AT(&locations[kSettles], i, count) {
    switch (mode) {
    case 0:
      mix(i);
      break;
    case 1:
      note(i);
      break;
    case 2:
      mix(noise(i));
      break;
    case 3:
      mixDouble((double)i / 3);
      break;
    case 4:
      note(i), note(mode);
      break;
    default:
      checksum += i;
    }
  }
}

static void noteWhere(YkLocation *location, long period, long count) {
  LOOP_AT(location, i, count) {
    if (i % period == 0)
      note(i);
    mix(i);
  }
}

int main(void) {
  start();
  yk_location_set_debug_str(&locations[kSettles], "settles");
  for (long mode = 0; mode < kModes; mode++)
    settle(mode, rounds / 10);
  for (long i = 0; i < rounds / 100; i++) {
    settle(i % kModes, i % 37);
    noteWhere(&locations[kCycles], 2, 100);
    noteWhere(&locations[kBeginsOddly], 100, 99);
  }
  return finish();
}
