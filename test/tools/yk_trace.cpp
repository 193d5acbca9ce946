// Reads a trace as text, and prints, optimises, evaluates, disassembles or runs it.
#include "ir/parse.h"
#include "ir/print.h"
#include "ir/verify.h"
#include "opt/passes.h"
#include "tools/harness.h"

#include <algorithm>
#include <charconv>
#include <cstdio>
#include <dlfcn.h>
#include <fstream>
#include <sstream>
#include <stdexcept>
#include <utility>

namespace {

using namespace yk;

constexpr const char *kUsage = R"(usage: yk-trace [OPTION]... FILE
Reads a trace (- is standard input), verifies it, and by default prints it.

  --opt=LIST       optimise first: all, none, NAME or -NAME, separated by commas
  --side=EXIT      go on with a side trace of that exit, which only leaves again
  --print-passes   print the trace after each pass
  --print          print the trace
  --asm            print its machine code
  --eval[=INPUTS]  run it in the evaluator, on integers or symbols separated by commas
  --run[=INPUTS]   run it as machine code

Symbols: @memory is 4096 zeroed bytes, whose changes are printed after a run; @leave is a cell
that leaves compiled code; any other is looked up in the C library.
)";

constexpr uint32_t kMaxFrameSize = 1 << 20;
std::array<uint64_t, 512> memory;

struct Options {
  std::string file;
  std::optional<opt::Optimisations> optimisations;
  std::optional<std::string> sideExit;
  bool printPasses = false;
  bool print = false;
  bool disassemble = false;
  std::optional<std::vector<uint64_t>> evaluateOn;
  std::optional<std::vector<uint64_t>> runOn;
};

std::optional<uint64_t> resolve(std::string_view name) {
  const void *address = name == "memory"  ? memory.data()
                        : name == "leave" ? &harness::leavingCell()
                                          : dlsym(RTLD_DEFAULT, std::string(name).c_str());
  return address != nullptr ? std::optional(reinterpret_cast<uint64_t>(address)) : std::nullopt;
}

std::vector<std::string> itemsOf(const std::string &list) {
  std::vector<std::string> items;
  std::istringstream stream(list);
  for (std::string item; std::getline(stream, item, ',');)
    items.push_back(item);
  return items;
}

opt::Optimisations optimisationsIn(const std::string &list) {
  auto enabled = opt::Optimisations::none();
  for (const std::string &item : itemsOf(list)) {
    const bool off = item.starts_with('-');
    if (item == "all" || item == "none")
      enabled = item == "all" ? opt::Optimisations::all() : opt::Optimisations::none();
    else if (const auto one = opt::Optimisations::named(item.substr(off ? 1 : 0)))
      enabled = off ? enabled.without(*one) : enabled.with(*one);
    else
      throw std::runtime_error("there is no optimisation '" + item + "'");
  }
  return enabled;
}

std::vector<uint64_t> inputsIn(const std::string &list) {
  std::vector<uint64_t> inputs;
  for (const std::string &item : itemsOf(list)) {
    int64_t number = 0;
    const auto [end, error] = std::from_chars(item.data(), item.data() + item.size(), number);
    const std::optional<uint64_t> symbol =
        item.starts_with('@') ? resolve(item.substr(1)) : std::nullopt;
    if (!symbol && (error != std::errc() || *end != '\0'))
      throw std::runtime_error("'" + item + "' is neither a decimal integer nor a symbol");
    inputs.push_back(symbol.value_or(number));
  }
  return inputs;
}

Options optionsIn(std::span<char *> arguments) {
  Options options;
  for (const std::string argument : arguments) {
    const std::string name = argument.substr(0, argument.find('='));
    const std::string value = argument.substr(std::min(name.size() + 1, argument.size()));
    if (name == "--opt")
      options.optimisations = optimisationsIn(value);
    else if (name == "--side")
      options.sideExit = value;
    else if (argument == "--print-passes")
      options.printPasses = true;
    else if (argument == "--print")
      options.print = true;
    else if (argument == "--asm")
      options.disassemble = true;
    else if (name == "--eval")
      options.evaluateOn = inputsIn(value);
    else if (name == "--run")
      options.runOn = inputsIn(value);
    else if (options.file.empty() && !argument.starts_with("--"))
      options.file = argument;
    else
      throw std::runtime_error("unexpected argument '" + argument + "'; try --help");
  }
  if (options.file.empty())
    throw std::runtime_error("no file was named; try --help");
  options.print |=
      !options.printPasses && !options.disassemble && !options.evaluateOn && !options.runOn;
  return options;
}

std::string contentsOf(const std::string &file) {
  const std::ifstream stream(file == "-" ? "/dev/stdin" : file);
  if (!stream)
    throw std::runtime_error("cannot read " + file);
  std::ostringstream text;
  text << stream.rdbuf();
  return text.str();
}

void check(const ir::Trace &trace, const std::string &stage) {
  if (const std::optional<std::string> problem = ir::verify(trace))
    throw std::runtime_error(stage + ": " + *problem);
}

std::string textOf(uint64_t value, ir::Type type) {
  const uint64_t offset = value - reinterpret_cast<uint64_t>(memory.data());
  if (type == ir::Type::I64 && offset < sizeof memory)
    return "@memory+" + std::to_string(offset);
  return ir::printConstant(value, type);
}

void report(const char *how, const ir::Trace &trace, const ir::Outcome &outcome) {
  using Kind = ir::Outcome::Kind;
  if (outcome.kind == Kind::Undefined || outcome.kind == Kind::OutOfIterations)
    throw std::runtime_error(outcome.kind == Kind::Undefined ? "the trace trapped"
                                                             : "the trace did not end");
  const bool isExit = outcome.kind == Kind::Exit;
  const std::vector<ir::Ref> &refs = isExit ? trace[outcome.exit].values : trace.outputs;
  std::string text = isExit ? "exit " + std::to_string(trace[outcome.exit].origin) + "(" : "jump (";
  for (size_t i = 0; i < refs.size(); ++i)
    text += (i == 0 ? "" : ", ") + textOf(outcome.values[i], trace[refs[i]].type);
  std::printf("%s: %s)\n", how, text.c_str());
  for (size_t i = 0; i < memory.size(); ++i)
    if (memory[i] != 0)
      std::printf("%s: [%zu] = %s\n", how, i * 8, textOf(memory[i], ir::Type::I64).c_str());
  memory.fill(0);
}

void execute(const Options &options, const ir::Trace &trace) {
  const auto inputs = std::ranges::count(trace.insts, ir::Op::Input, &ir::Inst::op);
  for (const auto &given : {options.evaluateOn, options.runOn})
    if (given && std::ssize(*given) != inputs)
      throw std::runtime_error("the trace takes " + std::to_string(inputs) + " inputs");
  if (trace.frameSize > kMaxFrameSize)
    throw std::runtime_error("the frame is larger than " + std::to_string(kMaxFrameSize));
  if (options.evaluateOn) {
    std::vector<std::max_align_t> frame(trace.frameSize / sizeof(std::max_align_t) + 1);
    const auto frameBase = reinterpret_cast<uint64_t>(frame.data() + frame.size());
    report("eval", trace, ir::evaluate(trace, *options.evaluateOn, {.frameBase = frameBase}));
  }
  if (!options.disassemble && !options.runOn)
    return;
  const auto isWord = [](const ir::Inst &inst) { return inst.type == ir::Type::I64; };
  if (std::cmp_greater(inputs, ir::kMaxOutputs) ||
      !std::all_of(trace.insts.begin(), trace.insts.begin() + inputs, isWord))
    throw std::runtime_error("a root trace takes at most 8 inputs, all i64");
  harness::Compiled compiled(trace);
  if (options.disassemble)
    std::fputs(compiled.code().disassemble().c_str(), stdout);
  if (options.runOn)
    report("run", trace, compiled.run(*options.runOn));
}

// A peeled loop has each exit twice. This takes the one in the loop.
ir::Trace sideTraceOf(const ir::Trace &parent, const std::string &origin,
                      opt::Optimisations enabled) {
  const auto owner =
      std::find_if(parent.insts.rbegin(), parent.insts.rend(), [&](const auto &inst) {
        return inst.exit != ir::ExitId::None && std::to_string(parent[inst.exit].origin) == origin;
      });
  if (owner == parent.insts.rend())
    throw std::runtime_error("the trace has no exit '" + origin + "'");
  opt::Emitter emitter(enabled);
  emitter.trace().frameSize = parent.frameSize;
  ir::Exit exit{.values = opt::inherit(emitter, parent, owner->exit)};
  emitter.emit({.op = ir::Op::Exit, .exit = emitter.addExit(std::move(exit))});
  opt::removeDeadCode(emitter.trace());
  ir::computeLiveValues(emitter.trace());
  check(emitter.trace(), "the side trace");
  return std::move(emitter.trace());
}

void process(const Options &options) {
  const std::string text = contentsOf(options.file);
  auto parsed = ir::parse(text, resolve);
  if (const auto *error = std::get_if<ir::ParseError>(&parsed))
    throw std::runtime_error(options.file + ":" + std::to_string(error->line) + ": " +
                             error->message);
  auto &trace = std::get<ir::Trace>(parsed);
  check(trace, options.file);
  ir::computeLiveValues(trace);
  if (options.optimisations) {
    if (std::ranges::any_of(
            trace.insts, [](const ir::Inst &inst) { return inst.sunk || inst.op == ir::Op::Loop; }))
      throw std::runtime_error("the optimiser takes a trace with no loop and nothing sunk");
    opt::optimise(trace, *options.optimisations, [&](std::string_view pass, const ir::Trace &now) {
      if (options.printPasses)
        std::printf("; after %s\n%s", std::string(pass).c_str(), ir::print(now).c_str());
      check(now, "after " + std::string(pass));
    });
  }
  if (options.sideExit)
    trace = sideTraceOf(trace, *options.sideExit,
                        options.optimisations.value_or(opt::Optimisations::none()));
  if (options.print)
    std::fputs(ir::print(trace).c_str(), stdout);
  execute(options, trace);
}

} // namespace

int main(int argc, char **argv) {
  const std::span arguments(argv + 1, argc - 1);
  if (std::ranges::find(arguments, std::string_view("--help")) != arguments.end()) {
    std::fputs(kUsage, stdout);
    return 0;
  }
  try {
    process(optionsIn(arguments));
  } catch (const std::runtime_error &error) {
    std::fflush(stdout);
    std::fprintf(stderr, "yk-trace: %s\n", error.what());
    return 1;
  }
  return 0;
}
