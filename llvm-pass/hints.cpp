#include "hints.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

namespace yk::pass {
namespace {

struct MarkerInfo {
  StringLiteral name;
  Marker marker;
  unsigned arguments;
};

constexpr std::array<MarkerInfo, 15> kMarkers{{
    {"yk_mt_control_point", Marker::ControlPoint, 2},
    {"yk_mt_waypoint", Marker::Waypoint, 2},
    {"__yk_promote", Marker::Promote, 1},
    {"__yk_guess", Marker::Guess, 1},
    {"yk_watch", Marker::Watch, 1},
    {"yk_dead", Marker::Dead, 2},
    {"yk_fresh", Marker::Fresh, 1},
    {"yk_debug_str", Marker::Comment, 1},
    {"__yk_anchor", Marker::Anchor, 0},
    {"yk_is_interpreting", Marker::Interpreting, 0},
    {"__yk_mark", Marker::Mark, 3},
    {"__yk_site", Marker::Site, 0},
    {"__yk_stable", Marker::Stable, 1},
    {"__yk_region_pointer", Marker::RegionPointer, 2},
    {"__yk_region_type", Marker::RegionType, 2},
}};

constexpr std::array<std::pair<StringLiteral, uint32_t>, 6> kAttributes{{
    {"yk_unroll", format::kUnroll},
    {"yk_outline", format::kOutline},
    {"yk_idempotent", format::kIdempotent},
    {"yk_allocator", format::kAllocator},
    {"yk_catches", format::kCatches},
    {"yk_indirect_inline", 0},
}};

constexpr StringLiteral kStableMetadata = "yk.stable";
constexpr StringLiteral kRegion = "yk_region";
constexpr StringLiteral kRegionField = "yk_region_field";

const MarkerInfo *markerInfoOf(const Value *value) {
  const auto *call = dyn_cast<CallBase>(value);
  const auto *callee = call != nullptr ? dyn_cast<Function>(call->getCalledOperand()) : nullptr;
  if (callee == nullptr || !callee->isDeclaration())
    return nullptr;
  const StringRef name = callee->getName();
  if (!name.starts_with("yk_") && !name.starts_with("__yk_"))
    return nullptr;
  // A marker that is overloaded on a type has a suffix.
  const StringRef stem = name.split('.').first;
  for (const MarkerInfo &info : kMarkers)
    if (info.name == stem)
      return &info;
  return nullptr;
}

// The operands of an annotation intrinsic, or of an entry of llvm.global.annotations.
class Annotation {
public:
  explicit Annotation(const User &user) : user_(user) {}

  [[nodiscard]] Value *subject() const { return user_.getOperand(0); }
  [[nodiscard]] StringRef name() const { return text(1); }
  [[nodiscard]] bool isOurs() const { return name().starts_with("yk_"); }
  [[nodiscard]] bool isFunctionAttribute() const {
    return is_contained(make_first_range(kAttributes), name());
  }

  [[nodiscard]] const Value *argument() const {
    const auto *arguments = dyn_cast<GlobalVariable>(user_.getOperand(4));
    return arguments != nullptr ? arguments->getInitializer()->getAggregateElement(0U) : nullptr;
  }

  void reject(const Twine &message) const {
    const uint64_t line = cast<ConstantInt>(user_.getOperand(3))->getZExtValue();
    user_.getContext().emitError(text(2) + ":" + Twine(line) + ": " + message);
  }

  void rejectAsMisplaced() const {
    if (isFunctionAttribute())
      reject(name() + " applies only to a function");
    else if (name() == kRegion || name() == kRegionField)
      reject(name() + " applies only to a field");
    else
      reject("unknown hint '" + name() + "'");
  }

private:
  [[nodiscard]] StringRef text(unsigned operand) const {
    StringRef text;
    return getConstantStringInfo(user_.getOperand(operand), text) ? text : "";
  }

  const User &user_;
};

std::string regionRule() {
  return "a region must be a constant from 1 to " + std::to_string(ir::kLastUserRegion);
}

std::optional<unsigned> regionNumber(const Value *value) {
  const auto *number = dyn_cast_or_null<ConstantInt>(value);
  if (number == nullptr || number->isZero() || number->getValue().ugt(ir::kLastUserRegion))
    return std::nullopt;
  return number->getZExtValue();
}

// Puts a Mark between `pointer` and all its users.
void markResult(Instruction &pointer, unsigned region, uint64_t size) {
  IRBuilder<> builder(pointer.getNextNode());
  CallInst *mark = createMark(builder, &pointer, region, size);
  pointer.replaceUsesWithIf(mark, [&](Use &use) { return use.getUser() != mark; });
}

// The loads from the object at `address`, or from its members.
void collectLoads(Value &address, SmallVectorImpl<LoadInst *> &loads) {
  for (User *user : address.users()) {
    const auto *intrinsic = dyn_cast<IntrinsicInst>(user);
    if (auto *load = dyn_cast<LoadInst>(user))
      loads.push_back(load);
    else if (isa<GetElementPtrInst>(user) || markerOf(user) == Marker::Mark ||
             (intrinsic != nullptr && intrinsic->getIntrinsicID() == Intrinsic::ptr_annotation))
      collectLoads(*user, loads);
  }
}

SmallVector<LoadInst *> loadsFrom(Value &address) {
  SmallVector<LoadInst *> loads;
  collectLoads(address, loads);
  return loads;
}

void readGlobalAnnotations(Module &module) {
  GlobalVariable *table = module.getNamedGlobal("llvm.global.annotations");
  if (table == nullptr)
    return;
  SmallVector<Constant *> others;
  for (Value *entry : table->getInitializer()->operand_values()) {
    const Annotation annotation(*cast<User>(entry));
    auto *function = dyn_cast<Function>(annotation.subject());
    if (!annotation.isOurs())
      others.push_back(cast<Constant>(entry));
    else if (function != nullptr && annotation.isFunctionAttribute())
      function->addFnAttr(annotation.name());
    else
      annotation.rejectAsMisplaced();
  }
  if (others.empty())
    table->eraseFromParent();
  else
    table->replaceInitializer(
        ConstantArray::get(ArrayType::get(others[0]->getType(), others.size()), others));
}

void readFieldAnnotation(IntrinsicInst &call, const Annotation &annotation) {
  const std::optional<unsigned> region = regionNumber(annotation.argument());
  if (!region) {
    annotation.reject(regionRule());
    return;
  }
  // A union's member, or a global's field, has no address computation to give its type.
  const auto *field = dyn_cast<GetElementPtrInst>(annotation.subject());
  Type *type = field != nullptr && field->getSourceElementType()->isStructTy()
                   ? field->getResultElementType()
                   : nullptr;
  if (annotation.name() == kRegionField) {
    markResult(call, *region, type != nullptr ? call.getDataLayout().getTypeAllocSize(type) : 0);
    return;
  }
  if (type != nullptr && (type->isIntegerTy() || type->isFloatingPointTy()))
    annotation.reject("yk_region applies only to a field that holds a pointer");
  for (LoadInst *load : loadsFrom(call))
    if (load->getType() == PointerType::getUnqual(call.getContext()))
      markResult(*load, *region, 0);
}

void readLocalAnnotation(IntrinsicInst &call) {
  const bool onField = call.getIntrinsicID() == Intrinsic::ptr_annotation;
  if (!onField && call.getIntrinsicID() != Intrinsic::var_annotation)
    return;
  const Annotation annotation(call);
  if (!annotation.isOurs())
    return;
  if (onField && (annotation.name() == kRegion || annotation.name() == kRegionField))
    readFieldAnnotation(call, annotation);
  else
    annotation.rejectAsMisplaced();
  replaceAndErase(call, onField ? annotation.subject() : nullptr);
}

// yk.h passes the value through a uint64_t. The casts on both sides of the call cancel.
void restoreType(CallInst &call) {
  auto *widening = dyn_cast<CastInst>(call.getArgOperand(0));
  if (!isa_and_nonnull<ZExtInst, SExtInst, PtrToIntInst>(widening) || isOdd(widening->getSrcTy()))
    return;
  Type *type = widening->getSrcTy();
  const StringRef stem = call.getCalledOperand()->getName();
  const FunctionCallee typed = call.getModule()->getOrInsertFunction(
      (stem + "." + Twine(type->getPrimitiveSizeInBits().getFixedValue())).str(), type, type);
  IRBuilder<> builder(&call);
  CallInst *result = builder.CreateCall(typed, widening->getOperand(0));
  result->setDoesNotThrow();
  for (User *user : make_early_inc_range(call.users()))
    if (isa<TruncInst, IntToPtrInst>(user) && user->getType() == type)
      replaceAndErase(*cast<Instruction>(user), result);
  Value *widened = builder.CreateCast(widening->getOpcode(), result, call.getType());
  replaceAndErase(call, widened);
  RecursivelyDeleteTriviallyDeadInstructions(widening);
}

class Reader {
public:
  explicit Reader(Module &module) : module_(module) {}

  void run() {
    readGlobalAnnotations(module_);
    for (Function &function : module_)
      for (CallBase *call : all<CallBase>(function))
        readCall(*call);
    removeFromUsedLists(module_, [&](Constant *used) { return helpers_.contains(used); });
    for (Constant *helper : helpers_) {
      helper->removeDeadConstantUsers();
      if (helper->use_empty())
        cast<Function>(helper)->eraseFromParent();
    }
    for (Function &function : module_) {
      function.removeDeadConstantUsers();
      for (GetElementPtrInst *step : all<GetElementPtrInst>(function))
        markRegionTypes(*step);
    }
  }

private:
  void readCall(CallBase &written) {
    if (auto *intrinsic = dyn_cast<IntrinsicInst>(&written)) {
      readLocalAnnotation(*intrinsic);
      return;
    }
    const MarkerInfo *info = markerInfoOf(&written);
    if (info == nullptr)
      return;
    if (written.arg_size() != info->arguments) {
      reportError(written, info->name + " is not declared as it is in yk.h");
      replaceAndErase(written, written.use_empty() ? nullptr : PoisonValue::get(written.getType()));
      return;
    }
    auto *invoke = dyn_cast<InvokeInst>(&written);
    CallInst &call = invoke != nullptr ? *changeToCall(invoke) : cast<CallInst>(written);
    call.setDoesNotThrow();
    if (info->marker == Marker::Promote || info->marker == Marker::Guess)
      restoreType(call);
    else if (info->marker == Marker::Stable)
      readStable(call);
    else if (info->marker == Marker::RegionPointer || info->marker == Marker::RegionType)
      readRegion(call, info->marker);
  }

  static void readStable(CallInst &call) {
    for (LoadInst *load : loadsFrom(call))
      load->setMetadata(kStableMetadata, MDNode::get(call.getContext(), {}));
    replaceAndErase(call, call.getArgOperand(0));
  }

  void readRegion(CallInst &call, Marker marker) {
    const std::optional<unsigned> region = regionNumber(call.getArgOperand(0));
    if (!region)
      reportError(call, regionRule());
    else if (marker == Marker::RegionPointer)
      markResult(call, *region, 0);
    else
      readRegionType(call, *region);
    replaceAndErase(call, call.use_empty() ? nullptr : call.getArgOperand(1));
  }

  void readRegionType(CallInst &call, unsigned region) {
    helpers_.insert(call.getFunction());
    const auto *step = dyn_cast<GetElementPtrInst>(call.getArgOperand(1));
    if (step == nullptr || !step->getSourceElementType()->isStructTy())
      reportError(call, "yk_region_type takes a struct, a union or a class");
    else if (regions_.try_emplace(step->getSourceElementType(), region).first->second != region)
      reportError(call, "this type is already in another region");
  }

  // A flexible array member belongs to its object, so its elements are told apart as fields are.
  [[nodiscard]] uint64_t extentOf(Type *object) const {
    const ArrayRef<Type *> members = object->subtypes();
    const auto *tail = members.empty() ? nullptr : dyn_cast<ArrayType>(members.back());
    const bool isFlexible = tail != nullptr && tail->getNumElements() == 0;
    return isFlexible ? INT16_MAX
                      : module_.getDataLayout().getTypeAllocSize(object).getFixedValue();
  }

  // Clang takes one step at a time: along an array, or into a member. So the innermost mark wins.
  void markRegionTypes(GetElementPtrInst &step) const {
    if (isOdd(&step))
      return;
    Type *outer = step.getSourceElementType();
    if (const unsigned region = regions_.lookup(outer);
        region != 0 && step.getNumIndices() > 1 && isa<Constant>(step.getOperand(1)) &&
        cast<Constant>(step.getOperand(1))->isNullValue()) {
      IRBuilder<> builder(&step);
      step.setOperand(0, createMark(builder, step.getPointerOperand(), region, extentOf(outer)));
    }
    Type *inner = step.getResultElementType();
    if (const unsigned region = regions_.lookup(inner); region != 0)
      markResult(step, region, extentOf(inner));
  }

  Module &module_;
  DenseMap<Type *, unsigned> regions_;
  SmallPtrSet<Constant *, 8> helpers_;
};

} // namespace

Marker markerOf(const Value *value) {
  const MarkerInfo *info = markerInfoOf(value);
  return info != nullptr ? info->marker : Marker::None;
}

void readHints(Module &module) { Reader(module).run(); }

uint32_t declaredFlags(const Function &function) {
  uint32_t flags = 0;
  for (const auto &[name, flag] : kAttributes)
    if (function.hasFnAttribute(name))
      flags |= flag;
  return flags;
}

bool isStable(const LoadInst &load) { return load.hasMetadata(kStableMetadata); }

CallInst *createMark(IRBuilderBase &builder, Value *pointer, unsigned region, uint64_t size) {
  const FunctionCallee callee = builder.GetInsertBlock()->getModule()->getOrInsertFunction(
      "__yk_mark", builder.getPtrTy(), builder.getPtrTy(), builder.getInt32Ty(),
      builder.getInt64Ty());
  CallInst *mark =
      builder.CreateCall(callee, {pointer, builder.getInt32(region), builder.getInt64(size)});
  mark->setDoesNotAccessMemory();
  mark->setDoesNotThrow();
  mark->addFnAttr(Attribute::WillReturn);
  return mark;
}

void reportError(const Instruction &where, const Twine &message) {
  where.getContext().diagnose(
      DiagnosticInfoUnsupported(*where.getFunction(), message, where.getDebugLoc()));
}

void eraseHints(Function &function) {
  for (CallInst *call : all<CallInst>(function)) {
    const Marker marker = markerOf(call);
    if (marker == Marker::Interpreting)
      replaceAndErase(*call, ConstantInt::get(call->getType(), 1));
    else if (marker != Marker::None)
      replaceAndErase(*call, call->use_empty() ? nullptr : call->getArgOperand(0));
  }
}

} // namespace yk::pass
