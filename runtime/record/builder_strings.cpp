// The C library's string functions, where one operand is a literal.
#include "record/builder.h"

#include <bit>
#include <cstring>

namespace yk {

using namespace ir;

namespace {

constexpr size_t kMaxComparedBytes = 24;
constexpr uint64_t kPageSize = 4096;

} // namespace

const char *Builder::literalAt(const format::Operand &operand) {
  const Value pointer = withConstancy(valueOf(operand));
  return pointer.isKnown() && pointer.provenance.region == kReadOnlyRegion
             ? reinterpret_cast<const char *>(pointer.bits)
             : nullptr;
}

bool Builder::foldStringLength(const Instruction &call, Operands arguments) {
  const char *literal = literalAt(arguments[0]);
  if (literal != nullptr)
    define(call, known(call.type, std::strlen(literal)));
  return literal != nullptr;
}

// The strings were equal when they were recorded, so the trace guards that they still are.
bool Builder::foldEqualStrings(const Instruction &call, Operands arguments) {
  const size_t fixed = literalAt(arguments[0]) != nullptr ? 0 : 1;
  const char *literal = literalAt(arguments[fixed]);
  if (literal == nullptr || std::strlen(literal) >= kMaxComparedBytes || &call == retried_)
    return false;
  const size_t size = std::strlen(literal) + 1;
  const Value other = valueOf(arguments[1 - fixed]);
  const auto require = [&](Ref condition) {
    out_.guard(condition, true, [&] { return exitAt(top().block, call, ExitKind::Specialised); });
  };
  // A shorter string may end where its page does.
  require(
      out_.compare(Cond::ULe, out_.binary(Op::And, refOf(other), kPageSize - 1), kPageSize - size));
  for (size_t done = 0; done < size;) {
    constexpr std::array kTypes{Type::I8, Type::I16, Type::I32, Type::I64};
    const Type type = kTypes[std::bit_width(std::min(size - done, sizeof(uint64_t))) - 1];
    uint64_t expected = 0;
    std::memcpy(&expected, literal + done, bytesOf(type));
    const Ref actual = out_.emit({.op = Op::Load,
                                  .type = type,
                                  .a = refOf(other),
                                  .access = {.region = other.provenance.region},
                                  .imm = static_cast<int64_t>(done)});
    require(out_.compare(Cond::Eq, actual, expected));
    done += bytesOf(type);
  }
  define(call, known(call.type, 0));
  return true;
}

} // namespace yk
