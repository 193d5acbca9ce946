// Traces inline a yk_catches function, and follow a longjmp to it from wherever it comes.
// RUN: %compare --also-O0
// RUN: YKD_SERIALISE_COMPILATION=1 YKD_LOG_IR=%t.ir:hir %t/jit-O2/test generator
// RUN: FileCheck %s --implicit-check-not=call < %t.ir
// CHECK: Begin hir: trace 0
// CHECK: repeat
#include "test.h"

typedef struct Handler {
  struct Handler *previous;
  jmp_buf buffer;
} Handler;
typedef long (*Body)(long);

static Handler *innermost;
static long written;
static YkWatch watch;
static long setting = 3;

__attribute__((noreturn)) static void raiseTo(Handler *handler, int code) {
  written += code + 1;
  longjmp(handler->buffer, code);
}

__attribute__((yk_catches)) static long protect(Body body, long argument) {
  Handler handler;
  handler.previous = innermost;
  volatile long result = -1;
  innermost = &handler;
  const int code = setjmp(handler.buffer);
  if (code == 0)
    result = body(argument);
  innermost = handler.previous;
  return result * 8 + code + argument + written;
}

static long yieldAlways(long i) { raiseTo(innermost, (int)(i & 3)); }

static long raiseInline(long i) { return noise(i) % 3 == 0 ? yieldAlways(i) : i; }

OUTLINED static double raiseOpaque(long i, double scale, float offset) {
  written += i;
  return raiseInline(i) * scale + offset;
}

OUTLINED static long raiseWithManyArguments(long a, long b, long c, long d, long e, long f, long g,
                                            long h) {
  return raiseInline(a) + b + c + d + e + f + g + h;
}

static long throughOpaque(long i) { return (long)raiseOpaque(i, 1.5, 2.0F) + written; }

static long throughStackArguments(long i) { return raiseWithManyArguments(i, 1, 2, 3, 4, 5, 6, i); }

static long throughGuestLoop(long i) {
  long sum = 0;
  HOT_LOOP(j, i % 5) {
    sum += raiseInline(i + j);
  }
  return sum;
}

static long throughPlainLoop(long i) {
  long sum = 0;
  for (long j = 0; j < i % 3; j++)
    sum += raiseInline(i - j);
  return sum;
}

__attribute__((yk_idempotent)) static long inverse(long n) {
  if (n == 0)
    longjmp(innermost->buffer, 5);
  return 1000 / n;
}

static long throughIdempotent(long i) { return inverse(noise(i) % 4) + inverse(7); }

OUTLINED static void changeAndRaise(long i) {
  if (i % 997 != 0)
    return;
  setting++;
  yk_invalidate(&watch);
  raiseTo(innermost, 2);
}

static long throughInvalidation(long i) {
  changeAndRaise(i);
  return i;
}

static long raiseOuter(long i) {
  if (noise(i) % 5 == 0)
    raiseTo(innermost->previous, 6);
  return throughOpaque(i);
}

OUTLINED static long raiseOuterOpaque(long i) { return raiseOuter(i); }

static long nested(long i) { return protect(raiseOuter, i) + protect(raiseOuterOpaque, i + 1); }

static long deeplyNested(long i) { return i % 8 == 0 ? nested(i) : protect(deeplyNested, i - 1); }

// One setjmp returns many times, and its function goes round a loop afterwards.
__attribute__((yk_catches)) static long retry(long i) {
  Handler handler;
  handler.previous = innermost;
  volatile long tries = 0;
  long sum = setjmp(handler.buffer);
  innermost = &handler;
  sum += raiseInline(i + tries++);
  for (long j = 0; j < i % 7 / 5; j++)
    sum += throughOpaque(i + tries++);
  innermost = handler.previous;
  return sum + tries;
}

// The second setjmp takes the buffer over from the first.
__attribute__((yk_catches)) static long shareBuffer(long i) {
  static Handler handler;
  Handler *const previous = innermost;
  volatile long stage = 0;
  innermost = &handler;
  if (setjmp(handler.buffer) == 0)
    stage = raiseInline(i);
  else
    stage = 100;
  if (setjmp(handler.buffer) == 0)
    stage += i & 1 ? raiseInline(i + 1) : throughOpaque(i + 1);
  else
    stage += 1000;
  innermost = previous;
  return stage;
}

#define RUN(call)                                                                                  \
  HOT_LOOP(i, rounds / 4) {                                                                        \
    yk_watch(&watch);                                                                              \
    mix(call);                                                                                     \
    mix(yk_stable(setting) + written);                                                             \
  }

int main(int count, char **arguments) {
  start();
  RUN(protect(yieldAlways, i));
  if (strcmp(arguments[count - 1], "generator") == 0)
    return finish();
  RUN(protect(raiseInline, i));
  RUN(protect(throughOpaque, i));
  RUN(protect(throughStackArguments, i));
  RUN(protect(throughGuestLoop, i));
  RUN(protect(throughPlainLoop, i));
  RUN(protect(throughIdempotent, i));
  RUN(protect(throughInvalidation, i));
  RUN(protect(nested, i));
  RUN(protect(deeplyNested, i));
  RUN(retry(i));
  RUN(shareBuffer(i));
  return finish();
}
