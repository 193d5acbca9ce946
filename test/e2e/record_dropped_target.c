// A location is dropped while it is recorded, and a new one takes its address. A trace that jumped
// to the old one still does.
// RUN: %compare
#include "test.h"

static bool isReplaced;

OUTLINED static void replaceOnce(YkLocation *location) {
  if (isReplaced)
    return;
  isReplaced = true;
  yk_location_drop(*location);
  *location = yk_location_new();
}

static void run(long i) {
  yk_mt_waypoint(mt, &locations[0]);
  mix(i);
  if (yk_is_interpreting())
    return;
  // Only the trace from above gets here, and it ends at the second pass.
  for (int pass = 0; pass < 2; pass++)
    yk_mt_control_point(mt, &locations[1]);
  if (!yk_is_interpreting())
    replaceOnce(&locations[1]);
}

int main(void) {
  start();
  for (long i = 0; i < rounds; i++)
    run(i);
  return finish();
}
