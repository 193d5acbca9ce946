#include "syntax/source.h"

#include <algorithm>
#include <utility>

namespace toy {
namespace {

// How much of a long line is shown on each side of the caret.
constexpr size_t kContextBytes = 120;

bool startsCharacter(char byte) { return (static_cast<unsigned char>(byte) & 0xc0) != 0x80; }

} // namespace

Source::Source(std::string name, std::string_view text) : name_(std::move(name)) {
  constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
  if (text.starts_with(kByteOrderMark))
    text.remove_prefix(kByteOrderMark.size());
  char previous = 0;
  for (const char byte : text) {
    if (byte != '\n' || previous != '\r')
      text_ += byte == '\r' ? '\n' : byte;
    previous = byte;
  }
}

size_t Source::lineStart(size_t offset) const { return text().substr(0, offset).rfind('\n') + 1; }

std::string Source::position(size_t offset) const {
  const char *begin = text_.data();
  const auto line = std::count(begin, begin + offset, '\n');
  const auto column = std::count_if(begin + lineStart(offset), begin + offset, startsCharacter);
  return name_ + ":" + std::to_string(line + 1) + ":" + std::to_string(column + 1);
}

std::string Source::diagnostic(size_t offset, std::string_view message) const {
  size_t start = std::max(lineStart(offset), offset - std::min(offset, kContextBytes));
  size_t end = std::min({text_.find('\n', offset), text_.size(), offset + kContextBytes});
  while (start < offset && !startsCharacter(text_[start]))
    ++start;
  while (end > offset && !startsCharacter(text_[end]))
    --end;

  std::string result = position(offset) + ": error: ";
  result.append(message).append("\n  ").append(text_, start, end - start).append("\n  ");
  for (const char byte : text().substr(start, offset - start))
    if (startsCharacter(byte))
      result += byte == '\t' ? '\t' : ' ';
  return result + "^\n";
}

} // namespace toy
