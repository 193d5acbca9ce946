// malloc fails for the compiler's thread. The program goes on, and gets traces once memory is back.
// RUN: %compare
// RUN: env YKD_LOG=2 %t/jit-O2/test
#include "test.h"

#include <stdatomic.h>
#include <unistd.h>

void *__libc_malloc(size_t size);

static atomic_bool isScarce;
static _Thread_local bool isMain;

void *malloc(size_t size) { return isScarce && !isMain ? NULL : __libc_malloc(size); }

int main(void) {
  isMain = true;
  start();
  isScarce = true;
  HOT_LOOP(i, rounds) {
    mix(noise(i) & 1 ? i : 3);
  }
  usleep(20000);
  isScarce = false;
  HOT_LOOP(i, rounds) {
    mix(i);
  }
  return finish();
}
