// What an exit needs from the running trace, and how it rebuilds the rest.
#include "ir/trace.h"

#include <algorithm>
#include <cstring>

namespace yk::ir {
namespace {

// Gives the values that one exit can see, making each sunk allocation at most once.
class Materialiser {
public:
  Materialiser(const Trace &trace, const Exit &exit, std::span<const uint64_t> live)
      : trace_(trace), exit_(exit), live_(live) {
    for (size_t i = 0; i < live.size(); ++i)
      likelyIndex_[indexOf(exit.live[i]) % likelyIndex_.size()] = static_cast<uint8_t>(i);
  }

  uint64_t valueOf(Ref ref) {
    const Inst &inst = trace_[ref];
    if (inst.op == Op::Const)
      return inst.imm & maskOf(inst.type);
    return inst.sunk ? runSunk(ref) : liveValue(ref) & maskOf(inst.type);
  }

private:
  struct Made {
    Ref ref;
    uint64_t address;
  };

  [[nodiscard]] uint64_t liveValue(Ref ref) const {
    const size_t index = likelyIndex_[indexOf(ref) % likelyIndex_.size()];
    if (exit_.live[index] == ref)
      return live_[index];
    return live_[std::ranges::lower_bound(exit_.live, ref) - exit_.live.begin()];
  }

  uint64_t runSunk(Ref ref) {
    const Inst &inst = trace_[ref];
    if (inst.op == Op::Add)
      return (valueOf(inst.a) + valueOf(inst.b)) & maskOf(inst.type);
    if (inst.op != Op::Call)
      return compute(inst);
    if (const auto found = std::ranges::find(made_, ref, &Made::ref); found != made_.end())
      return found->address;
    return made_.emplace_back(Made{ref, allocate(inst)}).address;
  }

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
  std::array<uint8_t, 256> likelyIndex_; // Into `live_`. Set for every live value's hash.
  std::vector<Made> made_;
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
    auto *address = reinterpret_cast<void *>(materialiser.valueOf(store.a) + store.imm);
    const uint64_t value = materialiser.valueOf(store.b);
    // A copy of a size that is not a constant would be a call.
    const unsigned size = bytesOf(trace[store.b].type);
    if (size == sizeof value)
      std::memcpy(address, &value, sizeof value);
    else if (size == 1)
      std::memcpy(address, &value, 1);
    else
      std::memcpy(address, &value, size);
  }
  for (size_t i = 0; i < exit.values.size(); ++i)
    values[i] = materialiser.valueOf(exit.values[i]);
}

} // namespace yk::ir
