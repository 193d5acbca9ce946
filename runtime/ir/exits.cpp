// What an exit needs from the running trace, and how it rebuilds the rest.
#include "ir/trace.h"

#include <algorithm>
#include <cstring>

namespace yk::ir {
namespace {

// Gives the values that one exit can see, running each sunk instruction at most once.
class Materialiser {
public:
  Materialiser(const Trace &trace, const Exit &exit, std::span<const uint64_t> live)
      : trace_(trace), exit_(exit), live_(live) {}

  uint64_t valueOf(Ref ref) {
    const Inst &inst = trace_[ref];
    if (inst.op == Op::Const)
      return inst.imm & maskOf(inst.type);
    if (!inst.sunk)
      return live_[std::ranges::lower_bound(exit_.live, ref) - exit_.live.begin()] &
             maskOf(inst.type);
    for (const auto known : {std::span<Known>(first_.data(), firstCount_), std::span(rest_)})
      if (const auto found = std::ranges::find(known, ref, &Known::ref); found != known.end())
        return found->value;
    const Known result{ref, inst.op == Op::Call ? allocate(inst) : compute(inst)};
    if (firstCount_ < first_.size())
      first_[firstCount_++] = result;
    else
      rest_.push_back(result);
    return result.value;
  }

private:
  struct Known {
    Ref ref;
    uint64_t value;
  };

  uint64_t compute(const Inst &inst) {
    std::array<uint64_t, 3> operands{};
    size_t count = 0;
    forEachOperand(trace_, inst, [&](Ref operand) { operands[count++] = valueOf(operand); });
    return evaluatePure(inst, trace_[inst.a].type, operands[0], operands[1], operands[2])
        .value_or(0);
  }

  // The C convention lets a callee ignore argument registers, which the sanitiser does not know.
  [[clang::no_sanitize("function")]] uint64_t allocate(const Inst &inst) {
    std::array<uint64_t, 7> words{};
    size_t count = 0;
    forEachOperand(trace_, inst, [&](Ref operand) { words[count++] = valueOf(operand); });
    using Allocator = uint64_t (*)(uint64_t, uint64_t, uint64_t, uint64_t, uint64_t, uint64_t);
    return reinterpret_cast<Allocator>(words[0])(words[1], words[2], words[3], words[4], words[5],
                                                 words[6]);
  }

  const Trace &trace_;
  const Exit &exit_;
  std::span<const uint64_t> live_;
  std::array<Known, 64> first_; // Spares nearly every exit a trip to the heap.
  size_t firstCount_ = 0;
  std::vector<Known> rest_;
};

} // namespace

void computeLiveValues(Trace &trace) {
  std::vector<ExitId> seenBy(trace.insts.size(), ExitId::None);
  std::vector<Ref> pending;
  for (const Inst &owner : trace.insts) {
    if (owner.exit == ExitId::None)
      continue;
    Exit &exit = trace[owner.exit];
    exit.live.clear();
    pending.assign(exit.values.begin(), exit.values.end());
    pending.insert(pending.end(), exit.stores.begin(), exit.stores.end());
    exit.live.reserve(pending.size());
    for (size_t next = 0; next < pending.size(); ++next) {
      const Ref ref = pending[next];
      const Inst &inst = trace[ref];
      if (inst.op == Op::Const || seenBy[indexOf(ref)] == owner.exit)
        continue;
      seenBy[indexOf(ref)] = owner.exit;
      if (inst.sunk)
        forEachOperand(trace, inst, [&](Ref operand) { pending.push_back(operand); });
      else
        exit.live.push_back(ref);
    }
    std::ranges::sort(exit.live);
  }
}

void materialiseExit(const Trace &trace, const Exit &exit, std::span<const uint64_t> live,
                     std::span<uint64_t> values) {
  Materialiser materialiser(trace, exit, live);
  for (const Ref ref : exit.stores) {
    const Inst &store = trace[ref];
    const uint64_t address = materialiser.valueOf(store.a) + store.imm;
    const uint64_t value = materialiser.valueOf(store.b);
    std::memcpy(reinterpret_cast<void *>(address), &value, bytesOf(trace[store.b].type));
  }
  for (size_t i = 0; i < exit.values.size(); ++i)
    values[i] = materialiser.valueOf(exit.values[i]);
}

} // namespace yk::ir
