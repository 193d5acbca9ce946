// The tree that the parser makes and the resolver annotates. It is never run: the compiler turns it
// into nodes.
#pragma once

#include "syntax/source.h"

#include <cstdint>
#include <deque>
#include <span>
#include <string>
#include <vector>

namespace toy {

// Each comment lists the children. Operators have no kind of their own: `a + b` is a Call of the
// Name "+", which is how a program can redefine one.
enum class SyntaxKind : uint8_t {
  Nil,
  True,
  False,
  Integer,
  Float,
  String,
  Name,
  Array,       // elements...
  Dictionary,  // key, value, key, value...
  Function,    // parameters..., body
  Method,      // self, parameters..., body
  Call,        // callee, arguments...
  Inlined,     // function, arguments...; what the resolver makes of `fn(x) {...}(1)`
  MethodCall,  // receiver, arguments...
  SuperCall,   // self, arguments...
  Field,       // object
  Index,       // container, index
  And,         // left, right
  Or,          // left, right
  Not,         // operand
  Conditional, // condition, then, else

  Discard,      // expression
  Let,          // name, value
  LetFunction,  // name, function; the name is in scope inside the function
  Assign,       // target, value
  Update,       // target, value, operator's name
  Block,        // statements...
  If,           // condition, then, [else]
  While,        // condition, body
  ForRange,     // name, body, start, end
  ForEach,      // name, body, container
  Return,       // [value]
  Break,        //
  Continue,     //
  Throw,        // value
  Try,          // name, handler, body
  Class,        // superclass or nil, methods and field names...
  DefineMethod, // class, method
};

struct Syntax;

// A local variable or a parameter.
struct Variable {
  const Syntax *owner = nullptr; // The function in whose frame it lives.
  bool isAssigned = false;       // Written after a closure could first see it.
  bool isCaptured = false;
  bool isInitialised = true;
  int slot = 0; // Chosen by the compiler.

  // Closures copy what they capture, so only a variable that also changes needs a shared box.
  [[nodiscard]] bool isBoxed() const { return isAssigned && isCaptured; }
};

struct Syntax {
  SyntaxKind kind = SyntaxKind::Nil;
  size_t offset = 0;
  std::string text; // A name, or a literal.
  std::vector<Syntax *> children;

  Variable *variable = nullptr;     // Of a Name; null if it is global.
  std::vector<Variable *> captures; // Of a Function.

  [[nodiscard]] Syntax &child(size_t index) const { return *children[index]; }
  [[nodiscard]] std::span<Syntax *const> from(size_t index) const {
    return std::span(children).subspan(index);
  }
  [[nodiscard]] std::span<Syntax *const> parameters() const {
    return std::span(children).first(children.size() - 1);
  }
  [[nodiscard]] Syntax &body() const { return *children.back(); }
};

// Every pass recurses over the tree, so its height is limited.
constexpr int kMaxNesting = 1000;

// Counts one level of a pass's recursion for as long as it lives.
class Nesting {
public:
  Nesting(int &depth, size_t offset) : depth_(depth) {
    if (depth_ == kMaxNesting)
      throw SyntaxError{offset, "the program is nested too deeply"};
    ++depth_;
  }
  Nesting(const Nesting &) = delete;
  Nesting &operator=(const Nesting &) = delete;
  ~Nesting() { --depth_; }

private:
  int &depth_;
};

// One file, or one entry at the prompt.
struct Program {
  Source source;
  Syntax *main = nullptr;                   // A Function with no parameters.
  std::vector<std::string> assignedGlobals; // Every global that the text defines or assigns.
  std::deque<Syntax> syntax;
  std::deque<Variable> variables;
};

// Fills in `main`, which returns the value of a final expression. Throws SyntaxError.
void parse(Program &program);

// Binds each name to its variable, and finds what each function captures. Throws SyntaxError.
void resolve(Program &program);

} // namespace toy
