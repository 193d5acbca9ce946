// A location is dropped or moved while it is being recorded, compiled or run.
// RUN: %compare
#include "test.h"

static YkLocation *head;

OUTLINED static void replaceHead(bool keepState) {
  YkLocation *fresh = malloc(sizeof *fresh);
  *fresh = keepState ? *head : yk_location_new();
  if (!keepState)
    yk_location_drop(*head);
  explicit_bzero(head, sizeof *head);
  free(head);
  head = fresh;
}

int main(void) {
  start();
  head = malloc(sizeof *head);
  *head = yk_location_new();
  for (long moment = 0; moment < 160; moment++) {
    LOOP_AT(head, i, moment < 150 ? 200 : rounds) {
      mix(i);
      if (i == moment / 2)
        replaceHead(moment % 2);
    }
    replaceHead(false);
  }
  yk_location_drop(*head);
  return finish();
}
