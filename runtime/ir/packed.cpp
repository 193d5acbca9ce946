#include "ir/packed.h"

#include <algorithm>
#include <cstring>

namespace yk::ir {

namespace {

template <class Id> uint16_t narrowed(Id id) { return static_cast<uint16_t>(indexOf(id)); }
template <class Id> Id widened(uint16_t index) {
  return index == UINT16_MAX ? Id::None : static_cast<Id>(index);
}

} // namespace

PackedTrace::PackedTrace(const Trace &trace)
    : rest_{.calls = trace.calls,
            .outputs = trace.outputs,
            .comments = trace.comments,
            .frameSize = trace.frameSize} {
  insts_.reserve(trace.insts.size());
  for (const Inst &inst : trace.insts) {
    constexpr int64_t kNarrowLimit = 1 << 30;
    const bool isWide = inst.imm < -kNarrowLimit || inst.imm >= kNarrowLimit;
    insts_.push_back({inst.op, inst.type, inst.cond, inst.isVolatile, inst.sunk, narrowed(inst.a),
                      narrowed(inst.b),
                      inst.op == Op::Select ? narrowed(inst.c) : narrowed(inst.exit), inst.access,
                      isWide, static_cast<int32_t>(isWide ? std::ssize(wide_) : inst.imm)});
    if (isWide)
      wide_.push_back(inst.imm);
  }
  exits_.reserve(trace.exits.size());
  PackedExit last{};
  for (const Exit &exit : trace.exits)
    last =
        exits_.emplace_back(PackedExit{add(exit.values, last.values), add(exit.stores, last.stores),
                                       add(exit.live, last.live), exit.origin});
  wide_.shrink_to_fit();
  lists_.shrink_to_fit();
}

// Neighbouring exits often have the same list.
PackedTrace::List PackedTrace::add(std::span<const Ref> refs, List previous) {
  if (std::ranges::equal(refs, at(previous), {}, narrowed<Ref>))
    return previous;
  const size_t first = lists_.size();
  lists_.resize(first + refs.size());
  std::ranges::transform(refs, lists_.data() + first, narrowed<Ref>);
  return {static_cast<uint32_t>(first), static_cast<uint32_t>(refs.size())};
}

Inst PackedTrace::unpack(const PackedInst &packed) const {
  const bool isSelect = packed.op == Op::Select;
  return {.op = packed.op,
          .type = packed.type,
          .cond = packed.cond,
          .isVolatile = packed.isVolatile,
          .sunk = packed.sunk,
          .a = widened<Ref>(packed.a),
          .b = widened<Ref>(packed.b),
          .c = isSelect ? widened<Ref>(packed.cOrExit) : Ref::None,
          .exit = isSelect ? ExitId::None : widened<ExitId>(packed.cOrExit),
          .access = packed.access,
          .imm = immOf(packed)};
}

Trace PackedTrace::unpack() const {
  const auto refsIn = [&](List list) {
    std::vector<Ref> refs(list.count);
    std::ranges::transform(at(list), refs.begin(), widened<Ref>);
    return refs;
  };
  Trace trace = rest_;
  trace.insts.reserve(insts_.size());
  for (const PackedInst &inst : insts_)
    trace.insts.push_back(unpack(inst));
  trace.exits.reserve(exits_.size());
  for (const PackedExit &exit : exits_)
    trace.addExit({refsIn(exit.values), refsIn(exit.stores), refsIn(exit.live), exit.origin});
  return trace;
}

// Gives the values that one exit can see, making each sunk allocation at most once.
class PackedTrace::Materialiser {
public:
  Materialiser(const PackedTrace &trace, std::span<const Index> names,
               std::span<const uint64_t> live)
      : trace_(trace), insts_(trace.insts_), names_(names), live_(live) {
    for (size_t i = 0; i < live.size(); ++i)
      likelyIndex_[names[i] % likelyIndex_.size()] = static_cast<uint8_t>(i);
  }

  [[gnu::always_inline]] uint64_t valueOf(Index ref) {
    const PackedInst &inst = insts_[ref];
    const uint64_t bits = inst.op == Op::Const ? trace_.immOf(inst)
                          : inst.sunk          ? runSunk(ref)
                                               : liveValue(ref);
    return bits & maskOf(inst.type);
  }

  void store(Index ref) {
    const PackedInst &inst = insts_[ref];
    auto *address = reinterpret_cast<void *>(valueOf(inst.a) + trace_.immOf(inst));
    const uint64_t value = valueOf(inst.b);
    // A copy of a size that is not a constant would be a call.
    switch (bytesOf(insts_[inst.b].type)) {
    case 1:
      return (void)std::memcpy(address, &value, 1);
    case 2:
      return (void)std::memcpy(address, &value, 2);
    case 4:
      return (void)std::memcpy(address, &value, 4);
    default:
      return (void)std::memcpy(address, &value, sizeof value);
    }
  }

private:
  struct Made {
    Index ref;
    uint64_t address;
  };

  [[nodiscard]] uint64_t liveValue(Index ref) const {
    const size_t index = likelyIndex_[ref % likelyIndex_.size()];
    if (names_[index] == ref) [[likely]]
      return live_[index];
    return live_[std::ranges::lower_bound(names_, ref) - names_.begin()];
  }

  uint64_t runSunk(Index ref) {
    const PackedInst &packed = insts_[ref];
    if (packed.op == Op::Add)
      return valueOf(packed.a) + valueOf(packed.b);
    if (const auto found = std::ranges::find(made_, ref, &Made::ref); found != made_.end())
      return found->address;
    const Inst inst = trace_.unpack(packed);
    std::array<uint64_t, 7> words{};
    size_t count = 0;
    forEachOperand(trace_.rest_, inst,
                   [&](Ref operand) { words[count++] = valueOf(narrowed(operand)); });
    if (inst.op != Op::Call)
      return evaluatePure(inst, insts_[packed.a].type, words[0], words[1], words[2]).value_or(0);
    return made_.emplace_back(Made{ref, allocate(words)}).address;
  }

  // The C convention lets a callee ignore argument registers, which the sanitiser does not know.
  [[clang::no_sanitize("function")]] static uint64_t
  allocate(const std::array<uint64_t, 7> &words) {
    using Allocator = uint64_t (*)(uint64_t, uint64_t, uint64_t, uint64_t, uint64_t, uint64_t);
    return reinterpret_cast<Allocator>(words[0])(words[1], words[2], words[3], words[4], words[5],
                                                 words[6]);
  }

  const PackedTrace &trace_;
  std::span<const PackedInst> insts_;
  std::span<const Index> names_; // Of the live values.
  std::span<const uint64_t> live_;
  std::array<uint8_t, 256> likelyIndex_; // Into `live_`. Set for every live value's hash.
  std::vector<Made> made_;
};

void PackedTrace::materialise(ExitId id, std::span<const uint64_t> live,
                              std::span<uint64_t> values) const {
  const PackedExit &exit = exits_[indexOf(id)];
  Materialiser materialiser(*this, at(exit.live), live);
  for (const Index store : at(exit.stores))
    materialiser.store(store);
  std::ranges::transform(at(exit.values), values.begin(),
                         [&](Index value) { return materialiser.valueOf(value); });
}

} // namespace yk::ir
