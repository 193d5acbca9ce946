// Store sinking and allocation removal.
//
// Every store is put off. While it is pending, each exit makes it for itself. It is made in line
// only when a load, a call or the end of the trace could see it; if it is overwritten or declared
// dead first, it never is. That turns the guest's stack slots and call frames into registers.
//
// The pending stores of one base are always made together, so real memory is always a whole earlier
// state of that base. That is what lets Dead drop them under a collector's eyes.
//
// An allocation is put off in the same way, along with the stores into it, until its address is
// needed in line.
//
// Stores to an invariant base that nothing in the loop forces stay pending round the back edge,
// with their values in phis.
#include "opt/passes.h"

#include <algorithm>
#include <map>

namespace yk::opt {

using namespace ir;

namespace {

// Bounds compile time and the size of exits.
constexpr size_t kMaxPending = 96;
// Stands for a value in a rehearsal, whose output is thrown away.
constexpr auto kPlaceholder = static_cast<Ref>(0);

struct Pending {
  Place place;
  Ref store;            // In the old trace.
  Ref value;            // In the old trace, or None if a phi in `sunk` holds it.
  Ref sunk = Ref::None; // In the new trace, once an exit has needed it.
};

bool dropBases(std::vector<Pending> &stores, std::span<const Ref> bases) {
  return std::erase_if(stores, [&](const Pending &pending) {
           return std::ranges::find(bases, pending.place.base) != bases.end();
         }) != 0;
}

class Sinker {
public:
  Sinker(const Trace &trace, Optimisations enabled)
      : old_(trace), enabled_(enabled), aliases_(trace, enabled),
        renamed_(trace.insts.size(), Ref::None), deferred_(trace.insts.size()) {
    out_.insts.reserve(trace.insts.size() * 2);
    out_.comments = trace.comments;
    out_.frameSize = trace.frameSize;
  }

  Trace run() {
    for (uint32_t i = 0; i < old_.insts.size(); ++i) {
      const auto ref = static_cast<Ref>(i);
      if (old_[ref].op == Op::Loop)
        i = enterLoop(ref);
      else if (old_[ref].op == Op::Repeat)
        closeLoop();
      else
        step(ref);
    }
    return std::move(out_);
  }

private:
  void step(Ref ref) {
    const Inst &inst = old_[ref];
    if (inst.op == Op::Const && renamed_[indexOf(ref)] != Ref::None)
      return;
    aliases_.observe(ref);
    if (inst.op == Op::Store && !inst.isVolatile)
      return deferStore(ref);
    if (inst.op == Op::Dead)
      return dropDead(placeOf(old_, inst));
    if (isAnnotation(inst.op) && isDeferred(inst.a))
      return;
    if (canDefer(ref)) {
      deferred_[indexOf(ref)] = true;
      renamed_[indexOf(ref)] = copy(inst, true);
      return;
    }

    forEachOperand(old_, inst, [&](Ref operand) { materialise(operand); });
    if (inst.op == Op::Load || inst.op == Op::Store) {
      const Place place = placeOf(old_, inst);
      flushIf([&](const Place &pending) {
        return aliases_.mayOverlap(place, pending) &&
               (inst.op == Op::Store || !aliases_.typesDiffer(place, pending));
      });
    } else if (inst.op == Op::Call) {
      const Effects &effects = old_.callOf(inst).effects;
      flushIf([&](const Place &pending) {
        return aliases_.mayReach(effects.reads | effects.writes, pending);
      });
    } else if (inst.op == Op::Jump || inst.op == Op::Restart) {
      flushIf([](const Place &) { return true; });
    }
    renamed_[indexOf(ref)] = copy(inst, false);
  }

  [[nodiscard]] bool isDeferred(Ref value) const {
    return value != Ref::None && deferred_[indexOf(value)];
  }

  [[nodiscard]] bool canDefer(Ref ref) const {
    const Inst &inst = old_[ref];
    if (inst.op == Op::Add)
      return isDeferred(inst.a) && old_[inst.a].op == Op::Call && old_.isConst(inst.b);
    if (inst.op != Op::Call || !enabled_.has(Optimisation::Allocations))
      return false;
    const Call &call = old_.callOf(inst);
    return call.effects.allocates && call.effects.isRemovable() && call.effects.reads == 0 &&
           inst.exit == ExitId::None && call.args.size() <= 6 &&
           std::ranges::none_of(
               call.args, [&](Ref arg) { return isFloat(old_[arg].type) || isDeferred(arg); });
  }

  void materialise(Ref value) {
    if (!isDeferred(value))
      return;
    deferred_[indexOf(value)] = false;
    materialise(old_[value].a);
    renamed_[indexOf(value)] = copy(old_[value], false);
    // What was sunk names the object as the exits would have made it.
    for (Pending &pending : pending_)
      if (pending.value != Ref::None)
        pending.sunk = Ref::None;
  }

  // The new name of a value that an exit needs.
  Ref forExit(Ref value) {
    const Inst &inst = old_[value];
    if (isDeferred(value) && inst.op == Op::Add && !isDeferred(inst.a))
      materialise(value);
    return renamed_[indexOf(value)];
  }

  Ref copy(Inst inst, bool sunk) {
    inst.sunk = sunk;
    if (inst.exit != ExitId::None)
      inst.exit = copyExit(old_[inst.exit]);
    if (inst.op == Op::Call) {
      out_.calls.push_back(old_.callOf(inst));
      inst.imm = static_cast<int64_t>(out_.calls.size() - 1);
    }
    if (inst.op == Op::Jump || inst.op == Op::Restart)
      out_.outputs = old_.outputs;
    forEachOperand(out_, inst, [&](Ref &operand) { operand = forExit(operand); });
    return out_.append(inst);
  }

  ExitId copyExit(const Exit &exit) {
    Exit copied{.origin = exit.origin};
    if (rehearsing_)
      return out_.addExit(copied);
    copied.values.reserve(exit.values.size());
    for (const Ref value : exit.values)
      copied.values.push_back(forExit(value));
    for (const Pending &pending : pending_)
      if (pending.value != Ref::None)
        forExit(pending.value);
    copied.stores.reserve(pending_.size());
    for (Pending &pending : pending_) {
      if (pending.sunk == Ref::None)
        pending.sunk = copy(old_[pending.store], true);
      copied.stores.push_back(pending.sunk);
    }
    return out_.addExit(std::move(copied));
  }

  void deferStore(Ref ref) {
    const Inst &inst = old_[ref];
    const Place place = placeOf(old_, inst);
    if (isDeferred(inst.a) && old_[inst.a].op == Op::Add)
      materialise(inst.a);
    const auto conflicts = [&](const Place &pending) {
      return aliases_.mayOverlap(place, pending) && !place.covers(pending);
    };
    // Nothing else reaches an object that does not exist yet.
    if (!isDeferred(place.base))
      flushIf(conflicts);
    if (isDeferred(place.base) && std::ranges::any_of(pending_, [&](const Pending &pending) {
          return place.overlaps(pending.place) && !place.covers(pending.place);
        }))
      flushBase(place.base);
    std::erase_if(pending_, [&](const Pending &pending) { return place.covers(pending.place); });
    if (pending_.size() == kMaxPending)
      flushBase(pending_.front().place.base);
    pending_.push_back({place, ref, inst.b});
  }

  void dropDead(const Place &dead) {
    if (std::ranges::any_of(pending_, [&](const Pending &pending) {
          return dead.overlaps(pending.place) && !dead.covers(pending.place);
        }))
      flushBase(dead.base);
    std::erase_if(pending_, [&](const Pending &pending) { return dead.covers(pending.place); });
  }

  template <class Predicate> void flushIf(Predicate isSeen) {
    // Making one store may bring an object to life, and with it stores that were passed over.
    for (size_t i = 0; i < pending_.size();) {
      const Place &place = pending_[i].place;
      if (!isDeferred(place.base) && isSeen(place)) {
        flushBase(place.base);
        i = 0;
      } else {
        ++i;
      }
    }
  }

  void flushBase(Ref base) {
    if (rehearsing_)
      flushedBases_.push_back(base);
    materialise(base);
    for (const Pending &pending : pending_) {
      if (pending.place.base != base)
        continue;
      if (pending.value == Ref::None) {
        Inst store = out_[pending.sunk];
        store.sunk = false;
        out_.append(store);
      } else {
        materialise(pending.value);
        copy(old_[pending.store], false);
      }
    }
    std::erase_if(pending_, [&](const Pending &pending) { return pending.place.base == base; });
  }

  // Runs the body from `start` on a copy of this state, to see what is pending at its end.
  [[nodiscard]] Sinker rehearse(uint32_t start, std::vector<Pending> pending) const {
    Sinker rehearsal = *this;
    rehearsal.rehearsing_ = true;
    rehearsal.pending_ = std::move(pending);
    for (uint32_t i = start; old_.insts[i].op != Op::Repeat; ++i)
      rehearsal.step(static_cast<Ref>(i));
    return rehearsal;
  }

  [[nodiscard]] std::vector<Pending> chooseCarried(Ref loop, uint32_t body) const {
    std::vector<Pending> chosen = rehearse(body, {}).pending_;
    std::vector<Ref> variant;
    for (const Pending &pending : chosen)
      if (old_[pending.store].a > loop && !old_.isConst(old_[pending.store].a))
        variant.push_back(pending.place.base);
    dropBases(chosen, variant);
    // Dropping one base may change which others are forced, so go on until none is.
    while (!chosen.empty()) {
      std::vector<Pending> start = chosen;
      for (Pending &pending : start)
        pending = {pending.place, pending.store, Ref::None, kPlaceholder};
      if (!dropBases(chosen, rehearse(body, std::move(start)).flushedBases_))
        break;
    }
    return chosen;
  }

  // Returns the index of the last phi.
  uint32_t enterLoop(Ref loop) {
    uint32_t body = indexOf(loop) + 1;
    for (const Inst &inst : std::span(old_.insts).subspan(body))
      forEachUse(old_, inst, [&](Ref used) { materialise(used); });
    const std::vector<Pending> before = pending_;
    flushIf([](const Place &) { return true; });
    pending_.clear();
    for (uint32_t i = body; i < old_.insts.size(); ++i)
      if (old_.insts[i].op == Op::Const)
        renamed_[i] = out_.append(old_.insts[i]);
    for (; old_.insts[body].op == Op::Phi; ++body) {
      aliases_.observe(static_cast<Ref>(body));
      renamed_[body] = kPlaceholder;
    }

    const std::vector<Pending> chosen = chooseCarried(loop, body);
    std::vector<Ref> initial;
    initial.reserve(chosen.size());
    for (const Pending &last : chosen)
      initial.push_back(initialValue(last, before));

    out_.append(old_[loop]);
    for (uint32_t i = indexOf(loop) + 1; i < body; ++i)
      renamed_[i] = addPhi(renamed_[indexOf(old_.insts[i].a)], old_.insts[i].b);
    std::vector<Ref> values;
    values.reserve(chosen.size());
    for (size_t i = 0; i < chosen.size(); ++i)
      values.push_back(renamed_[indexOf(chosen[i].value)] == initial[i] &&
                               old_[chosen[i].value].op != Op::Phi
                           ? initial[i]
                           : addPhi(initial[i], chosen[i].value));
    for (size_t i = 0; i < chosen.size(); ++i) {
      Inst store = old_[chosen[i].store];
      store.a = renamed_[indexOf(store.a)];
      store.b = values[i];
      store.sunk = true;
      pending_.push_back({chosen[i].place, chosen[i].store, Ref::None, out_.append(store)});
      carriedBases_.push_back(chosen[i].place.base);
    }
    return body - 1;
  }

  // What the place that `last` writes holds when the loop is entered.
  Ref initialValue(const Pending &last, std::span<const Pending> before) {
    const Type type = old_[last.value].type;
    for (const Pending &pending : before)
      if (pending.place.covers(last.place) && old_[pending.value].type == type)
        return renamed_[indexOf(pending.value)];
    const Inst &store = old_[last.store];
    return out_.append({.op = Op::Load,
                        .type = type,
                        .a = renamed_[indexOf(store.a)],
                        .access = store.access,
                        .imm = store.imm});
  }

  // Until closeLoop, a phi's second operand is in the old trace.
  Ref addPhi(Ref initial, Ref oldNext) {
    const auto [known, isNew] = phis_.try_emplace({initial, oldNext});
    if (isNew)
      known->second =
          out_.append({.op = Op::Phi, .type = out_[initial].type, .a = initial, .b = oldNext});
    return known->second;
  }

  void closeLoop() {
    for (const auto &[operands, phi] : phis_) {
      const Ref next = operands.second;
      materialise(next);
      out_[phi].b = renamed_[indexOf(next)];
    }
    flushIf([&](const Place &place) {
      return std::ranges::find(carriedBases_, place.base) == carriedBases_.end();
    });
    out_.append({.op = Op::Repeat});
  }

  const Trace &old_;
  Optimisations enabled_;
  AliasAnalysis aliases_;
  Trace out_;
  std::vector<Ref> renamed_;
  std::vector<bool> deferred_; // Allocations that have not been made, and offsets from them.
  std::vector<Pending> pending_;
  std::map<std::pair<Ref, Ref>, Ref> phis_; // By their operands.
  std::vector<Ref> carriedBases_;
  bool rehearsing_ = false;
  std::vector<Ref> flushedBases_;
};

} // namespace

Trace sinkStores(const Trace &trace, Optimisations enabled) { return Sinker(trace, enabled).run(); }

} // namespace yk::opt
