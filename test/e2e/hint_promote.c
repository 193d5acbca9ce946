// yk_promote keeps its type and evaluates its argument once, however often the value changes.
// RUN: %compare --also-O0
#include "test.h"

typedef enum { Red, Green } Colour;

static long twice(long value) { return value * 2; }
static long negate(long value) { return -value; }

int main(void) {
  start();
  static long cells[4];
  long evaluations = 0;
  HOT_LOOP(i, rounds) {
    long phase = i * 4 / rounds;
    int8_t small = -100 - phase;
    _Static_assert(sizeof yk_promote(small) == 1, "keeps its type");
    mix(yk_promote(small)), mix(yk_promote((uint32_t)-phase)), mix(yk_promote(INT64_MIN + phase));
    mix(yk_promote((bool)(phase & 1))), mix(yk_promote((Colour)(phase & 1)));
    mix(*yk_promote(&cells[phase]) += i);
    mix(yk_promote(phase & 2 ? twice : negate)(i));
  }
  HOT_LOOP(i, rounds) {
    mix(yk_promote(evaluations++));
  }
  mix(evaluations);
  return finish();
}
