// Classes, their shapes, and the caches that find a field or a method by name.
//
// A class's fields are known when it is declared, so all its instances share one shape and hold
// their fields in line. A lookup tries the node's own inline cache, then a global cache, and only
// then searches the shape. Redefining a method changes its Member in place, so neither cache is
// ever stale.
#pragma once

#include "vm/objects.h"

#include <span>

namespace toy {

struct Member {
  // A getter's body is `return self.x`, and a setter's is `self.x = parameter`. Both run with no
  // call.
  enum class Kind : uint8_t { Field, Method, Getter, Setter };

  Kind kind;
  int field;
  const Function *method;
  Symbol name;
  const Shape *owner; // The class that declared it, from which the others inherit it.
  Member *next;
};

// A class is its instances' shape. It is permanent.
struct Shape : Object {
  Symbol name;
  Shape *parent;
  Shape *firstChild;
  Shape *nextSibling;
  Member *members; // Inherited ones too.
  const Function *initialiser;
  int fieldCount;
};

// Fails if the value is not a class.
Shape *asClass(Value value);

// `parent` may be null.
Shape *newClass(Symbol name, Shape *parent, std::span<const Symbol> fields);

// Adds or replaces a method, in the subclasses that inherit it too.
void defineMethod(Shape *shape, Symbol name, const Function *method);

// Null if there is none.
//
// Hint: on a constant shape and name the whole search becomes a constant.
__attribute__((yk_idempotent)) const Member *findMember(const Shape *shape, Symbol name);

class InlineCache {
public:
  explicit InlineCache(Symbol name) : name_(name) {}

  [[nodiscard]] Symbol name() const { return name_; }

  // Null if there is none.
  [[nodiscard]] const Member *find(const Shape *shape) const {
    // Hint: the interpreter keeps rewriting this cache, so a trace could not fold it. The trace is
    // its own cache instead, with one guard on the shape.
    if (!yk_is_interpreting()) {
      yk_watch(&definitionsWatch);
      return findMember(yk_promote(shape), yk_stable(name_));
    }
    return shape == shape_ ? member_ : refill(shape);
  }

  // The field of `object` that has this name.
  [[nodiscard]] Value &field(Value object, const Site *site, Frame frame) const {
    if (hasTag(object, Tag::Instance)) [[likely]] {
      Instance *instance = asInstance(object);
      if (yk_is_interpreting() && instance->shape == shape_) [[likely]]
        return instance->fields[field_];
    }
    return uncachedField(object, site, frame);
  }

private:
  const Member *refill(const Shape *shape) const;
  Value &uncachedField(Value object, const Site *site, Frame frame) const;

  Symbol name_;
  mutable const Shape *shape_ = nullptr;
  mutable const Member *member_ = nullptr;
  mutable int field_ = 0;
};

} // namespace toy
