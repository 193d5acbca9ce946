// Pointers that differed while recording become equal, or overlap in part.
// RUN: %compare --also-O0
#include "test.h"

typedef struct {
  int tag;
} Header;
typedef struct {
  int tag;
  double value;
} Number;
typedef union {
  Header header;
  Number number;
  uint64_t words[2];
  uint8_t bytes[16];
} Object;

static void throughBytes(char *wide, char *narrow) {
  HOT_LOOP(i, rounds / 10) {
    uint64_t word = noise(i);
    memcpy(wide, &word, sizeof word);
    uint16_t half = i;
    memcpy(narrow, &half, sizeof half);
    memcpy(&word, wide, sizeof word);
    mix(word);
  }
}

static void throughFields(Object *a, Object *b, const long *limit, long *counter) {
  HOT_LOOP(i, rounds / 10) {
    a->number.tag = 1;
    a->number.value = i;
    b->header.tag = 2;
    b->bytes[14] ^= 1;
    ++*counter;
    mix(a->number.tag + *limit), mix(a->words[1]);
  }
}

int main(void) {
  start();
  char bytes[32] = {0};
  for (int offset = 0; offset < 20; offset++)
    throughBytes(bytes + 8, bytes + offset);
  Object a = {.words = {0}}, b = a;
  long cells[8] = {0};
  throughFields(&a, &b, &cells[0], &cells[1]);
  throughFields(&a, &a, &cells[1], &cells[1]);
  HOT_LOOP(i, rounds) {
    cells[3] = i;
    cells[i < rounds / 2 ? i & 1 : i & 7] += 5;
    mix(cells[3]);
  }
  return finish();
}
