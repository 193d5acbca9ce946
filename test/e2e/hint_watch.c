// What yk_stable and yk_idempotent folded is redefined, from outside the trace and from within it,
// and other code takes the address of freed code.
// RUN: %compare --also-O0
#include "test.h"

typedef struct {
  YkWatch watch;
  long operands[2];
} Code;

__attribute__((yk_idempotent)) static long secondOperand(const Code *code) {
  return code->operands[1];
}

static long execute(Code *code) {
  code = yk_promote(code);
  yk_watch(&code->watch);
  return yk_stable(code->operands[0]) * 1000 + secondOperand(code);
}

static void redefine(Code *code, long version) {
  code->operands[0] = version;
  code->operands[1] = -version;
  yk_invalidate(&code->watch);
}
OUTLINED static void redefineOutlined(Code *code, long version) { redefine(code, version); }

int main(void) {
  start();
  static Code code;
  HOT_LOOP(i, rounds) {
    mix(execute(&code));
    if (noise(i) & 1)
      mix(execute(&code) + 1); // In a side trace.
    if (i < 8 || i % 2000 == 0)
      redefine(&code, i);
    if (i % 2000 == 1000)
      redefineOutlined(&code, i);
    mix(execute(&code));
  }
  for (long version = 0; version < 40; version++) {
    Code *loaded = calloc(1, sizeof *loaded);
    redefine(loaded, version);
    HOT_LOOP(i, version * 20) {
      mix(execute(loaded));
    }
    yk_invalidate(&loaded->watch);
    free(loaded);
  }
  return finish();
}
