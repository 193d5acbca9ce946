#include "record/program.h"

namespace yk {

namespace {

constexpr std::array kKindNames{
    "",           "move",    "offset",  "mark",         "load",
    "store",      "promote", "guess",   "watch",        "is_interpreting",
    "dead",       "fresh",   "comment", "call",         "control_point",
    "jump",       "branch",  "switch",  "label_switch", "return",
    "unreachable"};
static_assert(kKindNames.size() == static_cast<size_t>(format::Kind::Unreachable) + 1);

std::string printInstruction(const Function &function, const format::Instruction &instruction) {
  std::string text = "    ";
  if (instruction.result != format::kNone)
    text += "v" + std::to_string(instruction.result) + " = ";
  text += instruction.kind == format::Kind::Pure
              ? infoOf(instruction.op).text
              : kKindNames[static_cast<size_t>(instruction.kind)];
  for (const format::Operand &operand : function.operands(instruction.operands)) {
    if (operand.kind == format::Operand::Kind::Constant)
      text += " " + std::to_string(signExtend(function.constant(operand), operand.type));
    else
      text += (operand.kind == format::Operand::Kind::Variable ? " v" : " @") +
              std::to_string(operand.index);
  }
  if (instruction.imm != 0)
    text += " imm=" + std::to_string(instruction.imm);
  if (instruction.region != ir::kAnyRegion)
    text += " region=" + std::to_string(instruction.region);
  return text + "  ; " + function.positionOf(instruction) + "\n";
}

} // namespace

std::string print(const Function &function) {
  std::string text = std::string("function ") + function.name() + "\n";
  for (uint32_t block = 0; block < function.ir().blocks.count; ++block) {
    text += "  b" + std::to_string(block) + ": live";
    for (const format::LiveSlot live : function.stackmap(block))
      text += " v" + std::to_string(live.slot);
    text += "; next";
    for (const uint32_t next : function.successors(block))
      text += " b" + std::to_string(next);
    text += "\n";
    for (const format::Instruction &instruction : function.instructions(block))
      text += printInstruction(function, instruction);
  }
  return text;
}

} // namespace yk
