// What can be told about pointers and memory accesses ahead of time.
#pragma once

#include "common.h"

#include <llvm/ADT/SetVector.h>

namespace yk::pass {

// The pointers computed from an alloca or a parameter, itself included.
struct Derivation {
  SmallSetVector<const Value *, 16> pointers;
  // The address may go where the runtime could not follow a mark: into memory, or through a select.
  bool captured = false;
};

class Captures {
public:
  [[nodiscard]] Derivation derive(const Value &root) const;

  // Notes which of `function`'s parameters are not captured, from its simplified `draft`.
  void summarise(const Function &function, const Function &draft);

private:
  [[nodiscard]] bool capturesArgument(const CallBase &call, const Use &use) const;

  DenseSet<const Argument *> contained_;
};

uint8_t parameterOrigin(unsigned index);

// Answers format::Operand::pointsTo within one function.
class Origins {
public:
  uint8_t of(const Value *pointer);

private:
  DenseMap<const Value *, uint8_t> known_;
};

ir::TypeClass typeClassOf(const Instruction &access);

} // namespace yk::pass
