// One area for all traces, mapped twice: once to run it and once to write it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

namespace yk::x64 {

inline constexpr size_t kCodeAlignment = 64;

// Whether this process may have executable memory. Leaves nothing mapped.
bool canMapCode();
// Maps the area, unless that is done already. What follows needs it.
bool mapCodeArea();
// Whether a 32-bit displacement reaches the address from anywhere in the area.
bool isNearCode(int64_t address);

class CodeBlock {
public:
  static std::optional<CodeBlock> allocate(size_t size);
  CodeBlock(CodeBlock &&other) noexcept;
  CodeBlock &operator=(CodeBlock &&) = delete;
  ~CodeBlock();

  [[nodiscard]] std::span<const uint8_t> code() const;
  [[nodiscard]] uint8_t *writable() const;

private:
  CodeBlock(size_t offset, size_t size) : offset_(offset), size_(size) {}

  size_t offset_;
  size_t size_;
};

} // namespace yk::x64
