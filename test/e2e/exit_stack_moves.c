// The guest's stack is moved by a call between a load and its reuse, and overflows at an exit.
// RUN: %compare
#include "test.h"

typedef struct {
  long *slots yk_region(1);
  long size, capacity;
} Stack;
yk_region_type(2, Stack);

// Always moves, and spoils the old copy.
OUTLINED static void move(Stack *stack, long capacity) {
  long *slots = malloc(capacity * sizeof(long));
  memcpy(slots, stack->slots, stack->size * sizeof(long));
  explicit_bzero(stack->slots, stack->size * sizeof(long));
  free(stack->slots);
  stack->slots = slots;
  stack->capacity = capacity;
}

static bool push(Stack *stack, long value) {
  if (stack->size == 700)
    return false;
  if (stack->size == stack->capacity)
    move(stack, stack->capacity + 3);
  stack->slots[stack->size++] = value;
  return true;
}

int main(void) {
  start();
  Stack stack = {calloc(1, sizeof(long)), 1, 1};
  HOT_LOOP(i, rounds) {
    stack.slots[0] += i;
    if (!push(&stack, stack.slots[stack.size - 1] ^ i)) {
      stack.size = 1;
      move(&stack, 1);
    }
    mix(stack.slots[0] + stack.slots[stack.size / 2]);
  }
  return finish();
}
