// Each way to mark a region. An unmarked pointer, like an upvalue, reaches into all of them.
// RUN: %compare --also-O0
#include "test.h"

typedef struct {
  long first, second;
} Object;
yk_region_type(1, Object);

typedef struct {
  long *stack yk_region(2);
  long *array;
  long steps yk_region_field(4);
} Machine;

OUTLINED static void swapFields(Object *object) {
  *object = (Object){object->second, object->first};
}
OUTLINED static long readThrough(const long *anywhere) { return *anywhere; }

static void run(Machine *machine, Object *a, Object *b, long *upvalue) {
  HOT_LOOP(i, rounds / 8) {
    long *array = yk_region_pointer(3, machine->array);
    machine->stack[0] += i;
    array[i & 1] ^= machine->stack[0];
    a->first += 3;
    b->first ^= a->second;
    machine->steps++;
    *upvalue += 7;
    mix(machine->stack[0] + array[0] + a->first + machine->steps);
    machine->stack[1] = i;
    mix(readThrough(upvalue));
    swapFields(b);
    mix(a->first);
  }
}

int main(void) {
  start();
  Machine machine = {calloc(2, sizeof(long)), calloc(2, sizeof(long))};
  Object a = {1, 2}, b = {3, 4};
  long closed = 0;
  long *upvalues[] = {&closed, &machine.stack[0], &machine.stack[1], &machine.array[0], &a.first};
  for (long i = 0; i < 2 * COUNT_OF(upvalues); i++)
    run(&machine, &a, i < COUNT_OF(upvalues) ? &b : &a, upvalues[i % COUNT_OF(upvalues)]);
  return finish();
}
