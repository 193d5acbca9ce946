#include "x64/layout.h"

#include "x64/stubs.h"
#include "x64/unwind.h"

#include <algorithm>
#include <cstring>
#include <unordered_map>
#include <utility>

namespace yk::x64 {
namespace {

using Kind = Piece::Kind;

// Jumps and stubs are many and all alike, so they are copied here rather than encoded by Zydis.
constexpr uint8_t kJump = 0xe9;
constexpr uint8_t kShortJump = 0xeb;
constexpr uint8_t kShortBranch = 0x70;
constexpr uint8_t kTwoByteOpcode = 0x0f;
constexpr uint8_t kBranch = 0x80;
constexpr uint8_t kPushImmediate = 0x68;
constexpr uint8_t kIgnoredPrefix = 0x2e;
constexpr uint8_t kBreakpoint = 0xcc;
constexpr std::array<uint8_t, 2> kPushRipRelative{0xff, 0x35};
constexpr std::array<uint8_t, 2> kJumpRipRelative{0xff, 0x25};
constexpr std::array<std::array<uint8_t, 8>, 8> kNopByLength{{{0x90},
                                                              {0x66, 0x90},
                                                              {0x0f, 0x1f, 0x00},
                                                              {0x0f, 0x1f, 0x40},
                                                              {0x0f, 0x1f, 0x44},
                                                              {0x66, 0x0f, 0x1f, 0x44},
                                                              {0x0f, 0x1f, 0x80},
                                                              {0x0f, 0x1f, 0x84}}};

// The least that a processor fetches at once. A displacement within one such block is never seen
// half patched.
constexpr uint32_t kFetchBlock = 16;
constexpr uint32_t kFieldSize = 4;
// More than any piece takes, with its padding and its exit's stub.
constexpr size_t kMaxBytesPerPiece = 40;
// In a longer loop, a jump saved on each iteration is not worth one more on each entry.
constexpr ptrdiff_t kMaxPiecesToRotate = 48;

class Layout {
public:
  Layout(std::vector<Piece> pieces, const CompileRequest &request)
      : pieces_(std::move(pieces)), request_(request) {
    map_.exits.resize(request.trace.exits.size());
  }

  std::optional<Image> run() {
    branchBackOnLastGuard();
    constexpr size_t kFixedBytes = 128;
    bytes_ =
        std::make_unique_for_overwrite<uint8_t[]>(pieces_.size() * kMaxBytesPerPiece + kFixedBytes);
    for (size_t index = 0; index < pieces_.size(); ++index) {
      if (index == resumeAt_ && index != 0)
        aim(skipField_ + kFieldSize, size_);
      place(pieces_[index]);
    }
    writeStubs();
    writeData();
    return install();
  }

private:
  struct Reference {
    uint32_t field;
    uint32_t end; // Of the instruction.
    Kind kind;
    int64_t value;
  };

  // Turns `head: A; exit if c; B; jump head` into `jump rest; head: B; rest: A; head unless c;
  // exit`.
  void branchBackOnLastGuard() {
    if (pieces_.back().kind != Kind::BackEdge)
      return;
    const auto head = std::ranges::find(pieces_, Kind::LoopHead, &Piece::kind);
    const auto backEdge = pieces_.end() - 1;
    auto tail = backEdge;
    while (tail != head && tail[-1].kind != Kind::ExitJump)
      --tail;
    if (tail == head)
      return;
    const bool isEmpty =
        std::all_of(tail, backEdge, [](const Piece &piece) { return piece.kind == Kind::Comment; });
    const bool isPeeled = request_.trace.insts.back().op == ir::Op::Repeat;
    if (!isEmpty && (!isPeeled || backEdge - head > kMaxPiecesToRotate))
      return;
    const auto rest = std::rotate(head + 1, tail, backEdge);
    if (!isEmpty)
      resumeAt_ = rest - pieces_.begin();
    Piece &guard = backEdge[-1];
    backEdge->flag = negated(std::exchange(guard.flag, Flag::Always));
    std::swap(guard, *backEdge);
  }

  void put(uint8_t byte) { bytes_[size_++] = byte; }
  template <class Value> void putValue(const Value &value) {
    std::memcpy(&bytes_[size_], &value, sizeof value);
    size_ += sizeof value;
  }
  void setField(uint32_t field, int64_t distance) {
    const auto displacement = static_cast<int32_t>(distance);
    std::memcpy(&bytes_[field], &displacement, kFieldSize);
  }
  // For an instruction that ends with its displacement.
  void aim(uint32_t end, uint32_t target) { setField(end - kFieldSize, int64_t{target} - end); }

  void putJump(Flag flag) {
    if (flag != Flag::Always)
      put(kTwoByteOpcode);
    put(flag == Flag::Always ? kJump : kBranch | static_cast<uint8_t>(flag));
    size_ += kFieldSize;
  }

  void placeExitJump(const Piece &piece) {
    // Prefixes, unlike a no-op, leave the jump next to its comparison.
    const uint32_t opcodeSize = piece.flag == Flag::Always ? 1 : 2;
    while ((size_ + opcodeSize) % kFetchBlock > kFetchBlock - kFieldSize)
      put(kIgnoredPrefix);
    putJump(piece.flag);
    std::array<uint32_t, 2> &jumps = map_.exits[piece.value].jumps;
    jumps[jumps[0] == 0 ? 0 : 1] = size_;
  }

  void placeLoopHead() {
    if (resumeAt_ != 0) {
      putJump(Flag::Always);
      skipField_ = size_ - kFieldSize;
    }
    while (size_ % kFetchBlock != 0) {
      const size_t length = std::min<size_t>(kFetchBlock - size_ % kFetchBlock, 8);
      std::memcpy(&bytes_[size_], kNopByLength[length - 1].data(), length);
      size_ += length;
    }
    map_.loop = size_;
  }

  void placeBackEdge(Flag flag) {
    const int64_t shortDistance = int64_t{*map_.loop} - (size_ + 2);
    if (shortDistance < INT8_MIN) {
      putJump(flag);
      return aim(size_, *map_.loop);
    }
    put(flag == Flag::Always ? kShortJump : kShortBranch | static_cast<uint8_t>(flag));
    put(shortDistance);
  }

  void place(const Piece &piece) {
    switch (piece.kind) {
    case Kind::ExitJump:
      return placeExitJump(piece);
    case Kind::Landing:
      putValue(kLandingMarker);
      size_ += kFieldSize;
      return landings_.push_back({size_ - kFieldSize, size_, piece.kind, piece.value});
    case Kind::LoopHead:
      return placeLoopHead();
    case Kind::BackEdge:
      return placeBackEdge(piece.flag);
    case Kind::Comment:
      return map_.comments.push_back({size_, static_cast<uint32_t>(piece.value)});
    default:
      if (piece.kind != Kind::Plain)
        references_.push_back({size_ + piece.field, size_ + piece.length, piece.kind, piece.value});
      std::memcpy(&bytes_[size_], piece.bytes.data(), piece.bytes.size());
      size_ += piece.length;
    }
  }

  void putThroughPool(std::array<uint8_t, 2> opcode, const void *pointer) {
    putValue(opcode);
    size_ += kFieldSize;
    references_.push_back(
        {size_ - kFieldSize, size_, Kind::Pool, reinterpret_cast<int64_t>(pointer)});
  }

  // Each stub pushes its exit's number, and they share the rest of the way to the handler.
  void writeStubs() {
    map_.stubs = size_;
    put(kBreakpoint); // Stops speculation past an indirect jump.
    const uint32_t shared = size_;
    putThroughPool(kPushRipRelative, request_.owner);
    putThroughPool(kJumpRipRelative, reinterpret_cast<const void *>(&yk_x64_exit));
    const auto putStub = [&](uint32_t number) {
      const uint32_t start = size_;
      put(kPushImmediate);
      putValue(number);
      putJump(Flag::Always);
      aim(size_, shared);
      return start;
    };
    for (uint32_t number = 0; number < map_.exits.size(); ++number) {
      Image::Exit &exit = map_.exits[number];
      if (exit.jumps[0] != 0)
        exit.stub = putStub(number);
      for (const uint32_t end : exit.jumps)
        if (end != 0)
          aim(end, exit.stub);
    }
    for (const Reference &landing : landings_)
      aim(landing.end, putStub(landing.value | kExceptionBit));
  }

  void writeData() {
    while (size_ % sizeof(int64_t) != 0)
      put(kBreakpoint);
    std::unordered_map<int64_t, uint32_t> pool;
    for (const Reference &reference : references_) {
      if (reference.kind != Kind::Pool)
        continue;
      const auto [entry, isNew] = pool.try_emplace(reference.value, size_);
      if (isNew)
        putValue(reference.value);
      setField(reference.field, entry->second - reference.end);
    }
    // A whole word, since a vector operand reads that far beyond its constant.
    map_.invalidated = size_;
    putValue(int64_t{0});
  }

  // Shifts the whole trace to start its loop on a cache line, which spares the entry most padding.
  std::optional<Image> install() {
    const uint32_t shift = -map_.loop.value_or(0) % kCodeAlignment;
    std::optional<CodeBlock> block = CodeBlock::allocate(shift + size_);
    if (!block)
      return std::nullopt;
    const auto start = reinterpret_cast<int64_t>(block->code().data() + shift);
    for (const Reference &reference : references_)
      if (reference.kind == Kind::Near)
        setField(reference.field, reference.value - (start + reference.end));
      else if (reference.kind == Kind::Invalidated)
        setField(reference.field, map_.invalidated - reference.end);
    std::memcpy(block->writable() + shift, bytes_.get(), size_);
    map_.entry = shift;
    return Image{std::move(*block), std::move(map_)};
  }

  std::vector<Piece> pieces_;
  const CompileRequest &request_;
  std::unique_ptr<uint8_t[]> bytes_;
  uint32_t size_ = 0;
  Image::Map map_;
  std::vector<Reference> references_;
  std::vector<Reference> landings_;
  size_t resumeAt_ = 0; // The piece at which a rotated loop is entered.
  uint32_t skipField_ = 0;
};

} // namespace

std::optional<Image> layOut(std::vector<Piece> pieces, const CompileRequest &request) {
  return Layout(std::move(pieces), request).run();
}

} // namespace yk::x64
