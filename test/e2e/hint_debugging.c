// yk_is_interpreting tells traces from the interpreter, and debug strings reach the logs.
// RUN: %compare
// RUN: env YKD_SERIALISE_COMPILATION=1 YKD_LOG=3 YKD_LOG_IR=hir %t/jit-O2/test report > %t/log 2>&1
// RUN: FileCheck %s < %t/log
// RUN: env YK_JITC=none %t/jit-O2/test report | FileCheck %s --check-prefix=OFF
// CHECK-DAG: guest.lua:7
// CHECK-DAG: opcode ADD
// CHECK-DAG: mostly in traces
// OFF: never in traces
#include "test.h"

int main(int argc, char **argv) {
  start();
  yk_mt_hot_threshold_set(mt, 10);
  yk_mt_sidetrace_threshold_set(mt, 3);
  char text[32] = "guest.lua:7";
  yk_location_set_debug_str(&locations[0], text);
  long traced = 0;
  LOOP_AT(&locations[0], i, rounds) {
    strcpy(text, "opcode ADD");
    yk_debug_str(text);
    text[0] = 0;
    traced += !yk_is_interpreting();
    mix(i);
  }
  if (argc > 1)
    printf("%s in traces\n", traced == 0 ? "never" : traced > rounds - 100 ? "mostly" : "seldom");
  return finish();
}
