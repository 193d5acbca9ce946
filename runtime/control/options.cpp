#include "control/options.h"

#include <charconv>
#include <cstdlib>
#include <fcntl.h>

namespace yk {

namespace {

using Text = std::string_view;

bool parseNumber(Text text, uint32_t &number, uint32_t low = 0, uint32_t high = UINT32_MAX) {
  const char *end = std::to_address(text.end());
  const auto [stop, error] = std::from_chars(std::to_address(text.begin()), end, number);
  return error == std::errc() && stop == end && number >= low && number <= high;
}

bool parseFlag(Text text, bool &flag) {
  flag = text == "1";
  return flag || text == "0";
}

template <class Accept> bool parseList(Text text, Accept accept) {
  for (size_t comma = text.find(','); comma != Text::npos; comma = text.find(',')) {
    if (!accept(text.substr(0, comma)))
      return false;
    text.remove_prefix(comma + 1);
  }
  return accept(text);
}

// Takes "path:" off the front of `text`, if it is there, and opens that file.
bool parseDestination(Text &text, std::FILE *&file) {
  const size_t colon = text.rfind(':');
  if (colon == Text::npos)
    return true;
  const std::string path(text.substr(0, colon));
  text.remove_prefix(colon + 1);
  std::FILE *opened = path == "-" ? stderr : std::fopen(path.c_str(), "we");
  // Both logs may name one file.
  if (opened != nullptr && opened != stderr)
    fcntl(fileno(opened), F_SETFL, O_APPEND);
  file = opened != nullptr ? opened : file;
  return opened != nullptr;
}

bool parseLog(Text text, Options &options) {
  uint32_t level = 0;
  const bool valid = parseDestination(text, options.log) &&
                     parseNumber(text, level, 0, static_cast<uint32_t>(LogLevel::Execution));
  options.logLevel = static_cast<LogLevel>(valid ? level : 0);
  return valid;
}

bool parseIrLog(Text text, Options &options) {
  return parseDestination(text, options.irLog) && parseList(text, [&](Text stage) {
           options.logAot |= stage == "aot";
           options.logTraceIr |= stage == "hir";
           options.logMachineCode |= stage == "jit-asm";
           return stage == "aot" || stage == "hir" || stage == "jit-asm";
         });
}

bool parseOutput(Text text, std::string &path) {
  path = text;
  if (text == "-")
    return true;
  // The program may change directory before it exits.
  std::FILE *file = std::fopen(path.c_str(), "ae");
  if (file == nullptr)
    return false;
  std::fclose(file);
  if (char *absolute = realpath(path.c_str(), nullptr)) {
    path = absolute;
    std::free(absolute);
  }
  return true;
}

bool parseOptimise(Text text, Options &options) {
  uint32_t level = 0;
  if (!parseNumber(text, level))
    return false;
  if (level == 0)
    options.optimisations = opt::Optimisations::none();
  return true;
}

bool parseDisabled(Text text, Options &options) {
  return parseList(text, [&](Text name) {
    const auto optimisation = opt::Optimisations::named(name);
    if (optimisation)
      options.optimisations = options.optimisations.without(*optimisation);
    return optimisation.has_value();
  });
}

struct Variable {
  const char *name;
  const char *expected;
  bool (*parse)(Text text, Options &options);
};

constexpr const char *kCount = "a whole number from 0 to 4294967295";
constexpr const char *kOutput = "a writable path, or - for standard error";
#define YK_OPTIMISATION(name, text, help) " " text
constexpr const char *kOptimisationList =
    "a comma-separated list of:" YK_OPTIMISATIONS(YK_OPTIMISATION);
#undef YK_OPTIMISATION

constexpr std::array kVariables{
    Variable{"YK_JITC", "none or j2",
             [](Text text, Options &o) {
               o.enabled = text != "none";
               return text == "none" || text == "j2";
             }},
    Variable{"YK_HOT_THRESHOLD", kCount,
             [](Text text, Options &o) { return parseNumber(text, o.hotThreshold.emplace()); }},
    Variable{"YK_SIDETRACE_THRESHOLD", kCount,
             [](Text text, Options &o) { return parseNumber(text, o.sideThreshold.emplace()); }},
    Variable{"YK_JOBS", "a whole number from 1 to 256",
             [](Text text, Options &o) { return parseNumber(text, o.jobs, 1, 256); }},
    Variable{"YKD_SERIALISE_COMPILATION", "0 or 1",
             [](Text text, Options &o) { return parseFlag(text, o.serialise); }},
    Variable{"YKD_OPT", "0 for off, or a higher whole number for on", parseOptimise},
    Variable{"YKD_DISABLE", kOptimisationList, parseDisabled},
    Variable{"YKD_STRESS_GUARDS", kCount,
             [](Text text, Options &o) { return parseNumber(text, o.stressSeed.emplace()); }},
    Variable{"YKD_TRACE_LIMIT", kCount,
             [](Text text, Options &o) { return parseNumber(text, o.traceLimit); }},
    Variable{"YKD_VERIFY", "0 or 1",
             [](Text text, Options &o) { return parseFlag(text, o.verify); }},
    Variable{"YKD_TPROF", "0 or 1",
             [](Text text, Options &o) { return parseFlag(text, o.perfMap); }},
    Variable{"YKD_LOG", "[path:]level, with a writable path and a level from 0 to 4", parseLog},
    Variable{"YKD_LOG_IR", "[path:]stages, with a writable path and any of aot,hir,jit-asm",
             parseIrLog},
    Variable{"YKD_LOG_STATS", kOutput,
             [](Text text, Options &o) { return parseOutput(text, o.statisticsPath); }},
    Variable{"YKD_REPORT", kOutput,
             [](Text text, Options &o) { return parseOutput(text, o.reportPath); }},
};

} // namespace

std::optional<std::string> readEnvironment(Options &options) {
  for (const Variable &variable : kVariables) {
    const char *value = secure_getenv(variable.name);
    if (value != nullptr && *value != '\0' && !variable.parse(value, options))
      return std::string(variable.name) + " is '" + value + "', but must be " + variable.expected;
  }
  return std::nullopt;
}

} // namespace yk
