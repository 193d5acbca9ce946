/* Calls that yk requires and Yoke does not: locals stay on the native stack, and longjmp and
 * threads need no wrapper. yk.h includes this file. */
#ifndef YK_COMPAT_H
#define YK_COMPAT_H

#include <pthread.h>
#include <setjmp.h>
#include <stddef.h>

#define yk_init() ((void)0)
#define yk_longjmp longjmp
#define yk_pthread_create pthread_create
#define yk_foreach_shadowstack(visit) ((void)(visit))

static __inline__ void yk_thread_shadowstack_bounds(void **start, void **end) {
  *start = NULL;
  *end = NULL;
}

#endif
