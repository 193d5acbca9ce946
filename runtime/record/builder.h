// Builds a trace by replaying a recording over the twins' IR.
#pragma once

#include "control/options.h"
#include "opt/emitter.h"
#include "record/recording.h"

#include <unordered_map>

namespace yk {

namespace report {
struct Notes;
}

class Builder {
public:
  Builder(const Recording &recording, const Options &options, CompiledTrace &result);

  // Fills in the result's snapshots, and gives its IR, folded but not yet optimised.
  ir::Trace run();
  // Either may come before run: see builder_verify.cpp and builder_report.cpp.
  void addChecks();
  void observe(report::Notes &notes);
  [[nodiscard]] std::span<const Function *const> functions() const { return functions_; }

private:
  class Observer;
  class Verifier;
  using Instruction = format::Instruction;
  using Operands = std::span<const format::Operand>;

  // Most values are constants that fold away, so one enters the trace only when it is needed.
  struct Value {
    ir::Ref ref = ir::Ref::None;
    Provenance provenance{};
    ir::Type constantType = ir::Type::Void; // Void unless it is known to be `bits`.
    uint64_t bits = 0;

    [[nodiscard]] bool isKnown() const { return constantType != ir::Type::Void; }
  };

  struct Frame {
    const Function *function;
    size_t firstVariable;
    uint32_t block = 0;
    bool waiting = false;     // It is the parent's, and has not yet been the innermost.
    uint32_t stackBefore = 0; // `stackUsed_` to go back to when it returns.
    int guestDepthBefore = 0;
    ir::Ref shared = ir::Ref::None;
    const SavedFrame *whileCalling = nullptr; // The same for every exit under one call.
  };

  struct OpaqueCall {
    ir::Type type;
    ir::Ref target;
    ir::Call call;
    std::optional<ir::Exit> onThrow;
  };

  // builder.cpp: the walk.
  static ir::Access accessOf(const Instruction &instruction, Provenance provenance, ir::Type type);
  void startRoot();
  void startSide();
  void runBlock();
  void runInstruction(const Instruction &instruction, Operands operands);
  Value compute(const Instruction &instruction, Operands operands);
  Value offset(const Instruction &instruction, Operands operands);
  Value withConstancy(Value address);
  Value load(const Instruction &instruction, Value address);
  ir::Ref specialise(const Instruction &instruction, ir::Ref value, uint64_t recorded);
  void watch(const Instruction &instruction, ir::Ref address);
  void branch(const Instruction &instruction, Operands operands);
  ir::Ref switchCondition(Operands operands, uint32_t taken, bool hasDefault);
  void controlPoint(const Instruction &instruction, Operands operands);
  void link(const Instruction &instruction, ir::Ref location, uint64_t recorded);
  void leaveAt(uint32_t block, const Instruction &cause, ExitKind kind);
  void end(ir::Op op, ir::Ref cell, std::vector<ir::Ref> outputs);
  std::vector<ir::Ref> liveValues(Site site);

  // builder_calls.cpp: calls and returns.
  void call(const Instruction &instruction, Operands operands);
  Value locate(const Instruction &instruction, Operands arguments);
  void inlineCall(const Instruction &instruction, const Function &callee, Operands arguments);
  OpaqueCall prepareCall(const Instruction &instruction, const CallSummary &summary,
                         const Function *callee, ir::Ref target, Operands arguments);
  void opaqueCall(const Instruction &instruction, const Function *callee, ir::Ref target,
                  Operands arguments);
  ir::Ref emit(OpaqueCall made);
  ir::Effects effectsAt(const CallSummary &summary, Operands arguments);
  void returnFromFrame(Value result);
  const Instruction &popToCaller();
  void goOnAfterCall();
  void resumeFrame(bool afterCall);
  void finishInRuntime(const void *helper, std::string_view name, std::vector<ir::Ref> arguments);
  void finishAtControlPoint(Site site, ir::Ref location);
  void checkValid(const Instruction &call);

  // builder_jumps.cpp: setjmp and longjmp. A catcher is named by its index in `frames_`.
  [[nodiscard]] bool isCatcher(size_t depth) const;
  [[nodiscard]] std::vector<size_t> catchers() const;
  ir::Ref bufferOf(size_t catcher);
  void returnFromSetJump(size_t catcher, Value value);
  [[nodiscard]] bool isAtJump() const;
  std::optional<size_t> takeJump();
  void longJump(const Instruction &instruction, Operands arguments);
  [[nodiscard]] bool canCatchRound(const ir::Call &call) const;
  // `deliver` hands a normal result to the frame that goes on.
  void callUnderCatchers(const Instruction &cause, OpaqueCall made,
                         const std::function<void(ir::Ref)> &deliver);
  ir::Exit exitAfter(const Instruction &cause, const std::function<void()> &move);

  // builder_strings.cpp. The last two say whether they have done away with the call.
  const char *literalAt(const format::Operand &operand);
  bool foldStringLength(const Instruction &call, Operands arguments);
  bool foldEqualStrings(const Instruction &call, Operands arguments);

  // builder_frames.cpp: frames, their memory and their snapshots.
  Frame &pushFrame(const Function &function);
  void popFrame();
  ir::Ref allocate(uint32_t size);
  void allocateLocals();
  void killLocals();
  std::vector<format::LiveSlot> liveAfterCall(const Frame &frame, bool withResult) const;
  const SavedFrame *describe(const Frame &frame, uint32_t block,
                             std::span<const format::LiveSlot> live, bool inCall);
  void saveFrame(const Frame &frame, const SavedFrame &shape, ir::Exit &exit);
  ir::Exit beginExit(const Instruction &cause, ExitKind kind);
  ir::Exit exitAt(uint32_t block, const Instruction &cause, ExitKind kind);
  ir::Exit exitInCall(const Instruction &call, bool withResult);
  std::optional<ir::Exit> exitOnThrow(const Instruction &call);
  void stress(uint32_t block, const Instruction &cause);

  Frame &top() { return frames_.back(); }
  Value &variable(uint32_t index) { return variables_[top().firstVariable + index]; }
  Value valueIn(const Frame &frame, const format::Operand &operand);
  Value valueOf(const format::Operand &operand) { return valueIn(top(), operand); }
  Value known(ir::Type type, uint64_t bits, Provenance provenance = {});
  Value wrap(ir::Ref ref, Provenance provenance = {});
  ir::Ref refOf(const Value &value) {
    return value.ref == ir::Ref::None && value.isKnown()
               ? out_.constant(value.constantType, value.bits)
               : value.ref;
  }
  ir::Ref refOf(const format::Operand &operand) { return refOf(valueOf(operand)); }
  void define(const Instruction &instruction, Value value) {
    if (instruction.result != format::kNone)
      variable(instruction.result) = value;
  }
  ir::Ref word(uint64_t value) { return out_.constant(ir::Type::I64, value); }
  ir::Ref word(const void *value) { return word(reinterpret_cast<uint64_t>(value)); }
  bool isConstant(ir::Ref value) { return out_.trace().isConst(out_.resolve(value)); }
  uint64_t take() { return recording_.log[position_++]; }

  const Recording &recording_;
  const Options &options_;
  CompiledTrace &result_;
  opt::Emitter out_;
  std::function<void(const Instruction &, Operands)> runner_; // Stands in for runInstruction.
  size_t position_ = 0;                                       // In the log.
  size_t jumpsTaken_ = 0;
  bool ended_ = false;
  bool isSupposing_ = false; // The frames are being moved only to describe an exit.

  std::vector<Frame> frames_;
  std::vector<Value> variables_;
  std::vector<const Function *> functions_;    // Kept only for the log.
  std::unordered_map<uint64_t, Value> stable_; // By address: what yk_stable has read.
  SavedFrame shape_{};                         // Scratch for describe.
  uint32_t stackUsed_ = 0;
  int guestDepth_ = 0; // Not counting `frames_`.
  ir::Ref entryCheck_ = ir::Ref::None;

  // The guard that a side trace starts at, until it has been passed.
  const Instruction *retried_ = nullptr;
  uint8_t earlierTries_ = 0;
  bool generic_ = false;   // A promotion has been left out, so what it implied cannot be trusted.
  bool unwatched_ = false; // So has a watch, so nothing is stable.
};

} // namespace yk
