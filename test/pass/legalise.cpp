// What the IR section cannot hold still gives plain clang's result, across control points too.
// RUN: %compare --also-O0 -std=c++20
#include "test.h"

#include <cmath>
#include <coroutine>

#define CALLED __attribute__((noinline))

using Floats = float __attribute__((ext_vector_type(4)));
struct Pair {
  long integer;
  double real;
};
struct Large {
  long words[12];
};
struct Bytes {
  uint8_t byte[7];
};
struct __attribute__((packed)) Fields {
  unsigned low : 5, high : 19;
};

// More live values than a control point holds, of odd types, some swapped round the loop.
static Pair oddValues(long count, Large large) {
  __int128 wide = 1;
  __int128 other = 7;
  long double extended = 0;
  Floats vector{1, 2, 3, 4};
  unsigned _BitInt(37) bits = 3;
  bool flag = false;
  uint8_t a = 1, b = 2, c = 3, d = 4, e = 5, f = 6, g = 7;
  alignas(64) volatile long aligned[2] = {};
  HOT_LOOP(i, count) {
    const __int128 next = other + i;
    other = wide, wide = next;
    extended += i / 3.0L;
    vector = vector.yzwx + 1.0F;
    bits = bits * 5 + 1;
    flag ^= i % 3 == 0;
    const uint8_t first = a + flag;
    a = b, b = c, c = d, d = e, e = f, f = g, g = first;
    aligned[i & 1] = large.words[i % 12] += a;
  }
  mix(reinterpret_cast<uintptr_t>(aligned) % 64 + aligned[1] + bits + b + c + d + e + f + g);
  return {static_cast<long>(wide >> 3), static_cast<double>(extended) + vector[2]};
}

CALLED static Bytes rotate(Bytes bytes, Large large) {
  large.words[bytes.byte[0] % 12] = 1;
  bytes.byte[large.words[3] % 7] += bytes.byte[6] + 1;
  return bytes;
}

static void arithmetic(uint64_t bits) {
  const auto half = static_cast<uint16_t>(bits);
  const auto byte = static_cast<uint8_t>(bits >> 16);
  mix(__builtin_clzg(half, 16) + __builtin_ctzg(byte, 8) + __builtin_popcountg(half));
  mix(__builtin_bswap16(half) + __builtin_rotateleft8(byte, half) +
      __builtin_rotateright16(half, byte));
  mix(__builtin_rotateright32(bits, byte) + __builtin_elementwise_fshr(bits, ~bits, bits >> 9));
  mix(__builtin_elementwise_abs(static_cast<int8_t>(byte | 1)) +
      __builtin_elementwise_min(bits, ~bits));
  const double edges[] = {NAN, INFINITY, -0.0, 0.0, -1.5, 4e9};
  const double x = edges[bits % 6];
  const double y = edges[half % 6];
  mix(std::isnan(x) + 2 * std::isinf(x) + 4 * std::isfinite(x) + 8 * std::islessgreater(x, y) +
      16 * std::isunordered(x, y) + 32 * !(x >= y));
  mixDouble(std::copysign(x, y) + std::sqrt(y) + static_cast<float>(static_cast<uint32_t>(bits)));
  mix(static_cast<uint32_t>(3e9 + half));
}

CALLED static void mayThrow(long i) {
  if (i % 97 == 0)
    throw i;
  if (i % 89 == 0)
    throw 0.5;
}

struct Task {
  struct promise_type { // NOLINT(readability-identifier-naming)
    // NOLINTBEGIN(readability-identifier-naming)
    Task get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void unhandled_exception() {}
    // NOLINTEND(readability-identifier-naming)
  };
  std::coroutine_handle<> handle;
};

static Task count() {
  for (long i = 0;; i++) {
    yk_mt_control_point(mt, &locations[31]);
    mix(yk_promote(i));
    co_await std::suspend_always();
  }
}

int main() {
  start();
  const Pair pair = oddValues(rounds, Large{});
  mix(pair.integer), mixDouble(pair.real);

  Bytes bytes{};
  static Fields fields[2];
  const Task task = count();
  HOT_LOOP(i, rounds) {
    bytes = rotate(bytes, Large{{1, 2, 3, i}});
    fields[i & 1].high += fields[~i & 1].low += bytes.byte[i % 7];
    mix(fields[0].high);
    arithmetic(noise(i));
    task.handle.resume();
    try {
      mayThrow(i);
    } catch (long thrown) {
      mix(thrown);
    } catch (double thrown) {
      mixDouble(thrown);
    }
  }
  task.handle.destroy();
  return finish();
}
