// One recursive eval holds the control points of nested guest loops and of guest calls.
// RUN: %compare --also-O0
#include "test.h"

typedef enum { Constant, Argument, Counter, Add, Less, If, Repeat, Call } Kind;

typedef struct Node {
  Kind kind;
  long value;
  struct Node *a, *b, *c;
  YkLocation location;
} Node;

static Node *fibonacci;

static Node *node(Kind kind, long value, Node *a, Node *b, Node *c) {
  Node *made = malloc(sizeof *made);
  *made = (Node){kind, value, a, b, c, yk_location_new()};
  return made;
}
static Node *leaf(Kind kind, long value) { return node(kind, value, NULL, NULL, NULL); }
static Node *pair(Kind kind, Node *a, Node *b) { return node(kind, 0, a, b, NULL); }

static long eval(Node *at, long argument, long counter) {
  at = yk_promote(at);
  switch (yk_stable(at->kind)) {
  case Constant:
    return yk_stable(at->value);
  case Argument:
    return argument;
  case Counter:
    return counter % 9;
  case Add:
    return eval(yk_stable(at->a), argument, counter) + eval(yk_stable(at->b), argument, counter);
  case Less:
    return eval(at->a, argument, counter) < eval(at->b, argument, counter);
  case If:
    return eval(eval(at->a, argument, counter) ? at->b : at->c, argument, counter);
  case Repeat: {
    long sum = 0;
    LOOP_AT(&at->location, i, at->value) {
      sum += eval(at->a, argument, counter + i);
    }
    return sum;
  }
  case Call:
    argument = eval(at->a, argument, counter);
    yk_mt_waypoint(mt, &fibonacci->location);
    return eval(fibonacci, argument, 0);
  }
  abort();
}

static Node *callWithArgumentPlus(long change) {
  return pair(Call, pair(Add, leaf(Argument, 0), leaf(Constant, change)), NULL);
}

int main(void) {
  start();
  fibonacci = node(If, 0, pair(Less, leaf(Argument, 0), leaf(Constant, 2)), leaf(Argument, 0),
                   pair(Add, callWithArgumentPlus(-1), callWithArgumentPlus(-2)));
  Node *inner = node(Repeat, 20, pair(Add, leaf(Counter, 0), leaf(Constant, 1)), NULL, NULL);
  Node *middle = node(Repeat, 3, inner, NULL, NULL);
  Node *body = pair(Add, middle, pair(Call, leaf(Counter, 0), NULL));
  mix(eval(node(Repeat, rounds / 20, body, NULL, NULL), 0, 0));
  mix(eval(fibonacci, 20, 0));
  return finish();
}
