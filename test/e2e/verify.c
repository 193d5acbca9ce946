// YKD_VERIFY=1 stops at each kind of broken promise, and at none of the honest uses beside them.
// RUN: yk-cc -O2 -I%S/Inputs %s -o %t
// RUN: export YKD_VERIFY=1 YKD_SERIALISE_COMPILATION=1 YK_HOT_THRESHOLD=10
// RUN: for lie in stable idempotent region field pun dead fresh allocator catches dropped twice; do \
// RUN:   not %t $lie 2>&1 | FileCheck %s --check-prefix=${lie^^} || exit; \
// RUN: done
// RUN: YKD_LOG_STATS=- %t none 2>&1 | FileCheck %s --check-prefix=HONEST
// RUN: yk-cc -O2 -fno-strict-aliasing -I%S/Inputs %s -o %t
// RUN: YKD_LOG_STATS=- %t pun 2>&1 | FileCheck %s --check-prefix=HONEST
// HONEST: "traces_compiled_ok": {{[1-9][0-9]*}}
#include "test.h"

typedef struct {
  long first, second;
} Pair;
typedef struct {
  long number;
} Box;
yk_region_type(1, Pair);
yk_region_type(2, Box);

static const char *lie;
static bool lies(const char *name) { return strcmp(lie, name) == 0; }

static long setting = 7;
static YkWatch watch;

OUTLINED static void change(long i, long to, bool silently) {
  if (i != 500)
    return;
  setting = to;
  if (!silently)
    yk_invalidate(&watch);
}

static void stable(bool lying) {
  HOT_LOOP(i, 1000) {
    yk_watch(&watch);
    // STABLE: verify.c:[[#@LINE+1]], in stable: a yk_stable value changed from 7 to 8,
    mix(yk_stable(setting));
    change(i, 8, lying);
  }
}

__attribute__((yk_idempotent)) static double scaled(long by) { return setting * by / 32.0; }

static void idempotent(bool lying) {
  HOT_LOOP(i, 1000) {
    yk_watch(&watch);
    // IDEMPOTENT: verify.c:[[#@LINE+1]], in idempotent: {{.*}} call changed from 0.5 to 1.25,
    mixDouble(scaled(2));
    change(i, 20, lying);
  }
}

static void regions(Pair *pair, Box *box, Pair *other) {
  HOT_LOOP(i, 1000) {
    pair->second = i;
    // REGION: verify.c:[[#@LINE+2]], in regions: {{.*}} region 2 {{.*}} region 1
    // REGION-SAME: verify.c:[[#@LINE-2]], in regions
    mix(box->number);
    // FIELD: verify.c:[[#@LINE+1]], in regions: {{.*}} (byte 0 of {{.*}} (byte 8 of
    mix(other->first);
  }
}

static void pun(double *real, const int *whole) {
  HOT_LOOP(i, 1000) {
    *real = i;
    // PUN: verify.c:[[#@LINE+2]], in pun: {{.*}} is read as int, but was written as double
    // PUN-SAME: verify.c:[[#@LINE-2]], in pun; build with -fno-strict-aliasing
    mix(*whole);
    *(long *)real = i;
    mix(*(long *)real);
  }
}

static void reuseFreedMemory(void) {
  HOT_LOOP(i, 1000) {
    Pair *volatile pair = malloc(sizeof *pair);
    pair->first = i;
    free(pair);
    Box *volatile box = malloc(sizeof *pair);
    box->number = i;
    free(box);
  }
}

static void dead(long *temporary, long *copy, const long *used) {
  HOT_LOOP(i, 1000) {
    *temporary = 42;
    yk_dead(temporary, sizeof *temporary);
    *copy = *temporary;
    // DEAD: verify.c:[[#@LINE+2]], in dead: the value 42 is used,
    // DEAD-SAME: yk_dead at {{.*}}verify.c:[[#@LINE-3]], in dead
    checksum += *used;
  }
}

static void fresh(long *older, long **pool) {
  HOT_LOOP(i, 1000) {
    long *object = *pool;
    yk_fresh(object);
    *object = i;
    // FRESH: verify.c:[[#@LINE+2]], in fresh: an older pointer reaches 0x[[#%x,AT:]],
    // FRESH-SAME: yk_fresh object at 0x[[#AT]]
    mix(*older);
    yk_dead(object, sizeof *object);
  }
}

__attribute__((yk_allocator)) static void *allocate(bool fails) {
  static long arena[1000], used;
  return fails ? NULL : &arena[used++];
}

static void allocator(bool lying) {
  HOT_LOOP(i, 1000) {
    // ALLOCATOR: verify.c:[[#@LINE+1]], in allocator: a yk_allocator function returned null
    mix(allocate(lying & (i == 500)) != NULL);
  }
}

static jmp_buf saved;

__attribute__((yk_catches)) static void catches(bool lying) {
  jmp_buf buffer;
  if (setjmp(buffer) != 0)
    return;
  if (lying)
    // CATCHES: verify.c:[[#@LINE+1]], in catches: {{.*}} jmp_buf of a yk_catches function
    memcpy(saved, buffer, sizeof buffer);
  longjmp(lying ? saved : buffer, 1);
}

static void visit(YkLocation *location) {
  // DROPPED: verify.c:[[#@LINE+2]], in visit: the location 'main.guest:3' is used after
  // TWICE: verify.c:[[#@LINE+1]], in visit: {{.*}} yk_location_drop twice
  LOOP_AT(location, i, 1000) {
    mix(i);
  }
}

int main(int count, char **arguments) {
  lie = arguments[count - 1];
  start();
  stable(lies("stable"));
  idempotent(lies("idempotent"));
  long words[8] = {0}, *pooled = &words[7];
  regions((Pair *)words, (Box *)&words[lies("region") ? 1 : 2], (Pair *)&words[lies("field")]);
  pun((double *)&words[3], (int *)&words[lies("pun") ? 3 : 4]);
  reuseFreedMemory();
  dead(&words[0], &words[1], &words[lies("dead") ? 0 : 2]);
  fresh(&words[lies("fresh") ? 7 : 6], &pooled);
  allocator(lies("allocator"));
  HOT_LOOP(i, 1000) {
    catches(lies("catches") & (i > 500));
  }

  YkLocation location = yk_location_new();
  yk_location_set_debug_str(&location, "main.guest:3");
  visit(&location);
  yk_location_drop(location);
  if (lies("twice"))
    yk_location_drop(location);
  if (!lies("dropped"))
    location = yk_location_new();
  visit(&location);
  return finish();
}
