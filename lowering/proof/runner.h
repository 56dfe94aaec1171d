#pragma once

// What the interpreters of the core language and of LLVM IR have in common: memory, the interface,
// the life of exceptions and of the program. Each part has its twin in oracle/machine/.

#include "lowering/proof/path_context.h"
#include "oracle/machine/fault.h"

namespace unwindle::proof {

/// One word of an event.
struct Word {
  enum class Kind : uint8_t { Number, Address, Anything, Between };
  Kind kind = Kind::Anything;
  Value value = {};
  core::Type type = core::Type::U64;
  Term least = Term::None; ///< For `Between`, whose value is the most.
  /// For an address in a run with no variables: a number that no other storage has had.
  uint64_t identity = 0;
};

/// What a side has done to memory that another pointer may reach too.
struct Access {
  enum class Kind : uint8_t { Read, Copy, Write };
  Block block;
  Kind kind;
};

/// How a side has freed a block that the environment supplied.
struct Deallocation {
  Block block;
  core::HeapFamily family;
  Term size; ///< 0 if none was passed.
  uint64_t alignment;
};

/// What the IR says of a value. It must hold wherever the case is defined.
struct ValuePromise {
  Term broken;
  const char* name;
};

/// Why a side has stopped.
struct Halt {
  enum class Kind : uint8_t {
    Event,
    Resumption, ///< A filter lets a stub go on.
    Idle,       ///< The entry has ended, and may be called again.
    Spin,       ///< It is about to go round a loop with no event once more.
    Bound,      ///< It has gone past a bound of the proof.
    Fault,
  };
  Kind kind = Kind::Event;
  core::EventKind event = core::EventKind::End;
  uint32_t id = 0;
  llvm::SmallVector<Word, 6> words = {};
  machine::Fault fault = {}; ///< The reason of a bound is here too.
  uint32_t stackAllocations = 0;
  /// As `machine::Event` has them. With variables, there are none for watched cells or named
  /// objects.
  llvm::SmallVector<Word, 2> memory = {};
  // Since the last event.
  uint32_t failedAllocations = 0;
  std::vector<Deallocation> deallocations = {};
  std::vector<Access> accesses = {}; ///< Only between two modules.
  /// Why the run proves nothing, though it may refute.
  std::string doubt = {};
  std::vector<ValuePromise> promises = {};

  bool isEnd() const { return kind == Kind::Event && event == core::EventKind::End; }
};

/// How far a side follows what it cannot cut at an event.
struct Bounds {
  /// Both sides stop in a loop with no event after the same number of rounds, and are paired there.
  bool pairsSpins = false;
  uint32_t rounds = 8;
  uint32_t recursion = 4;
};

class Runner {
public:
  Runner(PathContext& pathContext, Side which, const core::Entry& entry)
      : pathContext(pathContext), terms(pathContext.terms), interface(pathContext.interface),
        which(which), entry(entry) {}
  Runner(const Runner&) = delete;
  Runner& operator=(const Runner&) = delete;
  virtual ~Runner() = default;

  // These work on this side of the state that the course is following.
  void begin();
  /// The environment gives a global its value, or the entry an argument.
  void decideGlobal(core::GlobalId global, PathContext::Decision& decision);
  void decideArgument(uint32_t index, PathContext::Decision& decision);
  void reserveResult(Block block);
  /// Moves on from between two calls of the entry.
  void leaveIdle(bool isCalledAgain);
  /// The call that this side has stopped at, if any.
  const core::Stub* pendingStub();
  /// Does to memory what the stub does. Control moves on in `run`.
  void respond(PathContext::Decision& decision, std::optional<TypeSet> thrown);
  Halt run();
  /// Drops what no later step can read, so that states that differ only in that become equal.
  void forgetDead();
  /// Sorts the states of one entry roughly by how far the program has got.
  llvm::SmallVector<uint32_t, 10> progress();
  // shared_memory.cpp
  /// The pieces that a block holds. None if it is not live.
  std::optional<std::vector<Cell>> contentsOf(Block block);
  struct Storage {
    Term size;
    core::HeapFamily family;
  };
  Storage storageOf(Block block);
  Value contentsAt(Place place, unsigned size);
  /// Zero unless the block is live and can be written.
  uint64_t writableSizeOf(Block block);
  void overwrite(Place place, Value value);
  /// Of a function, or of a variable that other files can name.
  virtual std::optional<std::string> foreignNameOf(Block /*block*/) { return std::nullopt; }
  /// Gives the entry an earlier argument once more.
  void repeatArgument(uint32_t index, uint32_t earlier);

  /// Whether the object that a temporary's cleanup is ending may have taken others with it.
  virtual bool isEndingTemporary() { return false; }
  /// Whether no other such block can be at its address.
  bool standsApart(Block block);

  /// Whether memory that nothing has written reads as `undef`, and not as poison.
  virtual bool hasUndef() const = 0;

  Bounds bounds;
  /// Set if a step was taken whose native meaning is not certain.
  std::string doubt;

protected:
  struct GlobalInfo {
    uint64_t size;
    bool isReadOnly;
  };
  using Values = llvm::ArrayRef<Value>;

  // What each language supplies.
  virtual void step() = 0;
  /// The arguments are those that a core function would have.
  virtual void enterBody(Block function, Values arguments, Caller caller) = 0;
  virtual void enterEntry(Values arguments) = 0;
  virtual std::optional<Block> startup(uint32_t index) = 0;
  /// Goes on after the call that the innermost frame is at.
  virtual void resume(Values result) = 0;
  virtual void returnFromStub(Value result) { leave(result); }
  virtual void searchReturned(Values result) = 0;
  virtual void beginSearch(Block exception, Search::Cause cause) = 0;
  virtual void continueSearch() = 0;
  virtual void beginUnwinding(Exit exit) = 0;
  virtual void forgetDeadRegisters() = 0;
  virtual void describeProgress(llvm::SmallVectorImpl<uint32_t>& progress) = 0;
  virtual uint64_t slotSize(Block block) = 0;
  virtual GlobalInfo describeGlobal(Block block) = 0;
  virtual void writeImage(Block global, Cells& cells) = 0;
  virtual std::vector<Block> mutableGlobals() = 0;

  // runner.cpp
  Frame& frame() { return side->frames.back(); }
  uint32_t depth() const { return side->frames.size() - 1; }
  Value number(unsigned width, uint64_t value) { return {terms.constant(width, value)}; }
  Value pointerTo(Place place) { return {terms.address(place.address())}; }
  Value kept(Kept what) const { return *side->cells.find({Kind::Kept, what}); }
  /// The bits of a value that must be neither poison nor depend on undef.
  Term defined(Value value, std::string_view use);
  /// False if the side has halted instead, and will come to this branch again.
  bool mayBranchOn(Term condition);
  void haltAtBound(std::string reason);
  void pushFrame(uint32_t function, uint32_t point, Caller caller);
  void call(Block function, Values arguments, Caller caller);
  Block functionAt(Value pointer);
  /// Pointers into the frame dangle afterwards, those in `carried` too.
  Caller popFrame(llvm::MutableArrayRef<Value> carried = {});
  void leave(Values result);

  // memory.cpp
  /// None for null.
  Place placeOf(Value pointer);
  bool isLive(Block block);
  Term sizeOf(Block block);
  Place locate(Value pointer, uint64_t size, bool writes = false);
  Value read(Place place, unsigned size);
  void write(Place place, Value value);
  void erase(Place place, uint64_t size);
  void copyBytes(Value to, Value from, uint64_t size);
  void fillBytes(Place place, uint64_t size, Value byte);
  std::string readString(Value pointer, uint64_t limit = ~uint64_t{0});
  void writeImageOf(const core::Global& global, Block block, Cells& cells,
                    llvm::function_ref<Block(const core::Operand&)> blockOf);

  bool passesEnd(Place place, uint64_t size);
  void requireInside(Place place, uint64_t size);
  /// Leaves out a path on which only the environment's own write would be undefined.
  void requireRoom(Place place, uint64_t size);
  [[noreturn]] void stepOutside(Block block, const char* how);
  /// IR does not say how much lies behind a pointer from outside.
  bool hasUnknownBounds(Block block);

  // shared_memory.cpp
  bool hasEscaped(Block block);
  bool mayAlias(Block first, Block second);
  void noteAccess(Block block, Access::Kind kind);
  void collectSharedGarbage();

  // watching.cpp
  void name(Block block, core::KnownObject known);
  void watch(Value object, core::ShapeId shape, bool isWritable, uint32_t size = none);
  void watchGlobals();
  void conceal(Place start, uint64_t size);
  void showWindow(core::Window window);
  void showMemoryAtCall(const core::Stub& stub, uint32_t earlier);
  void showMemoryAtEnd();
  void writeWindow(const core::Decision& decision);

  // heap.cpp
  /// Nothing, if it has thrown.
  std::optional<Value> allocateOrFail(Term size, core::Origin origin, uint64_t alignment,
                                      bool mayThrow);
  bool failsNow(bool mayFail);
  void deallocate(Value pointer, core::Origin origin, Term size = Term::None,
                  uint64_t alignment = 0);

  // tables.cpp
  struct TablePointer {
    Block table;
    Term offset;
  };
  std::optional<TablePointer> tablePointerOf(Term bits);
  /// Any other term stays as it is.
  Term withSettledIndex(Term bits);
  /// What a load gives, if it is of a number in a table at an index that is not constant.
  std::optional<Value> lookUp(Value address, unsigned size);

  // storage.cpp
  Allocation* allocationOf(Block block);
  Block allocate(Term size, core::Origin origin, Block name = Block::None);

  /// Its contents are gone, and every pointer to it dangles.
  void retire(Block block);
  void repoint(llvm::function_ref<Block(Block)> renamed, llvm::MutableArrayRef<Value> carried = {});
  void moveToHeap(Block block);
  void count(Kept counter, int change);
  bool isCounted(const Allocation& allocation) const;
  /// The blocks that this side's cells and control point into.
  llvm::SmallVector<Block, 16> referencedBlocks();
  void collectGarbage();

  // events.cpp
  void emit(core::EventKind kind, uint32_t id, llvm::SmallVector<Word, 6> words = {});
  void end(core::Ending ending, Value detail = {});
  Word addressWord(Value pointer);
  Word cellWord(Place place, core::Type type);
  void showCells(llvm::SmallVectorImpl<Word>& words, std::optional<core::ShapeId> shape,
                 Value object);
  void show(llvm::SmallVectorImpl<Word>& words, const core::Parameter& param, Value value);
  void showStub();
  void build(Value object, core::ShapeId shape, PathContext::Decision& decision, uint32_t first);
  Value supply(const core::Parameter& param, PathContext::Decision& decision);
  void finishStub();

  // lifecycle.cpp
  void stepLifecycle();
  void entryReturned(Value result);
  void entryThrew();
  void releaseResult();
  void reportLeaks();
  void exitProgram(Value status);
  void atExit(Value function, ExitHandler::Scope scope, Value argument = {});

  // exceptions.cpp
  Exception& exceptionAt(Block object);
  void addException(Value object, core::TypeId type, Value destructor);
  void narrow(Block object, TypeSet types);
  bool isTakenBy(Block object, core::TypeId handler);
  core::TypeId typeOf(Block object);
  /// What a handler of the type gets, or one that catches everything.
  Value adjust(Block object, std::optional<core::TypeId> handler);
  void raise(Block object, Search::Cause cause = Search::Cause::Throw);
  void rethrow();
  /// An exception that leads here counts as caught.
  void terminate(Block exception = Block::None);
  Value setTerminate(Value handler);
  void beginCatch(Block object);
  Value currentException();
  /// True if that was the last reference and the destructor is now running.
  bool release(Block object, Caller caller);
  bool endCatch(Caller caller);
  /// Ends the flight of an exception that no C++ handler takes.
  void drop(Block object);

  // structured.cpp
  void raiseStructured(Values arguments);
  Value exceptionCode();
  Value exceptionPointers();
  void obeyFilter(Value verdict);
  /// True if the search has ended, since the frame that it is in has no caller to go on to.
  bool searchLeavesFrame();
  Search endSearch();
  void unwind(Exit exit);

  // output.cpp
  Value print(uint64_t stream, Value format,
              llvm::ArrayRef<std::pair<core::Type, Value>> arguments);
  void output(uint64_t stream, std::string_view text);
  void outputBytes(uint64_t stream, Value start, uint64_t size);
  uint64_t printable(Value value);
  Value compareBytes(Value left, Value right, uint64_t size, bool stopsAtZero);

  PathContext& pathContext;
  Terms& terms;
  const Interface& interface;
  const Side which;
  const core::Entry& entry; ///< The interface's.
  SideState* side = nullptr;
  std::optional<Halt> halt;
  std::string doubtOfRun;
  std::vector<ValuePromise> promisesOfRun;
  std::vector<Access> accesses;
  // In this run.
  uint32_t allocations = 0;
  uint32_t failedAllocations = 0;
  std::vector<Deallocation> deallocations;
  uint64_t freezes = 0; ///< So that a replay of it gets the same variables.

private:
  void attach() { side = &pathContext.state->side(which); }
  const Cells& cellsHolding(Block block);

  /// In a run with no variables, for the blocks that have been shown. It outlasts a change of name.
  llvm::DenseMap<Block, uint64_t> identities;
  uint64_t identityCount = 0;
  /// The lists of oracle/core/shared_memory.h, in such a run.
  struct {
    std::vector<std::pair<core::KnownObject, core::HeapCall>> named;
    std::vector<std::pair<Place, const core::Cell*>> watched;
    uint32_t fixedWatches = 0;
    core::Window window; ///< Of the call that waits for its answer.
  } lists;
  Cells constants;
  llvm::DenseSet<Block> loadedConstants;
  llvm::SmallDenseMap<uint64_t, uint32_t> branchCounts;
};

/// Larger globals that can be written are not modelled.
constexpr uint64_t mutableGlobalLimit = 4096;

} // namespace unwindle::proof
