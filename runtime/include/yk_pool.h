/* A cache of small blocks in front of malloc, for an interpreter that knows a block's size when it
 * frees it. A trace knows what these calls touch, and forgets nothing across
 * them. A pool belongs to one thread at a time, starts as zero bits, and uses region 55. */
#ifndef YK_POOL_H
#define YK_POOL_H

#include "yk.h"

#include <stdlib.h>
#include <string.h>

#define YK_POOL_STEP_ 16
#define YK_POOL_CLASSES_ 16
#define YK_POOL_DEPTH_ 16384 /* Blocks of one class, beyond which they go back to malloc. */
#define YK_POOL_REGION_ 55

typedef struct {
  void *first;
  size_t count;
} YkPoolList_;

typedef struct {
  YkPoolList_ lists[YK_POOL_CLASSES_];
} YkPool;

/* The list for blocks of `size` bytes, or NULL. */
YK_INLINE_ YkPoolList_ *yk_pool_list_(YkPool *pool, size_t size) {
  const size_t index = (size - 1) / YK_POOL_STEP_;
  return index < YK_POOL_CLASSES_ ? &pool->lists[index] : NULL;
}

YK_INLINE_ __attribute__((yk_outline)) __attribute__((malloc)) void *
yk_pool_take_(YkPoolList_ *unmarked, size_t size) {
  YkPoolList_ *list = yk_region_pointer(YK_POOL_REGION_, unmarked);
  void **block = yk_region_pointer(YK_POOL_REGION_, (void **)list->first);
  if (block == NULL)
    return malloc((size + YK_POOL_STEP_ - 1) / YK_POOL_STEP_ * YK_POOL_STEP_);
  memcpy(&list->first, block, sizeof *block);
  list->count--;
  __builtin_prefetch(list->first, 1);
  return block;
}

/* Since it may call free, a trace first makes every store that it has put off. */
YK_INLINE_ __attribute__((yk_outline)) void yk_pool_give_(YkPoolList_ *unmarked, void *block) {
  YkPoolList_ *list = yk_region_pointer(YK_POOL_REGION_, unmarked);
  if (list->count == YK_POOL_DEPTH_) {
    free(block);
    return;
  }
  memcpy(yk_region_pointer(YK_POOL_REGION_, block), &list->first, sizeof list->first);
  list->first = block;
  list->count++;
}

/* As malloc. The block may go to free or realloc, but only such a block may come back here. */
YK_INLINE_ void *yk_pool_malloc(YkPool *pool, size_t size) {
  YkPoolList_ *list = yk_pool_list_(pool, size);
  return list != NULL ? yk_pool_take_(list, size) : malloc(size);
}

/* As free. `size` is the block's own. */
YK_INLINE_ void yk_pool_free(YkPool *pool, void *block, size_t size) {
  YkPoolList_ *list = yk_pool_list_(pool, size);
  if (block != NULL && list != NULL)
    yk_pool_give_(list, block);
  else if (block != NULL)
    free(block);
}

/* As realloc, but a `size` of zero frees the block and gives NULL. */
YK_INLINE_ void *yk_pool_realloc(YkPool *pool, void *block, size_t old_size, size_t size) {
  void *moved;
  if (size == 0) {
    yk_pool_free(pool, block, old_size);
    return NULL;
  }
  if (block == NULL)
    return yk_pool_malloc(pool, size);
  if (yk_pool_list_(pool, old_size) == NULL && yk_pool_list_(pool, size) == NULL)
    return realloc(block, size);
  moved = yk_pool_malloc(pool, size);
  if (moved != NULL) {
    memcpy(moved, block, old_size < size ? old_size : size);
    yk_pool_free(pool, block, old_size);
  }
  return moved;
}

/* Gives every cached block back to malloc. */
YK_INLINE_ void yk_pool_drain(YkPool *pool) {
  size_t index;
  for (index = 0; index < YK_POOL_CLASSES_; index++)
    while (pool->lists[index].first != NULL)
      free(yk_pool_take_(&pool->lists[index], 0));
}

#endif
