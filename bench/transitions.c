// Times entering a trace and leaving it, by its end and by a failed guard.
//
//   build/bin/yk-cc -O2 bench/transitions.c -o build/transitions && build/transitions
#include <stdio.h>
#include <time.h>
#include <yk.h>

static YkMT *mt;
static volatile long sink;

__attribute__((noinline)) static long step(YkLocation *location, long value) {
  yk_mt_control_point(mt, location);
  if (value < 0)
    sink = value;
  return value + 1;
}

static double nanosecondsPerStep(YkLocation *location, long value) {
  enum { kSteps = 20000000 };
  struct timespec start, end;
  clock_gettime(CLOCK_MONOTONIC, &start);
  for (long i = 0; i < kSteps; i++)
    sink = step(location, value);
  clock_gettime(CLOCK_MONOTONIC, &end);
  return ((end.tv_sec - start.tv_sec) * 1e9 + (end.tv_nsec - start.tv_nsec)) / kSteps;
}

int main(void) {
  mt = yk_mt_new(NULL);
  yk_mt_sidetrace_threshold_set(mt, UINT32_MAX);
  YkLocation none = yk_location_null(), hot = yk_location_new();
  const double plain = nanosecondsPerStep(&none, 1);
  printf("enter, and return from the trace: %.1f ns\n", nanosecondsPerStep(&hot, 1) - plain);
  printf("enter, and fail a guard:          %.1f ns\n", nanosecondsPerStep(&hot, -1) - plain);
  yk_location_drop(hot);
  yk_mt_shutdown(mt);
}
