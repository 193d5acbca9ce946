// Generates the native code that runs a Body: a format::Twin.
#pragma once

#include "body.h"

namespace yk::pass {

Function *emitTwin(const Body &body, Function &source);

} // namespace yk::pass
