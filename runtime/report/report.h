// YKD_REPORT: gathers what tools/yk-report needs, and writes it as JSON.
#pragma once

#include "control/policy.h"
#include "control/traces.h"
#include "report/notes.h"

namespace yk::report {

void start();

// These need the lock. The report keeps each trace, so its code memory is never reused.
void addTrace(std::shared_ptr<CompiledTrace> trace, Notes notes);
void addAbort(AbortReason reason, const std::string &where);

void write();

} // namespace yk::report
