#include "sites.h"

#include "hints.h"

#include <llvm/ADT/EquivalenceClasses.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/SSAUpdater.h>

namespace yk::pass {
namespace {

constexpr Align kWordAlignment = Align::Constant<8>();

using Values = SmallVector<Value *>;

Layout layOutOverflow(ArrayRef<Value *> values, const DataLayout &dataLayout,
                      SmallVectorImpl<std::pair<Value *, uint32_t>> &placed) {
  Layout layout;
  for (Value *value : values)
    placed.emplace_back(value,
                        layout.add(dataLayout.getTypeStoreSize(value->getType()), kWordAlignment));
  return layout;
}

Value *overflowAddress(IRBuilderBase &builder, AllocaInst &shared, uint32_t offset) {
  return createMark(builder, builder.CreatePtrAdd(&shared, builder.getInt64(offset)),
                    ir::kPrivateRegion, 0);
}

CallInst *createMarker(IRBuilderBase &builder, ArrayRef<Value *> operands) {
  return builder.CreateCall(builder.GetInsertBlock()->getModule()->getOrInsertFunction(
                                "__yk_site", FunctionType::get(builder.getVoidTy(), true)),
                            operands);
}

// Replaces the marker by one with other values.
void setValues(const Site &site, ArrayRef<Value *> direct, ArrayRef<Value *> overflow) {
  IRBuilder<> builder(&site.marker());
  Values operands(site.marker().arg_begin(), site.marker().arg_begin() + Site::FirstValue);
  operands[Site::DirectCount] = builder.getInt32(direct.size());
  append_range(operands, direct);
  append_range(operands, overflow);
  createMarker(builder, operands);
  site.marker().eraseFromParent();
}

BasicBlock *definingBlock(Value *value) {
  auto *parameter = dyn_cast<Argument>(value);
  return parameter != nullptr ? &parameter->getParent()->getEntryBlock()
                              : cast<Instruction>(value)->getParent();
}

// The block at whose end a phi reads its operand, or that holds any other user.
BasicBlock *blockOf(const Use &use) {
  auto *phi = dyn_cast<PHINode>(use.getUser());
  return phi != nullptr ? phi->getIncomingBlock(use)
                        : cast<Instruction>(use.getUser())->getParent();
}

class SiteFixer {
public:
  SiteFixer(Function &function, const Traceability &traceability, const Captures &captures)
      : function_(function), traceability_(traceability), captures_(captures) {}

  SharedMemory run() {
    const SmallVector<AllocaInst *> locals = gatherLocals();
    insertMarkers();
    findLiveValues();
    const SmallVector<AllocaInst *> shared = chooseShared(locals);

    IRBuilder<> builder(&function_.getEntryBlock().front());
    memory_.shared = builder.CreateAlloca(builder.getInt8Ty());
    place(*memory_.shared, {Placement::Area::Shared});
    if (isOdd(function_.getReturnType()))
      addResultPointer(*builder.CreateAlloca(function_.getReturnType()));
    addSharedPointer(shared);

    rankValues();
    for (const Site &site : sitesOf(function_))
      arrange(site);
    for (AllocaInst *local : shared)
      place(*local, {Placement::Area::Shared, placementOf(*local).isPrivate,
                     memory_.layout.add(sizeOf(*local), local->getAlign())});
    return memory_;
  }

private:
  // At the very start, so that splitting the entry block leaves them in it.
  SmallVector<AllocaInst *> gatherLocals() {
    SmallVector<AllocaInst *> locals = all<AllocaInst>(function_);
    erase_if(locals, [](const AllocaInst *local) { return !local->isStaticAlloca(); });
    for (AllocaInst *local : reverse(locals))
      if (local != &function_.getEntryBlock().front())
        local->moveBefore(function_.getEntryBlock().begin());
    return locals;
  }

  void insertMarkers() {
    SmallVector<Instruction *> places = all(function_);
    erase_if(places, [&](const Instruction *instruction) {
      return !isControlPoint(instruction) &&
             !traceability_.needsFastVersion(*instruction, function_);
    });
    for (Instruction *instruction : places) {
      BasicBlock *own = instruction->getParent()->splitBasicBlock(instruction);
      BasicBlock *resume = own->splitBasicBlock(instruction);
      resume->splitBasicBlock(instruction);

      IRBuilder<> builder(own->getTerminator());
      Value *null = ConstantPointerNull::get(builder.getPtrTy());
      Values operands{builder.getInt32(resumes_.size()), builder.getInt16(format::kHandBack),
                      builder.getInt32(0), null, null};
      if (isControlPoint(instruction)) {
        operands[Site::Flags] =
            builder.getInt16(markerOf(instruction) == Marker::Waypoint ? format::kWaypoint : 0);
        operands[Site::Mt] = instruction->getOperand(0);
        operands[Site::Location] = instruction->getOperand(1);
        instruction->eraseFromParent();
      }
      createMarker(builder, operands);
      resumes_.insert(resume);
    }
  }

  // Adds `value` to each site from which a path leads to one of `uses`.
  void spread(Value *value, SmallVector<BasicBlock *> uses) {
    SmallPtrSet<BasicBlock *, 32> seen{definingBlock(value)};
    while (!uses.empty()) {
      BasicBlock *block = uses.pop_back_val();
      if (!seen.insert(block).second)
        continue;
      if (resumes_.contains(block)) {
        live_[block].push_back(value);
        ++siteCounts_[value];
      }
      append_range(uses, predecessors(block));
    }
  }

  void findLiveValues() {
    const auto visit = [&](Value &value) {
      if (!isFixedLocal(&value))
        spread(&value, to_vector(map_range(value.uses(), blockOf)));
    };
    for_each(function_.args(), visit);
    for_each(instructions(function_), visit);
  }

  SmallVector<AllocaInst *> chooseShared(ArrayRef<AllocaInst *> locals) {
    // Nothing shows where a longjmp comes from.
    const bool returnsTwice = function_.callsFunctionThatReturnsTwice();
    SmallVector<AllocaInst *> shared;
    for (AllocaInst *local : locals) {
      const Derivation derivation = captures_.derive(*local);
      const bool pointedTo = any_of(
          derivation.pointers, [&](const Value *pointer) { return siteCounts_.contains(pointer); });
      place(*local, {.isPrivate = !derivation.captured && !pointedTo});
      if (returnsTwice || pointedTo || local->getAlign() > kFrameAlignment ||
          outlivesSite(*local, derivation, resumes_))
        shared.push_back(local);
    }
    return shared;
  }

  void addResultPointer(AllocaInst &result) {
    memory_.result = &result;
    place(result, {Placement::Area::Result});
    SmallVector<BasicBlock *> uses;
    for (ReturnInst *exit : all<ReturnInst>(function_))
      uses.push_back(exit->getParent());
    spread(&result, uses);
  }

  void addSharedPointer(ArrayRef<AllocaInst *> shared) {
    SmallVector<BasicBlock *> uses;
    for (AllocaInst *local : shared) {
      for (User *user : make_early_inc_range(local->users()))
        if (cast<Instruction>(user)->isLifetimeStartOrEnd())
          cast<Instruction>(user)->eraseFromParent();
      append_range(uses, map_range(local->uses(), blockOf));
    }
    for (const auto &[resume, values] : live_)
      if (values.size() > format::kMaxLiveValues ||
          any_of(values, [](const Value *value) { return isOdd(value); }))
        uses.push_back(resume);
    spread(memory_.shared, uses);
  }

  // The values that phis join are one variable of the source. Those live at most sites come first.
  void rankValues() {
    EquivalenceClasses<const Value *> variables;
    for (const PHINode *phi : all<PHINode>(function_))
      for (const Value *incoming : phi->incoming_values())
        if (!isa<Constant>(incoming) && !isFixedLocal(incoming))
          variables.unionSets(phi, incoming);
    MapVector<const Value *, unsigned> totals;
    for (const auto &[value, count] : siteCounts_)
      if (!isOdd(value))
        totals[variables.getOrInsertLeaderValue(value)] += count;
    auto ranking = totals.takeVector();
    sort(ranking, [](const auto &a, const auto &b) { return a.second > b.second; });
    for (const auto &[rank, variable] : enumerate(ranking))
      for (const Value *member : variables.members(variable.first))
        ranks_[member] = rank;
  }

  // A value's index is its rank where that is possible, so that a jump between traces moves little.
  void arrange(const Site &site) {
    Values values = live_.lookup(site.resume());
    const auto urgency = [&](const Value *value) {
      return std::tuple(isOdd(value), !isFixedLocal(value), ranks_.lookup(value));
    };
    sort(values, [&](const Value *a, const Value *b) { return urgency(a) < urgency(b); });
    const size_t count = std::min<size_t>(
        format::kMaxLiveValues, count_if(values, [](const Value *value) { return !isOdd(value); }));

    Values direct(count);
    Values displaced;
    for (Value *value : ArrayRef(values).take_front(count)) {
      const unsigned rank = ranks_.lookup(value);
      if (rank < count && direct[rank] == nullptr)
        direct[rank] = value;
      else
        displaced.push_back(value);
    }
    for (Value *&value : reverse(direct))
      if (value == nullptr)
        value = displaced.pop_back_val();

    const ArrayRef<Value *> overflow = ArrayRef(values).drop_front(count);
    SmallVector<std::pair<Value *, uint32_t>> placed;
    const Layout layout = layOutOverflow(overflow, function_.getDataLayout(), placed);
    memory_.layout.size = std::max(memory_.layout.size, layout.size);
    setValues(site, direct, overflow);
  }

  Function &function_;
  const Traceability &traceability_;
  const Captures &captures_;
  SharedMemory memory_{.layout = {0, kFrameAlignment}};
  SmallPtrSet<const BasicBlock *, 32> resumes_;
  MapVector<BasicBlock *, Values> live_;
  MapVector<const Value *, unsigned> siteCounts_;
  DenseMap<const Value *, unsigned> ranks_;
};

} // namespace

SmallVector<Value *> Site::directValues() const {
  const Use *first = marker_->arg_begin() + FirstValue;
  return {first, first + integerArgument(*marker_, DirectCount)};
}

SmallVector<std::pair<Value *, uint32_t>> Site::overflowValues() const {
  const Values values(marker_->arg_begin() + FirstValue + integerArgument(*marker_, DirectCount),
                      marker_->arg_end());
  SmallVector<std::pair<Value *, uint32_t>> placed;
  layOutOverflow(values, marker_->getDataLayout(), placed);
  return placed;
}

SmallVector<Site> sitesOf(Function &function) {
  SmallVector<Site> sites;
  for (CallInst *call : all<CallInst>(function))
    if (markerOf(call) == Marker::Site)
      sites.emplace_back(*call);
  return sites;
}

SharedMemory fixSites(Function &function, const Traceability &traceability,
                      const Captures &captures) {
  return SiteFixer(function, traceability, captures).run();
}

void Redefinitions::apply() {
  for (const auto &[value, replacements] : added_) {
    SSAUpdater updater;
    updater.Initialize(value->getType(), value->getName());
    BasicBlock *home = definingBlock(value);
    updater.AddAvailableValue(home, value);
    for (Instruction *replacement : replacements)
      updater.AddAvailableValue(replacement->getParent(), replacement);
    for (Use *use : to_vector(make_pointer_range(value->uses())))
      if (blockOf(*use) != home)
        updater.RewriteUse(*use);
  }
}

void storeOverflow(IRBuilderBase &builder, const Site &site, AllocaInst &shared) {
  for (const auto &[value, offset] : site.overflowValues())
    builder.CreateAlignedStore(value, overflowAddress(builder, shared, offset), kWordAlignment);
}

void loadOverflow(IRBuilderBase &builder, const Site &site, AllocaInst &shared,
                  Redefinitions &redefinitions) {
  for (const auto &[value, offset] : site.overflowValues())
    redefinitions.add(value, builder.CreateAlignedLoad(value->getType(),
                                                       overflowAddress(builder, shared, offset),
                                                       kWordAlignment));
}

void finishTwinSites(Function &draft, AllocaInst &shared) {
  Origins origins;
  Redefinitions redefinitions;
  for (const Site &site : sitesOf(draft)) {
    IRBuilder<> before(site.marker().getParent()->getSinglePredecessor()->getTerminator());
    storeOverflow(before, site, shared);
    IRBuilder<> after(site.resume()->getTerminator());
    loadOverflow(after, site, shared, redefinitions);

    // A trace that starts here has not seen the marks that its inputs were given.
    for (Value *value : site.directValues())
      if (const uint8_t region = origins.of(value);
          region != ir::kAnyRegion && region <= ir::kLastUserRegion)
        redefinitions.add(value, createMark(after, value, region, 0));
  }
  redefinitions.apply();

  for (const Site &site : sitesOf(draft)) {
    Value *mt = site.mt();
    site.marker().setArgOperand(Site::Mt, PoisonValue::get(mt->getType()));
    setValues(site, site.directValues(), {});
    RecursivelyDeleteTriviallyDeadInstructions(mt);
  }
}

} // namespace yk::pass
