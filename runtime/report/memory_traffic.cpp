#include "report/notes.h"

#include <algorithm>
#include <unordered_set>
#include <utility>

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

// An unmarked load may see any store that was put off, so they are all made just before it.
void findForcedStores(const Trace &trace, Notes &notes) {
  uint32_t stores = 0;
  MemoryAccess last{{}, Op::Store, {Ref::None, 0, 0, {}}};
  for (const Inst &inst : hotPartOf(trace)) {
    if (inst.sunk || (inst.op != Op::Load && inst.op != Op::Store))
      continue;
    const MemoryAccess access{{}, inst.op, opt::placeOf(trace, inst)};
    if (inst.op == Op::Store) {
      stores += isUnmarked(last = access) ? 0 : 1;
    } else if (const uint32_t forced = std::exchange(stores, 0); forced > 0 && isUnmarked(access)) {
      if (const Line line = lineOf(access, notes); line.function != nullptr)
        notes.findings.push_back({"region-load", line, lineOf(last, notes), forced});
    }
  }
}

// A call costs more than its callee's own time.
void findRemainingCalls(const Trace &trace, Notes &notes) {
  std::unordered_set<uint64_t> targets;
  for (const Inst &inst : trace.insts)
    if (inst.op == Op::Call && trace.isConst(inst.a))
      targets.insert(trace[inst.a].imm);
  for (const OpaqueCall &call : notes.calls)
    if (call.remedy.kind != nullptr && targets.contains(call.target))
      notes.findings.emplace_back(call.remedy).weight = kForgettingWeight;
}

} // namespace

std::span<const Inst> hotPartOf(const Trace &trace) {
  const auto loop = std::ranges::find(trace.insts, Op::Loop, &Inst::op);
  return {loop != trace.insts.end() ? loop : trace.insts.begin(), trace.insts.end()};
}

void findMemoryTraffic(const Trace &trace, Notes &notes) {
  findForcedStores(trace, notes);
  findRemainingCalls(trace, notes);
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
