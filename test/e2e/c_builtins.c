// Overflow builtins, atomics and inline assembly.
// RUN: %compare --also-O0
#include "test.h"

#include <stdatomic.h>

#define MIX_OVERFLOWS(Type, a, b)                                                                  \
  do {                                                                                             \
    Type result;                                                                                   \
    mix(__builtin_add_overflow((Type)(a), (Type)(b), &result)), mix(result);                       \
    mix(__builtin_sub_overflow((Type)(a), (Type)(b), &result)), mix(result);                       \
    if (__builtin_mul_overflow((Type)(a), (Type)(b), &result))                                     \
      mix(result);                                                                                 \
  } while (0)

static atomic_long shared;

static bool isZeroByAsmGoto(long value) {
  __asm__ goto("test %0, %0; jz %l1" : : "r"(value) : "cc" : zero);
  return false;
zero:
  return true;
}

int main(void) {
  start();
  HOT_LOOP(i, rounds) {
    int64_t a = (int64_t)noise(i) >> i % 64, b = (int64_t)noise(-i) >> i / 64 % 64;
    MIX_OVERFLOWS(int64_t, a, b);
    MIX_OVERFLOWS(uint64_t, a, b);
    MIX_OVERFLOWS(int32_t, a, b);
    MIX_OVERFLOWS(uint32_t, a, b);
    MIX_OVERFLOWS(int8_t, a, b);
    MIX_OVERFLOWS(uint16_t, a, b);
  }
  HOT_LOOP(i, rounds) {
    long expected = atomic_fetch_add(&shared, i) + i + (i % 3 == 0);
    mix(atomic_compare_exchange_strong(&shared, &expected, i)), mix(expected);
    atomic_thread_fence(memory_order_seq_cst);
    atomic_store_explicit(&shared, atomic_load(&shared) ^ 5, memory_order_release);
  }
  HOT_LOOP(i, rounds) {
    uint64_t low = noise(i), high, inMemory = i;
    __asm__("mulq %2" : "+a"(low), "=d"(high) : "r"(i) : "cc");
    __asm__ volatile("incq (%0)" : : "r"(&inMemory) : "memory", "cc", "rbx", "r12");
    mix(low), mix(high), mix(inMemory);
  }
  HOT_LOOP(i, rounds) {
    mix(isZeroByAsmGoto(i % 50));
  }
  return finish();
}
