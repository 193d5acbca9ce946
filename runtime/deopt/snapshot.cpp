#include "deopt/snapshot.h"

namespace yk {

namespace {

template <class Element>
format::Range appendTo(std::vector<Element> &pool, std::span<const Element> elements) {
  const format::Range range{static_cast<uint32_t>(pool.size()),
                            static_cast<uint32_t>(elements.size())};
  pool.insert(pool.end(), elements.begin(), elements.end());
  return range;
}

} // namespace

void Snapshots::keepOnlyThoseOf(ir::Trace &trace) {
  Snapshots kept;
  std::vector<uint32_t> renamed(all.size(), format::kNone);
  for (ir::Exit &exit : trace.exits) {
    uint32_t &index = renamed[exit.origin];
    if (index == format::kNone) {
      index = static_cast<uint32_t>(kept.all.size());
      Snapshot snapshot = all[exit.origin];
      snapshot.frames = appendTo(kept.frames, framesOf(snapshot));
      snapshot.slots = appendTo(kept.slots, slotsOf(snapshot));
      kept.all.push_back(snapshot);
    }
    exit.origin = index;
  }
  kept.all.shrink_to_fit();
  kept.frames.shrink_to_fit();
  kept.slots.shrink_to_fit();
  *this = std::move(kept);
}

} // namespace yk
