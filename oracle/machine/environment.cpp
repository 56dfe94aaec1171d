// The interface: what a call of an undefined function shows, and what the environment supplies. The
// native runtime does the same from the same signatures.

#include "oracle/machine/machine.h"

#include <algorithm>
#include <cmath>

namespace unwindle::machine {

using namespace core;

namespace {

Word numberWord(Type type, Value value) {
  // The bits of a NaN depend on how it was computed.
  if (isFloating(type) && std::isnan(asDouble(value)))
    return {Word::Kind::Anything};
  return {isSigned(type) && hasAnyMagnitude(value) ? Word::Kind::SameSign : Word::Kind::Number,
          value};
}

Question questionFor(const Stub& stub) {
  Question question{.callee = stub.callee, .mayThrow = stub.mayThrow, .mayRaise = stub.mayRaise};
  if (stub.signature.result.kind != ParameterKind::Void)
    question.supplies = &stub.signature.result;
  for (const Parameter& param : stub.signature.parameters)
    if (param.writable || param.kind == ParameterKind::Built) {
      question.suppliesMore = question.supplies != nullptr;
      question.supplies = question.suppliesMore ? question.supplies : &param;
    }
  return question;
}

} // namespace

void Machine::emit(const Event& event) {
  if (status == Status::Running && !observer->see(event, *this))
    status = Status::Dismissed;
}

void Machine::end(Ending ending, Value detail) {
  Event event{EventKind::End, static_cast<uint32_t>(ending), {{Word::Kind::Number, detail}}};
  if (ending == Ending::Terminate)
    showMemoryAtEnd(event);
  emit(event);
  if (status == Status::Running)
    status = Status::Finished;
}

Decision Machine::ask(Question question) {
  question.nth = ++callCounts[indexOf(question.callee)];
  Decision decision = observer->decide(question, *this);
  if (decision.throws() &&
      !program().types[TypeId{decision.thrown}].mayComeFrom(question.mayThrow, question.mayRaise))
    decision.thrown = Decision::noThrow;
  return decision;
}

Word Machine::addressWord(Pointer address, bool byName) {
  if (!memory.isLive(address))
    return {Word::Kind::Anything};
  if (address.isNull())
    return {Word::Kind::Number, 0};
  if (address.space() == Space::Heap)
    memory.heapBlockOf(address).shownToEnvironment = true;
  if (!byName || named.empty() || address.space() == Space::Function)
    return {Word::Kind::Address, address.bits};
  const Memory::Block& block = memory.blockOf(address);
  const NamedObject* known = block.name == 0 ? nullptr : &named[block.name - 1];
  // What lies past the end of a variable may be the start of another.
  if ((block.origin == Origin::Static || block.origin == Origin::EnvironmentStatic) &&
      address.offset() >= (known ? known->size : block.size))
    return {Word::Kind::Anything};
  return known ? Word{Word::Kind::Number, known->name.word() + address.offset()}
               : Word{Word::Kind::Address, address.bits};
}

Word Machine::cellWord(Pointer address, Type type) {
  std::optional<Value> value = memory.isLive(address) ? memory.peek(address, type) : std::nullopt;
  if (!value)
    return {Word::Kind::Anything};
  return type == Type::Ptr ? addressWord(Pointer{*value}) : numberWord(type, *value);
}

void Machine::showCells(Event& event, std::optional<ShapeId> shape, Pointer object) {
  if (!shape)
    return;
  for (const Cell& cell : program().shapes[*shape].cells)
    if (isShown(cell.fill, program().showsMemory))
      event.words.push_back(cellWord(object + cell.offset, cell.type));
}

void Machine::show(Event& event, const Parameter& param, Value value) {
  Pointer address{value};
  switch (param.kind) {
  case ParameterKind::Void:
  case ParameterKind::Hidden: return;
  case ParameterKind::Scalar:
    return event.words.push_back(param.isAnyValue ? Word{Word::Kind::Anything}
                                                  : numberWord(param.type, value));
  case ParameterKind::Pointer:
  case ParameterKind::Storage:
  case ParameterKind::Freed: return showAddress(event, address);
  case ParameterKind::Text:
    // Equal literals may or may not share an address, so they are compared by their characters.
    if (address.space() == Space::Constant && memory.peek(address, Type::U8))
      return event.words.append(
          {{Word::Kind::Anything},
           {Word::Kind::Number, hashText(memory.readString(address).c_str())}});
    showAddress(event, address);
    return event.words.push_back({Word::Kind::Anything});
  case ParameterKind::Reference:
  case ParameterKind::Object:
  case ParameterKind::Built:
  case ParameterKind::Ended:
    if (address.space() != Space::Function)
      memory.blockOf(address);
    if (param.kind == ParameterKind::Reference || param.kind == ParameterKind::Ended ||
        !program().shapes[*param.shape].movable)
      showAddress(event, address);
    if (param.kind != ParameterKind::Built)
      showCells(event, param.shape, address);
  }
}

void Machine::build(Pointer object, ShapeId shape, const Decision& decision, uint32_t first) {
  const Shape& layout = program().shapes[shape];
  for (const Cell& cell : layout.cells) {
    Pointer address = object + cell.offset;
    switch (cell.fill) {
    case Fill::Decided:
      memory.store(address, cell.type, decision.value(first + cell.offset, cell.type, cell.mask));
      break;
    case Fill::Null: memory.makeUpNull(address); break;
    case Fill::Table: memory.store(address, Type::Ptr, evaluate(cell.table)); break;
    case Fill::Untouched:
    case Fill::Reference:
      memory.fill(address, sizeOn(program().platform, cell.type), 0, Mark::Unknown);
    }
  }
}

/// A value for a result or for an entry's argument.
Value Machine::supply(const Parameter& param, CalleeId callee, const Decision& decision) {
  if (param.kind == ParameterKind::Void)
    return 0;
  if (param.kind == ParameterKind::Scalar)
    return decision.value(0, param.type, param.mask);
  if (param.nullable && decision.isNull())
    return 0;
  if (param.function)
    return Pointer::to(Space::Function, indexOf(*param.function)).bits;
  const Shape* shape = param.shape ? &program().shapes[*param.shape] : nullptr;
  uint32_t size = shape ? shape->size * param.elements : opaqueSize;
  Pointer object = memory.allocate(size, Origin::Environment);
  memory.fill(object, size, 0, Mark::Unknown);
  KnownObject known = nameFrom(callee);
  if (param.kind != ParameterKind::Object || !shape->movable)
    name(object, size, known);
  if (param.kind == ParameterKind::Text)
    memory.fill(object, 1, 0);
  else if (shape && param.kind != ParameterKind::Built)
    for (uint32_t element = 0; element < param.elements; ++element, known.offset += shape->size) {
      build(object + known.offset, *param.shape, decision, known.offset);
      if (isWatched(param.kind))
        watch(object + known.offset, *param.shape, {Label::Kind::Cell, known}, true);
    }
  return object.bits;
}

/// What a call that returns has done to an argument.
void Machine::affect(const Parameter& param, Pointer object, const Decision& decision,
                     uint32_t index) {
  bool fills = param.writable && !object.isNull();
  // A pointer past the end, or to a constant, is fine for a function that does not write.
  if (fills && memory.isLive(object) &&
      (!memory.holds(object, program().shapes[*param.shape].size) ||
       memory.blockOf(object).readOnly))
    beyondEnvironment();
  if (param.kind == ParameterKind::Built || fills)
    build(object, *param.shape, decision, firstNumberOf(index));
}

void Machine::callStub(const Stub& stub) {
  if (++stubCalls > callLimit)
    return end(Ending::Cut);
  const auto& [params, result] = stub.signature;
  bool buildsResult = result.kind == ParameterKind::Object;
  const Value* arguments = registers.data() + frame().firstRegister + (buildsResult ? 1 : 0);

  Event event{EventKind::Call, indexOf(stub.callee)};
  for (size_t index = 0; index < params.size(); ++index) {
    show(event, params[index], arguments[index]);
    holdCoroutinesIn(params[index], Pointer{arguments[index]});
  }
  if (buildsResult)
    show(event, {.kind = ParameterKind::Built, .shape = result.shape}, arguments[-1]);
  auto [window, writable] = showMemoryAtCall(event, stub, arguments);
  emit(event);
  if (status != Status::Running)
    return;

  Question question = questionFor(stub);
  question.writable = writable;
  Decision decision = ask(question);
  overwrite(window, writable, decision);
  if (!stub.mayReturn && stub.mayThrow && !decision.throws())
    decision.thrown = 0;
  for (size_t index = 0; index < params.size(); ++index)
    if (Pointer object{arguments[index]}; params[index].kind == ParameterKind::Freed &&
                                          !object.isNull() && object.offset() == 0 &&
                                          memory.blockOf(object).origin == Origin::Environment)
      memory.release(object);
  decision.throws() ? throwFromStub(decision) : returnFromStub(decision);
}

void Machine::throwFromStub(const Decision& decision) {
  TypeId id{decision.thrown};
  const ExceptionType& type = program().types[id];
  if (type.code) {
    newStructured(*type.code, 0).isContinuable = true;
    exceptions.back().type = id;
  } else {
    Pointer object = memory.allocate(program().shapes[type.shape].size, Origin::Exception);
    build(object, type.shape, decision, 0);
    exceptions.push_back({object, id, {}});
  }
  raise(exceptions.back().object, Raised::First, decision);
}

void Machine::returnFromStub(const Decision& decision) {
  const Stub& stub = *program().functions[frame().function].stub;
  const auto& [params, result] = stub.signature;
  bool buildsResult = result.kind == ParameterKind::Object;
  const Value* arguments = registers.data() + frame().firstRegister + (buildsResult ? 1 : 0);
  if (!stub.mayReturn)
    return end(Ending::Cut);
  for (size_t index = 0; index < params.size(); ++index)
    affect(params[index], Pointer{arguments[index]}, decision, index);
  if (buildsResult) {
    build(Pointer{arguments[-1]}, *result.shape, decision, 0);
    return leave(0);
  }
  if (result.kind != ParameterKind::Storage || (result.nullable && decision.isNull()))
    return leave(supply(result, stub.callee, decision));
  Pointer storage = memory.allocate(arguments[0], Origin::Environment);
  name(storage, arguments[0], nameFrom(stub.callee));
  leave(storage.bits);
}

} // namespace unwindle::machine
