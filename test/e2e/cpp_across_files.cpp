// Templates, inline functions, lambdas and containers that two files both define, and global
// constructors that run instrumented code before the JIT exists and then use it.
// RUN: %compare --library object
#include "test.h"

#include <functional>
#include <map>
#include <string>
#include <vector>

inline long nextId() {
  static long last = atol("100"); // Not a constant, so it has a guard variable.
  return ++last;
}

template <class T> T cycle(std::vector<T> &items, T item) {
  if (items.size() == 40)
    items = std::vector<T>();
  items.push_back(item);
  return items[items.size() / 2];
}

std::function<long(long)> makeLookUp();

#ifdef LIBRARY
std::function<long(long)> makeLookUp() {
  return [counts = std::map<std::string, long>(), seen = std::vector<long>()](long i) mutable {
    return counts["name" + std::to_string(i % 23)] += cycle(seen, nextId());
  };
}
#else
static long firstId = [] { return yk_promote(nextId()); }();

static struct Prelude {
  Prelude() {
    start();
    HOT_LOOP(i, rounds) {
      mix(nextId() + firstId);
    }
  }
  ~Prelude() {
    HOT_LOOP(i, rounds) {
      mix(nextId());
    }
    finish();
  }
} prelude;

int main() {
  auto lookUp = makeLookUp();
  std::vector<long> numbers;
  HOT_LOOP(i, rounds) {
    mix(lookUp(i)), mix(cycle(numbers, nextId()));
  }
}
#endif
