// generate.cpp has the shape of a trace, arithmetic and guards; generate_memory.cpp memory and
// calls.
#pragma once

#include "fuzz/generate.h"

namespace yk::fuzz {

class Generator {
public:
  explicit Generator(uint64_t seed);
  Sample root();
  Sample continuation(const Sample::Origin &exit);

private:
  using Ref = ir::Ref;
  using Op = ir::Op;
  using Type = ir::Type;

  struct Place {
    Ref base;
    int64_t offset;
    Type type;
    ir::Access access;
  };

  Ref emit(Op op, Type type, Ref a, Ref b = Ref::None, Ref c = Ref::None);
  Ref constant(Type type, uint64_t bits);
  Ref word(uint64_t bits) { return constant(Type::I64, bits); }
  Ref addressOf(const auto *object) { return word(reinterpret_cast<uint64_t>(object)); }
  Ref compare(ir::Cond cond, Ref a, Ref b);
  Ref keep(Ref value); // As data for later instructions.
  Ref keep(Ref value, Role role);
  Ref keepPointer(Ref value, Region region) {
    return keep(value, {.kind = Role::Kind::Pointer, .region = region});
  }
  Ref input(Role role, uint64_t value);
  Ref recent(const std::vector<Ref> &values);
  Ref data(Type type);
  Type integerType() {
    return random_.among({Type::I8, Type::I16, Type::I32, Type::I64, Type::I64});
  }
  Type wordType() { return random_.among({Type::I32, Type::I64}); }
  Type floatType() { return random_.among({Type::F32, Type::F64, Type::F64}); }
  Type storableType() { return random_.percent(25) ? floatType() : integerType(); }
  Region pointerRegion() { return random_.among({kTyped, kRecords, kBytes, kHeap}); }
  ir::ExitId exit();
  Sample::Origin &guard(Ref value, uint64_t expected);

  void addBody();
  void addArithmetic();
  void addDivision();
  void addFloatArithmetic();
  void addCast();
  void addChoice();
  void addOverflowCheck();
  void addGuard();
  void addRemark();
  Ref condition();
  void finish();

  Ref pointer(Region region);
  Place place();
  Place fieldOf(Region region);
  Ref access(Op op, const Place &place, Ref value = Ref::None);
  Ref call(auto *function, Type type, std::vector<Ref> args, ir::Effects effects);
  void addPointer();
  void addLoad();
  void addStore();
  void addLink();
  void addPureCall();
  void addMemoryCall();
  void addAllocation();
  void addScratchUse();
  void startLocals();
  void storeScratch(size_t index);
  void killScratch(size_t first, size_t count);
  void settleScratch(DeadWords allowed);

  Random random_;
  Sample sample_;
  ir::Trace &trace_ = sample_.trace;
  std::array<std::vector<Ref>, 8> data_;                   // By type.
  std::array<std::vector<Ref>, kScratch> pointers_;        // By region.
  std::vector<std::pair<Ref, Role>> kept_;                 // Both of those, and opaque values.
  std::vector<Place> places_;                              // Those accessed so far.
  std::array<std::vector<Ref>, 1 + kPoolObjects> scratch_; // The names of each scratch object.
  DeadWords dead_;
  Ref locals_ = Ref::None;
  bool localsArePrivate_ = false;
  bool usesScratch_ = false;
  uint32_t reach_;     // How far back operands come from, which sets the register pressure.
  uint32_t exitWidth_; // The most values in an exit.
};

} // namespace yk::fuzz
