// A trace: straight-line SSA code in a flat array, with exits and at most one loop.
#pragma once

#include "ir/ops.h"

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace yk::ir {

// The index of an instruction, and the name of its value.
enum class Ref : uint32_t { None = 0xffffffff };
enum class ExitId : uint32_t { None = 0xffffffff };

constexpr uint32_t indexOf(Ref ref) { return static_cast<uint32_t>(ref); }
constexpr uint32_t indexOf(ExitId exit) { return static_cast<uint32_t>(exit); }

struct Inst {
  Op op = Op::Nop;
  Type type = Type::Void; // Of the result.
  Cond cond = Cond::Eq;
  bool isVolatile : 1 = false; // Load, Store: happens exactly as written.
  // Not run in line. An exit that needs it runs it, on its operands' values at that time: a pure
  // operation, a store, or a call to an allocator. Only exits and other sunk instructions use it.
  bool sunk : 1 = false;
  Ref a = Ref::None;
  Ref b = Ref::None;
  Ref c = Ref::None;
  ExitId exit = ExitId::None; // No two instructions share one.
  Access access{};
  int64_t imm = 0;
};

// A set of regions, one bit each. Any set but the empty one overlaps kAnyRegion.
using Regions = uint64_t;
inline constexpr Regions kAllRegions = ~Regions{0};
constexpr Regions regionsOf(uint8_t region) {
  return region == kAnyRegion ? kAllRegions : Regions{1} << region;
}

// What an instruction does beyond giving its value.
struct Effects {
  Regions reads = 0;
  Regions writes = 0;
  bool required = false;  // Stays even if its value is unused and it writes nothing.
  bool allocates = false; // Its value is new memory.

  static constexpr Effects unknown() { return {kAllRegions, kAllRegions, true, false}; }
  [[nodiscard]] bool isRemovable() const { return writes == 0 && !required; }
};

// A call in the C convention. Arguments are I32, I64, F32 or F64, in any number. Only the low bits
// of a narrow result are trusted.
struct Call {
  std::vector<Ref> args;
  Effects effects;
  bool variadic = false;
  std::string_view name; // For logs; outlives the trace.
};

// The state that the interpreter needs where a trace is left.
struct Exit {
  std::vector<Ref> values;
  std::vector<Ref> stores; // Sunk stores to make first. They do not overlap each other.
  // The values, neither constant nor sunk, that the two lists above depend on, in ascending order.
  // computeLiveValues fills it in; it is all that the back end looks at.
  std::vector<Ref> live;
  uint32_t origin = 0; // Says to the trace's builder what `values` mean. Copies keep it.
};

// Restart and Jump pass at most this many values, all I64.
inline constexpr size_t kMaxOutputs = 8;

struct Trace {
  std::vector<Inst> insts; // Inputs come first, in order; one terminator comes last.
  std::vector<Exit> exits; // Some may be unused.
  std::vector<Call> calls;
  std::vector<Ref> outputs;
  std::vector<std::string> comments;
  uint32_t frameSize = 0; // Bytes below FrameBase that are taken. Spill slots go below them.
  bool isFolded = false;  // It was simplified as it was built.

  Inst &operator[](Ref ref) { return insts[indexOf(ref)]; }
  const Inst &operator[](Ref ref) const { return insts[indexOf(ref)]; }
  Exit &operator[](ExitId exit) { return exits[indexOf(exit)]; }
  const Exit &operator[](ExitId exit) const { return exits[indexOf(exit)]; }

  [[nodiscard]] Ref end() const { return static_cast<Ref>(insts.size()); }
  [[nodiscard]] bool isConst(Ref ref) const { return (*this)[ref].op == Op::Const; }
  [[nodiscard]] Call &callOf(const Inst &inst) { return calls[inst.imm]; }
  [[nodiscard]] const Call &callOf(const Inst &inst) const { return calls[inst.imm]; }

  Ref append(const Inst &inst) {
    insts.push_back(inst);
    return static_cast<Ref>(insts.size() - 1);
  }
  ExitId addExit(Exit exit) {
    exits.push_back(std::move(exit));
    return static_cast<ExitId>(exits.size() - 1);
  }
};

// Visits each value that `inst` uses in line: its operands, a call's arguments and a terminator's
// outputs, but not its exit. Works on const and mutable traces.
template <class TraceType, class InstType, class Visit>
void forEachOperand(TraceType &trace, InstType &inst, Visit visit) {
  const unsigned count = infoOf(inst.op).operands;
  if (count > 0)
    visit(inst.a);
  if (count > 1)
    visit(inst.b);
  if (count > 2)
    visit(inst.c);
  if (inst.op == Op::Call)
    for (auto &arg : trace.callOf(inst).args)
      visit(arg);
  if (inst.op == Op::Jump || inst.op == Op::Restart)
    for (auto &output : trace.outputs)
      visit(output);
}

// The one answer to what an instruction reads and writes.
Effects effectsOf(const Trace &trace, const Inst &inst);

// Fills in `live` for each exit that an instruction takes.
void computeLiveValues(Trace &trace);

// The value of a pure instruction, or nothing if it would trap. `operandType` is that of `inst.a`.
std::optional<uint64_t> evaluatePure(const Inst &inst, Type operandType, uint64_t a, uint64_t b,
                                     uint64_t c);

} // namespace yk::ir
