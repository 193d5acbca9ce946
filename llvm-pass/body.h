// A function in the form of the IR section, not yet packed. Both the section and the twin are made
// from it, so they cannot disagree.
#pragma once

#include "common.h"

namespace yk::pass {

using format::Kind;
using format::kNone;

struct Operand {
  Scalar type = Scalar::Void;
  uint32_t variable = kNone;
  Constant *symbol = nullptr;
  uint64_t bits = 0; // If it is neither of those.
  bool signExtend = false;
  uint8_t pointsTo = ir::kAnyRegion;

  static Operand constant(Scalar type, uint64_t bits) {
    return {.type = type, .bits = bits & ir::maskOf(type)};
  }
  static Operand address(Constant *symbol) { return {.type = Scalar::I64, .symbol = symbol}; }

  [[nodiscard]] bool isVariable() const { return variable != kNone; }
};

// The fields of the base that index a table are filled in only as it is packed.
struct Step : format::Instruction {
  SmallVector<Operand, 2> inputs;
  const DILocation *location = nullptr;
  const Function *knownCallee = nullptr;
  Function *adapterFunction = nullptr;
  // A Move that gives the number by which the twin's landing pads know this type. No trace runs it.
  Constant *caughtType = nullptr;
};

struct Block {
  std::vector<Step> steps;
  SmallVector<uint32_t, 2> successors;
  uint32_t flags = 0;
  SmallVector<format::LiveSlot> stackmap;
  // After a ControlPoint: the variables of ControlFrame::values.
  std::optional<SmallVector<uint32_t>> handedOver;
  // The twin lands here from a throw, and puts the exception in its locals.
  const LandingPadInst *landingPad = nullptr;
  // Where in the locals that is; or where the exception is that this block's Unreachable resumes.
  uint32_t exceptionOffset = kNone;
};

struct Body {
  std::vector<Block> blocks;
  std::vector<Scalar> variables; // Their types, until assignSlots numbers them afresh.
  SmallVector<Scalar> parameters;
  format::Function summary; // Its flags, result type and sizes.
};

// Gives the variables their final numbers, tidies the blocks, and fills in stackmaps and flags.
void assignSlots(Body &body);

} // namespace yk::pass
