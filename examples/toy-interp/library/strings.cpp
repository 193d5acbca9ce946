// Strings, which are bytes that usually hold UTF-8.
#include "library/library.h"

#include "vm/text.h"

namespace toy {
namespace {

Value str(Frame frame, int /*count*/) { return newString(display(slot(frame, 1))); }

Value text(Frame frame, int /*count*/) { return newString(dataArgument(frame, 1)); }

Value formatted(Frame frame, int count) {
  return newString(format(stringArgument(frame, 1), {frame + 2, frame + count + 1}));
}

Value chr(Frame frame, int /*count*/) {
  const auto byte = static_cast<char>(countArgument(frame, 1, UINT8_MAX));
  return newString({&byte, 1});
}

Value ord(Frame frame, int /*count*/) {
  const std::string_view string = stringArgument(frame, 1);
  if (string.size() != 1)
    fail({"ord needs a string of one byte"});
  return fromInt(static_cast<uint8_t>(string[0]));
}

Value find(Frame frame, int count) {
  const std::string_view string = stringArgument(frame, 1);
  const std::string_view wanted = stringArgument(frame, 2);
  const size_t position = string.find(wanted, count == 3 ? countArgument(frame, 3) : 0);
  return position == std::string_view::npos ? Value::Nil : fromInt(static_cast<int64_t>(position));
}

Value split(Frame frame, int /*count*/) {
  std::string_view rest = stringArgument(frame, 1);
  const std::string_view separator = stringArgument(frame, 2);
  if (separator.empty())
    fail({"the separator is empty"});
  const Value parts = newFilledArray(0, Value::Nil);
  for (;;) {
    const size_t end = rest.find(separator);
    push(asArray(parts), newString(rest.substr(0, end)));
    if (end == std::string_view::npos)
      return parts;
    rest.remove_prefix(end + separator.size());
  }
}

Value join(Frame frame, int /*count*/) {
  const Array *parts = arrayArgument(frame, 1);
  const std::string_view separator = stringArgument(frame, 2);
  std::string result;
  for (int64_t i = 0; i < parts->length; ++i) {
    result.append(i == 0 ? "" : separator).append(display(element(parts, i)));
    checkTextSize(result);
  }
  return newString(result);
}

Value trim(Frame frame, int /*count*/) {
  constexpr std::string_view kBlanks = " \t\r\n";
  std::string_view string = stringArgument(frame, 1);
  string = string.substr(0, string.find_last_not_of(kBlanks) + 1);
  return newString(string.empty() ? string : string.substr(string.find_first_not_of(kBlanks)));
}

// Maps the 26 ASCII letters that start at kFrom to those that start at kTo.
template <char kFrom, char kTo> Value changeCase(Frame frame, int /*count*/) {
  std::string string(stringArgument(frame, 1));
  for (char &c : string)
    if (c >= kFrom && c <= kFrom + ('z' - 'a'))
      c = static_cast<char>(c - kFrom + kTo);
  return newString(string);
}

} // namespace

void defineTextLibrary() {
  define("str", 1, 1, outlined<str>);
  define("text", 1, 1, outlined<text>);
  define("format", 1, kAnyNumber, outlined<formatted>);
  define("chr", 1, 1, outlined<chr>);
  define("ord", 1, 1, ord);
  define("find", 2, 3, outlined<find>);
  define("split", 2, 2, outlined<split>);
  define("join", 2, 2, outlined<join>);
  define("trim", 1, 1, outlined<trim>);
  define("upper", 1, 1, outlined<changeCase<'a', 'A'>>);
  define("lower", 1, 1, outlined<changeCase<'A', 'a'>>);
}

} // namespace toy
