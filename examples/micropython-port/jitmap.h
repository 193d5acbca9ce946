// Lookups of names, which a trace turns into a comparison or into nothing.
#ifndef MICROPY_INCLUDED_PY_JITMAP_H
#define MICROPY_INCLUDED_PY_JITMAP_H

#include "py/obj.h"

// Each gives the value, or MP_OBJ_NULL.
mp_obj_t mp_jit_load_from_dict(mp_obj_dict_t *dict, qstr name);
mp_obj_t mp_jit_load_member(mp_map_t *members, qstr name);

void mp_jit_store_in_dict(mp_obj_dict_t *dict, qstr name, mp_obj_t value);
void mp_jit_store_member(mp_map_t *members, qstr name, mp_obj_t value);

// Where the value is, if a trace can find it without a call that may run Python code. Else NULL.
mp_obj_t *mp_jit_find_int_key(mp_map_t *map, mp_obj_t key);

// To be called before `key` is added to a map that has is_watched set.
MP_JIT_OUTLINE void mp_jit_adding_key(mp_map_t *map, mp_obj_t key);

#endif // MICROPY_INCLUDED_PY_JITMAP_H
