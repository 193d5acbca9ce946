// Logs the path that twins take, and decides what is inlined and where the trace ends.
//
// A thread has one recorder. Each twin that logs holds a ticket for the recording, so a recording
// that a longjmp abandons needs no clean-up: the next one simply takes the recorder over.
#pragma once

#include "control/policy.h"
#include "record/recording.h"

namespace yk {

struct Activation;

class Recorder {
public:
  // These two need the lock.
  void startRoot(YkMT &mt, std::shared_ptr<Anchor> anchor, const YkLocation *location);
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
  struct Passed {
    const YkLocation *location;
    int guestDepth;
  };

  [[nodiscard]] bool owns(const Activation &frame) const;
  void start(YkMT &mt, uint32_t threshold);
  void finish();
  void finishAway();
  void abort(AbortReason reason);
  void outline(Activation &frame);
  void returnTo(int guestDepth);
  [[nodiscard]] bool isLoop() const {
    return !recording_.parent && !recording_.root->site.isWaypoint();
  }
  [[nodiscard]] bool isLong() const {
    return recording_.log.size() * (frugal_ ? policy::kFrugalDivisor : 1) >
           (isLoop() ? policy::kLongLoop : policy::kLongTrace);
  }
  [[nodiscard]] CallStep chooseCall(const Activation &frame, const format::Instruction &call,
                                    const Function *callee);
  [[nodiscard]] bool endsAt(const Activation &frame, Site site, const YkLocation *location,
                            const Anchor *anchor) const;

  Recording recording_;
  uint64_t ticket_ = 0;
  bool active_ = false;
  std::vector<Passed> passed_; // The locations met in guest frames that have not returned.
  bool frugal_ = false;
  uint32_t resumedDepth_ = 0; // Of the last frame that a side trace took over from its parent.
  size_t lastCallEnd_ = 0;    // In the log, of a call that is not inlined.
  int guestDepth_ = 0;
  int lowestGuestDepth_ = 0;
  int returnsOut_ = 0;
  bool justReturnedOut_ = false;
  bool endsSoon_ = false; // At the next location.
  bool generic_ = false;  // At the next control point, location or not.
  bool outlineNextCall_ = false;
  bool strayed_ = false; // It has passed another loop's head.
};

} // namespace yk
