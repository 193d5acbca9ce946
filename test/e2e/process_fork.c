// fork while recording, while compiling and under a trace. Each child goes on in the same loop, and
// then compiles traces of its own while its parent does.
// RUN: %compare
#include "test.h"

#include <sys/wait.h>
#include <unistd.h>

static bool isChild;

static void maybeFork(long i) {
  if (!isChild && (i < 5 || i % (rounds / 8) == 0) && fork() == 0)
    isChild = true;
}

int main(void) {
  start();
  HOT_LOOP(i, rounds) {
    maybeFork(i);
    mix(isChild && noise(i) & 1 ? i * 3 : i);
  }
  HOT_LOOP(i, rounds) {
    mix(isChild ? noise(i) : i);
  }
  if (isChild)
    _exit(checksum % 200);
  long statuses = 0;
  for (int status; wait(&status) > 0;)
    statuses += status;
  mix(statuses);
  return finish();
}
