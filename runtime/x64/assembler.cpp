#include "x64/assembler.h"

#include "x64/code_memory.h"

#include <algorithm>
#include <utility>

namespace yk::x64 {
namespace {

// Zydis does not say where it put a displacement, so one that must change later starts as this.
constexpr int32_t kPlaceholder = 0x5a5b5c5d;

ZydisRegister zydisRegister(Reg reg, uint8_t size) {
  const auto nth = [](ZydisRegister first, Reg n) { return static_cast<ZydisRegister>(first + n); };
  if (reg == kNoReg)
    return ZYDIS_REGISTER_NONE;
  if (reg >= kXmm0)
    return nth(ZYDIS_REGISTER_XMM0, reg - kXmm0);
  if (size == 1) // Zydis numbers ah, ch, dh and bh between bl and spl.
    return reg < kRsp ? nth(ZYDIS_REGISTER_AL, reg) : nth(ZYDIS_REGISTER_SPL, reg - kRsp);
  if (size == 2)
    return nth(ZYDIS_REGISTER_AX, reg);
  return nth(size == 4 ? ZYDIS_REGISTER_EAX : ZYDIS_REGISTER_RAX, reg);
}

void describe(const Operand &operand, ZydisEncoderOperand &described, Piece &piece) {
  switch (operand.kind) {
  case Operand::Kind::Register:
    described.type = ZYDIS_OPERAND_TYPE_REGISTER;
    described.reg.value = zydisRegister(operand.reg, operand.size);
    return;
  case Operand::Kind::Immediate:
    described.type = ZYDIS_OPERAND_TYPE_IMMEDIATE;
    described.imm.s = operand.value;
    return;
  case Operand::Kind::Memory:
    described.type = ZYDIS_OPERAND_TYPE_MEMORY;
    described.mem = {zydisRegister(operand.reg, 8), zydisRegister(operand.index, 8), operand.scale,
                     operand.value, operand.size};
    return;
  case Operand::Kind::Near:
    piece.kind = Piece::Kind::Near;
    break;
  case Operand::Kind::Pool:
    piece.kind = Piece::Kind::Pool;
    break;
  default:
    piece.kind = Piece::Kind::Invalidated;
  }
  described.type = ZYDIS_OPERAND_TYPE_MEMORY;
  described.mem = {ZYDIS_REGISTER_RIP, ZYDIS_REGISTER_NONE, 0, kPlaceholder, operand.size};
  piece.value = operand.value;
}

bool isXmm(const Operand &operand) { return operand.isRegister() && operand.reg >= kXmm0; }
bool isGpr(const Operand &operand) { return operand.isRegister() && operand.reg < kXmm0; }

} // namespace

void Assembler::emit(ZydisMnemonic mnemonic, std::span<const Operand> operands) {
  ZydisEncoderRequest request{};
  request.machine_mode = ZYDIS_MACHINE_MODE_LONG_64;
  request.allowed_encodings = static_cast<ZydisEncodableEncoding>(ZYDIS_ENCODABLE_ENCODING_LEGACY |
                                                                  ZYDIS_ENCODABLE_ENCODING_VEX);
  request.mnemonic = mnemonic;
  Piece &piece = pieces_.emplace_back();
  for (const Operand &operand : operands)
    describe(operand, request.operands[request.operand_count++], piece);
  // A fourth register is encoded in an immediate.
  request.operands[3].reg.is4 = operands.size() == 4 && operands[3].isRegister() ? 1 : 0;
  ZyanUSize length = piece.bytes.size();
  failed_ |= ZYAN_FAILED(ZydisEncoderEncodeInstruction(&request, piece.bytes.data(), &length)) != 0;
  piece.length = length;
  if (piece.kind != Piece::Kind::Plain) {
    const auto placeholder = std::bit_cast<std::array<uint8_t, 4>>(kPlaceholder);
    piece.field = std::ranges::search(piece.bytes, placeholder).begin() - piece.bytes.begin();
  }
}

void Assembler::call(int64_t address) {
  constexpr uint8_t kCallRelative = 0xe8;
  if (isNearCode(address))
    pieces_.push_back({.kind = Piece::Kind::Near,
                       .length = 5,
                       .field = 1,
                       .bytes = {kCallRelative},
                       .value = address});
  else
    emit(ZYDIS_MNEMONIC_CALL, {Operand::pooled(address)});
}

void Assembler::moveConstant(const Operand &to, int64_t value) {
  if (isXmm(to) && value == 0)
    emit(ZYDIS_MNEMONIC_VXORPS, {to, to, to});
  else if (isXmm(to) || (!to.isRegister() && !fitsInt32(value)))
    move(to, Operand::pooled(value));
  else if (to.isRegister() && value == static_cast<uint32_t>(value))
    emit(ZYDIS_MNEMONIC_MOV, {to.sized(4), Operand::immediate(static_cast<int32_t>(value))});
  else
    emit(ZYDIS_MNEMONIC_MOV, {to, Operand::immediate(value)});
}

void Assembler::move(const Operand &to, const Operand &from) {
  if (to == from)
    return;
  if (from.isImmediate()) {
    moveConstant(to, from.value);
  } else if (!to.isRegister() && !from.isRegister()) {
    move(to, Operand::inRegister(kScratchXmm));
    move(Operand::inRegister(kScratchXmm), from);
  } else if (isXmm(to) && isXmm(from)) {
    emit(ZYDIS_MNEMONIC_VMOVAPS, {to, from});
  } else if (isXmm(to) || isXmm(from)) {
    emit(isGpr(to) || isGpr(from) ? ZYDIS_MNEMONIC_VMOVQ : ZYDIS_MNEMONIC_VMOVSD, {to, from});
  } else {
    emit(ZYDIS_MNEMONIC_MOV, {to, from});
  }
}

// Makes each move once nothing still needs its destination. That leaves only cycles, and each is
// broken by exchanges or by setting a value aside.
void Assembler::moveAtOnce(std::vector<Move> &moves) {
  std::erase_if(moves, [](const Move &move) { return move.to == move.from; });
  std::ranges::sort(moves, {}, &Move::to);
  const size_t none = moves.size();
  struct Link {
    size_t next; // The move that overwrites this one's source.
    uint32_t readers = 0;
    bool isMade = false;
  };
  std::vector<Link> links(moves.size() + 1);
  for (size_t i = 0; i < moves.size(); ++i) {
    const auto writer = std::ranges::lower_bound(moves, moves[i].from, {}, &Move::to);
    links[i].next =
        writer != moves.end() && writer->to == moves[i].from ? writer - moves.begin() : none;
    ++links[links[i].next].readers;
  }

  // Written in the order of running, each piece reversed, and all reversed again at the end.
  const auto reverseFrom = [&](size_t start) {
    std::reverse(pieces_.begin() + static_cast<ptrdiff_t>(start), pieces_.end());
  };
  const auto make = [&](const Move &one) {
    const size_t start = pieces_.size();
    if (isGpr(one.to) && one.from == Operand::immediate(0))
      emit(ZYDIS_MNEMONIC_XOR, {one.to.sized(4), one.to.sized(4)});
    else
      move(one.to, one.from);
    reverseFrom(start);
  };
  const size_t start = pieces_.size();
  for (size_t first = 0; first < moves.size(); ++first)
    for (size_t i = first; i != none && !links[i].isMade && links[i].readers == 0;
         i = links[i].next) {
      make(moves[i]);
      links[i].isMade = true;
      --links[links[i].next].readers;
    }

  std::vector<Move> cycle;
  for (size_t first = 0; first < moves.size(); ++first) {
    cycle.clear();
    for (size_t i = first; !std::exchange(links[i].isMade, true); i = links[i].next)
      cycle.push_back(moves[i]);
    if (cycle.empty())
      continue;
    if (std::ranges::all_of(cycle, isGpr, &Move::to)) {
      for (const Move &one : std::span(cycle).first(cycle.size() - 1))
        emit(ZYDIS_MNEMONIC_XCHG, {one.to, one.from});
      continue;
    }
    const bool usesScratch = std::ranges::any_of(
        cycle, [](const Move &move) { return !move.to.isRegister() && !move.from.isRegister(); });
    const Operand redZone = Operand::memory(kRsp, -8);
    cycle.back().from = usesScratch ? redZone : Operand::inRegister(kScratchXmm);
    make({cycle.back().from, cycle.front().to});
    std::ranges::for_each(cycle, make);
  }
  reverseFrom(start);
  moves.clear();
}

void Assembler::closeLoop(std::vector<Move> &moves) {
  const auto body = static_cast<ptrdiff_t>(pieces_.size());
  mark(Piece::Kind::BackEdge);
  moveAtOnce(moves);
  std::rotate(pieces_.begin(), pieces_.begin() + body, pieces_.end());
}

std::optional<std::vector<Piece>> Assembler::finish() {
  if (failed_)
    return std::nullopt;
  std::ranges::reverse(pieces_);
  return std::move(pieces_);
}

} // namespace yk::x64
