// Handlers that tail-call each other. The native stack must not grow, however often traces exit.
// RUN: %compare --also-O0
#include "bytecode.h"

#define HANDLER(name) static uint64_t name(const Instruction *at, uint64_t *registers)
#define GO_TO(next)                                                                                \
  do {                                                                                             \
    const Instruction *following = yk_promote(next);                                               \
    __attribute__((musttail)) return handlers[following->opcode](following, registers);            \
  } while (0)

static uint64_t (*const handlers[Halt + 1])(const Instruction *, uint64_t *);
static uintptr_t deepest = UINTPTR_MAX;

OUTLINED static void noteDepth(void) {
  uintptr_t here = (uintptr_t)__builtin_frame_address(0);
  deepest = here < deepest ? here : deepest;
}

HANDLER(set) {
  registers[at->target] = at->operand;
  GO_TO(at + 1);
}
HANDLER(add) {
  registers[at->target] += registers[at->operand];
  GO_TO(at + 1);
}
HANDLER(multiply) {
  registers[at->target] *= registers[at->operand];
  GO_TO(at + 1);
}
HANDLER(decrement) {
  registers[at->target]--;
  GO_TO(at + 1);
}
HANDLER(jumpIfOdd) { GO_TO(registers[at->target] & 1 ? program + at->operand : at + 1); }
HANDLER(loopIfPositive) {
  if (!registers[at->target])
    GO_TO(at + 1);
  yk_mt_control_point(mt, &locations[at->operand]);
  GO_TO(program + at->operand);
}
HANDLER(mixIn) {
  mix(registers[at->target]);
  noteDepth();
  GO_TO(at + 1);
}
HANDLER(halt) { return registers[Value]; }

static uint64_t (*const handlers[])(const Instruction *, uint64_t *) = {
    set, add, multiply, decrement, jumpIfOdd, loopIfPositive, mixIn, halt};

int main(void) {
  start();
  uint64_t registers[RegisterCount] = {[Outer] = rounds};
  mix(set(program, registers));
  printf("stack stayed small: %d\n", (uintptr_t)registers - deepest < 64 * 1024);
  return finish();
}
