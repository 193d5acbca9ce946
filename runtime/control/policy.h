// When to record, when to stop and when to give up.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace yk {

namespace policy {

inline constexpr uint32_t kHotThreshold = 300;
inline constexpr uint32_t kSideThreshold = 20;
// A waypoint waits longer, so that the loop round it is usually traced first.
inline constexpr uint32_t kWaypointPatience = 4;
// A program with a few hot spots gets their traces at once. A large, flat one would spend more on
// exits than it gains, so each live trace makes the next root wait longer.
inline constexpr uint32_t kVisitsPerLiveTrace = 600;
inline constexpr uint32_t kMaxHotThreshold = 15000;
// A location that a trace jumps to waits no longer than this: each visit leaves and enters traces.
inline constexpr uint32_t kLinkedThreshold = 3000;
// Beyond this many live traces, copies of the same code cost more in compile time, memory and cache
// than they gain: traces are short, and every side trace ends at the next waypoint.
inline constexpr uint32_t kFewTraces = 30;
// A count that takes longer than this to run down starts again.
inline constexpr uint32_t kDecayMilliseconds = 2000;
// Each failure doubles the wait. After this many, the location or exit is left alone.
inline constexpr uint32_t kMaxFailures = 10;
// Recordings of a loop that are thrown away for not coming straight back to it.
inline constexpr uint32_t kLoopRetries = 2;
// A loop gets a further version if, after an exit, this many rounds take one and the same new path.
inline constexpr uint32_t kRutRounds = 8;
inline constexpr uint32_t kMaxLoopVersions = 4;

// Lengths are in log entries: about one for each branch, call and hint.
// A long trace ends at the next control point. A loop may be longer, since it has more to gain.
inline constexpr uint32_t kLongTrace = 1800;
inline constexpr uint32_t kLongLoop = 5000;
inline constexpr uint32_t kFrugalDivisor = 6;   // Of those two, beyond kFewTraces.
inline constexpr uint32_t kMaxInlining = 16000; // After this, calls are no longer inlined.
// With no control point in sight, a trace is cut at this length, or in an inlined function at the
// next.
inline constexpr uint32_t kCutTrace = 10000;
inline constexpr uint32_t kMaxTrace = 24000;
inline constexpr uint32_t kMaxCutDepth = 32; // Of side traces.
// A side trace waits for one more failure of its guard for this many entries.
inline constexpr uint32_t kEntriesPerFailure = 20;
// While this many recordings wait for the compiler, no new root is recorded.
inline constexpr uint32_t kBacklog = 1;
// Beyond this many, the one that has waited longest is dropped.
inline constexpr size_t kMaxQueued = 64;
// Visits between looks at whether a trace has been compiled.
inline constexpr uint32_t kPollInterval = 8;
// An exit that is taken this often while its trace waits in the queue is compiled on the spot.
inline constexpr uint32_t kImpatience = 2000;
inline constexpr uint32_t kMaxInlineDepth = 96;
// Inlined calls of setjmp within each other. An opaque call sets the buffer of each.
inline constexpr uint32_t kMaxCatchers = 3;
// From this depth a waypoint's own trace is called, which is cheaper than a call cut off anywhere.
inline constexpr uint32_t kDeepWaypoint = 56;
// Bytes of locals in one inlined function, and in one trace.
inline constexpr uint32_t kMaxLocals = 2048;
inline constexpr uint32_t kMaxFrameSize = 32 << 10;
// Times round the loops of one call to a yk_unroll function, after which it is called after all.
inline constexpr uint32_t kMaxUnrolled = 64;
// The same for a function of up to this many blocks and no calls, as walks a hash chain.
inline constexpr uint32_t kSmallFunction = 24;
inline constexpr uint32_t kMaxLeafUnrolled = 3;
// How often one waypoint may be inlined within itself.
inline constexpr uint32_t kRecursionUnroll = 1;
// How many frames a trace may return through, beyond the one that it began in.
inline constexpr int kMaxReturnsOut = 2;
// Side traces specialised at one guard, after which its value is left variable.
inline constexpr uint32_t kMaxSpecialisations = 4;
// Each side trace copies what follows it. In a bushy tree, they end at the next waypoint instead.
inline constexpr uint32_t kBushyDepth = 9;
inline constexpr uint32_t kBushySideTraces = 30;
inline constexpr uint32_t kMaxSideTraces = 400;
// Exits that can get no side trace, after which the root is not worth entering.
inline constexpr uint32_t kMaxWastedExits = 20000;
// Nested visits may use this much native stack freely; beyond it they keep this far apart.
inline constexpr size_t kStackAllowance = 192 << 10;
inline constexpr size_t kVisitSpacing = 16 << 10;
inline constexpr size_t kMaxCodeBytes = size_t{16} << 20;

} // namespace policy

// Why a recording did not become a trace.
#define YK_ABORT_REASONS(X)                                                                        \
  X(TooLong, "too-long", "it is beyond a limit on length")                                         \
  X(LeftLoop, "left-loop", "the path left the loop; it is tried again")                            \
  X(NotHotEnough, "not-hot-enough", "it is too long for so few failures; it is tried again")       \
  X(Interrupted, "interrupted", "a longjmp, an exception or an inner recording cut it short")      \
  X(Exception, "exception", "an exception was caught")                                             \
  X(Invalidated, "invalidated", "something that it depends on was invalidated or dropped")         \
  X(FrameTooLarge, "frame-too-large", "its inlined functions need too much stack")                 \
  X(OutOfCodeMemory, "out-of-code-memory", "code memory is full")                                  \
  X(OutOfMemory, "out-of-memory", "the compiler could not allocate memory")                        \
  X(Backlog, "backlog", "the compiler was too far behind; it is tried again")                      \
  X(TraceLimit, "trace-limit", "YKD_TRACE_LIMIT was reached")

enum class AbortReason : uint8_t {
#define YK_REASON(name, text, help) name,
  YK_ABORT_REASONS(YK_REASON)
#undef YK_REASON
};

inline constexpr std::array kAbortReasonNames{
#define YK_REASON(name, text, help) text,
    YK_ABORT_REASONS(YK_REASON)
#undef YK_REASON
};

} // namespace yk
