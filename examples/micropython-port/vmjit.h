// Control points, and the ways into the dispatch loop. Included by vm.c.
//
// A trace cannot inline a function that calls nlr_push, so run_bytecode does not. A Python function
// with handlers runs under mp_execute_bytecode, which does. One with none only has to add itself to
// the traceback of an exception that passes through, which an NLR jump callback can do.

#if MICROPY_STACKLESS || MICROPY_PY_SYS_SETTRACE || MICROPY_PY_THREAD_GIL || MICROPY_GC_SPLIT_HEAP
#error "the JIT needs the standard variant"
#endif

static mp_vm_return_kind_t run_bytecode(mp_code_state_t *code_state, mp_obj_t inject_exc);
static bool catch_exception(mp_code_state_t *code_state, mp_obj_t exc);

// Makes the running code a constant. `ip` implies all that is guessed, while the bytecode lives.
#define SPECIALISE() do { \
    ip = yk_promote(ip); \
    record = yk_guess(record); \
    yk_watch(&record->watch); \
} while (0)

// Bytecode outside the heap has no locations.
#define CONTROL_POINT(kind) do { \
    SPECIALISE(); \
    size_t offset = ip - yk_guess(code_state->fun_bc->bytecode); \
    if (offset < yk_stable(record->n_locations)) { \
        kind(mp_jit, &record->locations[offset]); \
    } \
    yk_watch(&mp_jit_world.watch); \
    SPECIALISE(); \
    code_state = yk_region_pointer(MP_REGION_FRAME, code_state); \
    sp = code_state->state + yk_promote(sp - code_state->state); \
    fastn = &code_state->state[yk_guess(code_state->n_state) - 1]; \
    exc_stack = (mp_exc_stack_t *)(fastn + 1); \
    exc_sp = MP_CODE_STATE_EXC_SP_IDX_TO_PTR(exc_stack, yk_promote(code_state->exc_sp_idx)); \
    qstr_table = yk_guess(code_state->fun_bc->context->constants.qstr_table); \
} while (0)

#define JUMP(distance) do { \
    ip += (distance); \
    if ((mp_int_t)(distance) < 0) { \
        goto loop_head; \
    } \
} while (0)

// Without `volatile`, a trace looks again only after a call that may have changed the answer.
#define IS_PENDING(qualifier) ( \
    *(qualifier int16_t *)&MP_JIT_IN(VM, MP_STATE_VM(sched_state)) == MP_SCHED_PENDING \
    || *(qualifier mp_obj_t *)&MP_STATE_THREAD(mp_pending_exception) != MP_OBJ_NULL)

static inline mp_obj_t pop(mp_obj_t *slot) {
    mp_obj_t value = *slot;
    yk_dead(slot, sizeof(*slot));
    return value;
}

// The running code keeps its constants alive.
static inline mp_obj_t constant_object(mp_obj_t obj) {
    if (mp_jit_tracing() && mp_obj_is_obj(obj) && yk_stable(mp_obj_type_word(obj)) == &mp_type_float) {
        mp_jit_learn(((uint64_t *)MP_OBJ_TO_PTR(obj))[1]); // its value
    }
    return obj;
}

// Returns only if the exception is a StopIteration.
static void expect_stop_iteration(mp_obj_base_t *exc) {
    if (!mp_obj_is_subclass_fast(MP_OBJ_FROM_PTR(exc->type), MP_OBJ_FROM_PTR(&mp_type_StopIteration))) {
        nlr_jump(exc);
    }
    MP_STATE_VM(cur_exception) = exc;
}

static mp_obj_t next_catching_stop(mp_obj_t iter) {
    nlr_buf_t nlr;
    if (nlr_push(&nlr) == 0) {
        mp_obj_t value = mp_iternext_allow_raise(iter);
        nlr_pop();
        return value;
    }
    expect_stop_iteration(nlr.ret_val);
    return MP_OBJ_STOP_ITERATION;
}

// The slots hold either the iterator itself, or MP_OBJ_NULL and a reference to it.
static inline mp_obj_t next_in_loop(mp_obj_t *slots) {
    mp_obj_t iter;
    const mp_obj_type_t *type;
    if (slots[0] == MP_OBJ_NULL) {
        iter = slots[1];
        type = mp_obj_get_type(iter);
    } else {
        iter = MP_OBJ_FROM_PTR(slots);
        type = mp_jit_constant_type(((mp_obj_base_t *)slots)->type);
    }
    if (!mp_iter_stops_quietly(iter, type)) {
        return next_catching_stop(iter);
    }
    return ((mp_fun_1_t)MP_OBJ_TYPE_GET_SLOT(type, iter))(iter);
}

static mp_vm_return_kind_t send_catching_stop(mp_obj_t iter, mp_obj_t value, mp_obj_t *result) {
    nlr_buf_t nlr;
    if (nlr_push(&nlr) == 0) {
        mp_vm_return_kind_t kind = mp_resume(iter, value, MP_OBJ_NULL, result);
        nlr_pop();
        return kind;
    }
    expect_stop_iteration(nlr.ret_val);
    *result = mp_obj_exception_get_value(MP_OBJ_FROM_PTR(nlr.ret_val));
    return MP_VM_RETURN_NORMAL;
}

static inline mp_vm_return_kind_t send_in_yield_from(mp_obj_t iter, mp_obj_t value, mp_obj_t *result) {
    if (mp_obj_get_type(iter) == &mp_type_gen_instance) {
        return mp_resume(iter, value, MP_OBJ_NULL, result);
    }
    return send_catching_stop(iter, value, result);
}

mp_vm_return_kind_t MICROPY_WRAP_MP_EXECUTE_BYTECODE(mp_execute_bytecode)(mp_code_state_t *code_state, volatile mp_obj_t inject_exc) {
    MP_STATE_THREAD(call_depth)++;
    for (;;) {
        nlr_buf_t nlr;
        if (nlr_push(&nlr) == 0) {
            mp_vm_return_kind_t kind = run_bytecode(code_state, inject_exc);
            nlr_pop();
            MP_STATE_THREAD(call_depth)--;
            return kind;
        }
        inject_exc = MP_OBJ_NULL;
        if (!catch_exception(code_state, MP_OBJ_FROM_PTR(nlr.ret_val))) {
            MP_STATE_THREAD(call_depth)--;
            return MP_VM_RETURN_EXCEPTION;
        }
    }
}

typedef struct _unprotected_call_t {
    nlr_jump_callback_node_t node;
    mp_code_state_t *code_state yk_region_field(MP_REGION_UNWIND);
    mp_abandon_fun_t abandon yk_region_field(MP_REGION_UNWIND);
} unprotected_call_t;

static void unwind_call(void *call_in) {
    unprotected_call_t *call = call_in;
    nlr_buf_t *catcher = MP_STATE_THREAD(nlr_top);
    catch_exception(call->code_state, MP_OBJ_FROM_PTR(catcher->ret_val));
    MP_STATE_THREAD(call_depth)--;
    mp_globals_set(call->code_state->old_globals);
    if (call->abandon != NULL) {
        catcher->ret_val = MP_OBJ_TO_PTR(call->abandon(call->code_state, MP_OBJ_FROM_PTR(catcher->ret_val)));
    }
}

mp_vm_return_kind_t mp_execute_unprotected(mp_code_state_t *code_state, mp_abandon_fun_t abandon) {
    unprotected_call_t call;
    call.node.prev = MP_STATE_THREAD(nlr_jump_callback_top);
    call.node.fun = unwind_call;
    call.code_state = code_state;
    call.abandon = abandon;
    size_t depth = MP_STATE_THREAD(call_depth);
    MP_STATE_THREAD(call_depth) = depth + 1;
    MP_STATE_THREAD(nlr_jump_callback_top) = &call.node;
    mp_vm_return_kind_t kind = run_bytecode(code_state, MP_OBJ_NULL);
    MP_STATE_THREAD(nlr_jump_callback_top) = call.node.prev;
    MP_STATE_THREAD(call_depth) = depth;
    return kind;
}
