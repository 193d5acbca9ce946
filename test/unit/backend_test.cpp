// What random traces do not reach: patching, unwinding, signals, fork and the life of code memory.
#include "tools/harness.h"
#include "unit/trace_text.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <csignal>
#include <fstream>
#include <sys/wait.h>
#include <thread>
#include <unwind.h>

namespace yk::x64 {
namespace {

using harness::Compiled;
using ir::ExitId;
using Words = std::vector<uint64_t>;

template <class Function> Symbols calling(Function *function) {
  return {{"callee", reinterpret_cast<const void *>(function)}};
}

// `count` values that are computed from %x, then `middle`, where $ stands for a list of them all.
std::string withLiveValues(int count, std::string middle) {
  std::string text = "%x: i64 = input\n";
  std::string list;
  for (int i = 0; i < count; ++i) {
    text += "%v" + std::to_string(i) + ": i64 = add %x, " + std::to_string(i) + "\n";
    list += (i == 0 ? "%v" : ", %v") + std::to_string(i);
  }
  while (middle.find('$') != std::string::npos)
    middle.replace(middle.find('$'), 1, list);
  return text + middle;
}

Words counting(uint64_t first, int count) {
  Words words(count);
  std::ranges::generate(words, [&] { return first++; });
  return words;
}

TEST(Entry, JumpsThroughCellsAndReturnsTheOneThatLeft) {
  Cell next{leaveCode()};
  Compiled first(traceFrom("%x: i64 = input\njump @next (5, %x)", {{"next", &next}}));
  Compiled second(traceFrom("%a: i64 = input\n%b: i64 = input\nexit 0(%b, %a)"));
  const ir::Outcome left = first.run(Words{9});
  EXPECT_EQ(left.cell, reinterpret_cast<uint64_t>(&next));
  EXPECT_EQ(Words(left.values.begin(), left.values.begin() + 2), (Words{5, 9}));
  next.code = second.code().entry();
  EXPECT_EQ(first.run(Words{9}).values, (Words{9, 5}));
}

TEST(Patching, LinksAndUnlinksBothJumpsOfAFloatGuard) {
  Compiled parent(traceFrom(R"(
    %x: i64 = input
    %f: f64 = bitcast %x
    %zero: i1 = cmp eq %f, 0.0
    guard %zero, 1 exit 0(%f)
    exit 1())"));
  const Compiled side(traceFrom("%f: f64 = input\nexit 0(%f, 1)"), parent, ExitId{0});
  for (const uint64_t bits : {0x3ff0000000000000, 0x7ff8000000000000}) {
    parent.code().link(ExitId{0}, &side.code());
    EXPECT_EQ(parent.run(Words{bits}).values, (Words{bits, 1}));
    parent.code().link(ExitId{0}, nullptr);
    EXPECT_EQ(parent.run(Words{bits}).values, (Words{bits}));
  }
}

TEST(Patching, IsSafeWhileAnotherThreadRunsTheLoop) {
  std::atomic<uint64_t> visits = 0;
  Compiled root(traceFrom(R"(
    %x: i64 = input
    check_valid exit 0(7)
    %stop: i1 = cmp eq %x, 0
    guard %stop, 1 exit 1(%x)
    trap)"));
  const auto sideText = "%x: i64 = input\nstore volatile [@visits], SIDE\njump @root (%x)";
  std::vector<std::unique_ptr<Compiled>> sides;
  for (const char *number : {"1", "2"}) {
    std::string text = sideText;
    text.replace(text.find("SIDE"), 4, number);
    sides.push_back(std::make_unique<Compiled>(
        traceFrom(text, {{"visits", &visits}, {"root", &root.cell()}}), root, ExitId{1}));
  }
  root.code().link(ExitId{1}, &sides[0]->code());
  Words result;
  std::thread runner([&] { result = root.run(Words{1}).values; });
  for (uint64_t round = 0; round < 20; ++round) {
    for (uint64_t flips = 0; flips <= 1000 + round; ++flips)
      root.code().link(ExitId{1}, &sides[flips % 2]->code());
    while (visits != 1 + round % 2)
      std::this_thread::yield();
  }
  root.code().invalidate();
  runner.join();
  EXPECT_EQ(result, Words{7});
}

void throwNumber() { throw 42; }

TEST(Unwinding, ACallWithNoExitLetsAnExceptionPass) {
  Compiled trace(
      traceFrom(withLiveValues(20, "call @callee() {required}\nexit 0($)"), calling(throwNumber)));
  EXPECT_THROW(trace.run(Words{1}), int);
}

TEST(Unwinding, ACallsExitGetsTheExceptionAndItsValues) {
  Compiled trace(traceFrom(withLiveValues(20, "call @callee() {required} exit 0($)\nexit 1()"),
                           calling(throwNumber)));
  Words seen;
  const auto rethrow = [&](const ir::Outcome &outcome, uint64_t, void *exception) {
    seen = outcome.values;
    _Unwind_Resume_or_Rethrow(static_cast<_Unwind_Exception *>(exception));
  };
  EXPECT_THROW(trace.run(Words{100}, rethrow), int);
  EXPECT_EQ(seen, counting(100, 20));
}

void exitThread() { pthread_exit(nullptr); }

TEST(Unwinding, AThreadsExitTakesTheExitAndCarriesOn) {
  Compiled trace(traceFrom(withLiveValues(8, "call @callee() {required} exit 0($)\nexit 1()"),
                           calling(exitThread)));
  Words seen;
  bool returned = false;
  bool cleanedUp = false;
  std::thread([&] {
    const std::shared_ptr<bool> cleanUp(&cleanedUp, [](bool *flag) { *flag = true; });
    trace.run(Words{3}, [&](const ir::Outcome &outcome, uint64_t, void *exception) {
      seen = outcome.values;
      _Unwind_Resume_or_Rethrow(static_cast<_Unwind_Exception *>(exception));
    });
    returned = true;
  }).join();
  EXPECT_EQ(seen, counting(3, 8));
  EXPECT_FALSE(returned);
  EXPECT_TRUE(cleanedUp);
}

uint64_t countFrames() {
  uint64_t frames = 0;
  _Unwind_Backtrace(
      [](_Unwind_Context *, void *count) {
        ++*static_cast<uint64_t *>(count);
        return _URC_NO_REASON;
      },
      &frames);
  return frames;
}

TEST(Unwinding, BacktracesPassThrough) {
  Compiled trace(traceFrom("%n: i64 = call @callee()\nexit 0(%n)", calling(countFrames)));
  EXPECT_GT(trace.run({}).values[0], countFrames());
}

std::atomic<uint64_t> signals = 0;

TEST(Frame, SignalsLeaveSlotsAlone) {
  struct sigaction action{};
  action.sa_handler = [](int) { ++signals; };
  struct sigaction previous{};
  ASSERT_EQ(sigaction(SIGUSR1, &action, &previous), 0);
  std::atomic<uint64_t> started = 0;
  Compiled trace(traceFrom(
      withLiveValues(200, "store volatile [@started], 1\nloop\ncheck_valid exit 0($)\nrepeat"),
      {{"started", &started}}));
  Words result;
  std::thread runner([&] { result = trace.run(Words{1000}).values; });
  while (started == 0)
    std::this_thread::yield();
  signals = 0;
  pthread_kill(runner.native_handle(), SIGUSR1);
  while (signals == 0)
    std::this_thread::yield();
  trace.code().invalidate();
  runner.join();
  sigaction(SIGUSR1, &previous, nullptr);
  EXPECT_EQ(result, counting(1000, 200));
}

TEST(Frame, SlotsAreReused) {
  std::string text = "%p: i64 = input\n";
  for (int i = 0; i < 100; ++i) {
    const std::string name = "%f" + std::to_string(i);
    text += name + ": f64 = load [%p]\ncall @callee() {required}\n";
    text += "store [%p + 8], " + name + "\n";
  }
  const Compiled trace(traceFrom(text + "exit 0()", calling(countFrames)));
  EXPECT_EQ(trace.code().frameSize(), kEntryFrameSize + 16);
}

TEST(Frame, ABackEdgeRotatesMoreValuesThanThereAreRegisters) {
  constexpr int kCount = 40;
  std::string loop = "loop\n%left: i64 = phi 3, %fewer\n";
  std::string list;
  for (int i = 0; i < kCount; ++i) {
    loop += "%p" + std::to_string(i) + ": i64 = phi %v" + std::to_string(i) + ", %p" +
            std::to_string((i + 1) % kCount) + "\n";
    list += (i == 0 ? "%p" : ", %p") + std::to_string(i);
  }
  loop += "%done: i1 = cmp eq %left, 0\nguard %done, 0 exit 0(" + list + ")\n";
  Compiled trace(traceFrom(withLiveValues(kCount, loop + "%fewer: i64 = sub %left, 1\nrepeat")));
  Words expected = counting(10, kCount);
  std::ranges::rotate(expected, expected.begin() + 3);
  EXPECT_EQ(trace.run(Words{10}).values, expected);
}

TEST(CodeMemory, IsReclaimedAndReused) {
  const size_t before = codeBytes();
  const void *entry = nullptr;
  {
    const Compiled trace(traceFrom("exit 0()"));
    entry = trace.code().entry();
    EXPECT_GE(codeBytes(), before + trace.code().bytes().size());
  }
  EXPECT_EQ(codeBytes(), before);
  EXPECT_EQ(Compiled(traceFrom("exit 1()")).code().entry(), entry);
}

TEST(CodeMemory, IsNeverWritableAndExecutable) {
  const Compiled trace(traceFrom("exit 0()"));
  std::ifstream maps("/proc/self/maps");
  int executableAndShared = 0;
  for (std::string line; std::getline(maps, line);) {
    EXPECT_EQ(line.find(" rwx"), std::string::npos) << line;
    executableAndShared += line.find(" r-xs ") != std::string::npos ? 1 : 0;
  }
  EXPECT_EQ(executableAndShared, 1);
}

uint64_t forkUnderTrace() {
  prepareFork();
  const pid_t child = fork();
  child == 0 ? afterForkInChild() : afterForkInParent();
  return child;
}

TEST(CodeMemory, IsNotSharedWithAForkedChild) {
  Compiled checked(traceFrom("check_valid exit 0(1)\nexit 1(0)"));
  Compiled forking(traceFrom("%pid: i64 = call @callee()\nexit 0(%pid)", calling(forkUnderTrace)));
  const auto child = static_cast<pid_t>(forking.run({}).values[0]);
  if (child == 0) {
    checked.code().invalidate();
    Compiled fresh(traceFrom("exit 0(40)"));
    _exit(static_cast<int>(checked.run({}).values[0] + fresh.run({}).values[0]));
  }
  int status = 0;
  ASSERT_EQ(waitpid(child, &status, 0), child);
  EXPECT_EQ(WEXITSTATUS(status), 41);
  EXPECT_EQ(checked.run({}).values, Words{0});
}

} // namespace
} // namespace yk::x64
