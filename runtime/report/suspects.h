// Finds, on the stacks of time spent outside traces, the functions that may lack a control point.
#pragma once

#include "record/program.h"
#include "report/sampler.h"

#include <map>
#include <unordered_map>

namespace yk::report {

class Suspects {
public:
  struct Ticks {
    uint64_t entering = 0;
    uint64_t interpreting = 0;
  };
  // A function, and whether it is suspected for its loop or for its recursion.
  using Suspect = std::pair<const Function *, bool>;

  Suspects();
  void blame(const Sample &sample, uint64_t Ticks::*activity);
  [[nodiscard]] const std::map<Suspect, Ticks> &ticks() const { return ticks_; }

private:
  struct Candidate {
    const Function *function;
    bool hasLoop;
    bool isCalledByName = false;
  };

  std::unordered_map<uintptr_t, Candidate> candidates_; // By the address of either version.
  std::map<Suspect, Ticks> ticks_;
};

} // namespace yk::report
