// Traces have their own fmod. It gives the library's bits and errno, in every rounding mode.
// RUN: %compare
#include "test.h"

#include <errno.h>
#include <fenv.h>
#include <math.h>

static uint64_t seed = 1;

static double randomReal(int exponent) {
  seed = seed * 6364136223846793005 + 1442695040888963407;
  return ldexp((double)((int64_t)seed >> (11 + seed / 8 % 50)), exponent);
}

int main(void) {
  start();
  static const int modes[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
  static const int exponents[] = {-1074, -1060, -40, 0, 3, 900, 990};
  HOT_LOOP(i, rounds * 20) {
    const double divisor = randomReal(exponents[i % 7]);
    // Just beside a multiple, the quotient rounds the wrong way.
    const double dividend = i % 3 == 0 ? randomReal(exponents[i / 7 % 7])
                                       : nextafter(divisor * randomReal(0), i % 3 == 1 ? 0 : 1e308);
    fesetround(modes[i % 4]);
    errno = 0;
    mixDouble(fmod(dividend, divisor));
    mix(errno);
    fesetround(FE_TONEAREST);
  }
  return finish();
}
