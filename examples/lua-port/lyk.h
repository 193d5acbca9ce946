/*
** What the Yoke JIT needs in Lua's data structures.
*/

#ifndef lyk_h
#define lyk_h

#include <yk.h>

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
#define R_UNUSED 16 /* a block that holds nothing yet */
#define R_TAGS 17   /* Lua 5.5 keeps an array's tags apart from its values */
#define R_LENGTH 18 /* and its last length between them */

/* A generic 'for': its key, its closing value and where results go. */
#if LUA_VERSION_NUM == 504
#define FOR_KEY 2
#define FOR_CLOSING 3
#define FOR_RESULTS 4
#else
#define FOR_KEY 3
#define FOR_CLOSING 2
#define FOR_RESULTS 3
#endif

#define l_unroll __attribute__((yk_unroll))
#define l_outline __attribute__((yk_outline))

/* True in a trace. What is done only there must change no result. */
#define intrace() (!yk_is_interpreting())

/* Makes later reads of 'x' constants. */
#define learn(x) ((void)yk_guess(yk_stable(x)))

struct lua_State;
struct Proto;

extern YkMT *luaJ_mt;

l_outline __attribute__((malloc)) void *luaJ_newblock(size_t size);
void luaJ_fixtop(struct lua_State *L);
void luaJ_initproto(struct lua_State *L, struct Proto *p);
void luaJ_freeproto(struct Proto *p);

/* A loop in a library function, traced with the Lua code that it calls. */
#define luaJ_scan(L, location)                                                                     \
  (yk_mt_control_point(luaJ_mt, location), intrace() ? luaJ_fixtop(L) : (void)0)

#endif
