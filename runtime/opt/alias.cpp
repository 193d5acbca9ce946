#include "opt/alias.h"

#include <algorithm>

namespace yk::opt {

using namespace ir;

Sum sumOf(const Trace &trace, Ref value) {
  const Inst &inst = trace[value];
  if (inst.op == Op::Const)
    return {Ref::None, signExtend(inst.imm, inst.type)};
  if (inst.op == Op::Add && trace.isConst(inst.b) && !trace.isConst(inst.a))
    return {inst.a, signExtend(trace[inst.b].imm, inst.type)};
  return {value, 0};
}

Place placeOf(const Trace &trace, const Inst &inst) {
  const Sum address = sumOf(trace, inst.a);
  const uint32_t size = inst.op == Op::Dead   ? static_cast<uint32_t>(trace[inst.b].imm)
                        : inst.op == Op::Load ? bytesOf(inst.type)
                                              : bytesOf(trace[inst.b].type);
  const uint64_t offset = static_cast<uint64_t>(address.offset) + static_cast<uint64_t>(inst.imm);
  return {address.base, size, static_cast<int64_t>(offset), inst.access};
}

void AliasAnalysis::observe(Ref ref) {
  const Inst &inst = trace_[ref];
  switch (inst.op) {
  case Op::FrameBase:
    addObject(ref, 0);
    return;
  case Op::Guard:
    learnOrder(inst);
    return;
  case Op::Fresh:
    if (enabled_.has(Optimisation::Regions) && sumOf(trace_, inst.a).base == inst.a &&
        !isFresh(inst.a))
      addObject(inst.a, kAllRegions);
    return;
  case Op::Store:
    escape(inst.b, regionsOf(regionOf(placeOf(trace_, inst))));
    return;
  case Op::Call: {
    const Effects &effects = trace_.callOf(inst).effects;
    loseTrackOf(effects.reads);
    if (effects.allocates)
      addObject(ref, 0);
    break;
  }
  case Op::Add:
    if (sumOf(trace_, ref).base != ref && sumOf(trace_, inst.a).base == inst.a)
      return;
    break;
  case Op::Load:
    if (bytesOf(inst.type) == sizeof(void *) || inst.access.typeClass == TypeClass::Any)
      loseTrackOf(regionsOf(regionOf(placeOf(trace_, inst))));
    return;
  case Op::Cmp:
    // A guard on this would give the address a second name: the constant.
    if (trace_.isConst(inst.b) && trace_[inst.b].imm != 0)
      break;
    return;
  case Op::Dead:
  case Op::Assume:
    return;
  default:
    break;
  }
  forEachOperand(trace_, inst, [&](Ref operand) { escape(operand, kAllRegions); });
}

void AliasAnalysis::learnOrder(const Inst &guard) {
  constexpr size_t kMaxOrders = 32;
  const Inst &test = trace_[guard.a];
  if (test.op != Op::Cmp || test.cond != Cond::ULe || guard.imm == 0 ||
      trace_[test.a].type != Type::I64 || orders_.size() == kMaxOrders ||
      !enabled_.has(Optimisation::Regions))
    return;
  const Order order{sumOf(trace_, test.a), sumOf(trace_, test.b)};
  if (order.low.base != Ref::None && order.high.base != Ref::None)
    orders_.push_back(order);
}

bool AliasAnalysis::liesBelow(const Place &low, const Place &high) const {
  // Within a page of memory that is in use, no sum wraps round.
  const auto isNear = [](int64_t from, int64_t to) {
    return static_cast<uint64_t>(to) - static_cast<uint64_t>(from) < 4096;
  };
  return std::ranges::any_of(orders_, [&](const Order &order) {
    return order.low.base == low.base && order.high.base == high.base &&
           isNear(low.offset + low.size, order.low.offset) &&
           isNear(order.high.offset, high.offset);
  });
}

void AliasAnalysis::loseTrackOf(Regions read) {
  std::erase_if(watched_, [&](Ref object) {
    Regions &heldIn = objects_[indexOf(object)].heldIn;
    if ((heldIn & read) != 0)
      heldIn = kAllRegions;
    return heldIn == kAllRegions;
  });
}

void AliasAnalysis::addObject(Ref base, Regions heldIn) {
  if (indexOf(base) >= objects_.size())
    objects_.resize(indexOf(base) + 1);
  objects_[indexOf(base)] = {true, heldIn};
}

void AliasAnalysis::escape(Ref value, Regions regions) {
  const Ref base = sumOf(trace_, value).base;
  if (!isFresh(base))
    return;
  Regions &heldIn = objects_[indexOf(base)].heldIn;
  if (heldIn == 0 && regions != kAllRegions) {
    // Each load looks at all of them, so this keeps compile time linear.
    constexpr size_t kMaxWatched = 64;
    if (watched_.size() == kMaxWatched) {
      objects_[indexOf(watched_.front())].heldIn = kAllRegions;
      watched_.erase(watched_.begin());
    }
    watched_.push_back(base);
  }
  heldIn |= regions;
}

const AliasAnalysis::Object *AliasAnalysis::objectAt(Ref base) const {
  const uint32_t index = indexOf(base);
  return index < objects_.size() && objects_[index].fresh ? &objects_[index] : nullptr;
}

bool AliasAnalysis::hasEscaped(Ref base) const {
  const Object *object = objectAt(base);
  return object == nullptr || object->heldIn != 0;
}

uint8_t AliasAnalysis::regionOf(const Place &place) const {
  const uint8_t region = place.access.region;
  return region > kLastUserRegion || enabled_.has(Optimisation::Regions) ? region : kAnyRegion;
}

bool AliasAnalysis::cannotReach(Ref pointer, const Place &place) const {
  const Object *object = objectAt(place.base);
  if (object == nullptr)
    return false;
  if (object->heldIn != kAllRegions)
    return true;
  const bool isLocal = trace_[place.base].op == Op::FrameBase;
  if (pointer == Ref::None || (place.offset < 0 && !isLocal))
    return false;
  // Locals take the same memory each time round a loop, so an older value may reach them.
  const Op source = trace_[pointer].op;
  return isLocal ? source == Op::Input || source == Op::FrameBase : pointer < place.base;
}

bool AliasAnalysis::mayOverlap(const Place &first, const Place &second) const {
  if (first.base == second.base)
    return first.overlaps(second);
  const uint8_t region = regionOf(first);
  const uint8_t otherRegion = regionOf(second);
  if (region == kReadOnlyRegion || otherRegion == kReadOnlyRegion)
    return false;
  if (region != kAnyRegion && otherRegion != kAnyRegion) {
    if (region != otherRegion)
      return false;
    const unsigned field = first.access.field;
    const unsigned otherField = second.access.field;
    if (field != Access::kAnyField && otherField != Access::kAnyField &&
        (field + first.size <= otherField || otherField + second.size <= field))
      return false;
  }
  return !cannotReach(first.base, second) && !cannotReach(second.base, first) &&
         !liesBelow(first, second) && !liesBelow(second, first);
}

bool AliasAnalysis::typesDiffer(const Place &first, const Place &second) const {
  return enabled_.has(Optimisation::Types) && first.base != second.base &&
         !mayShareMemory(first.access.typeClass, second.access.typeClass);
}

bool AliasAnalysis::mayReach(Regions regions, const Place &place) const {
  const uint8_t region = regionOf(place);
  return region != kReadOnlyRegion && (regions & regionsOf(region)) != 0 && hasEscaped(place.base);
}

} // namespace yk::opt
