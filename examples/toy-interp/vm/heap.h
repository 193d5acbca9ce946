// Bump allocation, and a copying collector that runs only at safe points.
//
// Allocating never collects. It sets a flag, which loop heads and function entries poll, and at
// those places every live value is in a global or on the value stack. So C++ code may hold values
// in plain variables for as long as it does not call back into the program.
#pragma once

#include "vm/vm.h"

#include <new>

namespace toy {

struct Heap {
  char *next yk_region_field(kHeapStateRegion);
  char *trigger yk_region_field(kHeapStateRegion);
  // Volatile, because traces take `allocate` to have no effects and would hoist a plain load out
  // of their loop.
  volatile bool isCollectionDue yk_region_field(kHeapStateRegion);
};

inline Heap heap;

// With `isStressed`, every allocation asks for a collection, and what is freed is overwritten.
void startHeap(bool isStressed);

// For small objects, whose size is a multiple of 8. The space is far larger than the trigger, so
// this cannot fail.
//
// Hint: a trace drops the call, and the object, if the object does not escape.
inline __attribute__((yk_allocator)) void *allocate(size_t size) {
  char *memory = heap.next;
  heap.next = memory + size;
  if (heap.next > heap.trigger) [[unlikely]]
    heap.isCollectionDue = true;
  return memory;
}

// For objects whose size the program chooses. Fails with "out of memory" if that is too large.
__attribute__((yk_outline)) void *allocateSized(size_t header, uint64_t count, size_t itemSize);

// Collects, with the slots below `top` as roots. Fails with "out of memory" if too much is alive.
__attribute__((yk_outline)) void collect(Frame top);

bool isMovable(Value value);
int64_t collectionCount();

// Memory that never moves and is never freed: nodes, shapes, functions and literals. These are
// what traces promote, since an address in a trace must stay valid.
void *allocatePermanent(size_t size);

template <class T, class... Arguments> T *permanent(Arguments... arguments) {
  return new (allocatePermanent(sizeof(T))) T{arguments...};
}

} // namespace toy
