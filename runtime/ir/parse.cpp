#include "ir/parse.h"

#include "ir/syntax.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <map>

namespace yk::ir {
namespace {

constexpr std::string_view kSpace = " \t\r";
constexpr std::string_view kWordEnds = " \t\r,:=()[]{};\"";

template <class Number, class... Format>
std::optional<Number> numberIn(std::string_view text, Format... format) {
  Number number{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number, format...);
  return error == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}

// Reads one line at a time. After a failure the rest of the line is empty, so every loop ends.
class Parser {
public:
  explicit Parser(const SymbolResolver &symbols) : symbols_(symbols) {}

  std::variant<Trace, ParseError> run(std::string_view text) {
    if (constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
        text.starts_with(kByteOrderMark))
      text.remove_prefix(kByteOrderMark.size());
    while (!text.empty() && !error_) {
      rest_ = text.substr(0, text.find('\n'));
      text.remove_prefix(std::min(text.size(), rest_.size() + 1));
      ++line_;
      if (accept("frame_size"))
        trace_.frameSize = integer(UINT32_MAX);
      else if (!peek().empty())
        parseInst();
      if (!peek().empty())
        expected("the end of the line");
    }
    for (const Forward &forward : forwards_) {
      line_ = forward.line;
      trace_[forward.phi].b = named(forward.name);
    }
    if (error_)
      return std::move(*error_);
    return std::move(trace_);
  }

private:
  struct Forward {
    Ref phi;
    std::string_view name;
    unsigned line;
  };

  void fail(std::string message) {
    if (!error_)
      error_ = {line_, std::move(message)};
    rest_ = {};
  }
  void expected(std::string_view what) {
    const std::string found(peek());
    fail("expected " + std::string(what) + (found.empty() ? "" : ", found '" + found + "'"));
  }

  // A word, or one punctuation mark.
  std::string_view peek() {
    rest_.remove_prefix(std::min(rest_.size(), rest_.find_first_not_of(kSpace)));
    if (rest_.starts_with(';'))
      return {};
    return rest_.substr(0, std::max<size_t>(1, rest_.find_first_of(kWordEnds)));
  }
  std::string_view take() {
    const std::string_view token = peek();
    rest_.remove_prefix(token.size());
    return token;
  }
  bool accept(std::string_view token) { return peek() == token && !take().empty(); }
  void expect(std::string_view token) {
    if (!accept(token))
      expected("'" + std::string(token) + "'");
  }

  template <class Enum, class Table, class... Projection>
  Enum oneOf(std::string_view what, const Table &table, Projection... projection) {
    const auto found = std::ranges::find(table, peek(), projection...);
    if (found == table.end()) {
      expected(what);
      return Enum{};
    }
    take();
    return static_cast<Enum>(found - table.begin());
  }

  static std::optional<uint64_t> integerIn(std::string_view text) {
    const bool isNegative = text.starts_with('-');
    text.remove_prefix(isNegative ? 1 : 0);
    const std::optional<uint64_t> magnitude =
        text.starts_with("0x") ? numberIn<uint64_t>(text.substr(2), 16) : numberIn<uint64_t>(text);
    return magnitude && isNegative ? -*magnitude : magnitude;
  }

  uint64_t integer(uint64_t limit = UINT64_MAX) {
    const std::optional<uint64_t> value = integerIn(peek());
    if (!value || *value > limit)
      expected(limit == UINT64_MAX ? "an integer" : "an integer up to " + std::to_string(limit));
    take();
    return value.value_or(0);
  }

  // With its escapes still in it.
  std::string_view quoted() {
    expect("\"");
    size_t length = 0;
    while (length < rest_.size() && rest_[length] != '"')
      length += rest_[length] == '\\' ? 2 : 1;
    const std::string_view text = rest_.substr(0, length);
    rest_.remove_prefix(text.size());
    expect("\"");
    return text;
  }

  static std::string unescaped(std::string_view text) {
    std::string plain;
    for (size_t i = 0; i < text.size(); ++i) {
      const bool isEscape = text[i] == '\\' && i + 1 < text.size();
      i += isEscape ? 1 : 0;
      plain += isEscape && text[i] == 'n' ? '\n' : text[i];
    }
    return plain;
  }

  Ref named(std::string_view name) {
    if (const auto found = names_.find(name); found != names_.end())
      return found->second;
    fail(std::string(name) + " is not defined");
    return Ref::None;
  }

  [[nodiscard]] std::optional<uint64_t> bitsIn(std::string_view text, Type type) const {
    if (text.starts_with('@'))
      return symbols_ && type == Type::I64 ? symbols_(text.substr(1)) : std::nullopt;
    if (type == Type::F32 && !text.starts_with("0x")) {
      const std::optional<float> value = numberIn<float>(text);
      return value ? std::optional<uint64_t>(std::bit_cast<uint32_t>(*value)) : std::nullopt;
    }
    if (type == Type::F64 && !text.starts_with("0x")) {
      const std::optional<double> value = numberIn<double>(text);
      return value ? std::optional(std::bit_cast<uint64_t>(*value)) : std::nullopt;
    }
    const std::optional<uint64_t> value = integerIn(text);
    if (!value || type == Type::Void ||
        (*value > maskOf(type) && signExtend(*value, type) != static_cast<int64_t>(*value)))
      return std::nullopt;
    return *value & maskOf(type);
  }

  Ref value(Type type = Type::Void) {
    if (peek().empty())
      expected("a value");
    const std::string_view text = take();
    if (text.starts_with('%'))
      return named(text);
    if (accept(":"))
      type = oneOf<Type>("a type", kTypeNames);
    else if (type == Type::Void)
      type = text.find('.') == std::string_view::npos ? Type::I64 : Type::F64;
    const std::optional<uint64_t> bits = bitsIn(text, type);
    if (!bits)
      fail("'" + std::string(text) + "' is not a known value of type " +
           std::string(kTypeNames[static_cast<size_t>(type)]));
    return trace_.append(
        {.op = Op::Const, .type = type, .imm = static_cast<int64_t>(bits.value_or(0))});
  }

  std::vector<Ref> valueList() {
    std::vector<Ref> values;
    expect("(");
    if (accept(")"))
      return values;
    do
      values.push_back(value());
    while (accept(","));
    expect(")");
    return values;
  }

  Regions regions() {
    const bool isComplement = accept("all");
    Regions set = 0;
    if (!isComplement || accept("but"))
      do
        set |= Regions{1} << (integer(kReadOnlyRegion) & kReadOnlyRegion);
      while (integerIn(peek()));
    return isComplement ? ~set : set;
  }

  void parseAttributes(Access &access, Effects &effects) {
    if (!accept("{"))
      return;
    do {
      if (accept("region"))
        access.region = integer(kReadOnlyRegion);
      else if (accept("field"))
        access.field = integer(Access::kAnyField);
      else if (accept("class"))
        access.typeClass = oneOf<TypeClass>("a type class", kTypeClassNames);
      else if (accept("reads"))
        effects.reads = regions();
      else if (accept("writes"))
        effects.writes = regions();
      else if (accept("required"))
        effects.required = true;
      else if (accept("allocates"))
        effects.allocates = true;
      else
        expected("an attribute");
    } while (accept(","));
    expect("}");
  }

  ExitId parseExit() {
    Exit exit;
    exit.origin = integer(UINT32_MAX);
    exit.values = valueList();
    if (accept("stores"))
      exit.stores = valueList();
    return trace_.addExit(std::move(exit));
  }

  // Returns the name of a phi's next value, which may not be defined yet.
  std::string_view parseOperands(Inst &inst) {
    const std::array operands{&inst.a, &inst.b, &inst.c};
    for (unsigned position = 0; position < infoOf(inst.op).operands && !error_; ++position) {
      if (position > 0)
        expect(",");
      if (position == 1 && inst.op == Op::Phi && peek().starts_with('%'))
        return take();
      if (position > 0 || !hasAddress(inst.op)) {
        *operands[position] = value(impliedType(trace_, inst, position));
        continue;
      }
      expect("[");
      inst.a = value();
      if (accept("+"))
        inst.imm = integer();
      else if (accept("-"))
        inst.imm = -integer();
      expect("]");
    }
    return {};
  }

  void parseDetails(Inst &inst) {
    Call call;
    if (inst.op == Op::Input) {
      inst.imm = inputs_++;
    } else if (inst.op == Op::Const) {
      fail("constants are written where they are used");
    } else if (inst.op == Op::Guard) {
      expect(",");
      inst.imm = integer();
      inst.imm &= error_ ? 0 : maskOf(trace_[inst.a].type);
    } else if (inst.op == Op::Comment) {
      inst.imm = trace_.comments.size();
      trace_.comments.push_back(unescaped(quoted()));
    } else if (inst.op == Op::Jump || inst.op == Op::Restart) {
      trace_.outputs = valueList();
    } else if (inst.op == Op::Call) {
      call.args = valueList();
      call.name = peek() == "\"" ? quoted() : "";
      call.variadic = accept("variadic");
    }
    parseAttributes(inst.access, call.effects);
    if (inst.op == Op::Call) {
      inst.imm = trace_.calls.size();
      trace_.calls.push_back(std::move(call));
    }
    if (inst.op == Op::Exit || accept("exit"))
      inst.exit = parseExit();
  }

  void parseInst() {
    Inst inst;
    const std::string_view name = peek().starts_with('%') ? take() : "";
    if (!name.empty()) {
      if (accept(":"))
        inst.type = oneOf<Type>("a type", kTypeNames);
      expect("=");
    }
    inst.sunk = accept("sunk");
    inst.op = oneOf<Op>("an operation", kOps, &OpInfo::text);
    inst.isVolatile = accept("volatile");
    if (inst.op == Op::Cmp)
      inst.cond = oneOf<Cond>("a condition", kCondNames);
    const std::string_view next = parseOperands(inst);
    parseDetails(inst);
    const Ref ref = trace_.append(inst);
    if (!next.empty())
      forwards_.push_back({ref, next, line_});
    if (!name.empty() && !names_.emplace(name, ref).second)
      fail(std::string(name) + " is defined twice");
  }

  const SymbolResolver &symbols_;
  Trace trace_;
  std::map<std::string_view, Ref> names_;
  std::vector<Forward> forwards_;
  std::string_view rest_;
  unsigned line_ = 0;
  uint32_t inputs_ = 0;
  std::optional<ParseError> error_;
};

} // namespace

std::variant<Trace, ParseError> parse(std::string_view text, const SymbolResolver &symbols) {
  return Parser(symbols).run(text);
}

} // namespace yk::ir
