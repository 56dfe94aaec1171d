#include "oracle/machine/machine.h"

namespace unwindle::machine {

using namespace core;

class Hash {
public:
  void operator()(const auto&... parts) { (add(parts), ...); }

  /// The registers of a cleanup that is `due` may be read where control is outside their scope.
  void addFrame(const Frame& frame, const Value* values, llvm::ArrayRef<Point> due) {
    (*this)(frame.point, frame.isSuperseded, frame.isBeingDestroyed);
    const auto& types = code.program.functions[frame.function].registers;
    const std::vector<Range>& ranges = code.bodies[frame.function].registerRanges;
    for (uint32_t index = 0; index < types.size(); ++index)
      if (ranges[index].contains(frame.point) ||
          llvm::any_of(due, [&](Point site) { return ranges[index].contains(site); }))
        types[Register{index}] == Type::Ptr ? add(Pointer{values[index]}) : add(values[index]);
  }

  const Code& code;
  const Memory& memory;
  uint64_t value = memory.fingerprint();

private:
  void add(auto number) { value = mix(value, static_cast<uint64_t>(number)); }
  void add(Pointer pointer) { add(memory.fingerprint(pointer)); }
  template <class Item> void add(const std::vector<Item>& list) {
    add(list.size());
    for (Item item : list)
      add(item);
  }
  // Strands are listed in the order in which they began, which must not count.
  void add(const std::vector<Strand>& list) {
    uint64_t sum = 0;
    for (const Strand& strand : list)
      if (strand.state != Strand::State::Done)
        sum += mix(mix(strand.child, indexOf(strand.state)),
                   strand.state == Strand::State::Ready ? strand.point : 0);
    add(sum);
  }
};

void RunState::addTo(Hash& hash) const { hash(pendingChoice.site, hazardsMet); }

void StackState::addTo(Hash& hash) const {
  for (auto [depth, frame] : llvm::enumerate(frames)) {
    hash(frame.firstCleanup, frame.firstExit, frame.firstStrand);
    size_t exitsEnd = depth + 1 < frames.size() ? frames[depth + 1].firstExit : exits.size();
    hash.addFrame(frame, registers.data() + frame.firstRegister,
                  llvm::ArrayRef(cleanups).drop_front(
                      exitsEnd > frame.firstExit ? frame.firstCleanup : cleanups.size()));
  }
  for (const Exit& exit : exits) {
    hash(exit.kind, exit.target, exit.frame, exit.spared, exit.running, exit.doomed);
    exit.kind == Exit::Kind::Unwind ? hash(Pointer{exit.value}) : hash(exit.value);
  }
  hash(cleanups, strands, hasSkippedCleanups);
}

void ExceptionState::addTo(Hash& hash) const {
  for (const Exception& exception : exceptions)
    hash(exception.object.block(), exception.type, exception.references, exception.code.value_or(0),
         exception.destructor.bits);
  for (const Search& search : searches)
    hash(search.exception.block(), search.frame, search.guard, search.found.target,
         search.wall ? search.wall->target : none);
  hash(inFlight, caught, terminateHandler.bits);
}

void CoroutineState::addTo(Hash& hash) const {
  for (const SavedFrame& saved : savedFrames) {
    hash(saved.key, saved.frame.firstBlock, saved.strands, saved.cleanups);
    hash.addFrame(saved.frame, saved.registers.data(), {});
  }
  hash(heldCoroutines);
}

void ProcessState::addTo(Hash& hash) const {
  hash(exitHandlers, threadExitHandlers, exitStatus.value_or(-1), returned.value_or(0), stubCalls);
}

void SharedState::addTo(Hash& hash) const {
  for (const NamedObject& object : named)
    hash(object.freedBy.family, object.freedBy.size);
  for (const Watch& watch : watched)
    if (hash.memory.holds(watch.address, 1))
      hash(watch.address, watch.sight);
  hash(watched.size(), hasEntered);
}

void HeapState::addTo(Hash& hash) const { hash(failuresDue, hasLooseFree, hasCalledLibrary); }

void Machine::start(const Entry& of) {
  entry = &of;
  // Copying keeps the storage, which matters when one machine runs many paths.
  memory = code->initialMemory;
  static const State fresh{};
  State::operator=(fresh);
  callCounts.resize(program().callees.size());
}

uint64_t Machine::fingerprint() const {
  Hash hash{*code, memory};
  addTo(hash);
  return hash.value;
}

} // namespace unwindle::machine
