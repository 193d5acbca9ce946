// A writable table of handlers, one of which is replaced while the program is hot.
// RUN: %compare --also-O0
#include "bytecode.h"

static uint64_t registers[RegisterCount];
static int pc;

static void set(uint64_t *target, int operand) { *target = operand; }
static void add(uint64_t *target, int operand) { *target += registers[operand]; }
static void multiply(uint64_t *target, int operand) { *target *= registers[operand]; }
static void decrement(uint64_t *target, int operand) { --*target; }
static void jumpIfOdd(uint64_t *target, int operand) { pc = *target & 1 ? operand : pc; }
static void loopIfPositive(uint64_t *target, int operand) { pc = *target ? operand : pc; }
__attribute__((yk_indirect_inline)) static void mixIn(uint64_t *target, int operand) {
  mix(*target);
}

static void (*handlers[])(uint64_t *,
                          int) = {set, add, multiply, decrement, jumpIfOdd, loopIfPositive, mixIn};

int main(void) {
  start();
  registers[Outer] = rounds;
  while (program[pc].opcode != Halt) {
    const Instruction *at = &program[yk_promote(pc++)];
    handlers[at->opcode](&registers[at->target], at->operand);
    if (&program[pc] > at)
      continue;
    if (registers[Outer] == rounds / 2)
      handlers[Multiply] = add;
    yk_mt_control_point(mt, &locations[pc]);
  }
  return finish();
}
