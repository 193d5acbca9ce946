#include "opt/memory_facts.h"

#include <bit>

namespace yk::opt {

using namespace ir;

const MemoryFacts::Fact *MemoryFacts::find(const Place &place) const {
  for (Regions left = listsFor(regionsOf(aliases_.regionOf(place))); left != 0; left &= left - 1) {
    const std::vector<Fact> &facts = byRegion_[std::countr_zero(left)];
    for (size_t i = facts.size(); i-- > 0;)
      if (facts[i].place.covers(place))
        return &facts[i];
  }
  return nullptr;
}

void MemoryFacts::add(const Place &place, Ref value) {
  const uint8_t region = aliases_.regionOf(place);
  std::vector<Fact> &facts = byRegion_[region];
  if (facts.size() == kMaxFactsPerRegion)
    facts.erase(facts.begin(), facts.begin() + kMaxFactsPerRegion / 8);
  facts.push_back({place, value});
  inUse_ |= Regions{1} << region;
}

template <class Predicate> void MemoryFacts::forget(Regions regions, Predicate predicate) {
  for (Regions left = listsFor(regions); left != 0; left &= left - 1)
    std::erase_if(byRegion_[std::countr_zero(left)], predicate);
}

void MemoryFacts::clobber(const Trace &trace, const Inst &inst) {
  if (inst.op == Op::Call) {
    if (const Regions writes = trace.callOf(inst).effects.writes; writes != 0)
      forget(writes, [&](const Fact &fact) { return aliases_.mayReach(writes, fact.place); });
    return;
  }
  const Place place = placeOf(trace, inst);
  if (inst.op == Op::Dead) {
    // Only stores on this base are dropped, and those have already clobbered any other name for it.
    forget(kAllRegions, [&](const Fact &fact) { return place.overlaps(fact.place); });
    return;
  }
  forget(regionsOf(aliases_.regionOf(place)), [&](Fact &fact) {
    // A byte that is copied, as a tag is, stays the same even if it is copied onto itself.
    const bool isCopy = place.size == 1 && fact.place.size == 1 && fact.value == inst.b;
    if (isCopy || !aliases_.mayOverlap(place, fact.place))
      return false;
    fact.weak = true;
    return !aliases_.typesDiffer(place, fact.place);
  });
}

} // namespace yk::opt
