// The machine's side of oracle/core/shared_memory.h. It masks all that a compiler may assume nobody
// reads.

#include "oracle/machine/control.h"
#include "oracle/machine/machine.h"

#include <llvm/ADT/STLExtras.h>

namespace unwindle::machine {

using namespace core;

void Machine::name(Pointer object, uint32_t size, KnownObject known) {
  if (!program().showsMemory || named.size() == namedLimit)
    return;
  named.push_back({known, size});
  memory.heapBlockOf(object).name = named.size();
}

void Machine::watch(Pointer object, ShapeId shape, Label label, bool isWritable, uint32_t size) {
  for (const Cell& cell : program().shapes[shape].cells)
    if (program().showsMemory && isShown(cell.fill, true) && cell.offset < size &&
        watched.size() < watchedLimit) {
      Watch& added =
          watched.emplace_back(object + cell.offset, &cell, label,
                               isWritable && cell.fill == Fill::Decided && !cell.isConstant);
      added.label.object.offset += cell.offset;
      added.label.type = cell.type;
    }
}

void Machine::conceal(Pointer start, uint64_t size, Watch::Sight sight) {
  for (Watch& each : watched)
    if (each.address.bits - start.bits < size)
      each.sight = sight;
  if (sight == Watch::Sight::Ended && start.offset() == 0 && memory.holds(start, size))
    memory.noteEnding(start, size);
}

void Machine::showWord(Event& event, Word word, Label label) {
  event.memory.push_back(word);
  if (observer->labels)
    observer->labels->push_back(label);
}

// [class.temporary] ends temporaries in the reverse order of their construction, and the machine's
// storage for one lasts until those of its own initialiser are gone.
bool Machine::isEndingTemporary() const {
  return llvm::any_of(exits, [&](const Exit& exit) { return endsTemporary(*code, exit.running); });
}

/// Gives the cells that the environment may write.
uint64_t Machine::showWindow(Event& event, Window window, bool isReturn) {
  uint64_t writable = 0;
  bool hidesAutomatic = window.size() != 0 && isEndingTemporary();
  for (uint32_t position = 0; position < window.size(); ++position) {
    const Watch& each = watched[window[position]];
    Word word{Word::Kind::Anything};
    if ((each.sight == Watch::Sight::Visible ||
         (isReturn && each.sight == Watch::Sight::Rebuilt)) &&
        memory.holds(each.address, sizeOn(program().platform, each.cell->type)))
      if (const Memory::Block& block = memory.blockOf(each.address);
          !block.mayHaveEnded && (block.origin != Origin::Automatic || !hidesAutomatic)) {
        word = cellWord(each.address, each.cell->type);
        if (each.isWritable && !block.readOnly && word.kind == Word::Kind::Number &&
            position < window.writableSize())
          writable |= uint64_t{1} << position;
      }
    showWord(event, word, each.label);
  }
  return writable;
}

std::pair<Window, uint64_t> Machine::showMemoryAtCall(Event& event, const Stub& stub,
                                                      const Value* arguments) {
  if (!program().showsMemory)
    return {};
  if (stub.variant != 0)
    showWord(event, {Word::Kind::Number, stub.variant}, {Label::Kind::Variant});
  if (stub.isOfHeap())
    return {};
  uint32_t earlier = watched.size();
  Label label{Label::Kind::EscapedCell,
              {indexOf(stub.callee), callCounts[indexOf(stub.callee)] + 1}};
  for (auto [index, param] : llvm::enumerate(stub.signature.parameters))
    if (isWatched(param.kind) && param.shape)
      watch(Pointer{arguments[index]}, *param.shape, label, param.writable,
            watchedBytes(param.kind));
  // [basic.start.static] lets a compiler initialise early, and nothing is read after the exit.
  if (!hasEntered || exitStatus)
    return {};
  Window window = Window::ofCall(fixedWatches, earlier, watched.size());
  uint64_t writable = showWindow(event, window, false);
  showLifetimes(event);
  return {window, writable};
}

void Machine::showMemoryAtEnd(Event& event) {
  if (!program().showsMemory || !hasEntered || exitStatus)
    return;
  // A result that travels in registers was built in the frame that has gone.
  if (const Parameter& result = entry->signature.result; result.kind == ParameterKind::Object &&
                                                         program().shapes[*result.shape].movable &&
                                                         frames.empty())
    conceal(entryResult, program().shapes[*result.shape].size, Watch::Sight::Ended);
  showWindow(event, Window::ofAll(watched.size()), event.kind == EventKind::Return);
  for (const NamedObject& object : named) {
    auto [family, size, alignment] = object.freedBy;
    // [expr.delete] leaves it to the implementation whether a size is passed.
    for (Word word : {Word{Word::Kind::Number, indexOf(family)},
                      Word{size == 0 ? Word::Kind::Anything : Word::Kind::ZeroOr, size},
                      Word{Word::Kind::ZeroOr, alignment}})
      showWord(event, word, {Label::Kind::Deallocation, object.name});
  }
  showLifetimes(event);
}

// [intro.object]. Constants may be merged, and an exception may be copied or not.
void Machine::showLifetimes(Event& event) {
  auto isApart = [&](Pointer object) {
    if (!memory.holds(object, 1))
      return false;
    const Memory::Block& block = memory.blockOf(object);
    return !block.readOnly && !block.mayHaveEnded &&
           (block.origin == Origin::Automatic ||
            (familyOf(block.origin) != HeapFamily::None && block.origin != Origin::CoroutineState));
  };
  bool isPruned = false;
  for (const Word& word : event.words) {
    Pointer object = Pointer{word.value}.base();
    if (word.kind != Word::Kind::Address || llvm::is_contained(begun, object) || !isApart(object) ||
        isEndingTemporary())
      continue;
    if (!std::exchange(isPruned, true))
      std::erase_if(begun, [&](Pointer other) {
        bool hasEnded = !isApart(other);
        if (hasEnded)
          event.memory.push_back({Word::Kind::Ends, other.bits});
        return hasEnded;
      });
    begun.push_back(object);
    event.memory.push_back({Word::Kind::Begins, object.bits});
  }
}

void Machine::overwrite(Window window, uint64_t writable, const Decision& decision) {
  if ((decision.writes & ~writable) != 0)
    unspecified("the environment writes to what it may not");
  for (uint32_t position = 0; decision.writes != 0 && position < window.writableSize(); ++position)
    if (const Watch& each = watched[window[position]]; (decision.writes >> position & 1) != 0)
      memory.store(each.address, each.cell->type,
                   writtenValue(decision, position, each.cell->type, each.cell->mask));
}

} // namespace unwindle::machine
