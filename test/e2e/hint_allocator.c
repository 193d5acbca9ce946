// Boxes and scopes from a yk_allocator are built at the exits that need them, with their identity.
// RUN: %compare --also-O0
#include "test.h"

typedef struct Box {
  long value;
  struct Box *link;
} Box;

static long allocations;

__attribute__((yk_allocator)) static Box *allocate(void) {
  allocations++;
  return malloc(sizeof(Box));
}

static Box *box(long value, Box *link) {
  Box *made = allocate();
  made->value = value;
  made->link = link;
  return made;
}

int main(int argc, char **argv) {
  start();
  Box *escaped = box(0, NULL);
  HOT_LOOP(i, rounds) {
    Box *a = box(i, NULL), *b = box(a->value * 2, a), *alias = b->link;
    a->link = b;
    if (i % 1009 == 0) {
      alias->value++;
      mix(escaped->value + (a->link->link == a));
      escaped = b;
    }
    mix(a->value + b->value);
  }
  mix(escaped->link->value);
  if (argc > 1)
    printf("most were removed: %d\n", allocations < rounds / 4);
  return finish();
}
