// Output, files, arguments and clocks.
#include "library/library.h"

#include "vm/text.h"

#include <array>
#include <cerrno>
#include <cstring>
#include <ctime>
#include <memory>

namespace toy {
namespace {

constexpr size_t kMaxFileBytes = size_t{1} << 30;

struct FileCloser {
  void operator()(std::FILE *file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, FileCloser>;

std::string joinArguments(Frame frame, int count, std::string_view separator) {
  std::string text;
  for (int i = 1; i <= count; ++i)
    text.append(i == 1 ? "" : separator).append(display(slot(frame, i)));
  return text;
}

Value print(Frame frame, int count) {
  writeText(joinArguments(frame, count, " ") + "\n", stdout);
  return Value::Nil;
}

Value printError(Frame frame, int count) {
  std::fflush(stdout);
  writeText(joinArguments(frame, count, " ") + "\n", stderr);
  return Value::Nil;
}

Value write(Frame frame, int count) {
  writeText(joinArguments(frame, count, ""), stdout);
  return Value::Nil;
}

Value readLine(Frame /*frame*/, int /*count*/) {
  std::fflush(stdout);
  std::string line;
  int c = 0;
  while ((c = std::getchar()) != EOF && c != '\n') {
    line += static_cast<char>(c);
    checkTextSize(line);
  }
  if (c == EOF && line.empty())
    return Value::Nil;
  if (line.ends_with('\r'))
    line.pop_back();
  return newString(line);
}

std::string pathArgument(Frame frame) {
  const std::string_view path = stringArgument(frame, 1);
  if (path.find('\0') != std::string_view::npos)
    fail({"a path cannot hold a zero byte"});
  return std::string(path);
}

Value readWholeFile(Frame frame, int /*count*/) {
  const std::string path = pathArgument(frame);
  const std::optional<std::string> content = readFile(path);
  if (!content)
    fail({"cannot read ", path, ": ", std::strerror(errno)});
  return newString(*content);
}

Value writeWholeFile(Frame frame, int /*count*/) {
  const std::string path = pathArgument(frame);
  const std::string_view data = dataArgument(frame, 2);
  const File file(std::fopen(path.c_str(), "wb"));
  if (!file || std::fwrite(data.data(), 1, data.size(), file.get()) != data.size() ||
      std::fflush(file.get()) != 0)
    fail({"cannot write ", path, ": ", std::strerror(errno)});
  return Value::Nil;
}

template <clockid_t kClock> Value seconds(Frame /*frame*/, int /*count*/) {
  timespec now{};
  clock_gettime(kClock, &now);
  return fromFloat(static_cast<double>(now.tv_sec) + (static_cast<double>(now.tv_nsec) / 1e9));
}

Value collections(Frame /*frame*/, int /*count*/) { return fromInt(collectionCount()); }

Value exit(Frame frame, int count) {
  throw Exit{count == 0 ? 0 : static_cast<int>(countArgument(frame, 1, UINT8_MAX))};
}

} // namespace

void writeText(std::string_view text, std::FILE *file) {
  std::fwrite(text.data(), 1, text.size(), file);
}

std::optional<std::string> readFile(const std::string &path) {
  const File file(std::fopen(path.c_str(), "rb"));
  if (!file)
    return std::nullopt;
  std::string content;
  std::array<char, BUFSIZ> buffer;
  while (std::feof(file.get()) == 0) {
    content.append(buffer.data(), std::fread(buffer.data(), 1, buffer.size(), file.get()));
    if (std::ferror(file.get()) != 0)
      return std::nullopt;
    if (content.size() > kMaxFileBytes) {
      errno = EFBIG;
      return std::nullopt;
    }
  }
  return content;
}

void defineSystemLibrary(std::span<char *const> arguments) {
  define("print", 0, kAnyNumber, outlined<print>);
  define("print_error", 0, kAnyNumber, outlined<printError>);
  define("write", 0, kAnyNumber, outlined<write>);
  define("read_line", 0, 0, outlined<readLine>);
  define("read_file", 1, 1, outlined<readWholeFile>);
  define("write_file", 2, 2, outlined<writeWholeFile>);
  define("clock", 0, 0, outlined<seconds<CLOCK_MONOTONIC>>);
  define("time", 0, 0, outlined<seconds<CLOCK_REALTIME>>);
  define("collections", 0, 0, outlined<collections>);
  define("exit", 0, 1, outlined<exit>);

  const Value list = newFilledArray(0, Value::Nil);
  for (const char *text : arguments)
    push(asArray(list), newString(text));
  defineGlobal(globalNamed("args"), list);
}

} // namespace toy
