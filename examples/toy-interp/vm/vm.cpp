#include "vm/vm.h"

#include "syntax/source.h"
#include "vm/classes.h"
#include "vm/text.h"

#include <map>

namespace toy {

Symbol intern(std::string_view name) { return globalNamed(name)->name; }

// Every symbol has a global, defined or not, so one table serves for both.
Global *globalNamed(std::string_view name) {
  static std::map<std::string, Global> globals;
  const auto [entry, isNew] = globals.try_emplace(std::string(name));
  Global *global = &entry->second;
  if (isNew) {
    global->name = entry->first.c_str();
    global->next = firstGlobal;
    firstGlobal = global;
  }
  return global;
}

void defineGlobal(Global *global, Value value) {
  const bool isFixed = global->state == Global::State::Undefined && !isMovable(value);
  const Global::State state = isFixed ? Global::State::Fixed : Global::State::Variable;
  global->value = value;
  if (global->state != state) {
    global->state = state;
    yk_invalidate(&global->watch);
  }
}

void throwValue(Value value) {
  Exception exception{.value = value};
  const Site *site = vm.blamedSite;
  Frame frame = vm.blamedFrame;
  while (site != nullptr && exception.siteCount < Exception::kMaxSites) {
    exception.sites[exception.siteCount++] = site;
    site = callSiteOf(frame);
    if (site != nullptr)
      frame -= site->calleeFrame;
  }
  exception.isTruncated = site != nullptr;
  throw Exception(exception);
}

void fail(std::initializer_list<std::string_view> parts) {
  std::string message;
  for (const std::string_view part : parts)
    message += part;
  throwValue(newString(message));
}

namespace {

std::string messageOf(Value thrown) try {
  if (hasTag(thrown, Tag::Instance)) {
    const Instance *instance = asInstance(thrown);
    const Member *message = findMember(instance->shape, intern("message"));
    if (message != nullptr && message->kind == Member::Kind::Field)
      return std::string(instance->shape->name) + ": " + display(instance->fields[message->field]);
  }
  return display(thrown);
} catch (const Exception &tooLarge) {
  return display(tooLarge.value);
}

} // namespace

std::string describe(const Exception &exception) {
  // The headline is the program's own line, even if the library noticed the fault.
  int headline = 0;
  while (headline + 1 < exception.siteCount && exception.sites[headline]->isInLibrary)
    ++headline;
  const Site *site = exception.sites[headline];
  std::string report = site->source->diagnostic(site->offset, messageOf(exception.value));
  for (int i = 0; i < exception.siteCount; ++i) {
    site = exception.sites[i];
    report.append("  in ").append(site->function).append(" at ");
    report.append(site->source->position(site->offset)).append("\n");
  }
  return exception.isTruncated ? report + "  ...\n" : report;
}

} // namespace toy
