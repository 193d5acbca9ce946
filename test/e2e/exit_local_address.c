// The address of an inlined function's local is used after the exit.
// RUN: %compare --also-O0
#include "test.h"

typedef struct Scope {
  struct Scope *parent;
  long values[4];
} Scope;

static Scope *innermost;

OUTLINED static void bumpAll(void) {
  for (Scope *scope = innermost; scope; scope = scope->parent)
    scope->values[1]++;
}

static long leaf(long i, long *result) {
  _Alignas(64) Scope scope = {innermost, {i, i + 1, i + 2, i + 3}};
  innermost = &scope;
  long *chosen = &scope.values[i & 3];
  if (i % 89 == 0)
    bumpAll();
  *result += *chosen + ((uintptr_t)innermost & 63);
  innermost = scope.parent;
  return scope.values[1];
}

static long middle(long i) {
  Scope scope = {innermost, {0, i}};
  innermost = &scope;
  long value = leaf(i, &scope.values[0]);
  innermost = scope.parent;
  return value + scope.values[0] + scope.values[1];
}

int main(void) {
  start();
  Scope global = {0};
  innermost = &global;
  HOT_LOOP(i, rounds) {
    mix(middle(i));
  }
  mix(global.values[1]);
  return finish();
}
