// Computed goto, with a control point at the back edge only.
// RUN: %compare --also-O0 -fPIC -g
#include "bytecode.h"

#define DISPATCH()                                                                                 \
  do {                                                                                             \
    at = yk_promote(pc++);                                                                         \
    goto *labels[at->opcode];                                                                      \
  } while (0)

int main(void) {
  static void *const labels[] = {
      &&set, &&add, &&multiply, &&decrement, &&jumpIfOdd, &&loopIfPositive, &&mixIn, &&halt};
  start();
  uint64_t registers[RegisterCount] = {[Outer] = rounds};
  const Instruction *pc = program, *at;
  DISPATCH();
set:
  registers[at->target] = at->operand;
  DISPATCH();
add:
  registers[at->target] += registers[at->operand];
  DISPATCH();
multiply:
  registers[at->target] *= registers[at->operand];
  DISPATCH();
decrement:
  registers[at->target]--;
  DISPATCH();
jumpIfOdd:
  if (registers[at->target] & 1)
    pc = program + at->operand;
  DISPATCH();
loopIfPositive:
  if (registers[at->target]) {
    pc = program + at->operand;
    yk_mt_control_point(mt, &locations[at->operand]);
  }
  DISPATCH();
mixIn:
  mix(registers[at->target]);
  DISPATCH();
halt:
  return finish();
}
