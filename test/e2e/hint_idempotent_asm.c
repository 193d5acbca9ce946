// An idempotent function folds even if it hides an argument from the optimiser, as yk's ports do.
// RUN: %compare --also-O0
// RUN: yk-cc -O2 -I%S/Inputs %s -o %t.exe
// RUN: env YKD_SERIALISE_COMPILATION=1 YKD_LOG_IR=hir %t.exe 2>&1 | FileCheck %s
// CHECK: Begin hir
// CHECK-NOT: call
// CHECK: End hir
#include "test.h"

static long code[] = {3, 5};

__attribute__((yk_idempotent)) long fetch(uint64_t version, const long *pc) {
  __asm__ volatile("" : "+r,m"(version) : : "memory");
  return *pc;
}

int main(int argc, char **argv) {
  start();
  HOT_LOOP(i, rounds) {
    mix(i * fetch(yk_promote(argc), yk_promote(&code[argc & 1])));
  }
  return finish();
}
