// Who uses each value of a trace, which decides what may be folded into what.
#pragma once

#include "ir/trace.h"

namespace yk::x64 {

class Uses {
public:
  explicit Uses(const ir::Trace &trace);

  // Whether it runs in line whatever becomes of its value.
  [[nodiscard]] bool mustRun(const ir::Inst &inst) const;
  [[nodiscard]] bool isLive(ir::Ref ref) const { return at(ref).live; }
  [[nodiscard]] bool hasOneUse(ir::Ref ref) const { return at(ref).count == 1; }
  [[nodiscard]] bool isOnlyAnAddress(ir::Ref ref) const {
    return at(ref).count == at(ref).asAddress;
  }
  // Whether its users should read it rather than its operands.
  [[nodiscard]] bool staysWhole(ir::Ref ref) const {
    return at(ref).feedsPhi || partnerOf(ref) != ir::Ref::None;
  }
  [[nodiscard]] bool onSameSideOfLoop(ir::Ref a, ir::Ref b) const {
    return (a < loop_) == (b < loop_);
  }
  // Pairs a guard on an overflow test with the arithmetic that it does on the way, and the reverse.
  [[nodiscard]] ir::Ref partnerOf(ir::Ref ref) const { return at(ref).partner; }
  // Whether `load` serves `user` alone, and may wait until then.
  [[nodiscard]] bool canDelay(ir::Ref load, ir::Ref user) const;

private:
  struct Info {
    uint32_t count = 0;
    uint32_t asAddress = 0;
    ir::Ref firstUser = ir::Ref::None;
    ir::Ref partner = ir::Ref::None;
    // Counts of earlier instructions: those that no load may pass, and that no volatile load may.
    uint32_t barriers = 0;
    uint32_t events = 0;
    bool live = false;
    bool feedsPhi = false;
  };

  [[nodiscard]] const Info &at(ir::Ref ref) const { return info_[ir::indexOf(ref)]; }
  Info &at(ir::Ref ref) { return info_[ir::indexOf(ref)]; }
  void countUses();
  void countAddressUses();
  void countBarriers();
  void pairWithArithmetic(ir::Ref guard);

  const ir::Trace &trace_;
  std::vector<Info> info_;
  ir::Ref loop_ = ir::Ref::None;
};

} // namespace yk::x64
