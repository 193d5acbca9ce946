// A module is opened, inlined into a trace and closed, again and again; its statics start afresh.
// RUN: %compare --library module
#include "test.h"

#ifdef LIBRARY
static long calls;
static long helper(long i) { return i % 19 ? calls++ : -i; }
long entry(long i) { return helper(i) * 3; }
#else
#include <dlfcn.h>

static long builtIn(long i) { return i; }

static void run(long (*function)(long), long count) {
  HOT_LOOP(i, count) {
    mix(function(i));
  }
}

int main(void) {
  start();
  for (long round = 0; round < 12; round++) {
    void *module = dlopen("./library.so", RTLD_NOW);
    if (!module)
      abort();
    // A short run closes the module while its trace is still being compiled.
    run((long (*)(long))dlsym(module, "entry"), round % 2 ? rounds : 4 + round * 30);
    dlclose(module);
    run(builtIn, round % 3 * 100);
  }
  return finish();
}
#endif
