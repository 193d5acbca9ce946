// Turns recordings into installed traces, on background threads or on the caller's.
#pragma once

#include "record/recording.h"

namespace yk {

void compile(Recording recording);
// Recordings that are queued or being compiled.
uint32_t compilerBacklog();
// If the recording that `heat` waits for is still queued, compiles it on this thread.
void compileNow(const Heat &heat);

// No trace is being compiled between these two. Call them without the lock.
void pauseCompiler();
void resumeCompiler();
// In a forked child, in place of resumeCompiler: the threads have gone.
void restartCompiler();
// Drops what is queued, and waits for the threads to end. They start again if needed.
void stopCompiler();

} // namespace yk
