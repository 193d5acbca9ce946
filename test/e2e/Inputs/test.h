// What every test needs: a JIT, some locations, random numbers and a hash of its results.
#pragma once

#include <yk.h>

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT_OF(array) ((long)(sizeof(array) / sizeof((array)[0])))

// A loop over [0, limit) with a control point of its own.
#define HOT_LOOP(index, limit) LOOP_AT(&locations[__COUNTER__], index, limit)
#define LOOP_AT(location, index, limit)                                                            \
  for (long index = 0; yk_mt_control_point(mt, location), index < (limit); index++)

// A function that traces call and do not look into.
#define OUTLINED __attribute__((noinline)) __attribute__((yk_outline))

static YkMT *mt;
static YkLocation locations[32];
static long rounds; // Enough to get hot with the default thresholds.
static uint64_t checksum;

static inline void start(void) {
  const char *scale = getenv("TEST_SCALE");
  rounds = 20000 * (scale ? atol(scale) : 1);
  mt = yk_mt_new(NULL);
  for (long i = 0; i < COUNT_OF(locations); i++)
    locations[i] = yk_location_new();
}

static inline int finish(void) {
  printf("checksum %016lx\n", checksum);
  for (long i = 0; i < COUNT_OF(locations); i++)
    yk_location_drop(locations[i]);
  yk_mt_shutdown(mt);
  return 0;
}

// Bits that look random and depend on `seed` alone.
static inline uint64_t noise(uint64_t seed) {
  seed = (seed + 1) * 0x9e3779b97f4a7c15;
  seed = (seed ^ (seed >> 31)) * 0xbf58476d1ce4e5b9;
  return seed ^ (seed >> 29);
}

static inline void mix(uint64_t value) {
  checksum = (checksum ^ value) * 0x100000001b3 + (checksum >> 29);
}

// C leaves a NaN's sign and payload open, so all count as one.
static inline void mixDouble(double value) {
  uint64_t bits;
  memcpy(&bits, &value, sizeof bits);
  mix(value == value ? bits : 1);
}
