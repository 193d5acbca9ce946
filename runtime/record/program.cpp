// Loading a module only links it into a list. Its tables are opened, and its functions indexed by
// address, when something is first recorded.
#include "record/program.h"

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <mutex>
#include <sys/auxv.h>
#include <unordered_map>
#include <utility>

namespace yk {

namespace {

struct Registry {
  std::mutex mutex;
  std::vector<format::Module *> modules;
  size_t indexed = 0; // How many of `modules` are in `byAddress`.
  std::unordered_map<uint64_t, std::pair<const Unit *, const Function *>> byAddress;
  bool complained = false;
};

// Modules come and go in constructors and destructors, so it is never destroyed.
Registry &registry() {
  static auto *const instance = new Registry;
  return *instance;
}

template <class Element> const Element *table(const format::Module &module, format::Range range) {
  return reinterpret_cast<const Element *>(reinterpret_cast<const char *>(module.ir) + range.first);
}

Unit *unitOf(format::Module &module) {
  if (module.runtimeData == nullptr)
    std::atomic_ref(module.runtimeData).store(new Unit(module), std::memory_order_release);
  return static_cast<Unit *>(module.runtimeData);
}

const Function *findByAddress(uint64_t address) {
  Registry &all = registry();
  const std::scoped_lock lock(all.mutex);
  for (; all.indexed < all.modules.size(); ++all.indexed) {
    const Unit *unit = unitOf(*all.modules[all.indexed]);
    for (const Function &function : unit->functions)
      all.byAddress.try_emplace(reinterpret_cast<uint64_t>(function.address()), unit, &function);
  }
  const auto found = all.byAddress.find(address);
  if (address == 0 || found == all.byAddress.end())
    return nullptr;
  found->second.first->reached = true;
  return found->second.second;
}

} // namespace

Unit::Unit(const format::Module &module)
    : blocks(table<format::Block>(module, module.ir->blocks)),
      instructions(table<format::Instruction>(module, module.ir->instructions)),
      operands(table<format::Operand>(module, module.ir->operands)),
      successors(table<uint32_t>(module, module.ir->successors)),
      constants(table<uint64_t>(module, module.ir->constants)),
      positions(table<format::Position>(module, module.ir->positions)),
      strings(table<char>(module, module.ir->strings)), stackmaps(module.stackmaps),
      symbols(module.symbols) {
  const format::Range range = module.ir->functions;
  functions.reserve(range.count);
  for (const auto &function : std::span(table<format::Function>(module, range), range.count))
    functions.emplace_back(*this, function);
}

Function::Function(const Unit &unit, const format::Function &ir)
    : unit_(&unit), ir_(&ir), blocks_(unit.blocks + ir.blocks.first),
      twin_(reinterpret_cast<format::Twin>(const_cast<void *>(unit.symbols[ir.twin]))) {}

const char *Function::name() const { return unit_->strings + ir_->name; }
const void *Function::address() const { return symbol(ir_->address); }

const Function *Function::calleeOf(const format::Instruction &call, uint64_t target) const {
  return call.callee == format::kNone ? findByAddress(target) : &unit_->functions[call.callee];
}

std::string Function::positionOf(const format::Instruction &instruction) const {
  if (instruction.position == format::kNone)
    return name();
  const format::Position position = unit_->positions[instruction.position];
  return unit_->strings + position.file + (":" + std::to_string(position.line));
}

namespace program {

void add(format::Module &module) {
  Registry &all = registry();
  const std::scoped_lock lock(all.mutex);
  if (module.version == format::kVersion)
    all.modules.push_back(&module);
  else if (!std::exchange(all.complained, true))
    std::fprintf(stderr,
                 "yk: code built for IR version %u runs without the JIT, which reads version %u; "
                 "rebuild it with this yk-cc\n",
                 module.version, format::kVersion);
}

const Unit *open(format::Module &module) {
  if (module.version != format::kVersion)
    return nullptr;
  const std::scoped_lock lock(registry().mutex);
  const Unit *unit = unitOf(module);
  unit->reached = true;
  return unit;
}

bool isReached(const format::Module &module) {
  const std::scoped_lock lock(registry().mutex);
  return module.version == format::kVersion && module.runtimeData != nullptr &&
         static_cast<const Unit *>(module.runtimeData)->reached;
}

void remove(format::Module &module) {
  Registry &all = registry();
  const std::scoped_lock lock(all.mutex);
  if (std::erase(all.modules, &module) == 0)
    return;
  all.byAddress.clear();
  all.indexed = 0;
  delete static_cast<Unit *>(std::exchange(module.runtimeData, nullptr));
}

std::vector<const Function *> allFunctions() {
  const std::scoped_lock lock(registry().mutex);
  std::vector<const Function *> functions;
  for (format::Module *module : registry().modules)
    for (const Function &function : unitOf(*module)->functions)
      functions.push_back(&function);
  return functions;
}

bool isConstantData(uint64_t address) {
  static const std::span segments(reinterpret_cast<const Elf64_Phdr *>(getauxval(AT_PHDR)),
                                  getauxval(AT_PHNUM));
  const auto own = std::ranges::find(segments, PT_PHDR, &Elf64_Phdr::p_type);
  if (own == segments.end())
    return false;
  const uint64_t linked = address - reinterpret_cast<uint64_t>(segments.data()) + own->p_vaddr;
  return std::ranges::any_of(segments, [&](const Elf64_Phdr &segment) {
    return segment.p_type == PT_LOAD && segment.p_flags == PF_R && linked >= segment.p_vaddr &&
           linked - segment.p_vaddr < segment.p_filesz;
  });
}

void lockForFork() { registry().mutex.lock(); }
void unlockAfterFork() { registry().mutex.unlock(); }

} // namespace program

} // namespace yk
