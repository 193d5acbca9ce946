// Structs by value, bit-fields, packed fields, and copies of odd sizes.
// RUN: %compare --also-O0
#include "test.h"

typedef struct {
  long whole;
  double real;
} Pair;
typedef struct {
  float x, y, z;
} Point;
typedef struct {
  uint8_t bytes[3];
} Tiny;
typedef struct {
  long values[7];
} Large;
typedef struct __attribute__((packed)) {
  unsigned kind : 3;
  int offset : 13;
  bool marked : 1;
  uint64_t payload : 39;
  uint32_t unaligned;
} Bits;

static Pair swapInline(Pair pair) { return (Pair){(long)pair.real, pair.whole + 0.5}; }
OUTLINED Pair swapOutlined(Pair pair) { return swapInline(pair); }
OUTLINED Point rotate(Point point) { return (Point){point.y, point.z, point.x + 1}; }
OUTLINED Tiny reverse(Tiny tiny) {
  return (Tiny){{tiny.bytes[2], tiny.bytes[1] + 1, tiny.bytes[0]}};
}

// Changes its own copy, which the caller must not see.
static Large bumpInline(Large large, long i) {
  large.values[i % 7] += i;
  if (i % 83 == 0)
    large.values[0] = 0;
  return large;
}
OUTLINED Large bumpOutlined(Large large, long i) { return bumpInline(large, i); }

int main(void) {
  start();
  Pair pair = {1, 2};
  Point point = {1, 2, 3};
  Tiny tiny = {{1, 2, 3}};
  Large large = {{0}};
  Bits bits = {0};
  uint8_t buffer[128] = {0};
  HOT_LOOP(i, rounds) {
    pair = swapOutlined(swapInline(pair));
    pair.whole += i;
    point = rotate(point);
    tiny = reverse(tiny);
    mix(bumpInline(large, i).values[3]);
    large = bumpOutlined(large, i);
    bits.kind++, bits.offset = -i, bits.marked ^= 1, bits.payload += noise(i), bits.unaligned += i;
    mix(pair.whole), mixDouble(point.x), mix(tiny.bytes[1]), mix(large.values[3]);
    mix(bits.kind + bits.offset + bits.marked + bits.payload + bits.unaligned);

    memcpy(buffer, &bits, 11);
    memmove(buffer + 3, buffer, 23);
    memmove(buffer + 20, buffer + 21, 7);
    memset(buffer + 30, i, 13);
    memcpy(buffer + 64, buffer, i % 47);
    mix(buffer[i % 128]), mix(memcmp(buffer, buffer + 64, 5) == 0);
  }
  return finish();
}
