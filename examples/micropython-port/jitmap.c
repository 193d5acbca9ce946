// A name that is in a map is found by guessing its slot and comparing one key. A name that is not,
// such as a built-in among the globals or a method among an instance's members, would take a long
// search. So a trace relies on its absence, and is discarded if the name is ever added.

#include "py/jitmap.h"
#include "py/runtime.h"

#define NOT_FOUND ((size_t)-1)
#define GUESSES 3

// Names that are equal modulo the table's size share their flags, which only costs speed.
enum { ABSENT_FROM_DICT = 1, ADDED_TO_DICT = 2, NEVER_A_MEMBER = 4, A_MEMBER = 8 };
static byte name_flags[1 << 16];
#define FLAGS_OF(name) name_flags[(name) % sizeof(name_flags)]

static inline bool can_specialise(void) {
    return mp_jit_tracing() && !yk_stable(mp_jit_threaded);
}

static MP_JIT_IDEMPOTENT size_t hash_of(qstr name) {
    return qstr_hash(name);
}

// It writes nothing, so a trace drops the call when it only guesses the result.
static MP_JIT_OUTLINE size_t find_slot(const mp_map_t *map, mp_obj_t key, size_t hash) {
    size_t alloc = map->alloc;
    size_t pos = alloc == 0 || MP_JIT_IN(MAP, *map).is_ordered ? 0 : hash % alloc;
    const mp_map_elem_t *table = yk_region_pointer(MP_REGION_DICT_KEYS, map->table);
    for (size_t left = alloc; left > 0 && table[pos].key != MP_OBJ_NULL; left--) {
        if (table[pos].key == key) {
            return pos;
        }
        pos = pos + 1 == alloc ? 0 : pos + 1;
    }
    return NOT_FOUND;
}

// NULL if the name is absent, or is in none of the slots that were guessed.
static MP_JIT_UNROLL mp_map_elem_t *guess_element(mp_map_t *map, qstr name, bool is_members) {
    mp_obj_t key = MP_OBJ_NEW_QSTR(name);
    for (int i = 0; i < GUESSES; i++) {
        size_t pos = yk_guess(find_slot(map, key, hash_of(name)));
        if (pos == NOT_FOUND) {
            break;
        }
        if (pos < map->alloc) {
            mp_map_elem_t *elem = &map->table[pos];
            if ((is_members ? MP_JIT_IN(MEMBER_KEYS, elem->key) : MP_JIT_IN(DICT_KEYS, elem->key)) == key) {
                return elem;
            }
        }
    }
    return NULL;
}

mp_obj_t *mp_jit_find_int_key(mp_map_t *map, mp_obj_t key) {
    if (!can_specialise() || !mp_obj_is_small_int(key)) {
        return NULL;
    }
    size_t pos = find_slot(map, key, MP_OBJ_SMALL_INT_VALUE(key));
    return pos == NOT_FOUND ? NULL : &MP_JIT_IN(DICT_VALUES, map->table[pos].value);
}

static mp_obj_t load(mp_map_t *map, qstr name) {
    mp_map_elem_t *elem = mp_map_lookup(map, MP_OBJ_NEW_QSTR(name), MP_MAP_LOOKUP);
    return elem == NULL ? MP_OBJ_NULL : elem->value;
}

// The idempotent functions below take notes like this one. Taking a note again changes nothing.
static MP_NOINLINE MP_JIT_OUTLINE void note(qstr name, byte flag) {
    FLAGS_OF(name) |= flag;
}

static MP_NOINLINE MP_JIT_OUTLINE void rely_on_absence(mp_map_t *map, qstr name) {
    map->is_watched = 1;
    note(name, ABSENT_FROM_DICT);
}

// The value, or MP_OBJ_NULL, if it will stay so. Otherwise MP_OBJ_SENTINEL.
static MP_JIT_IDEMPOTENT mp_obj_t lasting_value(mp_obj_dict_t *dict, qstr name) {
    mp_map_t *map = &dict->map;
    if (map->is_fixed) {
        return gc_record(dict, false) == &mp_jit_world && map->all_keys_are_qstrs ? load(map, name) : MP_OBJ_SENTINEL;
    }
    if (!map->all_keys_are_qstrs || (FLAGS_OF(name) & ADDED_TO_DICT) || load(map, name) != MP_OBJ_NULL) {
        return MP_OBJ_SENTINEL;
    }
    rely_on_absence(map, name);
    return MP_OBJ_NULL;
}

void mp_jit_adding_key(mp_map_t *map, mp_obj_t key) {
    if (!mp_obj_is_qstr(key)) {
        map->is_watched = 0;
    } else if (FLAGS_OF(MP_OBJ_QSTR_VALUE(key)) & ABSENT_FROM_DICT) {
        FLAGS_OF(MP_OBJ_QSTR_VALUE(key)) ^= ABSENT_FROM_DICT | ADDED_TO_DICT;
    } else {
        return;
    }
    yk_invalidate(&mp_jit_world.watch);
}

mp_obj_t mp_jit_load_from_dict(mp_obj_dict_t *dict, qstr name) {
    if (can_specialise()) {
        dict = mp_jit_constant(dict);
        name = yk_promote(name);
        mp_obj_t value = lasting_value(dict, name);
        if (value != MP_OBJ_SENTINEL) {
            return value;
        }
        mp_map_elem_t *elem = guess_element(&dict->map, name, false);
        if (elem != NULL) {
            return MP_JIT_IN(DICT_VALUES, elem->value);
        }
    }
    return load(&dict->map, name);
}

void mp_jit_store_in_dict(mp_obj_dict_t *dict, qstr name, mp_obj_t value) {
    if (can_specialise() && !MP_JIT_IN(MAP, dict->map).is_fixed) {
        mp_map_elem_t *elem = guess_element(&((mp_obj_dict_t *)yk_promote(dict))->map, name, false);
        if (elem != NULL) {
            MP_JIT_IN(DICT_VALUES, elem->value) = value;
            return;
        }
    }
    mp_obj_dict_store(MP_OBJ_FROM_PTR(dict), MP_OBJ_NEW_QSTR(name), value);
}

static MP_JIT_IDEMPOTENT bool is_never_a_member(qstr name) {
    if (FLAGS_OF(name) & A_MEMBER) {
        return false;
    }
    note(name, NEVER_A_MEMBER);
    return true;
}

static MP_JIT_IDEMPOTENT bool is_known_member(qstr name) {
    return FLAGS_OF(name) & A_MEMBER;
}

mp_obj_t mp_jit_load_member(mp_map_t *members, qstr name) {
    if (can_specialise()) {
        name = yk_promote(name);
        if (is_never_a_member(name)) {
            return MP_OBJ_NULL;
        }
        mp_map_elem_t *elem = guess_element(members, name, true);
        if (elem != NULL) {
            return MP_JIT_IN(MEMBER_VALUES, elem->value);
        }
    }
    return load(members, name);
}

// The slot that has the name or is the first that is empty, as mp_map_lookup would find it.
// NULL if the table is full, and MP_OBJ_SENTINEL on meeting a deleted slot.
static MP_JIT_UNROLL mp_map_elem_t *probe(mp_map_elem_t *table, size_t alloc, mp_obj_t key) {
    size_t hash = hash_of(MP_OBJ_QSTR_VALUE(key));
    for (size_t i = 0; i < alloc; i++) {
        mp_map_elem_t *elem = &table[(hash + i) % alloc];
        mp_obj_t found = yk_promote(MP_JIT_IN(MEMBER_KEYS, elem->key));
        if (found == key || found == MP_OBJ_NULL) {
            return elem;
        }
        if (found == MP_OBJ_SENTINEL) {
            return MP_OBJ_SENTINEL;
        }
    }
    return NULL;
}

static inline void fill(mp_map_elem_t *elem, mp_obj_t key, mp_obj_t value) {
    MP_JIT_IN(MEMBER_KEYS, elem->key) = key;
    MP_JIT_IN(MEMBER_VALUES, elem->value) = value;
}

// Grows a small table as mp_map_rehash does. In a new instance all of this folds away.
static MP_JIT_UNROLL bool store_in_small_table(mp_map_t *members, mp_obj_t key, mp_obj_t value) {
    if (members->alloc > MP_JIT_MAX_UNROLL || !MP_JIT_IN(MAP, *members).all_keys_are_qstrs) {
        return false;
    }
    size_t alloc = yk_promote(members->alloc);
    mp_map_elem_t *elem = probe(members->table, alloc, key);
    if (elem == MP_OBJ_SENTINEL) {
        return false;
    }
    if (elem == NULL) {
        mp_map_elem_t *old = members->table;
        mp_map_elem_t *table = m_new(mp_map_elem_t, alloc + 2);
        for (size_t i = 0; i < alloc + 2; i++) {
            MP_JIT_IN(MEMBER_KEYS, table[i].key) = MP_OBJ_NULL;
        }
        for (size_t i = 0; i < alloc; i++) {
            mp_obj_t moved = yk_promote(MP_JIT_IN(MEMBER_KEYS, old[i].key));
            fill(probe(table, alloc + 2, moved), moved, MP_JIT_IN(MEMBER_VALUES, old[i].value));
        }
        members->alloc = alloc + 2;
        members->table = table;
        elem = probe(table, alloc + 2, key);
    }
    if (MP_JIT_IN(MEMBER_KEYS, elem->key) == MP_OBJ_NULL) {
        MP_JIT_IN(MAP, *members).used++;
    }
    fill(elem, key, value);
    return true;
}

void mp_jit_store_member(mp_map_t *members, qstr name, mp_obj_t value) {
    if (can_specialise() && is_known_member(name = yk_promote(name))) {
        mp_map_elem_t *elem = guess_element(members, name, true);
        if (elem != NULL) {
            MP_JIT_IN(MEMBER_VALUES, elem->value) = value;
            return;
        }
        if (store_in_small_table(members, MP_OBJ_NEW_QSTR(name), value)) {
            return;
        }
    } else if (!(FLAGS_OF(name) & A_MEMBER)) {
        FLAGS_OF(name) |= A_MEMBER;
        if (FLAGS_OF(name) & NEVER_A_MEMBER) {
            yk_invalidate(&mp_jit_world.watch);
        }
    }
    mp_map_lookup(members, MP_OBJ_NEW_QSTR(name), MP_MAP_LOOKUP_ADD_IF_NOT_FOUND)->value = value;
}
