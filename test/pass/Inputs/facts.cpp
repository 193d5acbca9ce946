// Loads a shared library that yk-cc built, in the runtime's place, and prints what the plugin
// claims about each function: flags, regions, type classes, call effects and live values.
#include "format/protocol.h"

#include <dlfcn.h>

#include <iostream>
#include <ranges>
#include <span>
#include <string>

namespace {

using namespace yk;
using namespace yk::format;

std::string_view word(std::string_view words, size_t index) {
  const auto found = *std::ranges::next((words | std::views::split(' ')).begin(), index);
  return {found.begin(), found.end()};
}

template <class Enum> std::string named(std::string_view words, Enum value) {
  return " " + std::string(word(words, static_cast<size_t>(value)));
}

std::string bits(std::string_view words, uint32_t flags) {
  std::string text;
  for (unsigned bit = 0; flags >> bit != 0; ++bit)
    if ((flags >> bit & 1) != 0)
      text += named(words, bit);
  return text;
}

std::string typeName(ir::Type type) { return named("void i1 i8 i16 i32 i64 f32 f64", type); }

std::string origin(uint8_t pointsTo) {
  if (pointsTo >= kPointsToParameter)
    return ">parameter" + std::to_string(pointsTo - kPointsToParameter);
  if (pointsTo == kPointsToLocal)
    return ">local";
  return pointsTo == ir::kAnyRegion ? "" : ">region" + std::to_string(pointsTo);
}

class Printer {
public:
  explicit Printer(const Module &module) : module_(module), header_(*module.ir) {}

  void print() const {
    for (const Function &function : table<Function>(header_.functions)) {
      std::cout << "function " << nameOf(function) << " (";
      for (const Operand &parameter : part<Operand>(header_.operands, function.parameters))
        std::cout << typeName(parameter.type);
      std::cout << " )" << typeName(function.resultType)
                << bits("unroll outline idempotent allocator control_point needs_fast_frame tail",
                        function.flags)
                << " locals=" << function.localsSize << " shared=" << function.sharedSize << "\n";
      const auto blocks = part<Block>(header_.blocks, function.blocks);
      for (const Block &block : blocks)
        print(block, blocks);
    }
    std::cout << "end\n";
  }

private:
  template <class Element> [[nodiscard]] std::span<const Element> table(Range range) const {
    return {
        reinterpret_cast<const Element *>(reinterpret_cast<const char *>(&header_) + range.first),
        range.count};
  }

  template <class Element>
  [[nodiscard]] std::span<const Element> part(Range whole, Range range) const {
    return table<Element>(whole).subspan(range.first, range.count);
  }

  [[nodiscard]] const char *text(uint32_t offset) const {
    return &table<char>(header_.strings)[offset];
  }

  [[nodiscard]] const char *nameOf(const Function &function) const { return text(function.name); }

  void print(const Block &block, std::span<const Block> blocks) const {
    if (block.flags != 0)
      std::cout << " block" << bits("logged back_edge cannot_return landing_pad", block.flags)
                << "\n";
    const auto successors = part<uint32_t>(header_.successors, block.successors);
    for (const Instruction &step : part<Instruction>(header_.instructions, block.instructions)) {
      std::cout << " " << describe(step);
      if (step.kind == Kind::Call && successors.size() > 1)
        std::cout << " catches";
      if (step.kind == Kind::ControlPoint) {
        const Range live = blocks[successors[0]].stackmap;
        std::cout << " live(";
        for (const LiveSlot slot : std::span(module_.stackmaps + live.first, live.count))
          std::cout << typeName(slot.type);
        std::cout << " )";
      }
      if (step.position != kNone)
        std::cout << " ; " << table<Position>(header_.positions)[step.position].line;
      std::cout << "\n";
    }
  }

  [[nodiscard]] std::string describe(const Instruction &step) const {
    std::string line =
        step.kind == Kind::Pure
            ? " " + std::string(infoOf(step.op).text)
            : named(
                  "pure move offset mark load store promote guess watch is_interpreting dead fresh "
                  "comment call site jump branch switch label_switch return unreachable",
                  step.kind);
    line += typeName(step.type) + " (";
    for (const Operand &operand : part<Operand>(header_.operands, step.operands))
      line +=
          (operand.kind == Operand::Kind::ReadOnlySymbol ? " constant" : typeName(operand.type)) +
          origin(operand.pointsTo);
    line += " )";
    if (step.kind == Kind::Mark)
      line += " region=" + std::to_string(step.region) + " size=" + std::to_string(step.imm);
    if (step.kind == Kind::Load || step.kind == Kind::Store)
      line += named("any short int long float double pointer vtable", step.typeClass) +
              bits("volatile stable", step.flags);
    if (step.kind == Kind::ControlPoint)
      line += bits("waypoint hand_back", step.flags);
    if (step.kind == Kind::Call)
      line += bits("variadic tail outlined allocator new never_returns always_returns "
                   "reads_arguments reads_nothing writes_arguments writes_nothing errno hidden",
                   step.flags);
    if (step.adapter != kNone)
      line += " adapted";
    if (step.callee != kNone)
      line += std::string(" to ") + nameOf(table<Function>(header_.functions)[step.callee]);
    return line;
  }

  const Module &module_;
  const Header &header_;
};

} // namespace

void __yk_register_module(Module *module) { Printer(*module).print(); }
void __yk_unregister_module(Module * /*module*/) {}

int main(int argc, char **argv) {
  if (argc == 2 && dlopen(argv[1], RTLD_LAZY) != nullptr)
    return 0;
  std::cerr << (argc == 2 ? dlerror() : "usage: yk-pass-facts LIBRARY") << "\n";
  return 1;
}
