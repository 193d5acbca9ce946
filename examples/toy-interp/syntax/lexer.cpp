#include "syntax/lexer.h"

#include "syntax/source.h"

#include <array>

namespace toy {
namespace {

constexpr std::array kKeywords = {"and",     "break", "catch", "class", "continue", "else",
                                  "extends", "false", "fn",    "for",   "if",       "in",
                                  "let",     "nil",   "not",   "or",    "self",     "return",
                                  "super",   "true",  "throw", "try",   "while"};

// Longest first, so that the first match is the right one.
constexpr std::array kPunctuation = {
    "<<=", ">>=", "//=", "==", "!=", "<=", ">=", "<<", ">>", "//", "+=", "-=", "*=", "/=", "%=",
    "&=",  "|=",  "^=",  "=>", "..", "+",  "-",  "*",  "/",  "%",  "&",  "|",  "^",  "~",  "<",
    ">",   "=",   "(",   ")",  "[",  "]",  "{",  "}",  ",",  ";",  ":",  ".",  "?"};

bool isDigit(char c) { return c >= '0' && c <= '9'; }
bool isHexDigit(char c) { return isDigit(c) || (c >= 'a' && c <= 'f') || (c >= 'A' && c <= 'F'); }
bool continuesDecimal(char c) { return isDigit(c) || c == '_'; }
bool continuesHex(char c) { return isHexDigit(c) || c == '_'; }

// Names may use other alphabets. The UTF-8 lead bytes that are left out begin the non-breaking
// spaces, curly quotes and dashes that come with pasted text, which must not hide inside a name.
bool startsName(char c) {
  const auto byte = static_cast<unsigned char>(c);
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' ||
         (byte >= 0xc3 && byte < 0xef && byte != 0xe2);
}

bool continuesName(char c) {
  return startsName(c) || isDigit(c) || (static_cast<unsigned char>(c) & 0xc0) == 0x80;
}

} // namespace

Token Lexer::next() {
  skipBlanks();
  if (position_ == text_.size())
    return {TokenKind::End, position_, ""};
  if (startsName(peek()))
    return word();
  if (isDigit(peek()))
    return number();
  return peek() == '"' ? string() : punctuation();
}

std::string Lexer::takeWhile(bool (*belongs)(char)) {
  const size_t start = position_;
  while (position_ < text_.size() && belongs(peek()))
    ++position_;
  return std::string(text_.substr(start, position_ - start));
}

void Lexer::skipBlanks() {
  for (;;) {
    takeWhile([](char c) { return c == ' ' || c == '\t' || c == '\n' || c == '\f'; });
    if (peek() != '#')
      return;
    takeWhile([](char c) { return c != '\n'; });
  }
}

Token Lexer::word() {
  Token token{TokenKind::Name, position_, takeWhile(continuesName)};
  for (const char *keyword : kKeywords)
    if (token.text == keyword)
      token.kind = TokenKind::Reserved;
  return token;
}

Token Lexer::number() {
  Token token{TokenKind::Integer, position_, ""};
  const auto takePart = [&](size_t prefixLength, TokenKind kind, bool (*belongs)(char)) {
    token.kind = kind;
    token.text += text_.substr(position_, prefixLength);
    position_ += prefixLength;
    token.text += takeWhile(belongs);
  };
  if (peek() == '0' && peek(1) == 'x' && isHexDigit(peek(2))) {
    takePart(2, TokenKind::Integer, continuesHex);
  } else {
    takePart(0, TokenKind::Integer, continuesDecimal);
    if (peek() == '.' && isDigit(peek(1)))
      takePart(1, TokenKind::Float, continuesDecimal);
    const size_t marker = peek(1) == '+' || peek(1) == '-' ? 2 : 1;
    if ((peek() == 'e' || peek() == 'E') && isDigit(peek(marker)))
      takePart(marker, TokenKind::Float, isDigit);
  }
  if (continuesName(peek()))
    throw SyntaxError{token.offset, "malformed number"};
  std::erase(token.text, '_');
  return token;
}

Token Lexer::string() {
  Token token{TokenKind::String, position_++, ""};
  while (peek() != '"') {
    if (position_ == text_.size() || peek() == '\n')
      throw SyntaxError{token.offset, "this string has no closing quote on its line"};
    token.text += peek() == '\\' ? escape() : text_[position_++];
  }
  ++position_;
  return token;
}

char Lexer::escape() {
  constexpr std::string_view kLetters = "nrt\\\"";
  constexpr std::string_view kMeanings = "\n\r\t\\\"";
  if (const size_t index = kLetters.find(peek(1)); index != std::string_view::npos) {
    position_ += 2;
    return kMeanings[index];
  }
  if (peek(1) != 'x' || !isHexDigit(peek(2)) || !isHexDigit(peek(3)))
    throw SyntaxError{position_, R"(unknown escape; use \n, \r, \t, \\, \" or \xHH)"};
  const std::string digits{peek(2), peek(3)};
  position_ += 4;
  return static_cast<char>(std::stoi(digits, nullptr, 16));
}

Token Lexer::punctuation() {
  const size_t start = position_;
  for (const std::string_view candidate : kPunctuation) {
    if (text_.substr(start).starts_with(candidate)) {
      position_ += candidate.size();
      return {TokenKind::Reserved, start, std::string(candidate)};
    }
  }
  if (peek() > ' ' && peek() <= '~')
    throw SyntaxError{start, std::string("unexpected character '") + peek() + "'"};
  throw SyntaxError{start, "unexpected character: a non-breaking space, a curly quote, a control "
                           "code, or text that is not UTF-8"};
}

} // namespace toy
