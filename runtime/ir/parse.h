#pragma once

#include "ir/trace.h"

#include <functional>
#include <variant>

namespace yk::ir {

struct ParseError {
  unsigned line;
  std::string message;
};

// Gives the address that `@name` stands for.
using SymbolResolver = std::function<std::optional<uint64_t>(std::string_view name)>;

// Reads the text form that syntax.h describes, in which a value may have any name. The trace is
// neither verified nor has its live values. The names of its calls point into `text`.
std::variant<Trace, ParseError> parse(std::string_view text, const SymbolResolver &symbols = {});

} // namespace yk::ir
