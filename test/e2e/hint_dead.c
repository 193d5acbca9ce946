// Frames come from a free list with yk_fresh and go back with yk_dead. An exit sees a live frame's
// values, and a dead slot's tag and value always belong together.
// RUN: %compare --also-O0
#include "test.h"

typedef struct {
  long value, tag;
} Slot; // The tag is the value's low bit.
typedef struct {
  long argument, result;
} Frame;

static Slot stack[4];
static Frame frames[2], *freeFrames[2] = {&frames[0], &frames[1]};
static int freeCount = 2;

OUTLINED static void scanStack(void) {
  for (long i = 0; i < COUNT_OF(stack); i++)
    if (stack[i].tag != (stack[i].value & 1))
      abort();
}

static long call(long argument, bool nested) {
  Frame *frame = freeFrames[--freeCount];
  yk_fresh(frame);
  *frame = (Frame){argument, 1};
  Slot *temporary = &stack[freeCount + 1];
  *temporary = (Slot){argument * 3, argument & 1};
  if (nested)
    frame->result += call(argument + 1, false);
  if (argument % 211 == 0)
    scanStack();
  long result = frame->result + frame->argument + temporary->value;
  yk_dead(temporary, sizeof *temporary);
  yk_dead(frame, sizeof *frame);
  freeFrames[freeCount++] = frame;
  return result;
}

int main(void) {
  start();
  HOT_LOOP(i, rounds) {
    long result = call(i, true);
    stack[0] = (Slot){result, result & 1};
    if (i % 101 == 0)
      scanStack();
    mix(result);
  }
  mix(stack[0].value);
  return finish();
}
