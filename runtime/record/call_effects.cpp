// Infers what a call may read and write from the IR of the callee and of all that it calls.
#include "record/program.h"

#include <bit>
#include <mutex>

namespace yk {

using format::Instruction;
using format::Kind;
using format::Operand;

namespace {

constexpr CallSummary kAnything{
    .effects = ir::Effects::unknown(), .mayThrow = true, .mayInvalidate = true};
constexpr unsigned kMaxDepth = 32;

std::mutex summaryMutex;

CallSummary declaredSummary(const Instruction &call) {
  const auto has = [&](uint16_t flag) { return (call.flags & flag) != 0; };
  const bool writesAnything = !has(format::kWritesNothing | format::kWritesOnlyArguments);
  if (!has(format::kAlwaysReturns) || writesAnything)
    return kAnything;
  CallSummary summary;
  if (!has(format::kReadsNothing)) {
    // What is freed may span regions.
    if (has(format::kReadsOnlyArguments) && !has(format::kHasHiddenEffect))
      summary.readsParameters = ~uint64_t{0};
    else
      summary.effects.reads = ir::kAllRegions;
  }
  if (!has(format::kWritesNothing))
    summary.writesParameters = ~uint64_t{0};
  if (has(format::kWritesErrno))
    summary.effects.writes = ir::regionsOf(ir::kErrnoRegion);
  summary.effects.required = has(format::kHasHiddenEffect);
  return summary;
}

class Summariser {
public:
  Summariser(const Function &function, unsigned depth) : function_(function), depth_(depth) {}

  static CallSummary ofCall(const Instruction &call, const Function *callee, unsigned depth) {
    if ((call.flags & format::kCallAllocator) != 0 ||
        (callee != nullptr && callee->has(format::kAllocator)))
      return {.effects = {.allocates = true}};
    CallSummary summary = declaredSummary(call);
    if (callee != nullptr && summary.mayInvalidate && depth < kMaxDepth) {
      if (!callee->summary) {
        callee->summary = kAnything; // What a recursive call sees.
        callee->summary = Summariser(*callee, depth + 1).run();
      }
      summary = callee->summary.value_or(kAnything);
    }
    // A wrapper that may collect or fail keeps its other effects, and need not return new memory.
    if ((call.flags & format::kReturnsNew) != 0 && !summary.mayInvalidate &&
        summary.effects.writes != ir::kAllRegions && summary.effects.reads != ir::kAllRegions &&
        summary.readsParameters == 0) {
      summary.effects.allocates = true;
      summary.effects.required = true;
    }
    return summary;
  }

private:
  CallSummary run() {
    if (function_.has(format::kHasControlPoint))
      return kAnything;
    for (uint32_t block = 0; block < function_.ir().blocks.count; ++block) {
      // Whoever catches an error may read anything, but the trace does not go on.
      if ((function_.block(block).flags & format::kCannotReturn) != 0) {
        addFailure(block);
        continue;
      }
      for (const Instruction &instruction : function_.instructions(block))
        add(instruction);
      if (summary_.mayInvalidate)
        return kAnything;
    }
    return summary_;
  }

  void addFailure(uint32_t block) {
    if (function_.terminator(block).kind == Kind::Unreachable)
      return;
    summary_.effects.reads = ir::kAllRegions;
    summary_.effects.required = true;
    summary_.mayThrow = true;
  }

  void add(const Instruction &instruction) {
    const std::span<const Operand> operands = function_.operands(instruction.operands);
    if (instruction.kind == Kind::Call) {
      addCall(instruction, operands);
    } else if (instruction.kind == Kind::Load || instruction.kind == Kind::Store) {
      touch(operands[0], instruction.kind == Kind::Store);
      summary_.effects.required |= (instruction.flags & format::kVolatile) != 0;
    }
  }

  void addCall(const Instruction &call, std::span<const Operand> operands) {
    const bool isDirect = operands[0].kind != Operand::Kind::Variable;
    const CallSummary inner =
        ofCall(call, isDirect ? function_.calleeOf(call, function_.constant(operands[0])) : nullptr,
               depth_);
    summary_.effects.reads |= inner.effects.reads;
    summary_.effects.writes |= inner.effects.writes;
    // Two calls that allocate do not give the same result.
    summary_.effects.required |= inner.effects.required || inner.effects.allocates;
    summary_.mayThrow |= inner.mayThrow;
    summary_.mayInvalidate |= inner.mayInvalidate;
    for (size_t i = 1; i < operands.size(); ++i) {
      if (operands[i].type != ir::Type::I64 || operands[i].kind == Operand::Kind::Constant)
        continue;
      const uint64_t bit = std::rotl(uint64_t{1}, static_cast<int>(i - 1));
      if ((inner.readsParameters & bit) != 0)
        touch(operands[i], false);
      if ((inner.writesParameters & bit) != 0)
        touch(operands[i], true);
    }
  }

  void touch(const Operand &pointer, bool writes) {
    const uint8_t place = pointer.pointsTo;
    if (place >= format::kPointsToParameter)
      (writes ? summary_.writesParameters : summary_.readsParameters) |=
          uint64_t{1} << (place - format::kPointsToParameter);
    else if (place < ir::kPrivateRegion && pointer.kind != Operand::Kind::ReadOnlySymbol)
      (writes ? summary_.effects.writes : summary_.effects.reads) |= ir::regionsOf(place);
  }

  const Function &function_;
  unsigned depth_;
  CallSummary summary_;
};

} // namespace

CallSummary summariseCall(const Instruction &call, const Function *callee) {
  const std::scoped_lock lock(summaryMutex);
  return Summariser::ofCall(call, callee, 0);
}

} // namespace yk
