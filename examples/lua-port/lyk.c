/*
** The JIT and its per-function data.
*/

#define lyk_c
#define LUA_CORE

#include "lprefix.h"

#include <stdio.h>
#include <stdlib.h>

#include "lua.h"

#include "ldebug.h"
#include "ldo.h"
#include "lmem.h"
#include "lobject.h"
#include "lstate.h"
#include "lstring.h"

/* One JIT serves every state in the process. */
YkMT *luaJ_mt;

/* Whether a log or a report will show locations. Naming them takes memory. */
static int naming;

__attribute__((constructor)) static void startjit(void) {
  naming = getenv("YKD_REPORT") || getenv("YKD_LOG") || getenv("YKD_TPROF");
  luaJ_mt = yk_mt_new(NULL);
}

/*
** A block from mimalloc still holds the address of the next one of its size,
** which has usually left the cache. Fetching any other value does no harm.
*/
void *luaJ_newblock(size_t size) {
  void **block = yk_region_pointer(R_UNUSED, (void **)malloc(size));
  if (block != NULL && size >= sizeof(void *))
    __builtin_prefetch(*(void *volatile *)block, 1);
  return block;
}

/* Makes the top of the stack a known slot of the running frame. */
void luaJ_fixtop(lua_State *L) {
  StkId func = L->ci->func.p;
  L->top.p = func + yk_promote(L->top.p - func);
}

static void namelocations(Proto *p) {
  char file[LUA_IDSIZE] = "?", name[LUA_IDSIZE + 16];
  int i;
  if (p->source != NULL)
    luaO_chunkid(file, getstr(p->source), tsslen(p->source));
  for (i = -1; i < p->sizecode; i++) {
    int known = i >= 0 && p->sizelineinfo == p->sizecode;
    snprintf(name, sizeof(name), "%s:%d", file, known ? luaG_getfuncline(p, i) : p->linedefined);
    yk_location_set_debug_str(&p->locations[i], name);
  }
}

/*
** Every instruction gets a location, and so does the place before the
** first, so no jump in the code has to be read or trusted. The memory is
** not the collector's, which keeps its pace as it was.
*/
void luaJ_initproto(lua_State *L, Proto *p) {
  int i;
  YkLocation *locations = malloc(((size_t)p->sizecode + 1) * sizeof(YkLocation));
  if (locations == NULL)
    luaM_error(L);
  for (i = 0; i <= p->sizecode; i++)
    locations[i] = yk_location_new();
  p->locations = locations + 1;
  if (naming)
    namelocations(p);
}

void luaJ_freeproto(Proto *p) {
  int i;
  yk_invalidate(&p->watch);
  if (p->locations == NULL)
    return;
  for (i = -1; i < p->sizecode; i++)
    yk_location_drop(p->locations[i]);
  free(p->locations - 1);
}
