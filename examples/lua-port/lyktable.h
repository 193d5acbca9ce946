/*
** Table operations as traces do them. Included at the end of ltable.c.
*/

/* The node that holds 'key', or -1. */
static l_outline int findnode(Table *t, TString *key) {
  const TValue *value = getshortstr(t, key);
  return isabstkey(value) ? -1 : cast_int(nodefromval(value) - t->node);
}

/*
** Looks up a key that is usually a constant. Each round is an inline cache
** for one layout: it checks the node where the key was when it was recorded,
** or that the key is still missing from its chain.
*/
l_unroll const TValue *luaH_getfield(Table *t, TString *key) {
  int round;
  for (round = 0; round < 3; round++) {
    int index = yk_guess(findnode(t, key));
    Node *n;
    if (index >= 0) {
      n = gnode(t, index);
      if ((index == 0 || t->lsizenode >= 32 - __builtin_clz(index)) &&
          keyval(n).gc == obj2gco(key) && keyisshrstr(n))
        return gval(n);
    } else {
      int lsize = yk_guess(t->lsizenode);
      if (t->lsizenode != lsize)
        continue;
      n = gnode(t, lmod(yk_stable(key->hash), twoto(lsize)));
      while (keyval(n).gc != obj2gco(key)) {
        int next = yk_promote(gnext(n));
        if (next == 0)
          return &absentkey;
        n += next;
      }
    }
  }
  return getshortstr(t, key);
}

#if LUA_VERSION_NUM > 504
#include "lyktable55.h"
#else

#define arraysize(t) luaH_realasize(t)
#define arrayisempty(t, i) isempty(arrayslot(t, i))
#define pusharray(L, to, t, i) setobj2s(L, to, arrayslot(t, i))

/* Sizes a new, empty table, as 'luaH_resize' would. */
l_unroll void luaH_presize(lua_State *L, Table *t, unsigned asize, unsigned hsize) {
  unsigned i;
  Table hash;
  if (asize > 16 || hsize > 16) {
    luaH_resize(L, t, asize, hsize);
    return;
  }
  setnodevector(L, &hash, hsize);
  if (asize > 0) {
    TValue *array = luaM_reallocvector(L, NULL, 0, asize, TValue);
    if (l_unlikely(array == NULL)) {
      freehash(L, &hash);
      luaM_error(L);
    }
    t->array = array;
    t->alimit = asize;
    for (i = 0; i < asize; i++)
      setempty(arrayslot(t, i));
  }
  t->lsizenode = hash.lsizenode;
  t->node = hash.node;
  t->lastfree = hash.lastfree;
}

/* Adds a constant key. In a table that the trace has made, it all folds. */
void luaH_newfield(lua_State *L, Table *t, const TValue *key, TValue *value) {
  if (t->lsizenode <= 4)
    insertkey(L, t, key, value);
  else
    luaH_newkey(L, t, key, value);
  invalidateTMcache(t);
  luaC_barrierback(L, obj2gco(t), value);
}

#endif

/* The first used node from 'index' on, or -1. */
static l_outline int usednode(Table *t, unsigned index) {
  for (; index < cast_uint(sizenode(t)); index++)
    if (!isempty(gval(gnode(t, index))))
      return cast_int(index);
  return -1;
}

/*
** One step of a 'for' over 'next', whose state is at 'ra'. The loop's closing
** value is nil, so its spare bits hold the node of the last key, which saves
** looking that key up. Returns 0 to leave the step to 'next' itself.
*/
int luaH_step(lua_State *L, StkId ra) {
  Table *t = hvalue(s2v(ra + 1));
  const TValue *key = s2v(ra + FOR_KEY);
  lua_Unsigned at = l_castS2U(val_(s2v(ra + FOR_CLOSING)).i);
  StkId results = ra + FOR_RESULTS;
  int found;
  if (ttisnil(key) || (ttisinteger(key) && l_castS2U(ivalue(key)) - 1u < arraysize(t))) {
    at = ttisnil(key) ? 0 : l_castS2U(ivalue(key));
    if (at < arraysize(t) && !arrayisempty(t, at)) {
      setivalue(s2v(results), l_castU2S(at + 1));
      pusharray(L, results + 1, t, at);
      return 1;
    }
    if (at < arraysize(t))
      return 0;
    at = 0;
  } else if (at >> t->lsizenode == 0 && keytt(gnode(t, at)) == rawtt(key) &&
             keyival(gnode(t, at)) == val_(key).i && !ttisboolean(key))
    at++;
  else {
    const TValue *value = getgeneric(t, key, 1);
    if (isabstkey(value))
      return 0;
    at = cast_uint(nodefromval(value) - t->node) + 1;
  }
  found = usednode(t, cast_uint(at));
  if (found < 0) {
    setnilvalue(s2v(results));
    setnilvalue(s2v(results + 1));
    return 1;
  }
  val_(s2v(ra + FOR_CLOSING)).i = found;
  getnodekey(L, s2v(results), gnode(t, found));
  setobj2s(L, results + 1, gval(gnode(t, found)));
  return 1;
}
