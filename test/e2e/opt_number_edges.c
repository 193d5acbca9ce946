// NaN, negative zero, the smallest integer, wide shifts and conversions at the edges, both as
// variables and as promoted constants.
// RUN: %compare --also-O0
#include "test.h"

#include <math.h>

int64_t integers[] = {0, 1, -1, 2, -7, 31, 32, 63, 64, INT32_MIN, UINT32_MAX, INT64_MAX, INT64_MIN};
double reals[] = {0.0,    -0.0,    1,        -1.5,     2.5,       5e-324, 0x1p31,
                  0x1p63, -0x1p63, 0x1.fp63, INFINITY, -INFINITY, NAN};

static void withIntegers(int64_t a, int64_t b) {
  uint64_t x = a, y = b;
  if (b != 0 && (a != INT64_MIN || b != -1))
    mix(a / b), mix(a % b), mix(x / y), mix(x % y);
  mix(a / 8), mix(a % 8), mix(a / -7), mix(x / 7), mix((int32_t)a / 10), mix((uint32_t)a % 1000);
  mix(y < 64 ? x << y : 0), mix(a >> (y & 63)), mix((uint32_t)x >> (y & 31));
  mix(__builtin_rotateleft64(x, y)), mix(__builtin_popcountl(x)), mix(__builtin_bswap64(x));
  mix(x ? __builtin_clzl(x) + __builtin_ctzl(x) : 64);
  mix((a < b) + 2 * (x < y) + 4 * ((int32_t)a <= (int32_t)b));
  mixDouble(a), mixDouble(x), mixDouble((float)a), mixDouble((float)x), mixDouble((uint32_t)x);
}

static void withReals(double a, double b) {
  mixDouble(a + b), mixDouble(a - a), mixDouble(a * 0), mixDouble(a + 0), mixDouble(a / b);
  mixDouble(-a), mixDouble(0 - a), mixDouble(fabs(a)), mixDouble(a * b + 0.1), mixDouble((float)a);
  mixDouble(floor(a)), mixDouble(ceil(a)), mixDouble(trunc(a)), mixDouble(round(a));
  mixDouble(sqrt(a)), mixDouble(fmod(a, b)), mixDouble(a < b ? a : b), mixDouble(copysign(3, a));
  mix((a < b) + 2 * (a <= b) + 4 * (a == b) + 8 * (a != b) + 16 * !(a > b) + 32 * isnan(a));
  if (a == b)
    mixDouble(1 / a + 1 / b);
  if (a >= -0x1p63 && a < 0x1p63)
    mix((int64_t)a);
  if (a > -1 && a < 0x1p64)
    mix((uint64_t)a);
  if (a > -1 && a < 0x1p32)
    mix((uint32_t)a);
}

int main(void) {
  start();
  const long count = COUNT_OF(integers);
  HOT_LOOP(i, rounds) {
    withIntegers(integers[i % count], integers[i / count % count]);
  }
  HOT_LOOP(i, rounds) {
    withReals(reals[i % count], reals[i / count % count]);
  }
  for (long j = 0; j < count; j++)
    LOOP_AT(&locations[8 + j], i, 500) {
      withIntegers(integers[i % count], yk_promote(integers[j]));
      withReals(yk_stable(reals[yk_promote(j)]), reals[i % count]);
    }
  return finish();
}
