// A stack machine with named variables. docs/tutorial.md gives it a JIT, one hint at a time.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { kMaxCode = 1000, kMaxDepth = 16 };
enum { Push, Get, Set, Add, Mul, Div, Mod, Less, Jump, Unless, Print, Label, Halt };

static const struct {
  const char *word;
  int pops, pushes, hasArgument;
} kOps[Halt] = {{"push", 0, 1, 1}, {"get", 0, 1, 1},    {"set", 1, 0, 1},   {"add", 2, 1, 0},
                {"mul", 2, 1, 0},  {"div", 2, 1, 0},    {"mod", 2, 1, 0},   {"less", 2, 1, 0},
                {"jump", 0, 0, 1}, {"unless", 1, 0, 1}, {"print", 1, 0, 0}, {"label", 0, 0, 1}};

typedef struct {
  int op;
  long operand; // A number to push, or how far to jump.
  char name[32];
} Instruction;
typedef struct {
  unsigned long number;
} Slot;
typedef struct {
  const char *name;
  unsigned long number;
} Variable;

static Instruction code[kMaxCode + 1];
static Variable variables[kMaxCode];

static _Noreturn void fail(const char *what, const char *detail) {
  fprintf(stderr, "vm: %s%s\n", what, detail);
  exit(1);
}

// The variable with this name, or the first unused one.
static Variable *lookUp(const char *name) {
  Variable *variable = variables;
  while (variable->name && strcmp(variable->name, name) != 0)
    variable++;
  return variable;
}

static unsigned long divisor(unsigned long number) {
  if (number == 0)
    fail("division by zero", "");
  return number;
}

static void run(Instruction *pc, Slot *sp) {
  for (;;) {
    Instruction *at = pc++;
    long operand = at->operand;
    // clang-format off
    switch (at->op) {
    case Push: sp++->number = operand; break;
    case Get: sp++->number = lookUp(at->name)->number; break;
    case Set: lookUp(at->name)->number = (--sp)->number; break;
    case Add: sp--; sp[-1].number += sp->number; break;
    case Mul: sp--; sp[-1].number *= sp->number; break;
    case Div: sp--; sp[-1].number /= divisor(sp->number); break;
    case Mod: sp--; sp[-1].number %= divisor(sp->number); break;
    case Less: sp--; sp[-1].number = sp[-1].number < sp->number; break;
    case Print: printf("%lu\n", (--sp)->number); break;
    case Halt: return;
    // clang-format on
    case Unless:
      if ((--sp)->number != 0)
        break;
      // Falls through.
    case Jump:
      pc += operand;
    }
  }
}

static int assemble(FILE *file) {
  int size = 0, depth = 0;
  for (char word[32]; fscanf(file, "%31s", word) == 1; size++) {
    Instruction *at = &code[size];
    while (at->op < Halt && strcmp(kOps[at->op].word, word) != 0)
      at->op++;
    if (size == kMaxCode)
      fail("the program is too long", "");
    if (at->op == Halt || (kOps[at->op].hasArgument && fscanf(file, "%31s", at->name) != 1))
      fail("bad instruction: ", word);
    depth -= kOps[at->op].pops;
    if (depth < 0 || (depth += kOps[at->op].pushes) > kMaxDepth || (at->op >= Jump && depth > 0))
      fail("the stack is unbalanced at: ", word);
    at->operand = strtol(at->name, NULL, 10);
    if (at->op == Get || at->op == Set)
      lookUp(at->name)->name = at->name;
  }
  code[size].op = Halt;
  return size;
}

static long distanceToLabel(const Instruction *jump) {
  for (const Instruction *at = code; at->op != Halt; at++)
    if (at->op == Label && strcmp(at->name, jump->name) == 0)
      return at - jump;
  fail("no such label: ", jump->name);
}

int main(int count, char **arguments) {
  FILE *file = count == 2 ? fopen(arguments[1], "r") : NULL;
  if (!file)
    fail("usage: vm PROGRAM, where PROGRAM is a readable file", "");
  int size = assemble(file);
  fclose(file);
  for (Instruction *at = code; at < code + size; at++) {
    if (at->op == Jump || at->op == Unless)
      at->operand = distanceToLabel(at);
  }
  static Slot stack[kMaxDepth];
  run(code, stack);
}
