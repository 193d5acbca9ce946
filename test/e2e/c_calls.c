// More arguments than registers, variadic callees and the stack's alignment.
// RUN: %compare --also-O0
#include "test.h"

#include <stdarg.h>

OUTLINED double many(long a, double b, int8_t c, float d, long e, long f, long g, long h, int16_t i,
                     double j, double k, double l, double m, double n, double o, float p, double q,
                     long r) {
  return a + b * 2 + c * 3 + d * 4 + e * 5 + f * 6 + g * 7 + h * 8 + i * 9 + j - k + l * m - n +
         o * p + q / 2 + r;
}

OUTLINED long misalignment(long a, long b, long c, long d, long e, long f, long onStack) {
  return (uintptr_t)__builtin_frame_address(0) % 16 + onStack;
}

static double sumList(const char *kinds, va_list arguments) {
  double sum = 0;
  for (; *kinds; kinds++)
    sum = sum * 2 + (*kinds == 'd' ? va_arg(arguments, double) : va_arg(arguments, long));
  return sum;
}

static double sum(const char *kinds, ...) {
  va_list arguments;
  va_start(arguments, kinds);
  double result = sumList(kinds, arguments);
  va_end(arguments);
  return result;
}

static void variadicLoop(int count, ...) {
  va_list arguments;
  va_start(arguments, count);
  HOT_LOOP(i, count) {
    mix(va_arg(arguments, long));
  }
  va_end(arguments);
}

int main(void) {
  start();
  HOT_LOOP(i, rounds) {
    double x = i * 0.5;
    mixDouble(many(i, x, i, x, 1, i + 1, 2, i + 2, -i, x + 1, 3, x + 2, 4, x + 3, 5, x, x + 4, i));
    mix(misalignment(0, 0, 0, 0, 0, 0, i));
    mixDouble(sum("ldllllllddddddddd", i, x, i, i, 2L, i, i, -i, x, x, x, 1.0, x, x, x, -x, 2.0));
    char text[40];
    mix(snprintf(text, sizeof text, "%ld %.1f %s", i, x, "s")), mix(text[3]);
  }
  for (long i = 0; i < rounds / 10; i++)
    variadicLoop(8, i, 1L, 2L, 3L, 4L, 5L, 6L, -i);
  return finish();
}
