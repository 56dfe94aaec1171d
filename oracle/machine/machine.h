#pragma once

// The meaning of the core language, as small steps over a state that can be copied. The steps are
// in the files beside this one.

#include "oracle/core/coverage.h"

#include "oracle/machine/event.h"
#include "oracle/machine/state.h"

#include <llvm/ADT/ArrayRef.h>

namespace unwindle::machine {

class Machine;

/// The environment is asked what one call does.
struct Question {
  enum class Kind : uint8_t { Call, Allocation, Repetition };

  core::CalleeId callee;
  uint32_t nth = 0;
  /// The first thing that the decision supplies, or null if there is none.
  const core::Parameter* supplies = nullptr;
  bool mayThrow = false;
  bool mayRaise = false;
  /// It also writes through other arguments.
  bool suppliesMore = false;
  Kind kind = Kind::Call;
  uint64_t writable = 0;   ///< The bits that `Decision::writes` may have.
  uint32_t repeatable = 0; ///< A bit for each argument that this one may repeat.

  /// Whether all that the decision writes or repeats may be.
  bool allows(const core::Decision& decision) const {
    return (decision.writes & ~writable) == 0 &&
           (decision.repeats == 0 || (decision.repeats <= core::repeatableArguments &&
                                      (repeatable >> (decision.repeats - 1) & 1) != 0));
  }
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

  /// If set, each word of an event's memory adds its label here.
  std::vector<Label>* labels = nullptr;
};

class Machine : State {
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
  bool isUnspecified() const {
    return lastFault.isUnspecified &&
           (status == Status::Undefined || status == Status::Unsupported);
  }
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
  bool hasUsedUnspecified() const { return memory.hasUsedUnspecified; }
  bool hasReadMadeUpNull() const { return memory.hasReadMadeUpNull; }
  bool mayHaveOtherAllocations() const { return hasCalledLibrary; }
  uint64_t stepsTaken() const { return steps; }
  /// What the run so far depends on.
  Hazards hazards() const { return hazardsMet; }
  /// Equal for two states of one entry that have the same futures.
  uint64_t fingerprint() const;

private:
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
  void showAddress(Event& event, Pointer address) { event.words.push_back(addressWord(address)); }
  Word addressWord(Pointer address, bool byName = true);
  Word cellWord(Pointer address, core::Type type);
  void showCells(Event& event, std::optional<core::ShapeId> shape, Pointer object);
  void build(Pointer object, core::ShapeId shape, const core::Decision& decision, uint32_t first);
  Value supply(const core::Parameter& param, core::CalleeId callee, const core::Decision& decision);
  void callStub(const core::Stub& stub);
  void throwFromStub(const core::Decision& decision);
  void returnFromStub(const core::Decision& decision);
  void affect(const core::Parameter& param, Pointer object, const core::Decision& decision,
              uint32_t index);

  // shared_memory.cpp
  core::KnownObject nameFrom(core::CalleeId callee) const {
    return {indexOf(callee), callCounts[indexOf(callee)]};
  }
  void name(Pointer object, uint32_t size, core::KnownObject known);
  void watch(Pointer object, core::ShapeId shape, Label label, bool isWritable,
             uint32_t size = none);
  void conceal(Pointer start, uint64_t size, Watch::Sight sight);
  void showWord(Event& event, Word word, Label label);
  bool isEndingTemporary() const;
  uint64_t showWindow(Event& event, core::Window window, bool isReturn);
  std::pair<core::Window, uint64_t> showMemoryAtCall(Event& event, const core::Stub& stub,
                                                     const Value* arguments);
  void showMemoryAtEnd(Event& event);
  void showLifetimes(Event& event);
  void overwrite(core::Window window, uint64_t writable, const core::Decision& decision);

  // heap.cpp
  std::optional<Value> allocate(uint64_t size, core::Origin origin, uint64_t alignment);
  void free(Pointer block, core::Origin origin, uint64_t size = 0, uint64_t alignment = 0);
  Word allocationsLeft() const;

  // lifecycle.cpp
  void startProgram();
  void startEntry();
  void entryReturned(Value result);
  void entryThrew();
  void endCall();
  void reportLeaks();
  void runExitHandler();

  // perform.cpp
  void execute(const core::Perform& node, const Instruction& instruction);
  std::optional<Value> perform(core::Primitive primitive, llvm::ArrayRef<Value> arguments);
  Value print(Value stream, llvm::ArrayRef<Value> arguments);
  void write(Value stream, std::string_view text);

  const Code* code;
  const core::Entry* entry = nullptr;
  Observer* observer = nullptr;
  Fault lastFault;

  Memory memory;
};

} // namespace unwindle::machine
