// A switch interpreter with a control point at every instruction, as yk's ports have.
// RUN: %compare --also-O0
#include "bytecode.h"

static void run(const Instruction *code, YkLocation *heads) {
  uint64_t registers[RegisterCount] = {[Outer] = rounds};
  for (int pc = 0;;) {
    yk_mt_control_point(mt, &heads[pc]);
    Instruction instruction = yk_promote(code)[yk_promote(pc)];
    uint64_t *target = &registers[instruction.target];
    pc++;
    switch (instruction.opcode) {
    case Set:
      *target = instruction.operand;
      break;
    case Add:
      *target += registers[instruction.operand];
      break;
    case Multiply:
      *target *= registers[instruction.operand];
      break;
    case Decrement:
      --*target;
      break;
    case JumpIfOdd:
      pc = *target & 1 ? instruction.operand : pc;
      break;
    case LoopIfPositive:
      pc = *target ? instruction.operand : pc;
      break;
    case Mix:
      mix(*target);
      break;
    case Halt:
      return;
    }
  }
}

int main(void) {
  start();
  YkLocation heads[COUNT_OF(program)];
  for (long pc = 0; pc < COUNT_OF(program); pc++)
    heads[pc] = pc == 1 || pc == 2 ? yk_location_new() : yk_location_null();
  run(program, heads);
  for (long pc = 0; pc < COUNT_OF(program); pc++)
    yk_location_drop(heads[pc]);
  return finish();
}
