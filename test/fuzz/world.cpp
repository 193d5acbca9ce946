#include "fuzz/world.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <limits>
#include <vector>

namespace yk::fuzz {
namespace {

std::vector<Node> &heap() {
  static std::vector<Node> nodes(1 << 14);
  return nodes;
}
size_t nodesInUse = 0;

class Description {
public:
  explicit Description(uint64_t frameBase) : locals_(frameBase + kLocalsOffset) {}

  void addLine(const std::string &name, std::span<const uint64_t> words) {
    text_ += name + ":";
    for (const uint64_t word : words)
      addWord(word);
    text_ += "\n";
  }

  template <class Words> void addWords(const std::string &name, const Words &words) {
    addLine(name, std::bit_cast<std::array<uint64_t, sizeof(Words) / 8>>(words));
  }

  std::string finish() {
    if (seenLocals_)
      addLine("locals", {reinterpret_cast<const uint64_t *>(locals_), kLocalWords});
    for (size_t i = 0; i < nodes_.size(); ++i)
      addWords("node" + std::to_string(i), *nodes_[i]);
    return std::move(text_);
  }

private:
  void addWord(uint64_t word) {
    if (word == locals_) {
      seenLocals_ = true;
      text_ += " locals";
    } else if (word - reinterpret_cast<uint64_t>(heap().data()) < nodesInUse * sizeof(Node)) {
      const auto *node = reinterpret_cast<const Node *>(word);
      const size_t number = std::ranges::find(nodes_, node) - nodes_.begin();
      if (number == nodes_.size())
        nodes_.push_back(node);
      text_ += " node" + std::to_string(number);
    } else {
      std::array<char, 17> digits{' '};
      text_.append(digits.data(), std::to_chars(&digits[1], digits.end(), word, 16).ptr);
    }
  }

  uint64_t locals_;
  bool seenLocals_ = false;
  std::vector<const Node *> nodes_;
  std::string text_;
};

double randomDouble(Random &random) {
  using Limits = std::numeric_limits<double>;
  const double magnitude =
      random.percent(60)
          ? random.below(64) / 4.0
          : random.among({0.0, 1.0, 2.0, 0.5, 0x1p31, 0x1p63, 0x1p53, 0x1p31 - 1, 1e30,
                          Limits::infinity(), Limits::quiet_NaN(), Limits::denorm_min()});
  return random.percent(30) ? -magnitude : magnitude;
}

} // namespace

World &world() {
  static World instance;
  return instance;
}

Node *newNode() { return &heap().at(nodesInUse++); }
Node &oldNode(size_t index) { return heap()[index]; }

uint64_t randomValue(ir::Type type, Random &random) {
  if (type == ir::Type::F64 && random.percent(95))
    return std::bit_cast<uint64_t>(randomDouble(random));
  if (type == ir::Type::F32 && random.percent(95))
    return std::bit_cast<uint32_t>(static_cast<float>(randomDouble(random)));
  const uint64_t power = uint64_t{1} << random.below(ir::bitsOf(type));
  const uint64_t edge = uint64_t{1} << random.among({7, 8, 15, 16, 31, 32, 63});
  const uint64_t small = random.below(10);
  return ir::maskOf(type) &
         random.among({small, small, small, -small, power, power - 1, -power, edge, edge - 1, -edge,
                       random.next(), random.next() % 256});
}

void World::reset(uint64_t seed) {
  Random random(seed);
  const auto fill = [&](std::span<uint64_t> words) {
    for (uint64_t &word : words)
      word = randomValue(random.percent(30) ? ir::Type::F64 : ir::Type::I64, random);
  };
  nodesInUse = kObjectsPerRegion;
  for (size_t i = 0; i < kObjectsPerRegion; ++i) {
    fill(oldNode(i).data);
    oldNode(i).next = &oldNode(random.below(kObjectsPerRegion));
  }
  for (auto &region : objects)
    for (Object &object : region) {
      fill(object.data);
      object.peer = &region[random.below(kObjectsPerRegion)];
      object.node = &oldNode(random.below(kObjectsPerRegion));
    }
  fill(bytes);
  fill(scratch);
  fill(readOnly);
  for (size_t i = 0; i < kPoolObjects; ++i)
    pool[i] = &scratch[(i + 1) * kWordsPerScratch];
  callLog = 0;
}

uint64_t World::randomPointer(Region region, Random &random) const {
  if (region == kBytes)
    return reinterpret_cast<uint64_t>(bytes.data()) + random.among({0, 0, 1, 4, 8, 16, 24});
  if (region == kHeap)
    return reinterpret_cast<uint64_t>(&oldNode(random.below(kObjectsPerRegion)));
  return reinterpret_cast<uint64_t>(&objects[region - kTyped][random.below(kObjectsPerRegion)]);
}

std::string describe(std::span<const uint64_t> values, uint64_t frameBase, DeadWords dead) {
  Description description(frameBase);
  description.addLine("values", values);
  const World &memory = world();
  for (size_t i = 0; i < kObjectsPerRegion; ++i) {
    description.addWords("typed" + std::to_string(i), memory.objects[0][i]);
    description.addWords("record" + std::to_string(i), memory.objects[1][i]);
    description.addWords("old", &oldNode(i));
  }
  description.addLine("bytes", memory.bytes);
  auto scratch = memory.scratch;
  for (size_t i = 0; i < kScratchWords; ++i)
    scratch[i] = dead[i] ? 0xdead : scratch[i];
  description.addLine("scratch", scratch);
  description.addWords("calls", memory.callLog);
  return description.finish();
}

} // namespace yk::fuzz
