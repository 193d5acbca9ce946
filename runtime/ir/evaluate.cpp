#include "ir/evaluate.h"

#include "ir/packed.h"

#include <bit>
#include <cstring>
#include <utility>

namespace yk::ir {
namespace {

// Any call of the C convention is a prefix of one with every argument register and many stack
// words.
class Arguments {
public:
  bool add(Type type, uint64_t value) {
    if (isFloat(type) && floatCount_ < floats_.size())
      floats_[floatCount_++] = std::bit_cast<double>(value);
    else if (!isFloat(type) && integerCount_ < integers_.size())
      integers_[integerCount_++] = value;
    else if (stackCount_ < stack_.size())
      stack_[stackCount_++] = value;
    else
      return false;
    return true;
  }

  [[nodiscard, clang::no_sanitize("function")]] uint64_t passTo(uint64_t callee, Type type) const {
    struct Registers {
      uint64_t integer;
      double floating;
    };
    const auto [a, b, c, d, e, f] = integers_;
    const auto [s, t, u, v, w, x, y, z] = floats_;
    const Registers result = reinterpret_cast<Registers (*)(...)>(callee)(a, b, c, d, e, f, s, t, u,
                                                                          v, w, x, y, z, stack_);
    return isFloat(type) ? std::bit_cast<uint64_t>(result.floating) : result.integer;
  }

private:
  std::array<uint64_t, 6> integers_{};
  std::array<double, 8> floats_{};
  std::array<uint64_t, 64> stack_{};
  size_t integerCount_ = 0;
  size_t floatCount_ = 0;
  size_t stackCount_ = 0;
};

class Evaluator {
public:
  Evaluator(const Trace &trace, std::span<const uint64_t> inputs, const Environment &environment)
      : trace_(trace), environment_(environment), inputs_(inputs.begin(), inputs.end()),
        values_(trace.insts.size()) {
    // A phi may name a constant that comes after it.
    for (size_t index = 0; index < values_.size(); ++index)
      if (trace.insts[index].op == Op::Const)
        values_[index] = trace.insts[index].imm;
  }

  Outcome run() {
    for (;;) {
      const uint32_t index = next_++;
      const Inst &inst = trace_.insts[index];
      if (inst.sunk || inst.op == Op::Const)
        continue;
      if (inst.type == Type::Void && inst.op != Op::Call) {
        if (std::optional<Outcome> outcome = execute(inst))
          return std::move(*outcome);
      } else if (const std::optional<uint64_t> value = compute(inst)) {
        values_[index] = *value & maskOf(inst.type);
      } else {
        return {};
      }
    }
  }

private:
  [[nodiscard]] uint64_t valueOf(Ref ref) const {
    return ref == Ref::None ? 0 : values_[indexOf(ref)];
  }
  [[nodiscard]] std::vector<uint64_t> valuesOf(std::span<const Ref> refs) const {
    std::vector<uint64_t> values;
    for (const Ref ref : refs)
      values.push_back(valueOf(ref));
    return values;
  }
  [[nodiscard]] void *addressOf(const Inst &inst) const {
    return reinterpret_cast<void *>(valueOf(inst.a) + inst.imm);
  }

  [[nodiscard]] std::optional<uint64_t> compute(const Inst &inst) const {
    switch (inst.op) {
    case Op::Input:
      return static_cast<size_t>(inst.imm) < inputs_.size() ? std::optional(inputs_[inst.imm])
                                                            : std::nullopt;
    case Op::FrameBase:
      return environment_.frameBase;
    case Op::Phi:
      return previous_.empty() ? valueOf(inst.a) : previous_[indexOf(inst.b)];
    case Op::Load: {
      uint64_t value = 0;
      std::memcpy(&value, addressOf(inst), bytesOf(inst.type));
      return value;
    }
    case Op::Call: {
      Arguments arguments;
      for (const Ref arg : trace_.callOf(inst).args)
        if (!arguments.add(trace_[arg].type, valueOf(arg)))
          return std::nullopt;
      return arguments.passTo(valueOf(inst.a), inst.type);
    }
    default:
      return evaluatePure(inst, trace_[inst.a].type, valueOf(inst.a), valueOf(inst.b),
                          valueOf(inst.c));
    }
  }

  [[nodiscard]] std::optional<Outcome> exitIf(bool taken, ExitId id) const {
    if (!taken)
      return std::nullopt;
    const Exit &exit = trace_[id];
    Outcome outcome{.kind = Outcome::Kind::Exit, .exit = id};
    outcome.values.resize(exit.values.size());
    PackedTrace(trace_).materialise(id, valuesOf(exit.live), outcome.values);
    return outcome;
  }

  std::optional<Outcome> goBackTo(uint32_t index) {
    next_ = index;
    if (++iterations_ <= environment_.maxIterations)
      return std::nullopt;
    return Outcome{.kind = Outcome::Kind::OutOfIterations};
  }

  std::optional<Outcome> execute(const Inst &inst) {
    switch (inst.op) {
    case Op::Store:
      std::memcpy(addressOf(inst), &values_[indexOf(inst.b)], bytesOf(trace_[inst.b].type));
      return std::nullopt;
    case Op::Guard:
      return exitIf(valueOf(inst.a) != (inst.imm & maskOf(trace_[inst.a].type)), inst.exit);
    case Op::CheckValid:
      return exitIf(environment_.invalidated, inst.exit);
    case Op::Exit:
      return exitIf(true, inst.exit);
    case Op::Loop:
      loop_ = next_;
      return std::nullopt;
    case Op::Repeat:
      previous_ = values_;
      return goBackTo(loop_);
    case Op::Restart:
      inputs_ = valuesOf(trace_.outputs);
      return goBackTo(0);
    case Op::Jump:
      return Outcome{
          .kind = Outcome::Kind::Jump, .cell = valueOf(inst.a), .values = valuesOf(trace_.outputs)};
    case Op::Trap:
      return Outcome{};
    default:
      return std::nullopt;
    }
  }

  const Trace &trace_;
  const Environment &environment_;
  std::vector<uint64_t> inputs_;
  std::vector<uint64_t> values_;
  std::vector<uint64_t> previous_; // The values at the latest Repeat.
  uint32_t next_ = 0;
  uint32_t loop_ = 0;
  uint64_t iterations_ = 0;
};

} // namespace

Outcome evaluate(const Trace &trace, std::span<const uint64_t> inputs,
                 const Environment &environment) {
  return Evaluator(trace, inputs, environment).run();
}

} // namespace yk::ir
