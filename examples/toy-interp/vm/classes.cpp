#include "vm/classes.h"

#include "vm/calls.h"

#include <array>

namespace toy {
namespace {

struct CacheEntry {
  const Shape *shape;
  Symbol name;
  const Member *member;
};

constexpr size_t kCacheSize = 1021;
std::array<CacheEntry, kCacheSize> globalCache;

Member *search(const Shape *shape, Symbol name) {
  Member *member = shape->members;
  while (member != nullptr && member->name != name)
    member = member->next;
  return member;
}

Member *addMember(Shape *shape, Member member) {
  member.next = shape->members;
  return shape->members = permanent<Member>(member);
}

// True if `name` is a field in `shape` or any subclass.
bool isFieldBelow(const Shape *shape, Symbol name) {
  for (const Shape *child = shape->firstChild; child != nullptr; child = child->nextSibling)
    if (isFieldBelow(child, name))
      return true;
  const Member *member = search(shape, name);
  return member != nullptr && member->kind == Member::Kind::Field;
}

void installMethod(Shape *shape, const Member &method) {
  Member *member = search(shape, method.name);
  if (member == nullptr)
    member = addMember(shape, method);
  member->kind = Member::Kind::Method;
  member->method = method.method;
  member->owner = method.owner;
  const Member *accessed = search(shape, method.method->accessedField);
  if (accessed != nullptr && accessed->kind == Member::Kind::Field) {
    member->kind = method.method->arity == 0 ? Member::Kind::Getter : Member::Kind::Setter;
    member->field = accessed->field;
  }
  if (method.name == intern("init"))
    shape->initialiser = method.method;

  for (Shape *child = shape->firstChild; child != nullptr; child = child->nextSibling) {
    const Member *existing = search(child, method.name);
    if (existing == nullptr || existing->owner != child)
      installMethod(child, method);
  }
}

[[noreturn]] __attribute__((yk_outline)) void failNoField(Value object, Symbol name) {
  fail({typeName(object), " has no field ", name});
}

} // namespace

Shape *asClass(Value value) {
  if (!is(value, Kind::Class))
    fail({"expected a class, not ", typeName(value)});
  return as<Shape>(value);
}

Shape *newClass(Symbol name, Shape *parent, std::span<const Symbol> fields) {
  auto *shape = permanent<Shape>(Shape{{Kind::Class}, name, parent, {}, {}, {}, {}, 0});
  if (parent != nullptr) {
    shape->nextSibling = parent->firstChild;
    parent->firstChild = shape;
    shape->fieldCount = parent->fieldCount;
    shape->initialiser = parent->initialiser;
    for (const Member *member = parent->members; member != nullptr; member = member->next)
      addMember(shape, *member);
  }
  for (const Symbol field : fields) {
    const Member *existing = search(shape, field);
    if (existing == nullptr)
      addMember(shape, {Member::Kind::Field, shape->fieldCount++, nullptr, field, shape, nullptr});
    else if (existing->kind != Member::Kind::Field)
      fail({field, " cannot be both a field and a method"});
  }
  return shape;
}

void defineMethod(Shape *shape, Symbol name, const Function *method) {
  if (isFieldBelow(shape, name))
    fail({name, " cannot be both a field and a method"});
  installMethod(shape, {Member::Kind::Method, 0, method, name, shape, nullptr});
  yk_invalidate(&definitionsWatch);
}

const Member *findMember(const Shape *shape, Symbol name) { return search(shape, name); }

const Member *InlineCache::refill(const Shape *shape) const {
  const uintptr_t hash = reinterpret_cast<uintptr_t>(shape) ^ reinterpret_cast<uintptr_t>(name_);
  CacheEntry &entry = globalCache[hash % kCacheSize];
  if (entry.shape != shape || entry.name != name_) {
    const Member *member = search(shape, name_);
    if (member == nullptr)
      return nullptr;
    entry = {shape, name_, member};
  }
  shape_ = shape;
  field_ = entry.member->field;
  return member_ = entry.member;
}

Value &InlineCache::uncachedField(Value object, const Site *site, Frame frame) const {
  if (hasTag(object, Tag::Instance)) {
    const Member *member = find(asInstance(object)->shape);
    if (member != nullptr && yk_stable(member->kind) == Member::Kind::Field)
      return asInstance(object)->fields[yk_stable(member->field)];
  }
  shape_ = nullptr; // It may now name a method, which `field` must not take for a hit.
  blame(site, frame);
  failNoField(object, name_);
}

} // namespace toy
