// The environment variables.
#pragma once

#include "opt/optimise.h"

#include <cstdio>
#include <string>

namespace yk {

enum class LogLevel : uint8_t { Silent, Errors, Warnings, Events, Execution };

struct Options {
  bool enabled = true;
  std::optional<uint32_t> hotThreshold;
  std::optional<uint32_t> sideThreshold;
  uint32_t jobs = 1;
  bool serialise = false;
  opt::Optimisations optimisations = opt::Optimisations::all();
  std::optional<uint32_t> stressSeed;
  uint32_t traceLimit = UINT32_MAX;
  bool verify = false;
  bool perfMap = false;

  LogLevel logLevel = LogLevel::Errors;
  std::FILE *log = stderr;
  bool logAot = false;
  bool logTraceIr = false;
  bool logMachineCode = false;
  std::FILE *irLog = stderr;
  std::string statisticsPath;
  std::string reportPath;

  [[nodiscard]] bool isReporting() const { return !reportPath.empty(); }
  // Whether anything will show a trace's title.
  [[nodiscard]] bool isDescribing() const {
    return logLevel >= LogLevel::Warnings || logAot || logTraceIr || logMachineCode || perfMap ||
           isReporting();
  }
};

// Returns a message that names the first variable with a bad value, or nothing.
std::optional<std::string> readEnvironment(Options &options);

} // namespace yk
