// The command line and the prompt.
#include "interpreter.h"
#include "library/library.h"

#include <pthread.h>
#include <readline/history.h>
#include <readline/readline.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>

namespace toy {
namespace {

constexpr const char *kUsage = R"(usage: yk-toy [OPTION]... [FILE | -e CODE] [ARGUMENT]...

Runs a program in the toy language. With no program it starts a prompt, or
runs standard input if that is not a terminal.

  -e CODE      run CODE
  -i           start the prompt even if standard input is not a terminal
  --no-jit     only interpret
  --gc-stress  collect after every allocation, to test the interpreter
  --help       show this text
)";

constexpr int kUsageStatus = 2;

// Enough for the deepest recursion that the value stack allows. Pages come on first use.
constexpr size_t kNativeStackBytes = size_t{kStackSlots} * 4096;

struct Options {
  const char *code = nullptr;
  const char *path = nullptr;
  std::span<char *const> arguments;
  bool isInteractive = isatty(STDIN_FILENO) != 0;
  bool stressesCollector = false;
};

[[noreturn]] void quit(const std::string &problem) {
  writeText("yk-toy: " + problem + "\n", stderr);
  throw Exit{kUsageStatus};
}

Options parseOptions(std::span<char *const> words) {
  Options options;
  size_t next = 1;
  while (next < words.size() && options.code == nullptr && options.path == nullptr) {
    const std::string word = words[next++];
    if (word == "--help" || word == "-h") {
      writeText(kUsage, stdout);
      throw Exit{EXIT_SUCCESS};
    }
    if (word == "--no-jit")
      setenv("YK_JITC", "none", 1);
    else if (word == "--gc-stress")
      options.stressesCollector = true;
    else if (word == "-i")
      options.isInteractive = true;
    else if (word == "-e" && next < words.size())
      options.code = words[next++];
    else if (word == "-e")
      quit("-e needs some code to run");
    else if (word.starts_with('-'))
      quit("unknown option " + word + "; try --help");
    else
      options.path = words[next - 1];
  }
  options.arguments = words.subspan(next);
  return options;
}

void prompt() {
  std::string entry;
  while (char *line = readline(entry.empty() ? "> " : ". ")) {
    if (*line != '\0')
      add_history(line);
    entry.append(line).append("\n");
    std::free(line);
    if (!isIncomplete(entry)) {
      run("<prompt>", entry, true);
      std::fflush(stdout);
      entry.clear();
    }
  }
  run("<prompt>", entry, true);
}

bool runProgram(const Options &options) {
  if (options.code != nullptr)
    return run("<code>", options.code);
  if (options.path == nullptr && options.isInteractive) {
    prompt();
    return true;
  }
  const std::string name = options.path != nullptr ? options.path : "<stdin>";
  const auto text = readFile(options.path != nullptr ? name : "/dev/stdin");
  if (!text)
    quit("cannot read " + name + ": " + std::strerror(errno));
  return run(name, *text);
}

int runCommand(std::span<char *const> words) {
  try {
    const Options options = parseOptions(words);
    vm.jit = yk_mt_new(nullptr);
    startInterpreter(options.arguments, options.stressesCollector);
    const bool succeeded = runProgram(options);
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
      quit("cannot write to standard output");
    return succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
  } catch (const Exit &exit) {
    return exit.status;
  } catch (const std::bad_alloc &) {
    writeText("yk-toy: out of memory\n", stderr);
    return EXIT_FAILURE;
  }
}

struct Command {
  std::span<char *const> words;
  int status = EXIT_FAILURE;
};

void *interpreterThread(void *data) {
  auto *command = static_cast<Command *>(data);
  command->status = runCommand(command->words);
  if (vm.jit != nullptr)
    yk_mt_shutdown(vm.jit);
  return nullptr;
}

} // namespace
} // namespace toy

// A tree walker recurses on the native stack, so it runs on a thread that has a large one.
int main(int argc, char **argv) {
  toy::Command command{{argv, static_cast<size_t>(argc)}};
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, toy::kNativeStackBytes);
  pthread_t thread{};
  if (const int error = pthread_create(&thread, &attributes, toy::interpreterThread, &command))
    std::fprintf(stderr, "yk-toy: cannot make a stack: %s\n", std::strerror(error));
  else
    pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
  return command.status;
}
