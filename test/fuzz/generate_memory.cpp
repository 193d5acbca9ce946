#include "fuzz/callees.h"
#include "fuzz/generator.h"

#include <bit>
#include <cstddef>

namespace yk::fuzz {

using namespace ir;

namespace {

struct TypedField {
  uint16_t offset;
  Type type;
  TypeClass typeClass;
};
constexpr std::array<TypedField, 6> kTypedFields{{{0, Type::I64, TypeClass::Long},
                                                  {8, Type::F64, TypeClass::Double},
                                                  {16, Type::I32, TypeClass::Int},
                                                  {20, Type::F32, TypeClass::Float},
                                                  {24, Type::I16, TypeClass::Short},
                                                  {32, Type::I64, TypeClass::Long}}};
constexpr Access kScratchAccess{.region = kScratch};

} // namespace

Ref Generator::pointer(Region region) {
  if (pointers_[region].empty() || random_.percent(8))
    return keepPointer(word(world().randomPointer(region, random_)), region);
  return recent(pointers_[region]);
}

void Generator::addPointer() {
  const Region region = pointerRegion();
  if (region == kHeap || random_.percent(30)) {
    const Ref test = condition();
    const Ref a = pointer(region);
    keepPointer(emit(Op::Select, Type::I64, test, a, pointer(region)), region);
    return;
  }
  // An element of an array, counted from one.
  const bool isBytes = region == kBytes;
  const uint64_t shift = isBytes ? random_.below(5) : std::countr_zero(sizeof(Object));
  const Ref masked = emit(Op::And, Type::I64, data(Type::I64), word(kObjectsPerRegion - 1));
  const uint64_t bias = random_.below(2);
  const Ref index = bias == 0 ? masked : emit(Op::Add, Type::I64, masked, word(bias));
  const auto first = isBytes ? reinterpret_cast<uint64_t>(world().bytes.data())
                             : reinterpret_cast<uint64_t>(world().objects[region - kTyped].data());
  Ref base = word(first - (bias << shift));
  if (random_.percent(40))
    base = call(callees::identity, Type::I64, {base}, {});
  keepPointer(emit(Op::Add, Type::I64, base, emit(Op::Shl, Type::I64, index, word(shift))), region);
}

Generator::Place Generator::fieldOf(Region region) {
  Place place{pointer(region), 0, storableType(), {.region = region}};
  const size_t words = region == kHeap ? 3 : 4;
  const unsigned size = bytesOf(place.type);
  place.offset = random_.percent(70) ? random_.below(words) * 8 : random_.below(words * 8 - size);
  if (region == kTyped && random_.percent(80)) {
    const TypedField field = random_.among(kTypedFields);
    place.offset = field.offset;
    place.type = field.type;
    place.access.typeClass = field.typeClass;
  }
  if (random_.percent(20))
    place.access.region = kAnyRegion;
  else if (region != kBytes && random_.percent(80))
    place.access.field = place.offset;
  return place;
}

Generator::Place Generator::place() {
  if (!places_.empty() && random_.percent(45))
    return random_.among(places_);
  if (locals_ == Ref::None || random_.percent(70))
    return places_.emplace_back(fieldOf(pointerRegion()));
  return places_.emplace_back(Place{locals_,
                                    random_.below(kLocalWords * 2 - 1) * 4,
                                    storableType(),
                                    {.region = localsArePrivate_ ? kPrivateRegion : kAnyRegion}});
}

// The offset is split at random between the address and the instruction.
Ref Generator::access(Op op, const Place &place, Ref value) {
  const int64_t moved = random_.among<int64_t>({0, 0, 0, 0, place.offset, place.offset, -16, 200});
  const int64_t far = random_.percent(1) ? int64_t{1} << 40 : 0;
  const Ref base =
      moved + far == 0 ? place.base : emit(Op::Add, Type::I64, place.base, word(moved + far));
  const bool mayBeVolatile = (op == Op::Load || op == Op::Store) && place.access.region < kScratch;
  return trace_.append({.op = op,
                        .type = op == Op::Load ? place.type : Type::Void,
                        .isVolatile = mayBeVolatile && random_.percent(4),
                        .a = base,
                        .b = value,
                        .access = place.access,
                        .imm = place.offset - moved - far});
}

void Generator::addLoad() {
  Place from = place();
  if (random_.percent(8))
    from = {
        addressOf(&world().readOnly), random_.below(32), from.type, {.region = kReadOnlyRegion}};
  const Ref value = keep(access(Op::Load, from));
  if (random_.percent(10))
    access(Op::Assume, from, value);
}

void Generator::addStore() {
  const Place to = place();
  Ref value = random_.percent(25) ? access(Op::Load, to) : data(to.type);
  if (random_.percent(30))
    value = emit(isFloat(to.type) ? Op::FAdd : Op::Add, to.type, value, data(to.type));
  access(Op::Store, to, value);
}

// Follows or changes a pointer in memory.
void Generator::addLink() {
  const Region holder = random_.among({kTyped, kRecords, kHeap});
  const Region target = random_.percent(50) ? holder : kHeap;
  const uint16_t offset = holder == kHeap   ? offsetof(Node, next)
                          : target == kHeap ? offsetof(Object, node)
                                            : offsetof(Object, peer);
  const Place link{pointer(holder), offset, Type::I64,
                   random_.percent(20) ? Access{} : Access{holder, TypeClass::Pointer, offset}};
  if (random_.percent(50))
    keepPointer(access(Op::Load, link), target);
  else
    access(Op::Store, link, pointer(target));
}

Ref Generator::call(auto *function, Type type, std::vector<Ref> args, Effects effects) {
  const Ref callee = word(reinterpret_cast<uint64_t>(function));
  trace_.calls.push_back({.args = std::move(args), .effects = effects, .name = "callee"});
  return trace_.append(
      {.op = Op::Call, .type = type, .a = callee, .imm = std::ssize(trace_.calls) - 1});
}

void Generator::addPureCall() {
  std::vector<Ref> args;
  const auto pass = [&](std::initializer_list<Type> types) {
    for (const Type type : types)
      args.push_back(data(type));
    return args;
  };
  using enum Type;
  switch (random_.below(5)) {
  case 0: {
    uint64_t types = 0;
    for (uint32_t i = 0, count = random_.below(24); i < count; ++i) {
      const uint64_t code = random_.below(3);
      types |= (code + 1) << (2 * i);
      pass({std::array{I32, I64, F64}[code]});
    }
    args.insert(args.begin(), word(types));
    keep(call(callees::hashVariadic, I64, args, {}));
    trace_.calls.back().variadic = true;
    return;
  }
  case 1:
    pass(
        {I64, F64, I32, F32, I64, I64, I64, I32, F64, F64, F64, F64, F64, F64, F32, I32, F64, I64});
    keep(call(callees::hashMany, F64, args, {}));
    return;
  case 2:
    keep(call(callees::halve, F32, pass({F32}), {}));
    return;
  default:
    const Ref test = condition();
    const Ref one = word(reinterpret_cast<uint64_t>(callees::hashTwo));
    const Ref chosen = emit(Op::Select, I64, test, one,
                            word(reinterpret_cast<uint64_t>(callees::hashTwoAnotherWay)));
    pass({I64, I32});
    const Type type = random_.percent(20) ? I1 : integerType();
    Inst &inst = trace_[keep(call(callees::hashTwo, type, args, {}))];
    inst.a = random_.percent(40) ? chosen : inst.a;
  }
}

void Generator::addMemoryCall() {
  const Region region = pointerRegion();
  const bool onLocals = locals_ != Ref::None && !localsArePrivate_ && random_.percent(40);
  const Ref address = onLocals ? locals_ : pointer(region);
  const Regions regions = onLocals ? kAllRegions : regionsOf(region);
  const Ref value = data(Type::I64);
  const ExitId onThrow = random_.percent(40) ? exit() : ExitId::None;
  Ref made = Ref::None;
  if (random_.percent(25))
    made = keep(call(callees::logAndScribble, Type::I64, {value}, Effects::unknown()));
  else if (random_.percent(50))
    made = keep(call(callees::read, Type::I64, {address}, {.reads = regions}));
  else
    made = call(callees::write, Type::Void, {address, value}, {.writes = regions});
  trace_[made].exit = onThrow;
}

void Generator::addAllocation() {
  const Ref first = data(Type::I64);
  const Ref node = keepPointer(
      call(callees::allocate, Type::I64, {first, data(Type::I32)}, {.allocates = true}), kHeap);
  for (uint16_t offset = 0; offset < offsetof(Node, next) && random_.percent(80); offset += 8) {
    const Place field{node, offset, Type::I64, {.region = kHeap, .field = offset}};
    access(Op::Store, places_.emplace_back(field), data(Type::I64));
  }
}

void Generator::startLocals() {
  localsArePrivate_ = random_.percent(50);
  const Ref frame = emit(Op::FrameBase, Type::I64, Ref::None);
  locals_ = emit(Op::Add, Type::I64, frame, word(kLocalsOffset));
  const Access local{.region = localsArePrivate_ ? kPrivateRegion : kAnyRegion};
  for (size_t i = 0; i < kLocalWords; ++i)
    access(Op::Store, {locals_, static_cast<int64_t>(i * 8), Type::I64, local}, data(Type::I64));
  keep(locals_, {.kind = Role::Kind::Opaque});
}

void Generator::storeScratch(size_t index) {
  const Type type = random_.among({Type::I64, Type::I64, Type::F64});
  const Ref value = data(type);
  const Ref base = random_.among(scratch_[index / kWordsPerScratch]);
  access(Op::Store,
         {base, static_cast<int64_t>(index % kWordsPerScratch * 8), type, kScratchAccess}, value);
  dead_[index] = false;
}

void Generator::killScratch(size_t first, size_t count) {
  const Ref base = random_.among(scratch_[first / kWordsPerScratch]);
  access(Op::Dead,
         {base, static_cast<int64_t>(first % kWordsPerScratch * 8), Type::Void, kScratchAccess},
         word(count * 8));
  for (size_t index = first; index < first + count; ++index)
    dead_[index] = true;
}

void Generator::addScratchUse() {
  const size_t object = random_.percent(60) ? 0 : 1 + random_.below(kPoolObjects);
  std::vector<Ref> &names = scratch_[object];
  if (names.empty()) {
    names.push_back(access(Op::Load, {addressOf(&world().pool[object - 1]), 0, Type::I64, {}}));
    emit(Op::Fresh, Type::Void, names[0]);
  }
  if (random_.percent(5))
    names.push_back(call(callees::identity, Type::I64, {names[0]}, {}));
  const size_t word = random_.below(kWordsPerScratch);
  const size_t index = object * kWordsPerScratch + word;
  if (dead_[index] || random_.percent(40))
    storeScratch(index);
  else if (random_.percent(30))
    killScratch(index, 1 + random_.below(kWordsPerScratch - word));
  else
    keep(access(Op::Load, {random_.among(names), static_cast<int64_t>(word * 8), storableType(),
                           random_.percent(80) ? kScratchAccess : Access{}}));
}

// Gives the pool its objects back, and leaves no other word dead but those that are allowed.
void Generator::settleScratch(DeadWords allowed) {
  for (size_t object = 1; object < scratch_.size(); ++object)
    if (!scratch_[object].empty())
      killScratch(object * kWordsPerScratch, kWordsPerScratch);
  for (size_t index = 0; index < kWordsPerScratch; ++index)
    if (dead_[index] && !allowed[index])
      storeScratch(index);
}

} // namespace yk::fuzz
