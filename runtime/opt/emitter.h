// Appends instructions to a trace, simplifying each one as it arrives.
//
// Building a trace, copying it and peeling its loop all go through here, so there is one definition
// of folding, of common subexpressions, of what a guard teaches and of load forwarding.
#pragma once

#include "opt/bounds.h"
#include "opt/memory_facts.h"

namespace yk::opt {

class Emitter {
public:
  explicit Emitter(Optimisations enabled);
  Emitter(const Emitter &) = delete;
  Emitter &operator=(const Emitter &) = delete;
  ~Emitter() = default;

  [[nodiscard]] ir::Trace &trace() { return trace_; }
  [[nodiscard]] Optimisations enabled() const { return enabled_; }
  [[nodiscard]] bool has(Optimisation one) const { return enabled_.has(one); }

  // Takes any instruction but a Call or a Guard, and gives its value.
  ir::Ref emit(ir::Inst inst);
  ir::Ref call(ir::Type type, ir::Ref target, ir::Call call, std::optional<ir::Exit> exit);
  // Leaves the trace unless `condition` is `expected`. Calls `makeExit` only if that can happen.
  template <class MakeExit> void guard(ir::Ref condition, bool expected, MakeExit makeExit) {
    if (simplifyGuard(condition, expected))
      appendGuard(condition, expected, makeExit());
  }
  ir::ExitId addExit(ir::Exit exit);

  ir::Ref constant(ir::Type type, uint64_t value);
  ir::Ref input(ir::Type type);
  ir::Ref unary(ir::Op op, ir::Type type, ir::Ref a) {
    return emit({.op = op, .type = type, .a = a});
  }
  ir::Ref binary(ir::Op op, ir::Ref a, ir::Ref b) {
    return emit({.op = op, .type = typeOf(a), .a = a, .b = b});
  }
  ir::Ref binary(ir::Op op, ir::Ref a, uint64_t b) { return binary(op, a, constant(typeOf(a), b)); }
  ir::Ref compare(ir::Cond cond, ir::Ref a, ir::Ref b) {
    return emit({.op = ir::Op::Cmp, .type = ir::Type::I1, .cond = cond, .a = a, .b = b});
  }
  ir::Ref compare(ir::Cond cond, ir::Ref a, uint64_t b) {
    return compare(cond, a, constant(typeOf(a), b));
  }
  ir::Ref offset(ir::Ref a, int64_t by) {
    return by == 0 ? a : binary(ir::Op::Add, a, static_cast<uint64_t>(by));
  }
  // The low bits of `value` as another type, widened with zeros.
  ir::Ref reinterpret(ir::Type type, ir::Ref value);

  // The simplest value that guards have shown to equal `value`.
  ir::Ref resolve(ir::Ref value);
  [[nodiscard]] ir::Type typeOf(ir::Ref value) const { return trace_[value].type; }
  [[nodiscard]] const Bounds &boundsOf(ir::Ref value) const {
    return known_[indexOf(value)].bounds;
  }
  [[nodiscard]] bool hasImpossibleGuard() const { return hasImpossibleGuard_; }

private:
  struct Knowledge {
    Bounds bounds;
    ir::Ref equalTo = ir::Ref::None;
  };

  ir::Ref append(const ir::Inst &inst);
  ir::Ref appendUnique(const ir::Inst &inst);
  ir::Ref &slotFor(const ir::Inst &inst);
  ir::Ref emitPure(ir::Inst inst);
  ir::Ref emitLoad(ir::Inst inst);
  void emitStore(ir::Inst inst);
  void foldAddress(ir::Inst &inst);
  void clobber(const ir::Inst &inst);

  bool simplifyGuard(ir::Ref &condition, bool &expected);
  void appendGuard(ir::Ref condition, bool expected, ir::Exit exit);
  void learnCondition(ir::Ref condition, bool holds);
  void learnBounds(ir::Ref value, Bounds bounds);
  void learnEqual(ir::Ref first, ir::Ref second);

  Optimisations enabled_;
  ir::Trace trace_;
  AliasAnalysis aliases_{trace_, enabled_};
  MemoryFacts memory_{aliases_};
  std::vector<Knowledge> known_; // By Ref.
  std::vector<ir::Ref> unique_;  // An open hash table of pure instructions and constants.
  size_t uniqueCount_ = 0;
  std::vector<ir::Ref> reusableCalls_;
  int64_t inputCount_ = 0;
  bool hasImpossibleGuard_ = false;
};

// A simpler value for a pure instruction whose operands are not all constants, or Ref::None.
ir::Ref fold(Emitter &emitter, const ir::Inst &inst);
ir::Ref foldComparison(Emitter &emitter, const ir::Inst &inst);
ir::Ref lowerDivision(Emitter &emitter, const ir::Inst &inst);

// The comparison that holds when an integer comparison does not.
ir::Inst negateComparison(ir::Inst comparison);

} // namespace yk::opt
