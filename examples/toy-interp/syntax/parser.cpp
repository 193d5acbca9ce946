// A recursive-descent parser, with precedence climbing for the binary operators.
#include "syntax/lexer.h"
#include "syntax/syntax.h"

#include <array>
#include <utility>

namespace toy {
namespace {

using enum SyntaxKind;

constexpr int kNotPrecedence = 3;
constexpr int kComparisonPrecedence = 4;

struct BinaryOperator {
  std::string_view text;
  int precedence;
};

constexpr auto kBinaryOperators = std::to_array<BinaryOperator>({{"or", 1},
                                                                 {"and", 2},
                                                                 {"==", 4},
                                                                 {"!=", 4},
                                                                 {"<", 4},
                                                                 {"<=", 4},
                                                                 {">", 4},
                                                                 {">=", 4},
                                                                 {"|", 5},
                                                                 {"^", 6},
                                                                 {"&", 7},
                                                                 {"<<", 8},
                                                                 {">>", 8},
                                                                 {"+", 9},
                                                                 {"-", 9},
                                                                 {"*", 10},
                                                                 {"/", 10},
                                                                 {"//", 10},
                                                                 {"%", 10}});

// Zero if `text` is not a binary operator.
int precedenceOf(std::string_view text) {
  for (const BinaryOperator &candidate : kBinaryOperators)
    if (candidate.text == text)
      return candidate.precedence;
  return 0;
}

class Parser {
public:
  explicit Parser(Program &program)
      : program_(program), lexer_(program.source.text()), token_(lexer_.next()),
        following_(lexer_.next()) {}

  Syntax *main() {
    Syntax *body = make(Block, token_);
    while (token_.kind != TokenKind::End)
      body->children.push_back(statement());
    if (!body->children.empty() && body->body().kind == Discard)
      body->body().kind = Return;
    return make(Function, {TokenKind::Name, 0, "<main>"}, {body});
  }

private:
  Syntax *make(SyntaxKind kind, const Token &token, std::initializer_list<Syntax *> children = {}) {
    return &program_.syntax.emplace_back(
        Syntax{.kind = kind, .offset = token.offset, .text = token.text, .children = children});
  }

  Token advance() { return std::exchange(token_, std::exchange(following_, lexer_.next())); }

  static bool is(const Token &token, std::string_view text) {
    return token.kind == TokenKind::Reserved && token.text == text;
  }
  [[nodiscard]] bool at(std::string_view text) const { return is(token_, text); }
  [[nodiscard]] int precedence() const {
    return token_.kind == TokenKind::Reserved ? precedenceOf(token_.text) : 0;
  }
  [[nodiscard]] bool atOperatorName() const { return precedence() > kNotPrecedence || at("~"); }
  [[nodiscard]] bool atStatementEnd() const {
    return at(";") || at("}") || token_.kind == TokenKind::End;
  }

  bool accept(std::string_view text) {
    const bool found = at(text);
    if (found)
      advance();
    return found;
  }

  [[noreturn]] void expected(std::string_view what) const {
    std::string message = "expected ";
    message.append(what).append(", found ");
    if (token_.kind == TokenKind::End)
      message += "the end of the program";
    else if (token_.kind == TokenKind::String)
      message += "a string";
    else
      message.append("'").append(token_.text).append("'");
    throw SyntaxError{token_.offset, message};
  }

  Token expect(std::string_view text) {
    if (!at(text))
      expected(std::string("'").append(text).append("'"));
    return advance();
  }

  Token name() {
    if (token_.kind != TokenKind::Name)
      expected("a name");
    return advance();
  }

  // Calls `item` for each entry of a comma-separated list, up to and including `close`.
  template <class Item> void commaSeparated(std::string_view close, Item item) {
    while (!at(close)) {
      item();
      if (!accept(","))
        break;
    }
    expect(close);
  }

  Syntax *block() {
    Syntax *result = make(Block, expect("{"));
    while (!at("}") && token_.kind != TokenKind::End)
      result->children.push_back(statement());
    expect("}");
    return result;
  }

  Syntax *statement() {
    const Nesting nesting(depth_, token_.offset);
    if (at("{"))
      return block();
    if (at("if"))
      return ifStatement();
    if (at("for"))
      return forStatement();
    if (at("try"))
      return tryStatement();
    if (at("class"))
      return classDeclaration();
    if (at("fn") && !is(following_, "("))
      return functionDeclaration();
    if (at("while")) {
      const Token keyword = advance();
      return make(While, keyword, {expression(), block()});
    }
    return terminated(simpleStatement());
  }

  Syntax *terminated(Syntax *result) {
    if (!atStatementEnd())
      expected("';'");
    accept(";");
    return result;
  }

  Syntax *simpleStatement() {
    const Token first = token_;
    if (accept("break"))
      return make(Break, first);
    if (accept("continue"))
      return make(Continue, first);
    if (accept("throw"))
      return make(Throw, first, {expression()});
    if (accept("return"))
      return atStatementEnd() ? make(Return, first) : make(Return, first, {expression()});
    if (accept("let"))
      return make(Let, first, {make(Name, name()), accept("=") ? expression() : make(Nil, first)});

    Syntax *target = expression();
    if (token_.kind != TokenKind::Reserved || !token_.text.ends_with('=') || at("=>"))
      return make(Discard, first, {target});
    if ((target->kind != Name || target->text == "self") && target->kind != Field &&
        target->kind != Index)
      throw SyntaxError{token_.offset, "only a variable, a field or an element can be assigned"};
    Token sign = advance();
    sign.text.pop_back();
    if (sign.text.empty())
      return make(Assign, sign, {target, expression()});
    return make(Update, sign, {target, expression(), make(Name, sign)});
  }

  Syntax *ifStatement() {
    const Token keyword = advance();
    Syntax *result = make(If, keyword, {expression(), block()});
    if (accept("else"))
      result->children.push_back(at("if") ? statement() : block());
    return result;
  }

  Syntax *forStatement() {
    const Token keyword = advance();
    Syntax *variable = make(Name, name());
    expect("in");
    Syntax *first = expression();
    if (!accept(".."))
      return make(ForEach, keyword, {variable, block(), first});
    Syntax *end = expression();
    return make(ForRange, keyword, {variable, block(), first, end});
  }

  Syntax *tryStatement() {
    const Token keyword = advance();
    Syntax *body = block();
    expect("catch");
    return make(Try, keyword, {make(Name, name()), block(), body});
  }

  Syntax *classDeclaration() {
    const Token keyword = advance();
    const Token className = name();
    Syntax *result =
        make(Class, className, {accept("extends") ? make(Name, name()) : make(Nil, keyword)});
    expect("{");
    while (!accept("}")) {
      if (accept("let"))
        commaSeparated(";", [&] { result->children.push_back(make(Name, name())); });
      else
        result->children.push_back(function(Method, name()));
    }
    return make(Let, keyword, {make(Name, className), result});
  }

  Syntax *functionDeclaration() {
    advance();
    const Token first = atOperatorName() ? advance() : name();
    if (accept("."))
      return make(DefineMethod, first, {make(Name, first), function(Method, name())});
    return make(LetFunction, first, {make(Name, first), function(Function, first)});
  }

  // Parses from the parameter list on. Only an anonymous function is part of a longer statement.
  Syntax *function(SyntaxKind kind, const Token &title, bool isAnonymous = false) {
    Syntax *result = make(kind, title);
    if (kind == Method)
      result->children.push_back(make(Name, {TokenKind::Name, title.offset, "self"}));
    expect("(");
    commaSeparated(")", [&] { result->children.push_back(make(Name, name())); });
    if (!at("=>")) {
      result->children.push_back(block());
      return result;
    }
    const Token arrow = advance();
    result->children.push_back(make(Block, arrow, {make(Return, arrow, {expression()})}));
    return isAnonymous ? result : terminated(result);
  }

  Syntax *expression() {
    const Nesting nesting(depth_, token_.offset);
    Syntax *condition = binary(1);
    if (!at("?"))
      return condition;
    const Token mark = advance();
    Syntax *chosen = expression();
    expect(":");
    return make(Conditional, mark, {condition, chosen, expression()});
  }

  Syntax *binary(int lowest) {
    Syntax *left = at("not") && lowest <= kNotPrecedence ? negation() : unary();
    while (precedence() >= lowest) {
      const int level = precedence();
      const Token sign = advance();
      Syntax *right = binary(level + 1);
      if (level == kComparisonPrecedence && precedence() == level)
        throw SyntaxError{token_.offset, "comparisons do not chain; join them with 'and'"};
      if (level < kNotPrecedence)
        left = make(sign.text == "or" ? Or : And, sign, {left, right});
      else
        left = make(Call, sign, {make(Name, sign), left, right});
    }
    return left;
  }

  Syntax *negation() {
    const Nesting nesting(depth_, token_.offset);
    const Token keyword = advance();
    return make(Not, keyword, {binary(kNotPrecedence)});
  }

  Syntax *unary() {
    if (!at("-") && !at("~"))
      return postfix();
    const Nesting nesting(depth_, token_.offset);
    Token sign = advance();
    if (sign.text == "-")
      sign.text = "unary -";
    return make(Call, sign, {make(Name, sign), unary()});
  }

  Syntax *withElements(Syntax *result, std::string_view close) {
    commaSeparated(close, [&] { result->children.push_back(expression()); });
    return result;
  }

  Syntax *postfix() {
    Syntax *result = primary();
    for (;;) {
      if (at("(")) {
        Token open = advance();
        if (result->kind == Name)
          open.offset = result->offset;
        result = withElements(make(Call, open, {result}), ")");
      } else if (at("[")) {
        const Token open = advance();
        result = make(Index, open, {result, expression()});
        expect("]");
      } else if (accept(".")) {
        const Token member = name();
        result = accept("(") ? withElements(make(MethodCall, member, {result}), ")")
                             : make(Field, member, {result});
      } else {
        return result;
      }
    }
  }

  Syntax *primary() {
    if (token_.kind == TokenKind::Name || at("self"))
      return make(Name, advance());
    if (token_.kind == TokenKind::Integer)
      return make(Integer, advance());
    if (token_.kind == TokenKind::Float)
      return make(Float, advance());
    if (token_.kind == TokenKind::String)
      return make(String, advance());
    if (at("nil"))
      return make(Nil, advance());
    if (at("true"))
      return make(True, advance());
    if (at("false"))
      return make(False, advance());
    if (at("["))
      return withElements(make(Array, advance()), "]");
    if (at("{"))
      return dictionary();
    if (at("super"))
      return superCall();
    if (at("fn"))
      return function(Function, {TokenKind::Name, advance().offset, "<fn>"}, true);
    if (!accept("("))
      expected("an expression");
    Syntax *inner = atOperatorName() && is(following_, ")") ? make(Name, advance()) : expression();
    expect(")");
    return inner;
  }

  Syntax *dictionary() {
    Syntax *result = make(Dictionary, advance());
    commaSeparated("}", [&] {
      result->children.push_back(expression());
      expect(":");
      result->children.push_back(expression());
    });
    return result;
  }

  Syntax *superCall() {
    Syntax *receiver = make(Name, {TokenKind::Name, advance().offset, "self"});
    expect(".");
    Syntax *result = make(SuperCall, name(), {receiver});
    expect("(");
    return withElements(result, ")");
  }

  Program &program_;
  Lexer lexer_;
  Token token_;
  Token following_;
  int depth_ = 0;
};

} // namespace

void parse(Program &program) { program.main = Parser(program).main(); }

} // namespace toy
