// A literal folds wherever its address came from, and so does comparing a string with it.
// RUN: %compare
// RUN: YKD_SERIALISE_COMPILATION=1 YKD_LOG_IR=%t.ir:hir %t/jit-O2/test same
// RUN: FileCheck %s --implicit-check-not=call < %t.ir
// CHECK: Begin hir: trace 0
// CHECK: repeat
#include "test.h"

#include <sys/mman.h>

enum { kPage = 4096 };

static const char *const names[] = {"", "nil", "function", "a name of some length",
                                    "a name that is too long to be compared in line"};
static char text[64];

static void compareWithName(long which, const char *other) {
  const char *name = names[yk_promote(which)];
  mix(strlen(name) + name[0]);
  mix(strcmp(name, other) == 0);
  mix(strcmp(other, name) > 0);
}

int main(int count, char **arguments) {
  start();
  strcpy(text, names[2]);
  HOT_LOOP(i, rounds) {
    compareWithName(2, text);
  }
  if (strcmp(arguments[count - 1], "same") == 0)
    return finish();

  char *page = mmap(NULL, 2 * kPage, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(page + kPage, kPage, PROT_NONE);
  HOT_LOOP(i, rounds) {
    const long which = i / 1000 % COUNT_OF(names);
    const long length = strlen(names[which]);
    strcpy(text, names[which]);
    if (i % 10 == 9)
      text[noise(i) % (length + 1)] ^= 1;
    text[length + 1] = 0;
    compareWithName(which, i % 37 == 36 ? page + kPage - 1 : text);
  }
  return finish();
}
