// What links with plain clang links with twins too.
// RUN: yk-cc -O2 -D_FORTIFY_SOURCE=2 -Werror %s -o %t && %t
// RUN: yk-cc -O2 -fno-pic -no-pie %s -o %t && %t
// RUN: yk-cc -O2 -fPIC -shared %s -o %t.so
// RUN: yk-cc -O2 -flto -g %s -o %t && %t
// RUN: yk-cc -O2 -flto=thin -fuse-ld=lld %s -o %t && %t
#include <immintrin.h>
#include <string.h>

// No file has the external definition.
inline int inlineOnly(int value) {
  int sum = 0;
  while (value > 0)
    sum += value--;
  return sum;
}

void undefined(void);
__attribute__((visibility("hidden"))) void undefinedHidden(void);
__attribute__((weak)) void optional(void);
__attribute__((error("not folded"))) void forbidden(void);

static int never(int value) {
  for (int i = 0; i < 3; i++)
    value &= 2 << i;
  return value;
}

static inline void mustFold(int value) {
  if (value != 1)
    forbidden();
}

static inline int immediate(int value) {
  int result;
  __asm__("movl %1, %0" : "=r"(result) : "i"(value));
  return result;
}

__attribute__((noinline)) int labelled(void) {
  __asm__ volatile("only_once: nop");
  return 0;
}

__attribute__((target("avx2"))) int vectors(const __m256i *in) {
  return _mm256_extract_epi32(_mm256_add_epi32(in[0], in[1]), 3);
}

static int chosen(void) { return 0; }
static int (*choose(void))(void) { return chosen; }
int resolved(void) __attribute__((ifunc("choose")));

__attribute__((weak)) int overridable(void) { return 0; }

int folded(void) {
  mustFold(1);
  return immediate(0);
}

int main(int argc, char **argv) {
  char name[8];
  if (never(argc))
    undefined(), undefinedHidden();
  if (optional)
    optional();
  strncpy(name, argv[0], sizeof name);
  return inlineOnly(argc) - 1 + folded() + labelled() + resolved() + overridable() + !name[0];
}
