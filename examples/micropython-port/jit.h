// What the Yoke JIT needs throughout MicroPython. Included by obj.h.
#ifndef MICROPY_INCLUDED_PY_JIT_H
#define MICROPY_INCLUDED_PY_JIT_H

#include <string.h>
#include <yk.h>

// Kinds of memory that never overlap.
#define MP_REGION_FRAME 1 // code states, and the iterators inside them
#define MP_REGION_THREAD 2
#define MP_REGION_VM 3
#define MP_REGION_TYPE_WORD 4 // an object's first word
#define MP_REGION_FIXED 5 // fields that are set once, when their object is made
#define MP_REGION_LIST 6
#define MP_REGION_ITEMS 7 // of lists
#define MP_REGION_MAP 8
#define MP_REGION_MEMBER_KEYS 9
#define MP_REGION_MEMBER_VALUES 10
#define MP_REGION_DICT_KEYS 11
#define MP_REGION_DICT_VALUES 12
#define MP_REGION_CELL 13
#define MP_REGION_LOOKUP 14
#define MP_REGION_UNWIND 15
#define MP_REGION_GENERATOR 16

#define MP_JIT_FIXED yk_region_field(MP_REGION_FIXED)
#define MP_JIT_UNROLL __attribute__((yk_unroll))
#define MP_JIT_OUTLINE __attribute__((yk_outline))
#define MP_JIT_IDEMPOTENT __attribute__((yk_idempotent))

// True in a trace. What is done only there must change no result.
#define mp_jit_tracing() (!yk_is_interpreting())

// The lvalue `x`, which lies in the named region.
#define MP_JIT_IN(region, x) (*yk_region_pointer(MP_REGION_##region, &(x)))

// Makes later reads of `x` constants.
#define mp_jit_learn(x) ((void)yk_guess(yk_stable(x)))

// A level of Python calls takes more C stack in a trace than in the interpreter. So the stack is
// this many times larger, and the limit on recursion is a count that is the same for both.
#define MP_JIT_STACK_SCALE 32
#define MP_JIT_STACK_PER_CALL (256 * MP_JIT_STACK_SCALE)

// The heap and its reserve: see gcjit.h.
#define MP_JIT_HEAP_SCALE 2

// What the JIT keeps, outside the heap, for an object that traces treat as a constant.
typedef struct _mp_jit_record_t {
    YkWatch watch;
    struct _mp_jit_record_t *next;
    size_t block;
    size_t n_locations;
    YkLocation locations[]; // for bytecode, one for each byte
} mp_jit_record_t;

extern YkMT *mp_jit;

// Stands for all that is not in the heap. Every trace watches it.
extern mp_jit_record_t mp_jit_world;

// Whether a second thread has ever been started.
extern bool mp_jit_threaded;

void mp_jit_init(void);
void mp_jit_start_threads(void);
MP_JIT_OUTLINE void mp_jit_notice_threads(void);

// The record of the object at `ptr`, which is discarded with the object. See gcjit.h.
MP_JIT_IDEMPOTENT mp_jit_record_t *gc_record(const void *ptr, bool is_bytecode);

// Makes `ptr` a constant in a trace, for as long as the object that it points to lives.
static inline void *mp_jit_constant(const void *ptr) {
    if (mp_jit_tracing()) {
        ptr = yk_promote(ptr);
        yk_watch(&gc_record(ptr, false)->watch);
    }
    return (void *)ptr;
}

static inline const byte *mp_jit_constant_bytecode(const byte *bytecode) {
    if (mp_jit_tracing()) {
        bytecode = yk_promote(bytecode);
        yk_watch(&gc_record(bytecode, true)->watch);
    }
    return bytecode;
}

// The location for a built-in's loop over `iter`. It is null unless that is a generator, so that
// each generator function has a trace of its own in `sum`, `list` and the like.
YkLocation *mp_jit_loop_location(void *iter);

// Heads a loop that gives `item` each value of the iterator `iter`.
#define MP_JIT_FOR_EACH(item, iter) \
    for (YkLocation *location = mp_jit_loop_location(iter); \
         yk_mt_control_point(mp_jit, location), (item = mp_iternext(iter)) != MP_OBJ_STOP_ITERATION;)

// A trace can see through short copies that are made word by word.
#define MP_JIT_MAX_UNROLL 8

static inline MP_JIT_UNROLL void mp_jit_copy_words(void **dest, void *const *src, size_t n) {
    if (mp_jit_tracing() && n <= MP_JIT_MAX_UNROLL) {
        n = yk_promote(n);
        for (size_t i = 0; i < n; i++) {
            dest[i] = src[i];
        }
    } else {
        memcpy(dest, src, n * sizeof(*dest));
    }
}

// `n` should be a constant in the trace.
static inline MP_JIT_UNROLL void mp_jit_clear_words(void **dest, size_t n) {
    if (mp_jit_tracing()) {
        for (size_t i = 0; i < n; i++) {
            dest[i] = NULL;
        }
    } else {
        memset(dest, 0, n * sizeof(*dest));
    }
}

// Small allocations that a trace may put off or drop. See gcjit.h.
#define GC_MAX_SMALL_BYTES (4 * MICROPY_BYTES_PER_GC_BLOCK)
bool gc_can_promise(void);
__attribute__((yk_allocator)) void *gc_alloc_promised(size_t n_bytes);

#endif // MICROPY_INCLUDED_PY_JIT_H
