// How twins name functions without changing how the fast versions are optimised or linked.
#pragma once

#include "common.h"

#include <llvm/ADT/MapVector.h>

namespace yk::pass {

// The format::Module, from which all that the plugin adds to a module is reached.
inline constexpr StringLiteral kModuleSymbol = "yk.module";

class Linker {
public:
  // Before any draft adds to the functions' uses.
  explicit Linker(Module &module);

  // What a twin or a trace calls in place of `callee`.
  Constant *callTarget(Function &callee);

  // This very definition, even if another overrides it.
  Constant *definitionOf(Function &function);

  // Once the fast versions are in their final form.
  void defineCopies();

private:
  SmallPtrSet<const Function *, 32> needCopy_;
  MapVector<Function *, Function *> copies_;
};

// Whether every call to `function` from its own module runs this definition, or its like.
bool isFinal(const Function &function);

// After optimisation: what only twins still call is in dead code, and need not exist.
bool weakenDeadReferences(Module &module, function_ref<bool(const Function &)> isLibraryFunction);

// An empty local function that is compiled for the same machine as `model`.
Function *createHelper(FunctionType *type, const Twine &name, Function &model);

} // namespace yk::pass
