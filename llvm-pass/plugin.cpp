// The plugin's entry point, and its stages from top to bottom.
#include "control_points.h"
#include "floats.h"
#include "hints.h"
#include "lower.h"
#include "sections.h"
#include "twin.h"

#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Plugins/PassPlugin.h>
#include <llvm/Transforms/IPO/AlwaysInliner.h>
#include <llvm/Transforms/IPO/InferFunctionAttrs.h>

namespace yk::pass {
namespace {

constexpr StringLiteral kDoneMetadata = "yk.done";

FunctionAnalysisManager &functionAnalyses(Module &module, ModuleAnalysisManager &analyses) {
  return analyses.getResult<FunctionAnalysisManagerModuleProxy>(module).getManager();
}

// An always_inline function may not compile by itself. One with a hint must stay a call for now.
void inlineWhatMustBe(Module &module, ModuleAnalysisManager &analyses, bool optimising) {
  SmallVector<Function *> hinted;
  for (Function &function : module)
    if (function.hasFnAttribute(Attribute::AlwaysInline) && declaredFlags(function) != 0) {
      function.removeFnAttr(Attribute::AlwaysInline);
      hinted.push_back(&function);
    }
  analyses.invalidate(module, PreservedAnalyses::none());
  analyses.invalidate(module, AlwaysInlinerPass(optimising).run(module, analyses));
  for (Function *function : hinted)
    function->addFnAttr(Attribute::AlwaysInline);
}

DenseMap<uint32_t, uint32_t> siteBlocksOf(const Body &body) {
  DenseMap<uint32_t, uint32_t> blocks;
  for (const auto &[index, block] : enumerate(body.blocks))
    if (block.steps.front().kind == Kind::ControlPoint)
      blocks[block.steps.front().imm] = index;
  return blocks;
}

void addTwins(Module &module, FunctionAnalysisManager &analyses, Linker &linker) {
  const Drafts drafts(module, analyses);
  const SmallVector<const Draft *> wanted = drafts.wanted();
  if (wanted.empty())
    return;
  Sections sections(module, to_vector_of<const Function *>(map_range(
                                wanted, [](const Draft *draft) { return draft->source; })));
  Thunks thunks;
  for (const auto &[index, draft] : enumerate(wanted)) {
    Function &source = *draft->source;
    Body body = Lowering(*draft, linker, thunks).run();
    assignSlots(body);
    sections.add(body, source.getName(), linker.definitionOf(source), emitTwin(body, source));
    if (draft->hasControlPoint())
      emitControlPoints(source, draft->memory,
                        {sections.descriptor(), static_cast<uint32_t>(index), siteBlocksOf(body)});
  }
  sections.finish();
}

// Runs first, while markers and hints are still as the author wrote them.
struct TwinPass : PassInfoMixin<TwinPass> {
  explicit TwinPass(bool optimising) : optimising_(optimising) {}

  static bool isRequired() { return true; }

  PreservedAnalyses run(Module &module, ModuleAnalysisManager &analyses) const {
    if (module.getNamedMetadata(kDoneMetadata) != nullptr)
      return PreservedAnalyses::all();
    module.getOrInsertNamedMetadata(kDoneMetadata)
        ->addOperand(MDNode::get(module.getContext(), {}));

    readHints(module);
    for_each(module, pinFloatingPoint);
    inlineWhatMustBe(module, analyses, optimising_);
    InferFunctionAttrsPass().run(module, analyses);
    Linker linker(module);
    const Triple &target = module.getTargetTriple();
    if (target.getArch() == Triple::x86_64 && !target.isX32() && target.isOSBinFormatELF())
      addTwins(module, functionAnalyses(module, analyses), linker);
    for_each(module, eraseHints);
    linker.defineCopies();
    return PreservedAnalyses::none();
  }

private:
  bool optimising_;
};

// Runs last, when it is known what the fast versions refer to.
struct WeakenPass : PassInfoMixin<WeakenPass> {
  static bool isRequired() { return true; }

  static PreservedAnalyses run(Module &module, ModuleAnalysisManager & /*analyses*/) {
    const TargetLibraryInfoImpl library(module.getTargetTriple());
    return weakenDeadReferences(module,
                                [&](const Function &function) {
                                  LibFunc unused{};
                                  return library.getLibFunc(function, unused);
                                })
               ? PreservedAnalyses::none()
               : PreservedAnalyses::all();
  }
};

void registerPasses(PassBuilder &builder) {
  builder.registerPipelineStartEPCallback([](ModulePassManager &passes, OptimizationLevel level) {
    passes.addPass(TwinPass(level != OptimizationLevel::O0));
  });
  builder.registerOptimizerLastEPCallback([](ModulePassManager &passes, OptimizationLevel,
                                             ThinOrFullLTOPhase) { passes.addPass(WeakenPass()); });
  // For opt, to show the first stage by itself.
  builder.registerPipelineParsingCallback(
      [](StringRef name, ModulePassManager &passes, ArrayRef<PassBuilder::PipelineElement>) {
        if (name == "yk")
          passes.addPass(TwinPass(true));
        return name == "yk";
      });
}

} // namespace
} // namespace yk::pass

extern "C" llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "yk", LLVM_VERSION_STRING, yk::pass::registerPasses};
}
