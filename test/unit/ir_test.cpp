#include "ir/evaluate.h"
#include "ir/packed.h"
#include "ir/print.h"
#include "unit/trace_text.h"

#include <gtest/gtest.h>

#include <cerrno>

namespace yk::ir {
namespace {

// The value of one instruction, as text.
std::string resultOf(const std::string &type, const std::string &operation) {
  const std::string text = "%0: " + type + " = " + operation + "\nexit 0(%0)";
  const Trace trace = traceFrom(text);
  const Outcome outcome = evaluate(trace, {}, {});
  if (outcome.kind != Outcome::Kind::Exit)
    return "undefined";
  return printConstant(outcome.values[0], trace[trace.exits[0].values[0]].type);
}

std::string problemWith(std::string_view text) {
  try {
    traceFrom(text);
  } catch (const std::invalid_argument &error) {
    return error.what();
  }
  return "";
}

TEST(Semantics, EdgesOfArithmetic) {
  const std::array<const char *, 3> cases[] = {
      {"i8", "add 200, 100", "44"},
      {"i8", "shl 1, 9", "0"},
      {"i8", "shl 1, 33", "2"},
      {"i8", "ashr 128, 20", "255"},
      {"i64", "lshr -1, 64", "-1"},
      {"i32", "rotl 0x80000001, 33", "3"},
      {"i32", "sdiv -7, 2", "-3"},
      {"i32", "srem -7, 2", "-1"},
      {"i32", "sdiv 0x80000000, -1", "undefined"},
      {"i64", "urem 1, 0", "undefined"},
      {"i64", "umulhi -1, -1", "-2"},
      {"i32", "smulhi -1, 5", "-1"},
      {"i32", "clz 0", "32"},
      {"i64", "ctz 0", "64"},
      {"i32", "bswap 0x01020304", "0x4030201"},
      {"i1", "sadd_overflows 0x7fffffff:i32, 1", "1"},
      {"i1", "uadd_overflows 0x7fffffff:i32, 1", "0"},
      {"i1", "smul_overflows 0x8000000000000000, -1", "1"},
      {"i1", "cmp lt 128:i8, 0", "1"},
      {"i1", "cmp ult 128:i8, 0", "0"},
      {"i1", "cmp ne nan:f64, nan", "1"},
      {"i1", "cmp le nan:f64, nan", "0"},
      {"i1", "cmp eq -0.0, 0.0", "1"},
      {"i32", "sext 1:i1", "-1"},
      {"i32", "fptosi 2147483648.0", "0x80000000"},
      {"i64", "fptosi nan:f32", "0x8000000000000000"},
      {"i32", "fptosi -1.9", "-1"},
      {"f64", "ceil -0.5", "-0.0"},
      {"f64", "fadd 0xfff8000000000001, nan", "0xfff8000000000001"},
      {"f32", "fpcast 0.1", "0.1"},
  };
  for (const auto &[type, operation, expected] : cases)
    EXPECT_EQ(resultOf(type, operation), expected) << operation;
}

TEST(Semantics, SquareRootLeavesErrnoAlone) {
  constexpr uint64_t kMinusOne = 0xbff0000000000000;
  errno = 0;
  EXPECT_TRUE(evaluatePure({.op = Op::Sqrt, .type = Type::F64}, Type::F64, kMinusOne, 0, 0));
  EXPECT_EQ(errno, 0);
}

TEST(Text, PrintsWhatItReads) {
  constexpr std::string_view kText = R"(frame_size 64
%0: i64 = input
%1: i8 = load volatile [%0 - 8] {region 2, field 8, class int}
%3: i1 = cmp eq %1, 3
%5 = sunk store [%0 + 8], 19:i8
guard %3, 1 exit 7(%0, 1.5) stores(%5)
%10: f64 = call %0(1:i32, 2.0:f32) "f" variadic {reads all but 4, writes 2 3, required} exit 8()
comment "say \"é\"; twice\n"
restart (%0)
)";
  EXPECT_EQ(print(traceFrom(kText)), kText);
}

TEST(Text, AcceptsWindowsFiles) {
  EXPECT_EQ(print(traceFrom("\xef\xbb\xbf%x: i64 = input ; é\r\n\r\nexit 0(%x)\r\n")),
            "%0: i64 = input\nexit 0(%0)\n");
}

TEST(Text, NamesWhatIsWrong) {
  const std::array<const char *, 2> cases[] = {
      {"", "the trace is empty"},
      {"launch", "expected an operation, found 'launch'"},
      {"exit 0(%1)", "%1 is not defined"},
      {"exit 0(256:i8)", "'256' is not a known value of type i8"},
      {"exit 0(1", "expected ')'"},
      {"comment \"open", "expected '\"'"},
      {"%0: i64 = input\n%0: i64 = input", "%0 is defined twice"},
      {"%0: i8 = load [0] {region 64}", "expected an integer up to 63, found '64'"},
      {"%0: i64 = input", "%0 (input): a terminator comes last, and only last"},
      {"loop\n%0: i64 = input\nrepeat", "%1 (input): inputs come first, in order"},
      {"repeat", "%0 (repeat): loop and repeat go together"},
      {"%0: i64 = phi 1, 2\ntrap", "%2 (phi): phis come straight after loop"},
      {"%0: i64 = add 1, 2:i32\ntrap", "%2 (add): its types do not fit"},
      {"%0: i1 = load [0]\ntrap", "%1 (load): its types do not fit"},
      {"guard 1:i1, 1\ntrap", "%1 (guard): it needs an exit"},
      {"%0: i64 = sunk load [0]\ntrap", "%1 (load): it cannot be sunk"},
      {"%0: i64 = sunk clz 1\nrestart (%0)", "%2 (restart): a sunk value is used in line"},
      {"%0 = store [0], 1\nexit 0() stores(%0)",
       "%3 (exit): an exit's stores are earlier sunk stores"},
  };
  for (const auto &[text, expected] : cases)
    EXPECT_EQ(problemWith(text), expected) << text;
}

std::array<uint64_t, 2> object;
int allocations = 0;

void *allocate(uint64_t header) {
  ++allocations;
  object[0] = header;
  return &object;
}

TEST(Exits, RunASunkAllocatorOnceAndIgnoreDirtyBits) {
  const Trace trace = traceFrom(R"(
    %byte: i8 = input
    %unused: i64 = input
    %wide: i64 = sunk zext %byte
    %new: i64 = sunk call @allocate(%wide) {allocates}
    %link = sunk store [%new + 8], %new
    exit 0(%new, %byte, %new) stores(%link))",
                                {{"allocate", reinterpret_cast<void *>(allocate)}});
  ASSERT_EQ(trace.exits[0].live, std::vector{Ref{0}});
  std::array<uint64_t, 3> values{};
  allocations = 0;
  PackedTrace(trace).materialise(ExitId{0}, std::array<uint64_t, 1>{0xabcd07}, values);
  const auto address = reinterpret_cast<uint64_t>(&object);
  EXPECT_EQ(values, (std::array<uint64_t, 3>{address, 7, address}));
  EXPECT_EQ(object, (std::array<uint64_t, 2>{7, address}));
  EXPECT_EQ(allocations, 1);
}

TEST(Evaluator, StopsAnEndlessLoop) {
  EXPECT_EQ(evaluate(traceFrom("loop\nrepeat"), {}, {.maxIterations = 10}).kind,
            Outcome::Kind::OutOfIterations);
}

} // namespace
} // namespace yk::ir
