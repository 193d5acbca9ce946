#include "x64/allocator.h"

namespace yk::x64 {
namespace {

constexpr uint32_t kSlotSize = 8;

Location locationOf(Reg reg) {
  if (reg == kRbp)
    return {Location::Kind::FrameBase, 0};
  return reg < kXmm0 ? Location{Location::Kind::Gpr, static_cast<int32_t>(reg)}
                     : Location{Location::Kind::Xmm, static_cast<int32_t>(reg - kXmm0)};
}

// Those of `regs` that are in `better`, unless there are none.
RegSet favour(RegSet regs, RegSet better) { return (regs & better) != 0 ? regs & better : regs; }

} // namespace

void Allocator::Homes::addMovesFrom(const Operand &source, std::vector<Move> &moves) const {
  if (reg != kNoReg)
    moves.push_back({Operand::inRegister(reg), source});
  if (slot != 0)
    moves.push_back({Operand::memory(kRbp, slot), source});
}

Allocator::Allocator(const Program &program, uint32_t frameSize, Assembler &assembler)
    : program_(program), assembler_(assembler), lifetimes_(program), states_(program.values.size()),
      frameSize_((frameSize + kSlotSize - 1) / kSlotSize * kSlotSize),
      locations_(program.exitValues.size() + program.phis.size()),
      nextLooseEntry_(locations_.size()) {
  for (Reg reg = 0; reg < kMachineRegs; ++reg)
    states_[reg].homes.reg = reg;
  for (Reg value = kMachineRegs; value < states_.size(); ++value)
    states_[value].startsInMemory = program.values[value].isConstant;
  for (const auto &[value, place] : program.inputs)
    if (!place.isRegister())
      states_[value] = {.homes = {.slot = static_cast<int32_t>(place.value)},
                        .startsInMemory = true};
  wantInputRegisters();
}

void Allocator::wantInputRegisters() {
  wantedUntil_.fill(0);
  for (const auto &[value, place] : program_.inputs)
    if (place.isRegister())
      wantedUntil_[place.reg] = std::max(wantedUntil_[place.reg], lifetimes_[value].last);
}

void Allocator::begin(Position position) {
  now_ = position;
  locked_ = 0;
  program_.forEachUse(program_.instrs[now_], [&](Reg value, const Operand &) {
    if (const Reg reg = states_[value].homes.reg; reg != kNoReg)
      lock(setOf(reg));
  });
}

void Allocator::end() {
  program_.forEachUse(program_.instrs[now_],
                      [&](Reg value, const Operand &) { loadIfFirstUse(value); });
}

void Allocator::loadIfFirstUse(Reg value) {
  const Reg reg = states_[value].homes.reg;
  if (reg == kNoReg || contains(pinned_, reg) || !livesInMemory(value))
    return;
  const Position previous = lifetimes_.previousUse(value, now_);
  if (previous <= (inLoop_ ? lifetimes_.loop() : 0) ||
      contains(lifetimes_.clobberedBetween(previous, now_), reg))
    evict(value);
}

bool Allocator::livesInMemory(Reg value) const {
  return states_[value].startsInMemory ||
         (inLoop_ && lifetimes_[value].defined < lifetimes_.loop());
}

RegSet Allocator::freeFor(Reg value) const { return free_ & ~locked_ & program_.classOf(value); }

// The registers in which the value would last back to where it comes from.
RegSet Allocator::survivors(Reg value) {
  const bool hasMemory = livesInMemory(value) || states_[value].homes.slot != 0;
  const Position from = hasMemory ? lifetimes_.previousUse(value, now_) : lifetimes_[value].defined;
  return ~lifetimes_.clobberedBetween(from, now_);
}

Reg Allocator::choose(Reg value, RegSet candidates, Reg preferred) {
  const Lifetime &lifetime = lifetimes_[value];
  const bool isLoaded = livesInMemory(value);
  if (!isLoaded)
    candidates = favour(candidates, survivors(value));
  if (lifetime.arrivesAtHint && !isLoaded && contains(candidates, lifetime.hint))
    return lifetime.hint;
  const Position start = isLoaded ? now_ - 1 : lifetime.defined;
  if (contains(candidates, preferred) && wantedUntil_[preferred] <= start)
    return preferred;
  RegSet unwanted = 0;
  forEachReg(candidates, [&](Reg reg) { unwanted |= wantedUntil_[reg] <= start ? setOf(reg) : 0; });
  candidates = favour(candidates, unwanted);
  for (const Reg reg : {preferred, lifetime.hint})
    if (contains(candidates, reg))
      return reg;
  return firstOf(favour(candidates, kCallerSaved));
}

// Evicts the value whose register would otherwise lie idle longest, for the least cost.
Reg Allocator::makeRoom(Reg value) {
  Reg victim = kNoReg;
  uint64_t best = 0;
  forEachReg(program_.classOf(value) & ~(free_ | locked_ | pinned_), [&](Reg reg) {
    const Reg holder = holders_[reg];
    const State &state = states_[holder];
    uint64_t score = now_ - lifetimes_.previousUse(holder, now_) + 1;
    if (state.isLoose)
      score <<= 32;
    else if (livesInMemory(holder) || state.homes.slot != 0)
      score *= 16; // It costs no store.
    else if (!lifetimes_[holder].isCarried)
      score *= 4; // It does not lengthen the chain from one iteration to the next.
    if (score > best) {
      best = score;
      victim = reg;
    }
  });
  evict(holders_[victim]);
  return victim;
}

void Allocator::assign(Reg value, Reg reg) {
  states_[value].homes.reg = reg;
  holders_[reg] = value;
  free_ &= ~setOf(reg);
}

void Allocator::release(Reg value) {
  State &state = states_[value];
  free_ |= setOf(state.homes.reg);
  unlock(setOf(state.homes.reg));
  state.homes.reg = kNoReg;
  state.isLoose = false;
}

void Allocator::evict(Reg value) {
  const State &state = states_[value];
  if (state.isLoose) {
    const Location slot{Location::Kind::Frame, slotOf(value, lifetimes_[value].last)};
    for (uint32_t entry = state.looseEntries; entry != kNoEntry; entry = nextLooseEntry_[entry])
      locations_[entry] = slot;
  } else {
    assembler_.move(Operand::inRegister(state.homes.reg), memoryOf(value));
  }
  release(value);
}

// A slot that holds the value from its definition to `until`.
int32_t Allocator::slotOf(Reg value, Position until) {
  int32_t &slot = states_[value].homes.slot;
  if (slot != 0)
    return slot;
  const Lifetime &lifetime = lifetimes_[value];
  if (inLoop_ && lifetime.defined < lifetimes_.loop())
    until = program_.instrs.size();
  if (lifetime.next != kNoReg && states_[lifetime.next].homes.slot != 0) {
    slot = states_[lifetime.next].homes.slot;
  } else if (!slots_.empty() && slots_.top().busyFrom > until) {
    slot = slots_.top().offset;
    slots_.pop();
  } else {
    frameSize_ += kSlotSize;
    slot = -static_cast<int32_t>(frameSize_);
  }
  if (!lifetime.sharesSlot) // Otherwise it is kept for the phi.
    slots_.push({lifetime.defined, slot});
  return slot;
}

Operand Allocator::memoryOf(Reg value) {
  const Program::Value &known = program_.values[value];
  return known.isConstant ? Operand::immediate(known.bits)
                          : Operand::memory(kRbp, slotOf(value, now_));
}

Allocator::Homes Allocator::define(Reg value, bool needsRegister) {
  Homes homes = states_[value].homes;
  if (homes.reg != kNoReg)
    release(value);
  else if (needsRegister)
    homes.reg = freeFor(value) != 0 ? choose(value, freeFor(value), kNoReg) : makeRoom(value);
  return homes;
}

void Allocator::clobber(RegSet regs, Reg spared) {
  const RegSet unsafe = regs | (spared != kNoReg ? setOf(spared) : 0);
  forEachReg(regs & ~free_, [&](Reg reg) {
    const Reg value = holders_[reg];
    const RegSet refuges = freeFor(value) & ~unsafe;
    if (refuges == 0 || states_[value].isLoose || livesInMemory(value))
      return evict(value);
    const Reg refuge = choose(value, refuges, kNoReg);
    assembler_.move(Operand::inRegister(reg), Operand::inRegister(refuge));
    release(value);
    assign(value, refuge);
  });
}

Reg Allocator::use(Reg value, Reg preferred) {
  State &state = states_[value];
  if (state.homes.reg == kNoReg)
    assign(value, freeFor(value) != 0 ? choose(value, freeFor(value), preferred) : makeRoom(value));
  state.isLoose = false;
  lock(setOf(state.homes.reg));
  return state.homes.reg;
}

Reg Allocator::chooseIfWorthwhile(Reg value, Reg preferred) {
  const RegSet candidates = livesInMemory(value) ? 0 : freeFor(value) & survivors(value);
  return candidates != 0 ? choose(value, candidates, preferred) : kNoReg;
}

bool Allocator::wouldTake(Reg value, Reg reg) {
  return states_[value].homes.reg == kNoReg && chooseIfWorthwhile(value, reg) == reg;
}

Operand Allocator::locate(Reg value, Reg preferred) {
  if (states_[value].homes.reg == kNoReg) {
    const Reg reg = chooseIfWorthwhile(value, preferred);
    if (reg == kNoReg)
      return memoryOf(value);
    assign(value, reg);
  }
  return Operand::inRegister(use(value));
}

Operand Allocator::useAnywhere(Reg value, Reg preferred) {
  const bool mustBeStored = livesInMemory(value) || states_[value].homes.slot != 0 ||
                            (survivors(value) & kCallerSaved) == 0;
  return mustBeStored ? locate(value, preferred) : Operand::inRegister(use(value, preferred));
}

bool Allocator::isBetterOverwritten(Reg a, Reg b, Reg reg) const {
  const auto merit = [&](Reg value) {
    if (states_[value].homes.reg != kNoReg)
      return 0;
    if (lifetimes_[value].arrivesAtHint || livesInMemory(value))
      return lifetimes_[value].hint == reg ? 4 : 1;
    return lifetimes_[value].hint == reg ? 3 : 2;
  };
  return merit(a) > merit(b);
}

void Allocator::record(uint32_t entry, Reg value, RegSet allowed) {
  State &state = states_[value];
  if (state.homes.reg == kNoReg && state.homes.slot == 0 && !livesInMemory(value))
    if (const RegSet candidates = freeFor(value) & allowed & survivors(value); candidates != 0) {
      assign(value, choose(value, candidates, kNoReg));
      state.isLoose = true;
    }
  if (state.homes.reg == kNoReg) {
    locations_[entry] = {Location::Kind::Frame, slotOf(value, now_)};
    return;
  }
  locations_[entry] = locationOf(state.homes.reg);
  if (state.isLoose) {
    nextLooseEntry_[entry] = state.looseEntries;
    state.looseEntries = entry;
  }
}

void Allocator::recordExit(ir::ExitId exit, RegSet allowed) {
  const Slice slice = program_.exits[ir::indexOf(exit)];
  for (uint32_t entry = slice.first; entry < slice.first + slice.count; ++entry)
    record(entry, program_.exitValues[entry], allowed);
}

// Puts a phi's next value in the register that the phi will ask for, so that the back edge need not
// move it.
void Allocator::placeNextValue(size_t phiIndex) {
  const Reg value = program_.operandsOf(program_.instrs.back())[phiIndex].reg;
  if (program_.values[value].isConstant)
    return;
  Lifetime &phi = lifetimes_[program_.phis[phiIndex]];
  const bool isNew = states_[value].homes.reg == kNoReg;
  const RegSet suitPhi = ~lifetimes_.clobberedBetween(phi.defined, phi.last);
  const RegSet suitBoth = suitPhi & freeFor(value) & survivors(value);
  const RegSet allowed = contains(suitBoth, phi.hint) ? setOf(phi.hint) : favour(~0U, suitBoth);
  record(program_.exitValues.size() + phiIndex, value, allowed);
  State &state = states_[value];
  if (!isNew || state.homes.reg == kNoReg)
    return;
  state.isLoose = !phi.isCarried;
  phi.hint = state.homes.reg;
  phi.arrivesAtHint = true;
  wantedUntil_[phi.hint] = phi.last;
}

void Allocator::beginLoop() {
  inLoop_ = true;
  wantedUntil_.fill(0);
  for (const auto &[value, reg] : lifetimes_.chooseInvariants()) {
    assign(value, reg);
    pinned_ |= setOf(reg);
  }
  for (const bool carried : {true, false})
    for (size_t i = 0; i < program_.phis.size(); ++i)
      if (lifetimes_[program_.phis[i]].isCarried == carried)
        placeNextValue(i);
}

std::vector<Allocator::Homes> Allocator::endLoop(std::vector<Move> &backEdge) {
  const std::span<const Operand> nextValues = program_.operandsOf(program_.instrs.back());
  std::vector<Homes> homes;
  for (size_t i = 0; i < nextValues.size(); ++i) {
    const Reg next = nextValues[i].reg;
    homes.push_back(define(program_.phis[i], false));
    homes.back().addMovesFrom(program_.values[next].isConstant
                                  ? memoryOf(next)
                                  : Operand::at(locations_[program_.exitValues.size() + i]),
                              backEdge);
  }
  inLoop_ = false;
  pinned_ = 0;
  wantInputRegisters();
  return homes;
}

void Allocator::loadUnusedInvariants() {
  forEachReg((kGprs | kXmms) & ~free_, [&](Reg reg) { loadIfFirstUse(holders_[reg]); });
}

std::vector<Location> Allocator::takeLocations() {
  locations_.resize(program_.exitValues.size());
  return std::move(locations_);
}

} // namespace yk::x64
