// Making and calling closures, classes and methods.
#pragma once

#include "nodes/variables.h"

namespace toy {

// A function that captures nothing needs no node: its closure is a permanent literal.
class ClosureNode final : public Node {
public:
  ClosureNode(const Function *function, List<Child> captures)
      : function_(function), captures_(captures) {}

  [[nodiscard]] __attribute__((yk_unroll)) Value eval(Frame frame) const override {
    auto *closure = newObject<Closure>(Kind::Closure, captures_.size());
    closure->function = yk_stable(function_);
    for (int i = 0; i < captures_.size(); ++i)
      closure->captures[i] = evaluate(captures_[i], frame);
    return fromObject(closure);
  }

private:
  const Function *function_;
  List<Child> captures_;
};

struct CallPlan {
  Site site;
  List<Child> values; // The callee or the receiver, then the arguments.
  bool isTail;
};

class CallingNode : public Node {
public:
  explicit CallingNode(const CallPlan &plan) : plan_(plan) {}

protected:
  ~CallingNode() = default;

  [[nodiscard]] int argumentCount() const { return plan_.values.size() - 1; }

  // Builds the callee's frame, and returns it.
  [[nodiscard]] Frame prepare(Frame frame) const {
    const int first = yk_stable(plan_.site.calleeFrame);
    evaluateInto(plan_.values, frame, first);
    slot(frame, first - 1) = fromSite(&plan_.site);
    return frame + first;
  }

  Value callFunction(const Function *function, Frame frame, Frame callee) const {
    checkArity(function, callee, argumentCount());
    if (yk_stable(plan_.isTail))
      return requestTailCall(function, frame, callee);
    return invoke(function, callee);
  }

  // Calls the value in the callee's slot 0.
  Value callFirst(Frame frame, Frame callee) const {
    const Function *function = closureFunction(callee);
    return function != nullptr ? callFunction(function, frame, callee)
                               : callValue(callee, argumentCount());
  }

  Value callMember(const Member *member, Frame frame, Frame callee) const {
    const Member::Kind kind = yk_stable(member->kind);
    if (kind == Member::Kind::Method)
      return callFunction(yk_stable(member->method), frame, callee);
    Value &field = asInstance(slot(callee, 0))->fields[yk_stable(member->field)];
    if (kind == Member::Kind::Field) {
      slot(callee, 0) = field;
      return callFirst(frame, callee);
    }
    checkArity(yk_stable(member->method), callee, argumentCount());
    if (kind == Member::Kind::Setter)
      field = slot(callee, 1);
    releaseSlots(callee, -1, argumentCount() + 1);
    return kind == Member::Kind::Getter ? field : Value::Nil;
  }

  [[noreturn]] __attribute__((yk_outline, noinline)) static void
  failNoMethod(const char *type, Symbol name, Frame callee) {
    blameCallerOf(callee);
    fail({type, " has no method ", name});
  }

private:
  // The callee takes over this frame, once the C++ calls that are running it have returned.
  __attribute__((yk_unroll)) Value requestTailCall(const Function *function, Frame frame,
                                                   Frame callee) const {
    const int count = plan_.values.size();
    for (int i = 0; i < count; ++i)
      slot(frame, i) = slot(callee, i);
    releaseSlots(frame, count, yk_stable(plan_.site.calleeFrame) + count);
    vm.tailCallee = function;
    return Value::TailCall;
  }

  CallPlan plan_;
};

class CallNode final : public CallingNode {
public:
  using CallingNode::CallingNode;
  [[nodiscard]] Value eval(Frame frame) const override { return callFirst(frame, prepare(frame)); }
};

class MethodCallNode final : public CallingNode {
public:
  MethodCallNode(const CallPlan &plan, Symbol name) : CallingNode(plan), cache_(name) {}

  [[nodiscard]] Value eval(Frame frame) const override {
    Frame callee = prepare(frame);
    const Value receiver = slot(callee, 0);
    const Member *member =
        hasTag(receiver, Tag::Instance) ? cache_.find(asInstance(receiver)->shape) : nullptr;
    if (member == nullptr) [[unlikely]]
      failNoMethod(typeName(receiver), cache_.name(), callee);
    return callMember(member, frame, callee);
  }

private:
  InlineCache cache_;
};

class SuperCallNode final : public CallingNode {
public:
  SuperCallNode(const CallPlan &plan, Symbol name, const Function *caller)
      : CallingNode(plan), cache_(name), caller_(caller) {}

  [[nodiscard]] Value eval(Frame frame) const override {
    Frame callee = prepare(frame);
    const Shape *parent = yk_stable(yk_stable(yk_stable(caller_)->holder)->parent);
    const Member *member = cache_.find(parent);
    if (member == nullptr) [[unlikely]]
      failNoMethod(parent->name, cache_.name(), callee);
    return callMember(member, frame, callee);
  }

private:
  InlineCache cache_;
  const Function *caller_;
};

struct MethodDefinition {
  Symbol name;
  Function *function;
};

// This runs once, at the top level, so it needs no hints.
class ClassNode final : public FallibleNode {
public:
  ClassNode(const Site &where, Symbol name, Child parent, List<Symbol> fields,
            List<MethodDefinition> methods)
      : FallibleNode(where), name_(name), parent_(parent), fields_(fields), methods_(methods) {}

  [[nodiscard]] Value eval(Frame frame) const override {
    const Value parent = evaluate(parent_, frame);
    blame(&site, frame);
    Shape *shape = newClass(name_, parent_.slot == Child::kLiteral ? nullptr : asClass(parent),
                            {&fields_[0], static_cast<size_t>(fields_.size())});
    for (int i = 0; i < methods_.size(); ++i) {
      methods_[i].function->holder = shape;
      defineMethod(shape, methods_[i].name, methods_[i].function);
    }
    return fromObject(shape);
  }

private:
  Symbol name_;
  Child parent_;
  List<Symbol> fields_;
  List<MethodDefinition> methods_;
};

class DefineMethodNode final : public FallibleNode {
public:
  DefineMethodNode(const Site &where, Child target, MethodDefinition method)
      : FallibleNode(where), target_(target), method_(method) {}

  [[nodiscard]] __attribute__((yk_outline)) Value eval(Frame frame) const override {
    const Value target = evaluate(target_, frame);
    blame(&site, frame);
    defineMethod(asClass(target), method_.name, method_.function);
    return Value::Next;
  }

private:
  Child target_;
  MethodDefinition method_;
};

} // namespace toy
