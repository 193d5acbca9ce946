// Traces cross files, into an archive. Statics of one name stay apart, and a weak function is
// replaced by the strong one.
// RUN: %compare --library archive --also-O0
// RUN: %compare --library object -Os -ffunction-sections -fdata-sections -Wl,--gc-sections -s
#include "test.h"

long fromLibrary(long i);
long replaceable(long i);
static long state;

#ifdef LIBRARY
static long helper(long i) { return state += i % 13 ? 1 : i; }
long fromLibrary(long i) { return helper(i) + replaceable(i); }
__attribute__((weak)) long replaceable(long i) { return -1; }
#else
static long helper(long i) { return state ^= i; }
long replaceable(long i) { return i * 5; }

int main(void) {
  start();
  HOT_LOOP(i, rounds) {
    mix(fromLibrary(i)), mix(helper(i));
  }
  return finish();
}
#endif
