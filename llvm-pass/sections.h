// Packs bodies into the two sections, and has the module register them when it is loaded.
#pragma once

#include "body.h"

#include <map>

namespace yk::pass {

class Sections {
public:
  // `functions` are those that will be added, in order.
  Sections(Module &module, ArrayRef<const Function *> functions);

  [[nodiscard]] Constant *descriptor() const { return descriptor_; }

  void add(const Body &body, StringRef name, Constant *address, Constant *twin);
  void finish();

private:
  format::Instruction pack(const Step &step);
  format::Operand pack(const Operand &operand);
  uint32_t symbolIndex(Constant *symbol);
  uint32_t stringIndex(StringRef text);
  uint32_t positionIndex(const DILocation *location);
  Constant *defineSection(StringRef name, StringRef bytes);
  void callAtLoadAndUnload();

  Module &module_;
  GlobalVariable *descriptor_;
  DenseMap<const Function *, uint32_t> functionIndices_;

  std::vector<format::Function> functions_;
  std::vector<format::Block> blocks_;
  std::vector<format::Instruction> instructions_;
  std::vector<format::Operand> operands_;
  std::vector<uint32_t> successors_;
  std::vector<uint64_t> constants_;
  std::vector<format::Position> positions_;
  std::string strings_;
  std::vector<format::LiveSlot> stackmaps_;
  std::vector<Constant *> symbols_;

  std::map<uint64_t, uint32_t> constantIndices_;
  DenseMap<Constant *, uint32_t> symbolIndices_;
  DenseMap<std::pair<uint32_t, uint32_t>, uint32_t> positionIndices_;
  StringMap<uint32_t> stringIndices_;
};

} // namespace yk::pass
