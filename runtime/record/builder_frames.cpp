#include "record/builder.h"

#include <algorithm>
#include <utility>

namespace yk {

using namespace ir;
using format::LiveSlot;

Builder::Frame &Builder::pushFrame(const Function &function) {
  if (options_.logAot && std::ranges::find(functions_, &function) == functions_.end())
    functions_.push_back(&function);
  frames_.push_back({.function = &function,
                     .firstVariable = variables_.size(),
                     .stackBefore = stackUsed_,
                     .guestDepthBefore = guestDepth_});
  variables_.resize(variables_.size() + function.ir().variableCount);
  return top();
}

void Builder::popFrame() {
  killLocals();
  stackUsed_ = top().stackBefore;
  variables_.resize(top().firstVariable);
  frames_.pop_back();
  if (!frames_.empty())
    top().whileCalling = nullptr;
}

// Each block of locals has a FrameBase of its own, so that alias analysis can tell them apart.
Ref Builder::allocate(uint32_t size) {
  constexpr uint32_t kAlignment = 16;
  stackUsed_ = (stackUsed_ + size + kAlignment - 1) / kAlignment * kAlignment;
  out_.trace().frameSize = std::max(out_.trace().frameSize, stackUsed_);
  const Ref base = out_.emit({.op = Op::FrameBase, .type = Type::I64, .imm = result_.localsMade++});
  return out_.offset(base, -int64_t{stackUsed_});
}

void Builder::allocateLocals() {
  if (const uint32_t size = top().function->ir().localsSize; size > 0)
    variable(format::kLocalsSlot) = {allocate(size)};
}

void Builder::killLocals() {
  // The rest of a catcher's function shares its locals.
  if (isSupposing_ || (frames_.size() > 1 && isCatcher(frames_.size() - 2)))
    return;
  const format::Function &function = top().function->ir();
  if (function.localsSize > 0)
    out_.emit(
        {.op = Op::Dead, .a = variable(format::kLocalsSlot).ref, .b = word(function.localsSize)});
  if (top().shared != Ref::None)
    out_.emit({.op = Op::Dead, .a = top().shared, .b = word(function.sharedSize)});
}

std::vector<LiveSlot> Builder::liveAfterCall(const Frame &frame, bool withResult) const {
  const Function &function = *frame.function;
  if (isSetJump(function.terminator(frame.block))) {
    const std::span<const LiveSlot> withBuffer = function.stackmap(frame.block);
    return {withBuffer.begin(), withBuffer.end()};
  }
  const uint32_t result = withResult ? format::kNone : function.terminator(frame.block).result;
  std::vector<LiveSlot> live;
  bool isNormal = true;
  for (const uint32_t next : function.successors(frame.block)) {
    for (const LiveSlot slot : function.stackmap(next))
      if (isNormal ? slot.slot != result
                   : std::ranges::find(live, slot.slot, &LiveSlot::slot) == live.end())
        live.push_back(slot);
    if (withResult)
      break;
    isNormal = false;
  }
  return live;
}

const SavedFrame *Builder::describe(const Frame &frame, uint32_t block,
                                    std::span<const LiveSlot> live, bool inCall) {
  shape_.function = frame.function;
  shape_.block = block;
  shape_.inCall = inCall;
  shape_.slots.clear();
  if (frame.function->ir().localsSize > 0)
    shape_.slots.push_back({format::kLocalsSlot, Type::I64, {}});
  for (const LiveSlot slot : live)
    shape_.slots.push_back(
        {slot.slot, slot.type, variables_[frame.firstVariable + slot.slot].provenance});
  return share(shape_);
}

void Builder::saveFrame(const Frame &frame, const SavedFrame &shape, Exit &exit) {
  for (const SavedSlot &slot : shape.slots) {
    Value &value = variables_[frame.firstVariable + slot.slot];
    value.ref = refOf(value);
    exit.values.push_back(value.ref != Ref::None ? value.ref : out_.constant(slot.type, 0));
  }
  result_.snapshots.frames.push_back(&shape);
  ++result_.snapshots.all.back().frames.count;
}

// Saves every frame but the innermost.
Exit Builder::beginExit(const Instruction &cause, ExitKind kind) {
  Snapshots &snapshots = result_.snapshots;
  Exit exit{.origin = static_cast<uint32_t>(snapshots.all.size())};
  exit.values.reserve(16);
  const int depth = guestDepth_ + static_cast<int>(frames_.size() - 1);
  snapshots.all.push_back({.frames = {static_cast<uint32_t>(snapshots.frames.size())},
                           .cause = &cause,
                           .kind = kind,
                           .generic = generic_,
                           .unwatched = unwatched_,
                           .earlierTries = &cause == retried_ ? earlierTries_ : uint8_t{0},
                           .guestDepth = static_cast<int16_t>(std::clamp(depth, -1000, 1000))});
  for (Frame &frame : std::span(frames_).first(frames_.size() - 1)) {
    if (frame.whileCalling == nullptr)
      frame.whileCalling = describe(frame, frame.block, liveAfterCall(frame, false), true);
    saveFrame(frame, *frame.whileCalling, exit);
  }
  return exit;
}

Exit Builder::exitAt(uint32_t block, const Instruction &cause, ExitKind kind) {
  Exit exit = beginExit(cause, kind);
  saveFrame(top(), *describe(top(), block, top().function->stackmap(block), false), exit);
  return exit;
}

Exit Builder::exitInCall(const Instruction &call, bool withResult) {
  Exit exit = beginExit(call, ExitKind::Final);
  saveFrame(top(), *describe(top(), top().block, liveAfterCall(top(), withResult), true), exit);
  return exit;
}

// Frames inside the innermost handler would be rebuilt only to be unwound, so they are left out.
std::optional<Exit> Builder::exitOnThrow(const Instruction &call) {
  const auto hasHandler = [](const Frame &frame) {
    return frame.function->successors(frame.block).size() > 1;
  };
  const auto unwound = std::find_if(frames_.rbegin(), frames_.rend(), hasHandler).base();
  if (unwound == frames_.begin())
    return std::nullopt;
  std::vector<Frame> all = std::exchange(frames_, {frames_.begin(), unwound});
  Exit exit = exitInCall(call, false);
  frames_ = std::move(all);
  return exit;
}

// A guard that fails at random, and resumes where the trace would have gone on.
void Builder::stress(uint32_t block, const Instruction &cause) {
  if (!options_.stressSeed)
    return;
  static uint64_t random = *options_.stressSeed;
  constexpr uint64_t kMultiplier = 6364136223846793005;
  constexpr uint64_t kOneIn128 = 57;
  Inst access{.op = Op::Load,
              .type = Type::I64,
              .isVolatile = true,
              .a = word(&random),
              .access = {.region = kErrnoRegion}};
  const Ref product = out_.binary(Op::Mul, out_.emit(access), kMultiplier);
  access.op = Op::Store;
  access.type = Type::Void;
  access.b = out_.binary(Op::Add, product, uint64_t{1});
  out_.emit(access);
  out_.guard(out_.compare(Cond::Ne, out_.binary(Op::LShr, access.b, kOneIn128), uint64_t{0}), true,
             [&] { return exitAt(block, cause, ExitKind::Branch); });
}

} // namespace yk
