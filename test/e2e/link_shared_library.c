// The interpreter is in a shared library. The program interposes one of its functions, copies one
// of its variables and hands it a callback.
// RUN: %compare --library shared
#include "test.h"

extern long total;
long interposable(long i);
int interpret(long (*callback)(long));

#ifdef LIBRARY
long total;
static _Thread_local long calls;

__attribute__((weak)) long interposable(long i) { return -1; }

int interpret(long (*callback)(long)) {
  start();
  HOT_LOOP(i, rounds) {
    total += interposable(i) + calls++;
    mix(callback(i)), mix(total);
  }
  return finish();
}
#else
long interposable(long i) { return i % 101 ? i : 0; }
static long callback(long i) { return total ^= i; }

int main(void) { return interpret(callback); }
#endif
