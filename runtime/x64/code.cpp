// The back end's pipeline, and the compiled trace that comes out of it.
#include "x64/emit.h"
#include "x64/layout.h"

#include <cinttypes>
#include <cstdio>
#include <map>

namespace yk::x64 {
namespace {

class CompiledTrace final : public Code {
public:
  CompiledTrace(Image image, const Emitted &emitted, Program program,
                std::vector<std::string> comments)
      : block_(std::move(image.block)), map_(std::move(image.map)), locations_(emitted.locations),
        locationsByExit_(std::move(program.exits)), comments_(std::move(comments)),
        frameSize_(emitted.frameSize) {}

  [[nodiscard]] const void *entry() const override { return code().data(); }
  [[nodiscard]] std::span<const std::byte> bytes() const override { return std::as_bytes(code()); }
  [[nodiscard]] uint32_t frameSize() const override { return frameSize_; }
  [[nodiscard]] std::span<const Location> locations(ir::ExitId exit) const override {
    return locationsByExit_[ir::indexOf(exit)].of(locations_);
  }

  void link(ir::ExitId id, const Code *side) override {
    const Image::Exit &exit = map_.exits[ir::indexOf(id)];
    const auto *target =
        side != nullptr ? static_cast<const uint8_t *>(side->entry()) : &code()[exit.stub];
    for (const uint32_t end : exit.jumps) {
      if (end == 0)
        continue;
      // One store, which is atomic within a cache line, though C++ has none that may be unaligned.
      const auto displacement = static_cast<int32_t>(target - &code()[end]);
      asm volatile("movl %0, -4(%1)" : : "r"(displacement), "r"(writable() + end) : "memory");
    }
  }

  void invalidate() override { std::atomic_ref(writable()[map_.invalidated]).store(1); }

  [[nodiscard]] std::string disassemble() const override {
    ZydisDecoder decoder;
    ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    ZydisFormatter formatter;
    ZydisFormatterInit(&formatter, ZYDIS_FORMATTER_STYLE_INTEL);
    ZydisFormatterSetProperty(&formatter, ZYDIS_FORMATTER_PROP_HEX_UPPERCASE, 0);
    ZydisFormatterSetProperty(&formatter, ZYDIS_FORMATTER_PROP_FORCE_SIZE, 1);
    for (const auto padding : {ZYDIS_FORMATTER_PROP_ADDR_PADDING_ABSOLUTE,
                               ZYDIS_FORMATTER_PROP_DISP_PADDING, ZYDIS_FORMATTER_PROP_IMM_PADDING})
      ZydisFormatterSetProperty(&formatter, padding, ZYDIS_PADDING_DISABLED);
    std::map<uint32_t, size_t> exitByJumpEnd;
    for (size_t number = 0; number < map_.exits.size(); ++number)
      for (const uint32_t end : map_.exits[number].jumps)
        exitByJumpEnd[end] = number;

    std::string text;
    auto comment = map_.comments.begin();
    for (uint32_t position = 0; position < map_.stubs;) {
      if (position == map_.loop)
        text += "loop:\n";
      for (; comment != map_.comments.end() && comment->position == position; ++comment)
        text += "; " + comments_[comment->index] + "\n";
      ZydisDecodedInstruction instruction;
      std::array<ZydisDecodedOperand, ZYDIS_MAX_OPERAND_COUNT> operands;
      if (ZYAN_FAILED(ZydisDecoderDecodeFull(&decoder, &code()[position], map_.stubs - position,
                                             &instruction, operands.data())))
        return text + "(bad instruction)\n";
      const auto address = reinterpret_cast<uintptr_t>(&code()[position]);
      std::array<char, 128> line{};
      const int prefix = std::snprintf(line.data(), line.size(), "%" PRIxPTR "  ", address);
      ZydisFormatterFormatInstruction(&formatter, &instruction, operands.data(),
                                      instruction.operand_count_visible, &line[prefix],
                                      line.size() - prefix, address, nullptr);
      text += line.data();
      position += instruction.length;
      if (const auto exit = exitByJumpEnd.find(position); exit != exitByJumpEnd.end())
        text += " ; exit " + std::to_string(exit->second);
      text += "\n";
    }
    return text;
  }

private:
  [[nodiscard]] std::span<const uint8_t> code() const { return block_.code().subspan(map_.entry); }
  [[nodiscard]] uint8_t *writable() const { return block_.writable() + map_.entry; }

  CodeBlock block_;
  Image::Map map_;
  std::vector<Location> locations_;
  std::vector<Slice> locationsByExit_;
  std::vector<std::string> comments_;
  uint32_t frameSize_;
};

} // namespace

std::unique_ptr<Code> compile(const CompileRequest &request) {
  if (!mapCodeArea())
    return nullptr;
  Program program = select(request);
  std::optional<Emitted> emitted =
      emit(program, std::max(request.trace.frameSize, kEntryFrameSize));
  if (!emitted)
    return nullptr;
  std::optional<Image> image = layOut(std::move(emitted->pieces), request);
  if (!image)
    return nullptr;
  return std::make_unique<CompiledTrace>(std::move(*image), *emitted, std::move(program),
                                         request.trace.comments);
}

} // namespace yk::x64
