// The vocabulary that every part of the plugin shares.
#pragma once

#include "format/protocol.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

namespace yk::pass {

using namespace llvm;
using Scalar = ir::Type;

// Nothing for an "odd" type, which the IR section cannot hold in a variable.
inline std::optional<Scalar> scalarOf(const Type *type) {
  if (type->isVoidTy())
    return Scalar::Void;
  if (type->isFloatTy())
    return Scalar::F32;
  if (type->isDoubleTy())
    return Scalar::F64;
  if (type->isPointerTy() && type->getPointerAddressSpace() == 0)
    return Scalar::I64;
  for (const Scalar integer : {Scalar::I1, Scalar::I8, Scalar::I16, Scalar::I32, Scalar::I64})
    if (type->isIntegerTy(ir::bitsOf(integer)))
      return integer;
  return std::nullopt;
}

inline bool isOdd(const Type *type) { return !scalarOf(type); }
inline bool isOdd(const Value *value) { return isOdd(value->getType()); }

// What stands for a value of this type in a variable: itself, or a pointer to it if it is odd.
inline Scalar carrierOf(const Type *type) { return scalarOf(type).value_or(Scalar::I64); }

inline uint64_t integerArgument(const CallBase &call, unsigned index) {
  return cast<ConstantInt>(call.getArgOperand(index))->getZExtValue();
}

// A snapshot, so that the caller may change the function as it goes.
template <class Wanted = Instruction> SmallVector<Wanted *> all(Function &function) {
  SmallVector<Wanted *> found;
  for (Instruction &instruction : instructions(function))
    if (auto *wanted = dyn_cast<Wanted>(&instruction))
      found.push_back(wanted);
  return found;
}

inline void replaceAndErase(Instruction &instruction, Value *replacement) {
  if (replacement != nullptr)
    instruction.replaceAllUsesWith(replacement);
  instruction.eraseFromParent();
}

} // namespace yk::pass
