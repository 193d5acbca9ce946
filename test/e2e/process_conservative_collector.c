// A collector that scans registers and the native stack for pointers to an object's start finds
// every object that a trace still needs.
// RUN: %compare --also-O0
#include "test.h"

typedef struct Cell {
  struct Cell *next;
  long value;
  bool used, marked;
} Cell;

static Cell heap[256];
static Cell *root;
static void *stackBottom;
static long allocations;

static void mark(const void *word) {
  uintptr_t offset = (uintptr_t)word - (uintptr_t)heap;
  if (offset >= sizeof heap || offset % sizeof(Cell))
    return;
  for (Cell *cell = &heap[offset / sizeof(Cell)]; cell && !cell->marked; cell = cell->next)
    cell->marked = true;
}

OUTLINED static void markStack(void) {
  for (void *volatile *word = __builtin_frame_address(0); (void *)word < stackBottom; word++)
    mark(*word);
}

OUTLINED static void collect(void) {
  // Puts the callee-saved registers on the stack; markStack's frame holds the last, rbp.
  __asm__ volatile("" : : : "rbx", "r12", "r13", "r14", "r15");
  markStack();
  mark(root);
  for (Cell *cell = heap; cell < heap + COUNT_OF(heap); cell++)
    *cell = cell->marked ? (Cell){cell->next, cell->value, cell->used} : (Cell){NULL, -1};
}

OUTLINED static Cell *takeCell(void) {
  if (++allocations % 7 == 0)
    collect();
  for (Cell *cell = heap; cell < heap + COUNT_OF(heap); cell++)
    if (!cell->used)
      return cell;
  abort();
}

static Cell *cons(long value, Cell *next) {
  Cell *cell = takeCell();
  *cell = (Cell){next, value, true};
  return cell;
}

OUTLINED static void run(void) {
  Cell *carried = cons(0, NULL);
  HOT_LOOP(i, rounds / 4) {
    root = cons(i, NULL);
    Cell *a = cons(i + 1, NULL), *b = cons(i + 2, cons(i + 3, NULL)), *onlyIfRare = cons(-i, NULL);
    Cell *last = cons(carried->value + 1, NULL);
    mix(root->value + a->value + b->value + b->next->value + carried->value);
    if (i % 97 == 0)
      mix(onlyIfRare->value);
    carried = last;
  }
}

int main(void) {
  start();
  stackBottom = __builtin_frame_address(0);
  run();
  return finish();
}
