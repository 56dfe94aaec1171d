#pragma once

// The parts of the machine's state, beside its memory. A part starts as its declaration says, and
// its hash has all of it that a later step can tell.

#include "oracle/machine/control.h"
#include "oracle/machine/event.h"
#include "oracle/machine/fault.h"
#include "oracle/machine/hazard.h"
#include "oracle/machine/strands.h"

namespace unwindle::machine {

/// A point at which implementations may differ. The first option is always possible.
struct Choice {
  enum class Kind : uint8_t { Option, Strand, StopUnwinding, PassWall, Allocation };
  Kind kind = Kind::Option;
  /// A compiler is likely to pick the same whenever this is the same. The top bit is clear.
  uint64_t site = 0;
  uint32_t options = 0;
  uint32_t usual = 0;
};

/// Who called a function, and so what happens when it is left.
enum class Caller : uint8_t {
  Code,
  Startup,
  Entry, ///< The environment, also where it goes on with a coroutine.
  Driver,
  EscapeRelease,
  ExitHandler,
  TerminateHandler,
  Search,  ///< A filter or early block. It has the slots of its own frame, and a copy of its
           ///< registers.
  Discard, ///< The destructor of an exception that a filter has accepted.
};

struct Frame {
  core::FunctionId function;
  Point point;
  Caller caller;
  // Where this frame's part of each shared stack begins.
  uint32_t firstRegister;
  uint32_t firstBlock;
  uint32_t firstCleanup;
  uint32_t firstExit;
  uint32_t firstStrand;
  uint32_t firstAccess;
  uint32_t strand = none;
  /// The exception whose destructor this is.
  Pointer frees = {};
  /// A saved copy of it has been resumed, so all that it may do is leave.
  bool isSuperseded = false;
  bool isBeingDestroyed = false;
};

/// A transfer of control that has cleanups to run on its way.
struct Exit {
  enum class Kind : uint8_t { FallOut, Goto, Return, Unwind };
  Kind kind;
  Point target = none; ///< None leaves the frame.
  uint32_t frame = 0;  ///< Where an unwinding lands.
  Value value = 0;     ///< What is returned or caught.
  Point spared = none;
  const core::Handler* handler = nullptr;
  Pointer exception = {};
  bool isStructured = false;
  bool isFiltered = false; ///< It lands in the handler of a `guarded`.
  bool doomed = false;     ///< It ends in `terminate`, and may stop before any cleanup.
  bool mayGoOn = false;
  bool hasReplacedAnother = false;
  Point running = none; ///< The cleanup that it waits for.
};

struct Access {
  Point point;
  Pointer address;
  uint32_t size;
  bool writes;
};

struct Exception {
  Pointer object;
  core::TypeId type;
  Pointer destructor;
  uint32_t references = 0;
  /// Set for a structured exception, whose object holds its parameters.
  std::optional<uint32_t> code = {};
  bool isContinuable = false;
  bool wasRethrown = false; ///< Then it cannot be continued, whatever its flags say.
  bool isFault = false;     ///< The processor raised it.
  bool isTrap = false;
  bool isDiscarded = false; ///< A filter has accepted it, and it has been destroyed.
};

enum class Raised : uint8_t { First, Again, ByRethrow };

/// A search for a handler. It is part of the state while it runs code or waits for a choice.
struct Search {
  Pointer exception;
  uint32_t frame;
  uint32_t guard;
  uint32_t exitsLeft;
  Raised how;
  /// Frames from this one up were being searched already when the exception was raised.
  uint32_t firstNested = none;
  /// The first wall that it has passed, where its unwinding will terminate.
  std::optional<Exit> wall = {};
  Exit found = {};
  /// How a stub goes on, if a filter lets it.
  core::Decision decision = {};
  Pointer record = {};
};

struct Automatic {
  Pointer block;
  uint32_t frame;
};

/// A frame with its parts of the shared stacks. Its strands are numbered as they were there.
struct SavedFrame {
  Pointer key;
  Frame frame;
  std::vector<Value> registers;
  std::vector<Point> cleanups;
  std::vector<Strand> strands;
  std::vector<Access> accesses;
};

/// A cell that the environment can reach.
struct Watch {
  enum class Sight : uint8_t {
    Visible,
    /// An object is being built there, which a compiler may take to be out of other code's reach.
    /// It is shown again if the entry returns with no exception since.
    Rebuilt,
    Ended,
  };
  Pointer address;
  const core::Cell* cell;
  Label label;
  bool isWritable;
  Sight sight = Sight::Visible;
};

struct NamedObject {
  core::KnownObject name;
  uint32_t size;
  core::HeapCall freedBy = {};
};

class Hash;

struct RunState {
  Status status = Status::Running;
  Choice pendingChoice;
  /// The option that the next `run` starts by acting on.
  uint32_t chosenOption = none;
  uint64_t steps = 0;
  Hazards hazardsMet = 0;

  void addTo(Hash& hash) const;
};

struct StackState {
  std::vector<Frame> frames;
  std::vector<Value> registers;
  std::vector<Point> cleanups; ///< The registrations that are live, oldest first.
  std::vector<Exit> exits;
  std::vector<Strand> strands;
  std::vector<Access> accesses;
  std::vector<Automatic> automatics;
  bool hasSkippedCleanups = false;

  void addTo(Hash& hash) const;
};

struct ExceptionState {
  std::vector<Exception> exceptions;
  std::vector<Search> searches;
  std::vector<Pointer> inFlight;
  std::vector<Pointer> caught;
  Pointer terminateHandler;

  void addTo(Hash& hash) const;
};

struct CoroutineState {
  std::vector<SavedFrame> savedFrames;
  std::vector<Pointer> heldCoroutines; ///< By the environment, the newest last.

  void addTo(Hash& hash) const;
};

struct ProcessState {
  std::vector<Pointer> exitHandlers;
  std::vector<Pointer> threadExitHandlers;
  std::optional<Value> exitStatus;
  Pointer entryResult;
  std::optional<Value> returned; ///< By the entry.
  std::vector<uint32_t> callCounts;
  uint32_t stubCalls = 0;
  uint64_t bytesWritten = 0;

  void addTo(Hash& hash) const;
};

struct SharedState {
  std::vector<NamedObject> named;
  std::vector<Watch> watched;
  uint32_t fixedWatches = 0;  ///< Those of the globals and of the entry's arguments.
  std::vector<Pointer> begun; ///< The objects that events have said to begin, and not to end.
  bool hasEntered = false;

  void addTo(Hash& hash) const;
};

struct HeapState {
  /// Allocations that the path fails, and that were perhaps left out. Later ones take their place.
  uint32_t failuresDue = 0;
  std::optional<bool> failsNext; ///< What was chosen for the allocation under way.
  uint32_t allocationsMade = 0;
  /// A block was freed with a size or an alignment that was not its own.
  bool hasLooseFree = false;
  /// The C++ library may have made allocations that its model does not.
  bool hasCalledLibrary = false;

  void addTo(Hash& hash) const;
};

template <class... Parts> struct StateOf : Parts... {
  void addTo(Hash& hash) const { (Parts::addTo(hash), ...); }
};
using State = StateOf<RunState, StackState, ExceptionState, CoroutineState, ProcessState,
                      SharedState, HeapState>;

} // namespace unwindle::machine
