#pragma once

// The meaning of the core language, as small steps over a state that can be copied. The steps are
// in the files beside this one.

#include "oracle/core/coverage.h"

#include "oracle/machine/control.h"
#include "oracle/machine/event.h"
#include "oracle/machine/fault.h"
#include "oracle/machine/hazard.h"
#include "oracle/machine/strands.h"

#include <llvm/ADT/ArrayRef.h>

namespace unwindle::machine {

class Machine;

/// The environment is asked what one call does.
struct Question {
  core::CalleeId callee;
  uint32_t nth = 0;
  /// The first thing that the decision supplies, or null if there is none.
  const core::Parameter* supplies = nullptr;
  bool mayThrow = false;
  bool mayRaise = false;
  /// It also writes through other arguments.
  bool suppliesMore = false;
};

/// Stands outside the machine: it sees the events and makes the decisions.
class Observer {
public:
  Observer() = default;
  Observer(const Observer&) = default;
  Observer& operator=(const Observer&) = default;
  virtual ~Observer() = default;

  /// False dismisses the machine.
  virtual bool see(const Event& event, const Machine& machine) = 0;
  virtual core::Decision decide(const Question& question, const Machine& machine) = 0;

  /// False passes over the cleanup, to see what a compiler that drops it would do.
  virtual bool cleanupStarts(Point /*site*/, bool /*unwinding*/) { return true; }
  virtual void cleanupEnds() {}
  virtual void calls(Point /*site*/) {}
  virtual void cleanupWithdrawn(Point /*site*/) {}
  /// Two numbers were compared. Floating ones are given as whole numbers.
  virtual void compared(Point /*site*/, Value /*left*/, Value /*right*/, bool /*result*/) {}
  virtual void relies(core::Rule /*rule*/) {}
  virtual void raised(core::TypeId /*type*/, bool /*again*/, const Machine& /*machine*/) {}
};

/// A point at which implementations may differ. The first option is always possible.
struct Choice {
  enum class Kind : uint8_t { Option, Strand, StopUnwinding, PassWall };
  Kind kind = Kind::Option;
  /// A compiler is likely to pick the same whenever this is the same. The top bit is clear.
  uint64_t site = 0;
  uint32_t options = 0;
};

class Machine {
public:
  explicit Machine(const Code& code) : code(&code) {}

  /// Prepares to run the entry from the start of the program.
  void start(const core::Entry& entry);
  /// Takes steps until the status is no longer `Running`.
  Status run(Observer& with);
  const Code& loadedCode() const { return *code; }
  const Choice& choice() const { return pendingChoice; }
  void choose(uint32_t option);

  /// Why the machine is undefined, unsupported or over a limit.
  const std::string& reason() const { return lastFault.reason; }
  bool isUnspecified() const { return status == Status::Undefined && lastFault.isUnspecified; }
  /// The innermost place in the case's own file that control is at.
  core::Location location() const;
  /// Identifies the innermost point of control, with the calls and the exit that led to it.
  uint64_t callSite() const;
  /// Where each function on the stack is, outermost first.
  std::vector<Point> points() const;
  /// The cleanups that are registered and have not run, also in suspended frames.
  std::vector<Point> pendingCleanups() const;
  /// Whether a handler is active, or a cleanup is running for an exception.
  bool isHandlingException() const { return !caught.empty() || !inFlight.empty(); }
  /// The kind of exit for which the cleanup at this site is starting.
  core::Departure departureOver(Point site) const;
  /// Equal for two types exactly when the same handlers on the stack would take them.
  uint64_t handlersFor(core::TypeId type) const;
  bool isLive(Pointer pointer) const { return memory.isLive(pointer); }
  uint64_t stepsTaken() const { return steps; }
  /// What the run so far depends on.
  Hazards hazards() const { return hazardsMet; }
  /// Equal for two states of one entry that have the same futures.
  uint64_t fingerprint() const;

private:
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

  Frame& frame() { return frames.back(); }
  const Instruction& at(Point point) const { return code->instructions[point]; }
  const core::Program& program() const { return code->program; }
  Value& registerOf(core::Register id) { return registers[frame().firstRegister + indexOf(id)]; }
  Value evaluate(const core::Operand& operand) const;
  Pointer pointer(const core::Operand& operand) const { return {evaluate(operand)}; }
  void advance() { ++frame().point; }
  void offer(Choice::Kind kind, uint64_t site, uint32_t options);

  // step.cpp
  void step();
  void execute(const core::Compute& node, const Instruction& instruction);
  void execute(const core::Load& node, const Instruction& instruction);
  void execute(const core::Store& node, const Instruction& instruction);
  void execute(const core::Call& node, const Instruction& instruction);
  void execute(const core::If& node, const Instruction& instruction);
  void execute(const core::Choose& node, const Instruction& instruction);
  void execute(const core::Rely& node, const Instruction& instruction);
  static void execute(const core::Stop& node, const Instruction& instruction);
  void enter(core::FunctionId function, llvm::ArrayRef<Value> arguments, Caller caller);
  core::FunctionId functionAt(Pointer address, size_t argumentCount) const;
  void pushFrame(core::FunctionId function, Point point, uint32_t firstBlock, Caller caller);
  /// With `keepsSlots`, they go on to serve a saved copy.
  Caller popFrame(bool keepsSlots = false);
  void leave(Value result);
  void resume(Value result);

  // exits.cpp
  void execute(const core::Live& node, const Instruction& instruction);
  void execute(const core::Cleanup& node, const Instruction& instruction);
  void execute(const core::Cancel& node, const Instruction& instruction);
  void execute(const core::Goto& node, const Instruction& instruction);
  void execute(const core::Return& node, const Instruction& instruction);
  void beginExit(const Exit& exit);
  void continueExit();
  Point targetInFrame(const Exit& exit) const;

  bool runNextCleanup(Point target);
  void abandonExitsOutside(Point target);
  void arrive(const Exit& exit);

  // exceptions.cpp
  void execute(const core::Throw& node, const Instruction& instruction);
  void execute(const core::Rethrow& node, const Instruction& instruction);
  Exception& exceptionAt(Pointer object);
  void raise(Pointer object, Raised how, const core::Decision& decision = {});
  void abandon(Pointer object);
  void drop(Pointer object);
  Value uncaughtExceptions();
  void beginCatch();
  bool release(Pointer object, Caller caller);
  void terminate();
  void stopUnwinding();

  // search.cpp
  void continueSearch();
  Sought sought();
  bool meets(const core::Try& node, Point point);
  bool meetsWall(Point point);
  bool meetsCleanup(const core::Cleanup& node, Point point);
  bool leavesFrame();
  void passWall(bool passes);
  void runInSearch(Point start);
  void endSearchBlock();
  void unwind(Exit exit);
  Search endSearch();
  const core::Match* matchOf(core::TypeId thrown, core::TypeId handler) const;
  Value adjust(const Exception& exception, const core::Match& match) const;

  // structured.cpp
  Exception& newStructured(uint32_t exceptionCode, uint32_t parameterCount);
  void raiseStructured(llvm::ArrayRef<Value> arguments);
  void hardwareFault(uint32_t exceptionCode);
  void trap();
  Search& filteredSearch();
  Value exceptionCode();
  Pointer exceptionPointers();
  void obeyFilter(Point site, int32_t verdict);
  void enterExcept(const Exit& exit);
  bool seesStructured(const Frame& searched) const {
    return program().functions[searched.function].asynchronous;
  }
  void risk(Hazard hazard);

  // unordered.cpp
  Strands strandsOfFrame() { return {*code, strands, frame().strand, frame().point}; }
  void execute(const core::Unordered& node, const Instruction& instruction);
  void schedule();
  void forgetSequencedAccesses();
  void noteAccess(Pointer address, core::Type type, bool writes);

  // coroutines.cpp
  void saveFrame(Pointer key);
  void forgetSavedFrame();
  void leaveFrame(Value result);
  void restoreFrame(Pointer key);
  void destroyFrame(Pointer key);
  void holdCoroutinesIn(const core::Parameter& param, Pointer value);
  bool driveCoroutine();
  void obeyDriver(bool resumes);

  // environment.cpp
  void emit(const Event& event);
  void end(core::Ending ending, Value detail = 0);
  core::Decision ask(Question question);
  void show(Event& event, const core::Parameter& param, Value value);
  void showAddress(Event& event, Pointer address);
  void showCells(Event& event, std::optional<core::ShapeId> shape, Pointer object) const;
  void build(Pointer object, core::ShapeId shape, const core::Decision& decision, uint32_t first);
  Value supply(const core::Parameter& param, const core::Decision& decision);
  void callStub(const core::Stub& stub);
  void throwFromStub(const core::Decision& decision);
  void returnFromStub(const core::Decision& decision);
  void affect(const core::Parameter& param, Pointer object, const core::Decision& decision,
              uint32_t index);

  // lifecycle.cpp
  void startProgram();
  void startEntry();
  void entryReturned(Value result);
  void entryThrew();
  void reportLeakReport();
  void runExitHandler();

  // perform.cpp
  void execute(const core::Perform& node, const Instruction& instruction);
  std::optional<Value> perform(core::Primitive primitive, llvm::ArrayRef<Value> arguments);
  void free(Pointer block, core::Origin origin);
  Value print(Value stream, llvm::ArrayRef<Value> arguments);
  void write(Value stream, std::string_view text);

  const Code* code;
  const core::Entry* entry = nullptr;
  Observer* observer = nullptr;
  Status status = Status::Finished;
  Choice pendingChoice;
  /// The option that the next `run` starts by acting on.
  uint32_t chosenOption = none;
  Fault lastFault;
  uint64_t steps = 0;

  Memory memory;
  std::vector<Frame> frames;
  std::vector<Value> registers;
  std::vector<Point> cleanups; ///< The registrations that are live, oldest first.
  std::vector<Exit> exits;
  std::vector<Strand> strands;
  std::vector<Access> accesses;
  std::vector<Automatic> automatics;
  std::vector<SavedFrame> savedFrames;
  std::vector<Pointer> heldCoroutines; ///< By the environment, the newest last.

  std::vector<Exception> exceptions;
  std::vector<Search> searches;
  std::vector<Pointer> inFlight;
  std::vector<Pointer> caught;
  Pointer terminateHandler;

  std::vector<Pointer> exitHandlers;
  std::vector<Pointer> threadExitHandlers;
  std::optional<Value> exitStatus;
  Pointer entryResult;
  std::optional<Value> returned; ///< By the entry.
  std::vector<uint32_t> callCounts;
  uint32_t stubCalls = 0;
  uint64_t bytesWritten = 0;
  Hazards hazardsMet = 0;
  bool hasSkippedCleanups = false;
};

} // namespace unwindle::machine
