// A signal arrives while the runtime holds its lock, here from writing the log, and its handler
// calls exit or siglongjmp.
// RUN: yk-cc -O2 -I%S/Inputs %s -o %t.exe
// RUN: env YKD_LOG=3 YKD_LOG_STATS=%t.json YKD_SERIALISE_COMPILATION=1 timeout 10 %t.exe \
// RUN:   | FileCheck %s
// RUN: FileCheck %s --check-prefix=STATISTICS < %t.json
// CHECK: jumped
// CHECK-NEXT: exited
// STATISTICS: "traces_compiled_ok": 1,
#include "test.h"

#include <setjmp.h>
#include <signal.h>
#include <unistd.h>

static sigjmp_buf top;

static void jump(int number) { siglongjmp(top, 1); }

static void leave(int number) {
  puts("exited");
  exit(0);
}

static void run(YkLocation *location) {
  LOOP_AT(location, i, rounds) {
    mix(i);
  }
}

int main(void) {
  start();
  run(&locations[0]);
  int ends[2];
  if (pipe(ends) != 0 || close(ends[0]) != 0 || dup2(ends[1], STDERR_FILENO) < 0)
    abort();
  signal(SIGPIPE, jump);
  if (sigsetjmp(top, 1) == 0)
    yk_location_drop(locations[0]);
  else
    puts("jumped");
  signal(SIGPIPE, leave);
  run(&locations[1]);
  return 1;
}
