#pragma once

// LLVM IR on symbolic state, with the runtimes that it calls. What is not listed in the files
// beside this one is unsupported.

#include "lowering/proof/ir/ir_program.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

namespace unwindle::proof {

class IrRunner final : public Runner {
public:
  IrRunner(PathContext& pathContext, Side which, const core::Entry& entry, IrProgram& own)
      : Runner(pathContext, which, entry), own(own), layout(own.module.getDataLayout()) {}

  bool hasUndef() const override { return true; }

private:
  /// A value of any type is a list of scalars.
  using Lanes = llvm::SmallVector<Value, 2>;
  struct Lane {
    unsigned width;
    uint64_t offset;
  };
  using Shape = llvm::SmallVector<Lane, 2>;
  static constexpr uint32_t laneLimit = 64;

  Body& bodyOf(const Frame& of) { return own.bodyAt(blockIn(Space::Function, of.function)); }
  Body& body() { return bodyOf(frame()); }
  const llvm::Instruction& current() { return *body().code[frame().point]; }
  void advance() { ++frame().point; }

  // program.cpp
  const llvm::GlobalVariable* variableAt(Block block) const;
  std::optional<Block> startup(uint32_t index) override;
  void forgetDeadRegisters() override;
  void describeProgress(llvm::SmallVectorImpl<uint32_t>& progress) override;
  uint64_t slotSize(Block block) override;
  GlobalInfo describeGlobal(Block block) override;
  std::optional<std::string> foreignNameOf(Block block) override;
  void writeImage(Block global, Cells& cells) override;
  void writeConstant(const llvm::Constant* constant, Place place, Cells& cells);
  std::vector<Block> mutableGlobals() override { return own.mutableGlobals; }

  // values.cpp
  Shape shapeOf(llvm::Type* type);
  Lanes lanesOf(const llvm::Value* value);
  Lanes lanesOfConstant(const llvm::Constant* constant);
  Lanes lanesOfRegister(uint32_t number, llvm::Type* type);
  Value scalar(const llvm::Value* value) { return lanesOf(value)[0]; }
  void assign(const llvm::Value* to, Values lanes);
  Lanes load(Place place, llvm::Type* type);
  void store(Place place, llvm::Type* type, Values lanes);
  Lanes rearrange(const llvm::Instruction& instruction);
  Lanes reinterpret(Values lanes, llvm::Type* to);

  // step.cpp
  void step() override;
  void jump(const llvm::BasicBlock* to);
  void executeBranch(const llvm::Instruction& instruction);
  void executeAccess(const llvm::Instruction& instruction);
  void executeAlloca(const llvm::AllocaInst& instruction);
  bool leavesBlock(Block block, Term offset);
  Value elementAddress(const llvm::GetElementPtrInst& instruction);

  // attributes.cpp
  bool assumesPromises() const { return which == Side::Left || interface.isBetweenModules(); }
  /// False if the promise has no effect here. It is then in doubt, unless it holds.
  bool isAssumed(Term broken, const char* promise);
  Value withRange(Value value, const llvm::ConstantRange& range);
  Value withNonNull(Value value);
  void requireDefined(Value value);
  Term misalignmentOf(Value pointer, uint64_t alignment);
  uint64_t alignmentOf(Block block);
  void requireAligned(Value pointer, llvm::MaybeAlign alignment);
  void requireDereferenceable(Value pointer, uint64_t bytes, bool mayBeNull);
  void applyAttributes(llvm::MutableArrayRef<Value> lanes, llvm::AttributeSet first,
                       llvm::AttributeSet second = {});
  void applyMetadata(llvm::MutableArrayRef<Value> lanes, const llvm::Instruction& instruction);
  Lanes argumentOf(const llvm::CallBase& call, unsigned index);

  // arithmetic.cpp
  Lanes compute(const llvm::Instruction& instruction);
  Value computeLane(const llvm::Instruction& instruction, Values operands, unsigned width);
  Value computeInteger(const llvm::Instruction& instruction, Value left, Value right);
  Value convert(const llvm::Instruction& instruction, Value from, unsigned width);
  Value choose(Value condition, Value then, Value otherwise);
  Value freeze(Value value);
  void requireComparable(Term left, Term right);

  // intrinsics.cpp
  void callIntrinsic(const llvm::CallBase& call);
  Lanes computeIntrinsic(const llvm::CallBase& call);
  void markLifetime(Value pointer, bool starts);
  void restoreStack(Value mark);

  // calls.cpp
  void executeCall(const llvm::CallBase& call);
  void callFromCode(const llvm::CallBase& call, Block function);
  void callStub(const llvm::CallBase& call, Block function, int64_t adjustment);
  void enterBody(Block function, Values arguments, Caller caller) override;
  void enterEntry(Values arguments) override;
  void executeReturn(const llvm::ReturnInst& instruction);
  void resume(Values result) override;
  void returnFromStub(Value result) override;
  /// The offsets of the parts of an object that travel in registers.
  std::optional<llvm::SmallVector<int64_t, 2>> partsInRegisters(const core::Parameter& param,
                                                                bool isInMemory) const;

  // library.cpp
  void callLibrary(const llvm::CallBase& call, llvm::StringRef name);
  bool callHeap(llvm::StringRef name, Values arguments);

  bool callGuard(llvm::StringRef name, Values arguments);
  bool callText(const llvm::CallBase& call, llvm::StringRef name, Values arguments);
  bool callExit(llvm::StringRef name, Values arguments);
  uint64_t sizeFrom(Value size) {
    return pathContext.settle(defined(size, "a size that is"), "a size");
  }

  // landing_pads.cpp
  bool callItanium(llvm::StringRef name, Values arguments);
  bool callExceptionPointer(llvm::StringRef name, Values arguments);
  void beginSearch(Block exception, Search::Cause cause) override;
  void unwindToLandingPad(Block exception);
  std::optional<uint32_t> selectorAt(const llvm::LandingPadInst& pad, Block exception);
  Value selectorFor(const llvm::Value* typeInfo, const llvm::Function* function);
  void executeResume(const llvm::ResumeInst& instruction);
  /// Pops a frame that an exception leaves. False if it was the entry's.
  bool unwindOutOfFrame(Block exception);
  void requireMayUnwind(const llvm::CallBase& call, Block exception);

  // funclet_search.cpp
  void throwMicrosoft(Values arguments);
  void searchFromCall();
  void continueSearch() override;
  void searchReturned(Values result) override;
  const llvm::Instruction* funcletThatIsLeft(const Search& search);
  bool meetsHandler(const llvm::CatchPadInst& pad);
  bool meetsCxxHandler(const llvm::CatchPadInst& pad);
  bool sees(const Frame& searched, Block exception);

  // funclets.cpp
  void beginUnwinding(Exit exit) override;
  void unwindFromCall();
  void unwindTo(const llvm::BasicBlock* pad);
  bool leaveFuncletsUpTo(const llvm::Value* parent);
  void executePad(const llvm::Instruction& pad);
  void executeFuncletReturn(const llvm::Instruction& instruction);
  void leaveFrameByUnwinding();

  IrProgram& own;
  const llvm::DataLayout& layout;
};

/// Whether the function's personality is that of `__try`.
bool usesStructuredHandlers(const llvm::Function& function);

} // namespace unwindle::proof
