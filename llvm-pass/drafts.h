// A draft is a lightly simplified scratch copy of a function, from which its twin is made.
#pragma once

#include "labels.h"
#include "sites.h"

#include <llvm/IR/PassManager.h>

namespace yk::pass {

struct Draft {
  Function *source = nullptr;
  Function *copy = nullptr;
  uint32_t flags = 0;  // format::FunctionFlags
  SharedMemory memory; // In `source`, if it has a control point.
  DenseMap<const Instruction *, Dispatch> dispatches;
  bool canHaveTwin = false;
  bool canInline = false;

  [[nodiscard]] bool hasControlPoint() const { return (flags & format::kHasControlPoint) != 0; }
};

// Drafts each function of a module. The copies are in the module until this object dies.
class Drafts {
public:
  Drafts(Module &module, FunctionAnalysisManager &analyses);
  ~Drafts();
  Drafts(const Drafts &) = delete;
  Drafts &operator=(const Drafts &) = delete;

  // Those that a trace could reach and that can have a twin, in the module's order.
  [[nodiscard]] SmallVector<const Draft *> wanted() const;

private:
  void add(Function &source);
  void prepare(Function &function, const Function &source);
  bool inlineSmallCallees(Function &function, const Function &source);
  void copySimplifiedSource(Draft &draft);
  void copyAndSimplify(Draft &draft);

  Module &module_;
  FunctionAnalysisManager &analyses_;
  Traceability traceability_;
  Captures captures_;
  SmallVector<const Function *> roots_;
  MapVector<const Function *, Draft> drafts_;
};

} // namespace yk::pass
