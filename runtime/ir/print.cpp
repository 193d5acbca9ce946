#include "ir/print.h"

#include "ir/syntax.h"

#include <bit>
#include <charconv>
#include <cmath>

namespace yk::ir {
namespace {

template <class... Arguments> std::string toChars(Arguments... arguments) {
  std::array<char, 32> buffer{};
  return {buffer.data(), std::to_chars(buffer.begin(), buffer.end(), arguments...).ptr};
}

std::string integerText(uint64_t bits, Type type) {
  constexpr int64_t kLargestDecimal = 1 << 20;
  const int64_t value =
      bitsOf(type) <= 8 ? static_cast<int64_t>(bits & maskOf(type)) : signExtend(bits, type);
  if (value >= -kLargestDecimal && value <= kLargestDecimal)
    return toChars(value);
  return "0x" + toChars(bits & maskOf(type), 16);
}

// Infinities and NaNs are written as their bits.
template <class Float> std::string floatText(Float value, uint64_t bits) {
  if (!std::isfinite(value))
    return "0x" + toChars(bits, 16);
  std::string text = toChars(value);
  if (text.find('.') == std::string::npos)
    text.insert(std::min(text.find('e'), text.size()), ".0");
  return text;
}

class Printer {
public:
  explicit Printer(const Trace &trace) : trace_(trace) {}

  std::string run() {
    if (trace_.frameSize != 0)
      write("frame_size ", toChars(trace_.frameSize), "\n");
    for (uint32_t index = 0; index < trace_.insts.size(); ++index)
      if (const Inst &inst = trace_.insts[index]; inst.op != Op::Const && inst.op != Op::Nop)
        writeInst(index, inst);
    return std::move(text_);
  }

private:
  template <class... Parts> void write(const Parts &...parts) { (text_.append(parts), ...); }

  void writeValue(Ref ref, Type implied = Type::Void) {
    if (ref >= trace_.end())
      return write("%?");
    const Inst &inst = trace_[ref];
    if (inst.op != Op::Const)
      return write("%", toChars(indexOf(ref)));
    const std::string text = printConstant(inst.imm & maskOf(inst.type), inst.type);
    if (implied == Type::Void)
      implied = text.find('.') == std::string::npos ? Type::I64 : Type::F64;
    write(text);
    if (inst.type != implied)
      write(":", kTypeNames[static_cast<size_t>(inst.type)]);
  }

  void writeList(std::span<const Ref> refs) {
    write("(");
    for (size_t i = 0; i < refs.size(); ++i) {
      write(i == 0 ? "" : ", ");
      writeValue(refs[i]);
    }
    write(")");
  }

  void writeQuoted(std::string_view text) {
    write(" \"");
    for (const char c : text) {
      if (c == '"' || c == '\\' || c == '\n')
        text_ += '\\';
      text_ += c == '\n' ? 'n' : c;
    }
    write("\"");
  }

  void writeAttributes(const std::vector<std::string> &attributes) {
    for (size_t i = 0; i < attributes.size(); ++i)
      write(i == 0 ? " {" : ", ", attributes[i]);
    write(attributes.empty() ? "" : "}");
  }

  void writeAccess(const Access &access) {
    std::vector<std::string> attributes;
    if (access.region != kAnyRegion)
      attributes.push_back("region " + toChars(access.region));
    if (access.field != Access::kAnyField)
      attributes.push_back("field " + toChars(access.field));
    if (access.typeClass != TypeClass::Any)
      attributes.emplace_back("class ").append(
          kTypeClassNames[static_cast<size_t>(access.typeClass)]);
    writeAttributes(attributes);
  }

  // A set that holds most regions is written as `all but` the others.
  static std::string regionsText(Regions regions) {
    std::string text;
    if (std::popcount(regions) > 32) {
      regions = ~regions;
      text = regions == 0 ? " all" : " all but";
    }
    for (; regions != 0; regions &= regions - 1)
      text += " " + toChars(std::countr_zero(regions));
    return text;
  }

  void writeCall(const Call &call) {
    writeList(call.args);
    if (!call.name.empty())
      writeQuoted(call.name);
    write(call.variadic ? " variadic" : "");
    std::vector<std::string> attributes;
    if (call.effects.reads != 0)
      attributes.push_back("reads" + regionsText(call.effects.reads));
    if (call.effects.writes != 0)
      attributes.push_back("writes" + regionsText(call.effects.writes));
    if (call.effects.required)
      attributes.emplace_back("required");
    if (call.effects.allocates)
      attributes.emplace_back("allocates");
    writeAttributes(attributes);
  }

  void writeOperands(const Inst &inst) {
    const std::array operands{inst.a, inst.b, inst.c};
    for (unsigned position = 0; position < infoOf(inst.op).operands; ++position) {
      const bool isAddress = position == 0 && hasAddress(inst.op);
      write(position == 0 ? " " : ", ", isAddress ? "[" : "");
      writeValue(operands[position],
                 inst.a < trace_.end() ? impliedType(trace_, inst, position) : Type::Void);
      if (isAddress && inst.imm != 0) {
        const auto offset = static_cast<uint64_t>(inst.imm);
        write(inst.imm < 0 ? " - " : " + ",
              integerText(inst.imm < 0 ? -offset : offset, Type::I64));
      }
      write(isAddress ? "]" : "");
    }
  }

  void writeExit(const Exit &exit) {
    write(toChars(exit.origin));
    writeList(exit.values);
    if (!exit.stores.empty()) {
      write(" stores");
      writeList(exit.stores);
    }
  }

  void writeInst(uint32_t index, const Inst &inst) {
    if (inst.type != Type::Void)
      write("%", toChars(index), ": ", kTypeNames[static_cast<size_t>(inst.type)], " = ");
    else if (inst.sunk)
      write("%", toChars(index), " = ");
    write(inst.sunk ? "sunk " : "", infoOf(inst.op).text, inst.isVolatile ? " volatile" : "");
    if (inst.op == Op::Cmp)
      write(" ", kCondNames[static_cast<size_t>(inst.cond)]);
    writeOperands(inst);
    if (inst.op == Op::Guard)
      write(", ", integerText(inst.imm, inst.a < trace_.end() ? trace_[inst.a].type : Type::I64));
    if (inst.op == Op::Comment)
      writeQuoted(trace_.comments[inst.imm]);
    if (inst.op == Op::Jump || inst.op == Op::Restart) {
      write(" ");
      writeList(trace_.outputs);
    }
    if (inst.op == Op::Call)
      writeCall(trace_.callOf(inst));
    else
      writeAccess(inst.access);
    if (indexOf(inst.exit) < trace_.exits.size()) {
      write(inst.op == Op::Exit ? " " : " exit ");
      writeExit(trace_[inst.exit]);
    }
    write("\n");
  }

  const Trace &trace_;
  std::string text_;
};

} // namespace

std::string printConstant(uint64_t bits, Type type) {
  if (type == Type::F32)
    return floatText(std::bit_cast<float>(static_cast<uint32_t>(bits)), bits);
  return type == Type::F64 ? floatText(std::bit_cast<double>(bits), bits) : integerText(bits, type);
}

std::string print(const Trace &trace) { return Printer(trace).run(); }

} // namespace yk::ir
