// The two sections that the plugin writes into each object file, and that the runtime reads in
// place: the twins' IR (.yk.ir) and their stackmaps (.yk.stackmaps).
//
// The IR is a register machine. A variable below Function::slotCount is a slot, one 64-bit word in
// the twin's frame; any other lives within one block. Phis are moves on edges. The start of every
// block is a safepoint: the twin can be entered there, given the slots in the block's stackmap.
// Only the low bytes of a slot count, and an I1 is a byte that holds 0 or 1.
#pragma once

#include "ir/ops.h"

namespace yk::format {

inline constexpr uint32_t kVersion = 2;

// A run of elements of one of a module's tables.
struct Range {
  uint32_t first = 0;
  uint32_t count = 0;
};

// Where a pointer is known to lead, from its own function alone: a region (ir::kAnyRegion if
// nothing is known), the function's locals, or into the object of parameter i.
inline constexpr uint8_t kPointsToLocal = 64;
inline constexpr uint8_t kPointsToParameter = 128; // + i, for i below 64

struct Operand {
  enum class Kind : uint8_t {
    Variable,
    Constant,       // constants[index]
    Symbol,         // Module::symbols[index]
    ReadOnlySymbol, // The same, within a constant global.
  };
  Kind kind = Kind::Variable;
  ir::Type type = ir::Type::Void;
  bool signExtend = false;           // A narrow argument that a native call widens by its sign.
  uint8_t pointsTo = ir::kAnyRegion; // On a load's or a store's address, and on arguments.
  uint32_t index = 0;
};

// What each kind does, with its operands in order. A kind marked * is the first instruction of its
// block, so that a guard can resume there. A kind marked + ends its block.
enum class Kind : uint8_t {
  Pure,    // `op` and `cond` on the operands.
  Move,    // (value). Moves on an edge are already in a safe order.
  Offset,  // (pointer) + imm, or (pointer, I64 index): pointer + index * imm.
  Mark,    // (pointer), now in `region`; at the start of an object of imm bytes unless imm is 0.
  Load,    // (address). With kStable, logs the value.
  Store,   // (address, value)
  Promote, // * (value); logs it.
  Guess,   // (value); logs it.
  Watch,   // * (address); calls __yk_twin_watch.
  IsInterpreting, // An I1: !TwinFrame::recording.
  Dead,           // (address, size)
  Fresh,          // (address)
  Comment,        // (text); calls __yk_twin_comment.
  // *+ (target, arguments...). Goes on at successor 0, or at successor 1, if there is one, when the
  // callee throws. The result, if it is used, goes to a slot.
  Call,
  // *+ (location), or no operand for a hand-back. Goes on at successor 0, which has no other
  // predecessor, and whose stackmap lists ControlFrame::values in order. imm is the site's number.
  ControlPoint,
  Jump,        // + To successor 0.
  Branch,      // + (I1): to successor 0 if true, else to successor 1, which differs from it.
  Switch,      // *+ (value, constants...): constant i leads to successor i + 1; 0 is the default.
  LabelSwitch, // *+ (address, symbols...): symbol i leads to successor i.
  Return,      // + (value), or no operand.
  Unreachable, // +
};

enum InstructionFlags : uint16_t {
  kVolatile = 1 << 0, // Load, Store
  kStable = 1 << 1,   // Load
  kWaypoint = 1 << 0, // ControlPoint
  kHandBack = 1 << 1, // ControlPoint: only the fast version can run what follows.
  // Call:
  kVariadic = 1 << 0,
  kTailCall = 1 << 1,      // Guaranteed; successor 0 only returns its result.
  kCallOutlined = 1 << 2,  // The callee is declared yk_outline.
  kCallAllocator = 1 << 3, // The callee is declared yk_allocator.
  kReturnsNew = 1 << 4,    // As malloc does.
  kNeverReturns = 1 << 5,
  // What the callee's declaration rules out. A call with no such flag may do anything.
  kAlwaysReturns = 1 << 6, // No throw, longjmp, exit or call back into the program.
  kReadsOnlyArguments = 1 << 7,
  kReadsNothing = 1 << 8,
  kWritesOnlyArguments = 1 << 9,
  kWritesNothing = 1 << 10, // That the program can see, errno aside.
  kWritesErrno = 1 << 11,
  kHasHiddenEffect = 1 << 12, // Like free: it must happen even though it writes nothing.
  kSetJump = 1 << 13,         // (target, buffer). The twin stops.
  kLongJump = 1 << 14,        // (target, buffer, value)
};

inline constexpr uint32_t kNone = 0xffffffff;

struct Instruction {
  Kind kind = Kind::Pure;
  ir::Op op = ir::Op::Nop;
  ir::Cond cond = ir::Cond::Eq;
  ir::Type type = ir::Type::Void; // Of the result.
  uint16_t flags = 0;
  uint8_t region = ir::kAnyRegion;              // Mark
  ir::TypeClass typeClass = ir::TypeClass::Any; // Load, Store
  uint32_t result = kNone;                      // A variable.
  uint32_t position = kNone;                    // In `positions`.
  Range operands;
  int64_t imm = 0;
  // Call: a function of this module that the target is known to be, whose `address` may be a
  // private copy. Otherwise kNone, and the runtime looks the target's address up.
  uint32_t callee = kNone;
  // Call: a symbol to call as adapter(target, arguments...) when the target's real signature is
  // not the one given here, or kNone. In the IR, an argument that is not a scalar is a pointer to
  // a copy of it, and such a result goes through a pointer that is the first argument.
  uint32_t adapter = kNone;
};

enum BlockFlags : uint32_t {
  kLogged = 1 << 0,       // Calls __yk_twin_block first. Set on each target of a branch or switch.
  kBackEdge = 1 << 1,     // Passing it means going round a loop. Also logged.
  kCannotReturn = 1 << 2, // No path from here reaches a Return.
  kLandingPad = 1 << 3,   // Successor 1 of a Call. Also logged.
};

struct Block {
  Range instructions;
  Range successors; // Block numbers within the function.
  Range stackmap;   // The slots that are live at its start, kLocalsSlot aside.
  uint32_t flags = 0;
};

// An entry of the stackmap section.
struct LiveSlot {
  uint16_t slot = 0;
  ir::Type type = ir::Type::Void;
  uint8_t unused = 0;
};

// Whoever enters a twin supplies its memory, 16-aligned. kLocalsSlot points to `localsSize` bytes,
// which hold nothing at a control point, and is always live. kSharedSlot points to `sharedSize`
// bytes, which last the whole call: in a function that the fast version entered they are in the
// fast frame. It is an ordinary value, in the stackmaps where it is live. Return leaves the result
// in kResultSlot.
inline constexpr uint16_t kLocalsSlot = 0;
inline constexpr uint16_t kResultSlot = 0;
inline constexpr uint16_t kSharedSlot = 1;
inline constexpr uint16_t kFirstParameterSlot = 2;

enum FunctionFlags : uint32_t {
  kUnroll = 1 << 0,
  kOutline = 1 << 1,
  kIdempotent = 1 << 2,
  kAllocator = 1 << 3,
  kHasControlPoint = 1 << 4,
  kNeedsFastFrame = 1 << 5, // It hands back, or its memory is over-aligned: never entered at 0.
  kHasTailCall = 1 << 6,
  kCatches = 1 << 7,
  kSetsJump = 1 << 8, // Never entered without kCatches.
};

struct Function {
  uint32_t name = 0; // In `strings`.
  uint32_t flags = 0;
  uint32_t address = 0; // A symbol: this very definition, even if another overrides it.
  uint32_t twin = 0;    // A symbol.
  Range blocks;         // The first is the entry.
  Range parameters;     // In `operands`: their types.
  ir::Type resultType = ir::Type::Void;
  std::array<uint8_t, 3> unused{};
  uint32_t slotCount = 0; // At least kFirstParameterSlot + parameters.count.
  uint32_t variableCount = 0;
  uint32_t localsSize = 0;
  uint32_t sharedSize = 0;
};

struct Position {
  uint32_t file = 0; // In `strings`.
  uint32_t line = 0;
};

// The IR section starts with this. Each table's `first` is a byte offset from the header,
// 8-aligned.
struct Header {
  Range functions;    // Function
  Range blocks;       // Block
  Range instructions; // Instruction
  Range operands;     // Operand
  Range successors;   // uint32_t
  Range constants;    // uint64_t, zero above the operand's type
  Range positions;    // Position
  Range strings;      // char, each string ending in a zero
};

// One for each translation unit, in writable data. `version` comes first in every version.
struct Module {
  uint32_t version;
  const Header *ir;
  const LiveSlot *stackmaps;
  const void *const *symbols;
  void *runtimeData; // Null at first.
};

} // namespace yk::format
