/*
** The JIT and its per-function data.
*/

#define lyk_c
#define LUA_CORE

#include "lprefix.h"

#include <stdio.h>

#include "ldebug.h"
#include "ldo.h"
#include "lstring.h"

/* One JIT serves every state in the process. */
YkMT *luaJ_mt;

__attribute__((constructor)) static void startjit(void) { luaJ_mt = yk_mt_new(NULL); }

/* 'buffer' has room for any number. A copy of a fixed size is the quicker. */
int luaJ_integer2str(char *buffer, lua_Integer n) {
  enum { ROOM = 24 };
  char digits[2 * ROOM] = "", *end = digits + ROOM, *first = end;
  lua_Unsigned rest = n < 0 ? 0u - l_castS2U(n) : l_castS2U(n);
  do
    *--first = cast_char('0' + rest % 10);
  while ((rest /= 10) != 0);
  if (n < 0)
    *--first = '-';
  memcpy(buffer, first, ROOM);
  return cast_int(end - first);
}

/* Joins short strings and integers into a short string, with no strings made on the way. */
int luaJ_concat(lua_State *L, int count) {
  char text[2 * LUAI_MAXSHORTLEN];
  int length = 0;
  StkId first = L->top.p - count, part;
  for (part = first; part < L->top.p; part++) {
    if (ttisshrstring(s2v(part))) {
      const TString *s = tsvalue(s2v(part));
      memcpy(text + length, getshrstr(s), s->shrlen);
      length += s->shrlen;
    } else if (ttisinteger(s2v(part)))
      length += luaJ_integer2str(text + length, ivalue(s2v(part)));
    else
      return 0;
    if (length > LUAI_MAXSHORTLEN)
      return 0;
  }
  setsvalue2s(L, first, luaS_newlstr(L, text, length));
  L->top.p = first + 1;
  return 1;
}

TString *luaJ_letter(lua_State *L, const char *letter) {
  TString **known = &G(L)->caches.letters[cast_uchar(*letter)];
  return *known != NULL ? *known : (*known = luaS_newlstr(L, letter, 1));
}

/* Forgets those that are about to be collected. */
void luaJ_clearletters(Caches *caches) {
  int i;
  for (i = 0; i <= UCHAR_MAX; i++)
    if (caches->letters[i] != NULL && iswhite(caches->letters[i]))
      caches->letters[i] = NULL;
}

/*
** 'math.min' or 'math.max' of 'n' integers, with no branch on their order, which is seldom
** predictable. Returns 0 for other arguments.
*/
l_unroll int luaJ_extreme(lua_State *L, int n, int greatest) {
  lua_Integer best = 0;
  int i;
  for (i = 1; i <= n && lua_isinteger(L, i); i++) {
    lua_Integer other = lua_tointeger(L, i);
    best = i == 1 ? other : best ^ ((best ^ other) & -(lua_Integer)((best < other) == greatest));
  }
  return i > n && (lua_pushinteger(L, best), 1);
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
  if (yk_wants_names())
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
