// Encodes instructions, last first, into pieces that have no address yet.
#pragma once

#include "x64/program.h"

namespace yk::x64 {

struct Piece {
  enum class Kind : uint8_t {
    Plain,
    // These three have a displacement at `field`, to what the operand of the same name means.
    Near,
    Pool,
    Invalidated,
    // The rest have no bytes yet.
    ExitJump, // To exit `value`, on `flag`.
    Landing,  // Follows a call that takes exit `value` on an exception.
    LoopHead,
    BackEdge, // On `flag`.
    Comment,
  };

  Kind kind = Kind::Plain;
  Flag flag = Flag::Always;
  uint8_t length = 0;
  uint8_t field = 0;
  std::array<uint8_t, 16> bytes{};
  int64_t value = 0;
};

// Of a whole word. `to` is a register or memory; `from` may also be an immediate.
struct Move {
  Operand to;
  Operand from;
};

// Each call puts its code before that of the calls so far. Operands name machine registers.
class Assembler {
public:
  explicit Assembler(size_t expectedPieces) { pieces_.reserve(expectedPieces); }

  void emit(ZydisMnemonic mnemonic, std::span<const Operand> operands);
  void emit(ZydisMnemonic mnemonic, std::initializer_list<Operand> operands) {
    emit(mnemonic, std::span(operands));
  }
  void mark(Piece::Kind kind, int64_t value = 0, Flag flag = Flag::Always) {
    pieces_.push_back({.kind = kind, .flag = flag, .value = value});
  }
  void call(int64_t address);
  // Leaves the flags alone.
  void move(const Operand &to, const Operand &from);
  // Reads every source before it writes any destination. Empties `moves`; clobbers the flags.
  void moveAtOnce(std::vector<Move> &moves);
  // Like moveAtOnce, then a jump to the loop's head, but after all the code so far.
  void closeLoop(std::vector<Move> &moves);

  // In the order in which they run, or nothing if some instruction does not exist.
  std::optional<std::vector<Piece>> finish();

private:
  void moveConstant(const Operand &to, int64_t value);

  std::vector<Piece> pieces_;
  bool failed_ = false;
};

} // namespace yk::x64
