// Small native functions with scalar signatures, which do what the IR section cannot say.
//
// An odd operand is passed as a pointer to it, and an odd result goes through a pointer that comes
// before the operands.
#pragma once

#include "common.h"

#include <map>

namespace yk::pass {

class Thunks {
public:
  // Does what `instruction` does, given those of its operands that are not constants.
  Function *thunkFor(Instruction &instruction);

  // Makes a call like `call`, given its target first and then all its arguments.
  Function *adapterFor(CallBase &call);

  static bool isPassedToThunk(const Value *operand) { return isa<Instruction, Argument>(operand); }

private:
  Function *define(Instruction &instruction, ArrayRef<const Use *> passed, bool targetFirst);

  // Each with the instruction that it wraps.
  std::map<std::vector<const void *>, SmallVector<std::pair<Instruction *, Function *>, 1>> made_;
};

} // namespace yk::pass
