// A loop is left in its first or last iteration, or its invariant guard fails every time.
// RUN: %compare
#include "test.h"

typedef struct {
  long divisor, total;
  const long *bonus;
} State;

static void accumulate(State *state, long count) {
  HOT_LOOP(i, count) {
    if (state->divisor)
      state->total += 1000 / state->divisor;
    if (state->bonus)
      state->total += *state->bonus + i;
  }
}

int main(void) {
  start();
  const long bonus = 3;
  State state = {7, 0, &bonus};
  accumulate(&state, rounds);
  for (long i = 0; i < rounds; i++) {
    state.divisor = i % 3;
    state.bonus = i < rounds / 2 ? &bonus : NULL;
    accumulate(&state, i % 4);
    mix(state.total);
  }
  return finish();
}
