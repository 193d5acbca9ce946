// Bounds must hold every value that can occur, and be sharp in the cases that traces depend on.
#include "opt/bounds.h"

#include <gtest/gtest.h>

namespace yk::opt {
namespace {

using namespace ir;

constexpr Type kByte = Type::I8;
// Where 8-bit ranges wrap round, and where shifts change their meaning.
constexpr std::array<uint64_t, 9> kEdges{0, 1, 7, 8, 33, 127, 128, 129, 255};

bool holds(const Bounds &bounds, uint64_t value) {
  const int64_t asSigned = signExtend(value, kByte);
  return (value & bounds.zeros) == 0 && (~value & bounds.ones) == 0 && value >= bounds.umin &&
         value <= bounds.umax && asSigned >= bounds.smin && asSigned <= bounds.smax;
}

Bounds between(uint64_t low, uint64_t high) {
  Bounds bounds = Bounds::any(kByte);
  bounds.umin = low;
  bounds.umax = high;
  bounds.tighten(kByte);
  return bounds;
}

// Visits each edge in each pair of ranges that start or end there.
template <class Visit> void forEachPair(Visit visit) {
  for (const uint64_t x : kEdges)
    for (const uint64_t y : kEdges)
      for (const Bounds &a : {between(x, x), between(x / 2, x), between(x, 255)})
        for (const Bounds &b : {between(y, y), between(0, y), between(y, y | 15)})
          visit(a, b, x, y);
}

TEST(Bounds, HoldWhatEachOperationGives) {
  using enum Op;
  for (const Op op : {Add, Sub, Mul, SDiv, UDiv, SRem, URem, And, Or, Xor, Shl, LShr, AShr})
    forEachPair([&](const Bounds &a, const Bounds &b, uint64_t x, uint64_t y) {
      const Inst inst{.op = op, .type = kByte};
      const std::optional<uint64_t> result = evaluatePure(inst, kByte, x, y, 0);
      EXPECT_TRUE(!result || holds(boundsOf(inst, a, b), *result))
          << infoOf(op).text << " " << x << ", " << y;
    });
}

TEST(Bounds, AgreeWithEachComparisonAndSurviveAssumingIt) {
  using enum Cond;
  for (const Cond cond : {Eq, Ne, Lt, Le, ULt, ULe})
    forEachPair([&](Bounds a, Bounds b, uint64_t x, uint64_t y) {
      const bool truth =
          evaluatePure({.op = Op::Cmp, .type = Type::I1, .cond = cond}, kByte, x, y, 0) == 1U;
      EXPECT_EQ(compare(cond, a, b).value_or(truth), truth) << x << ", " << y;
      if (truth)
        assume(cond, kByte, a, b);
      EXPECT_TRUE(holds(a, x) && holds(b, y)) << x << ", " << y;
    });
}

TEST(Bounds, BitsAndRangesSharpenEachOther) {
  const Bounds small = between(0, 15);
  EXPECT_TRUE(small.isNonNegative() && small.zeros == ~uint64_t{15});
  EXPECT_EQ(boundsOf({.op = Op::Add, .type = kByte}, small, small).umax, 30U);
  EXPECT_TRUE(compare(Cond::Lt, small, Bounds::exactly(kByte, 16)) == true);
  EXPECT_FALSE(compare(Cond::Lt, small, Bounds::exactly(kByte, 15)).has_value());
}

TEST(Bounds, KnowWhenAddingWraps) {
  const Bounds bounds = between(1, 126);
  EXPECT_TRUE(bounds.canAdd(kByte, 1, true) && !bounds.canAdd(kByte, 2, true));
  EXPECT_TRUE(bounds.canAdd(kByte, -1, false) && !bounds.canAdd(kByte, -2, false));
}

} // namespace
} // namespace yk::opt
