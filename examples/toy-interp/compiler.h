// Turns resolved syntax into nodes.
#pragma once

#include "syntax/syntax.h"
#include "vm/calls.h"

#include <map>

namespace toy {

// A program, and what must survive if it is compiled again.
struct Unit {
  Program program;
  bool isLibrary = false; // Its use of the built-ins is not affected by what others redefine.
  std::map<const Syntax *, Function *> functions;
};

// Returns the main function. A primitive such as `+` or `sqrt` becomes a node of its own unless
// some program assigns its global. Compiling a unit again gives its functions new bodies.
const Function *compile(Unit &unit);

} // namespace toy
