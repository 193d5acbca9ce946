// What the printer and the parser share.
//
//   frame_size 64
//   %0: i64 = input
//   %1: i8 = load volatile [%0 + 8] {region 2, field 8, class int}
//   %2: i1 = cmp eq %1, 3
//   %3 = sunk store [%0 + 8], 19:i8
//   guard %2, 1 exit 7(%0, 1.5) stores(%3)
//   %4: f64 = call %0(1:i32) "name" variadic {reads all, writes 2 3, required, allocates}
//   restart (%0)
//
// Constants are written where they are used. A bare one has the type that its place implies, or
// else is an i64 or, with a point, an f64. The number after `exit` is the origin. `;` starts a
// remark.
#pragma once

#include "ir/trace.h"

namespace yk::ir {

inline constexpr std::array<std::string_view, 8> kTypeNames{"void", "i1",  "i8",  "i16",
                                                            "i32",  "i64", "f32", "f64"};
inline constexpr std::array<std::string_view, 7> kCondNames{"eq",  "ne",  "lt",       "le",
                                                            "ult", "ule", "unordered"};
inline constexpr std::array<std::string_view, 8> kTypeClassNames{
    "any", "short", "int", "long", "float", "double", "pointer", "vtable"};

constexpr bool hasAddress(Op op) {
  return op == Op::Load || op == Op::Store || op == Op::Dead || op == Op::Assume;
}
constexpr bool isOverflowTest(Op op) { return op >= Op::SAddOverflows && op <= Op::UMulOverflows; }
constexpr bool isCast(Op op) { return op >= Op::ZExt && op <= Op::FPCast; }

// The type of a bare constant as operand `position` of `inst`, or Void. Reads earlier operands
// only.
inline Type impliedType(const Trace &trace, const Inst &inst, unsigned position) {
  if (inst.op == Op::Cmp || isOverflowTest(inst.op))
    return position == 1 ? trace[inst.a].type : Type::Void;
  if (inst.op == Op::Select && position == 0)
    return Type::I1;
  const bool uniform = inst.op == Op::Phi || (hasTrait(inst.op, kPure) && !isCast(inst.op));
  return uniform ? inst.type : Type::Void;
}

} // namespace yk::ir
