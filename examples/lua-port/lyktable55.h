/*
** The part of lyktable.h that depends on the layout of Lua 5.5's arrays.
*/

#define arraysize(t) ((t)->asize)
#define arrayisempty(t, i) tagisempty(*getArrTag(t, i))
#define pusharray(L, to, t, i) arr2obj(t, i, s2v(to))

/* Sizes a new, empty table, as 'luaH_resize' would. */
void luaH_presize(lua_State *L, Table *t, unsigned asize, unsigned hsize) {
  Table hash;
  if (asize > 16 || hsize > 16) {
    luaH_resize(L, t, asize, hsize);
    return;
  }
  hash.flags = 0;
  setnodevector(L, &hash, hsize);
  if (asize > 0) {
    Value *array = resizearray(L, t, 0, asize);
    if (l_unlikely(array == NULL)) {
      freehash(L, &hash);
      luaM_error(L);
    }
    t->array = array;
    t->asize = asize;
    *lenhint(t) = asize / 2u;
    clearNewSlice(t, 0, asize);
  }
  exchangehashpart(t, &hash);
}
