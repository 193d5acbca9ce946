// Logs the path that twins take, and decides what is inlined.
//
// A thread has one recorder. Each twin that logs holds a ticket for the recording, so a recording
// that a longjmp abandons needs no clean-up: the next one simply takes the recorder over.
#pragma once

#include "control/policy.h"
#include "record/route.h"

namespace yk {

class Recorder {
public:
  // These two need the lock.
  void startRoot(YkMT &mt, const std::shared_ptr<Anchor> &anchor, const YkLocation *location);
  void startSide(YkMT &mt, CompiledTrace &parent, ir::ExitId exit);

  [[nodiscard]] bool isActive() const { return active_; }
  [[nodiscard]] uint64_t ticket() const { return ticket_; }
  // Whether `frame` still logs. If not, clears its flags.
  bool isRecording(Activation &frame) const;

  // `frame` starts to log: it has been called, or it is a parent's frame and is now the innermost.
  void attach(Activation &frame, bool resumed);
  void passBlock(Activation &frame, uint32_t block);
  void logValue(uint64_t value) { recording_.log.push_back(value); }
  void watch(YkWatch &watch);
  void comment(const char *text);
  CallStep reachCall(Activation &frame, uint32_t block, uint64_t target, const Function *&callee);
  // Whether the frame goes on being recorded.
  bool reachControlPoint(Activation &frame, Site site, YkLocation *location);
  void reachReturn(Activation &frame);
  // `rest` starts after the setjmp of `catcher`, which has just been called or been jumped to.
  void returnFromSetJump(const Activation &catcher, Activation &rest, bool hasJumped);
  void leaveCatcher(const Activation &catcher);

private:
  [[nodiscard]] bool owns(const Activation &frame) const;
  void start(YkMT &mt, uint32_t threshold, const YkLocation *location);
  void finish();
  void finishAway();
  bool probesOn(const YkLocation *location);
  void abort(AbortReason reason);
  void outline(Activation &frame);
  [[nodiscard]] CallStep chooseCall(const Activation &frame, const format::Instruction &call,
                                    const Function *callee);

  Recording recording_;
  uint64_t ticket_ = 0;
  bool active_ = false;
  Route route_;
  uint32_t resumedDepth_ = 0; // Of the last frame that a side trace took over from its parent.
  size_t lastCallEnd_ = 0;    // In the log, of a call that is not inlined.
  bool outlineNextCall_ = false;
  uint32_t roundsProbed_ = 0;
};

} // namespace yk
