// The JIT, and what changes for it when there are threads.

#include <pthread.h>

#include "py/gc.h"
#include "py/obj.h"

YkMT *mp_jit;
mp_jit_record_t mp_jit_world;
bool mp_jit_threaded;

void mp_jit_init(void) {
    mp_jit = yk_mt_new(NULL);
}

void mp_jit_start_threads(void) {
    if (!mp_jit_threaded) {
        mp_jit_threaded = true;
        gc_stop_runs();
        yk_invalidate(&mp_jit_world.watch);
    }
}

// A trace that calls this makes its stores, and afterwards loads afresh. Threads are cancelled
// here at exit, and not asynchronously, which could stop one inside the JIT.
void mp_jit_notice_threads(void) {
    pthread_testcancel();
}
