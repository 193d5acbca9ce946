// An exception passes an inlined setjmp, to a handler inside it or outside it.
// RUN: %compare
#include "test.h"

static jmp_buf buffer;

struct Noted {
  long value;
  ~Noted() { mix(value); }
};

OUTLINED static long fail(long i) {
  const uint64_t choice = noise(i) % 64;
  if (choice == 0)
    throw i;
  if (choice == 1)
    throw 1.5;
  if (choice < 20)
    longjmp(buffer, 1);
  return i;
}

__attribute__((yk_catches)) static long protect(long i) {
  const Noted noted{i};
  if (setjmp(buffer) != 0)
    return -i;
  try {
    return fail(i);
  } catch (double) {
    return 7;
  }
}

int main() {
  start();
  HOT_LOOP(i, rounds) {
    try {
      mix(protect(i));
    } catch (long thrown) {
      mix(thrown * 3);
    }
  }
  return finish();
}
