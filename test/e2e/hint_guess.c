// yk_guess makes an inline cache whose guess goes stale, and yk_expect is sometimes wrong.
// RUN: %compare --also-O0
#include "test.h"

enum { SlotCount = 8 };
static struct {
  long key, value;
} slots[SlotCount];

static int search(long key) {
  int slot = 0;
  while (slots[slot].key != key)
    slot++;
  return slot;
}

static long *lookUp(long key) {
  static int lastSlot;
  int slot = yk_guess(lastSlot);
  if (slots[slot].key != key)
    slot = lastSlot = search(key);
  return &slots[slot].value;
}

int main(void) {
  start();
  for (int slot = 0; slot < SlotCount; slot++)
    slots[slot].key = slot;
  HOT_LOOP(i, rounds) {
    long *value = lookUp(3);
    yk_expect(value != &slots[5].value);
    yk_expect(i % 500 != 0);
    mix(*value += i), mix(slots[5].value);
    if (i % 1000 == 999)
      for (int slot = 0; slot < SlotCount; slot++)
        slots[slot].key = (slots[slot].key + 1) % SlotCount;
  }
  return finish();
}
