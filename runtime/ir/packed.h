// A finished trace in under half the memory, for as long as its code lives. Exits are taken
// straight from this form, and side traces unpack it.
#pragma once

#include "ir/trace.h"

namespace yk::ir {

class PackedTrace {
public:
  static constexpr size_t kMaxInsts = UINT16_MAX;

  PackedTrace() = default;
  // `trace` has its live values computed, and at most kMaxInsts instructions and exits.
  explicit PackedTrace(const Trace &trace);

  [[nodiscard]] Trace unpack() const;
  [[nodiscard]] uint32_t originOf(ExitId exit) const { return exits_[indexOf(exit)].origin; }
  [[nodiscard]] size_t valueCount(ExitId exit) const { return exits_[indexOf(exit)].values.count; }

  // Takes an exit, given the value of each of its `live` entries, whose bits above their type may
  // be dirty: runs the sunk instructions that it needs and writes a word for each of its `values`.
  void materialise(ExitId exit, std::span<const uint64_t> live, std::span<uint64_t> values) const;

private:
  class Materialiser;
  using Index = uint16_t; // A Ref or an ExitId.

  struct PackedInst {
    Op op;
    Type type : 3;
    Cond cond : 3;
    bool isVolatile : 1;
    bool sunk : 1;
    Index a;
    Index b;
    Index cOrExit;
    Access access;
    bool isWide : 1;  // `imm` is an index into `wide_`.
    int32_t imm : 31; //
  };
  static_assert(sizeof(PackedInst) == 16);

  struct List {
    uint32_t first;
    uint32_t count;
  };
  struct PackedExit {
    List values;
    List stores;
    List live;
    uint32_t origin;
  };

  List add(std::span<const Ref> refs, List previous);
  [[nodiscard]] std::span<const Index> at(List list) const {
    return std::span(lists_).subspan(list.first, list.count);
  }
  [[nodiscard]] int64_t immOf(const PackedInst &inst) const {
    return inst.isWide ? wide_[inst.imm] : inst.imm;
  }
  [[nodiscard]] Inst unpack(const PackedInst &packed) const;

  std::vector<PackedInst> insts_;
  std::vector<int64_t> wide_;
  std::vector<PackedExit> exits_;
  std::vector<Index> lists_;
  Trace rest_; // With no instructions and no exits.
};

} // namespace yk::ir
