#pragma once

#include "ir/parse.h"
#include "ir/verify.h"

#include <map>
#include <stdexcept>

namespace yk {

using Symbols = std::map<std::string_view, const void *>;

// A verified trace with its live values. Throws if the text is wrong.
inline ir::Trace traceFrom(std::string_view text, const Symbols &symbols = {}) {
  auto parsed = ir::parse(
      text, [&](std::string_view name) { return reinterpret_cast<uint64_t>(symbols.at(name)); });
  if (const auto *error = std::get_if<ir::ParseError>(&parsed))
    throw std::invalid_argument(error->message);
  auto &trace = std::get<ir::Trace>(parsed);
  if (const std::optional<std::string> problem = ir::verify(trace))
    throw std::invalid_argument(*problem);
  ir::computeLiveValues(trace);
  return std::move(trace);
}

} // namespace yk
