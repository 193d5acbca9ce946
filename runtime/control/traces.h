// The runtime's lasting objects, and what changes them: installing, discarding and freeing traces.
// Their fields are guarded by RuntimeLock unless they are atomic or never change.
#pragma once

#include "deopt/snapshot.h"
#include "ir/packed.h"
#include "x64/backend.h"
#include "yk.h"

#include <map>
#include <memory>

struct YkMT {
  std::atomic<uint32_t> hotThreshold;
  std::atomic<uint32_t> sideThreshold;
  std::atomic<bool> active;
  std::atomic<bool> isSelfTuning; // Nobody has set a threshold, so the policy may wait longer.
  bool shutDown = false;
};

namespace yk {

struct CompiledTrace;

// A location or an exit on its way to having a trace.
struct Heat {
  enum class State : uint8_t { Counting, Compiling, Compiled, GivenUp };

  std::atomic<uint32_t> countdown = 0;
  std::atomic<State> state = State::Counting;
  uint8_t failures = 0;

  // Counts a recording as failed, which it has unless it is finished: nothing reports a longjmp.
  void beginAttempt(uint32_t threshold);
  // Takes the last attempt back.
  void postpone(uint32_t visits);
  // A finished recording has come to nothing, or a trace has been discarded.
  void startAgain();
};

// A location that has become hot, at one site. Its cell leads to its trace, or out of the traces.
struct Anchor : x64::Cell {
  explicit Anchor(Site at)
      : Cell{x64::leaveCode()}, site(at),
        siteKey(at.function != nullptr ? &at.instruction() : nullptr) {}

  Site site;
  const format::Instruction *siteKey; // The site in one word, for traces to compare.
  Heat heat;
  uint8_t loopRetries = 0;
  std::atomic<bool> jumpsOut = false; // Its trace ends at a call that never returns.
  bool dropped = false;
  std::string name;
  std::shared_ptr<CompiledTrace> trace;
  std::shared_ptr<Anchor> self;         // The location's reference.
  std::atomic<Anchor *> next = nullptr; // The same location at another site.

  // A loop that keeps to another path than its trace's gets a further version: an anchor that only
  // side traces lead to.
  const Anchor *original = this; // Only to compare with: it may have been freed.
  Anchor *nextVersion = nullptr;
  uint8_t version = 0;
};

struct WatchSet {
  std::atomic<bool> valid = true;
  std::vector<std::weak_ptr<CompiledTrace>> traces;
  std::shared_ptr<WatchSet> self; // The watch word's reference.
};

struct ExitState {
  Heat heat;
  std::atomic<uint32_t> taken = 0;
};

struct CompiledTrace : std::enable_shared_from_this<CompiledTrace> {
  uint32_t id = 0;
  ir::PackedTrace ir;
  Snapshots snapshots;
  uint32_t localsMade = 0; // Blocks of locals named so far, in it and its ancestors.
  std::unique_ptr<x64::Code> code;
  std::vector<ExitState> exits;
  std::shared_ptr<Anchor> root;
  std::shared_ptr<Anchor> target; // Where it jumps when it ends.
  std::shared_ptr<Anchor> home;   // The version of the root's loop that its side traces go back to.

  // These two hold while it is not dead.
  CompiledTrace *parent = nullptr;
  ir::ExitId parentExit = ir::ExitId::None;
  uint32_t depth = 0;
  std::vector<std::shared_ptr<CompiledTrace>> sides;
  std::atomic<bool> dead = false;

  // In a root, for its whole tree.
  uint32_t sideTraces = 0;
  std::atomic<uint32_t> wastedExits = 0;

  // In the root of a loop.
  uint64_t path = 0;            // As Route::path.
  uint32_t firstRoundExits = 0; // A guard that has come to fail in every round fails in the first.
  std::map<ir::ExitId, bool> leadsToRut; // For those that have been probed.

  [[nodiscard]] const Snapshot &snapshotOf(ir::ExitId exit) const {
    return snapshots.all[ir.originOf(exit)];
  }
};

// A patched jump can bring a thread into a new trace, unseen by C++. Whatever reads that trace's
// data afterwards calls this first, which orders it after `install`.
extern std::atomic<uint32_t> installations;
inline void seeInstalledTraces() { (void)installations.load(std::memory_order_acquire); }

// All of these need the lock.

// Whether its root, its parent or one of its watches has gone.
bool isStale(const CompiledTrace &trace, std::span<const std::shared_ptr<WatchSet>> watches);
// Makes a trace reachable, unless it is stale.
bool install(const std::shared_ptr<CompiledTrace> &trace,
             std::span<const std::shared_ptr<WatchSet>> watches);
// Makes a trace and its side traces unreachable, and frees them once no stack can return to them.
void discard(CompiledTrace &trace);
void discardAll();
std::shared_ptr<WatchSet> watchSetOf(YkWatch &watch);
void invalidate(YkWatch &watch);

} // namespace yk
