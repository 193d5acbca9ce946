/*
** What lyk.h defines differently for Lua 5.5.
*/

#define R_TAGS 16   /* an array's tags lie apart from its values */
#define R_LENGTH 17 /* and its last length between them */

#define FOR_KEY 3
#define FOR_CLOSING 2
#define FOR_RESULTS 3

#define arraysize(t) ((t)->asize)
#define arrayisempty(t, i) tagisempty(*getArrTag(t, i))
#define pusharray(L, to, t, i) arr2obj(t, i, s2v(to))
#define placefield(L, t, key, value) placekey(t, key, value)

/* Functions that are loaded from one fixed buffer share their code. */
#define impliedproto(p) (yk_guess((p)->flag & PF_FIXED) ? yk_promote(p) : yk_guess(p))
