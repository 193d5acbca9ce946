#include "linking.h"

#include "traceable.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace yk::pass {
namespace {

// LLVM inlines the last call to a static function however large it is, unless its address is taken.
// One that is small is inlined anyway, and one with many callers is not.
constexpr unsigned kMaxCallsWorthCopy = 2;
constexpr unsigned kMinSizeWorthCopy = 40;

bool wantsCopy(const Function &function) {
  // It may have no definition anywhere else.
  if (function.hasAvailableExternallyLinkage())
    return canCopy(function);
  return function.hasLocalLinkage() && !function.hasAddressTaken() &&
         !function.hasFnAttribute(Attribute::NoInline) && !function.isPresplitCoroutine() &&
         !function.hasNUsesOrMore(kMaxCallsWorthCopy + 1) &&
         function.getInstructionCount() >= kMinSizeWorthCopy && canCopy(function);
}

// All the constants that the program would have had without the plugin.
SmallSetVector<const Constant *, 32> reachedByFastVersions(const Module &module) {
  SmallSetVector<const Constant *, 32> reached;
  const auto reach = [&](const User &user) {
    for (const Value *operand : user.operand_values())
      if (isa_and_nonnull<Constant>(operand) && !isa<ConstantData>(operand) &&
          operand->getName() != kModuleSymbol)
        reached.insert(cast<Constant>(operand));
  };
  for (const GlobalValue &global : module.global_values())
    if (!global.isDeclaration() && !global.isDiscardableIfUnused())
      reached.insert(&global);
  size_t next = 0;
  while (next < reached.size()) {
    const Constant *constant = reached[next++];
    reach(*constant);
    if (const auto *function = dyn_cast<Function>(constant))
      for_each(instructions(*function), reach);
  }
  return reached;
}

} // namespace

Linker::Linker(Module &module) {
  for (const Function &function : module)
    if (!function.isDeclaration() && wantsCopy(function))
      needCopy_.insert(&function);
}

Constant *Linker::callTarget(Function &callee) {
  if (!needCopy_.contains(&callee))
    return &callee;
  Function *&copy = copies_[&callee];
  if (copy == nullptr)
    copy = Function::Create(callee.getFunctionType(), GlobalValue::InternalLinkage,
                            callee.getName() + ".yk.copy", callee.getParent());
  return copy;
}

Constant *Linker::definitionOf(Function &function) {
  if (isFinal(function))
    return callTarget(function);
  return GlobalAlias::create(GlobalValue::PrivateLinkage, function.getName() + ".yk.own",
                             &function);
}

void Linker::defineCopies() {
  // Defining one may ask for more.
  for (size_t next = 0; next < copies_.size(); ++next) {
    const auto [original, copy] = *(copies_.begin() + static_cast<ptrdiff_t>(next));
    ValueToValueMapTy clones;
    for (auto [parameter, copied] : zip(original->args(), copy->args()))
      clones[&parameter] = &copied;
    SmallVector<ReturnInst *> returns;
    CloneFunctionInto(copy, original, clones, CloneFunctionChangeType::LocalChangesOnly, returns);
    copy->setLinkage(GlobalValue::InternalLinkage);
    for (CallBase *call : all<CallBase>(*copy))
      if (Function *callee = call->getCalledFunction())
        call->setCalledOperand(callTarget(*callee));
  }
}

bool isFinal(const Function &function) {
  return function.hasLinkOnceODRLinkage() || function.hasWeakODRLinkage() ||
         function.hasAvailableExternallyLinkage() ||
         (function.isDSOLocal() && !function.isInterposable());
}

// The optimiser also removes calls that do run, but only to the library and to pure functions.
bool weakenDeadReferences(Module &module, function_ref<bool(const Function &)> isLibraryFunction) {
  if (module.getNamedGlobal(kModuleSymbol) == nullptr)
    return false;
  const auto reached = reachedByFastVersions(module);
  for (Function &function : module) {
    const bool isPersonality = any_of(function.users(), IsaPred<Function>);
    if (!function.isDeclaration() || function.isIntrinsic() || reached.contains(&function) ||
        function.getName().starts_with("__yk_") || isPersonality || function.onlyReadsMemory() ||
        isLibraryFunction(function))
      continue;
    function.setLinkage(GlobalValue::ExternalWeakLinkage);
    function.setDSOLocal(false);
  }
  return true;
}

Function *createHelper(FunctionType *type, const Twine &name, Function &model) {
  Function *helper = Function::Create(type, GlobalValue::InternalLinkage, name, model.getParent());
  for (const char *inherited :
       {"target-cpu", "target-features", "tune-cpu", "min-legal-vector-width", "frame-pointer"})
    if (model.hasFnAttribute(inherited))
      helper->addFnAttr(model.getFnAttribute(inherited));
  helper->setUWTableKind(UWTableKind::Default);
  return helper;
}

} // namespace yk::pass
