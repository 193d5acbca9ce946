// Narrow arguments and results, and constants and addresses that do not fit 32 bits.
// RUN: %compare --also-O0
#include "test.h"

#include <sys/mman.h>

OUTLINED int8_t narrowSigned(int8_t a, int16_t b) { return (int8_t)(a / 3 + b); }
OUTLINED uint16_t narrowUnsigned(uint8_t a, uint16_t b) { return (uint16_t)(a * b); }
OUTLINED bool differ(bool a, bool b) { return a != b; }
OUTLINED long widen(int8_t a, uint8_t b, int16_t c, uint16_t d, bool e) {
  return a + b + c + d + e;
}

int main(void) {
  start();
  const long far = 3L << 30;
  char *vast = mmap(NULL, far + 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (vast == MAP_FAILED || mprotect(vast + far, 4096, PROT_READ | PROT_WRITE))
    abort();
  HOT_LOOP(i, rounds) {
    uint64_t x = noise(i);
    mix(narrowSigned(x, x >> 8)), mix(narrowUnsigned(x, x >> 8)), mix(differ(x & 4, x & 256));
    mix(widen(x, x >> 8, x >> 16, x >> 32, x & 2));
    mix((int8_t)x >> 3), mix((uint8_t)x / 7), mix((int16_t)x % 100),
        mix((int8_t)x < (int8_t)(x >> 8));
    mix(x + 0x80000000), mix(x & 0xffffffff80000000), mix(x & 0x80000000), mix(x * 0x100000001);
    mix((uint32_t)x > 0xfffffff0u), mix(x < 0xffffffff);
    vast[far + (i & 63)] += x;
    *(uint64_t *)(yk_promote(vast) + far + 64) = 0x80000000;
    mix(vast[far + 5] + *(uint64_t *)(vast + far + 64));
  }
  return finish();
}
