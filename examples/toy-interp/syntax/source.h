// Program text, and how a place in it is shown to the user.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace toy {

class Source {
public:
  // Drops a byte order mark and turns every line ending into '\n'.
  Source(std::string name, std::string_view text);

  [[nodiscard]] std::string_view text() const { return text_; }

  // "name:line:column". Columns count characters, not bytes.
  [[nodiscard]] std::string position(size_t offset) const;

  // The position and the message, then the source line with a caret under the place.
  [[nodiscard]] std::string diagnostic(size_t offset, std::string_view message) const;

private:
  [[nodiscard]] size_t lineStart(size_t offset) const;

  std::string name_;
  std::string text_;
};

// Thrown for any fault that is found before the program runs.
struct SyntaxError {
  size_t offset;
  std::string message;
};

} // namespace toy
