// Options and locations.
#include "control/locations.h"
#include "control/runtime.h"

#include <gtest/gtest.h>

namespace yk {
namespace {

using Settings = std::initializer_list<std::pair<const char *, std::string>>;

// Gives the complaint, if there is one.
std::string read(Options &options, Settings settings) {
  for (const auto &[name, value] : settings)
    setenv(name, value.c_str(), 1);
  std::string complaint = readEnvironment(options).value_or("");
  for (const auto &[name, value] : settings)
    unsetenv(name);
  return complaint;
}

TEST(Options, ReadsValuesAndIgnoresEmptyOnes) {
  Options options;
  EXPECT_EQ(read(options, {{"YK_HOT_THRESHOLD", "4294967295"},
                           {"YK_SIDETRACE_THRESHOLD", ""},
                           {"YK_JOBS", "256"},
                           {"YK_JITC", "none"},
                           {"YKD_DISABLE", "peel,sink"},
                           {"YKD_LOG_IR", "-:hir,jit-asm"}}),
            "");
  EXPECT_TRUE(options.hotThreshold == UINT32_MAX && !options.sideThreshold);
  EXPECT_TRUE(options.jobs == 256 && !options.enabled);
  EXPECT_TRUE(options.logTraceIr && options.logMachineCode && !options.logAot);
  using enum opt::Optimisation;
  EXPECT_TRUE(options.optimisations.has(Fold) && !options.optimisations.has(Peel) &&
              !options.optimisations.has(Sink));
}

TEST(Options, NamesABadValue) {
  for (const auto &[name, value] : Settings{{"YK_HOT_THRESHOLD", "4294967296"},
                                            {"YK_HOT_THRESHOLD", "-1"},
                                            {"YK_SIDETRACE_THRESHOLD", "5x"},
                                            {"YK_JOBS", "0"},
                                            {"YK_JOBS", "257"},
                                            {"YK_JITC", "llvm"},
                                            {"YKD_SERIALISE_COMPILATION", "yes"},
                                            {"YKD_DISABLE", "peel,"},
                                            {"YKD_LOG", "5"},
                                            {"YKD_LOG", "/:1"},
                                            {"YKD_LOG_IR", "hir,mir"},
                                            {"YKD_LOG_STATS", "/"}}) {
    Options options;
    const std::string complaint = read(options, {{name, value}});
    EXPECT_TRUE(complaint.starts_with(name + (" is '" + value) + "', but must be ")) << value;
  }
}

TEST(Options, BothLogsMayShareAFileWithAnAwkwardName) {
  std::string path = testing::TempDir() + "yk: journée XXXXXX";
  std::FILE *file = fdopen(mkstemp(path.data()), "r");
  ASSERT_NE(file, nullptr);
  Options options;
  ASSERT_EQ(read(options, {{"YKD_LOG", path + ":3"}, {"YKD_LOG_IR", path + ":hir"}}), "");
  std::remove(path.c_str());
  for (std::FILE *log : {options.log, options.irLog}) {
    std::fputs(log == options.log ? "event " : "ir", log);
    std::fclose(log);
  }
  std::array<char, 16> text{};
  EXPECT_STREQ(std::fgets(text.data(), text.size(), file), "event ir");
  std::fclose(file);
}

class Locations : public testing::Test {
protected:
  ~Locations() override { yk_location_drop(location); }

  // Does what control points do, and gives the number of visits before a recording may start.
  uint32_t visitsUntilHot(uint32_t threshold) {
    yk_mt_hot_threshold_set(mt, threshold);
    for (uint32_t visits = 0;; ++visits)
      if (const Anchor *anchor = countInline(location) ? nullptr : warmUp(location, site, *mt))
        return visits + anchor->heat.countdown;
  }

  YkMT *mt = yk_mt_new(nullptr);
  YkLocation location = yk_location_new();
  const Site site{nullptr, 1};
};

TEST_F(Locations, BecomeHotAtTheThresholdEvenIfItDoesNotFitTheCount) {
  for (const uint32_t threshold : {0U, 1U, 2U, 300U, 65535U, 65536U, UINT32_MAX}) {
    EXPECT_EQ(visitsUntilHot(threshold), threshold);
    yk_location_drop(std::exchange(location, yk_location_new()));
  }
}

TEST_F(Locations, ANullOneStaysNull) {
  location = yk_location_null();
  EXPECT_TRUE(countInline(location));
  yk_location_set_debug_str(&location, "ignored");
  EXPECT_TRUE(yk_location_is_null(location));
}

TEST_F(Locations, KeepAnAnchorForEachSiteThroughCountingAndMoving) {
  yk_location_set_debug_str(&location, "loop");
  visitsUntilHot(2);
  const Site other{nullptr, 2};
  EXPECT_EQ(findAnchor(location, other), nullptr);
  const Anchor *second = warmUp(location, other, *mt);
  EXPECT_EQ(setCount(location, UINT32_MAX), 65535U);
  const YkLocation moved = location;
  EXPECT_EQ(findAnchor(moved, other), second);
  EXPECT_NE(findAnchor(moved, site), second);
  EXPECT_EQ(findAnchor(moved, site)->name + second->name, "looploop");
}

TEST_F(Locations, DroppingReleasesTheAnchor) {
  visitsUntilHot(2);
  const std::shared_ptr<Anchor> anchor = findAnchor(location, site)->self;
  yk_location_drop(std::exchange(location, yk_location_null()));
  EXPECT_TRUE(anchor->dropped && anchor.use_count() == 1);
}

TEST(Heat, DoublesItsWaitAndThenGivesUp) {
  Heat heat;
  for (uint32_t attempt = 0; attempt < policy::kMaxFailures; ++attempt) {
    EXPECT_TRUE(heat.state == Heat::State::Counting);
    heat.beginAttempt(3);
    EXPECT_EQ(heat.countdown.load(), 3U << attempt);
  }
  EXPECT_TRUE(heat.state == Heat::State::GivenUp);
  heat.postpone(1);
  EXPECT_TRUE(heat.state == Heat::State::Counting);
}

TEST(Heat, PostponingLeavesAnotherThreadsTraceAlone) {
  Heat heat;
  heat.beginAttempt(3);
  heat.state = Heat::State::Compiled;
  heat.postpone(1);
  EXPECT_TRUE(heat.state == Heat::State::Compiled);
}

} // namespace
} // namespace yk
