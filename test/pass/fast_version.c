// The fast version is optimised as if it had no twin.
// RUN: yk-cc -O2 -S -emit-llvm %s -o - | FileCheck %s
// RUN: yk-cc -O2 -S %s -o - | FileCheck %s --check-prefix=GOTO
// RUN: yk-cc -O2 -march=haswell -ffast-math -S %s -o - | FileCheck %s --check-prefix=UNFUSED
// RUN: yk-cc -O2 -march=haswell -S %s -o - | FileCheck %s --check-prefix=FUSED
#include <yk.h>

void work(int);

#define TEN(x) x, x, x, x, x, x, x, x, x, x
static void largeAndCalledOnce(int value) { TEN(TEN(work(value))); }

// CHECK-LABEL: define {{.*}} @caller(
// CHECK-NOT: largeAndCalledOnce
// CHECK: ret void
void caller(int value) { largeAndCalledOnce(value); }

// CHECK-LABEL: define {{.*}} @dispatch(
// CHECK-DAG: load atomic i16, ptr {{.*}} unordered
// CHECK-DAG: store volatile
// CHECK-DAG: call i32 @__yk_control_point
// GOTO-LABEL: dispatch:
// GOTO-COUNT-3: jmpq *
// GOTO: .Lfunc_end
void dispatch(const unsigned char *pc, YkLocation *location) {
  static const void *const labels[] = {&&one, &&two, &&loop, &&stop};
one:
  work(1);
  goto *labels[*pc++];
two:
  work(2);
  goto *labels[*pc++];
loop:
  pc -= *pc;
  yk_mt_control_point(NULL, location);
  goto *labels[*pc++];
stop:;
}

// Both versions round alike, whatever the flags allow.
// UNFUSED-NOT: vfmadd
// UNFUSED: multiplyAdd:
// UNFUSED-NOT: vfmadd
// FUSED: multiplyAdd:
// FUSED: vfmadd
// FUSED: yk.thunk:
// FUSED: vfmadd
double multiplyAdd(double a, double b, double c) { return a * b + c; }
