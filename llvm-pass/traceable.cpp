#include "traceable.h"

#include "jumps.h"
#include "labels.h"

#include <llvm/IR/InlineAsm.h>
#include <llvm/Support/Regex.h>

namespace yk::pass {
namespace {

constexpr unsigned kMaxInstructions = 20000;
constexpr uint64_t kMaxLocalSize = 1 << 20;

bool definesSymbol(const Instruction &instruction) {
  const auto *call = dyn_cast<CallBase>(&instruction);
  if (call == nullptr || !call->isInlineAsm())
    return false;
  static const Regex kNamedLabel("(^|[\n;])[ \t]*[A-Za-z_.][A-Za-z0-9_.]*:");
  return kNamedLabel.match(cast<InlineAsm>(call->getCalledOperand())->getAsmString());
}

// An "i" operand that becomes a constant only when the optimiser inlines the function.
bool lacksImmediate(const CallBase &call) {
  const auto *assembly = dyn_cast<InlineAsm>(call.getCalledOperand());
  if (assembly == nullptr)
    return false;
  const auto isImmediate = [](const std::string &code) {
    return code.size() == 1 && StringRef("insIJKLMNOeZ").contains(code[0]);
  };
  // A constraint such as "r,m" keeps its codes in its alternatives, and has none of its own.
  const auto takesOnlyImmediate = [&](const InlineAsm::ConstraintInfo &constraint) {
    return all_of(constraint.Codes, isImmediate) &&
           all_of(constraint.multipleAlternatives, [&](const InlineAsm::SubConstraintInfo &one) {
             return all_of(one.Codes, isImmediate);
           });
  };
  unsigned argument = 0;
  for (const InlineAsm::ConstraintInfo &constraint : assembly->ParseConstraints())
    if (constraint.hasArg() && !isa<Constant>(call.getArgOperand(argument++)) &&
        takesOnlyImmediate(constraint))
      return true;
  return false;
}

bool isBoundToFrame(Intrinsic::ID intrinsic) {
  switch (intrinsic) {
  case Intrinsic::addressofreturnaddress:
  case Intrinsic::eh_dwarf_cfa:
  case Intrinsic::eh_return_i64:
  case Intrinsic::eh_sjlj_setjmp:
  case Intrinsic::eh_unwind_init:
  case Intrinsic::frameaddress:
  case Intrinsic::localescape:
  case Intrinsic::read_register:
  case Intrinsic::read_volatile_register:
  case Intrinsic::returnaddress:
  case Intrinsic::stackaddress:
  case Intrinsic::stackrestore:
  case Intrinsic::stacksave:
  case Intrinsic::vastart:
  case Intrinsic::write_register:
    return true;
  default:
    return false;
  }
}

bool passesMemory(const CallBase &call) {
  return isOdd(&call) || any_of(call.args(), [&](const Use &argument) {
           return isOdd(argument) || call.isByValArgument(argument.getOperandNo());
         });
}

bool callNeedsFastVersion(const CallBase &call) {
  return isa<CallBrInst>(call) || call.hasFnAttr(Attribute::ReturnsTwice) ||
         isBoundToFrame(call.getIntrinsicID()) || definesSymbol(call) || lacksImmediate(call) ||
         (call.isMustTailCall() && passesMemory(call));
}

bool fitsInLocals(const AllocaInst &local) {
  if (!local.isStaticAlloca() || local.getAlign() > kFrameAlignment)
    return false;
  return local.getAllocationSize(local.getDataLayout()).value_or(TypeSize::getZero()) <=
         kMaxLocalSize;
}

} // namespace

bool Traceability::canName(const GlobalValue &global) const {
  // The linker may drop a COMDAT, and then only its global symbols have stand-ins.
  if (global.hasLocalLinkage() && global.hasComdat())
    return false;
  const auto *function = dyn_cast<Function>(&global);
  return !inlineOnly_.contains(&global) &&
         (function == nullptr || (!function->hasFnAttribute("dontcall-error") &&
                                  !function->hasFnAttribute("dontcall-warn")));
}

bool Traceability::canUse(const Value *operand, const Function &source) const {
  if (isa<BlockAddress>(operand))
    return !source.hasComdat();
  if (const auto *global = dyn_cast<GlobalValue>(operand))
    return canName(*global) && !global->isThreadLocal();
  const auto *constant = dyn_cast<Constant>(operand);
  return constant == nullptr || all_of(constant->operand_values(),
                                       [&](const Value *part) { return canUse(part, source); });
}

bool Traceability::needsFastVersion(const Instruction &instruction, const Function &source) const {
  if (isa<PHINode, LandingPadInst>(instruction))
    return false;
  if (const auto *local = dyn_cast<AllocaInst>(&instruction))
    return !local->isStaticAlloca();
  const auto *call = dyn_cast<CallBase>(&instruction);
  if (call != nullptr && call->getIntrinsicID() == Intrinsic::threadlocal_address)
    return !canName(*cast<GlobalValue>(call->getArgOperand(0)));
  if (isa<VAArgInst>(instruction) || (call != nullptr && callNeedsFastVersion(*call)))
    return true;
  if (isa<SwitchInst>(instruction) && isOdd(instruction.getOperand(0)))
    return true;
  if (const auto *jump = dyn_cast<IndirectBrInst>(&instruction);
      jump != nullptr && source.hasComdat() && !jumpsThroughTable(*jump))
    return true;
  if (instruction.isTerminator())
    for (const BasicBlock *successor : successors(&instruction))
      for (const PHINode &phi : successor->phis())
        if (!canUse(phi.getIncomingValueForBlock(instruction.getParent()), source))
          return true;
  return any_of(instruction.operand_values(),
                [&](const Value *operand) { return !canUse(operand, source); });
}

bool Traceability::canHaveTwin(const Function &source, const Function &draft) const {
  if (source.isVarArg() || !canName(source) || (source.isInterposable() && source.hasComdat()) ||
      draft.getInstructionCount() > kMaxInstructions)
    return false;
  if (any_of(source.args(), [](const Argument &parameter) {
        return parameter.hasByValAttr() && parameter.getParamAlign().valueOrOne() > kFrameAlignment;
      }))
    return false;
  return none_of(instructions(draft), [&](const Instruction &instruction) {
    if (const auto *call = dyn_cast<CallBase>(&instruction); call != nullptr && isSetJump(*call))
      return isInLoop(*call) || !canUse(call->getArgOperand(0), source);
    const auto *local = dyn_cast<AllocaInst>(&instruction);
    return needsFastVersion(instruction, source) || (local != nullptr && !fitsInLocals(*local));
  });
}

void Traceability::examine(const Function &source, const Function &draft) {
  if (!source.isDiscardableIfUnused())
    return;
  for (const Instruction &instruction : instructions(draft)) {
    const auto *call = dyn_cast<CallBase>(&instruction);
    const Function *callee = call != nullptr ? call->getCalledFunction() : nullptr;
    if ((call != nullptr && lacksImmediate(*call)) || (callee != nullptr && !canName(*callee)))
      inlineOnly_.insert(&source);
  }
}

bool canCopy(const Function &function) {
  return none_of(function, [](const BasicBlock &block) { return block.hasAddressTaken(); }) &&
         none_of(instructions(function), definesSymbol);
}

} // namespace yk::pass
