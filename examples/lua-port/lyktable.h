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

/* Doubles a small hash part that is full of strings, as 'rehash' would. */
static l_unroll void growfields(lua_State *L, Table *t) {
  Table old = *t;
  int i, size = allocsizenode(t);
  if (size > 8 || arraysize(t) > 0)
    return;
  for (i = 0; i < size; i++)
    if (!keyisshrstr(gnode(t, i)) || isempty(gval(gnode(t, i))))
      return;
  setnodevector(L, t, size + 1);
  for (i = 0; i < size; i++) {
    TValue key;
    getnodekey(L, &key, gnode(&old, i));
    if (!isempty(gval(gnode(&old, i)))) /* an emergency collection may have cleared it */
      placefield(L, t, &key, gval(gnode(&old, i)));
  }
  freehash(L, &old);
}

#if LUA_VERSION_NUM > 504
#include "lyktable55.h"
#else

static l_unroll void growarray(lua_State *L, Table *t, unsigned size, unsigned grown) {
  TValue *array = luaM_reallocvector(L, t->array, size, grown, TValue);
  if (l_unlikely(array == NULL))
    luaM_error(L);
  t->array = array;
  t->alimit = grown;
  setrealasize(t);
  while (size < grown)
    setempty(arrayslot(t, size++));
}

void luaH_newkey(lua_State *L, Table *t, const TValue *key, TValue *value) {
  if (!ttisnil(value) && growforappend(L, t, key)) {
    setobj2t(L, arrayslot(t, ivalue(key) - 1), value);
  } else
    insertkey(L, t, key, value);
}

/* Adds a constant key. In a table that the trace has made, it all folds. */
void luaH_newfield(lua_State *L, Table *t, const TValue *key, TValue *value) {
  if (!ttisnil(value))
    growfields(L, t);
  if (t->lsizenode <= 4)
    insertkey(L, t, key, value);
  else
    luaH_newkey(L, t, key, value);
  invalidateTMcache(t);
  luaC_barrierback(L, obj2gco(t), value);
}

#endif

/* Sizes a new, empty table, as 'luaH_resize' would. */
void luaH_presize(lua_State *L, Table *t, unsigned asize, unsigned hsize) {
  if (asize > 16 || hsize > 16) {
    luaH_resize(L, t, asize, hsize);
    return;
  }
  if (hsize > 0)
    setnodevector(L, t, hsize);
  if (asize > 0)
    growarray(L, t, 0, asize);
}

/* If 'key' comes just after a full array, doubles that, as 'rehash' would. */
static int growforappend(lua_State *L, Table *t, const TValue *key) {
  unsigned i, size = arraysize(t);
  /* One other key, such as 0 or "n", stays as it is. */
  const Node *n = t->node;
  int staysput = isdummy(t) ||
                 (t->lsizenode == 0 && !isempty(gval(n)) && !(keyisinteger(n) && keyival(n) > 0));
  if (!staysput || !ttisinteger(key) || l_castS2U(ivalue(key)) != size + 1u || !ispow2(size) ||
      size > MAXASIZE / 2)
    return 0;
  for (i = 0; i < size; i++)
    if (arrayisempty(t, i))
      return 0;
  growarray(L, t, size, size > 0 ? size * 2 : 1);
  return 1;
}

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
