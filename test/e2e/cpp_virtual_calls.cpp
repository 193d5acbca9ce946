// A tree of virtual nodes, with multiple and virtual inheritance, whose classes change while hot.
// RUN: %compare --also-O0
#include "test.h"

struct Node {
  virtual ~Node() = default;
  virtual long eval(long input) = 0;
};

struct Input : Node {
  long eval(long input) override { return input; }
};

struct Counted {
  virtual void count() { calls++; }
  long calls = 0;
};

struct Scale : Counted, Node {
  explicit Scale(Node *operand) : operand(operand) {}
  long eval(long input) override {
    count();
    return operand->eval(input) * 3 + calls;
  }
  Node *operand;
};

struct Loop : virtual Node {
  Loop(Node *body, int head) : body(body), head(head) {}
  long eval(long input) override {
    long sum = 0;
    LOOP_AT(&locations[head], i, input % 13) {
      sum += yk_promote(body)->eval(i);
    }
    return sum;
  }
  Node *body;
  int head;
};

int main() {
  start();
  Input input;
  Scale scale(&input);
  Loop inner(&scale, 10), outer(&inner, 11);
  Node *nodes[] = {&input, &scale, &inner, &outer};
  long (Node::*method)(long) = &Node::eval;
  HOT_LOOP(i, rounds) {
    Node *node = nodes[i < rounds / 2 ? 1 : noise(i) % 4];
    mix((node->*method)(i));
    mix(dynamic_cast<Counted *>(node) != nullptr);
    if (i == rounds * 3 / 4)
      inner.body = &input;
  }
  return finish();
}
