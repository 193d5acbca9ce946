// Calls. The caller builds the callee's frame in place, so arguments are never copied.
#pragma once

#include "vm/classes.h"
#include "vm/node.h"

namespace toy {

// The code of a closure or a method. It is permanent.
struct Function {
  Symbol name = nullptr;
  Child body;
  int arity = 0;
  int frameSize = 0;
  int captureCount = 0;
  Symbol accessedField = nullptr; // Of a getter or a setter.
  const Shape *holder = nullptr;  // Of a method in a class declaration, for `super`.
  mutable YkLocation entry = yk_location_new();
  mutable YkLocation tailEntry = yk_location_new();
};

// A function written in C++. Its arguments are in slots 1 to `count`, and its caller is blamed.
struct Builtin : Object {
  using Code = Value (*)(Frame frame, int count);

  Symbol name;
  int minArity;
  int maxArity;
  Code code;
};

// Runs the body, which may ask for a tail call.
Value enter(const Function *function, Frame frame);

// Makes the tail call that a body asked for, and those that follow from it.
Value finishTailCalls(Frame frame);

inline Value invoke(const Function *function, Frame frame) {
  const Value result = enter(function, frame);
  return result == Value::TailCall ? finishTailCalls(frame) : result;
}

// Makes sure that the stack has room for a frame that ends at `end`; false if it cannot.
bool reserveStack(Frame end);

[[noreturn]] __attribute__((yk_outline)) void failArity(Symbol name, int minArity, int maxArity,
                                                        Frame callee, int count);

inline void checkArity(const Function *function, Frame callee, int count) {
  if (yk_stable(function->arity) != count) [[unlikely]]
    failArity(function->name, function->arity, function->arity, callee, count);
}

// The function of the closure in slot 0, or null if something else is there.
inline const Function *closureFunction(Frame callee) {
  const Value target = slot(callee, 0);
  // Hint: closures move but their code does not, so the code is what a trace is specialised on.
  return is(target, Kind::Closure) ? yk_promote(yk_stable(as<Closure>(target)->function)) : nullptr;
}

// Calls whatever is in slot 0: a closure, a built-in, a class or an escape continuation.
Value callValue(Frame callee, int count);

// The built-in `escape(f)`, which calls `f` with an escape continuation.
Value callWithEscape(Frame frame, int count);

} // namespace toy
