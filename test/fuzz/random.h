#pragma once

#include <cstdint>
#include <initializer_list>
#include <iterator>

namespace yk::fuzz {

// SplitMix64's finaliser.
constexpr uint64_t mix(uint64_t bits) {
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

// Gives the same numbers for a seed with every standard library.
class Random {
public:
  explicit Random(uint64_t seed) : state_(mix(seed)) {}

  uint64_t next() { return mix(state_ += 0x9e3779b97f4a7c15); }
  uint32_t below(uint64_t limit) { return next() % limit; }
  bool percent(unsigned chance) { return below(100) < chance; }
  template <class Range> auto among(const Range &range) { return range[below(std::size(range))]; }
  template <class Item> Item among(std::initializer_list<Item> items) {
    return items.begin()[below(items.size())];
  }

private:
  uint64_t state_;
};

} // namespace yk::fuzz
