#include "opt/passes.h"

#include <algorithm>

namespace yk::opt {

using namespace ir;

namespace {

// C copies a union as an integer. Where that is only ever used as a float, load it as one.
std::vector<bool> findFloatLoads(const Trace &trace) {
  std::vector<bool> asFloat(trace.insts.size());
  std::vector<bool> asInteger(trace.insts.size());
  for (const Inst &inst : trace.insts) {
    if (inst.op == Op::Bitcast)
      asFloat[indexOf(inst.a)] = inst.type == Type::F64;
    else if (inst.op == Op::Store)
      asInteger[indexOf(inst.a)] = true;
    else
      forEachOperand(trace, inst, [&](Ref operand) { asInteger[indexOf(operand)] = true; });
  }
  for (size_t i = 0; i < asFloat.size(); ++i)
    asFloat[i] = asFloat[i] && !asInteger[i] && trace.insts[i].op == Op::Load;
  return asFloat;
}

} // namespace

bool hasFloatLoads(const Trace &trace) {
  const std::vector<bool> found = findFloatLoads(trace);
  return std::ranges::find(found, true) != found.end();
}

Ref copyInstruction(Emitter &emitter, const Trace &from, Ref ref, std::span<const Ref> copies) {
  // `from` may be the emitter's own trace, so nothing in it is held across an emit.
  Inst inst = from[ref];
  inst.sunk = false;
  const auto rename = [&](std::vector<Ref> values) {
    for (Ref &value : values)
      value = copies[indexOf(value)];
    return values;
  };
  const ExitId exit = inst.exit;
  const auto copyExit = [&] {
    return Exit{.values = rename(from[exit].values), .origin = from[exit].origin};
  };
  for (Ref *operand : {&inst.a, &inst.b, &inst.c})
    if (*operand != Ref::None)
      *operand = copies[indexOf(*operand)];

  switch (inst.op) {
  case Op::Nop:
    return Ref::None;
  case Op::Guard:
    emitter.guard(inst.a, inst.imm != 0, copyExit);
    return Ref::None;
  case Op::Call: {
    Call call = from.callOf(inst);
    call.args = rename(std::move(call.args));
    return emitter.call(inst.type, inst.a, std::move(call),
                        exit == ExitId::None ? std::nullopt : std::optional(copyExit()));
  }
  case Op::Jump:
  case Op::Restart:
    emitter.trace().outputs = rename(from.outputs);
    break;
  default:
    break;
  }
  if (exit != ExitId::None)
    inst.exit = emitter.addExit(copyExit());
  return emitter.emit(inst);
}

std::vector<Ref> copyBody(Emitter &emitter, const Trace &trace) {
  emitter.trace().comments = trace.comments;
  emitter.trace().frameSize = trace.frameSize;
  const std::vector<bool> floatLoads = findFloatLoads(trace);
  std::vector<Ref> copies(trace.insts.size(), Ref::None);
  for (size_t i = 0; i + 1 < trace.insts.size(); ++i) {
    if (floatLoads[i] && emitter.has(Optimisation::Lower)) {
      Inst load = trace.insts[i];
      load.a = copies[indexOf(load.a)];
      load.type = Type::F64;
      copies[i] = emitter.reinterpret(Type::I64, emitter.emit(load));
    } else {
      copies[i] = copyInstruction(emitter, trace, static_cast<Ref>(i), copies);
    }
  }
  return copies;
}

Trace simplify(const Trace &trace, Optimisations enabled) {
  Emitter emitter(enabled);
  const std::vector<Ref> copies = copyBody(emitter, trace);
  copyInstruction(emitter, trace, static_cast<Ref>(trace.insts.size() - 1), copies);
  return std::move(emitter.trace());
}

} // namespace yk::opt
