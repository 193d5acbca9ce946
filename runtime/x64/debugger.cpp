#include "x64/debugger.h"

#include <algorithm>
#include <array>
#include <elf.h>
#include <string_view>

namespace yk::x64 {

// The debugger's manual lays these two out.
struct Entry {
  Entry *next;
  Entry *previous;
  const void *file;
  uint64_t fileSize;
};

struct Descriptor {
  static constexpr uint32_t kRegister = 1;

  uint32_t version;
  uint32_t action;
  Entry *relevant;
  Entry *first;
};

namespace {

enum Section : uint16_t { kNull, kText, kFrames, kSymbols, kNames, kSections };

// An ELF file with no code in it.
struct File {
  Elf64_Ehdr header;
  std::array<Elf64_Shdr, kSections> sections;
  std::array<Elf64_Sym, 2> symbols;
  std::array<std::byte, 128> frames;
  char names[44] = "\0.text\0.eh_frame\0.symtab\0.strtab\0yk_trace";
};

} // namespace
} // namespace yk::x64

// They are weak so that another JIT in the same program can share them.
extern "C" {
[[gnu::weak, gnu::visibility("default")]] yk::x64::Descriptor __jit_debug_descriptor{.version = 1};
[[gnu::weak, gnu::visibility("default"), gnu::noinline]] void __jit_debug_register_code() {
  asm volatile("" ::: "memory");
}
}

namespace yk::x64 {

void describeToDebugger(std::span<const uint8_t> area, std::span<const std::byte> frames) {
  static File file;
  const auto start = reinterpret_cast<uintptr_t>(area.data());
  const auto name = [](std::string_view text) {
    return static_cast<uint32_t>(std::string_view(file.names, sizeof file.names).find(text));
  };
  file.header = {
      .e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB, EV_CURRENT},
      .e_type = ET_EXEC,
      .e_machine = EM_X86_64,
      .e_version = EV_CURRENT,
      .e_shoff = offsetof(File, sections),
      .e_ehsize = sizeof(Elf64_Ehdr),
      .e_shentsize = sizeof(Elf64_Shdr),
      .e_shnum = kSections,
      .e_shstrndx = kNames};
  file.sections[kText] = {.sh_name = name(".text"),
                          .sh_type = SHT_NOBITS,
                          .sh_flags = SHF_ALLOC | SHF_EXECINSTR,
                          .sh_addr = start,
                          .sh_size = area.size()};
  file.sections[kFrames] = {.sh_name = name(".eh_frame"),
                            .sh_type = SHT_PROGBITS,
                            .sh_offset = offsetof(File, frames),
                            .sh_size = std::min(frames.size(), file.frames.size())};
  file.sections[kSymbols] = {.sh_name = name(".symtab"),
                             .sh_type = SHT_SYMTAB,
                             .sh_offset = offsetof(File, symbols),
                             .sh_size = sizeof file.symbols,
                             .sh_link = kNames,
                             .sh_info = 1,
                             .sh_entsize = sizeof(Elf64_Sym)};
  file.sections[kNames] = {.sh_name = name(".strtab"),
                           .sh_type = SHT_STRTAB,
                           .sh_offset = offsetof(File, names),
                           .sh_size = sizeof file.names};
  file.symbols[1] = {.st_name = name("yk_trace"),
                     .st_info = ELF64_ST_INFO(STB_GLOBAL, STT_FUNC),
                     .st_shndx = kText,
                     .st_value = start,
                     .st_size = area.size()};
  std::copy_n(frames.begin(), file.sections[kFrames].sh_size, file.frames.begin());

  Descriptor &descriptor = __jit_debug_descriptor;
  static Entry entry{descriptor.first, nullptr, &file, sizeof file};
  if (entry.next != nullptr)
    entry.next->previous = &entry;
  descriptor.first = descriptor.relevant = &entry;
  descriptor.action = Descriptor::kRegister;
  __jit_debug_register_code();
}

} // namespace yk::x64
