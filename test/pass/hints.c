// Each hint reaches the twin's IR, with its real type, and leaves nothing in the fast version.
// RUN: %facts -xc %s | FileCheck %s
// RUN: %facts -xc %s -O0 -g | FileCheck %s
// RUN: yk-cc -O2 -S -emit-llvm %s -o - | llvm-extract -S --func=promotes --func=others \
// RUN:   | FileCheck %s --check-prefix=FAST --implicit-check-not=yk_ --implicit-check-not=inttoptr
#include <yk.h>

// CHECK-LABEL: function promotes ( i64 i8 i1 ) i64
// CHECK: promote i64 ( i64>parameter0 ) ; [[#@LINE+5]]
// CHECK: promote i8
// CHECK: guess i1
// FAST: define {{.*}} @promotes
long promotes(long *pointer, signed char small, bool flag) {
  long value = *yk_promote(pointer);
  value += yk_promote(small);
  return value + yk_guess(flag);
}

// CHECK-LABEL: function others
// CHECK: watch void
// CHECK: fresh void
// CHECK: comment void ( constant
// CHECK: load i32 ( i64>parameter1 ) {{.*}} stable
// CHECK: dead void
// FAST: define {{.*}} @others
int others(YkWatch *watch, int *object) {
  yk_watch(watch);
  yk_fresh(object);
  yk_debug_str("text");
  int value = yk_stable(object[1]);
  yk_dead(object, 8);
  return value;
}

// CHECK-LABEL: function expects
// CHECK: is_interpreting
// CHECK: branch
// CHECK: cmp
// CHECK: branch
void expects(int value) { yk_expect(value == 3); }

// The author's branch is a guard, so it does not become a select.
// CHECK-LABEL: function larger
// CHECK-NOT: select
// CHECK: branch
int larger(int a, int b) { return a > b ? a : b; }

// Nor does a hint to the host compiler add one.
// CHECK-LABEL: function both
// CHECK-COUNT-2: branch
// CHECK-NOT: branch
void both(int *a, int b) {
  if (__builtin_expect((*a && b) != 0, 1))
    *a = 0;
}

// CHECK-LABEL: function unrolled ( ) void unroll
__attribute__((yk_unroll)) void unrolled(void);
void unrolled(void) {}

// CHECK-LABEL: function decode ( i64 ) i32 idempotent
// CHECK-NOT: call
// CHECK: return
__attribute__((yk_idempotent)) __attribute__((yk_indirect_inline)) int decode(int *pc) {
  __asm__ volatile("" : : : "memory");
  return *pc;
}

// CHECK-LABEL: function declared
// CHECK: call void ( i64 ) outlined
// CHECK: call i64 ( i64 ) allocator
__attribute__((yk_outline)) __attribute__((weak)) void elsewhere(void);
__attribute__((yk_allocator)) __attribute__((weak)) void *allocate(void);
void *declared(void) {
  elsewhere();
  return allocate();
}
