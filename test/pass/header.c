// yk.h is clean in every dialect, with the plugin and without.
// RUN: for mode in '-std=c89' '-std=c99' '-std=c23' '-xc++ -std=c++11' '-xc++ -std=c++23'; do \
// RUN:   for compiler in yk-cc clang 'clang -D__YK__ -Dyk_unroll='; do \
// RUN:     sed '/^\/\//d' %s | $compiler -xc $mode -Wall -Wextra -pedantic -Werror \
// RUN:       -I%S/../../runtime/include -c - -o %t || exit; \
// RUN:   done; \
// RUN: done
#include <yk.h>

enum Colour { Red, Green };
typedef struct {
  const int *items yk_region(2);
  int count yk_region_field(3);
  unsigned bits : 3;
} List;
yk_region_type(1, List);

__attribute__((yk_unroll)) int use(YkMT *mt, YkLocation *location, List *const list,
                                   const enum Colour colour, int (*function)(void), char flag) {
  YkWatch watch = {0};
  yk_mt_control_point(mt, location);
  yk_watch(&watch);
  yk_invalidate(&watch);
  yk_expect(list->count == 1);
  yk_dead(list, sizeof *list);
  return *yk_region_pointer(4, list->items) + yk_stable(yk_promote(list)->count) +
         (yk_guess(colour) == Green) + yk_promote(function)() + yk_promote(flag) +
         yk_promote(list->bits) + yk_promote(yk_guess(1)) + yk_stable(*list->items);
}
