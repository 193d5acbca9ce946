#include "report/notes.h"

#include <algorithm>

namespace yk::report {

using namespace ir;

namespace {

// How far back to look for what made a load necessary.
constexpr size_t kWindow = 200;

bool isSamePlace(const opt::Place &a, const opt::Place &b) {
  return a.base == b.base && a.offset == b.offset;
}

// Instructions carry no position, so an access is known by its shape.
Line lineOf(const MemoryAccess &wanted, const Notes &notes) {
  Line similar;
  for (const MemoryAccess &built : notes.accesses)
    if (built.op == wanted.op && built.place.access == wanted.place.access &&
        built.place.size == wanted.place.size) {
      if (built.place.offset == wanted.place.offset)
        return built.at;
      if (similar.function == nullptr)
        similar = built.at;
    }
  return similar;
}

bool isUnmarked(const MemoryAccess &access) { return access.place.access.region == kAnyRegion; }

} // namespace

std::span<const Inst> hotPartOf(const Trace &trace) {
  const auto loop = std::ranges::find(trace.insts, Op::Loop, &Inst::op);
  return {loop != trace.insts.end() ? loop : trace.insts.begin(), trace.insts.end()};
}

void findMemoryTraffic(const Trace &trace, Notes &notes) {
  const std::span<const Inst> hot = hotPartOf(trace);
  const size_t beforeLoop = trace.insts.size() - hot.size();
  std::vector<MemoryAccess> left;
  for (const Inst &inst : hot)
    if ((inst.op == Op::Load || inst.op == Op::Store) && !inst.sunk && !inst.isVolatile)
      left.push_back({{}, inst.op, opt::placeOf(trace, inst)});
  const auto add = [&](const char *kind, const MemoryAccess &at, const MemoryAccess &because) {
    if (const Line line = lineOf(at, notes); line.function != nullptr)
      notes.findings.push_back({kind, line, lineOf(because, notes), 1});
  };

  for (size_t i = 0; i < left.size(); ++i) {
    const MemoryAccess &access = left[i];
    const Ref base = access.place.base;
    const auto isHere = [&](const MemoryAccess &one) {
      return isSamePlace(one.place, access.place);
    };
    if (access.op == Op::Store) {
      const auto readsIt = [&](const MemoryAccess &one) {
        return one.op == Op::Load && isHere(one);
      };
      if (base != Ref::None && trace[base].op == Op::Input && !isUnmarked(access) &&
          std::ranges::none_of(left, readsIt))
        add("dead", access, access);
      continue;
    }
    const auto writesIt = [&](const MemoryAccess &one) {
      return one.op == Op::Store && isHere(one);
    };
    if (base == Ref::None && isUnmarked(access) && std::ranges::none_of(notes.accesses, writesIt)) {
      add("unchanging", access, access);
      continue;
    }
    const bool isInvariant = beforeLoop > 0 && (base == Ref::None || indexOf(base) < beforeLoop);
    if (!isInvariant && std::ranges::none_of(std::span(left).first(i), isHere))
      continue;
    for (size_t back = 1; back <= std::min(isInvariant ? left.size() : i, kWindow); ++back) {
      const MemoryAccess &store = left[(i + left.size() - back) % left.size()];
      if (store.op != Op::Store || store.place.base == base ||
          (!isUnmarked(store) && !isUnmarked(access)))
        continue;
      if (isUnmarked(store))
        add("region-store", store, access);
      if (isUnmarked(access))
        add("region-load", access, store);
      break;
    }
  }
}

} // namespace yk::report
