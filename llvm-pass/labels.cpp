#include "labels.h"

#include <llvm/IR/Operator.h>
#include <llvm/Transforms/Utils/GlobalStatus.h>

namespace yk::pass {
namespace {

struct TableReads {
  const GlobalVariable *table = nullptr;
  SmallVector<LoadInst *> loads;
};

bool neverChanges(const GlobalVariable &table) {
  GlobalStatus status;
  return table.hasDefinitiveInitializer() &&
         (table.isConstant() ||
          (table.hasLocalLinkage() && !GlobalStatus::analyzeGlobal(&table, status) &&
           status.StoredType == GlobalStatus::NotStored));
}

// The table, if `load` reads table[index] just before its block ends.
const GlobalVariable *tableReadBy(const LoadInst &load) {
  const auto *element = dyn_cast<GetElementPtrInst>(load.getPointerOperand());
  if (element == nullptr || element->getNextNode() != &load || !load.isSimple() ||
      !load.getNextNode()->isTerminator() || !element->hasOneUse() || !load.hasOneUse())
    return nullptr;
  SmallMapVector<Value *, APInt, 4> scales;
  APInt offset(64, 0);
  const Value *index = element->getOperand(element->getNumIndices());
  if (!element->collectOffset(load.getDataLayout(), 64, scales, offset) || !offset.isZero() ||
      scales.size() != 1 || scales.front().first != index ||
      scales.front().second != sizeof(void *) || !index->getType()->isIntegerTy(64))
    return nullptr;
  return dyn_cast<GlobalVariable>(element->getPointerOperand());
}

std::optional<TableReads> findTableReads(const IndirectBrInst &jump) {
  TableReads reads;
  SmallVector<Value *> pending{jump.getOperand(0)};
  while (!pending.empty()) {
    Value *address = pending.pop_back_val();
    if (auto *phi = dyn_cast<PHINode>(address); phi != nullptr && phi->hasOneUse()) {
      append_range(pending, phi->incoming_values());
      continue;
    }
    auto *load = dyn_cast<LoadInst>(address);
    const GlobalVariable *table = load != nullptr ? tableReadBy(*load) : nullptr;
    if (table == nullptr || (reads.table != nullptr && reads.table != table))
      return std::nullopt;
    reads.table = table;
    reads.loads.push_back(load);
  }
  if (reads.table == nullptr || !neverChanges(*reads.table))
    return std::nullopt;
  const auto *labels = dyn_cast<ConstantArray>(reads.table->getInitializer());
  if (labels == nullptr || !labels->getType()->getElementType()->isPointerTy())
    return std::nullopt;
  return reads;
}

} // namespace

bool jumpsThroughTable(const IndirectBrInst &jump) { return findTableReads(jump).has_value(); }

Dispatch convertDispatch(const IndirectBrInst &jump, ValueToValueMapTy &clones) {
  Dispatch dispatch;
  const std::optional<TableReads> reads = findTableReads(jump);
  if (!reads) {
    for (const BasicBlock *target : jump.successors())
      if (BlockAddress *label = BlockAddress::lookup(target))
        dispatch.cases.emplace_back(label, cast<BasicBlock>(clones[target]));
    return dispatch;
  }

  dispatch.byIndex = true;
  for (const Use &entry : reads->table->getInitializer()->operands()) {
    const auto *label = dyn_cast<BlockAddress>(entry);
    if (label != nullptr && is_contained(jump.successors(), label->getBasicBlock()))
      dispatch.cases.emplace_back(
          ConstantInt::get(Type::getInt64Ty(jump.getContext()), entry.getOperandNo()),
          cast<BasicBlock>(clones[label->getBasicBlock()]));
  }
  for (const LoadInst *original : reads->loads) {
    auto *load = cast<LoadInst>(clones[original]);
    auto *element = cast<GetElementPtrInst>(load->getPointerOperand());
    Value *index = element->getOperand(element->getNumIndices());
    replaceAndErase(*load, IRBuilder<>(load).CreateIntToPtr(index, load->getType()));
    element->eraseFromParent();
  }
  return dispatch;
}

} // namespace yk::pass
