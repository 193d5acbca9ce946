// Runs programs, one after another, with the same globals.
#pragma once

#include "vm/value.h"

#include <span>
#include <string>

namespace toy {

// Call it once, before anything else here. `arguments` become the global `args`.
void startInterpreter(std::span<char *const> arguments, bool stressesCollector);

// True if the text is a program that has been cut short, so that the prompt should read on.
bool isIncomplete(std::string_view text);

// Runs a program and says whether it succeeded. An error is reported on standard error. With
// `showsResult`, a final expression's value is printed unless it is nil. `exit` throws Exit.
bool run(const std::string &name, std::string_view text, bool showsResult = false);

} // namespace toy
