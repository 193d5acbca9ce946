#include "deopt/catchers.h"

namespace yk {

// The C convention lets a callee ignore argument registers, which the sanitiser does not know.
[[clang::no_sanitize("function")]] AnyResult
callCatching(uint64_t a, uint64_t b, uint64_t c, uint64_t d, uint64_t e, uint64_t f,
             AnyResult (*target)(...), Catcher *first, Catcher *last, double s, double t, double u,
             double v, double w, double x, double y, double z) {
  first->value = _setjmp(*first->buffer);
  if (first->value != 0)
    return {};
  if (first == last)
    return target(a, b, c, d, e, f, s, t, u, v, w, x, y, z);
  return callCatching(a, b, c, d, e, f, target, first + 1, last, s, t, u, v, w, x, y, z);
}

} // namespace yk
