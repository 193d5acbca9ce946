// A function with control points is simplified where it stands and then copied, since both versions
// must have the same values at its sites. So is one with labels, which a table outside it may hold.
// Any other is copied first, and the optimiser gets the original as clang wrote it.
#include "drafts.h"

#include "hints.h"
#include "jumps.h"
#include "simplify.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/CallGraph.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

namespace yk::pass {
namespace {

// An accessor costs a twin less than a call to it would. A larger callee is worth inlining if that
// may turn one of the caller's locals into values.
constexpr unsigned kMaxAccessorSize = 12;
constexpr unsigned kMaxSizeToFreeLocal = 60;

// Unlike CloneFunction, leaves the debug information and the labels with the original.
Function *copyOf(Function &source, ValueToValueMapTy &clones) {
  Function *copy = Function::Create(source.getFunctionType(), GlobalValue::InternalLinkage,
                                    "yk.draft", source.getParent());
  copy->setAttributes(source.getAttributes());
  copy->setCallingConv(source.getCallingConv());
  copy->setSubprogram(source.getSubprogram());
  if (source.hasPersonalityFn())
    copy->setPersonalityFn(source.getPersonalityFn());
  for (auto [parameter, copied] : zip(source.args(), copy->args()))
    clones[&parameter] = &copied;
  for (BasicBlock &block : source) {
    clones[&block] = CloneBasicBlock(&block, clones, "", copy);
    if (BlockAddress *label = BlockAddress::lookup(&block))
      clones[label] = label;
  }
  for (Instruction &instruction : instructions(*copy)) {
    instruction.dropDbgRecords();
    instruction.setMetadata(LLVMContext::MD_DIAssignID, nullptr);
    RemapInstruction(&instruction, clones, RF_NoModuleLevelChanges | RF_IgnoreMissingLocals);
  }
  return copy;
}

// An idempotent function written for yk has an empty asm, which stops LLVM from seeing through it.
void dropHostHints(Function &copy, bool isIdempotent) {
  for (CallInst *call : all<CallInst>(copy))
    if (const auto *assembly = dyn_cast<InlineAsm>(call->getCalledOperand());
        isIdempotent && assembly != nullptr && assembly->getAsmString().empty() &&
        call->use_empty())
      call->eraseFromParent();
  for (AssumeInst *assumption : all<AssumeInst>(copy)) {
    Value *condition = assumption->getArgOperand(0);
    assumption->eraseFromParent();
    RecursivelyDeleteTriviallyDeadInstructions(condition);
  }
}

const Value *addressWrittenBy(const Instruction &instruction) {
  if (const auto *store = dyn_cast<StoreInst>(&instruction))
    return store->getPointerOperand();
  return isa<MemIntrinsic, AtomicRMWInst, AtomicCmpXchgInst>(instruction)
             ? instruction.getOperand(0)
             : nullptr;
}

void checkIdempotent(const Draft &draft) {
  Origins origins;
  for (const Instruction &instruction : instructions(*draft.copy)) {
    const Value *address = addressWrittenBy(instruction);
    if (address == nullptr)
      continue;
    const uint8_t origin = origins.of(address);
    if (origin == format::kPointsToLocal)
      continue;
    const auto *parameter = dyn_cast<Argument>(getUnderlyingObject(address));
    if (parameter == nullptr || (!parameter->hasStructRetAttr() && !parameter->hasByValAttr()))
      reportError(instruction, "a yk_idempotent function may write only to its own locals");
  }
}

bool hasLoop(const Function &function) {
  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> backEdges;
  FindFunctionBackedges(function, backEdges);
  return !backEdges.empty();
}

// Without lifetime markers, a local that is set only on some paths would be live everywhere.
bool passesScopedLocal(const CallBase &call) {
  return any_of(call.args(), [](const Use &argument) {
    const auto *local = dyn_cast<AllocaInst>(getUnderlyingObject(argument));
    return local != nullptr && any_of(local->users(), [](const User *user) {
             return cast<Instruction>(user)->isLifetimeStartOrEnd();
           });
  });
}

} // namespace

Drafts::Drafts(Module &module, FunctionAnalysisManager &analyses)
    : module_(module), analyses_(analyses) {
  SmallVector<Function *> calleesFirst;
  {
    CallGraph graph(module);
    for (const CallGraphNode *node : post_order(&graph))
      if (Function *function = node->getFunction();
          function != nullptr && !function->isDeclaration())
        calleesFirst.push_back(function);
  }
  for (Function *function : calleesFirst) {
    if (!function->isDiscardableIfUnused() || function->hasAddressTaken())
      roots_.push_back(function);
  }
  for (Function *function : calleesFirst)
    if (!function->hasFnAttribute(Attribute::Naked) && !function->isPresplitCoroutine())
      add(*function);
}

Drafts::~Drafts() {
  for (Draft &draft : make_second_range(drafts_)) {
    draft.copy->eraseFromParent();
  }
}

void Drafts::add(Function &source) {
  Draft draft;
  draft.source = &source;
  draft.flags = declaredFlags(source);
  const bool hasLabels = any_of(source, [](BasicBlock &block) { return block.hasAddressTaken(); });
  const bool hasControlPoint = any_of(all(source), isControlPoint);
  // Simplifying it would change the code of an interpreter's main loop, and gain nothing.
  if (hasLabels && !hasControlPoint && !traceability_.canHaveTwin(source, source))
    return;
  if (hasLabels || hasControlPoint)
    copySimplifiedSource(draft);
  else
    copyAndSimplify(draft);

  dropHostHints(*draft.copy, (draft.flags & format::kIdempotent) != 0);
  if ((draft.flags & format::kIdempotent) != 0)
    checkIdempotent(draft);
  if ((draft.flags & format::kCatches) != 0)
    checkCatches(*draft.copy, draft.hasControlPoint());
  if (any_of(all<CallInst>(*draft.copy), [](CallInst *call) { return call->isMustTailCall(); }))
    draft.flags |= format::kHasTailCall;
  if (any_of(all<CallBase>(*draft.copy), [](CallBase *call) { return isSetJump(*call); }))
    draft.flags |= format::kSetsJump;
  if (!draft.hasControlPoint()) {
    captures_.summarise(source, *draft.copy);
    for (AllocaInst *local : all<AllocaInst>(*draft.copy))
      place(*local, {.isPrivate = !captures_.derive(*local).captured});
  }
  draft.canInline = draft.canHaveTwin && draft.flags == 0 && !hasLabels &&
                    !source.isInterposable() && !source.hasFnAttribute(Attribute::NoInline) &&
                    !hasLoop(*draft.copy);
  drafts_.try_emplace(&source, std::move(draft));
}

void Drafts::copyAndSimplify(Draft &draft) {
  ValueToValueMapTy clones;
  draft.copy = copyOf(*draft.source, clones);
  prepare(*draft.copy, *draft.source);
  traceability_.examine(*draft.source, *draft.copy);
  draft.canHaveTwin = traceability_.canHaveTwin(*draft.source, *draft.copy);
}

void Drafts::copySimplifiedSource(Draft &draft) {
  Function &source = *draft.source;
  prepare(source, source);
  removeDeadValues(source, analyses_);
  // Simplifying may have shown that no control point is ever reached.
  if (any_of(all(source), isControlPoint) && traceability_.canName(source) &&
      !source.hasAvailableExternallyLinkage()) {
    draft.memory = fixSites(source, traceability_, captures_);
    draft.flags |= format::kHasControlPoint;
    if (source.isVarArg() || draft.memory.layout.alignment > kFrameAlignment ||
        any_of(sitesOf(source), [](const Site &site) { return site.isHandBack(); }))
      draft.flags |= format::kNeedsFastFrame;
    roots_.push_back(&source);
  }
  draft.canHaveTwin = draft.hasControlPoint() || (traceability_.canHaveTwin(source, source) &&
                                                  !source.hasAvailableExternallyLinkage());

  ValueToValueMapTy clones;
  draft.copy = copyOf(source, clones);
  for (const IndirectBrInst *jump : all<IndirectBrInst>(source))
    draft.dispatches[cast<Instruction>(clones[jump])] = convertDispatch(*jump, clones);
  if (draft.hasControlPoint())
    finishTwinSites(*draft.copy, *cast<AllocaInst>(clones[draft.memory.shared]));
}

void Drafts::prepare(Function &function, const Function &source) {
  simplify(function, analyses_);
  if (inlineSmallCallees(function, source))
    simplify(function, analyses_);
}

bool Drafts::inlineSmallCallees(Function &function, const Function &source) {
  bool changed = false;
  for (CallBase *call : all<CallBase>(function)) {
    const auto *found = drafts_.find(call->getCalledFunction());
    if (found == drafts_.end() || !found->second.canInline || call->isNoInline() ||
        call->isMustTailCall())
      continue;
    const Draft &callee = found->second;
    const unsigned size = callee.copy->getInstructionCount();
    const bool isAccessor = callee.copy->size() == 1 && size <= kMaxAccessorSize;
    if (!isAccessor && (size > kMaxSizeToFreeLocal || !passesScopedLocal(*call)))
      continue;
    if (callee.source->getFnAttribute("target-features") !=
            source.getFnAttribute("target-features") ||
        !AttributeFuncs::areInlineCompatible(source, *callee.source))
      continue;
    InlineFunctionInfo unused;
    call->setCalledOperand(callee.copy);
    if (InlineFunction(*call, unused, true).isSuccess())
      changed = true;
    else
      call->setCalledOperand(callee.source);
  }
  return changed;
}

SmallVector<const Draft *> Drafts::wanted() const {
  SmallSetVector<const Function *, 32> reached(roots_.begin(), roots_.end());
  for (size_t next = 0; next < reached.size(); ++next) {
    const auto *found = drafts_.find(reached[next]);
    if (found == drafts_.end() || !found->second.canHaveTwin)
      continue;
    for (const CallBase *call : all<CallBase>(*found->second.copy))
      if (const Function *callee = call->getCalledFunction())
        reached.insert(callee);
  }
  SmallVector<const Draft *> wanted;
  for (const Function &function : module_)
    if (const auto *found = drafts_.find(&function);
        found != drafts_.end() && found->second.canHaveTwin && reached.contains(&function))
      wanted.push_back(&found->second);
  return wanted;
}

} // namespace yk::pass
