// What random traces call. Each destroys the registers that a callee may, and checks the stack's
// alignment.
#pragma once

#include "fuzz/world.h"

namespace yk::fuzz::callees {

// `types` has two bits for each argument, lowest first: 1 for I32, 2 for I64, 3 for F64.
uint64_t hashVariadic(uint64_t types, ...);
double hashMany(uint64_t a, double b, uint32_t c, float d, uint64_t e, uint64_t f, uint64_t g,
                uint32_t h, double i, double j, double k, double l, double m, double n, float o,
                uint32_t p, double q, uint64_t r);
uint64_t hashTwo(uint64_t a, uint32_t b);
uint64_t hashTwoAnotherWay(uint64_t a, uint32_t b);
float halve(float value);
uint64_t identity(uint64_t value);
uint64_t read(const void *address);
void write(void *address, uint64_t value);
uint64_t logAndScribble(uint64_t value); // Changes data in every region but kScratch.
Node *allocate(uint64_t first, uint32_t second);

} // namespace yk::fuzz::callees
