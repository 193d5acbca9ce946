/*
** Control points and hints for 'luaV_execute'. Included by lvm.c.
*/

/* The registers that hold variables at 'pc'. Stripped code does not say. */
static __attribute__((yk_idempotent)) int liveregisters(const Proto *p, const Instruction *pc) {
  int i, live = 0;
  int at = cast_int(pc - p->code);
  if (p->lineinfo == NULL)
    return p->maxstacksize;
  for (i = 0; i < p->sizelocvars && p->locvars[i].startpc <= at; i++)
    /* Lua 5.5 counts in the variable of a loop, even of an empty one */
    live += at < p->locvars[i].endpc || at == p->locvars[i].startpc;
  return live;
}

/* A constant, which a trace knows whole. */
l_sinline TValue *constant(TValue *o) {
  if (intrace()) {
    learn(rawtt(o));
    learn(val_(o).i);
  }
  return o;
}

/* An upvalue's value lies either in the upvalue or in some stack. */
l_sinline TValue *upvalue(UpVal *uv, StkId base) {
  if (!intrace())
    return uv->v.p;
  if (!upisopen(uv))
    return &uv->u.value;
  return s2v(yk_region_pointer(R_STACK, yk_locate(uplevel(uv), base - 1)));
}

LUAI_FUNC int luaB_next(lua_State *L);

/* Whether the generic 'for' at 'ra' is a plain 'pairs' that no hook watches. */
l_sinline int isnextloop(lua_State *L, StkId ra) {
  return ttislcf(s2v(ra)) && fvalue(s2v(ra)) == luaB_next && ttistable(s2v(ra + 1)) &&
         ttisstrictnil(s2v(ra + FOR_CLOSING)) && !L->hookmask;
}

/* A value that is about to be read. One guard on its tag replaces several. */
l_sinline const TValue *typed(const TValue *o) {
  (void)yk_promote(rawtt(o));
  return o;
}

#define readshortstr(t, k) typed(luaH_getshortstr(t, k))
#define readstr(t, k) typed(luaH_getstr(t, k))
#define readany(t, k) typed(luaH_get(t, k))
#define readint(t, k)                                                                              \
  typed(l_castS2U(k) - 1u < (t)->alimit ? arrayslot(t, k - 1) : luaH_getint(t, k))
#define fastreadi(L, t, k, slot) luaV_fastget(L, t, k, slot, readint)

/* Makes the running code a constant. 'pc' implies 'p', while 'p' lives. */
#define specialise()                                                                               \
  {                                                                                                \
    pc = yk_promote(pc);                                                                           \
    p = impliedproto(p);                                                                           \
    yk_watch(&p->watch);                                                                           \
  }

#define location(at) (yk_stable(p->locations) + ((at) - yk_stable(p->code)))

#define frametop() (base + yk_stable(p->maxstacksize))

/*
** Stores what is already there, so that a trace knows it. A call or a return
** is about to overwrite it, so the stores cost nothing.
*/
#define restateframe()                                                                             \
  {                                                                                                \
    if (intrace()) {                                                                               \
      ci->func.p = base - 1;                                                                       \
      ci->top.p = frametop();                                                                      \
    }                                                                                              \
  }
#define restatecall() (intrace() ? cast_void(L->ci = ci) : cast_void(0))

/* A signal handler may set a hook at any time. Loops look for one here. */
#define pollhook() (trap |= *cast(volatile l_signalT *, &L->hookmask))

/* A function starts, or a call in it has returned. */
#define waypoint()                                                                                 \
  {                                                                                                \
    if (l_likely(!trap)) {                                                                         \
      specialise();                                                                                \
      yk_mt_waypoint(luaJ_mt, location(pc - 1));                                                   \
      trap = 0;                                                                                    \
      specialise();                                                                                \
    }                                                                                              \
    k = yk_stable(p->k);                                                                           \
  }

/* A jump has gone backwards. */
#define loophead()                                                                                 \
  {                                                                                                \
    if (l_likely(!pollhook())) {                                                                   \
      if (intrace()) {                                                                             \
        StkId spare = base + liveregisters(p, pc);                                                 \
        yk_dead(spare, cast_charp(frametop()) - cast_charp(spare));                                \
        yk_dead(&L->top, sizeof(L->top));                                                          \
      }                                                                                            \
      yk_mt_control_point(luaJ_mt, location(pc));                                                  \
      trap = 0;                                                                                    \
      specialise();                                                                                \
    }                                                                                              \
    k = yk_stable(p->k);                                                                           \
  }
