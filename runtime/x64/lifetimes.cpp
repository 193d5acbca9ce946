#include "x64/lifetimes.h"

#include <algorithm>

namespace yk::x64 {
namespace {

// No instruction needs more registers than this at once.
constexpr int kRegistersNeverPinned = 5;

} // namespace

Lifetimes::Lifetimes(const Program &program)
    : program_(program), lifetimes_(program.values.size()), uses_(1),
      clobbers_(program.instrs.size() + 1) {
  uses_.reserve(program.operands.size());
  for (const auto &[value, place] : program.inputs)
    if (place.isRegister()) {
      lifetimes_[value].hint = place.reg;
      lifetimes_[value].arrivesAtHint = true;
    }
  for (Position position = 0; position < program.instrs.size(); ++position)
    scan(position);
  for (Position position = 0; position < program.instrs.size(); ++position)
    hintFromSources(program.instrs[position], position);
  if (loop_ != 0)
    linkPhis();
}

void Lifetimes::scan(Position position) {
  const Instr &instr = program_.instrs[position];
  program_.forEachUse(instr, [&](Reg value, const Operand &) {
    Lifetime &lifetime = lifetimes_[value];
    uses_.push_back({position, lifetime.latestUse});
    lifetime.latestUse = uses_.size() - 1;
    lifetime.last = position;
  });
  if (instr.exit != ir::ExitId::None)
    for (const Reg value : program_.exits[ir::indexOf(instr.exit)].of(program_.exitValues))
      lifetimes_[value].last = position;
  if (writesFirst(instr.form))
    lifetimes_[program_.operandsOf(instr)[0].reg].defined = position;
  if (instr.form == Form::Loop) {
    loop_ = position;
    for (const Reg phi : program_.phis)
      lifetimes_[phi].defined = position;
  }
  clobbers_[position + 1] = {isCall(instr.form) ? position : clobbers_[position].call,
                             isWide(instr.form) ? position : clobbers_[position].wide};
}

void Lifetimes::hintFromSources(const Instr &instr, Position position) {
  const std::span<const Operand> operands = program_.operandsOf(instr);
  const auto inherit = [&](Reg value, Reg source) {
    if (lifetimes_[source].last == position)
      lifetimes_[value].hint = lifetimes_[source].hint;
  };
  if (isUpdate(instr.form))
    inherit(operands[0].reg, operands[1].reg);
  else if (isWide(instr.form))
    lifetimes_[operands[0].reg].hint = instr.form == Form::WideLow ? kRax : kRdx;
  else if (isCall(instr.form))
    lifetimes_[operands[0].reg].hint = program_.values[operands[0].reg].isFloat ? kXmm0 : kRax;
  else if (instr.form == Form::Loop)
    for (size_t i = 0; i < operands.size(); ++i)
      inherit(program_.phis[i], operands[i].reg);
}

void Lifetimes::linkPhis() {
  const std::span<const Operand> nextValues = program_.operandsOf(program_.instrs.back());
  for (size_t i = 0; i < nextValues.size(); ++i) {
    Lifetime &phi = lifetimes_[program_.phis[i]];
    Lifetime &next = lifetimes_[nextValues[i].reg];
    if (phi.latestUse != 0)
      phi.isCarried = next.isCarried = true;
    if (next.defined > loop_ && phi.last <= next.defined && !next.sharesSlot) {
      phi.next = nextValues[i].reg;
      next.sharesSlot = true;
    }
  }
}

Position Lifetimes::previousUse(Reg value, Position now) {
  Lifetime &lifetime = lifetimes_[value];
  while (lifetime.latestUse != 0 && uses_[lifetime.latestUse].position >= now)
    lifetime.latestUse = uses_[lifetime.latestUse].previous;
  return lifetime.latestUse != 0 ? uses_[lifetime.latestUse].position : lifetime.defined;
}

RegSet Lifetimes::clobberedBetween(Position from, Position to) const {
  if (clobbers_[to].call > from)
    return kCallerSaved;
  return clobbers_[to].wide > from ? kWideRegs : 0;
}

// How many registers of one kind the loop's own values never need.
int Lifetimes::spareRegisters(RegSet kind) const {
  std::vector<int> change(program_.instrs.size() + 1);
  for (Reg value = kMachineRegs; value < lifetimes_.size(); ++value) {
    const Lifetime &lifetime = lifetimes_[value];
    if (lifetime.defined >= loop_ && program_.classOf(value) == kind) {
      ++change[lifetime.defined];
      --change[std::max(lifetime.last, lifetime.defined + 1)];
    }
  }
  int spare = std::popcount(kind) - kRegistersNeverPinned;
  int live = 0;
  for (Position position = loop_; position < program_.instrs.size(); ++position) {
    const Instr &instr = program_.instrs[position];
    live += change[position];
    spare = std::min(spare, std::popcount(kind) - live - (isWide(instr.form) ? 2 : 0));
    if (isCall(instr.form)) {
      const bool hasResult = program_.classOf(program_.operandsOf(instr)[0].reg) == kind;
      spare = std::min(spare, std::popcount(kind & kCalleeSaved) - live + (hasResult ? 1 : 0));
    }
  }
  return spare;
}

std::vector<std::pair<Reg, Reg>> Lifetimes::chooseInvariants() const {
  // Without a register, a value costs a load where it needs one, next to nothing where memory will
  // do, and nothing in the loop where only exits read it.
  constexpr uint32_t kLoadCost = 8;
  constexpr uint32_t kMemoryOperandCost = 2;
  std::vector<uint32_t> cost(lifetimes_.size());
  for (const Instr &instr : std::span(program_.instrs).subspan(loop_ + 1))
    program_.forEachUse(instr, [&](Reg value, const Operand &operand) {
      cost[value] += operand.kind == Operand::Kind::Anywhere ? kMemoryOperandCost : kLoadCost;
    });
  std::vector<Reg> candidates;
  for (Reg value = kMachineRegs; value < lifetimes_.size(); ++value)
    if (lifetimes_[value].defined < loop_ && lifetimes_[value].last > loop_)
      candidates.push_back(value);
  std::ranges::sort(candidates, std::greater(),
                    [&](Reg value) { return std::pair(cost[value], value); });

  std::vector<std::pair<Reg, Reg>> chosen;
  RegSet available = ~(clobberedBetween(loop_, program_.instrs.size()) | kWideRegs);
  for (const RegSet kind : {kGprs, kXmms}) {
    int spare = spareRegisters(kind);
    const auto inLine = std::ranges::count_if(
        candidates, [&](Reg value) { return program_.classOf(value) == kind && cost[value] > 0; });
    if (inLine > spare && (available & kind & kCallerSaved) != 0)
      --spare; // The others are loaded into this one.
    for (const Reg value : candidates) {
      if (program_.classOf(value) != kind || spare-- <= 0 || (available & kind) == 0)
        continue;
      const Reg hint = lifetimes_[value].hint;
      const Reg reg = contains(available & kind, hint) ? hint : lastOf(available & kind);
      available &= ~setOf(reg);
      chosen.emplace_back(value, reg);
    }
  }
  return chosen;
}

} // namespace yk::x64
