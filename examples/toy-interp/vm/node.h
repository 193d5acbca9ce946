// The tree that runs.
//
// A trace records the walk over this tree, and the aim is for none of the walk to be left in it.
// Each loop and each function promotes its own node, once. From then on every read of a node goes
// through yk_stable, so its children are constants too, and so are their slots, their literals and
// the targets of their virtual calls. What remains is the guest program's own work.
#pragma once

#include "vm/vm.h"

namespace toy {

// Nodes are permanent, and apart from their inline caches and locations they never change.
class Node {
public:
  // An expression yields its value. A statement yields a signal, or else the value that its
  // function returns, so `return x` is just `x`.
  [[nodiscard]] virtual Value eval(Frame frame) const = 0;

  // Conditions override this, so that a branch on one needs no value.
  [[nodiscard]] virtual bool test(Frame frame) const { return isTruthy(eval(frame)); }

protected:
  ~Node() = default;
};

// A node that may fail, and so knows its place in the source.
class FallibleNode : public Node {
protected:
  explicit FallibleNode(const Site &where) : site(where) {}
  ~FallibleNode() = default;

  Site site;
};

// An edge of the tree. Most operands are local variables or literals, which the interpreter reads
// from here to save a virtual call.
struct Child {
  static constexpr int kLiteral = -1;
  static constexpr int kComputed = -2;

  const Node *node = nullptr;
  int slot = kComputed;
  Value literal = Value::Nil; // Never one that the collector may move.
};

// Hint: the child is a constant if its parent is, and its class never changes, so the virtual call
// is inlined with no guard.
inline Value execute(const Child &child, Frame frame) {
  return yk_stable_class(yk_stable(child.node))->eval(frame);
}

inline bool holds(const Child &condition, Frame frame) {
  return yk_stable_class(yk_stable(condition.node))->test(frame);
}

inline Value evaluate(const Child &child, Frame frame) {
  // Hint: the shortcuts gain nothing in a trace, and would only give its compiler more to fold.
  if (yk_is_interpreting()) {
    if (child.slot >= 0)
      return slot(frame, child.slot);
    if (child.slot == Child::kLiteral)
      return child.literal;
  }
  return execute(child, frame);
}

// A permanent array. Hint: its size is stable, so a yk_unroll loop over it folds completely.
template <class T> class List {
public:
  List() = default;
  List(const T *items, int size) : items_(items), size_(size) {}

  [[nodiscard]] int size() const { return yk_stable(size_); }
  const T &operator[](int index) const { return yk_stable(items_)[index]; }

private:
  const T *items_ = nullptr;
  int size_ = 0;
};

} // namespace toy
