// Calls that a trace makes under an inlined setjmp: see builder_jumps.cpp.
#pragma once

#include <csetjmp>
#include <cstddef>
#include <cstdint>

namespace yk {

struct Catcher {
  std::jmp_buf *buffer;
  int value; // What a longjmp to it passed, or zero.
};

// Both of the registers that a result may be in.
struct AnyResult {
  uint64_t integer;
  double real;
};

// As many as the C convention passes in registers.
inline constexpr size_t kForwardedIntegers = 6;
inline constexpr size_t kForwardedFloats = 8;

// Sets each buffer from `first` to `last`, and passes the other arguments to `target`. A longjmp to
// one of the buffers ends the call.
AnyResult callCatching(uint64_t a, uint64_t b, uint64_t c, uint64_t d, uint64_t e, uint64_t f,
                       AnyResult (*target)(...), Catcher *first, Catcher *last, double s, double t,
                       double u, double v, double w, double x, double y, double z);

} // namespace yk
