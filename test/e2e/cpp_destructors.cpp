// Destructors run once and in order, across exits and returns, in inlined frames and around
// control points.
// RUN: %compare --also-O0
#include "test.h"

static long alive;

struct Scope {
  explicit Scope(long id) : id(id) { mix(id + alive++); }
  Scope(const Scope &) = delete;
  ~Scope() { mix(~id + alive--); }
  long id;
};

static long inlined(long i) {
  Scope first(i);
  if (i % 67 == 0)
    return Scope(-1).id;
  Scope second(i + 1);
  return noise(i) & 1 ? first.id : second.id;
}

static long loop(long count) {
  Scope outside(count);
  for (long i = 0; i < count; i++) {
    Scope before(i);
    yk_mt_control_point(mt, &locations[10]);
    Scope after(inlined(i + count));
    if (after.id % 29 == 0)
      return before.id;
  }
  return outside.id;
}

int main() {
  start();
  HOT_LOOP(i, rounds / 4) {
    mix(loop(i % 40));
  }
  printf("alive %ld\n", alive);
  return finish();
}
