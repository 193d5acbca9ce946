#pragma once

#include "record/recording.h"

namespace yk {

// Builds, optimises, generates code and installs it. Call it without the lock.
void compileTrace(const Recording &recording);

} // namespace yk
