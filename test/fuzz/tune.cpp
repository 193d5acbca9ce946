#include "fuzz/generate.h"
#include "ir/evaluate.h"

namespace yk::fuzz {

using namespace ir;

// A guard that fails is first made to expect what it saw. If it fails again it depends on the
// iteration, and is usually removed.
void tuneGuards(Sample &sample, uint64_t seed, uint64_t frameBase,
                const std::function<void()> &prepare) {
  Random random(seed);
  Trace &trace = sample.trace;
  computeLiveValues(trace);
  Trace probe = trace;
  std::vector<Ref> guards(sample.origins.size());
  for (uint32_t index = 0; index < probe.insts.size(); ++index)
    if (const ExitId id = probe.insts[index].exit; id != ExitId::None) {
      guards[probe[id].origin] = Ref{index};
      const Ref subject = sample.origins[probe[id].origin].subject;
      probe[id].values.assign(subject == Ref::None ? 0 : 1, subject);
    }
  computeLiveValues(probe);

  std::vector<bool> hasFailed(guards.size());
  for (;;) {
    prepare();
    const Outcome outcome = evaluate(probe, sample.inputs, {.frameBase = frameBase});
    if (outcome.kind != Outcome::Kind::Exit)
      return;
    const uint32_t number = probe[outcome.exit].origin;
    const Sample::Origin &origin = sample.origins[number];
    if (!origin.mayTune || random.percent(hasFailed[number] ? 8 : 1))
      return;
    for (Trace *each : {&trace, &probe})
      if (hasFailed[number])
        (*each)[guards[number]] = {};
      else if (origin.subject != Ref::None)
        (*each)[origin.expected].imm = static_cast<int64_t>(outcome.values[0]);
      else
        (*each)[guards[number]].imm ^= 1;
    hasFailed[number] = true;
  }
}

} // namespace yk::fuzz
