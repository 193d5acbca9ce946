#include "compiler.h"

#include "nodes/control.h"
#include "nodes/functions.h"
#include "nodes/operations.h"
#include "vm/bigint.h"

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <utility>

namespace toy {
namespace {

using Children = std::vector<Child>;
using SyntaxList = std::span<Syntax *const>;
using Form = SyntaxKind;

// A call that lies deep in its function's tree uses much native stack. It is charged a slot for
// every few levels, so that the limit on the value stack bounds the native one too.
constexpr int kLevelsPerSlot = 4;

template <class T, class... Arguments> Child make(Arguments... arguments) {
  return {permanent<T>(arguments...)};
}

template <class T> List<T> listOf(const std::vector<T> &items) {
  T *copy = static_cast<T *>(allocatePermanent(items.size() * sizeof(T)));
  std::copy(items.begin(), items.end(), copy);
  return {copy, static_cast<int>(items.size())};
}

Child literal(Value value) {
  value = pinned(value);
  return {permanent<LiteralNode>(value), Child::kLiteral, value};
}

Child local(int index) { return {permanent<LocalNode>(index), index}; }

Child sequence(const Children &statements) {
  if (statements.empty())
    return literal(Value::Next);
  return statements.size() == 1 ? statements[0] : make<BlockNode>(listOf(statements));
}

// The primitive that a Name stands for, if no program gives it another meaning.
std::optional<Operator> primitiveNamed(const Syntax &name, size_t argumentCount) {
  if (name.kind != Form::Name || name.variable != nullptr)
    return std::nullopt;
  for (int i = 0; i < kOperatorCount; ++i) {
    const auto op = static_cast<Operator>(i);
    if (name.text == nameOf(op) && std::cmp_equal(argumentCount, arityOf(op)) &&
        !globalNamed(name.text)->isAssignedByProgram)
      return op;
  }
  return std::nullopt;
}

Child primitiveNode(Operator op, const Site &site, const Child *operands) {
  return withOperator(op, [&]<Operator kOp> {
    if constexpr (arityOf(kOp) == 1)
      return make<UnaryNode<kOp>>(site, operands);
    else if constexpr (isComparison(kOp))
      return make<ComparisonNode<kOp>>(site, operands);
    else
      return make<BinaryNode<kOp>>(site, operands);
  });
}

// `target op= value`, for an unboxed local, a field or an element.
Child updateNode(Operator op, const Site &site, const Syntax &target, const Child *operands) {
  return withOperator(op, [&]<Operator kOp> {
    if constexpr (!isArithmetic(kOp))
      return Child{}; // The language has no such assignment.
    else if (target.kind == Form::Field)
      return make<SetFieldNode<kOp>>(site, operands, intern(target.text));
    else if (target.kind == Form::Index)
      return make<SetElementNode<kOp>>(site, operands);
    else
      return make<UpdateLocalNode<kOp>>(site, operands);
  });
}

// True if evaluating the expression may reach a safe point.
bool mayCollect(const Syntax &syntax) {
  if (syntax.kind == Form::Function)
    return false;
  if (syntax.kind == Form::Inlined || syntax.kind == Form::MethodCall ||
      syntax.kind == Form::SuperCall ||
      (syntax.kind == Form::Call && !primitiveNamed(syntax.child(0), syntax.from(1).size())))
    return true;
  return std::any_of(syntax.children.begin(), syntax.children.end(),
                     [](const Syntax *child) { return mayCollect(*child); });
}

// The length of the shortest prefix that holds every operand which may collect.
size_t collectingPrefix(SyntaxList operands) {
  size_t length = operands.size();
  while (length > 0 && !mayCollect(*operands[length - 1]))
    --length;
  return length;
}

// How many operands an OperationNode needs held. Nothing is in hand while the first is evaluated.
size_t heldCount(SyntaxList operands) {
  const size_t length = collectingPrefix(operands.subspan(1));
  return length == 0 ? 0 : length + 1;
}

bool isFieldOfSelf(const Syntax &syntax) {
  return syntax.kind == Form::Field && syntax.child(0).kind == Form::Name &&
         syntax.child(0).text == "self";
}

void findAssignedFields(const Syntax &syntax, std::vector<Symbol> &fields) {
  if (syntax.kind == Form::Assign && isFieldOfSelf(syntax.child(0)))
    fields.push_back(intern(syntax.child(0).text));
  if (syntax.kind != Form::DefineMethod)
    for (const Syntax *child : syntax.children)
      findAssignedFields(*child, fields);
}

// The field that a getter returns or a setter sets; null for any other method.
Symbol accessedField(const Syntax &method) {
  if (method.body().children.size() != 1 || method.text == "init")
    return nullptr;
  const Syntax &only = method.body().child(0);
  const SyntaxList parameters = method.parameters();
  const bool gets = parameters.size() == 1 && only.kind == Form::Return && !only.children.empty();
  const bool sets = parameters.size() == 2 && only.kind == Form::Assign &&
                    only.child(1).variable == parameters[1]->variable;
  return (gets || sets) && isFieldOfSelf(only.child(0)) ? intern(only.child(0).text) : nullptr;
}

// Compiles one function. Slots are handed out like a stack, so those in use are always a prefix.
class Compiler {
public:
  Compiler(Unit &unit, const Syntax &syntax, const Compiler *outer, std::string_view name)
      : unit_(unit), syntax_(syntax) {
    Function *&known = unit.functions[&syntax];
    function_ = known = known != nullptr ? known : permanent<Function>();
    function_->name = intern(name);
    method_ = syntax.kind == Form::Method || outer == nullptr ? function_ : outer->method_;
    returns_ = {outer != nullptr, syntax.kind == Form::Method && syntax.text == "init"};
  }

  Function *function() {
    if (syntax_.kind == Form::Method)
      function_->accessedField = accessedField(syntax_);
    else
      reserve(); // For the closure, where a method has `self`.
    function_->arity = nextSlot_ + static_cast<int>(syntax_.parameters().size()) - 1;
    function_->captureCount = static_cast<int>(syntax_.captures.size());
    Children statements;
    for (const Syntax *parameter : syntax_.parameters())
      bind(*parameter, statements);
    function_->body = functionBody(std::move(statements), syntax_.body());
    function_->frameSize = endSlot_;
    return function_;
  }

private:
  // What `return` means at the place being compiled.
  struct Returns {
    bool mayTailCall;
    bool yieldsSelf;
  };

  // An operation's operands, of which some are first evaluated into slots.
  struct Operands {
    int firstSlot;
    Children held;
    Children values;
  };

  [[nodiscard]] Site siteOf(const Syntax &syntax) const {
    return {&unit_.program.source, syntax.offset, function_->name, 0, unit_.isLibrary};
  }

  int reserve(int count = 1) {
    endSlot_ = std::max(endSlot_, nextSlot_ + count);
    return std::exchange(nextSlot_, nextSlot_ + count);
  }

  // Gives the next slot, which will already hold the first value, to the variable.
  void bind(const Syntax &name, Children &statements) {
    const int index = name.variable->slot = reserve();
    if (name.variable->isBoxed())
      statements.push_back(make<SetLocalNode>(index, make<NewBoxNode>(local(index))));
  }

  void appendBlock(Children &statements, const Syntax &block) {
    for (const Syntax *child : block.children)
      statements.push_back(statement(*child));
  }

  Child functionBody(Children statements, const Syntax &block) {
    appendBlock(statements, block);
    if (block.children.empty() || block.body().kind != Form::Return)
      statements.push_back(defaultResult());
    return sequence(statements);
  }

  [[nodiscard]] Child defaultResult() const {
    return returns_.yieldsSelf ? local(0) : literal(Value::Nil);
  }

  // A block, with the variable of its `for` or `catch` if it has one.
  Child scope(const Syntax &block, const Syntax *name = nullptr) {
    const int first = nextSlot_;
    Children statements;
    if (name != nullptr)
      bind(*name, statements);
    appendBlock(statements, block);
    nextSlot_ = first;
    return sequence(statements);
  }

  Operands operands(SyntaxList list, size_t countToHold) {
    Operands result{nextSlot_, {}, {}};
    for (const Syntax *operand : list) {
      Child value = expression(*operand);
      const bool neverChanges =
          value.slot == Child::kLiteral ||
          (value.slot >= 0 && operand->kind == Form::Name && !operand->variable->isAssigned);
      if (result.values.size() < countToHold && !neverChanges) {
        result.held.push_back(value);
        value = local(reserve());
      }
      result.values.push_back(value);
    }
    return result;
  }

  Operands operands(SyntaxList list) { return operands(list, heldCount(list)); }

  Child finish(const Operands &operands, Child operation) {
    nextSlot_ = operands.firstSlot;
    if (operands.held.empty())
      return operation;
    return make<HoldNode>(operands.firstSlot, listOf(operands.held), operation);
  }

  Child statement(const Syntax &syntax) {
    const int outerDepth = std::exchange(depth_, depth_ + 1);
    const Child result = statementNode(syntax);
    depth_ = outerDepth;
    return result;
  }

  Child statementNode(const Syntax &syntax) {
    switch (syntax.kind) {
    case Form::Let:
    case Form::LetFunction:
      return declaration(syntax.child(0), syntax.child(1));
    case Form::Assign:
      return assignment(syntax);
    case Form::Update:
      return update(syntax);
    case Form::Block:
      return scope(syntax);
    case Form::If:
      return make<IfNode>(expression(syntax.child(0)), statement(syntax.child(1)),
                          syntax.from(2).empty() ? sequence({}) : statement(syntax.child(2)));
    case Form::While:
      return make<WhileNode>(siteOf(syntax), loopBody(syntax.child(1)),
                             expression(syntax.child(0)));
    case Form::ForRange:
      return forRange(syntax);
    case Form::ForEach:
      return forEach(syntax);
    case Form::Return:
      return syntax.children.empty() ? defaultResult()
                                     : expression(syntax.child(0), returns_.mayTailCall);
    case Form::Break:
      return literal(Value::Break);
    case Form::Continue:
      return literal(Value::Continue);
    case Form::Throw:
      return make<ThrowNode>(siteOf(syntax), expression(syntax.child(0)));
    case Form::Try:
      return tryStatement(syntax);
    case Form::DefineMethod:
      return make<DefineMethodNode>(siteOf(syntax), expression(syntax.child(0)),
                                    method(syntax, syntax.child(1)));
    default:
      return make<DiscardNode>(expression(syntax.child(0)));
    }
  }

  Child declaration(const Syntax &name, const Syntax &value) {
    Variable *variable = name.variable;
    if (variable == nullptr)
      return make<SetGlobalNode>(siteOf(name), globalNamed(name.text), expression(value), true);
    const int index = variable->slot = reserve();
    if (!variable->isBoxed())
      return make<SetLocalNode>(index, expression(value));
    // The box comes first, because a recursive function captures it.
    return sequence({make<SetLocalNode>(index, make<NewBoxNode>(literal(Value::Nil))),
                     make<SetBoxNode>(local(index), expression(value))});
  }

  // Where a variable's value is, or its box if it has one.
  [[nodiscard]] Child storage(const Variable *variable) const {
    if (variable->owner == &syntax_)
      return local(variable->slot);
    const auto &captures = syntax_.captures;
    const auto index = std::find(captures.begin(), captures.end(), variable) - captures.begin();
    return make<CaptureNode>(static_cast<int>(index));
  }

  // Reads a Name, a Field or an Index, given the values of its children.
  Child read(const Syntax &target, const Child *parts) const {
    if (target.kind == Form::Field)
      return make<FieldNode>(siteOf(target), parts, intern(target.text));
    if (target.kind == Form::Index)
      return make<ElementNode>(siteOf(target), parts);
    if (const Variable *variable = target.variable)
      return variable->isBoxed() ? make<UnboxNode>(storage(variable)) : storage(variable);
    Global *global = globalNamed(target.text);
    if (unit_.isLibrary && global->state == Global::State::Fixed)
      return literal(global->value);
    return make<GlobalNode>(siteOf(target), global);
  }

  // Writes one, given the values of its children and then the new value.
  Child write(const Syntax &target, const Child *parts) const {
    if (target.kind == Form::Field)
      return make<SetFieldNode<>>(siteOf(target), parts, intern(target.text));
    if (target.kind == Form::Index)
      return make<SetElementNode<>>(siteOf(target), parts);
    const Variable *variable = target.variable;
    if (variable == nullptr)
      return make<SetGlobalNode>(siteOf(target), globalNamed(target.text), parts[0], false);
    if (variable->isBoxed())
      return make<SetBoxNode>(storage(variable), parts[0]);
    return make<SetLocalNode>(variable->slot, parts[0]);
  }

  // The children of an assignment's target, and then its value.
  static std::vector<Syntax *> partsOf(const Syntax &assignment) {
    std::vector<Syntax *> parts = assignment.child(0).children;
    parts.push_back(&assignment.child(1));
    return parts;
  }

  Child assignment(const Syntax &syntax) {
    const Operands parts = operands(partsOf(syntax));
    return finish(parts, write(syntax.child(0), parts.values.data()));
  }

  // The value is evaluated before the target is read.
  Child update(const Syntax &syntax) {
    const Syntax &target = syntax.child(0);
    const std::vector<Syntax *> list = partsOf(syntax);
    const std::optional<Operator> op = primitiveNamed(syntax.child(2), 2);
    const bool isPlainLocal = target.variable != nullptr && !target.variable->isBoxed();
    if (op && (target.kind != Form::Name || isPlainLocal)) {
      Operands parts = operands(list);
      if (isPlainLocal)
        parts.values.insert(parts.values.begin(), storage(target.variable));
      return finish(parts, updateNode(*op, siteOf(syntax), target, parts.values.data()));
    }

    // Globals, boxes and redefined operators: read, combine and write, in separate nodes.
    Operands parts = operands(list, op ? collectingPrefix(list) : list.size());
    const Children pair = {read(target, parts.values.data()), parts.values.back()};
    if (op) {
      parts.values.back() = primitiveNode(*op, siteOf(syntax), pair.data());
    } else {
      const Site site = callSite(syntax, 3);
      const Children values = {expression(syntax.child(2)), pair[0], pair[1]};
      nextSlot_ = parts.firstSlot + static_cast<int>(parts.held.size());
      parts.held.push_back(make<CallNode>(CallPlan{site, listOf(values), false}));
      parts.values.back() = local(reserve());
    }
    return finish(parts, write(target, parts.values.data()));
  }

  LoopBody loopBody(const Syntax &block, const Syntax *name = nullptr) {
    const Child statements = scope(block, name);
    return {statements, nextSlot_, endSlot_};
  }

  Child forRange(const Syntax &syntax) {
    // The bounds are not held as other operands are, since the loop may end in a tail call.
    const int first = nextSlot_;
    const Operands bounds = operands(syntax.from(2));
    Children statements;
    for (const Child &bound : bounds.held)
      statements.push_back(make<SetLocalNode>(first + static_cast<int>(statements.size()), bound));
    statements.push_back(make<ForRangeNode>(siteOf(syntax),
                                            loopBody(syntax.child(1), &syntax.child(0)),
                                            bounds.values[0], bounds.values[1]));
    nextSlot_ = first;
    return sequence(statements);
  }

  Child forEach(const Syntax &syntax) {
    const Child container = expression(syntax.child(2));
    const int first = reserve();
    const LoopBody body = loopBody(syntax.child(1), &syntax.child(0));
    nextSlot_ = first;
    return make<ForEachNode>(siteOf(syntax), body, container);
  }

  Child tryStatement(const Syntax &syntax) {
    const Returns outer = std::exchange(returns_, {false, returns_.yieldsSelf});
    const Child body = scope(syntax.child(2));
    returns_ = outer;
    const Child handler = scope(syntax.child(1), &syntax.child(0));
    return make<TryNode>(body, nextSlot_, handler);
  }

  Child expression(const Syntax &syntax, bool isTail = false) {
    const int outerDepth = std::exchange(depth_, depth_ + 1);
    const Child result = expressionNode(syntax, isTail);
    depth_ = outerDepth;
    return result;
  }

  Child expressionNode(const Syntax &syntax, bool isTail) {
    switch (syntax.kind) {
    case Form::True:
    case Form::False:
      return literal(fromBool(syntax.kind == Form::True));
    case Form::Integer:
      return literal(integerFromText(syntax.text));
    case Form::Float:
      return literal(fromFloat(std::strtod(syntax.text.c_str(), nullptr)));
    case Form::String:
      return literal(newString(syntax.text));
    case Form::Name:
      return read(syntax, nullptr);
    case Form::Field:
    case Form::Index: {
      const Operands parts = operands(syntax.children);
      return finish(parts, read(syntax, parts.values.data()));
    }
    case Form::Array:
      return array(syntax);
    case Form::Dictionary: {
      const Child pairs = array(syntax);
      return make<DictionaryNode>(siteOf(syntax), &pairs);
    }
    case Form::Function:
      return closure(syntax);
    case Form::Class:
      return classDeclaration(syntax);
    case Form::Call:
      return call(syntax, isTail);
    case Form::Inlined:
      return inlined(syntax, isTail);
    case Form::MethodCall:
      return make<MethodCallNode>(plan(syntax, isTail), intern(syntax.text));
    case Form::SuperCall:
      return make<SuperCallNode>(plan(syntax, isTail), intern(syntax.text), method_);
    case Form::And:
      return make<LogicalNode<false>>(expression(syntax.child(0)),
                                      expression(syntax.child(1), isTail));
    case Form::Or:
      return make<LogicalNode<true>>(expression(syntax.child(0)),
                                     expression(syntax.child(1), isTail));
    case Form::Not:
      return make<NotNode>(expression(syntax.child(0)));
    case Form::Conditional:
      return make<IfNode>(expression(syntax.child(0)), expression(syntax.child(1), isTail),
                          expression(syntax.child(2), isTail));
    default:
      return literal(Value::Nil);
    }
  }

  Child array(const Syntax &syntax) {
    const Operands elements = operands(syntax.children, collectingPrefix(syntax.children));
    return finish(elements, make<ArrayNode>(listOf(elements.values)));
  }

  // Reserves the callee's frame, up to its last argument.
  Site callSite(const Syntax &syntax, size_t valueCount) {
    nextSlot_ = std::max(nextSlot_, depth_ / kLevelsPerSlot);
    Site site = siteOf(syntax);
    site.calleeFrame = reserve(1 + static_cast<int>(valueCount)) + 1;
    return site;
  }

  CallPlan plan(const Syntax &syntax, bool isTail) {
    const int first = nextSlot_;
    const Site site = callSite(syntax, syntax.children.size());
    const Operands values = operands(syntax.children, 0);
    nextSlot_ = first;
    return {site, listOf(values.values), isTail};
  }

  Child call(const Syntax &syntax, bool isTail) {
    const std::optional<Operator> op = primitiveNamed(syntax.child(0), syntax.from(1).size());
    if (!op)
      return make<CallNode>(plan(syntax, isTail));
    const Operands arguments = operands(syntax.from(1));
    return finish(arguments, primitiveNode(*op, siteOf(syntax), arguments.values.data()));
  }

  // A block yields what a statement in it returns, so it can stand for the whole call.
  Child inlined(const Syntax &syntax, bool isTail) {
    const int first = nextSlot_;
    Children statements;
    for (size_t i = 1; i < syntax.children.size(); ++i) {
      const Child argument = expression(syntax.child(i));
      statements.push_back(make<SetLocalNode>(nextSlot_, argument));
      bind(syntax.child(0).child(i - 1), statements);
    }
    const Returns outer = std::exchange(returns_, {isTail, false});
    const Child result = functionBody(std::move(statements), syntax.child(0).body());
    returns_ = outer;
    nextSlot_ = first;
    return result;
  }

  Child closure(const Syntax &syntax) {
    const Function *function = Compiler(unit_, syntax, this, syntax.text).function();
    if (syntax.captures.empty()) {
      auto *closure = static_cast<Closure *>(allocatePermanent(sizeof(Closure)));
      closure->kind = Kind::Closure;
      closure->function = function;
      return literal(fromObject(closure));
    }
    Children captures;
    for (const Variable *variable : syntax.captures)
      captures.push_back(storage(variable));
    return make<ClosureNode>(function, listOf(captures));
  }

  MethodDefinition method(const Syntax &owner, const Syntax &syntax) {
    return {intern(syntax.text),
            Compiler(unit_, syntax, this, owner.text + "." + syntax.text).function()};
  }

  Child classDeclaration(const Syntax &syntax) {
    std::vector<Symbol> fields;
    std::vector<MethodDefinition> methods;
    for (const Syntax *member : syntax.from(1)) {
      if (member->kind == Form::Name)
        fields.push_back(intern(member->text));
      else
        methods.push_back(method(syntax, *member));
      findAssignedFields(*member, fields);
    }
    return make<ClassNode>(siteOf(syntax), intern(syntax.text), expression(syntax.child(0)),
                           listOf(fields), listOf(methods));
  }

  Unit &unit_;
  const Syntax &syntax_;
  Function *function_;
  const Function *method_; // The method that this is, or is nested in.
  Returns returns_;
  int nextSlot_ = 0;
  int endSlot_ = 0;
  int depth_ = 0;
};

} // namespace

const Function *compile(Unit &unit) {
  const Syntax &main = *unit.program.main;
  return Compiler(unit, main, nullptr, main.text).function();
}

} // namespace toy
