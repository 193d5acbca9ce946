/*
** What the Yoke JIT needs in Lua's data structures.
*/

#ifndef lyk_h
#define lyk_h

#include <yk_pool.h>

#include "lua.h"

/* Kinds of memory that never overlap. */
#define R_STACK 1
#define R_CALLINFO 2
#define R_THREAD 3
#define R_GLOBAL 4
#define R_TABLE 5
#define R_NODE 6
#define R_ARRAY 7
#define R_CLOSURE 8
#define R_UPVAL 9
#define R_STRING 10
#define R_UDATA 11
#define R_PROTO 12
#define R_CODE 13   /* what a prototype points to */
#define R_HEADER 14 /* a collectable object's link and type */
#define R_MARKED 15 /* its colour */

#if LUA_VERSION_NUM == 504
/* A generic 'for': its key, its closing value and where results go. */
#define FOR_KEY 2
#define FOR_CLOSING 3
#define FOR_RESULTS 4
#define arraysize(t) luaH_realasize(t)
#define arrayisempty(t, i) isempty(arrayslot(t, i))
#define pusharray(L, to, t, i) setobj2s(L, to, arrayslot(t, i))
#define placefield insertkey
#define impliedproto(p) yk_guess(p)
#else
#include "lyk55.h"
#endif

#define l_unroll __attribute__((yk_unroll))
#define l_outline __attribute__((yk_outline))

/* True in a trace. What is done only there must change no result. */
#define intrace() (!yk_is_interpreting())

/* Makes later reads of 'x' constants. */
#define learn(x) ((void)yk_guess(yk_stable(x)))

struct Proto;

/* A part of each global state. */
typedef struct Caches {
  YkPool pool;
  int pooled; /* true while its allocator has only ever been 'luaL_alloc' */
  struct TString *letters[UCHAR_MAX + 1]; /* strings of one character */
} Caches;

extern YkMT *luaJ_mt;

void *luaL_alloc(void *ud, void *block, size_t osize, size_t nsize);
int luaJ_integer2str(char *buffer, lua_Integer n);
int luaJ_concat(lua_State *L, int count);
struct TString *luaJ_letter(lua_State *L, const char *letter);
void luaJ_clearletters(Caches *caches);
int luaJ_extreme(lua_State *L, int n, int greatest);
void luaJ_fixtop(lua_State *L);
void luaJ_initproto(lua_State *L, struct Proto *p);
void luaJ_freeproto(struct Proto *p);

#undef lua_integer2str
#define lua_integer2str(buffer, size, n) luaJ_integer2str(buffer, n)

/* A loop in a library function, traced with the Lua code that it calls. */
#define luaJ_scan(L)                                                                               \
  __extension__({                                                                                  \
    static YkLocation location = YK_LOCATION_NEW;                                                  \
    yk_mt_control_point(luaJ_mt, &location);                                                       \
    intrace() ? luaJ_fixtop(L) : (void)0;                                                          \
  })

#endif
