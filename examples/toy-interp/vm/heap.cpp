// Cheney's algorithm: copy the roots to the other space, then scan that space from its start,
// copying whatever the scanned objects point to, until the scan catches up.
//
// The stack may hold stale values in slots that are not in use, and traces leave even more of them.
// They are harmless because each collection updates or clears every slot that was ever written.
#include "vm/heap.h"

#include "vm/calls.h"
#include "vm/classes.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstring>
#include <memory_resource>
#include <utility>

namespace toy {
namespace {

constexpr size_t kMaxLiveBytes = size_t{1} << 30;
constexpr size_t kSpaceBytes = 8 * kMaxLiveBytes; // Address space; pages come on first use.
constexpr size_t kMinGrowthBytes = size_t{1} << 20;
constexpr size_t kGrowthPerLiveByte = 3;
constexpr int kFreedByte = 0xd9;

char *currentSpace;
char *otherSpace;
bool stressed;
int64_t collections;

char *reserve(size_t size) {
  void *memory = mmap(nullptr, size, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED)
    throw std::bad_alloc();
  return static_cast<char *>(memory);
}

size_t usedBytes() { return static_cast<size_t>(heap.next - currentSpace); }

void setTrigger() {
  const size_t growth = std::max(kMinGrowthBytes, usedBytes() * kGrowthPerLiveByte);
  heap.trigger = heap.next + (stressed ? 0 : growth);
  heap.isCollectionDue = false;
}

// An object's first word: a Kind, an instance's shape or, once it is copied, the copy's value.
uint64_t headerOf(const char *object) {
  uint64_t header = 0;
  std::memcpy(&header, object, sizeof header);
  return header;
}

// An object is some bytes that the collector only copies, then some values.
struct Layout {
  size_t rawBytes;
  size_t values;

  [[nodiscard]] size_t size() const { return rawBytes + (values * sizeof(Value)); }
};

// An array's elements are not part of this; they follow it.
Layout layoutOf(const char *object) {
  const uint64_t header = headerOf(object);
  if (header > static_cast<uint64_t>(Kind::Last)) {
    const Shape *shape = reinterpret_cast<const Instance *>(object)->shape;
    return {sizeof(Instance), static_cast<size_t>(shape->fieldCount)};
  }
  switch (static_cast<Kind>(header)) {
  case Kind::Array:
    return {sizeof(Array), 0};
  case Kind::Box:
    return {sizeof(Kind), 1};
  case Kind::Closure:
    return {sizeof(Closure),
            static_cast<size_t>(reinterpret_cast<const Closure *>(object)->function->captureCount)};
  case Kind::Dictionary:
    return {sizeof(Dictionary) - (2 * sizeof(Value)), 2};
  case Kind::Float:
    return {sizeof(BoxedFloat), 0};
  case Kind::Escape:
    return {sizeof(Escape), 0};
  default:
    return {sizeof(Blob) + alignedSize(reinterpret_cast<const Blob *>(object)->size), 0};
  }
}

class Copier {
public:
  explicit Copier(char *to) : scanned_(to), next_(to) {}

  void forward(Value &value) {
    if (!isMovable(value))
      return;
    const auto tag = static_cast<Tag>(bits(value) & kTagMask);
    char *object = untag<char>(value, tag);
    if (const auto header = static_cast<Value>(headerOf(object)); !isTaggedNumber(header)) {
      value = header;
      return;
    }
    char *copy = append(object, layoutOf(object).size());
    if (tag == Tag::Array) {
      auto *array = reinterpret_cast<Array *>(copy);
      array->capacity = std::min(array->capacity, 2 * array->length);
      array->items = reinterpret_cast<Value *>(append(array->items, array->length * sizeof(Value)));
      next_ += (array->capacity - array->length) * sizeof(Value);
    }
    value = tagged(copy, tag);
    std::memcpy(object, &value, sizeof value);
  }

  void forwardAll(Value *values, size_t count) {
    for (size_t i = 0; i < count; ++i)
      forward(values[i]);
  }

  // Returns the end of what was copied.
  char *finish() {
    while (scanned_ != next_) {
      if (headerOf(scanned_) == static_cast<uint64_t>(Kind::Array)) {
        const auto *array = reinterpret_cast<Array *>(scanned_);
        forwardAll(array->items, array->length);
        scanned_ += sizeof(Array) + (array->capacity * sizeof(Value));
      } else {
        const Layout layout = layoutOf(scanned_);
        forwardAll(reinterpret_cast<Value *>(scanned_ + layout.rawBytes), layout.values);
        scanned_ += layout.size();
      }
    }
    return next_;
  }

private:
  char *append(const void *bytes, size_t size) {
    std::memcpy(next_, bytes, size);
    return std::exchange(next_, next_ + size);
  }

  char *scanned_;
  char *next_;
};

} // namespace

void startHeap(bool isStressed) {
  stressed = isStressed;
  heap.next = currentSpace = reserve(kSpaceBytes);
  otherSpace = reserve(kSpaceBytes);
  setTrigger();
  vm.stackLimit = vm.stack = reinterpret_cast<Frame>(reserve(kStackSlots * sizeof(Value)));
}

void *allocateSized(size_t header, uint64_t count, size_t itemSize) {
  // What is left of the space after this is the slack that lets `allocate` go unchecked.
  if (count > kMaxLiveBytes / itemSize || usedBytes() > kSpaceBytes - (3 * kMaxLiveBytes))
    fail({"out of memory"});
  return allocate(header + alignedSize(count * itemSize));
}

void collect(Frame top) {
  Copier copier(otherSpace);
  copier.forwardAll(vm.stack, top - vm.stack);
  std::fill(top, vm.stackLimit, Value::Nil);
  for (Global *global = firstGlobal; global != nullptr; global = global->next)
    copier.forward(global->value);
  char *end = copier.finish();

  if (stressed)
    std::memset(currentSpace, kFreedByte, usedBytes());
  std::swap(currentSpace, otherSpace);
  heap.next = end;
  ++collections;
  setTrigger();
  if (usedBytes() > kMaxLiveBytes)
    fail({"out of memory"});
}

bool isMovable(Value value) {
  return !isTaggedNumber(value) &&
         bits(value) - reinterpret_cast<uint64_t>(currentSpace) < kSpaceBytes;
}

int64_t collectionCount() { return collections; }

void *allocatePermanent(size_t size) {
  static std::pmr::monotonic_buffer_resource arena;
  return arena.allocate(std::max(size, sizeof(Value)), alignof(Value));
}

} // namespace toy
