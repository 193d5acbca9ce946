// Which of LLVM's instructions and intrinsics each of the IR's operations stands for.
#pragma once

#include "common.h"

namespace yk::pass {

inline constexpr std::array<std::pair<ir::Op, Instruction::BinaryOps>, 17> kBinaryOperations{{
    {ir::Op::Add, Instruction::Add},
    {ir::Op::Sub, Instruction::Sub},
    {ir::Op::Mul, Instruction::Mul},
    {ir::Op::SDiv, Instruction::SDiv},
    {ir::Op::UDiv, Instruction::UDiv},
    {ir::Op::SRem, Instruction::SRem},
    {ir::Op::URem, Instruction::URem},
    {ir::Op::And, Instruction::And},
    {ir::Op::Or, Instruction::Or},
    {ir::Op::Xor, Instruction::Xor},
    {ir::Op::Shl, Instruction::Shl},
    {ir::Op::LShr, Instruction::LShr},
    {ir::Op::AShr, Instruction::AShr},
    {ir::Op::FAdd, Instruction::FAdd},
    {ir::Op::FSub, Instruction::FSub},
    {ir::Op::FMul, Instruction::FMul},
    {ir::Op::FDiv, Instruction::FDiv},
}};

inline constexpr std::array<std::pair<ir::Op, Intrinsic::ID>, 15> kIntrinsicOperations{{
    {ir::Op::Rotl, Intrinsic::fshl},
    {ir::Op::Clz, Intrinsic::ctlz},
    {ir::Op::Ctz, Intrinsic::cttz},
    {ir::Op::Popcount, Intrinsic::ctpop},
    {ir::Op::Bswap, Intrinsic::bswap},
    {ir::Op::SAddOverflows, Intrinsic::sadd_with_overflow},
    {ir::Op::UAddOverflows, Intrinsic::uadd_with_overflow},
    {ir::Op::SSubOverflows, Intrinsic::ssub_with_overflow},
    {ir::Op::SMulOverflows, Intrinsic::smul_with_overflow},
    {ir::Op::UMulOverflows, Intrinsic::umul_with_overflow},
    {ir::Op::FAbs, Intrinsic::fabs},
    {ir::Op::Sqrt, Intrinsic::sqrt},
    {ir::Op::Floor, Intrinsic::floor},
    {ir::Op::Ceil, Intrinsic::ceil},
    {ir::Op::FTrunc, Intrinsic::trunc},
}};

// Nop if there is none.
inline ir::Op opOf(unsigned opcode) {
  for (const auto &[op, known] : kBinaryOperations)
    if (known == opcode)
      return op;
  return ir::Op::Nop;
}

inline std::optional<Instruction::BinaryOps> opcodeOf(ir::Op op) {
  for (const auto &[known, opcode] : kBinaryOperations)
    if (known == op)
      return opcode;
  return std::nullopt;
}

// Both of these take only what is in the table.
inline ir::Op opOfIntrinsic(Intrinsic::ID id) {
  return find_if(kIntrinsicOperations, [&](const auto &row) { return row.second == id; })->first;
}

inline Intrinsic::ID intrinsicOf(ir::Op op) {
  return find_if(kIntrinsicOperations, [&](const auto &row) { return row.first == op; })->second;
}

} // namespace yk::pass
