// What each call is known to do, and how it is made.
// RUN: %facts %s | FileCheck %s
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct Pair {
  long first;
  double second;
};
struct Large {
  long words[5];
};
struct Shape {
  virtual int sides() = 0;
};

extern "C" {

// CHECK-LABEL: function library
// CHECK: call i64 {{.*}} always_returns reads_arguments writes_arguments writes_nothing ;
// CHECK: call i64 ( i64 i64 ) new always_returns {{.*}} reads_nothing {{.*}} writes_nothing {{.*}}hidden
// CHECK: call i32 ( i64 constant>region63 i64 ) variadic ;
// CHECK: call void {{.*}} always_returns {{.*}} writes_nothing {{.*}}hidden
// CHECK: call void ( i64 ) never_returns
void library(const char *text) {
  void *memory = malloc(strlen(text));
  printf("%p", memory);
  free(memory);
  abort();
}

// CHECK-LABEL: function root
// CHECK-DAG: sqrt f64
// CHECK-DAG: call f64 ( i64 f64 ) always_returns {{.*}} writes_nothing errno
double root(double value) { return sqrt(value); }

// CHECK-LABEL: function makePair ( i64 i64 ) void
// CHECK-NOT: call
// CHECK: store void ( i64>parameter0 f64 )
__attribute__((noinline)) Pair makePair(long first) { return {first, 2}; }

// CHECK-LABEL: function usePair
// CHECK: call void ( i64 i64>local i64 ) adapted to makePair
double usePair() { return makePair(1).second; }

// CHECK-LABEL: function passLarge
// CHECK-COUNT-5: store void ( i64>local i64 )
// CHECK: call void ( i64 i64>local ) adapted
void passLarge(void (*take)(Large), Large *large) { take(*large); }

// CHECK-LABEL: function virtualCall
// CHECK: load i64 ( i64>parameter0 ) vtable
// CHECK-NEXT: region=63
// CHECK: catches
int virtualCall(Shape *shape) {
  try {
    return shape->sides();
  } catch (int thrown) {
    return thrown;
  }
}

// The landing pad comes from a callee that is inlined into the twin alone.
// CHECK-LABEL: function guarded
// CHECK: catches
static void attempt(void (*action)(), int *outcome) {
  try {
    action();
  } catch (...) {
    *outcome = 1;
  }
}
int guarded(void (*action)()) {
  int outcome = 0;
  attempt(action, &outcome);
  return outcome;
}

// CHECK-LABEL: function onward {{.*}} tail
// CHECK: call i32 ( i64 i64>parameter0 ) tail
int onward(void *next) { [[clang::musttail]] return reinterpret_cast<int (*)(void *)>(next)(next); }

// CHECK-LABEL: function wide
// CHECK: call void {{.*}} always_returns reads_arguments writes_arguments ;
long wide(long a, long b) { return static_cast<long>(static_cast<__int128>(a) * b >> 64); }

// CHECK-LABEL: function atomic
// CHECK: call i32 ( i64 i64>parameter0 ) always_returns ;
int atomic(const int *counter) { return __atomic_load_n(counter, __ATOMIC_ACQUIRE); }

// CHECK-LABEL: function overflows
// CHECK-NOT: call
// CHECK: smul_overflows i1
// CHECK-NOT: call
// CHECK: end
bool overflows(long a, long b, long *product) { return __builtin_mul_overflow(a, b, product); }
}
