// A hint in the wrong place is an error that says where it is.
// RUN: not yk-cc -c %s -o %t 2>&1 | FileCheck %s
#include <yk.h>

// CHECK-DAG: diagnostics.c:[[#@LINE+1]]: yk_unroll applies only to a function
__attribute__((yk_unroll)) int global;

// CHECK-DAG: diagnostics.c:[[#@LINE+1]]: unknown hint 'yk_unrol'
__attribute__((annotate("yk_unrol"))) void misspelt(void) {}

struct Fields {
  // CHECK-DAG: diagnostics.c:[[#@LINE+1]]: a region must be a constant from 1 to 55
  int *tooHigh yk_region(56);
  // CHECK-DAG: diagnostics.c:[[#@LINE+1]]: yk_region applies only to a field that holds a pointer
  int number yk_region(1);
};

// CHECK-DAG: diagnostics.c:[[#@LINE+1]]:{{.*}} error: yk_region_type takes a struct
yk_region_type(1, int);
yk_region_type(1, struct Fields);
// CHECK-DAG: diagnostics.c:[[#@LINE+1]]:{{.*}} error: this type is already in another region
yk_region_type(2, struct Fields);

int regions(struct Fields *fields, int region) {
  // CHECK-DAG: diagnostics.c:[[#@LINE+1]]: yk_region applies only to a field
  int *local yk_region(1) = fields->tooHigh;
  // CHECK-DAG: diagnostics.c:[[#@LINE+1]]:{{.*}} error: a region must be a constant from 1 to 55
  return *yk_region_pointer(region, local) + fields->number;
}

__attribute__((yk_idempotent)) int writes(int value) {
  // CHECK-DAG: diagnostics.c:[[#@LINE+1]]:{{.*}} error: a yk_idempotent function may write only
  return global = value;
}

jmp_buf buffer;
YkLocation location;

__attribute__((yk_catches)) void catchesInLoop(void) {
  // CHECK-DAG: diagnostics.c:[[#@LINE+1]]:{{.*}} error: a yk_catches function may not call setjmp in
  while (setjmp(buffer) < global)
    global--;
}

__attribute__((yk_catches)) int catchesSignals(void) {
  // CHECK-DAG: diagnostics.c:[[#@LINE+1]]:{{.*}} error: yk_catches covers only setjmp and _setjmp
  return sigsetjmp(buffer, 1);
}

__attribute__((yk_catches)) void catchesAndLoops(YkMT *mt) {
  // CHECK-DAG: diagnostics.c:[[#@LINE+1]]:{{.*}} error: a yk_catches function may not hold a control
  if (setjmp(buffer) == 0)
    yk_mt_control_point(mt, &location);
}
