#include "x64/backend.h"

#include <cmath>

namespace yk::x64 {

// A rounded quotient below 2^52 is right or one too large, and either way the fused step is exact.
[[gnu::target("fma")]] double quickFmod(double x, double y) {
  const double dividend = std::fabs(x);
  const double divisor = std::fabs(y);
  const double quotient = __builtin_trunc(dividend / divisor);
  if (!(quotient < 0x1p52) || std::isinf(divisor))
    return std::fmod(x, y);
  const double rest = __builtin_fma(-quotient, divisor, dividend);
  return std::copysign(rest < 0 ? rest + divisor : rest, x);
}

} // namespace yk::x64
