// qsort and the interpreter itself run instrumented code, with promotions and control points, under
// an opaque call.
// RUN: %compare --also-O0
#include "test.h"

static int compare(const void *left, const void *right) {
  int difference = yk_promote(*(const int *)left) - *(const int *)right;
  HOT_LOOP(i, difference & 3) {
    mix(i);
  }
  return difference;
}

static void interpret(long count, int depth);

OUTLINED static void callBack(int depth) { interpret(3, depth + 1); }

static void interpret(long count, int depth) {
  HOT_LOOP(i, count) {
    int items[] = {i % 7, 3, i % 5, depth};
    qsort(items, COUNT_OF(items), sizeof(int), compare);
    mix(yk_promote(depth) + items[1]);
    if (depth < 2 && i % 2 == 0)
      callBack(depth);
  }
}

int main(void) {
  start();
  interpret(rounds / 10, 0);
  return finish();
}
