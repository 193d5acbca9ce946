// Literals and variables. By now every name is a slot, a capture or a Global.
#pragma once

#include "vm/calls.h"

namespace toy {

class LiteralNode final : public Node {
public:
  explicit LiteralNode(Value value) : value_(value) {}
  [[nodiscard]] Value eval(Frame /*frame*/) const override { return yk_stable(value_); }

private:
  Value value_;
};

class LocalNode final : public Node {
public:
  explicit LocalNode(int index) : index_(index) {}
  [[nodiscard]] Value eval(Frame frame) const override { return slot(frame, yk_stable(index_)); }

private:
  int index_;
};

class SetLocalNode final : public Node {
public:
  SetLocalNode(int index, Child value) : index_(index), value_(value) {}

  [[nodiscard]] Value eval(Frame frame) const override {
    slot(frame, yk_stable(index_)) = evaluate(value_, frame);
    return Value::Next;
  }

private:
  int index_;
  Child value_;
};

class CaptureNode final : public Node {
public:
  explicit CaptureNode(int index) : index_(index) {}

  [[nodiscard]] Value eval(Frame frame) const override {
    return as<Closure>(slot(frame, 0))->captures[yk_stable(index_)];
  }

private:
  int index_;
};

class NewBoxNode final : public Node {
public:
  explicit NewBoxNode(Child content) : content_(content) {}

  [[nodiscard]] Value eval(Frame frame) const override {
    const Value content = evaluate(content_, frame);
    auto *box = newObject<Box>(Kind::Box);
    box->content = content;
    return fromObject(box);
  }

private:
  Child content_;
};

class UnboxNode final : public Node {
public:
  explicit UnboxNode(Child box) : box_(box) {}

  [[nodiscard]] Value eval(Frame frame) const override {
    return as<Box>(evaluate(box_, frame))->content;
  }

private:
  Child box_;
};

class SetBoxNode final : public Node {
public:
  SetBoxNode(Child box, Child value) : box_(box), value_(value) {}

  [[nodiscard]] Value eval(Frame frame) const override {
    const Value value = evaluate(value_, frame); // First, because it may move the box.
    as<Box>(evaluate(box_, frame))->content = value;
    return Value::Next;
  }

private:
  Child box_;
  Child value_;
};

// Hint: with the watch, a trace takes a global's state as a constant and tests nothing.
inline Global::State watchedState(Global *global) {
  yk_watch(&global->watch);
  return yk_stable(global->state);
}

[[noreturn]] inline __attribute__((yk_outline, noinline)) void
failUndefined(const Global *global, const Site *site, Frame frame) {
  blame(site, frame);
  fail({global->name, " is not defined"});
}

class GlobalNode final : public FallibleNode {
public:
  GlobalNode(const Site &where, Global *global) : FallibleNode(where), global_(global) {}

  [[nodiscard]] Value eval(Frame frame) const override {
    Global *global = yk_stable(global_);
    const Global::State state = watchedState(global);
    if (state == Global::State::Undefined) [[unlikely]]
      failUndefined(global, &site, frame);
    // Hint: this is what makes a call of a global function a direct, inlined call.
    return state == Global::State::Fixed ? yk_stable(global->value) : global->value;
  }

private:
  Global *global_;
};

class SetGlobalNode final : public FallibleNode {
public:
  SetGlobalNode(const Site &where, Global *global, Child value, bool isDeclaration)
      : FallibleNode(where), global_(global), value_(value), isDeclaration_(isDeclaration) {}

  [[nodiscard]] Value eval(Frame frame) const override {
    const Value value = evaluate(value_, frame);
    Global *global = yk_stable(global_);
    if (watchedState(global) == Global::State::Variable) [[likely]]
      global->value = value;
    else if (global->state == Global::State::Undefined && !isDeclaration_)
      failUndefined(global, &site, frame);
    else
      defineGlobal(global, value);
    return Value::Next;
  }

private:
  Global *global_;
  Child value_;
  bool isDeclaration_;
};

// Evaluates `values` into the slots from `first` on.
inline __attribute__((yk_unroll)) void evaluateInto(const List<Child> &values, Frame frame,
                                                    int first) {
  for (int i = 0; i < values.size(); ++i)
    slot(frame, first + i) = evaluate(values[i], frame);
}

// In `a.x + f()`, the call may collect while the left operand exists only in a C++ variable. The
// compiler wraps such an operation in this node, which puts the operands where the collector looks.
class HoldNode final : public Node {
public:
  HoldNode(int first, List<Child> operands, Child operation)
      : first_(first), operands_(operands), operation_(operation) {}

  [[nodiscard]] Value eval(Frame frame) const override {
    const int first = yk_stable(first_);
    evaluateInto(operands_, frame, first);
    const Value result = execute(operation_, frame);
    releaseSlots(frame, first, first + operands_.size());
    return result;
  }

private:
  int first_;
  List<Child> operands_;
  Child operation_;
};

} // namespace toy
