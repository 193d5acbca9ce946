/*
** The part of lyktable.h that depends on the layout of Lua 5.5's arrays.
*/

static void growarray(lua_State *L, Table *t, unsigned size, unsigned grown) {
  Value *array = resizearray(L, t, size, grown);
  if (l_unlikely(array == NULL))
    luaM_error(L);
  t->array = array;
  t->asize = grown;
  *lenhint(t) = grown / 2u;
  clearNewSlice(t, size, grown);
}

void luaH_newfield(lua_State *L, Table *t, const TValue *key, TValue *value) {
  growfields(L, t);
  if (t->lsizenode > 4 || !placekey(t, key, value))
    luaH_newkey(L, t, key, value);
  invalidateTMcache(t);
  luaC_barrierback(L, obj2gco(t), key);
  luaC_barrierback(L, obj2gco(t), value);
}
