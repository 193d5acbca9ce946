// A register machine's program, which each dispatch test runs in its own way.
#pragma once

#include "test.h"

enum Opcode { Set, Add, Multiply, Decrement, JumpIfOdd, LoopIfPositive, Mix, Halt };

typedef struct {
  uint8_t opcode, target, operand;
} Instruction;

enum { Outer, Inner, Value, Three, RegisterCount };

// Two nested loops, with a branch that depends on the data.
static const Instruction program[] = {
    {Set, Three, 3},            // 0
    {Set, Inner, 5},            // 1
    {Add, Value, Outer},        // 2
    {JumpIfOdd, Value, 5},      // 3
    {Multiply, Value, Three},   // 4
    {Decrement, Inner, 0},      // 5
    {LoopIfPositive, Inner, 2}, // 6
    {Mix, Value, 0},            // 7
    {Decrement, Outer, 0},      // 8
    {LoopIfPositive, Outer, 1}, // 9
    {Halt, 0, 0},
};
