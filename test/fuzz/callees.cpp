#include "fuzz/callees.h"

#include <bit>
#include <cstdarg>
#include <cstdlib>
#include <cstring>

namespace yk::fuzz::callees {
namespace {

[[gnu::noinline]] void beHostile() {
  if (reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) % 16 != 0)
    std::abort();
  asm volatile(".irp r, rax, rcx, rdx, rsi, rdi, r8, r9, r10, r11\n"
               "movq $-77, %%\\r\n"
               ".endr\n"
               ".irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15\n"
               "movq %%rax, %%xmm\\n\n"
               ".endr"
               :
               :
               : "rax", "rcx", "rdx", "rsi", "rdi", "r8", "r9", "r10", "r11", "xmm0", "xmm1",
                 "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8", "xmm9", "xmm10", "xmm11",
                 "xmm12", "xmm13", "xmm14", "xmm15");
}

uint64_t bitsOf(double value) { return std::bit_cast<uint64_t>(value); }
uint64_t bitsOf(float value) { return std::bit_cast<uint32_t>(value); }
uint64_t bitsOf(std::integral auto value) { return value; }

uint64_t hash(auto... values) {
  beHostile();
  uint64_t result = 1;
  ((result = mix(result + bitsOf(values))), ...);
  return result;
}

} // namespace

uint64_t hashVariadic(uint64_t types, ...) {
  va_list arguments;
  va_start(arguments, types);
  uint64_t result = 0;
  for (; types != 0; types >>= 2)
    result = types % 4 == 1   ? hash(result, va_arg(arguments, uint32_t))
             : types % 4 == 2 ? hash(result, va_arg(arguments, uint64_t))
                              : hash(result, va_arg(arguments, double));
  va_end(arguments);
  return result;
}

double hashMany(uint64_t a, double b, uint32_t c, float d, uint64_t e, uint64_t f, uint64_t g,
                uint32_t h, double i, double j, double k, double l, double m, double n, float o,
                uint32_t p, double q, uint64_t r) {
  return static_cast<int32_t>(hash(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r)) / 8.0;
}

uint64_t hashTwo(uint64_t a, uint32_t b) { return hash(a, b); }
uint64_t hashTwoAnotherWay(uint64_t a, uint32_t b) { return hash(b, a); }

float halve(float value) {
  beHostile();
  return value / 2;
}

uint64_t identity(uint64_t value) {
  beHostile();
  return value;
}

uint64_t read(const void *address) {
  uint64_t value = 0;
  std::memcpy(&value, address, sizeof value);
  return identity(value);
}

void write(void *address, uint64_t value) {
  std::memcpy(address, &value, sizeof value);
  beHostile();
}

uint64_t logAndScribble(uint64_t value) {
  World &memory = world();
  memory.callLog = hash(memory.callLog, value, memory.bytes[1], memory.objects[0][0].data[0]);
  Random random(memory.callLog);
  for (auto &region : memory.objects) {
    Object &object = region[random.below(kObjectsPerRegion)];
    object.node->data[0] += ++object.data[random.below(2)];
  }
  ++memory.bytes[random.below(4)];
  return memory.callLog;
}

Node *allocate(uint64_t first, uint32_t second) {
  Node *node = newNode();
  *node = {{first, second, hash(first)}, &oldNode(0)};
  return node;
}

} // namespace yk::fuzz::callees
