// A signal handler runs instrumented code while traces are recorded and run, and its volatile flag
// stops a loop that would otherwise never end.
// RUN: %compare --also-O0
#include "test.h"

#include <signal.h>
#include <sys/time.h>

static volatile sig_atomic_t ticks;

static int successor(int value) { return yk_promote(value) % 2 ? value + 1 : value | 1; }
static void onSignal(int number) { ticks = successor(ticks); }

int main(void) {
  start();
  signal(SIGALRM, onSignal);
  HOT_LOOP(i, rounds / 10) {
    raise(SIGALRM);
    mix(yk_promote(i & 1) + ticks);
  }

  struct itimerval timer = {{0, 200}, {0, 200}};
  setitimer(ITIMER_REAL, &timer, NULL);
  for (int head = 8; head < COUNT_OF(locations); head++)
    LOOP_AT(&locations[head], i, rounds / 10) {
      mix(noise(i) & 3 ? successor(head) : i);
    }
  for (ticks = 0; ticks < 50;)
    yk_mt_control_point(mt, &locations[7]);
  return finish();
}
