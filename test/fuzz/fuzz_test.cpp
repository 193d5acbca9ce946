// A random trace must give the same exit, values and memory in the evaluator, after each pass, and
// as machine code. YK_FUZZ_SEEDS=FIRST-END chooses the seeds.
#include "fuzz/generate.h"
#include "ir/packed.h"
#include "ir/parse.h"
#include "ir/print.h"
#include "ir/verify.h"
#include "opt/passes.h"
#include "tools/harness.h"

#include <gtest/gtest.h>

#include <cstdlib>

namespace yk::fuzz {
namespace {

using namespace ir;
using opt::Optimisations;

// The first is the memory that guards are tuned to; the others take earlier exits.
constexpr uint64_t kVariants = 3;

struct Setting {
  std::string name;
  Optimisations enabled;
};

std::vector<Setting> settings() {
  std::vector<Setting> all{{"all", Optimisations::all()}, {"none", Optimisations::none()}};
#define YK_WITHOUT(name, text, help)                                                               \
  all.push_back({"all,-" text, Optimisations::all().without(opt::Optimisation::name)});
  YK_OPTIMISATIONS(YK_WITHOUT)
#undef YK_WITHOUT
  return all;
}

void forEachSeed(const std::function<void(uint64_t)> &check) {
  const char *range = std::getenv("YK_FUZZ_SEEDS");
  char *end = nullptr;
  const uint64_t first = std::strtoull(range != nullptr ? range : "0-1500", &end, 10);
  const uint64_t limit = *end == '-' ? std::strtoull(end + 1, nullptr, 10) : first + 1;
  for (uint64_t seed = first; seed < limit && !testing::Test::HasFailure(); ++seed) {
    SCOPED_TRACE("YK_FUZZ_SEEDS=" + std::to_string(seed));
    check(seed);
  }
}

uint64_t evaluatorFrame() {
  alignas(16) static std::array<uint64_t, 128> frame;
  return reinterpret_cast<uint64_t>(frame.data() + frame.size());
}

void resetWorld(uint64_t seed, uint64_t variant = 0) {
  world().reset(seed);
  Random random(seed + variant);
  for (uint64_t changes = variant * variant * 2; changes > 0; --changes) {
    world().bytes[random.below(6)] = randomValue(Type::I64, random);
    world().objects[random.below(2)][random.below(kObjectsPerRegion)].data[random.below(4)] ^= 1;
  }
}

Sample tunedRoot(uint64_t seed) {
  Sample sample = generateRoot(seed);
  tuneGuards(sample, seed, evaluatorFrame(), [&] { resetWorld(seed); });
  return sample;
}

// `trace` is the sample's, optimised or not.
std::string stateAfter(const Sample &sample, const Trace &trace, const Outcome &outcome,
                       uint64_t frameBase) {
  if (outcome.kind == Outcome::Kind::Jump)
    return "jump " + std::to_string(outcome.cell) + "\n" +
           describe(std::span(outcome.values).first(sample.trace.outputs.size()), frameBase,
                    sample.deadAtJump);
  if (outcome.kind != Outcome::Kind::Exit)
    return "no result\n";
  const uint32_t origin = trace[outcome.exit].origin;
  return "exit " + std::to_string(origin) + "\n" +
         describe(outcome.values, frameBase, sample.origins.at(origin).dead);
}

Outcome evaluated(const Trace &trace, std::span<const uint64_t> inputs) {
  return evaluate(trace, inputs, {.frameBase = evaluatorFrame(), .maxIterations = 100});
}

std::string evaluatedState(const Sample &sample, const Trace &trace) {
  return stateAfter(sample, trace, evaluated(trace, sample.inputs), evaluatorFrame());
}

// Enters `root`, expecting to leave from `last`, which was compiled from `sample`.
std::string machineState(harness::Compiled &root, std::span<const uint64_t> inputs,
                         const Sample &sample, const harness::Compiled &last) {
  std::string state;
  const Outcome outcome = root.run(inputs, [&](const Outcome &exit, uint64_t frameBase, void *) {
    state = indexOf(exit.exit) < last.trace().exits.size()
                ? stateAfter(sample, last.trace(), exit, frameBase)
                : "another trace's exit";
  });
  return state.empty() ? stateAfter(sample, last.trace(), outcome, evaluatorFrame()) : state;
}

class Comparison {
public:
  explicit Comparison(uint64_t seed) : seed_(seed), sample_(tunedRoot(seed)) {
    for (uint64_t variant = 0; variant < kVariants; ++variant) {
      resetWorld(seed, variant);
      expected_.push_back(evaluatedState(sample_, sample_.trace));
      EXPECT_NE(expected_.back(), "no result\n");
    }
  }

  [[nodiscard]] const Trace &original() const { return sample_.trace; }

  void checkEvaluated(const Trace &trace, const std::string &stage) const {
    ASSERT_EQ(verify(trace), std::nullopt) << stage << "\n" << print(trace);
    for (uint64_t variant = 0; variant < kVariants; ++variant) {
      resetWorld(seed_, variant);
      ASSERT_EQ(evaluatedState(sample_, trace), expected_[variant]) << print(original()) << "\n"
                                                                    << stage << "\n"
                                                                    << print(trace);
    }
  }

  void checkCompiled(const Trace &trace) const {
    harness::Compiled compiled(trace);
    for (uint64_t variant = 0; variant < kVariants; ++variant) {
      resetWorld(seed_, variant);
      ASSERT_EQ(machineState(compiled, sample_.inputs, sample_, compiled), expected_[variant])
          << print(trace) << compiled.code().disassemble();
    }
  }

private:
  uint64_t seed_;
  Sample sample_;
  std::vector<std::string> expected_;
};

// As the builder makes it: what the parent hands down, then the continuation on the exit's values.
Trace sideTrace(const Trace &parent, ExitId exit, const Trace &continuation,
                Optimisations enabled) {
  opt::Emitter emitter(enabled);
  std::vector<Ref> copies = opt::inherit(emitter, PackedTrace(parent).unpack(), exit);
  for (size_t index = copies.size(); index < continuation.insts.size(); ++index)
    copies.push_back(opt::copyInstruction(emitter, continuation, static_cast<Ref>(index), copies));
  Trace side = std::move(emitter.trace());
  side.comments = continuation.comments;
  opt::optimise(side, enabled);
  return side;
}

// Follows one run from the root through side traces, each linked to the exit that the last took.
void checkSideTraces(uint64_t seed, const Setting &setting) {
  SCOPED_TRACE("--opt=" + setting.name);
  const uint64_t variant = seed % kVariants;
  std::vector<Sample> samples{tunedRoot(seed)};
  const auto evaluateAll = [&](size_t count) {
    resetWorld(seed, variant);
    Outcome outcome{.values = samples[0].inputs};
    for (size_t i = 0; i < count; ++i)
      outcome = evaluated(samples[i].trace, outcome.values);
    return outcome;
  };
  Trace root = samples[0].trace;
  opt::optimise(root, setting.enabled);
  std::vector<std::unique_ptr<harness::Compiled>> chain;
  chain.push_back(std::make_unique<harness::Compiled>(root));

  for (size_t depth = 1;; ++depth) {
    const harness::Compiled &last = *chain.back();
    const Outcome expected = evaluateAll(depth);
    const std::string state =
        stateAfter(samples.back(), samples.back().trace, expected, evaluatorFrame());
    resetWorld(seed, variant);
    ASSERT_EQ(machineState(*chain[0], samples[0].inputs, samples.back(), last), state) << [&] {
      std::string listing;
      for (size_t i = 0; i < depth; ++i)
        listing += "\nbuilt:\n" + print(samples[i].trace) + "optimised:\n" +
                   print(chain[i]->trace()) + chain[i]->code().disassemble();
      return listing;
    }();
    if (expected.kind != Outcome::Kind::Exit || depth == 4)
      return;
    resetWorld(seed, variant);
    const ExitId exit = chain[0]->run(samples[0].inputs).exit;

    const Sample::Origin &origin = samples.back().origins[last.trace()[exit].origin];
    Sample next = generateContinuation(mix(seed + depth), origin);
    tuneGuards(next, seed, evaluatorFrame(), [&] { next.inputs = evaluateAll(depth).values; });
    const Trace side = sideTrace(last.trace(), exit, next.trace, setting.enabled);
    ASSERT_EQ(verify(side), std::nullopt) << print(side);
    samples.push_back(std::move(next));
    chain.push_back(std::make_unique<harness::Compiled>(side, last, exit));
    last.code().link(exit, &chain.back()->code());
  }
}

TEST(RandomTraces, RunAsMachineCodeUnoptimised) {
  forEachSeed([](uint64_t seed) {
    const Comparison comparison(seed);
    comparison.checkEvaluated(comparison.original(), "as generated");
    comparison.checkCompiled(comparison.original());
  });
}

TEST(RandomTraces, KeepTheirMeaningThroughEachPassAndAsMachineCode) {
  forEachSeed([](uint64_t seed) {
    const Comparison comparison(seed);
    for (const Setting &setting : settings()) {
      SCOPED_TRACE("--opt=" + setting.name);
      Trace trace = comparison.original();
      opt::optimise(trace, setting.enabled, [&](std::string_view pass, const Trace &now) {
        if (!HasFailure())
          comparison.checkEvaluated(now, "after " + std::string(pass));
      });
      if (HasFailure())
        return;
      comparison.checkCompiled(trace);
    }
  });
}

TEST(RandomTraces, CarryOnThroughSideTraces) {
  const std::vector<Setting> all = settings();
  forEachSeed([&](uint64_t seed) {
    checkSideTraces(seed, all[0]);
    checkSideTraces(seed, all[1 + seed % (all.size() - 1)]);
  });
}

TEST(RandomTraces, SurviveTheTextForm) {
  forEachSeed([](uint64_t seed) {
    const Comparison comparison(seed);
    Trace trace = comparison.original();
    if (seed % 2 == 0)
      opt::optimise(trace, Optimisations::all());
    const std::string text = print(trace);
    auto parsed = parse(text);
    ASSERT_TRUE(std::holds_alternative<Trace>(parsed)) << std::get<ParseError>(parsed).message;
    computeLiveValues(std::get<Trace>(parsed));
    comparison.checkEvaluated(std::get<Trace>(parsed), "parsed");
  });
}

// The other tests would say little if traces left at their first guard.
TEST(RandomTraces, MostlyRunToTheirEnd) {
  constexpr unsigned kSamples = 200;
  unsigned looped = 0;
  unsigned leftEarly = 0;
  for (uint64_t seed = 0; seed < kSamples; ++seed) {
    const Sample sample = tunedRoot(seed);
    resetWorld(seed);
    const Outcome outcome =
        evaluate(sample.trace, sample.inputs, {.frameBase = evaluatorFrame(), .maxIterations = 1});
    looped += outcome.kind == Outcome::Kind::OutOfIterations ? 1 : 0;
    if (outcome.kind == Outcome::Kind::Exit)
      leftEarly += sample.origins[sample.trace[outcome.exit].origin].mayTune ? 1 : 0;
  }
  EXPECT_GT(looped, kSamples / 3);
  EXPECT_GT(leftEarly, 0U);
  EXPECT_LT(leftEarly, kSamples / 4);
}

} // namespace
} // namespace yk::fuzz
