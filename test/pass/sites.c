// What is live at control points, where locals go, and what gets no twin.
// RUN: %facts -xc %s | FileCheck %s --implicit-check-not='function declined'
#include <setjmp.h>
#include <stdarg.h>
#include <yk.h>

// CHECK-LABEL: function simple {{.*}} control_point locals=16 shared=0
// CHECK: site void ( i64 ) live( {{(i64 |f64 )+}})
// CHECK: block logged back_edge
double simple(YkLocation *location, void (*fill)(double *)) {
  double sum = 0;
  while (yk_mt_control_point(NULL, location), sum < 10) {
    double scoped;
    fill(&scoped);
    sum += scoped;
  }
  return sum;
}

// CHECK-LABEL: function lasting {{.*}} control_point locals=0 shared=48
// CHECK: site void ( i64 ) waypoint live( i64 )
int lasting(YkLocation *location, void (*fill)(int *)) {
  int array[10];
  fill(array);
  yk_mt_waypoint(NULL, location);
  return array[3];
}

// Seven values and the pointer to the shared memory, which holds the other three.
// CHECK-LABEL: function crowded {{.*}} shared=32
// CHECK-COUNT-3: store void ( i64>region62 i32 )
// CHECK: site void ( i64 ) live( {{(i32 )*i64 (i32 )*}})
// CHECK-COUNT-3: load i32 ( i64>region62 )
int crowded(YkLocation *location, int a, int b, int c, int d, int e, int f, int g, int h, int i,
            int j) {
  yk_mt_control_point(NULL, location);
  return a + b + c + d + e + f + g + h + i + j;
}

// A trace that starts at the site learns the region of its input.
// CHECK-LABEL: function remarked
// CHECK: site
// CHECK: region=7
int remarked(YkLocation *location, int *any) {
  int *marked = yk_region_pointer(7, any);
  yk_mt_control_point(NULL, location);
  return *marked;
}

// CHECK-LABEL: function handsBack {{.*}} needs_fast_frame
// CHECK: site void ( ) hand_back
// CHECK: unreachable
// CHECK: site void ( i64 ) live
int handsBack(YkLocation *location, jmp_buf buffer) {
  int jumped = setjmp(buffer);
  yk_mt_control_point(NULL, location);
  return jumped;
}

// CHECK-LABEL: function table
// CHECK: {{^ *}}switch void ( i64 i64 i64 )
int table(const char *pc) {
  static const void *const labels[] = {&&next, &&stop};
next:
  goto *labels[(int)*pc++];
stop:
  return *pc;
}

// CHECK-LABEL: function threaded
// CHECK: label_switch void ( i64 i64 i64 )
int threaded(void **pc) {
  pc[1] = &&next, pc[2] = &&stop;
next:
  goto **pc++;
stop:
  return 1;
}

int declinedVariadic(int count, ...) {
  va_list arguments;
  va_start(arguments, count);
  count = va_arg(arguments, int);
  va_end(arguments);
  return count;
}
int declinedSetjmp(sigjmp_buf buffer) { return sigsetjmp(buffer, 1); }
void declinedArray(int size, void (*fill)(int *)) {
  int array[size];
  fill(array);
}
int declinedLabels(int size, int (*fill)(int *)) {
  static const void *const labels[] = {&&again, &&done};
  int *array = __builtin_alloca(size);
again:
  goto *labels[fill(array)];
done:
  return array[0];
}
void *declinedReturnAddress(void) { return __builtin_return_address(0); }
__attribute__((naked)) void declinedNaked(void) { __asm__("ret"); }
int declinedAsmGoto(void) {
  __asm__ goto("jmp %l0" : : : : out);
  return 0;
out:
  return 1;
}
