// The collector's part in the JIT. Included by gc.c.
//
// Runs. While there is one thread, objects are cut from runs of wholly free bytes of the allocation
// table, which are marked and cleared in bulk. When there are none, gc_alloc searches as it always
// has, so every block can still be used.
//
// Promises. A trace may put an allocation off, so by then it must not fail or collect. A spare
// chunk backs the promises that have been made. Once it is touched, no more are made until a
// collection has replaced it.
//
// The reserve. Nothing moves, so where objects lie decides whether a large one fits, and that
// differs with the JIT on. The heap's second half takes an object that the first has the bytes for
// but not the gap.
//
// Records. Traces that treat an object as a constant are discarded when it is swept.

#include <stdlib.h>

#define AREA (&MP_STATE_MEM(area))
#define BYTES_PER_ATB (BLOCKS_PER_ATB * BYTES_PER_BLOCK)
#define ORDINARY_ATBS (AREA->gc_alloc_table_byte_len / MP_JIT_HEAP_SCALE)
#define MAX_RUN_ATBS 32
// Room for 256 small objects, which is more than a trace has put off at any one time.
#define SPARE_ATBS 256
#define MIN_ATBS_FOR_SPARE (16 * SPARE_ATBS)
#define ALL_TAILS 0xaa
#define HEAD_AND_TAILS 0xa9

typedef struct _gc_run_t {
    byte *next;
    byte *end;
} gc_run_t;

static gc_run_t runs[BLOCKS_PER_ATB]; // by the number of blocks, less one
static gc_run_t spare;
static size_t small_cursor, large_cursor; // no free table byte is looked for before these
static size_t atbs_taken; // since the last collection
static volatile bool can_promise;

static mp_jit_record_t **records; // by block
static mp_jit_record_t *all_records;

static bool runs_allowed(void) {
    return !mp_jit_threaded && MP_STATE_MEM(gc_alloc_threshold) == (size_t)-1;
}

// Finds between `least` and `most` free table bytes in a row, and clears their blocks.
static gc_run_t take_run(size_t *cursor, size_t least, size_t most, byte pattern) {
    byte *table = AREA->gc_alloc_table_start;
    size_t length = ORDINARY_ATBS;
    for (byte *start; (start = memchr(table + *cursor, 0, length - *cursor)) != NULL;) {
        size_t first = start - table;
        size_t n = 1;
        while (n < most && first + n < length && start[n] == 0) {
            n++;
        }
        *cursor = first + n;
        if (n >= least) {
            memset(start, pattern, n);
            atbs_taken += n;
            MP_STATE_MEM(gc_alloc_amount) += n * BLOCKS_PER_ATB;
            AREA->gc_last_used_block = MAX(AREA->gc_last_used_block, *cursor * BLOCKS_PER_ATB - 1);
            byte *memory = memset(AREA->gc_pool_start + first * BYTES_PER_ATB, 0, n * BYTES_PER_ATB);
            return (gc_run_t) {memory, memory + n * BYTES_PER_ATB};
        }
    }
    *cursor = length;
    return (gc_run_t) {NULL, NULL};
}

static MP_NOINLINE bool refill_run(size_t index) {
    static const byte patterns[] = {0x55, 0x99, 0x29, HEAD_AND_TAILS};
    if (runs_allowed()) {
        runs[index] = take_run(&small_cursor, 1, MAX_RUN_ATBS, patterns[index]);
    }
    return runs[index].next != runs[index].end;
}

static inline void *alloc_small(size_t n_bytes) {
    size_t index = (n_bytes - 1) / BYTES_PER_BLOCK;
    gc_run_t *run = &runs[index];
    if (run->next == run->end && !refill_run(index)) {
        return NULL;
    }
    void *ptr = run->next;
    run->next += index == 2 ? BYTES_PER_ATB : (index + 1) * BYTES_PER_BLOCK;
    return ptr;
}

static void *alloc_large(size_t n_blocks) {
    size_t n = (n_blocks + BLOCKS_PER_ATB - 1) / BLOCKS_PER_ATB;
    size_t cursor = MAX(large_cursor, small_cursor);
    byte *ptr = take_run(&cursor, n, n, ALL_TAILS).next;
    if (ptr != NULL) {
        large_cursor = cursor;
        byte *atb = &AREA->gc_alloc_table_start[cursor - n];
        atb[0] = HEAD_AND_TAILS;
        atb[n - 1] &= 0xff >> (2 * (n * BLOCKS_PER_ATB - n_blocks));
    }
    return ptr;
}

// A collection is a better use of time than a search, unless the last one freed little.
static bool should_collect(void) {
    return MP_STATE_MEM(gc_auto_collect_enabled) && atbs_taken > ORDINARY_ATBS / 16;
}

static inline void *alloc_from_runs(size_t n_blocks) {
    if (!runs_allowed()) {
        return NULL;
    }
    for (;;) {
        void *ptr = n_blocks <= BLOCKS_PER_ATB ? alloc_small(n_blocks * BYTES_PER_BLOCK) : alloc_large(n_blocks);
        if (ptr != NULL || !should_collect()) {
            return ptr;
        }
        gc_collect();
    }
}

static void release_run(gc_run_t *run, size_t blocks_per_object) {
    size_t stride = blocks_per_object == 3 ? BLOCKS_PER_ATB : blocks_per_object;
    for (byte *ptr = run->next; ptr != run->end; ptr += stride * BYTES_PER_BLOCK) {
        size_t block = BLOCK_FROM_PTR(AREA, ptr);
        AREA->gc_last_free_atb_index = MIN(AREA->gc_last_free_atb_index, block / BLOCKS_PER_ATB);
        small_cursor = MIN(small_cursor, block / BLOCKS_PER_ATB);
        for (size_t i = 0; i < blocks_per_object; i++) {
            ATB_ANY_TO_FREE(AREA, block + i);
        }
    }
    *run = (gc_run_t) {NULL, NULL};
}

void gc_stop_runs(void) {
    can_promise = false;
    for (size_t i = 0; i < MP_ARRAY_SIZE(runs); i++) {
        release_run(&runs[i], i + 1);
    }
}

static void allow_promises(void) {
    if (!runs_allowed() || ORDINARY_ATBS < MIN_ATBS_FOR_SPARE) {
        return;
    }
    if (spare.end - spare.next != SPARE_ATBS * BYTES_PER_ATB) {
        size_t cursor = small_cursor;
        gc_run_t whole = take_run(&cursor, SPARE_ATBS, SPARE_ATBS, HEAD_AND_TAILS);
        if (whole.next == NULL) {
            return;
        }
        spare = whole;
    }
    can_promise = true;
}

// A promise may be kept on the far side of a collection.
static void mark_spare(void) {
    for (byte *ptr = spare.next; ptr != spare.end; ptr += BYTES_PER_ATB) {
        ATB_HEAD_TO_MARK(AREA, BLOCK_FROM_PTR(AREA, ptr));
    }
}

static void restart_runs(void) {
    small_cursor = large_cursor = 0;
    allow_promises();
    atbs_taken = 0;
}

bool gc_can_promise(void) {
    return MP_STATE_THREAD(gc_lock_depth) == 0 && MP_JIT_IN(VM, can_promise);
}

void *gc_alloc_promised(size_t n_bytes) {
    MP_STATE_MEM(total_bytes_allocated) += n_bytes;
    MP_STATE_MEM(current_bytes_allocated) += n_bytes;
    void *ptr = alloc_small(n_bytes);
    if (MP_UNLIKELY(ptr == NULL)) {
        can_promise = false;
        if (spare.next == spare.end) {
            fputs("FATAL: no memory for an object that a trace put off\n", stderr);
            abort();
        }
        ptr = spare.next;
        spare.next += BYTES_PER_ATB;
    }
    return ptr;
}

static bool is_only_fragmented(size_t n_blocks) {
    for (size_t block = 0; block <= AREA->gc_last_used_block; block++) {
        n_blocks += ATB_GET_KIND(AREA, block) != AT_FREE;
    }
    return n_blocks <= ORDINARY_ATBS * BLOCKS_PER_ATB;
}

static void hide_reserve(gc_info_t *info) {
    info->total = ORDINARY_ATBS * BYTES_PER_ATB;
    info->free = info->total - MIN(info->used, info->total);
    info->max_free = MIN(info->max_free, info->free / BYTES_PER_BLOCK);
}

static MP_NOINLINE mp_jit_record_t *make_record(size_t block, bool is_bytecode) {
    GC_ENTER();
    mp_jit_record_t *record = records[block];
    if (record == NULL) {
        size_t n = is_bytecode ? gc_nbytes((void *)PTR_FROM_BLOCK(AREA, block)) : 0;
        record = calloc(1, sizeof(*record) + n * sizeof(YkLocation));
        if (record == NULL) {
            GC_EXIT();
            m_malloc_fail(n);
        }
        record->next = all_records;
        record->block = block;
        record->n_locations = n;
        for (size_t i = 0; i < n; i++) {
            record->locations[i] = yk_location_new();
        }
        all_records = record;
        __atomic_store_n(&records[block], record, __ATOMIC_RELEASE);
    }
    GC_EXIT();
    return record;
}

mp_jit_record_t *gc_record(const void *ptr, bool is_bytecode) {
    if (!VERIFY_PTR(ptr)) {
        return &mp_jit_world;
    }
    size_t block = BLOCK_FROM_PTR(AREA, ptr);
    mp_jit_record_t *record = __atomic_load_n(&records[block], __ATOMIC_ACQUIRE);
    return record != NULL ? record : make_record(block, is_bytecode);
}

static void sweep_records(void) {
    for (mp_jit_record_t **link = &all_records, *record; (record = *link) != NULL;) {
        if (ATB_GET_KIND(AREA, record->block) == AT_MARK) {
            link = &record->next;
            continue;
        }
        yk_invalidate(&record->watch);
        for (size_t i = 0; i < record->n_locations; i++) {
            yk_location_drop(record->locations[i]);
        }
        records[record->block] = NULL;
        *link = record->next;
        free(record);
    }
}

static void init_for_jit(void) {
    records = calloc(AREA->gc_alloc_table_byte_len * BLOCKS_PER_ATB + 1, sizeof(*records));
    if (records == NULL) {
        perror("FATAL: no memory for the JIT");
        exit(1);
    }
    restart_runs();
}

// Frees 32 blocks at once if none of them is marked, and adds the objects to `collected`.
static inline bool sweep_word(byte *atb, bool free_tail, size_t *collected) {
    const uint64_t low_bits = 0x5555555555555555;
    uint64_t word;
    memcpy(&word, atb, sizeof(word));
    if ((word & (word >> 1) & low_bits) != 0 || (!free_tail && (*atb & ATB_MASK_0) == AT_TAIL)) {
        return false;
    }
    *collected += __builtin_popcountll(word & low_bits);
    memset(atb, 0, sizeof(word));
    return true;
}
