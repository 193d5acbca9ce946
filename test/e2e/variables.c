// A bad value gets a message that names its variable, whether yk_mt_new returns it or prints it.
// RUN: yk-cc -O2 %s -o %t
// RUN: for setting in YK_JITC=fast YK_HOT_THRESHOLD=soon YK_HOT_THRESHOLD=-1 YK_HOT_THRESHOLD=5x \
// RUN:     YK_HOT_THRESHOLD=99999999999999999999 YK_SIDETRACE_THRESHOLD=1.5 YK_JOBS=many \
// RUN:     YKD_SERIALISE_COMPILATION=maybe YKD_OPT=fast YKD_LOG=loud YKD_LOG_IR=everything \
// RUN:     YKD_LOG=%t.missing/log:3 YKD_STRESS_GUARDS=often YKD_DISABLE=gravity; do \
// RUN:   env "$setting" %t return | FileCheck %s -DNAME="$(echo $setting | cut -d= -f1)" || exit; \
// RUN:   env "$setting" not %t 2>&1 | grep "$(echo $setting | cut -d= -f1)" || exit; \
// RUN: done
// CHECK: returned: {{.*}}[[NAME]]
//
// RUN: env YK_JITC=none YK_HOT_THRESHOLD=7 YK_JOBS=2 YKD_LOG_STATS="%t é.json" %t
// RUN: python3 -m json.tool --sort-keys "%t é.json" | FileCheck %s --check-prefix=STATISTICS
// STATISTICS: "duration_compiling": 0
// STATISTICS: "trace_executions": 0
// STATISTICS: "traces_compiled_err": 0
// STATISTICS: "traces_compiled_ok": 0
// STATISTICS: "traces_recorded_err": 0
// STATISTICS: "traces_recorded_ok": 0
#include <yk.h>

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  char *error = NULL;
  YkMT *mt = yk_mt_new(argc > 1 ? &error : NULL);
  if (mt)
    yk_mt_shutdown(mt);
  else
    printf("returned: %s\n", error);
  free(error);
}
