// __int128, long double, complex numbers and vectors, live across control points and exits.
// RUN: %compare --also-O0
#include "test.h"

#include <complex.h>
#include <emmintrin.h>

typedef uint32_t Lanes __attribute__((vector_size(16)));

static unsigned __int128 square(unsigned __int128 value) { return value * value + 1; }
OUTLINED long double halve(long double value) { return value / 2; }
OUTLINED Lanes rotate(Lanes lanes) { return __builtin_shufflevector(lanes, lanes, 1, 2, 3, 0); }

int main(void) {
  start();
  unsigned __int128 huge = 3;
  long double precise = 1;
  double complex turning = 1;
  Lanes lanes = {1, 2, 3, 4};
  HOT_LOOP(i, rounds) {
    huge = square(huge) + noise(i);
    precise = halve(precise) + i / 3.0L;
    turning *= 0.6 + 0.8 * I;
    lanes = rotate(lanes * 3 + (uint32_t)i);
    if (i % 71 == 0)
      mix(huge >> 64), mixDouble(precise - (double)precise), mix(lanes[i & 3]);
    mix(huge % 1000003), mix(_mm_movemask_epi8((__m128i)lanes)), mix(precise > i / 2);
  }
  mix(huge), mixDouble(precise), mixDouble(creal(turning)), mix(lanes[0]);
  return finish();
}
