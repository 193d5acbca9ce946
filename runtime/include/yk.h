/* Yoke: control points and hints for an interpreter written in C or C++.
 *
 * yk-cc defines __YK__. With any other compiler everything here compiles to nothing, so a port
 * still builds as the plain interpreter. */
#ifndef YK_H
#define YK_H

/* C89 has bool and variadic macros only as extensions. */
#if defined __GNUC__ && !defined __cplusplus && !defined __STDC_VERSION__
#pragma GCC system_header
#endif

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* One JIT and its settings. */
typedef struct YkMT YkMT;

/* A place in the guest program where a trace may start. It is one word and may be moved, but not
 * copied. All zero bits are the null location. */
typedef struct {
  uintptr_t state;
} YkLocation;

/* One word in a guest object, for yk_watch. It starts as all zero bits and may be moved. */
typedef struct {
  uintptr_t state;
} YkWatch;

typedef uint32_t YkHotThreshold;

#define YK_INLINE_ static __inline__

/* A location that counts its visits. Release it with yk_location_drop. YK_LOCATION_NEW is the same
 * for a static initialiser. */
#define YK_LOCATION_NEW {1}
YK_INLINE_ YkLocation yk_location_new(void) {
  YkLocation location = YK_LOCATION_NEW;
  return location;
}

/* A location at which no trace ever starts. */
YK_INLINE_ YkLocation yk_location_null(void) {
  YkLocation location = {0};
  return location;
}

YK_INLINE_ bool yk_location_is_null(YkLocation location) { return location.state == 0; }

#ifdef __YK__

/* Makes a JIT. If a YK_ or YKD_ variable has a bad value, returns NULL and puts a malloc'ed
 * message in *error; if `error` is NULL, prints the message and exits. */
YkMT *yk_mt_new(char **error);

/* Stops recording and compiling for `mt` and writes the statistics. It may be called again. */
void yk_mt_shutdown(YkMT *mt);

/* Visits before a location, and failures before a guard, is traced. YK_HOT_THRESHOLD and
 * YK_SIDETRACE_THRESHOLD take precedence. */
void yk_mt_hot_threshold_set(YkMT *mt, YkHotThreshold visits);
void yk_mt_sidetrace_threshold_set(YkMT *mt, YkHotThreshold failures);

/* The head of a guest loop. Traces start here, and a trace that arrives here loops or ends. */
void yk_mt_control_point(YkMT *mt, YkLocation *location);

/* A guest function's entry, or the place that a guest call returns to. Traces start here too, but
 * one that arrives here goes on unless it recurses or has grown long. */
void yk_mt_waypoint(YkMT *mt, YkLocation *location);

/* Releases a location and discards the traces that start at it. */
void yk_location_drop(YkLocation location);

/* Names a location in logs and reports. The text is copied. */
YkLocation yk_location_set_debug_str(YkLocation *location, const char *text);

/* Whether a log or a report will show such names. If not, making them is a waste. */
bool yk_wants_names(void);

/* Puts a comment in the trace being recorded. The text is copied. */
void yk_debug_str(const char *text);

/* False in a trace and while one is recorded; true otherwise. The program must give the same
 * result whichever it answers. */
bool yk_is_interpreting(void);

/* The trace depends on `watch`, whose address is promoted. Watch before reading what it covers. */
void yk_watch(YkWatch *watch);

/* Nothing will read what these bytes now hold, so stores to them that a trace has put off are
 * dropped. They keep some earlier state, whole: a collector may still scan them. */
void yk_dead(const void *start, size_t size);

/* No other pointer that is still in use reaches the object at `object`: it has just been taken
 * from a pool or a free list. Pass it to yk_dead when it goes back. */
void yk_fresh(const void *object);

void __yk_invalidate(YkWatch *watch);
void __yk_anchor(void);
void *__yk_locate(const void *pointer, const void *base, size_t size);
void __yk_enter_frame(void);
void __yk_leave_frame(void);
uint64_t __yk_promote(uint64_t value);
uint64_t __yk_guess(uint64_t value);
void *__yk_stable(const volatile void *address);
void *__yk_region_pointer(int region, const volatile void *pointer);
void __yk_region_type(int region, const volatile void *second_element);

/* Discards every trace that watched `watch`: compiled, queued, being recorded or running. Call it
 * when what the watch covers changes, and before the word is freed. Not for signal handlers. */
YK_INLINE_ void yk_invalidate(YkWatch *watch) {
  if (__builtin_expect(watch->state != 0, 0))
    __yk_invalidate(watch);
}

#define YK_NOT_A_WORD_ "yk_promote and yk_guess take a pointer, or an integer of up to 64 bits"
#ifdef __cplusplus
extern "C++" {
namespace yk_detail {
template <class T> T decay(T value);
template <class T> struct Word {
  static_assert(sizeof(T) <= 8 && __builtin_classify_type(T()) <= 5, YK_NOT_A_WORD_);
  typedef T Type;
};
template <class T> typename Word<T>::Type word(T value);
} // namespace yk_detail
}
#define YK_TYPE_OF_(x) __typeof__(::yk_detail::decay(x))
#define YK_AS_WORD_(hint, x) ((__typeof__(::yk_detail::word(x)))hint((uint64_t)(x)))
#else
#define YK_TYPE_OF_(x) __typeof__(((void)0, (x)))
#define YK_AS_WORD_(hint, x)                                                                       \
  (__extension__({                                                                                 \
    _Static_assert(sizeof(YK_TYPE_OF_(x)) <= 8 && __builtin_classify_type(x) <= 5,                 \
                   YK_NOT_A_WORD_);                                                                \
    (YK_TYPE_OF_(x)) hint((uint64_t)(x));                                                          \
  }))
#endif
#define YK_JOIN2_(a, b) a##b
#define YK_JOIN_(a, b) YK_JOIN2_(a, b)

/* `x`, which is a constant in the trace behind a guard. Always safe; slow if `x` keeps changing. */
#define yk_promote(x) YK_AS_WORD_(__yk_promote, x)

/* `x` as it was while recording, with no guard. Any value that it once had must be safe: the code
 * after it checks it, or an earlier promotion implies it. */
#define yk_guess(x) YK_AS_WORD_(__yk_guess, x)

/* Reads `lvalue`. If its address is a constant in the trace, so is its value: it must not change
 * until a watch of that trace is invalidated. Later plain reads of it fold too. */
#define yk_stable(lvalue) (*__extension__(const __typeof__(lvalue) *) __yk_stable(&(lvalue)))

/* `object`, a pointer to a C++ object with virtual functions, whose class is stable as above: a
 * virtual call on a constant object then needs no guard. */
#define yk_stable_class(object)                                                                    \
  (yk_is_interpreting() ? (void)0 : (void)yk_guess(yk_stable(*(void *const *)(object))), (object))

/* A guard in traces, from which the optimiser learns; nothing otherwise. Always safe. `condition`
 * must have no side effects. */
#define yk_expect(condition) (!yk_is_interpreting() && (condition) ? __yk_anchor() : (void)0)

/* `pointer`, which may lead into the same stack as `base`. The trace guards that it is a known
 * slot, or that it lies clear of the slots that the trace works on. Always safe. */
#define yk_locate(pointer, base)                                                                   \
  (yk_is_interpreting() ? (pointer)                                                                \
                        : (YK_TYPE_OF_(pointer))__yk_locate(pointer, base, sizeof *(pointer)))

/* A guest call, or a guest return, that does not call or return in C. These tell recursion from
 * repeated calls when a trace passes a waypoint. Always safe. */
#define yk_enter_frame() (yk_is_interpreting() ? (void)0 : __yk_enter_frame())
#define yk_leave_frame() (yk_is_interpreting() ? (void)0 : __yk_leave_frame())

/* Regions are numbered from 1 to 55. Live memory in different regions never overlaps; an unmarked
 * pointer may reach anything. A mark follows pointer arithmetic and calls.
 *
 * yk_region_type(n, T);      every T lies in region n. Objects of one region's types start at the
 *                            same address or do not overlap, so their fields are told apart.
 * T *p yk_region(n);         what this field points to lies in region n.
 * T x yk_region_field(n);    this field lies in region n, whatever holds it.
 * yk_region_pointer(n, p)    `p`, which points into region n. */
#define yk_region_type(n, ...)                                                                     \
  __attribute__((used, overloadable)) static void YK_JOIN_(__yk_region_,                           \
                                                           __LINE__)(__VA_ARGS__ * object) {       \
    __yk_region_type(n, object + 1);                                                               \
  }                                                                                                \
  struct YkMT
#define yk_region(n) __attribute__((annotate("yk_region", n)))
#define yk_region_field(n) __attribute__((annotate("yk_region_field", n)))
#define yk_region_pointer(n, p) ((YK_TYPE_OF_(p))__yk_region_pointer(n, p))

/* Function attributes, written __attribute__((yk_unroll)). yk-cc defines them, header or not.
 *
 * yk_unroll           inline it even when the recorded path goes round its loops.
 * yk_outline          never inline it.
 * yk_idempotent       equal arguments give an equal result until a watch of the trace is
 *                     invalidated, and it writes nothing. A call on constants becomes a constant.
 * yk_allocator        it returns new memory, never fails and never collects, and nothing else that
 *                     it does matters to the program: a trace may put the call off or drop it.
 * yk_catches          it calls setjmp, on a buffer that nothing copies and no signal handler jumps
 *                     to. It is inlined, and a longjmp to it from inlined code costs nothing.
 * yk_indirect_inline  accepted; calls through pointers are always inlined. */

#else

YK_INLINE_ YkMT *yk_mt_new(char **error) {
  static char placeholder;
  (void)error;
  return (YkMT *)(void *)&placeholder;
}
YK_INLINE_ YkLocation yk_location_set_debug_str(YkLocation *location, const char *text) {
  (void)text;
  return *location;
}
#define yk_mt_shutdown(mt) ((void)(mt))
#define yk_mt_hot_threshold_set(mt, visits) ((void)(mt), (void)(visits))
#define yk_mt_sidetrace_threshold_set(mt, failures) ((void)(mt), (void)(failures))
#define yk_mt_control_point(mt, location) ((void)(mt), (void)(location))
#define yk_mt_waypoint(mt, location) ((void)(mt), (void)(location))
#define yk_location_drop(location) ((void)(location))
#define yk_wants_names() false
#define yk_debug_str(text) ((void)(text))
#define yk_is_interpreting() true
#define yk_watch(watch) ((void)(watch))
#define yk_invalidate(watch) ((void)(watch))
#define yk_dead(start, size) ((void)(start), (void)(size))
#define yk_fresh(object) ((void)(object))
#define yk_locate(pointer, base) (pointer)
#define yk_enter_frame() ((void)0)
#define yk_leave_frame() ((void)0)
#define yk_promote(x) (x)
#define yk_guess(x) (x)
#define yk_stable(lvalue) (lvalue)
#define yk_stable_class(object) (object)
#define yk_expect(condition) ((void)sizeof(!(condition)))
#define yk_region_type(n, ...) struct YkMT
#define yk_region(n)
#define yk_region_field(n)
#define yk_region_pointer(n, p) (p)
#define yk_unroll
#define yk_outline
#define yk_idempotent
#define yk_allocator
#define yk_catches
#define yk_indirect_inline

#endif

#ifdef __cplusplus
}
#endif

#include "yk_compat.h"

#endif
