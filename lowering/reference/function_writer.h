#pragma once

// Lowers one function. The walk over its instructions carries the cleanups that are registered,
// each for certain or only on some paths. Where paths meet, at labels, handlers and shared blocks,
// what they carry is joined. The function is written again until no join learns anything, and the
// last one stands. A cleanup has a flag only if some exit is left unsure of it.

#include "lowering/reference/module_writer.h"
#include "oracle/machine/control.h"

#include <deque>

namespace unwindle::reference {

/// The cleanups that may be registered, oldest first.
class Registered {
public:
  struct Item {
    Point body; ///< The start of the cleanup body that holds it. What runs there is newer.
    Point site;
    bool isCertain = true;
    auto operator<=>(const Item&) const = default;
  };

  void add(Item item);
  void remove(Point site);
  void doubt(Point site);
  bool isCertain(Point site) const;
  /// False if that changes nothing.
  bool join(const Registered& other);
  std::vector<Point> newestFirst() const;

private:
  std::vector<Item> items;
};

class FunctionWriter {
public:
  FunctionWriter(ModuleWriter& module, core::FunctionId id, llvm::Function& main);
  /// Writes the function and its helpers. Throws `Refusal`, and then leaves nothing.
  void write();

private:
  struct Copy;

  /// One step of unwinding. Equal steps with equal successors are one.
  struct Pad {
    enum class Kind : uint8_t { Cleanup, Dispatch, Terminate };
    Kind kind;
    Point site;
    uint32_t next;        ///< None leaves the function.
    std::string parent;   ///< Its funclet; or for landing pads, whose variables hold the exception.
    Copy* copy = nullptr; ///< The one that holds the handlers of a dispatch.
    bool operator==(const Pad&) const = default;
  };

  /// One function of LLVM: the main one, or a helper that works on the main one's frame.
  struct Routine {
    enum class Kind : uint8_t { Main, Filter, Cleanup };
    Kind kind;
    Emitter out;
    Range range;
    std::vector<Pad> pads = {};
    bool hasFilters = false;
  };

  /// The block that all normal exits through a cleanup share.
  struct SharedBlock {
    std::optional<Registered> registered;
    /// The numbers of the exits that go on to each label.
    std::map<std::string, std::vector<unsigned>> onward;
  };

  /// One writing of the function's body, a filter, or a cleanup's body.
  struct Copy {
    enum class Kind : uint8_t { Whole, Normal, Unwinding };
    Kind kind;
    Routine& routine;
    Range range;
    std::string facts;      ///< The same in every pass.
    std::string suffix;     ///< Of its labels and variables.
    std::string parent;     ///< As for a pad.
    Copy* around = nullptr; ///< For a normal one.
    std::map<Point, SharedBlock> shared = {};
    unsigned exits = 0;
  };

  /// The code of a C++ handler, with its early block.
  struct HandlerCode {
    Point attempt;
    Range range;
    Range early;
  };

  /// Where the walk is.
  struct Cursor {
    Copy& copy;
    Point point;
    std::optional<Registered> registered; ///< None where control cannot come.
    Emitter& out() const { return copy.routine.out; }
  };

  /// The next thing that an exception meets on its way out.
  struct Boundary {
    enum class Kind : uint8_t { Attempt, Handler, Wall, Edge };
    Kind kind;
    Copy* copy;
    Point point;
  };

  template <class Node> const Node& node(Point point) const {
    return *programFacts.nodeAt<Node>(point);
  }
  const machine::Instruction& at(Point point) const {
    return programFacts.code.instructions[point];
  }
  const std::vector<Point>& branchesOf(Point point) const;
  [[noreturn]] void refuse(std::string what, Point point) const;

  // walk.cpp
  void findHandlers();
  void noteMentions();
  void erase();
  void writePass();
  void finishRoutine(Routine& routine);
  /// Control comes from the current block, and goes on to `done` if it reaches the end.
  void walk(Copy& copy, Registered registered, const std::string& done);
  void step(Cursor& cursor, const std::string& done);
  void branch(Cursor& cursor, const core::If& node);
  void jump(Cursor& cursor, Point target);
  void learn(const std::string& facts, Point point, const Registered& registered);
  std::string reach(Copy& copy, uint32_t fromHandler, Point target, const Registered& registered);
  uint32_t handlerAt(const Copy& copy, Point point) const;

  // exits.cpp
  bool isSilent(Point site) const;
  void registerCleanup(Cursor& cursor);
  void cancel(Cursor& cursor);
  /// Takes a cleanup that is about to run out of those that are registered.
  void consume(Registered& registered, Point site);
  void allowForCancels(Registered& registered, Point site) const;
  void setFlag(Copy& copy, Point site, bool value);
  /// Writes `body` so that it is passed over unless the cleanup is registered. It ends at `done`.
  void ifRegistered(Copy& copy, Point site, const std::string& done,
                    llvm::function_ref<void()> body);

  void leave(Cursor& cursor, Point target, Point spared = none);
  void writeSharedBlock(Copy& copy, Point site, const SharedBlock& block);
  Range bodyOf(Point site) const { return programFacts.code.bodyOf(site); }
  /// A cleanup runs as if it stood at the end of its owner.
  Point anchorOf(Point site) const { return at(site).owner.end - 1; }

  // unwinding.cpp
  Boundary boundaryAround(Copy* copy, Point point) const;
  uint32_t unwindFrom(Copy& copy, Point point, Registered registered);
  uint32_t unwindPast(const Boundary& boundary, const Registered& registered);
  uint32_t padFor(Routine& routine, Pad pad);
  bool runsWhenUnwinding(Point site) const;
  bool catchesAll(Point attempt) const;
  std::vector<Point> handlerStarts(Point attempt) const;
  void writePads(Routine& routine);
  void writeUnwindingCopy(Routine& routine, uint32_t index, const std::string& parent);
  void enterHandler(Copy& copy, Point attempt, Point start, uint32_t handler);

  // landing_pads.cpp
  std::string landingPad(Routine& routine, uint32_t index);
  void writeItaniumPad(Routine& routine, uint32_t index);
  void writeSelection(Routine& routine, const Pad& pad);
  Value* exceptionOfHandler(Copy& copy, uint32_t handler);

  // funclets.cpp
  void choosePersonality();
  bool isRelay(Point attempt) const;
  std::string funcletAt(const Copy& copy, Point point) const;
  std::string tokenOf(const Copy& copy, uint32_t handler) const;
  /// A label that leads to `label` out of the handlers in between.
  std::string edge(Copy& copy, uint32_t from, uint32_t to, const std::string& label);
  void writeFunclet(Routine& routine, uint32_t index);
  void writeCatchPad(Copy& copy, const std::string& dispatch, uint32_t handler,
                     const core::Handler& node);
  std::optional<core::SlotId> copiedParameter(const HandlerCode& code, const core::Handler& node);
  void requireRuntimeEndsCatch(const HandlerCode& code, const core::Handler& node) const;

  // outlining.cpp
  bool needsOutlining(Point site) const;
  void callOutlined(Routine& routine, const Pad& pad, const std::string& token);
  void writeExceptPad(Copy& copy, const std::string& dispatch, Point guarded);
  llvm::Function* outline(Routine::Kind kind, Routine& host, Range range);
  bool isPrivateTo(const Routine& routine, core::Register which) const;
  /// A variable of the core function, wherever it is used.
  Value* inFrame(Routine& routine, const std::string& name, llvm::Type* type,
                 llvm::MaybeAlign alignment);
  static Value* frameOf(Routine& helper);

  // values.cpp
  static Value* variable(Copy& copy, const std::string& name, core::Type type);
  static Value* load(Copy& copy, const std::string& name, core::Type type);
  Value* addressOf(Routine& routine, core::Register which);
  Value* addressOf(Routine& routine, core::SlotId slot);
  Value* read(Cursor& cursor, const core::Operand& operand, core::Type type);
  void assign(Routine& routine, std::optional<core::Register> target, Value* value);
  bool isAlwaysZero(const core::Operand& operand) const;
  void lower(Cursor& cursor, const core::Compute& node);
  void lower(Cursor& cursor, const core::Load& node);
  void lower(Cursor& cursor, const core::Store& node);

  // calls.cpp
  llvm::CallBase* emitCall(Cursor& cursor, llvm::FunctionCallee callee, const Values& arguments);
  llvm::CallBase* callOrInvoke(Routine& routine, llvm::FunctionCallee callee,
                               const Values& arguments, const std::string& funclet, uint32_t pad);
  Value* callRuntime(Cursor& cursor, std::string_view purpose, const Values& arguments = {});
  void callAs(Cursor& cursor, const core::Call& node, core::FunctionId callee,
              const Prototype& prototype, Value* address);
  void callIndirectly(Cursor& cursor, const core::Call& node);
  void lower(Cursor& cursor, const core::Call& node);
  void lower(Cursor& cursor, const core::Throw& node);
  void lower(Cursor& cursor, const core::Rethrow& node);
  void lower(Cursor& cursor, const core::Stop& node);
  void endBlock(Cursor& cursor);
  /// The runtime has made the copy that an early block asks for.
  bool isInEarlyBlock(const Cursor& cursor) const;

  // primitives.cpp
  void lower(Cursor& cursor, const core::Perform& node);
  using Outcome = std::optional<Value*>;
  Outcome onBytes(Cursor& cursor, const core::Perform& node, const Values& given);
  Outcome onHeap(Cursor& cursor, const core::Perform& node, const Values& given);
  Outcome onException(Cursor& cursor, const core::Perform& node, const Values& given);
  Outcome onProcess(Cursor& cursor, const core::Perform& node, const Values& given);
  Outcome onExceptionPointer(Cursor& cursor, const core::Perform& node, const Values& given);
  Value* streamFor(Cursor& cursor, Value* descriptor);

  ModuleWriter& module;
  const ProgramFacts& programFacts;
  const core::FunctionId id;
  const core::Function& function;
  llvm::Function& main;
  const Range whole;
  std::vector<HandlerCode> handlers;
  std::vector<uint32_t> innermostHandlers; ///< For each point of the function.
  std::vector<Range> mentions;             ///< For each register.
  bool isStructured = false;               ///< Its personality is that of `__try`.

  // What the passes learn.
  std::map<std::pair<std::string, Point>, Registered> joins;
  std::set<Point> flagged;
  std::set<core::Register> nonzero;
  bool hasLearnt = false;

  // What one pass makes.
  std::deque<Routine> routines;
  std::deque<Copy> copies;
  Values escaped;
};

} // namespace unwindle::reference
