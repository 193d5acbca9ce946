// What memory is known to hold at one point of a trace.
#pragma once

#include "opt/alias.h"

namespace yk::opt {

class MemoryFacts {
public:
  struct Fact {
    Place place;
    ir::Ref value;
    // Only the type rules keep it alive. That settles what a load sees, but memory may have been
    // reused for another type, so it does not make a store needless.
    bool weak = false;
  };

  explicit MemoryFacts(const AliasAnalysis &aliases) : aliases_(aliases) {}

  // A fact that covers `place`.
  [[nodiscard]] const Fact *find(const Place &place) const;
  void add(const Place &place, ir::Ref value);
  // Forgets what a Store, a Call or a Dead may change.
  void clobber(const ir::Trace &trace, const ir::Inst &inst);

  template <class Visit> void forEach(Visit visit) const {
    for (const std::vector<Fact> &facts : byRegion_)
      for (const Fact &fact : facts)
        visit(fact);
  }

private:
  // Keeps compile time linear.
  static constexpr size_t kMaxFactsPerRegion = 128;

  // The lists that may hold something in `regions`.
  [[nodiscard]] ir::Regions listsFor(ir::Regions regions) const { return (regions | 1) & inUse_; }
  template <class Predicate> void forget(ir::Regions regions, Predicate predicate);

  const AliasAnalysis &aliases_;
  std::array<std::vector<Fact>, 64> byRegion_;
  ir::Regions inUse_ = 0;
};

} // namespace yk::opt
