// Slot assignment. A variable that is live where some block starts needs a slot; the rest are
// numbered within their block. Slots are shared as a register allocator shares registers: variables
// that a move joins are merged unless both are live at once, and the merged groups are coloured
// greedily. Most moves then vanish, and with them most of the blocks that stood for edges.
#include "body.h"

#include <llvm/ADT/BitVector.h>
#include <llvm/ADT/SparseSet.h>

#include <numeric>

namespace yk::pass {
namespace {

using Numbers = SmallVector<uint32_t, 4>;

std::vector<Numbers> predecessorsIn(const Body &body) {
  std::vector<Numbers> predecessors(body.blocks.size());
  for (const auto &[index, block] : enumerate(body.blocks))
    for (const uint32_t successor : block.successors)
      predecessors[successor].push_back(index);
  return predecessors;
}

bool isCopy(const Step &step) {
  return (step.kind == Kind::Move || step.kind == Kind::Mark) && step.inputs[0].isVariable();
}

class SlotAssigner {
public:
  explicit SlotAssigner(Body &body)
      : body_(body), liveIn_(body.blocks.size()), needsSlot_(body.variables.size()),
        conflicts_(body.variables.size()), leaders_(body.variables.size()),
        slots_(body.variables.size(), kNone) {
    std::iota(leaders_.begin(), leaders_.end(), 0);
  }

  void run() {
    findLiveness();
    findConflicts();
    const uint32_t fixed = format::kFirstParameterSlot + body_.parameters.size();
    std::iota(slots_.begin(), slots_.begin() + fixed, 0);
    needsSlot_.set(0, fixed);
    body_.summary.slotCount = fixed;
    mergeCopies();
    colour();
    body_.summary.variableCount = body_.summary.slotCount;
    for (const auto &[block, live] : zip(body_.blocks, liveIn_)) {
      writeStackmap(block, live);
      renumber(block);
    }
  }

private:
  void findLiveness() {
    const size_t count = body_.variables.size();
    std::vector<Numbers> definers(count);
    std::vector<Numbers> readers(count); // Blocks that read it before they define it.
    for (const auto &[index, block] : enumerate(body_.blocks)) {
      for (const uint32_t variable : block.handedOver.value_or(SmallVector<uint32_t>()))
        readers[variable].push_back(index);
      for (const Step &step : block.steps) {
        for (const Operand &input : step.inputs)
          if (input.isVariable() &&
              (definers[input.variable].empty() || definers[input.variable].back() != index))
            readers[input.variable].push_back(index);
        if (step.result != kNone)
          definers[step.result].push_back(index);
      }
    }

    const std::vector<Numbers> predecessors = predecessorsIn(body_);
    std::vector<uint32_t> defines(body_.blocks.size(), kNone);
    for (uint32_t variable = format::kSharedSlot; variable < count; ++variable) {
      for (const uint32_t block : definers[variable])
        defines[block] = variable;
      Numbers &pending = readers[variable];
      needsSlot_[variable] = !pending.empty();
      while (!pending.empty()) {
        const uint32_t block = pending.pop_back_val();
        if (!liveIn_[block].empty() && liveIn_[block].back() == variable)
          continue;
        liveIn_[block].push_back(variable);
        copy_if(predecessors[block], std::back_inserter(pending),
                [&](uint32_t predecessor) { return defines[predecessor] != variable; });
      }
    }
  }

  void findConflicts() {
    SparseSet<uint32_t> live;
    live.setUniverse(body_.variables.size());
    for (const Block &block : body_.blocks) {
      live.clear();
      for (const uint32_t successor : block.successors)
        for (const uint32_t variable : liveIn_[successor])
          live.insert(variable);
      for (const Step &step : reverse(block.steps)) {
        if (step.result != kNone && needsSlot_[step.result]) {
          live.erase(step.result);
          for (const uint32_t other : live) {
            conflicts_[other].push_back(step.result);
            conflicts_[step.result].push_back(other);
          }
        }
        for (const Operand &input : step.inputs)
          if (input.isVariable() && needsSlot_[input.variable])
            live.insert(input.variable);
      }
      // What the fast version computed after a hand-back has no definition here.
      if (block.steps.front().kind == Kind::ControlPoint)
        for (const uint32_t variable : live)
          copy_if(live, std::back_inserter(conflicts_[variable]),
                  [&](uint32_t other) { return other != variable; });
    }
  }

  uint32_t leaderOf(uint32_t variable) {
    while (leaders_[variable] != variable)
      variable = leaders_[variable] = leaders_[leaders_[variable]];
    return variable;
  }

  void merge(uint32_t a, uint32_t b) {
    // The lower number leads, so that a parameter keeps its slot.
    const auto [leader, member] = std::minmax({leaderOf(a), leaderOf(b)});
    if (leader == member || leader < format::kFirstParameterSlot || slots_[member] != kNone)
      return;
    const bool scanLeader = conflicts_[leader].size() < conflicts_[member].size();
    const uint32_t sought = scanLeader ? member : leader;
    if (any_of(conflicts_[scanLeader ? leader : member],
               [&](uint32_t other) { return leaderOf(other) == sought; }))
      return;
    leaders_[member] = leader;
    if (scanLeader)
      std::swap(conflicts_[leader], conflicts_[member]);
    append_range(conflicts_[leader], std::exchange(conflicts_[member], {}));
  }

  void mergeCopies() {
    for (const Block &block : body_.blocks)
      for (const Step &step : block.steps)
        if (isCopy(step) && needsSlot_[step.result] && needsSlot_[step.inputs[0].variable])
          merge(step.result, step.inputs[0].variable);
  }

  void colour() {
    uint32_t &slotCount = body_.summary.slotCount;
    for (const uint32_t variable : needsSlot_.set_bits()) {
      const uint32_t leader = leaderOf(variable);
      if (slots_[leader] == kNone) {
        BitVector taken(slotCount + 1);
        taken.set(0, format::kFirstParameterSlot);
        for (const uint32_t other : conflicts_[leader])
          if (const uint32_t slot = slots_[leaderOf(other)]; slot != kNone)
            taken.set(slot);
        slots_[leader] = taken.find_first_unset();
        slotCount = std::max(slotCount, slots_[leader] + 1);
      }
      slots_[variable] = slots_[leader];
    }
  }

  void writeStackmap(Block &block, ArrayRef<uint32_t> live) const {
    if (block.handedOver && block.handedOver->size() != live.size())
      reportFatalInternalError("yk: the two versions of a function disagree at a control point");
    for (const uint32_t variable : block.handedOver ? ArrayRef(*block.handedOver) : live)
      block.stackmap.push_back(
          {static_cast<uint16_t>(slots_[variable]), body_.variables[variable]});
  }

  void renumber(Block &block) {
    uint32_t next = body_.summary.slotCount;
    for (Step &step : block.steps) {
      for (Operand &input : step.inputs)
        if (input.isVariable())
          input.variable = slots_[input.variable];
      if (step.result == kNone)
        continue;
      if (!needsSlot_[step.result])
        slots_[step.result] = step.kind == Kind::Call ? kNone : next++;
      step.result = slots_[step.result];
    }
    body_.summary.variableCount = std::max(body_.summary.variableCount, next);
    erase_if(block.steps, [](const Step &step) {
      return step.kind == Kind::Move && step.result == step.inputs[0].variable;
    });
  }

  Body &body_;
  std::vector<Numbers> liveIn_;
  BitVector needsSlot_;
  std::vector<Numbers> conflicts_;
  std::vector<uint32_t> leaders_;
  std::vector<uint32_t> slots_;
};

bool mustStartBlock(Kind kind) {
  return is_contained(
      {Kind::Promote, Kind::Watch, Kind::Call, Kind::ControlPoint, Kind::Switch, Kind::LabelSwitch},
      kind);
}

bool isPinned(const Block &block) {
  return block.flags != 0 || block.handedOver || block.landingPad != nullptr;
}

// Joins a block to the one that it alone jumps to. Lowering makes one for every edge.
void joinBlocks(Body &body) {
  const std::vector<Numbers> predecessors = predecessorsIn(body);
  for (Block &block : body.blocks) {
    while (!block.steps.empty() && block.steps.back().kind == Kind::Jump && !isPinned(block)) {
      const uint32_t target = block.successors.front();
      Block &next = body.blocks[target];
      if (predecessors[target].size() != 1 || isPinned(next) || next.exceptionOffset != kNone ||
          mustStartBlock(next.steps.front().kind))
        break;
      block.steps.pop_back();
      append_range(block.steps, std::exchange(next.steps, {}));
      block.successors = std::exchange(next.successors, {});
    }
  }
}

void skipEmptyBlocks(Body &body) {
  const auto destination = [&](uint32_t index) {
    while (body.blocks[index].steps.front().kind == Kind::Jump && !isPinned(body.blocks[index]))
      index = body.blocks[index].successors.front();
    return index;
  };
  for (Block &block : body.blocks) {
    const auto skipped = to_vector<2>(map_range(block.successors, destination));
    if (skipped.empty() || block.steps.back().kind != Kind::Branch || skipped[0] != skipped[1])
      block.successors = skipped;
  }
}

void dropUnreachableBlocks(Body &body) {
  std::vector<uint32_t> numbers(body.blocks.size(), kNone);
  std::vector<Block> kept;
  Numbers pending;
  for (const auto &[index, block] : enumerate(body.blocks))
    if (!block.steps.empty() && block.steps.front().kind == Kind::ControlPoint)
      pending.push_back(index);
  pending.push_back(0);
  while (!pending.empty()) {
    const uint32_t index = pending.pop_back_val();
    if (numbers[index] != kNone)
      continue;
    numbers[index] = kept.size();
    append_range(pending, reverse(kept.emplace_back(std::move(body.blocks[index])).successors));
  }
  for (Block &block : kept)
    for (uint32_t &successor : block.successors)
      successor = numbers[successor];
  body.blocks = std::move(kept);
}

void setBlockFlags(Body &body) {
  Numbers returning;
  for (const auto &[index, block] : enumerate(body.blocks)) {
    const Step &last = block.steps.back();
    block.flags |= format::kCannotReturn;
    if (block.landingPad != nullptr)
      block.flags |= format::kLandingPad;
    if ((block.flags & (format::kBackEdge | format::kLandingPad)) != 0)
      block.flags |= format::kLogged;
    if (is_contained({Kind::Branch, Kind::Switch, Kind::LabelSwitch}, last.kind))
      for (const uint32_t successor : block.successors)
        body.blocks[successor].flags |= format::kLogged;
    if (last.kind == Kind::Return ||
        (last.kind == Kind::ControlPoint && (last.flags & format::kHandBack) != 0))
      returning.push_back(index);
  }
  const std::vector<Numbers> predecessors = predecessorsIn(body);
  while (!returning.empty()) {
    const uint32_t index = returning.pop_back_val();
    if ((body.blocks[index].flags & format::kCannotReturn) != 0)
      append_range(returning, predecessors[index]);
    body.blocks[index].flags &= ~format::kCannotReturn;
  }
}

} // namespace

void assignSlots(Body &body) {
  joinBlocks(body);
  dropUnreachableBlocks(body);
  SlotAssigner(body).run();
  skipEmptyBlocks(body);
  dropUnreachableBlocks(body);
  setBlockFlags(body);
}

} // namespace yk::pass
