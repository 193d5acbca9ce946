#include "sections.h"

#include "linking.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

namespace yk::pass {
namespace {

constexpr Align kTableAlignment = Align::Constant<8>();

// Before every constructor that a program may have, and after every destructor.
constexpr int kPriority = 0;

// With no padding, the same source always gives the same bytes.
template <class Table> StringRef bytesOf(const Table &table) {
  static_assert(std::has_unique_object_representations_v<typename Table::value_type>);
  return {reinterpret_cast<const char *>(table.data()), table.size() * sizeof(table[0])};
}

template <class Table, class Elements>
format::Range appendTo(Table &table, const Elements &elements) {
  const auto first = static_cast<uint32_t>(table.size());
  append_range(table, elements);
  return {first, static_cast<uint32_t>(table.size() - first)};
}

template <class Indices, class Key, class Table, class Element>
uint32_t intern(Indices &indices, const Key &key, Table &table, const Element &element) {
  const auto [entry, isNew] = indices.try_emplace(key, table.size());
  if (isNew)
    table.push_back(element);
  return entry->second;
}

bool isReadOnly(const Constant *symbol) {
  const auto *global = dyn_cast<GlobalVariable>(getUnderlyingObject(symbol));
  return global != nullptr && global->isConstant() && !global->hasExternalWeakLinkage() &&
         !global->isExternallyInitialized();
}

StructType *descriptorType(LLVMContext &context) {
  Type *pointer = PointerType::getUnqual(context);
  return StructType::get(Type::getInt32Ty(context), pointer, pointer, pointer, pointer);
}

} // namespace

Sections::Sections(Module &module, ArrayRef<const Function *> functions)
    : module_(module),
      descriptor_(new GlobalVariable(module, descriptorType(module.getContext()), false,
                                     GlobalValue::InternalLinkage, nullptr, kModuleSymbol)) {
  for (const auto &[index, function] : enumerate(functions))
    functionIndices_[function] = index;
}

uint32_t Sections::symbolIndex(Constant *symbol) {
  return intern(symbolIndices_, symbol, symbols_, symbol);
}

uint32_t Sections::stringIndex(StringRef text) {
  const auto [entry, isNew] = stringIndices_.try_emplace(text, strings_.size());
  if (isNew)
    strings_.append(text).push_back('\0');
  return entry->second;
}

uint32_t Sections::positionIndex(const DILocation *location) {
  if (location == nullptr || location->getLine() == 0)
    return kNone;
  const format::Position position{stringIndex(location->getFilename()), location->getLine()};
  return intern(positionIndices_, std::pair(position.file, position.line), positions_, position);
}

format::Operand Sections::pack(const Operand &operand) {
  using enum format::Operand::Kind;
  format::Operand packed{Variable, operand.type, operand.signExtend, operand.pointsTo,
                         operand.variable};
  if (operand.symbol != nullptr) {
    packed.kind = isReadOnly(operand.symbol) ? ReadOnlySymbol : Symbol;
    packed.index = symbolIndex(operand.symbol);
  } else if (!operand.isVariable()) {
    packed.kind = Constant;
    packed.index = intern(constantIndices_, operand.bits, constants_, operand.bits);
  }
  return packed;
}

format::Instruction Sections::pack(const Step &step) {
  format::Instruction packed = step;
  packed.position = positionIndex(step.location);
  packed.operands = appendTo(
      operands_, map_range(step.inputs, [&](const Operand &input) { return pack(input); }));
  packed.callee = functionIndices_.lookup_or(step.knownCallee, kNone);
  if (step.adapterFunction != nullptr)
    packed.adapter = symbolIndex(step.adapterFunction);
  return packed;
}

void Sections::add(const Body &body, StringRef name, Constant *address, Constant *twin) {
  format::Function &function = functions_.emplace_back(body.summary);
  function.name = stringIndex(demangle(name));
  function.address = symbolIndex(address);
  function.twin = symbolIndex(twin);
  function.parameters.first = operands_.size();
  for (const Scalar type : body.parameters)
    operands_.push_back(
        {.type = type, .index = format::kFirstParameterSlot + function.parameters.count++});
  function.blocks = {static_cast<uint32_t>(blocks_.size()),
                     static_cast<uint32_t>(body.blocks.size())};
  for (const Block &block : body.blocks)
    blocks_.push_back(
        {appendTo(instructions_,
                  map_range(block.steps, [&](const Step &step) { return pack(step); })),
         appendTo(successors_, block.successors), appendTo(stackmaps_, block.stackmap),
         block.flags});
}

Constant *Sections::defineSection(StringRef name, StringRef bytes) {
  Constant *data = ConstantDataArray::getString(module_.getContext(), bytes, false);
  auto *section = new GlobalVariable(module_, data->getType(), true, GlobalValue::InternalLinkage,
                                     data, name.drop_front());
  section->setSection(name);
  section->setAlignment(kTableAlignment);
  return section;
}

void Sections::finish() {
  std::string ir(sizeof(format::Header), '\0');
  const auto table = [&](const auto &elements) {
    ir.resize(alignTo(ir.size(), kTableAlignment));
    return format::Range{appendTo(ir, bytesOf(elements)).first,
                         static_cast<uint32_t>(elements.size())};
  };
  const std::array header{format::Header{table(functions_), table(blocks_), table(instructions_),
                                         table(operands_), table(successors_), table(constants_),
                                         table(positions_), table(strings_)}};
  copy(bytesOf(header), ir.begin());

  PointerType *pointer = PointerType::getUnqual(module_.getContext());
  Constant *symbols = ConstantArray::get(ArrayType::get(pointer, symbols_.size()), symbols_);
  descriptor_->setInitializer(ConstantStruct::get(
      descriptorType(module_.getContext()),
      {ConstantInt::get(Type::getInt32Ty(module_.getContext()), format::kVersion),
       defineSection(".yk.ir", ir), defineSection(".yk.stackmaps", bytesOf(stackmaps_)),
       new GlobalVariable(module_, symbols->getType(), true, GlobalValue::InternalLinkage, symbols,
                          "yk.symbols"),
       ConstantPointerNull::get(pointer)}));
  callAtLoadAndUnload();
}

void Sections::callAtLoadAndUnload() {
  const auto caller = [&](StringRef runtimeFunction) {
    IRBuilder<> builder(module_.getContext());
    Function *function = Function::createWithDefaultAttr(
        FunctionType::get(builder.getVoidTy(), false), GlobalValue::InternalLinkage, 0,
        "yk." + runtimeFunction, &module_);
    builder.SetInsertPoint(BasicBlock::Create(module_.getContext(), "", function));
    builder.CreateCall(
        module_.getOrInsertFunction(runtimeFunction, builder.getVoidTy(), builder.getPtrTy()),
        descriptor_);
    builder.CreateRetVoid();
    return function;
  };
  appendToGlobalCtors(module_, caller("__yk_register_module"), kPriority);
  appendToGlobalDtors(module_, caller("__yk_unregister_module"), kPriority);
}

} // namespace yk::pass
