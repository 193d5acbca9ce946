// Binds names before the program runs, and rejects statements that are out of place.
#include "syntax/syntax.h"

#include <algorithm>
#include <utility>

namespace toy {
namespace {

using enum SyntaxKind;

// Keeps the search for a name short.
constexpr size_t kMaxVariables = 10000;

class Resolver {
public:
  explicit Resolver(Program &program) : program_(program) {}

  void main() {
    functions_.push_back(program_.main);
    for (Syntax *statement : program_.main->body().children) {
      if (statement->kind != Let && statement->kind != LetFunction) {
        visit(*statement);
        continue;
      }
      program_.assignedGlobals.push_back(statement->child(0).text);
      if (statement->child(1).kind == Class)
        classDeclaration(statement->child(1));
      else
        visit(statement->child(1));
    }
  }

private:
  // What the innermost function, inlined or not, allows.
  struct Context {
    bool inLoop = false;
    bool inInitialiser = false;
  };

  void visitAll(std::span<Syntax *const> list) {
    for (Syntax *syntax : list)
      visit(*syntax);
  }

  void visit(Syntax &syntax) {
    const Nesting nesting(depth_, syntax.offset);
    checkPlace(syntax);
    switch (syntax.kind) {
    case Name:
      use(syntax);
      break;
    case Function:
      function(syntax);
      break;
    case Method:
      method(syntax, false);
      break;
    case Call:
      call(syntax);
      break;
    case Let:
      visit(syntax.child(1));
      declare(syntax.child(0));
      break;
    case LetFunction:
      declare(syntax.child(0));
      syntax.child(0).variable->isInitialised = false;
      visit(syntax.child(1));
      syntax.child(0).variable->isInitialised = true;
      break;
    case Assign:
    case Update:
      visitAll(syntax.children);
      noteAssignment(syntax.child(0));
      break;
    case Block:
      scoped({}, syntax, context_);
      break;
    case While:
      visit(syntax.child(0));
      scoped({}, syntax.child(1), {true, context_.inInitialiser});
      break;
    case ForRange:
    case ForEach:
    case Try:
      visitAll(syntax.from(2));
      scoped(syntax.from(0).first(1), syntax.child(1),
             {context_.inLoop || syntax.kind != Try, context_.inInitialiser});
      break;
    default:
      visitAll(syntax.children);
    }
  }

  void checkPlace(const Syntax &syntax) const {
    if ((syntax.kind == Break || syntax.kind == Continue) && !context_.inLoop)
      throw SyntaxError{syntax.offset, syntax.text + " is outside a loop"};
    if (syntax.kind == Return && context_.inInitialiser && !syntax.children.empty())
      throw SyntaxError{syntax.offset, "init cannot return a value"};
    if (syntax.kind == Class)
      throw SyntaxError{syntax.offset, "a class must be declared at the top level"};
    if (syntax.kind == SuperCall && !inSubclass_)
      throw SyntaxError{syntax.child(0).offset, "super is outside a class that extends another"};
  }

  // Resolves a block with `names` in scope.
  void scoped(std::span<Syntax *const> names, const Syntax &block, Context context) {
    const size_t outerCount = visible_.size();
    const Context outer = std::exchange(context_, context);
    for (Syntax *name : names) {
      for (const Syntax *earlier : std::span(visible_).subspan(outerCount))
        if (earlier->text == name->text)
          throw SyntaxError{name->offset, "there is already a parameter called " + name->text};
      declare(*name);
    }
    visitAll(block.children);
    context_ = outer;
    visible_.resize(outerCount);
  }

  void declare(Syntax &name) {
    if (visible_.size() == kMaxVariables)
      throw SyntaxError{name.offset, "too many local variables"};
    name.variable = &program_.variables.emplace_back(Variable{functions_.back()});
    visible_.push_back(&name);
  }

  void use(Syntax &name) {
    const auto found = std::find_if(visible_.rbegin(), visible_.rend(),
                                    [&](const Syntax *other) { return other->text == name.text; });
    if (found == visible_.rend()) {
      if (name.text == "self")
        throw SyntaxError{name.offset, "self is outside a method"};
      return;
    }
    Variable *variable = name.variable = (*found)->variable;
    for (auto inner = functions_.rbegin(); *inner != variable->owner; ++inner) {
      if ((*inner)->kind == Method)
        throw SyntaxError{name.offset, "a method cannot capture the local variable " + name.text};
      variable->isCaptured = true;
      variable->isAssigned |= !variable->isInitialised;
      std::vector<Variable *> &captures = (*inner)->captures;
      if (std::find(captures.begin(), captures.end(), variable) == captures.end())
        captures.push_back(variable);
    }
  }

  void noteAssignment(const Syntax &target) {
    if (target.variable != nullptr)
      target.variable->isAssigned = true;
    else if (target.kind == Name)
      program_.assignedGlobals.push_back(target.text);
  }

  void function(Syntax &syntax) {
    functions_.push_back(&syntax);
    scoped(syntax.parameters(), syntax.body(),
           {false, syntax.kind == Method && syntax.text == "init"});
    functions_.pop_back();
  }

  void method(Syntax &syntax, bool inSubclass) {
    const bool outer = std::exchange(inSubclass_, inSubclass);
    function(syntax);
    inSubclass_ = outer;
  }

  // A function that is applied at once needs no closure and no frame: its parameters become
  // variables of the function around it.
  void call(Syntax &syntax) {
    const Syntax &callee = syntax.child(0);
    if (callee.kind != Function || callee.parameters().size() != syntax.from(1).size()) {
      visitAll(syntax.children);
      return;
    }
    syntax.kind = Inlined;
    visitAll(syntax.from(1));
    scoped(callee.parameters(), callee.body(), {});
  }

  void classDeclaration(const Syntax &syntax) {
    for (Syntax *member : syntax.from(1))
      if (member->kind == Method)
        method(*member, syntax.child(0).kind != Nil);
  }

  Program &program_;
  std::vector<Syntax *> functions_; // Outermost first.
  std::vector<Syntax *> visible_;   // The declarations in scope, oldest first.
  Context context_;
  bool inSubclass_ = false;
  int depth_ = 0;
};

} // namespace

void resolve(Program &program) { Resolver(program).main(); }

} // namespace toy
