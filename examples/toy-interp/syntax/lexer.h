// Splits program text into tokens.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace toy {

// Reserved covers keywords, operators and punctuation, which are told apart by their text.
enum class TokenKind : uint8_t { Name, Reserved, Integer, Float, String, End };

struct Token {
  TokenKind kind = TokenKind::End;
  size_t offset = 0;
  std::string text; // A string's escapes are decoded, and a number has no underscores.
};

class Lexer {
public:
  explicit Lexer(std::string_view text) : text_(text) {}

  // Throws SyntaxError.
  Token next();

private:
  [[nodiscard]] char peek(size_t ahead = 0) const {
    return position_ + ahead < text_.size() ? text_[position_ + ahead] : '\0';
  }
  std::string takeWhile(bool (*belongs)(char));
  void skipBlanks();
  Token word();
  Token number();
  Token string();
  Token punctuation();
  char escape();

  std::string_view text_;
  size_t position_ = 0;
};

} // namespace toy
