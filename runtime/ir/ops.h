// The trace IR's types, operations and conditions. The IR section shares the pure operations.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace yk::ir {

// A pointer is an I64. Every value is 64 bits, zero above its type's width; a float is its bits.
enum class Type : uint8_t { Void, I1, I8, I16, I32, I64, F32, F64 };

constexpr bool isFloat(Type type) { return type == Type::F32 || type == Type::F64; }
constexpr unsigned bitsOf(Type type) {
  return std::array<uint8_t, 8>{0, 1, 8, 16, 32, 64, 32, 64}[static_cast<size_t>(type)];
}
constexpr unsigned bytesOf(Type type) { return (bitsOf(type) + 7) / 8; }
constexpr uint64_t maskOf(Type type) {
  return bitsOf(type) == 64 ? ~uint64_t{0} : (uint64_t{1} << bitsOf(type)) - 1;
}
constexpr int64_t signExtend(uint64_t value, Type type) {
  const unsigned shift = 64 - bitsOf(type);
  return static_cast<int64_t>(value << shift) >> shift;
}

enum OpTraits : uint8_t {
  kPure = 1,        // A function of its operands: evaluatePure defines it.
  kCommutative = 2, //
  kTraps = 4,       // Pure, but undefined for some operands.
  kStatement = 8,   // Has no value, and stays even though nothing uses it.
  kTerminator = 16,
};

// Name, text, number of operands (a, b, c), traits.
//
// Nothing is poison. A shift count has its value's type and is taken modulo 64 for I64 and modulo
// 32 otherwise, as the hardware does. FPToSI gives I32 or I64, and the smallest integer when out of
// range. SIToFP takes I32 or I64. MulHi, Rotl, Clz, Ctz, Popcount, Bswap and the overflow tests
// take I32 or I64; Clz and Ctz of zero give the width. I1 has only And, Or, Xor, Select, Cmp eq and
// ne, and casts, and is never loaded or stored.
#define YK_IR_OPS(X)                                                                               \
  X(Nop, "nop", 0, 0)                                                                              \
  X(Const, "const", 0, 0)     /* imm */                                                            \
  X(Input, "input", 0, 0)     /* The imm'th value that the trace starts with. */                   \
  X(FrameBase, "frame", 0, 0) /* 16-aligned; inlined functions' locals lie below it. */            \
  X(Phi, "phi", 2, 0)         /* Straight after Loop: a on entry, b on Repeat. */                  \
  X(Add, "add", 2, kPure | kCommutative)                                                           \
  X(Sub, "sub", 2, kPure)                                                                          \
  X(Mul, "mul", 2, kPure | kCommutative)                                                           \
  X(SMulHi, "smulhi", 2, kPure | kCommutative)                                                     \
  X(UMulHi, "umulhi", 2, kPure | kCommutative)                                                     \
  X(SDiv, "sdiv", 2, kPure | kTraps)                                                               \
  X(UDiv, "udiv", 2, kPure | kTraps)                                                               \
  X(SRem, "srem", 2, kPure | kTraps)                                                               \
  X(URem, "urem", 2, kPure | kTraps)                                                               \
  X(And, "and", 2, kPure | kCommutative)                                                           \
  X(Or, "or", 2, kPure | kCommutative)                                                             \
  X(Xor, "xor", 2, kPure | kCommutative)                                                           \
  X(Shl, "shl", 2, kPure)                                                                          \
  X(LShr, "lshr", 2, kPure)                                                                        \
  X(AShr, "ashr", 2, kPure)                                                                        \
  X(Rotl, "rotl", 2, kPure)                                                                        \
  X(Clz, "clz", 1, kPure)                                                                          \
  X(Ctz, "ctz", 1, kPure)                                                                          \
  X(Popcount, "popcount", 1, kPure)                                                                \
  X(Bswap, "bswap", 1, kPure)                                                                      \
  X(SAddOverflows, "sadd_overflows", 2, kPure | kCommutative)                                      \
  X(UAddOverflows, "uadd_overflows", 2, kPure | kCommutative)                                      \
  X(SSubOverflows, "ssub_overflows", 2, kPure)                                                     \
  X(SMulOverflows, "smul_overflows", 2, kPure | kCommutative)                                      \
  X(UMulOverflows, "umul_overflows", 2, kPure | kCommutative)                                      \
  X(Cmp, "cmp", 2, kPure)       /* cond, on integers or floats */                                  \
  X(Select, "select", 3, kPure) /* a ? b : c */                                                    \
  X(ZExt, "zext", 1, kPure)                                                                        \
  X(SExt, "sext", 1, kPure)                                                                        \
  X(Trunc, "trunc", 1, kPure)                                                                      \
  X(Bitcast, "bitcast", 1, kPure)                                                                  \
  X(SIToFP, "sitofp", 1, kPure)                                                                    \
  X(FPToSI, "fptosi", 1, kPure)                                                                    \
  X(FPCast, "fpcast", 1, kPure)                                                                    \
  X(FAdd, "fadd", 2, kPure)                                                                        \
  X(FSub, "fsub", 2, kPure)                                                                        \
  X(FMul, "fmul", 2, kPure)                                                                        \
  X(FDiv, "fdiv", 2, kPure)                                                                        \
  X(FNeg, "fneg", 1, kPure)                                                                        \
  X(FAbs, "fabs", 1, kPure)                                                                        \
  X(Sqrt, "sqrt", 1, kPure)                                                                        \
  X(Floor, "floor", 1, kPure)                                                                      \
  X(Ceil, "ceil", 1, kPure)                                                                        \
  X(FTrunc, "ftrunc", 1, kPure)                                                                    \
  X(Load, "load", 1, 0)                       /* [a + imm] */                                      \
  X(Store, "store", 2, kStatement)            /* [a + imm] = b */                                  \
  X(Call, "call", 1, 0)                       /* a(calls[imm].args); `exit` is taken on a throw */ \
  X(Guard, "guard", 1, kStatement)            /* Takes `exit` unless a == imm. */                  \
  X(CheckValid, "check_valid", 0, kStatement) /* Takes `exit` if the trace was invalidated. */     \
  X(Dead, "dead", 2, kStatement)              /* The b (constant) bytes at a + imm are dead. */    \
  X(Fresh, "fresh", 1, kStatement)            /* No value defined before a reaches its object. */  \
  X(Assume, "assume", 2, kStatement)          /* [a + imm] is known to hold b. */                  \
  X(Comment, "comment", 0, kStatement)        /* comments[imm] */                                  \
  X(Loop, "loop", 0, kStatement)                                                                   \
  X(Repeat, "repeat", 0, kStatement | kTerminator)   /* Back to Loop. */                           \
  X(Restart, "restart", 0, kStatement | kTerminator) /* To the start, with `outputs` as inputs. */ \
  X(Jump, "jump", 1, kStatement | kTerminator)       /* Through the cell at a, with `outputs`. */  \
  X(Exit, "exit", 0, kStatement | kTerminator)       /* Takes `exit`. */                           \
  X(Trap, "trap", 0, kStatement | kTerminator)       /* Follows a call that never returns. */

enum class Op : uint8_t {
#define YK_OP(name, text, operands, traits) name,
  YK_IR_OPS(YK_OP)
#undef YK_OP
};

struct OpInfo {
  std::string_view text;
  uint8_t operands;
  uint8_t traits;
};

inline constexpr std::array kOps{
#define YK_OP(name, text, operands, traits) OpInfo{text, operands, traits},
    YK_IR_OPS(YK_OP)
#undef YK_OP
};

constexpr const OpInfo &infoOf(Op op) { return kOps[static_cast<size_t>(op)]; }
constexpr bool hasTrait(Op op, OpTraits trait) { return (infoOf(op).traits & trait) != 0; }

// Greater-than is less-than with the operands swapped. On floats, Eq, Lt and Le are false for NaN,
// and Ne and Unordered are true.
enum class Cond : uint8_t { Eq, Ne, Lt, Le, ULt, ULe, Unordered };

// Regions 1 to kLastUserRegion are the author's. Region 0 may overlap any other.
inline constexpr uint8_t kAnyRegion = 0;
inline constexpr uint8_t kLastUserRegion = 55;
inline constexpr uint8_t kErrnoRegion = 61;
inline constexpr uint8_t kPrivateRegion = 62;  // Locals whose address goes nowhere.
inline constexpr uint8_t kReadOnlyRegion = 63; // Never written.

// What C's type rules say of an access.
enum class TypeClass : uint8_t { Any, Short, Int, Long, Float, Double, Pointer, VTable };

// Whether a load of one class may read what a store of the other wrote. C allows only
// the first test, but interpreters keep pointers and floats in integer cells, and get away with it
// because their compiler never sees two opcodes at once.
constexpr bool mayShareMemory(TypeClass one, TypeClass other) {
  using enum TypeClass;
  if (one == other || one == Any || other == Any)
    return true;
  const auto holds = [](TypeClass cell, TypeClass value) {
    return cell == Long ? value == Double || value == Pointer : cell == Int && value == Float;
  };
  return holds(one, other) || holds(other, one);
}

// What is known of the memory that a load or a store touches.
struct Access {
  static constexpr uint16_t kAnyField = 0xffff;

  uint8_t region = kAnyRegion;
  TypeClass typeClass = TypeClass::Any;
  // The offset in an object of the region. Such objects coincide or are disjoint.
  uint16_t field = kAnyField;

  bool operator==(const Access &) const = default;
};

} // namespace yk::ir
