// Blocks go round a pool, and change size, while stores to them are still put off.
// RUN: %compare --also-O0
#include "test.h"

#include <yk_pool.h>

typedef struct {
  long size, tag;
} Block;
yk_region_type(1, Block);

static YkPool pool;
static Block *blocks[64];

static void refill(Block **slot, long i) {
  const long oldSize = *slot != NULL ? (*slot)->size : 0;
  const long size = noise(i) % 7 == 0 ? 0 : sizeof(Block) + noise(i + 1) % 300;
  if (*slot != NULL)
    (*slot)->tag += i;
  Block *block = yk_pool_realloc(&pool, *slot, oldSize, size);
  if (block != NULL) {
    mix(oldSize != 0 ? block->tag : 0);
    ((char *)block)[size - 1] = 0;
    block->size = size;
    block->tag = i;
  }
  *slot = block;
}

int main(void) {
  start();
  HOT_LOOP(i, rounds) {
    Block *temporary = yk_pool_malloc(&pool, sizeof(Block));
    temporary->size = i;
    yk_pool_free(&pool, temporary, sizeof(Block));
    refill(&blocks[noise(i) % COUNT_OF(blocks)], i);
  }

  // More than the pool keeps of one size.
  enum { kMany = 20000 };
  static Block *many[kMany];
  HOT_LOOP(i, kMany) {
    many[i] = yk_pool_malloc(&pool, sizeof(Block));
    many[i]->tag = i;
  }
  HOT_LOOP(i, kMany) {
    mix(many[i]->tag);
    yk_pool_free(&pool, many[i], sizeof(Block));
  }
  for (long i = 0; i < COUNT_OF(blocks); i++)
    free(blocks[i]);
  yk_pool_drain(&pool);
  return finish();
}
