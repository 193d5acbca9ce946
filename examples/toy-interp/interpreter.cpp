#include "interpreter.h"

#include "compiler.h"
#include "library/library.h"
#include "vm/operators.h"
#include "vm/text.h"

#include <cstdio>
#include <list>

namespace toy {
namespace {

constexpr char kPrelude[] =
#include "prelude.inc"
    ;

// Sites and functions point into these.
std::list<Unit> units;

void report(const std::string &text) {
  std::fflush(stdout);
  writeText(text, stderr);
}

// Earlier entries at the prompt may have built a primitive into their nodes. No guest code is
// running now, so if the new program redefines one they can simply be compiled again.
void noteAssignments(const Program &program) {
  bool redefinesPrimitive = false;
  for (const std::string &name : program.assignedGlobals) {
    Global *global = globalNamed(name);
    for (const char *primitive : kOperatorNames)
      redefinesPrimitive |= name == primitive && !global->isAssignedByProgram;
    global->isAssignedByProgram = true;
  }
  if (!redefinesPrimitive)
    return;
  for (Unit &unit : units)
    if (!unit.isLibrary && &unit.program != &program)
      compile(unit);
  yk_invalidate(&definitionsWatch);
}

bool runMain(Unit &unit, bool showsResult) {
  const Site start{&unit.program.source, 0, "<main>", 0, unit.isLibrary};
  Frame frame = vm.stack + 1;
  slot(frame, -1) = fromSite(nullptr);
  try {
    blame(&start, frame);
    noteAssignments(unit.program);
    const Function *main = compile(unit);
    if (!reserveStack(frame + main->frameSize))
      fail({"stack overflow"});
    const Value result = execute(main->body, frame);
    blame(&start, frame);
    if (showsResult && result != Value::Nil)
      writeText(represent(result) + "\n", stdout);
    return true;
  } catch (const Exception &exception) {
    blame(&start, frame);
    report(describe(exception));
    return false;
  }
}

bool runUnit(Source source, bool isLibrary, bool showsResult) {
  Unit &unit =
      units.emplace_back(Unit{.program = {.source = std::move(source)}, .isLibrary = isLibrary});
  try {
    parse(unit.program);
    resolve(unit.program);
  } catch (const SyntaxError &error) {
    report(unit.program.source.diagnostic(error.offset, error.message));
    units.pop_back();
    return false;
  }
  return runMain(unit, showsResult);
}

} // namespace

void startInterpreter(std::span<char *const> arguments, bool stressesCollector) {
  startHeap(stressesCollector);
  defineCoreLibrary();
  defineTextLibrary();
  defineSystemLibrary(arguments);
  runUnit({"<library>", kPrelude}, true, false);
}

bool isIncomplete(std::string_view text) {
  Program program{.source = {"", text}};
  try {
    parse(program);
  } catch (const SyntaxError &error) {
    return error.offset == program.source.text().size();
  }
  return false;
}

bool run(const std::string &name, std::string_view text, bool showsResult) {
  return runUnit({name, text}, false, showsResult);
}

} // namespace toy
