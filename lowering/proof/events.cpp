// What a call of an undefined function shows, and what the environment supplies.

#include "lowering/proof/runner.h"

namespace unwindle::proof {

using core::EventKind;
using core::Origin;
using core::Parameter;
using core::ParameterKind;

void Runner::emit(EventKind kind, uint32_t id, llvm::SmallVector<Word, 6> words) {
  halt = {Halt::Kind::Event, kind, id, std::move(words)};
  halt->stackAllocations =
      llvm::count_if(side->heap, [](const Allocation& each) { return each.depth != none; });
}

void Runner::end(core::Ending ending, Value detail) {
  if (detail.bits == Term::None)
    detail = number(32, 0);
  emit(EventKind::End, indexOf(ending), {{Word::Kind::Number, detail, core::Type::U32}});
  if (ending == core::Ending::Terminate)
    showMemoryAtEnd();
}

Word Runner::addressWord(Value pointer) {
  // The other side may not care what is here.
  if ((which == Side::Right || hasUndef()) &&
      (pathContext.decide(pointer.poison) || terms[pointer.bits].hasUndef))
    return {.value = {pointer.bits, terms[pointer.bits].hasUndef ? Term::False : Term::True},
            .type = core::Type::Ptr};
  // The environment has written it, as numbers.
  if (!terms[pointer.bits].hasAddress &&
      (interface.isBetweenModules() || terms[pointer.bits].hasVariable) &&
      !pathContext.decide(pointer.poison))
    return {Word::Kind::Number, {pointer.bits}};
  Place place = placeOf(pointer);
  if (place.block == Block::None)
    return {Word::Kind::Number, number(64, 0)};
  if (!isLive(place.block))
    return {.type = core::Type::Ptr};
  if (Allocation* allocation = which == Side::Left ? allocationOf(place.block) : nullptr;
      allocation && allocation->use == Allocation::Use::Private && isCounted(*allocation)) {
    allocation->use = Allocation::Use::Shown;
    count(Kept::ShownAllocations, 1);
  }
  if (Allocation* allocation = allocationOf(place.block);
      allocation && interface.isBetweenModules() && spaceOf(place.block) == Space::Environment)
    allocation->use = Allocation::Use::Shown;
  Word word{Word::Kind::Address, pointerTo(place)};
  if (pathContext.isConcrete())
    word.identity =
        identities.try_emplace(place.block, ++identityCount << 32).first->second + place.offset;
  return word;
}

Word Runner::cellWord(Place place, core::Type type) {
  Value value = read(place, core::sizeOf(type));
  if (type != core::Type::Ptr || (!terms[value.bits].hasAddress && terms.valueOf(value.bits) != 0))
    return {Word::Kind::Number, value, type};
  return terms[value.bits].hasUndef || pathContext.decide(value.poison) ? Word{.type = type}
                                                                        : addressWord(value);
}

void Runner::showCells(llvm::SmallVectorImpl<Word>& words, std::optional<core::ShapeId> shape,
                       Value object) {
  if (!shape)
    return;
  Place start = placeOf(object);
  for (const core::Cell& cell : interface.program.shapes[*shape].cells)
    if (isShown(cell.fill, interface.program.showsMemory))
      words.push_back(
          cellWord(locate(pointerTo(start + cell.offset), core::sizeOf(cell.type)), cell.type));
}

void Runner::show(llvm::SmallVectorImpl<Word>& words, const Parameter& param, Value value) {
  switch (param.kind) {
  case ParameterKind::Void:
  case ParameterKind::Hidden: return;
  case ParameterKind::Scalar: return words.push_back({Word::Kind::Number, value, param.type});
  case ParameterKind::Pointer:
  case ParameterKind::Storage:
  case ParameterKind::Freed: return words.push_back(addressWord(value));
  case ParameterKind::Text: {
    // Equal literals may or may not share an address, so they are compared by their characters.
    Word address = addressWord(value);
    Block block = address.kind == Word::Kind::Address ? placeOf(value).block : Block::None;
    if (spaceOf(block) != Space::Global || !describeGlobal(block).isReadOnly)
      return words.append({address, {}});
    return words.append(
        {which == Side::Left ? Word{} : address,
         {Word::Kind::Number, number(64, core::hashText(readString(value).c_str()))}});
  }
  case ParameterKind::Reference:
  case ParameterKind::Object:
  case ParameterKind::Built:
  case ParameterKind::Ended:
    if (Block block = placeOf(value).block; spaceOf(block) != Space::Function)
      sizeOf(block);
    if (param.kind == ParameterKind::Reference || param.kind == ParameterKind::Ended ||
        !interface.program.shapes[*param.shape].movable)
      words.push_back(addressWord(value));
    if (param.kind != ParameterKind::Built)
      showCells(words, param.shape, value);
  }
}

const core::Stub* Runner::pendingStub() {
  attach();
  if (side->frames.empty() ||
      (frame().role != Frame::Role::ShownStub && frame().role != Frame::Role::ResumedStub))
    return nullptr;
  return interface.stubAt(blockIn(Space::Function, frame().function));
}

void Runner::showStub() {
  const core::Stub& stub = *interface.stubAt(blockIn(Space::Function, frame().function));
  const auto& [params, result] = stub.signature;
  uint32_t first = result.kind == ParameterKind::Object ? 1 : 0;
  llvm::SmallVector<Word, 6> words;
  uint32_t earlier = lists.watched.size();
  for (auto [index, param] : llvm::enumerate(params)) {
    Key key(Kind::Register, depth(), first + index);
    Value argument = *side->cells.find(key);
    show(words, param, argument);
    if (isWatched(param.kind) && param.shape && !stub.isOfHeap())
      watch(argument, *param.shape, param.writable, watchedBytes(param.kind));
    bool isWritten = param.kind == ParameterKind::Built || param.writable;
    if (param.writable && !hasUndef() && placeOf(argument).block != Block::None)
      requireRoom(placeOf(argument), interface.program.shapes[*param.shape].size);
    // Checked now, so that the response cannot fail.
    if (isWritten && placeOf(argument).block != Block::None)
      for (const core::Cell& cell : interface.program.shapes[*param.shape].cells)
        locate(pointerTo(placeOf(argument) + cell.offset), core::sizeOf(cell.type), true);
    if (param.kind == ParameterKind::Freed && placeOf(argument).block != Block::None)
      sizeOf(placeOf(argument).block);
    else if (!isWritten && (result.kind != ParameterKind::Storage || index != 0))
      side->cells.erase(key);
  }
  if (first != 0) {
    Value object = *side->cells.find({Kind::Register, depth(), 0});
    show(words, {.kind = ParameterKind::Built, .shape = result.shape}, object);
    for (const core::Cell& cell : interface.program.shapes[*result.shape].cells)
      locate(pointerTo(placeOf(object) + cell.offset), core::sizeOf(cell.type), true);
  }
  frame().role = Frame::Role::ShownStub;
  emit(EventKind::Call, indexOf(stub.callee), std::move(words));
  showMemoryAtCall(stub, earlier);
}

void Runner::build(Value object, core::ShapeId shape, PathContext::Decision& decision,
                   uint32_t first) {
  constexpr uint32_t firstPointer = 8;
  Place start = placeOf(object);
  for (const core::Cell& cell : interface.program.shapes[shape].cells)
    // A run has null here. A proof must not take two such pointers for one.
    if (cell.fill == core::Fill::Null && interface.program.showsMemory)
      write(start + cell.offset, {decision.unknown(firstPointer + first + cell.offset, 64)});
    else
      write(start + cell.offset, {fillingOf(terms, cell, [&] {
              return decision.number(first + cell.offset, cell.type, cell.mask);
            })});
}

Value Runner::supply(const Parameter& param, PathContext::Decision& decision) {
  if (param.kind == ParameterKind::Void)
    return number(64, 0);
  Term poison = param.mayBePoison ? decision.unknown(0, 1) : Term::False;
  if (param.kind == ParameterKind::Scalar)
    return {decision.number(0, param.type, param.mask), poison};
  if (param.nullable && decision.isNull())
    return {terms.constant(64, 0), poison};
  if (param.function)
    return pointerTo({blockIn(Space::Function, indexOf(*param.function))});
  const core::Shape* shape = param.shape ? &interface.program.shapes[*param.shape] : nullptr;
  uint32_t size = shape ? shape->size * param.elements : core::opaqueSize;
  Place object{allocate(terms.constant(64, size), Origin::Environment, decision.block)};
  Allocation& made = *allocationOf(object.block);
  made.madeUp = size;
  if (param.kind != ParameterKind::Object || !shape->movable)
    name(object.block, decision.name());
  // A compiler may take these to be its own.
  if (param.kind != ParameterKind::Object && param.kind != ParameterKind::Built &&
      param.kind != ParameterKind::Ended)
    made.use = param.isUnaliased ? Allocation::Use::Returned : Allocation::Use::Shown;
  else if (interface.isOfIr() && param.kind == ParameterKind::Built)
    made.use = Allocation::Use::Returned;
  if (interface.isOfIr() && param.kind != ParameterKind::Object) {
    side->cells.set({Kind::Size, object.block, 1}, {decision.unknown(1, 64)});
    if (param.kind != ParameterKind::Pointer)
      side->cells.set({Kind::Size, object.block, 2}, number(1, 1));
    if (!pathContext.isConcrete())
      side->cells.set({Kind::Size, object.block}, {terms.resize(decision.unknown(2, 32), 64)});
  }
  // In the core, what nothing has written is indeterminate. These bytes are only unknown.
  for (uint32_t offset = 0; offset < size && !hasUndef(); offset += 8)
    write(object + offset, {terms.undef(8 * std::min(8U, size - offset))});
  if (param.kind == ParameterKind::Text)
    write(object, number(8, 0));
  else if (shape && param.kind != ParameterKind::Built)
    for (uint32_t element = 0; element < param.elements; ++element) {
      uint32_t offset = element * shape->size;
      build(pointerTo(object + offset), *param.shape, decision, offset);
      if (isWatched(param.kind))
        watch(pointerTo(object + offset), *param.shape, true);
    }
  return {pointerTo(object).bits, poison};
}

void Runner::respond(PathContext::Decision& decision, std::optional<TypeSet> thrown) {
  const auto& [params, result] = pendingStub()->signature;
  writeWindow(decision.given());
  uint32_t first = result.kind == ParameterKind::Object ? 1 : 0;
  auto argument = [&](uint32_t index) {
    return side->cells.find({Kind::Register, depth(), index});
  };
  for (auto [index, param] : llvm::enumerate(params)) {
    if (!argument(first + index) || param.kind == ParameterKind::Scalar)
      continue;
    Place object = placeOf(*argument(first + index));
    if (param.kind == ParameterKind::Freed) {
      if (const Allocation* allocation = allocationOf(object.block);
          allocation && object.offset == 0 && allocation->origin == indexOf(Origin::Environment))
        retire(object.block);
    } else if (!thrown && object.block != Block::None) {
      build(pointerTo(object), *param.shape, decision, core::firstNumberOf(index));
    }
  }

  Value answer = number(64, 0);
  if (thrown) {
    answer = pointerTo({allocate(answer.bits, Origin::Exception, decision.block)});
    Exception& exception = side->exceptions.emplace_back(Exception{decision.block, *thrown});
    if (std::optional<uint32_t> code =
            interface.program.types[pathContext.typeSets[*thrown][0]].code) {
      exception.sort = Exception::Sort::Continuable;
      exception.code = *code;
    }
    pathContext.narrow(*side, decision.block, *thrown);
  } else if (first != 0) {
    build(*argument(0), *result.shape, decision, 0);
  } else if (result.kind == ParameterKind::Storage && !(result.nullable && decision.isNull())) {
    answer = pointerTo({allocate(argument(0)->bits, Origin::Environment, decision.block)});
    name(decision.block, decision.name());
  } else {
    answer = supply(result, decision);
  }
  side->cells.set({Kind::Kept, Kept::Response}, answer);
  frame().role = thrown ? Frame::Role::ThrowingStub : Frame::Role::ReturningStub;
}

void Runner::finishStub() {
  Value answer = kept(Kept::Response);
  side->cells.erase({Kind::Kept, Kept::Response});
  if (frame().role == Frame::Role::ThrowingStub)
    raise(placeOf(answer).block);
  else if (interface.stubAt(blockIn(Space::Function, frame().function))->mayReturn)
    returnFromStub(answer);
  else
    end(core::Ending::Cut);
}

} // namespace unwindle::proof
