// gdb's backtraces pass through a trace, perf's map names it, and YKD_TRACE_LIMIT leaves it out.
// RUN: yk-cc -O2 -g -I%S/Inputs %s -o %t
// RUN: export YKD_SERIALISE_COMPILATION=1
// RUN: gdb -batch -nx -ex 'break stopHere' -ex run -ex backtrace %t | FileCheck %s
// CHECK: #0 {{.*}}stopHere
// CHECK-NEXT: #1 {{.*}}step
// CHECK-NEXT: #2 {{.*}} in yk_trace ()
// CHECK-NOT: ??
// CHECK: __yk_control_point
// CHECK-NEXT: in interpret ()
// CHECK-NEXT: in main ()

// RUN: map=$(YKD_TPROF=1 sh -c 'echo /tmp/perf-$$.map; exec "$0" > /dev/null' %t) && mv $map %t.map
// RUN: FileCheck %s --check-prefix=PERF < %t.map
// PERF: {{^[0-9a-f]+ [0-9a-f]+}} yk trace 0 at {{.*}}tools.c:

// RUN: YKD_TRACE_LIMIT=0 YKD_LOG_STATS=- %t 2>&1 | grep '"trace_executions": 0,'
#include "test.h"

__attribute__((noinline)) void stopHere(void) { mix(1); }
OUTLINED void step(long i) {
  if (i == rounds / 2)
    stopHere();
  mix(i);
}

__attribute__((noinline)) void interpret(void) {
  HOT_LOOP(i, rounds) {
    step(i);
  }
}

int main(void) {
  start();
  interpret();
  return finish();
}
