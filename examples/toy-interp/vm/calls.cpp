#include "vm/calls.h"

#include <algorithm>

namespace toy {
namespace {

constexpr int kStackGrowth = 256;
constexpr int kInlinedTailCalls = 2;

// A call of `escape` that has not yet returned.
class ActiveEscape {
public:
  ActiveEscape() : id_(++lastId), outer_(innermost) { innermost = this; }
  ActiveEscape(const ActiveEscape &) = delete;
  ActiveEscape &operator=(const ActiveEscape &) = delete;
  ~ActiveEscape() { innermost = outer_; }

  [[nodiscard]] int64_t id() const { return id_; }

  static bool exists(int64_t id) {
    const ActiveEscape *active = innermost;
    while (active != nullptr && active->id_ != id)
      active = active->outer_;
    return active != nullptr;
  }

private:
  static inline int64_t lastId;
  static inline const ActiveEscape *innermost;

  int64_t id_;
  const ActiveEscape *outer_;
};

struct Escaping {
  int64_t id;
  Value value;
};

// The slow path of a function's entry: the stack must grow, or a collection is due.
__attribute__((yk_outline, noinline)) void prepareEntry(const Function *function, Frame frame) {
  blameCallerOf(frame);
  if (!reserveStack(frame + function->frameSize))
    fail({"stack overflow"});
  if (heap.isCollectionDue)
    collect(frame + 1 + function->arity);
}

inline Value runBody(const Function *function, Frame frame) {
  // Hint: this is the promotion from which the whole body folds. The body is replaced if a later
  // entry at the prompt redefines a primitive, hence the watch.
  function = yk_promote(function);
  yk_watch(&definitionsWatch);
  if (frame + yk_stable(function->frameSize) > vm.stackLimit || heap.isCollectionDue) [[unlikely]]
    prepareEntry(function, frame);
  const Value result = execute(function->body, frame);
  if (!yk_is_interpreting() && result != Value::TailCall)
    releaseSlots(frame, -1, yk_stable(function->frameSize));
  return result;
}

inline const Function *takeTailCallee() {
  const Function *function = vm.tailCallee;
  // Hint: the callee has been passed on, so a trace need not have stored it.
  yk_dead(static_cast<const void *>(&vm.tailCallee), sizeof(void *));
  return function;
}

Value loopOverTailCalls(Frame frame) {
  for (;;) {
    const Function *function = takeTailCallee();
    // Hint: a chain of tail calls is a guest loop.
    yk_mt_control_point(vm.jit, &function->tailEntry);
    const Value result = runBody(function, frame);
    if (result != Value::TailCall)
      return result;
  }
}

Value callBuiltin(const Builtin *builtin, Frame callee, int count) {
  if (count < yk_stable(builtin->minArity) || count > yk_stable(builtin->maxArity))
    failArity(builtin->name, builtin->minArity, builtin->maxArity, callee, count);
  blameCallerOf(callee);
  const Value result = yk_stable(builtin->code)(callee, count);
  releaseSlots(callee, -1, count + 1);
  return result;
}

// Hint: the shape is a constant, so the loop over its fields has a constant length.
__attribute__((yk_unroll)) Value construct(const Shape *shape, Frame callee, int count) {
  const int fieldCount = yk_stable(shape->fieldCount);
  auto *instance =
      static_cast<Instance *>(allocate(sizeof(Instance) + (fieldCount * sizeof(Value))));
  instance->shape = shape;
  for (int i = 0; i < fieldCount; ++i)
    instance->fields[i] = Value::Nil;
  slot(callee, 0) = tagged(instance, Tag::Instance);

  yk_watch(&definitionsWatch);
  const Function *initialiser = yk_stable(shape->initialiser);
  if (count != (initialiser == nullptr ? 0 : yk_stable(initialiser->arity))) {
    const int arity = initialiser == nullptr ? 0 : initialiser->arity;
    failArity(shape->name, arity, arity, callee, count);
  }
  return initialiser == nullptr ? slot(callee, 0) : invoke(initialiser, callee);
}

[[noreturn]] __attribute__((yk_outline, noinline)) void escapeOrFail(Frame callee, int count) {
  const Value target = slot(callee, 0);
  blameCallerOf(callee);
  if (!is(target, Kind::Escape))
    fail({"cannot call ", typeName(target)});
  if (count > 1)
    failArity("a continuation", 0, 1, callee, count);
  if (!ActiveEscape::exists(as<Escape>(target)->id))
    fail({"this continuation's escape has already returned"});
  throw Escaping{as<Escape>(target)->id, count == 0 ? Value::Nil : slot(callee, 1)};
}

} // namespace

Value enter(const Function *function, Frame frame) {
  // Hint: recursion has no loop, so its traces start here. Other calls pass through and inline.
  yk_mt_waypoint(vm.jit, &function->entry);
  return runBody(function, frame);
}

// Hint: most tail calls are a plain `return f(x)` and no loop at all. The first few pass no control
// point, so they are inlined into the caller's trace like any other call.
__attribute__((yk_unroll)) Value finishTailCalls(Frame frame) {
  for (int i = 0; i < kInlinedTailCalls; ++i) {
    const Value result = enter(takeTailCallee(), frame);
    if (result != Value::TailCall)
      return result;
  }
  return loopOverTailCalls(frame);
}

bool reserveStack(Frame end) {
  Frame last = vm.stack + kStackSlots;
  if (end > vm.stackLimit)
    vm.stackLimit = std::min(end + kStackGrowth, last);
  return end <= last;
}

void failArity(Symbol name, int minArity, int maxArity, Frame callee, int count) {
  const int bound = count < minArity ? minArity : maxArity;
  const char *qualifier = count < minArity ? "at least " : "at most ";
  blameCallerOf(callee);
  fail({name, " takes ", minArity == maxArity ? "" : qualifier, std::to_string(bound),
        bound == 1 ? " argument" : " arguments", ", not ", std::to_string(count)});
}

Value callValue(Frame callee, int count) {
  if (const Function *function = closureFunction(callee)) {
    checkArity(function, callee, count);
    return invoke(function, callee);
  }
  // Hint: classes and built-ins are permanent, so they may be promoted.
  const Value target = slot(callee, 0);
  if (is(target, Kind::Class))
    return construct(yk_promote(as<Shape>(target)), callee, count);
  if (is(target, Kind::Builtin))
    return callBuiltin(yk_promote(as<Builtin>(target)), callee, count);
  escapeOrFail(callee, count);
}

Value callWithEscape(Frame frame, int /*count*/) {
  const ActiveEscape active;
  auto *continuation = newObject<Escape>(Kind::Escape);
  continuation->id = active.id();
  slot(frame, 0) = slot(frame, 1);
  slot(frame, 1) = fromObject(continuation);
  try {
    return callValue(frame, 1);
  } catch (const Escaping &escaping) {
    if (escaping.id != active.id())
      throw;
    return escaping.value;
  }
}

} // namespace toy
