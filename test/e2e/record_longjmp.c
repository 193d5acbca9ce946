// longjmp leaves recordings and traces, to a caller and to the control point's own function.
// RUN: %compare --also-O0
#include "test.h"

static jmp_buf handler;
static long step;

static void work(long period) {
  mix(++step);
  if (step % period == 0)
    yk_longjmp(handler, 1);
}

static void loopUntilError(long period) {
  HOT_LOOP(i, rounds) {
    work(period);
  }
}

static void protectedCall(long period) {
  if (!setjmp(handler))
    loopUntilError(period);
}

static void setjmpInLoop(void) {
  HOT_LOOP(i, rounds) {
    if (i % 50 != 0)
      mix(i);
    else if (setjmp(handler))
      mix(-step);
    else
      work(2);
  }
}

static void setjmpInCallee(long i) {
  if (!setjmp(handler))
    work(i % 3 + 1);
}

int main(void) {
  yk_init();
  start();
  for (long period = 1; period < 200; period++)
    protectedCall(period);
  setjmpInLoop();
  HOT_LOOP(i, rounds) {
    setjmpInCallee(i);
  }
  return finish();
}
