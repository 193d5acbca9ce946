#include "pointers.h"

#include "hints.h"

#include <llvm/ADT/StringSwitch.h>

namespace yk::pass {
namespace {

constexpr size_t kMaxOriginSearch = 1024;
constexpr unsigned kMaxTrackedParameters = 64;

// Nothing if `value` only passes on a pointer that it was given.
std::optional<uint8_t> ownOrigin(const Value *value) {
  if (isa<GEPOperator, PHINode, SelectInst>(value))
    return std::nullopt;
  switch (markerOf(value)) {
  case Marker::Promote:
    return std::nullopt;
  case Marker::Mark:
    return integerArgument(*cast<CallBase>(value), 1);
  default:
    break;
  }
  if (isa<AllocaInst>(value))
    return format::kPointsToLocal;
  if (const auto *parameter = dyn_cast<Argument>(value))
    return parameterOrigin(parameter->getArgNo() +
                           (isOdd(parameter->getParent()->getReturnType()) ? 1 : 0));
  if (const auto *global = dyn_cast<GlobalVariable>(value); global != nullptr)
    return global->isConstant() ? ir::kReadOnlyRegion : ir::kAnyRegion;
  const auto *load = dyn_cast<LoadInst>(value);
  return load != nullptr && typeClassOf(*load) == ir::TypeClass::VTable ? ir::kReadOnlyRegion
                                                                        : ir::kAnyRegion;
}

StringRef nameOf(const MDNode &type) {
  const auto *name = dyn_cast<MDString>(type.getOperand(0));
  return name != nullptr ? name->getString() : "";
}

} // namespace

Derivation Captures::derive(const Value &root) const {
  Derivation derivation;
  derivation.pointers.insert(&root);
  for (size_t next = 0; next < derivation.pointers.size(); ++next) {
    for (const Use &use : derivation.pointers[next]->uses()) {
      const User *user = use.getUser();
      if (isa<GetElementPtrInst, PHINode>(user) && !isOdd(user))
        derivation.pointers.insert(user);
      else if (const auto *call = dyn_cast<CallBase>(user))
        derivation.captured |= capturesArgument(*call, use);
      else if (isa<StoreInst>(user))
        derivation.captured |= use.getOperandNo() != StoreInst::getPointerOperandIndex();
      else
        derivation.captured |= !isa<LoadInst, ICmpInst>(user);
    }
  }
  return derivation;
}

bool Captures::capturesArgument(const CallBase &call, const Use &use) const {
  if (const Marker marker = markerOf(&call); marker != Marker::None)
    return marker != Marker::Dead && marker != Marker::Fresh && marker != Marker::Comment;
  if (!call.isArgOperand(&use))
    return true;
  const unsigned index = call.getArgOperandNo(&use);
  if (call.isByValArgument(index))
    return false;
  const Function *callee = call.getCalledFunction();
  if (callee == nullptr || index >= callee->arg_size())
    return true;
  // An attribute is not enough for a definition, which may give the pointer another mark.
  return callee->isDeclaration() ? !callee->getArg(index)->hasNoCaptureAttr()
                                 : !contained_.contains(callee->getArg(index));
}

void Captures::summarise(const Function &function, const Function &draft) {
  if (function.isInterposable())
    return;
  for (const Argument &parameter : draft.args())
    if (parameter.getType()->isPointerTy() && !derive(parameter).captured)
      contained_.insert(function.getArg(parameter.getArgNo()));
}

uint8_t parameterOrigin(unsigned index) {
  return index < kMaxTrackedParameters ? format::kPointsToParameter + index : ir::kAnyRegion;
}

uint8_t Origins::of(const Value *pointer) {
  if (!pointer->getType()->isPointerTy())
    return ir::kAnyRegion;
  SmallSetVector<const Value *, 16> sources;
  sources.insert(pointer);
  std::optional<uint8_t> common;
  for (size_t next = 0; next < sources.size() && common != ir::kAnyRegion; ++next) {
    const Value *source = sources[next];
    if (isa<UndefValue>(source))
      continue;
    const auto known = known_.find(source);
    const std::optional<uint8_t> origin = known != known_.end() ? known->second : ownOrigin(source);
    if (next == kMaxOriginSearch)
      common = ir::kAnyRegion;
    else if (origin)
      common = common.value_or(*origin) == *origin ? *origin : ir::kAnyRegion;
    else if (const auto *phi = dyn_cast<PHINode>(source))
      sources.insert_range(phi->incoming_values());
    else if (const auto *select = dyn_cast<SelectInst>(source))
      sources.insert_range(std::array{select->getTrueValue(), select->getFalseValue()});
    else
      sources.insert(cast<User>(source)->getOperand(0));
  }
  return known_[pointer] = common.value_or(ir::kAnyRegion);
}

// Only the scalar type counts, not the path to it: structs may share their first members.
ir::TypeClass typeClassOf(const Instruction &access) {
  using enum ir::TypeClass;
  const MDNode *tag = access.getMetadata(LLVMContext::MD_tbaa);
  if (tag == nullptr || tag->getNumOperands() < 3)
    return Any;
  // Each kind of pointer descends from "any pointer".
  for (const auto *type = dyn_cast<MDNode>(tag->getOperand(1));
       type != nullptr && type->getNumOperands() > 1;
       type = dyn_cast<MDNode>(type->getOperand(1))) {
    const ir::TypeClass found = StringSwitch<ir::TypeClass>(nameOf(*type))
                                    .Case("short", Short)
                                    .Case("int", Int)
                                    .Cases({"long", "long long"}, Long)
                                    .Case("float", Float)
                                    .Case("double", Double)
                                    .Case("any pointer", Pointer)
                                    .Case("vtable pointer", VTable)
                                    .Default(Any);
    if (found != Any)
      return found;
  }
  return Any;
}

} // namespace yk::pass
