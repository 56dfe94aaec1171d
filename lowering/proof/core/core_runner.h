#pragma once

// The core language on symbolic state. It decides control as the machine does. There are two kinds
// of undefined behaviour that it does not notice, which only makes a proof demand more: unsequenced
// accesses, and writes to a const local.

#include "lowering/proof/program.h"
#include "oracle/machine/control.h"

namespace unwindle::proof {

/// Where the registers of one function may still be read.
struct RegisterUses {
  RegisterUses(const machine::Code& code, core::FunctionId function);

  std::vector<machine::Range> ranges;
  /// For the site of a cleanup, the registers from outside that its body reads.
  llvm::DenseMap<machine::Point, llvm::SmallVector<uint32_t, 2>> readByCleanup;
};

class CoreProgram final : public Program {
public:
  /// The code and the interface must outlive this.
  CoreProgram(const machine::Code& code, const Interface& interface);

  std::unique_ptr<Runner> runner(PathContext& pathContext, Side which, const core::Entry& entry,
                                 Options& options) override;
  const machine::Code* coreCode() const override { return &code; }

  const RegisterUses& usesIn(core::FunctionId function);

  const machine::Code& code;
  // Its own functions and globals under the names that both sides use, and back.
  core::Table<core::FunctionId, Block> functionBlocks;
  core::Table<core::GlobalId, Block> globalBlocks;
  llvm::DenseMap<Block, uint32_t> ids;

private:
  std::map<core::FunctionId, RegisterUses> uses;
};

class CoreRunner final : public Runner {
public:
  CoreRunner(PathContext& pathContext, Side which, const core::Entry& entry, CoreProgram& own,
             Options& options)
      : Runner(pathContext, which, entry), own(own), code(own.code), program(code.program),
        options(options) {}

  bool hasUndef() const override { return false; }
  bool isEndingTemporary() override;

private:
  using Instruction = machine::Instruction;
  using Point = machine::Point;

  const Instruction& at(Point point) const { return code.instructions[point]; }
  template <class Node> const Node* nodeAt(Point point) const {
    return std::get_if<Node>(&at(point).statement->node);
  }
  const core::Function& functionOf(const Frame& of) const {
    return program.functions[core::FunctionId{of.function}];
  }
  core::Type typeOfRegister(core::Register id) { return functionOf(frame()).registers[id]; }
  void advance() { ++frame().point; }
  void assign(core::Register id, Value value) {
    side->cells.set({Kind::Register, depth(), indexOf(id)}, value);
  }

  // program.cpp
  Block blockOf(const core::Operand& symbol);
  const core::Global& globalAt(Block block) const;
  core::TypeId sharedType(core::TypeId type) const;
  core::TypeId typeWithInfo(Value info);
  void enterBody(Block function, Values arguments, Caller caller) override;
  void enterEntry(Values arguments) override;
  std::optional<Block> startup(uint32_t index) override;
  void forgetDeadRegisters() override;
  void describeProgress(llvm::SmallVectorImpl<uint32_t>& progress) override;
  uint64_t slotSize(Block block) override;
  GlobalInfo describeGlobal(Block block) override;
  void writeImage(Block global, Cells& cells) override;
  std::vector<Block> mutableGlobals() override;

  // step.cpp
  void step() override;
  void resume(Values result) override;
  Value evaluate(const core::Operand& operand, core::Type type);
  Value pointer(const core::Operand& operand) { return evaluate(operand, core::Type::Ptr); }
  void execute(const core::Load& node, const Instruction& instruction);
  void execute(const core::Store& node, const Instruction& instruction);
  void execute(const core::Call& node, const Instruction& instruction);
  void execute(const core::If& node, const Instruction& instruction);
  void execute(const core::Choose& node, const Instruction& instruction);
  void execute(const core::Perform& node, const Instruction& instruction);
  machine::Strands strands() { return {code, side->strands, frame().strand, frame().point}; }
  void execute(const core::Unordered& node, const Instruction& instruction);
  void schedule();
  std::optional<Value> perform(const core::Perform& node, Values arguments);
  std::optional<Value> performOnExceptions(core::Primitive primitive, Values arguments);

  // arithmetic.cpp
  void execute(const core::Compute& node, const Instruction& instruction);
  void forbid(Term condition, const char* what);
  Term convert(core::Type from, core::Type to, Term value);
  Term computeInteger(core::Operation operation, core::Type type, Term left, Term right);
  Term computeFloating(core::Operation operation, Term left, Term right);
  Term computePointer(core::Operation operation, Term left, Term right);

  // exits.cpp
  void enrol(Point site);
  bool withdraw(size_t index);
  void execute(const core::Cancel& node, const Instruction& instruction);
  void execute(const core::Return& node, const Instruction& instruction);
  void beginUnwinding(Exit exit) override { beginExit(exit); }
  void beginExit(Exit exit, std::optional<Value> carried = {});
  void abandonExitsOutside(Point target);
  std::optional<Value> takeCarried(size_t exit);
  void continueExit();
  Point targetInFrame(const Exit& exit) const;

  bool runNextCleanup(Point target);
  void arrive(const Exit& exit);

  // search.cpp
  void beginSearch(Block exception, Search::Cause cause) override;
  void continueSearch() override;
  void searchReturned(Values result) override;
  void searchFromTop();
  machine::Sought sought();
  bool seesStructured(const Frame& searched) const;
  bool meetsTry(const core::Try& node, Point point);
  bool meetsWall(Point point);
  bool meetsCleanup(const core::Cleanup& node, Point point);
  void runInSearch(Point start);
  void endSearchBlock();
  void copyRegisters(uint32_t from, uint32_t to);
  void giveToHandler(const Exit& exit, Block exception);

  CoreProgram& own;
  const machine::Code& code;
  const core::Program& program;
  Options& options;
};

} // namespace unwindle::proof
