// What the rest of the runtime sees of the machine: compiling a trace, and entering and leaving it.
//
// All traces that one enter() reaches share one native frame, based at FrameBase. A root trace
// receives its inputs in fixed registers; a side trace takes over its parent's registers and slots.
#pragma once

#include "ir/trace.h"

#include <atomic>
#include <memory>
#include <span>
#include <string>

namespace yk::x64 {

// Bytes below FrameBase that enter() uses. A root trace's frameSize is at least this.
inline constexpr uint32_t kEntryFrameSize = 48;

// Where a value is when an exit is taken.
struct Location {
  enum class Kind : uint8_t { Gpr, Xmm, Frame, FrameBase };
  Kind kind : 2;
  int32_t index : 30; // A register's number, or an offset from FrameBase.
};

// What ir::Op::Jump goes through: a root trace's entry, or leaveCode().
struct Cell {
  std::atomic<const void *> code;
};

// Loads ir::kMaxOutputs inputs from `values` and jumps through `cell`. When a trace jumps through a
// cell that holds leaveCode(), stores the outputs in `values` and returns that cell. When a trace
// takes an exit, returns what the exit handler returns.
Cell *enter(uint64_t *values, Cell *cell) asm("yk_x64_enter");
extern const std::byte kLeaveCode asm("yk_x64_leave");
constexpr const void *leaveCode() { return &kLeaveCode; }

// The registers as an exit found them.
struct MachineState {
  std::array<uint64_t, 16> gprs;
  std::array<uint64_t, 16> xmms;

  void read(std::span<const Location> locations, std::span<uint64_t> values) const;
  [[nodiscard]] uint64_t frameBase() const;
  [[nodiscard]] uint64_t *enteredWith() const; // The `values` passed to enter().
};

// Is called below the trace's frame, which stays in place, with no return address in the trace's
// code. It may longjmp or throw. `exception` is the _Unwind_Exception that a call's exit caught, or
// null.
using ExitHandler = Cell *(*)(void *owner, ir::ExitId exit, const MachineState &state,
                              void *exception);

// Prepares to run traces, once. Returns why this machine cannot, or nothing.
std::optional<std::string> initialise(ExitHandler handler);

// fmod, several times as fast as glibc's, which takes a step for each bit of the quotient.
double quickFmod(double x, double y);

// Bytes of code memory in use.
size_t codeBytes();

// To be called from pthread_atfork handlers, while no thread compiles or patches: the child gets
// its own copy of the code.
void prepareFork();
void afterForkInParent();
void afterForkInChild();

// A compiled trace. Destroying it frees its code. Other threads may run it while it is patched.
class Code {
public:
  virtual ~Code() = default;

  [[nodiscard]] virtual const void *entry() const = 0;
  [[nodiscard]] virtual std::span<const std::byte> bytes() const = 0; // Code, stubs and constants.
  // Bytes below FrameBase that a side trace of this one must leave alone.
  [[nodiscard]] virtual uint32_t frameSize() const = 0;
  // One for each of the exit's `live` values.
  [[nodiscard]] virtual std::span<const Location> locations(ir::ExitId exit) const = 0;
  // Sends a Guard's or an Exit's exit straight to `side`, or to the handler again if it is null.
  virtual void link(ir::ExitId exit, const Code *side) = 0;
  // Makes each CheckValid take its exit from now on.
  virtual void invalidate() = 0;
  [[nodiscard]] virtual std::string disassemble() const = 0;
};

struct CompileRequest {
  const ir::Trace &trace; // With its live values computed.
  void *owner;            // Handed to the exit handler.
  // For a side trace, where its parent left each input. A root trace's inputs are all I64.
  std::optional<std::span<const Location>> inputs;
};

// Null if code memory has run out. Any thread may call it.
std::unique_ptr<Code> compile(const CompileRequest &request);

} // namespace yk::x64
