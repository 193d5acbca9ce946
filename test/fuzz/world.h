// The memory that random traces work on. Every hint that they give about it is true.
#pragma once

#include "fuzz/random.h"
#include "ir/ops.h"

#include <bitset>
#include <span>
#include <string>

namespace yk::fuzz {

enum Region : uint8_t {
  kTyped = 1, // Objects whose fields have type classes.
  kRecords,   // Objects with fields.
  kBytes,     // Pointers may go anywhere in it.
  kHeap,      // Nodes, whose addresses vary from run to run and so never become data.
  kScratch,   // Words that die, and the objects of a pool.
};

struct Node {
  std::array<uint64_t, 3> data;
  Node *next;
};

struct Object {
  std::array<uint64_t, 6> data;
  Object *peer; // In the same region.
  Node *node;
};

inline constexpr size_t kObjectsPerRegion = 4;
inline constexpr size_t kPoolObjects = 3;
inline constexpr size_t kWordsPerScratch = 4;
inline constexpr size_t kScratchWords = (1 + kPoolObjects) * kWordsPerScratch;
inline constexpr size_t kLocalWords = 4;
using DeadWords = std::bitset<kScratchWords>;

struct World {
  std::array<std::array<Object, kObjectsPerRegion>, 2> objects; // kTyped, kRecords
  std::array<uint64_t, 16> bytes;
  std::array<uint64_t, kScratchWords> scratch; // A stack, then the pool's objects.
  std::array<uint64_t *, kPoolObjects> pool;
  std::array<uint64_t, 8> readOnly;
  uint64_t callLog;

  void reset(uint64_t seed);
  [[nodiscard]] uint64_t randomPointer(Region region, Random &random) const;
};

World &world();
Node *newNode();
Node &oldNode(size_t index); // Exists from the start; index is below kObjectsPerRegion.

// Favours the values at which arithmetic goes wrong.
uint64_t randomValue(ir::Type type, Random &random);

// The values and all memory that is not dead, with nodes and locals by content and not by address.
std::string describe(std::span<const uint64_t> values, uint64_t frameBase, DeadWords dead);

// The address of a trace's locals, from FrameBase.
inline constexpr int64_t kLocalsOffset = -96;

} // namespace yk::fuzz
