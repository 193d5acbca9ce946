// Statements, branches and loops.
//
// `return`, `break` and `continue` are values that a statement yields, not C++ exceptions, so in a
// trace they fold to nothing.
#pragma once

#include "vm/node.h"
#include "vm/operators.h"

namespace toy {

class BlockNode final : public Node {
public:
  explicit BlockNode(List<Child> statements) : statements_(statements) {}

  // Hint: this loop is the interpreter's, not the guest's, so a trace should lay it out flat.
  [[nodiscard]] __attribute__((yk_unroll)) Value eval(Frame frame) const override {
    const int last = statements_.size() - 1;
    for (int i = 0; i < last; ++i) {
      const Value result = execute(statements_[i], frame);
      if (result != Value::Next)
        return result;
    }
    return execute(statements_[last], frame);
  }

private:
  List<Child> statements_;
};

class DiscardNode final : public Node {
public:
  explicit DiscardNode(Child expression) : expression_(expression) {}

  [[nodiscard]] Value eval(Frame frame) const override {
    execute(expression_, frame);
    return Value::Next;
  }

private:
  Child expression_;
};

// Both `if` and `?:`.
class IfNode final : public Node {
public:
  IfNode(Child condition, Child then, Child otherwise)
      : condition_(condition), then_(then), otherwise_(otherwise) {}

  [[nodiscard]] Value eval(Frame frame) const override {
    if (holds(condition_, frame))
      return evaluate(then_, frame);
    return evaluate(otherwise_, frame);
  }

private:
  Child condition_;
  Child then_;
  Child otherwise_;
};

// `or` if a true left operand decides it, and `and` if a false one does.
template <bool kDecidedBy> class LogicalNode final : public Node {
public:
  LogicalNode(Child left, Child right) : left_(left), right_(right) {}

  [[nodiscard]] Value eval(Frame frame) const override {
    const Value left = evaluate(left_, frame);
    return isTruthy(left) == kDecidedBy ? left : evaluate(right_, frame);
  }

  [[nodiscard]] bool test(Frame frame) const override {
    return holds(left_, frame) == kDecidedBy ? kDecidedBy : holds(right_, frame);
  }

private:
  Child left_;
  Child right_;
};

class NotNode final : public Node {
public:
  explicit NotNode(Child operand) : operand_(operand) {}
  [[nodiscard]] Value eval(Frame frame) const override { return fromBool(test(frame)); }
  [[nodiscard]] bool test(Frame frame) const override { return !holds(operand_, frame); }

private:
  Child operand_;
};

struct LoopBody {
  Child statements;
  int firstSlot; // The slots below this one are in use at the loop's head.
  int endSlot;
};

// Every loop begins an iteration in the same way:
//
//   yk_mt_control_point(vm.jit, &location);   a trace may start, loop or end here
//   const auto *self = yk_promote(this);      a trace serves this one loop, so its tree is constant
//
// The promotion comes second because a trace knows nothing that happened before its start.
class LoopNode : public FallibleNode {
protected:
  LoopNode(const Site &where, const LoopBody &body) : FallibleNode(where), body_(body) {}
  ~LoopNode() = default;

  [[nodiscard]] int firstSlot() const { return yk_stable(body_.firstSlot); }

  void safePoint(Frame frame) const {
    if (heap.isCollectionDue) [[unlikely]] {
      blame(&site, frame);
      collect(frame + body_.firstSlot);
    }
  }

  // Yields Continue if the loop goes on, or else what the whole loop yields.
  [[nodiscard]] Value iterate(Frame frame) const {
    const Value result = execute(body_.statements, frame);
    if (result != Value::Next && result != Value::Continue)
      return result == Value::Break ? Value::Next : result;
    releaseSlots(frame, firstSlot(), yk_stable(body_.endSlot));
    return Value::Continue;
  }

  mutable YkLocation location = yk_location_new();

private:
  LoopBody body_;
};

class WhileNode final : public LoopNode {
public:
  WhileNode(const Site &where, const LoopBody &body, Child condition)
      : LoopNode(where, body), condition_(condition) {}

  [[nodiscard]] Value eval(Frame frame) const override {
    for (;;) {
      yk_mt_control_point(vm.jit, &location);
      const auto *self = yk_promote(this);
      self->safePoint(frame);
      if (!holds(self->condition_, frame))
        return Value::Next;
      if (const Value result = self->iterate(frame); result != Value::Continue)
        return result;
    }
  }

private:
  Child condition_;
};

class ForRangeNode final : public LoopNode {
public:
  ForRangeNode(const Site &where, const LoopBody &body, Child start, Child end)
      : LoopNode(where, body), start_(start), end_(end) {}

  [[nodiscard]] Value eval(Frame frame) const override {
    const Value start = evaluate(start_, frame);
    const Value end = evaluate(end_, frame);
    if (!isInt(start) || !isInt(end)) [[unlikely]] {
      blame(&site, frame);
      fail({"a range's bounds must be ints of at most 62 bits"});
    }
    // The counter is untagged, so that a trace sees the tag being put on and never tests it.
    const int64_t limit = asInt(end);
    for (int64_t counter = asInt(start);; ++counter) {
      yk_mt_control_point(vm.jit, &location);
      const auto *self = yk_promote(this);
      if (counter >= limit)
        return Value::Next;
      self->safePoint(frame);
      slot(frame, self->firstSlot()) = fromInt(counter);
      if (const Value result = self->iterate(frame); result != Value::Continue)
        return result;
    }
  }

private:
  Child start_;
  Child end_;
};

// The array is kept in the slot below the loop's variable, since the collector may move it.
class ForEachNode final : public LoopNode {
public:
  ForEachNode(const Site &where, const LoopBody &body, Child container)
      : LoopNode(where, body), container_(container) {}

  [[nodiscard]] Value eval(Frame frame) const override {
    const Value container = evaluate(container_, frame);
    slot(frame, firstSlot() - 1) =
        hasTag(container, Tag::Array) ? container : itemsOf(container, &site, frame);
    for (int64_t index = 0;; ++index) {
      yk_mt_control_point(vm.jit, &location);
      const auto *self = yk_promote(this);
      self->safePoint(frame);
      const Array *items = asArray(slot(frame, self->firstSlot() - 1));
      if (index >= items->length)
        return Value::Next;
      slot(frame, self->firstSlot()) = element(items, index);
      if (const Value result = self->iterate(frame); result != Value::Continue)
        return result;
    }
  }

private:
  Child container_;
};

class ThrowNode final : public FallibleNode {
public:
  ThrowNode(const Site &where, Child value) : FallibleNode(where), value_(value) {}

  [[nodiscard]] Value eval(Frame frame) const override {
    const Value value = evaluate(value_, frame);
    blame(&site, frame);
    throwValue(value);
  }

private:
  Child value_;
};

class TryNode final : public Node {
public:
  TryNode(Child body, int caughtSlot, Child handler)
      : body_(body), caughtSlot_(caughtSlot), handler_(handler) {}

  [[nodiscard]] Value eval(Frame frame) const override {
    try {
      return execute(body_, frame);
    } catch (const Exception &exception) {
      slot(frame, yk_stable(caughtSlot_)) = exception.value;
    }
    return execute(handler_, frame);
  }

private:
  Child body_;
  int caughtSlot_;
  Child handler_;
};

} // namespace toy
