// Narrow integers, floats and two names for one value, all live across an exit.
// RUN: %compare --also-O0
#include "test.h"

int main(void) {
  start();
  int8_t byte = 0;
  uint16_t half = 0;
  int32_t word = 0;
  bool flag = false;
  float single = 0;
  double wide = 0;
  HOT_LOOP(i, rounds) {
    uint64_t bits = noise(i);
    byte = (int8_t)(byte + bits);
    half = (uint16_t)(half * 3 + (bits >> 8));
    word = (int32_t)(bits >> 16);
    flag ^= byte < 0;
    single = single * 0.5f + byte;
    wide = wide * 0.25 + single;
    int32_t sameWord = word;
    if (bits % 61 == 0) {
      word = ~word;
      mix(byte), mix(half), mix(flag), mix(sameWord), mixDouble(single), mixDouble(wide);
    }
    mix(word);
  }
  mix(byte), mix(half), mix(word), mix(flag), mixDouble(single), mixDouble(wide);
  return finish();
}
