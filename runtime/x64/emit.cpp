// Meets each form's demands on registers. Everything here is emitted last first.
#include "x64/emit.h"

#include "x64/allocator.h"

namespace yk::x64 {
namespace {

constexpr uint32_t kStackAlignment = 16;

uint32_t alignedForStack(uint32_t bytes) {
  return (bytes + kStackAlignment - 1) / kStackAlignment * kStackAlignment;
}

class Emitter {
public:
  Emitter(const Program &program, uint32_t frameSize)
      : program_(program), assembler_(program.instrs.size() * 2),
        allocator_(program, frameSize, assembler_) {}

  std::optional<Emitted> run() {
    for (Position position = program_.instrs.size(); position-- > 0;) {
      const Instr &instr = program_.instrs[position];
      allocator_.begin(position);
      emitInstr(instr, program_.operandsOf(instr));
      allocator_.end();
    }
    const uint32_t frameSize = alignedForStack(allocator_.frameSize());
    if (const int64_t depth = frameSize + alignedForStack(argumentBytes_); depth > kReservedFrame)
      assembler_.emit(ZYDIS_MNEMONIC_LEA,
                      {Operand::inRegister(kRsp), Operand::memory(kRbp, -depth)});
    std::optional<std::vector<Piece>> pieces = assembler_.finish();
    if (!pieces)
      return std::nullopt;
    return Emitted{std::move(*pieces), allocator_.takeLocations(), frameSize};
  }

private:
  using Operands = std::span<const Operand>;

  // The operands of one machine instruction.
  struct Resolved {
    std::array<Operand, 4> operands;
    size_t count = 0;

    void add(const Operand &operand) { operands[count++] = operand; }
    [[nodiscard]] Operands all() const { return std::span(operands).first(count); }
  };

  void emitInstr(const Instr &instr, Operands operands) {
    switch (instr.form) {
    case Form::Define:
    case Form::Use:
      return emitPlain(instr, operands);
    case Form::Zero: {
      const Operand result = defineResult(operands[0]);
      return assembler_.emit(instr.mnemonic, {result, result});
    }
    case Form::Update:
    case Form::Commutative:
    case Form::Sum:
      return emitUpdate(instr, operands);
    case Form::WideLow:
    case Form::WideHigh:
      return emitWide(instr, operands);
    case Form::Call:
    case Form::VariadicCall:
      return emitCall(instr, operands);
    case Form::Guard:
      return emitGuard(instr, operands);
    case Form::Entry:
      return emitEntry();
    case Form::Loop:
      return emitLoopHead(operands);
    case Form::Repeat:
      return allocator_.beginLoop();
    case Form::Restart:
      assembler_.mark(Piece::Kind::BackEdge);
      return passOutputs(operands);
    case Form::Jump:
      assembler_.emit(ZYDIS_MNEMONIC_JMP, {Operand::memory(kCellReg, 0)});
      moves_.push_back({Operand::inRegister(kCellReg), operands[0]});
      return passOutputs(operands.subspan(1));
    case Form::Comment:
      return assembler_.mark(Piece::Kind::Comment, operands[0].value);
    }
  }

  Operand resolve(Operand operand, Reg preferred = kNoReg) {
    if (operand.kind == Operand::Kind::Anywhere) {
      const Operand place = allocator_.useAnywhere(operand.reg, preferred);
      return (place.isImmediate() ? Operand::pooled(place.value) : place).sized(operand.size);
    }
    if (operand.reg != kNoReg)
      operand.reg = allocator_.use(operand.reg, preferred);
    if (operand.index != kNoReg)
      operand.index = allocator_.use(operand.index, preferred);
    return operand;
  }

  Operand defineResult(const Operand &operand) {
    const Allocator::Homes homes = allocator_.define(operand.reg, true);
    if (homes.slot != 0)
      assembler_.move(Operand::memory(kRbp, homes.slot), Operand::inRegister(homes.reg));
    return Operand::inRegister(homes.reg, operand.size);
  }

  // For an instruction that leaves its result in `source` and destroys `clobbered`.
  void defineFixedResult(Reg value, Reg source, RegSet clobbered) {
    const Allocator::Homes homes = allocator_.define(value, false);
    allocator_.clobber(clobbered, homes.reg);
    homes.addMovesFrom(Operand::inRegister(source), moves_);
    for (const Move &move : moves_)
      assembler_.move(move.to, move.from);
    moves_.clear();
  }

  // Finds the values that moves_ has as sources. Those that can be in place already choose first.
  void locateSources() {
    for (const Move &move : moves_)
      if (move.to.isRegister() && move.from.isValue() &&
          allocator_.wouldTake(move.from.reg, move.to.reg))
        allocator_.use(move.from.reg, move.to.reg);
    for (Move &move : moves_)
      if (move.from.isValue())
        move.from = allocator_.locate(move.from.reg);
  }

  void transfer() {
    locateSources();
    assembler_.moveAtOnce(moves_);
  }

  void emitPlain(const Instr &instr, Operands operands) {
    Resolved resolved;
    Reg result = kNoReg;
    if (instr.form == Form::Define) {
      resolved.add(defineResult(operands[0]));
      result = resolved.operands[0].reg;
    }
    for (const Operand &source : program_.sourcesOf(instr))
      resolved.add(resolve(source, result));
    assembler_.emit(instr.mnemonic, resolved.all());
  }

  void emitUpdate(const Instr &instr, Operands operands) {
    const Operand result = defineResult(operands[0]);
    Reg first = operands[1].reg;
    Operand second = operands.size() > 2 ? operands[2] : Operand{};
    if (instr.form != Form::Update && second.isValue() &&
        allocator_.isBetterOverwritten(second.reg, first, result.reg))
      std::swap(first, second.reg);
    const Operand start = allocator_.locate(first, result.reg);
    allocator_.lock(setOf(result.reg));
    Resolved resolved;
    resolved.add(result);
    if (second.kind != Operand::Kind::None)
      resolved.add(second = resolve(second));

    if (instr.form == Form::Sum && start.isRegister() && start.reg != result.reg &&
        (second.isRegister() || second.isImmediate())) {
      assembler_.emit(ZYDIS_MNEMONIC_LEA,
                      {result, second.isRegister() ? Operand::indexed(start.reg, second.reg, 1)
                                                   : Operand::memory(start.reg, second.value)});
      return;
    }
    assembler_.emit(instr.mnemonic, resolved.all());
    assembler_.move(result.sized(8), start);
  }

  void emitWide(const Instr &instr, Operands operands) {
    defineFixedResult(operands[0].reg, instr.form == Form::WideLow ? kRax : kRdx, kWideRegs);
    allocator_.lock(kWideRegs);
    assembler_.emit(instr.mnemonic, {resolve(operands[2])});
    allocator_.unlock(kWideRegs);
    const Operand high = Operand::inRegister(kRdx, 4);
    if (instr.mnemonic == ZYDIS_MNEMONIC_IDIV)
      assembler_.emit(operands[0].size == 8 ? ZYDIS_MNEMONIC_CQO : ZYDIS_MNEMONIC_CDQ, {});
    else if (instr.mnemonic == ZYDIS_MNEMONIC_DIV)
      assembler_.emit(ZYDIS_MNEMONIC_XOR, {high, high});
    assembler_.move(Operand::inRegister(kRax), allocator_.locate(operands[1].reg, kRax));
  }

  void emitCall(const Instr &instr, Operands operands) {
    const Reg result = operands[0].reg;
    defineFixedResult(result, program_.values[result].isFloat ? kXmm0 : kRax, kCallerSaved);
    if (instr.exit != ir::ExitId::None) {
      allocator_.recordExit(instr.exit, kCalleeSaved);
      assembler_.mark(Piece::Kind::Landing, ir::indexOf(instr.exit));
    }
    if (operands[1].isImmediate()) {
      assembler_.call(operands[1].value);
    } else {
      assembler_.emit(ZYDIS_MNEMONIC_CALL, {Operand::inRegister(kCalleeReg)});
      moves_.push_back({Operand::inRegister(kCalleeReg), operands[1]});
    }
    uint32_t gprs = 0;
    uint32_t xmms = 0;
    uint32_t stackBytes = 0;
    for (const Operand &argument : operands.subspan(2)) {
      const bool isFloat = program_.values[argument.reg].isFloat;
      if (isFloat && xmms < kArgumentXmms) {
        moves_.push_back({Operand::inRegister(kXmm0 + xmms++), argument});
      } else if (!isFloat && gprs < kArgumentGprs.size()) {
        moves_.push_back({Operand::inRegister(kArgumentGprs[gprs++]), argument});
      } else {
        moves_.push_back({Operand::memory(kRsp, stackBytes), argument});
        stackBytes += 8;
      }
    }
    argumentBytes_ = std::max(argumentBytes_, stackBytes);
    if (instr.form == Form::VariadicCall)
      moves_.push_back({Operand::inRegister(kRax), Operand::immediate(xmms)});
    transfer();
  }

  void emitGuard(const Instr &instr, Operands operands) {
    Resolved resolved;
    for (const Operand &operand : operands)
      resolved.add(resolve(operand));
    allocator_.recordExit(instr.exit, kGprs | kXmms);
    const auto jump = [&](Flag flag) {
      assembler_.mark(Piece::Kind::ExitJump, ir::indexOf(instr.exit), flag);
    };
    if (instr.flag == Flag::NotEqualOrParity) {
      jump(Flag::Parity);
      jump(Flag::NotEqual);
    } else {
      jump(instr.flag);
    }
    if (instr.mnemonic != ZYDIS_MNEMONIC_INVALID)
      assembler_.emit(instr.mnemonic, resolved.all());
  }

  void passOutputs(Operands outputs) {
    for (size_t i = 0; i < outputs.size(); ++i)
      moves_.push_back({Operand::inRegister(kInputRegs[i]), outputs[i]});
    transfer();
  }

  void emitLoopHead(Operands firstValues) {
    const std::vector<Allocator::Homes> homes = allocator_.endLoop(moves_);
    assembler_.closeLoop(moves_);
    assembler_.mark(Piece::Kind::LoopHead);
    for (size_t i = 0; i < homes.size(); ++i)
      homes[i].addMovesFrom(firstValues[i], moves_);
    transfer();
    allocator_.loadUnusedInvariants();
  }

  void emitEntry() {
    for (const auto &[value, place] : program_.inputs)
      allocator_.define(value, false).addMovesFrom(place, moves_);
    assembler_.moveAtOnce(moves_);
    if (program_.instrs.back().form == Form::Restart)
      assembler_.mark(Piece::Kind::LoopHead);
  }

  const Program &program_;
  Assembler assembler_;
  Allocator allocator_;
  std::vector<Move> moves_;
  uint32_t argumentBytes_ = 0;
};

} // namespace

std::optional<Emitted> emit(const Program &program, uint32_t frameSize) {
  return Emitter(program, frameSize).run();
}

} // namespace yk::x64
