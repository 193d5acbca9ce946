#include "frame.h"

#include <llvm/IR/CFG.h>

namespace yk::pass {
namespace {

constexpr StringLiteral kPlacementMetadata = "yk.placement";

bool isLifetimeMarker(const Value *value, Intrinsic::ID kind, const AllocaInst &local) {
  const auto *marker = dyn_cast<IntrinsicInst>(value);
  return marker != nullptr && marker->getIntrinsicID() == kind &&
         marker->getArgOperand(0) == &local;
}

bool overwrites(const Instruction &instruction, const AllocaInst &local) {
  if (const auto *store = dyn_cast<StoreInst>(&instruction))
    return store->getPointerOperand() == &local &&
           local.getDataLayout().getTypeStoreSize(store->getValueOperand()->getType()) >=
               sizeOf(local);
  const auto *fill = dyn_cast<MemIntrinsic>(&instruction);
  return fill != nullptr && fill->getRawDest() == &local &&
         fill->getLengthInBytes().value_or(APInt()).uge(sizeOf(local));
}

// Whether a path from one of `starts` reaches a block of `goals` and passes nothing that `stops`.
template <bool Forwards>
bool reaches(SmallVector<const Instruction *> starts,
             const SmallPtrSetImpl<const BasicBlock *> &goals,
             function_ref<bool(const Instruction &)> stops) {
  SmallPtrSet<const BasicBlock *, 32> seen;
  while (!starts.empty()) {
    const Instruction *at = starts.pop_back_val();
    const BasicBlock *block = at->getParent();
    if (goals.contains(block))
      return true;
    while (at != nullptr && !stops(*at))
      at = Forwards ? at->getNextNode() : at->getPrevNode();
    if (at != nullptr)
      continue;
    const auto follow = [&](auto neighbours) {
      for (const BasicBlock *neighbour : neighbours)
        if (seen.insert(neighbour).second)
          starts.push_back(Forwards ? &neighbour->front() : &neighbour->back());
    };
    if constexpr (Forwards)
      follow(successors(block));
    else
      follow(predecessors(block));
  }
  return false;
}

} // namespace

Placement placementOf(const AllocaInst &local) {
  const MDNode *node = local.getMetadata(kPlacementMetadata);
  if (node == nullptr)
    return {};
  const auto field = [&](unsigned index) {
    return mdconst::extract<ConstantInt>(node->getOperand(index))->getZExtValue();
  };
  return {static_cast<Placement::Area>(field(0)), field(1) != 0, static_cast<uint32_t>(field(2))};
}

void place(AllocaInst &local, Placement placement) {
  LLVMContext &context = local.getContext();
  const auto field = [&](auto value) -> Metadata * {
    return ConstantAsMetadata::get(
        ConstantInt::get(Type::getInt32Ty(context), static_cast<uint32_t>(value)));
  };
  local.setMetadata(kPlacementMetadata,
                    MDNode::get(context, {field(placement.area), field(placement.isPrivate),
                                          field(placement.offset)}));
}

// Never zero, so that two locals never have one address.
uint64_t sizeOf(const AllocaInst &local) {
  return std::max<uint64_t>(
      local.getAllocationSize(local.getDataLayout()).value_or(TypeSize::getZero()), 1);
}

bool outlivesSite(const AllocaInst &local, const Derivation &derivation,
                  const SmallPtrSetImpl<const BasicBlock *> &resumes) {
  SmallVector<const Instruction *> births;
  for (const User *user : local.users())
    if (isLifetimeMarker(user, Intrinsic::lifetime_start, local))
      births.push_back(cast<Instruction>(user));
  if (!births.empty())
    return reaches<true>(births, resumes, [&](const Instruction &instruction) {
      return isLifetimeMarker(&instruction, Intrinsic::lifetime_end, local);
    });

  // Clang leaves the markers out at -O0, and from any function with a computed goto.
  if (derivation.captured)
    return true;
  SmallVector<const Instruction *> reads;
  for (const Value *pointer : derivation.pointers)
    for (const User *user : pointer->users())
      if (isa<LoadInst, CallBase>(user))
        reads.push_back(cast<Instruction>(user));
  return reaches<false>(reads, resumes, [&](const Instruction &instruction) {
    return overwrites(instruction, local);
  });
}

} // namespace yk::pass
