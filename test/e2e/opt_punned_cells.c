// A Forth-like VM writes floats and pointers into its integer cells from separate opcodes.
// RUN: %compare
#include "test.h"

#define OPCODE __attribute__((noinline)) static

OPCODE void storeCell(long *cell, long value) { *cell = value; }
OPCODE void storeReal(double *cell, double value) { *cell = value; }
OPCODE void storeAddress(void **cell, void *value) { *cell = value; }
OPCODE long fetch(const long *cell) { return *cell; }

static long cell;
static void *volatile second = &cell;
static void *volatile third = &cell;

int main(void) {
  start();
  HOT_LOOP(i, rounds) {
    storeCell(&cell, i);
    storeReal(second, i * 0.5);
    mix(fetch(&cell));
    storeAddress(third, (char *)8 + i);
    mix(fetch(&cell));
  }
  return finish();
}
