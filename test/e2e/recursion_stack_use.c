// Deep guest recursion needs at most twice the native stack with the JIT as with YK_JITC=none.
// RUN: %compare
// RUN: env YK_JITC=none %t/jit-O2/test measure > %t/interpreted
// RUN: env YKD_SERIALISE_COMPILATION=1 %t/jit-O2/test measure > %t/traced
// RUN: test $(cat %t/traced) -le $((2 * $(cat %t/interpreted)))
#include "test.h"

static uintptr_t deepest = UINTPTR_MAX;

OUTLINED static void noteDepth(void) {
  uintptr_t here = (uintptr_t)__builtin_frame_address(0);
  deepest = here < deepest ? here : deepest;
}

// The recursive call is in a loop, on a path that is sometimes the rare one.
static uint64_t call(long depth) {
  uint64_t registers[8] = {depth};
  HOT_LOOP(i, 4) {
    registers[(i + depth) & 7] += i;
    if (depth == 0)
      noteDepth();
    else if (i == noise(depth) % 4)
      registers[1] += call(depth - 1);
  }
  return noise(registers[1] + registers[depth & 7]);
}

int main(int argc, char **argv) {
  start();
  for (long round = 0; round < rounds / 4000; round++)
    mix(call(2000));
  if (argc == 1)
    return finish();
  printf("%lu\n", (uintptr_t)&argc - deepest);
}
