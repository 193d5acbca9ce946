#include "lower.h"

#include "hints.h"

#include <llvm/Analysis/CFG.h>

namespace yk::pass {
namespace {

constexpr Operand kLocals{.type = Scalar::I64, .variable = format::kLocalsSlot};
constexpr Operand kShared{.type = Scalar::I64, .variable = format::kSharedSlot};
constexpr Operand kResultPointer{.type = Scalar::I64, .variable = format::kFirstParameterSlot};
constexpr Align kCellAlignment = Align::Constant<8>();

// Whether the linker can work it out: a label or a global, plus an offset.
bool isSymbol(const Constant *constant, const DataLayout &layout) {
  if (!constant->getType()->isPointerTy() || isOdd(constant))
    return false;
  APInt offset(64, 0);
  return isa<GlobalValue, BlockAddress, DSOLocalEquivalent, NoCFIValue>(
      constant->stripAndAccumulateConstantOffsets(layout, offset, true));
}

} // namespace

Body Lowering::run() {
  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> backEdges;
  FindFunctionBackedges(*draft_.copy, backEdges);
  backEdges_.insert_range(backEdges);

  current_ = newBlock();
  lowerParameters();
  endBlock(Kind::Jump, {}, blockFor(&draft_.copy->getEntryBlock()));
  // A control point may lie beyond a hand-back, where the twin never goes by itself.
  for (const Site &site : sitesOf(*draft_.copy))
    if (!site.isHandBack())
      blockFor(site.marker().getParent());
  while (!pending_.empty())
    lowerBlock(*pending_.pop_back_val());

  body_.summary.flags = draft_.flags;
  body_.summary.localsSize = alignTo(locals_.size, kFrameAlignment);
  body_.summary.sharedSize = alignTo(draft_.memory.layout.size, kFrameAlignment);
  return std::move(body_);
}

uint32_t Lowering::newBlock(uint32_t flags) {
  body_.blocks.push_back({.flags = flags});
  return body_.blocks.size() - 1;
}

// For a kind that must be the first of its block. assignSlots removes any empty block left behind.
void Lowering::startBlock() {
  const uint32_t next = newBlock();
  endBlock(Kind::Jump, {}, next);
  current_ = next;
}

void Lowering::endBlock(Kind kind, ArrayRef<Operand> inputs, ArrayRef<uint32_t> successors) {
  append(kind, Scalar::Void, inputs);
  body_.blocks[current_].successors.assign(successors.begin(), successors.end());
}

Operand Lowering::newVariable(Scalar type) {
  body_.variables.push_back(type);
  return {.type = type, .variable = static_cast<uint32_t>(body_.variables.size() - 1)};
}

Step &Lowering::append(Kind kind, Scalar type, ArrayRef<Operand> inputs) {
  Step &step = body_.blocks[current_].steps.emplace_back();
  step.kind = kind;
  step.type = type;
  step.inputs.assign(inputs.begin(), inputs.end());
  step.location = location_;
  if (type != Scalar::Void)
    step.result = newestTemporary_ = newVariable(type).variable;
  return step;
}

void Lowering::move(const Operand &to, const Operand &from) {
  append(Kind::Move, to.type, from).result = to.variable;
}

Operand Lowering::operandOf(Value *value) {
  if (auto *constant = dyn_cast<Constant>(value))
    return constantOperand(constant);
  if (isFixedLocal(value))
    return addressOf(*cast<AllocaInst>(value));
  return isOdd(value) ? localAddress(cellOf(value)) : variableOf(value);
}

Operand Lowering::constantOperand(Constant *constant) {
  if (isSymbol(constant, dataLayout_))
    return Operand::address(constant);
  if (auto *expression = dyn_cast<ConstantExpr>(constant)) {
    Instruction *instruction = expression->getAsInstruction();
    instruction->insertBefore(draft_.copy->getEntryBlock().begin());
    lower(*instruction);
    return operandOf(instruction);
  }
  if (isOdd(constant)) {
    auto *holder = new GlobalVariable(*draft_.copy->getParent(), constant->getType(), true,
                                      GlobalValue::PrivateLinkage, constant, "yk.constant");
    holder->setUnnamedAddr(GlobalValue::UnnamedAddr::Global);
    return {.type = Scalar::I64, .symbol = holder, .pointsTo = ir::kReadOnlyRegion};
  }
  const Scalar type = carrierOf(constant->getType());
  if (const auto *integer = dyn_cast<ConstantInt>(constant))
    return Operand::constant(type, integer->getZExtValue());
  if (const auto *real = dyn_cast<ConstantFP>(constant))
    return Operand::constant(type, real->getValueAPF().bitcastToAPInt().getZExtValue());
  return Operand::constant(type, 0); // Null, undef or poison.
}

Operand Lowering::pointerOperand(Value *pointer) {
  Operand operand = operandOf(pointer);
  if (!isOdd(pointer))
    operand.pointsTo = origins_.of(pointer);
  return operand;
}

Operand Lowering::variableOf(const Value *value) {
  const Scalar type = carrierOf(value->getType());
  const auto [entry, isNew] = variables_.try_emplace(value);
  if (isNew)
    entry->second = newVariable(type).variable;
  return {.type = type, .variable = entry->second};
}

// Computed again at each use, so that it is never live for long.
Operand Lowering::addressOf(const AllocaInst &local) {
  const Placement placement = placementOf(local);
  if (placement.area == Placement::Area::Result)
    return kResultPointer;
  if (placement.area == Placement::Area::Shared) {
    const Operand address = offset(kShared, placement.offset);
    return placement.isPrivate ? mark(address, ir::kPrivateRegion, 0) : address;
  }
  const auto [entry, isNew] = cells_.try_emplace(&local);
  if (isNew)
    entry->second = locals_.add(sizeOf(local), local.getAlign());
  return localAddress(entry->second, placement.isPrivate);
}

uint32_t Lowering::cellOf(const Value *value) {
  const auto [entry, isNew] = cells_.try_emplace(value);
  if (isNew)
    entry->second = locals_.add(dataLayout_.getTypeAllocSize(value->getType()), kCellAlignment);
  return entry->second;
}

Operand Lowering::localAddress(uint32_t offset, bool isPrivate) {
  Operand address = this->offset(kLocals, offset);
  address.pointsTo = format::kPointsToLocal;
  return isPrivate ? mark(address, ir::kPrivateRegion, 0) : address;
}

// A temporary that the last step has just computed is renamed rather than moved.
void Lowering::define(const Value &value, const Operand &operand) {
  const Operand variable = variableOf(&value);
  std::vector<Step> &steps = body_.blocks[current_].steps;
  if (operand.isVariable() && operand.variable == newestTemporary_ && !steps.empty() &&
      steps.back().result == operand.variable)
    steps.back().result = variable.variable;
  else
    move(variable, operand);
}

void Lowering::lowerParameters() {
  body_.variables.assign(format::kFirstParameterSlot, Scalar::I64);
  Type *result = draft_.copy->getReturnType();
  body_.summary.resultType = scalarOf(result).value_or(Scalar::Void);
  if (isOdd(result))
    body_.parameters.push_back(newVariable(Scalar::I64).type);
  for (const Argument &parameter : draft_.copy->args())
    body_.parameters.push_back(variableOf(&parameter).type);
  for (const Argument &parameter : draft_.copy->args()) {
    if (!isOdd(&parameter))
      continue;
    Operand pointer = variableOf(&parameter);
    pointer.pointsTo = parameterOrigin(pointer.variable - format::kFirstParameterSlot);
    loadValue(parameter, pointer);
  }
}

uint32_t Lowering::blockFor(BasicBlock *block) {
  if (const auto known = blocks_.find(block); known != blocks_.end())
    return known->second;
  pending_.push_back(block);
  return blocks_[block] = newBlock();
}

void Lowering::lowerBlock(BasicBlock &block) {
  current_ = blocks_.lookup(&block);
  for (Instruction &instruction : block) {
    if (const DILocation *location = instruction.getDebugLoc())
      location_ = location;
    if (markerOf(&instruction) == Marker::Site) {
      lowerSite(Site(cast<CallInst>(instruction)));
      return;
    }
    lower(instruction);
  }
}

void Lowering::lower(Instruction &instruction) {
  if (auto *phi = dyn_cast<PHINode>(&instruction)) {
    if (isOdd(phi))
      loadValue(*phi, localAddress(inboxOf(*phi)));
  } else if (auto *call = dyn_cast<CallBase>(&instruction)) {
    lowerCall(*call);
  } else if (instruction.isTerminator()) {
    lowerTerminator(instruction);
  } else if (!isa<AllocaInst, LandingPadInst>(instruction) && !tryMemory(instruction) &&
             !tryArithmetic(instruction)) {
    lowerToThunk(instruction);
  }
}

void Lowering::lowerSite(const Site &site) {
  SmallVector<Operand, 1> location;
  if (!site.isHandBack())
    location.push_back(operandOf(site.location()));
  startBlock();
  const uint32_t resume = newBlock();
  endBlock(Kind::ControlPoint, location, resume);
  Step &step = body_.blocks[current_].steps.back();
  step.flags = site.flags();
  step.imm = site.number();

  current_ = resume;
  SmallVector<uint32_t> handedOver;
  for (Value *value : site.directValues())
    handedOver.push_back(operandOf(value).variable);
  body_.blocks[resume].handedOver = handedOver;
  if (site.isHandBack())
    endBlock(Kind::Unreachable, {}, {});
  else
    endBlock(Kind::Jump, {}, blockFor(site.resume()));
}

uint32_t Lowering::inboxOf(const PHINode &phi) {
  const auto [entry, isNew] = inboxes_.try_emplace(&phi);
  if (isNew)
    entry->second = locals_.add(dataLayout_.getTypeAllocSize(phi.getType()), kCellAlignment);
  return entry->second;
}

// A block of its own, with the moves for the phis of `to`.
uint32_t Lowering::edgeTo(const BasicBlock &from, BasicBlock &to) {
  const uint32_t edge = newBlock(backEdges_.contains({&from, &to}) ? format::kBackEdge : 0U);
  const uint32_t outer = std::exchange(current_, edge);
  SmallVector<std::pair<Operand, Operand>> moves;
  for (const PHINode &phi : to.phis()) {
    Value *incoming = phi.getIncomingValueForBlock(&from);
    if (isOdd(&phi)) {
      storeValue(localAddress(inboxOf(phi)), incoming);
      continue;
    }
    Operand source = operandOf(incoming);
    // Another of these moves may overwrite it first.
    if (const auto *sibling = dyn_cast<PHINode>(incoming);
        sibling != nullptr && sibling->getParent() == &to && sibling->comesBefore(&phi))
      source = resultOf(append(Kind::Move, source.type, source));
    moves.emplace_back(variableOf(&phi), source);
  }
  for (const auto &[target, source] : moves)
    move(target, source);
  endBlock(Kind::Jump, {}, blockFor(&to));
  current_ = outer;
  return edge;
}

void Lowering::lowerSwitch(Instruction &terminator, Kind kind, BasicBlock *otherwise,
                           ArrayRef<std::pair<Constant *, BasicBlock *>> cases) {
  SmallVector<Operand> inputs{operandOf(terminator.getOperand(0))};
  SmallVector<uint32_t> successors;
  SmallDenseMap<const BasicBlock *, uint32_t> edges;
  const auto addSuccessor = [&](BasicBlock *target) {
    if (!edges.contains(target))
      edges[target] = edgeTo(*terminator.getParent(), *target);
    successors.push_back(edges[target]);
  };
  startBlock();
  if (otherwise != nullptr) {
    addSuccessor(otherwise);
  } else if (kind == Kind::Switch) {
    successors.push_back(newBlock());
    const uint32_t outer = std::exchange(current_, successors.back());
    endBlock(Kind::Unreachable, {}, {});
    current_ = outer;
  }
  for (const auto &[value, target] : cases) {
    inputs.push_back(operandOf(value));
    addSuccessor(target);
  }
  if (successors.empty())
    endBlock(Kind::Unreachable, {}, {});
  else
    endBlock(kind, inputs, successors);
}

void Lowering::lowerTerminator(Instruction &terminator) {
  const BasicBlock &block = *terminator.getParent();
  if (auto *branch = dyn_cast<BranchInst>(&terminator)) {
    const uint32_t first = edgeTo(block, *branch->getSuccessor(0));
    if (branch->isUnconditional())
      endBlock(Kind::Jump, {}, first);
    else
      endBlock(Kind::Branch, operandOf(branch->getCondition()),
               {first, edgeTo(block, *branch->getSuccessor(1))});
  } else if (auto *choice = dyn_cast<SwitchInst>(&terminator)) {
    SmallVector<std::pair<Constant *, BasicBlock *>> cases;
    for (const auto &entry : choice->cases())
      cases.emplace_back(entry.getCaseValue(), entry.getCaseSuccessor());
    lowerSwitch(terminator, Kind::Switch, choice->getDefaultDest(), cases);
  } else if (isa<IndirectBrInst>(terminator)) {
    const Dispatch &dispatch = draft_.dispatches.at(&terminator);
    lowerSwitch(terminator, dispatch.byIndex ? Kind::Switch : Kind::LabelSwitch, nullptr,
                dispatch.cases);
  } else if (auto *exit = dyn_cast<ReturnInst>(&terminator)) {
    SmallVector<Operand, 1> result;
    if (Value *value = exit->getReturnValue(); value != nullptr && isOdd(value)) {
      Operand pointer = kResultPointer;
      pointer.pointsTo = parameterOrigin(0);
      storeValue(pointer, value);
    } else if (value != nullptr) {
      result.push_back(operandOf(value));
    }
    endBlock(Kind::Return, result, {});
  } else {
    if (auto *resume = dyn_cast<ResumeInst>(&terminator))
      body_.blocks[current_].exceptionOffset = cellOf(resume->getValue());
    endBlock(Kind::Unreachable, {}, {});
  }
}

} // namespace yk::pass
