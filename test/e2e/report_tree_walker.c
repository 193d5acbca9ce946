// A tree walker has no dispatch to point at, so yk-report finds its loop and its function entry.
// RUN: yk-cc -O2 -I%S/Inputs %s -o %t
// RUN: yk-report -- %t loop | FileCheck %s --check-prefix=LOOP
// RUN: yk-report -- %t recursion | FileCheck %s --check-prefix=RECURSION
#include "test.h"

typedef struct Node Node;
struct Node {
  long (*volatile eval)(const Node *node, long argument);
  const Node *child;
};

static long evalLeaf(const Node *node, long argument) { return (long)noise(argument); }

static long evalLoop(const Node *node, long argument) {
  long sum = 0;
  // LOOP: report_tree_walker.c:[[#@LINE+1]]: this loop in{{[[:space:]]+}}evalLoop
  for (long i = 0; i < argument; i++)
    sum ^= node->child->eval(node->child, i);
  return sum;
}

__attribute__((noinline)) static long enter(const Node *body, long argument) {
  // RECURSION: report_tree_walker.c:[[#@LINE+1]]: enter{{[[:space:]]+}}recurses
  return body->eval(body, argument) + 1;
}

static long evalCalls(const Node *node, long argument) {
  return argument < 2 ? 1 : enter(node, argument - 1) ^ enter(node, argument - 2);
}

int main(int count, char **arguments) {
  start();
  static Node leaf = {evalLeaf};
  static Node loop = {evalLoop, &leaf};
  static Node calls = {evalCalls};
  mix(strcmp(arguments[count - 1], "loop") == 0 ? loop.eval(&loop, 100000000)
                                                : calls.eval(&calls, 37));
  return finish();
}
