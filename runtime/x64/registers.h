// The machine's registers, and what each is for.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

namespace yk::x64 {

// Numbers below kMachineRegs are the machine's: the general registers as they are encoded, then the
// xmm registers. The others are virtual.
using Reg = uint32_t;
inline constexpr Reg kRax = 0, kRcx = 1, kRdx = 2, kRbx = 3, kRsp = 4, kRbp = 5, kRsi = 6, kRdi = 7;
inline constexpr Reg kR8 = 8, kR9 = 9, kR10 = 10, kR11 = 11, kR12 = 12, kR13 = 13, kR14 = 14;
inline constexpr Reg kR15 = 15, kXmm0 = 16, kMachineRegs = 32, kNoReg = ~Reg{0};

// Never holds a value. It serves moves, and is the idle operand of instructions that would
// otherwise wait for their destination's old contents.
inline constexpr Reg kScratchXmm = kXmm0 + 15;

using RegSet = uint32_t;
template <class... Regs> constexpr RegSet setOf(Regs... regs) { return ((1U << regs) | ...); }
constexpr bool contains(RegSet set, Reg reg) { return reg != kNoReg && (set & setOf(reg)) != 0; }
constexpr Reg firstOf(RegSet set) { return set == 0 ? kNoReg : std::countr_zero(set); }
constexpr Reg lastOf(RegSet set) { return set == 0 ? kNoReg : std::bit_width(set) - 1; }

template <class Visit> void forEachReg(RegSet set, Visit visit) {
  for (; set != 0; set &= set - 1)
    visit(firstOf(set));
}

inline constexpr RegSet kGprs = 0xffff & ~setOf(kRsp, kRbp);
inline constexpr RegSet kXmms = 0xffff0000 & ~setOf(kScratchXmm);
inline constexpr RegSet kCalleeSaved = setOf(kRbx, kR12, kR13, kR14, kR15);
inline constexpr RegSet kCallerSaved = (kGprs | kXmms) & ~kCalleeSaved;
inline constexpr RegSet kWideRegs = setOf(kRax, kRdx); // Of division and full multiplication.

inline constexpr std::array kArgumentGprs{kRdi, kRsi, kRdx, kRcx, kR8, kR9};
inline constexpr unsigned kArgumentXmms = 8;
inline constexpr Reg kCalleeReg = kR11; // The target of an indirect call.

// These three are shared with stubs.S. rsp is always at least kReservedFrame below rbp, so that
// most traces never set it.
inline constexpr std::array kInputRegs{kRbx, kR12, kR13, kR14, kR15, kR8, kR9, kR10};
inline constexpr Reg kCellReg = kRax;
inline constexpr uint32_t kReservedFrame = 256;

} // namespace yk::x64
