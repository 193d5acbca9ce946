#include "vm/text.h"

#include "vm/bigint.h"
#include "vm/calls.h"
#include "vm/dictionary.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <vector>

namespace toy {
namespace {

constexpr size_t kMaxShownDepth = 100;
constexpr size_t kMaxTextBytes = size_t{1} << 28;
constexpr int kMaxWidth = 999;
constexpr int kDefaultPrecision = 6;

template <class... Style> std::string floatToText(double number, Style... style) {
  if (std::isnan(number))
    return "nan"; // Its sign is an accident of the order of operands.
  std::array<char, size_t{2} * kMaxWidth> buffer;
  char *start = buffer.data();
  return {start, std::to_chars(start, start + buffer.size(), number, style...).ptr};
}

class Printer {
public:
  std::string text;

  void value(Value shown) {
    checkTextSize(text);
    if (isInteger(shown))
      text += integerToText(shown, 10);
    else if (isFloat(shown))
      number(toDouble(shown));
    else if (hasTag(shown, Tag::Array) || is(shown, Kind::Dictionary))
      container(shown);
    else if (is(shown, Kind::String))
      quoted(textOf(shown), false);
    else if (is(shown, Kind::Bytes))
      quoted(textOf(shown), true);
    else if (shown == Value::True || shown == Value::False)
      text += shown == Value::True ? "true" : "false";
    else if (shown == Value::Nil)
      text += "nil";
    else if (is(shown, Kind::Class))
      text.append("<class ").append(as<Shape>(shown)->name).append(">");
    else
      text.append("<").append(typeName(shown)).append(">");
  }

private:
  void number(double shown) {
    const std::string digits = floatToText(shown);
    text += digits;
    if (digits.find_first_not_of("-0123456789") == std::string::npos)
      text += ".0";
  }

  void quoted(std::string_view content, bool isBytes) {
    constexpr std::string_view kSpecial = "\n\r\t\\\"";
    constexpr std::string_view kHex = "0123456789abcdef";
    text += isBytes ? "bytes(\"" : "\"";
    for (const char c : content) {
      const auto byte = static_cast<unsigned char>(c);
      if (const size_t index = kSpecial.find(c); index != std::string_view::npos)
        text += {'\\', "nrt\\\""[index]};
      else if (byte < ' ' || byte == 0x7f || (isBytes && byte > 0x7f))
        text += {'\\', 'x', kHex[byte / 16], kHex[byte % 16]};
      else
        text += c;
    }
    text += isBytes ? "\")" : "\"";
  }

  void container(Value shown) {
    if (open_.size() == kMaxShownDepth || std::ranges::find(open_, shown) != open_.end()) {
      text += "...";
      return;
    }
    open_.push_back(shown);
    const bool isArray = hasTag(shown, Tag::Array);
    const Array *items = asArray(isArray ? shown : keysOf(as<Dictionary>(shown)));
    text += isArray ? '[' : '{';
    for (int64_t i = 0; i < items->length; ++i) {
      text += i == 0 ? "" : ", ";
      value(element(items, i));
      if (!isArray) {
        text += ": ";
        value(*findEntry(as<Dictionary>(shown), element(items, i)));
      }
    }
    text += isArray ? ']' : '}';
    open_.pop_back();
  }

  std::vector<Value> open_; // The containers being shown, so that a cycle ends.
};

struct Directive {
  bool alignsLeft = false;
  bool padsWithZeros = false;
  int width = 0;
  int precision = kDefaultPrecision;
  char letter = 0;
};

bool take(std::string_view &pattern, char wanted) {
  const bool found = pattern.starts_with(wanted);
  pattern.remove_prefix(found ? 1 : 0);
  return found;
}

int takeNumber(std::string_view &pattern) {
  int number = 0;
  for (; !pattern.empty() && pattern[0] >= '0' && pattern[0] <= '9'; pattern.remove_prefix(1)) {
    number = (number * 10) + (pattern[0] - '0');
    if (number > kMaxWidth)
      fail({"format: a width or a precision may be at most 999"});
  }
  return number;
}

Directive takeDirective(std::string_view &pattern) {
  Directive directive{take(pattern, '-'), take(pattern, '0'), takeNumber(pattern)};
  if (take(pattern, '.'))
    directive.precision = takeNumber(pattern);
  for (const char letter : std::string_view("sdxfeg")) {
    directive.letter = letter;
    if (take(pattern, letter))
      return directive;
  }
  fail({"format: expected s, d, x, f, e, g or % after %"});
}

std::string convert(const Directive &directive, Value value) {
  const char letter = directive.letter;
  if (letter == 's')
    return display(value);
  if ((letter == 'd' || letter == 'x') ? !isInteger(value) : !isNumber(value))
    fail({"format: %", {&letter, 1}, " cannot show ", typeName(value)});
  if (letter == 'd' || letter == 'x')
    return integerToText(value, letter == 'd' ? 10 : 16);
  using enum std::chars_format;
  const std::chars_format notFixed = letter == 'e' ? scientific : general;
  return floatToText(toDouble(value), letter == 'f' ? fixed : notFixed, directive.precision);
}

std::string padded(const Directive &directive, std::string text) {
  const auto characters = std::ranges::count_if(text, [](char c) { return (c & 0xc0) != 0x80; });
  const size_t missing = std::max<int64_t>(directive.width - characters, 0);
  if (directive.alignsLeft)
    text.append(missing, ' ');
  else if (directive.padsWithZeros)
    text.insert(text.starts_with('-') ? 1 : 0, missing, '0');
  else
    text.insert(0, missing, ' ');
  return text;
}

} // namespace

void checkTextSize(const std::string &text) {
  if (text.size() > kMaxTextBytes)
    fail({"the text is too long"});
}

std::string represent(Value value) {
  Printer printer;
  printer.value(value);
  return printer.text;
}

std::string display(Value value) {
  return is(value, Kind::String) ? std::string(textOf(value)) : represent(value);
}

std::string format(std::string_view pattern, std::span<const Value> arguments) {
  std::string result;
  size_t used = 0;
  while (!pattern.empty()) {
    if (!take(pattern, '%')) {
      result += pattern[0];
      pattern.remove_prefix(1);
    } else if (take(pattern, '%')) {
      result += '%';
    } else {
      const Directive directive = takeDirective(pattern);
      if (used == arguments.size())
        fail({"format: too few arguments"});
      result += padded(directive, convert(directive, arguments[used++]));
    }
  }
  if (used != arguments.size())
    fail({"format: too many arguments"});
  return result;
}

} // namespace toy
