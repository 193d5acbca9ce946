// A node for each operator and each compound assignment, and those for fields and elements.
#pragma once

#include "vm/classes.h"
#include "vm/dictionary.h"
#include "vm/node.h"
#include "vm/operators.h"

namespace toy {

// Operands are evaluated from left to right, and none but the first may collect: see HoldNode.
template <int kCount> class OperationNode : public FallibleNode {
public:
  OperationNode(const Site &where, const Child *children) : FallibleNode(where) {
    for (int i = 0; i < kCount; ++i)
      operands[i] = children[i];
  }

protected:
  ~OperationNode() = default;

  Child operands[kCount];
};

template <Operator kOp> class UnaryNode final : public OperationNode<1> {
public:
  using OperationNode::OperationNode;

  [[nodiscard]] Value eval(Frame frame) const override {
    return unary<kOp>(evaluate(operands[0], frame), &site, frame);
  }
};

template <Operator kOp> class BinaryNode final : public OperationNode<2> {
public:
  using OperationNode::OperationNode;

  [[nodiscard]] Value eval(Frame frame) const override {
    const Value left = evaluate(operands[0], frame);
    return binary<kOp>(left, evaluate(operands[1], frame), &site, frame);
  }
};

template <Operator kOp> class ComparisonNode final : public OperationNode<2> {
public:
  using OperationNode::OperationNode;

  [[nodiscard]] Value eval(Frame frame) const override { return fromBool(test(frame)); }

  [[nodiscard]] bool test(Frame frame) const override {
    const Value left = evaluate(operands[0], frame);
    return compare<kOp>(left, evaluate(operands[1], frame), &site, frame);
  }
};

// `local += value`; the operands are the local and the value.
template <Operator kOp> class UpdateLocalNode final : public OperationNode<2> {
public:
  using OperationNode::OperationNode;

  [[nodiscard]] Value eval(Frame frame) const override {
    const Value value = evaluate(operands[1], frame);
    Value &local = slot(frame, yk_stable(operands[0].slot));
    local = arithmetic<kOp>(local, value, &site, frame);
    return Value::Next;
  }
};

class ElementNode final : public OperationNode<2> {
public:
  using OperationNode::OperationNode;

  [[nodiscard]] Value eval(Frame frame) const override {
    const Value container = evaluate(operands[0], frame);
    return getElement(container, evaluate(operands[1], frame), &site, frame);
  }
};

// `container[index] = value`, or `+=` and the like if there is an operator.
template <Operator... kOp> class SetElementNode final : public OperationNode<3> {
public:
  using OperationNode::OperationNode;

  [[nodiscard]] Value eval(Frame frame) const override {
    const Value container = evaluate(operands[0], frame);
    const Value index = evaluate(operands[1], frame);
    Value value = evaluate(operands[2], frame);
    if constexpr (sizeof...(kOp) != 0)
      value = arithmetic<kOp...>(getElement(container, index, &site, frame), value, &site, frame);
    setElement(container, index, value, &site, frame);
    return Value::Next;
  }
};

class FieldNode final : public OperationNode<1> {
public:
  FieldNode(const Site &where, const Child *children, Symbol name)
      : OperationNode(where, children), cache_(name) {}

  [[nodiscard]] Value eval(Frame frame) const override {
    return cache_.field(evaluate(operands[0], frame), &site, frame);
  }

private:
  InlineCache cache_;
};

// `object.name = value`, or `+=` and the like if there is an operator.
template <Operator... kOp> class SetFieldNode final : public OperationNode<2> {
public:
  SetFieldNode(const Site &where, const Child *children, Symbol name)
      : OperationNode(where, children), cache_(name) {}

  [[nodiscard]] Value eval(Frame frame) const override {
    const Value object = evaluate(operands[0], frame);
    Value value = evaluate(operands[1], frame);
    Value &field = cache_.field(object, &site, frame);
    if constexpr (sizeof...(kOp) != 0)
      value = arithmetic<kOp...>(field, value, &site, frame);
    field = value;
    return Value::Next;
  }

private:
  InlineCache cache_;
};

// The elements are built in place, so none of them may collect.
class ArrayNode final : public Node {
public:
  explicit ArrayNode(List<Child> elements) : elements_(elements) {}

  [[nodiscard]] __attribute__((yk_unroll)) Value eval(Frame frame) const override {
    const int length = elements_.size();
    const Value array = newArray(allocate(length * sizeof(Value)), length);
    for (int i = 0; i < length; ++i)
      element(asArray(array), i) = evaluate(elements_[i], frame);
    return array;
  }

private:
  List<Child> elements_;
};

// The operand is an array of keys and values in turn.
class DictionaryNode final : public OperationNode<1> {
public:
  using OperationNode::OperationNode;

  [[nodiscard]] Value eval(Frame frame) const override {
    const Value pairs = evaluate(operands[0], frame);
    blame(&site, frame);
    return newDictionary(asArray(pairs));
  }
};

} // namespace toy
