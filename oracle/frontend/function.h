#pragma once

// The translation of one function. The members are defined in one file for each chapter of the
// standard, and each rule has its clause beside it.

#include "oracle/frontend/function_builder.h"

namespace unwindle::frontend {

/// The object that a prvalue initialises.
struct Target {
  Operand address;
  /// For the temporaries that its reference members bind to.
  Extension extension = {};
  /// Runs between the arguments and the call, if a constructor initialises the object.
  llvm::function_ref<void()> beforeConstructor = {};
};

class FunctionTranslator : public FunctionBuilder {
public:
  using FunctionBuilder::FunctionBuilder;

  // function.cpp
  void translate(GlobalDecl declaration);

  void startVariable(const VarDecl* variable);
  /// The innermost place that was being translated when `Unsupported` was thrown.
  core::Location failedAt;

private:
  using EachExpression = llvm::function_ref<void(const Expr*)>;

  struct JumpTarget {
    core::LabelId label;
    const StmtExpr* within;
    const SEHFinallyStmt* finally; ///< The innermost one that holds the label.
  };

  /// The coroutine that this function starts, runs or serves.
  struct Coroutine {
    const CoroutineBodyStmt* node = nullptr;
    Operand handle = {};
    core::LabelId finalAwait = {};
    core::Register hasBegun = {};
    unsigned awaits = 0;
  };

  /// Sets the location of what is emitted, and bounds the depth of the translation.
  class At {
  public:
    At(FunctionTranslator& translator, SourceLocation location);
    /// The statements that arise meanwhile are told of the construct.
    At(FunctionTranslator& translator, const Stmt* construct);
    At(const At&) = delete;
    At& operator=(const At&) = delete;
    ~At();

  private:
    FunctionTranslator& translator;
    core::Location outer;
    core::Provenance outerProvenance = translator.out.provenance;
    int exceptionsBefore = std::uncaught_exceptions();
  };

  struct Allocation;

  // function.cpp
  void bindParameters(const FunctionDecl* definition);
  void bindCaptures(const FunctionDecl* definition);
  void destroyParameters(const FunctionDecl* definition);
  std::vector<Operand> argumentsOfMain(const FunctionDecl* definition);
  void translateBody(const FunctionDecl* definition);
  void refuseToFlowOff();
  bool endsFunction(const Stmt* compound) const;
  void translateInvoker(const CXXMethodDecl* invoker);
  void refuseRestrict(QualType type) const;

  // statements.cpp
  void statement(const Stmt* node);
  void branchOfLibrary(Emit contents);
  void plainStatement(const Stmt* node);
  void applyAttribute(const Attr* attribute);
  void substatement(const Stmt* node);
  Operand condition(const DeclStmt* declaration, const Expr* test, bool asBool = true);
  JumpTarget here(core::LabelId label) const {
    return {label, enclosingStatementExpression, enclosingFinally};
  }
  void ifStatement(const IfStmt* node);
  void switchStatement(const SwitchStmt* node);
  void iteration(const Stmt* contents, core::LabelId end, const DeclStmt* element);
  void loop(const Stmt* contents, const DeclStmt* declaration, const Expr* test,
            const Expr* increment, const DeclStmt* element = nullptr);
  void doStatement(const DoStmt* node);
  void rangeFor(const CXXForRangeStmt* node);
  void returnStatement(const ReturnStmt* node);
  void jump(std::optional<JumpTarget> target);
  core::LabelId labelFor(const void* identity);

  // declarations.cpp
  void declare(const VarDecl* variable);
  Operand storageFor(const VarDecl* variable);
  void initializeVariable(const VarDecl* variable);
  void unlessDestroyedAsConstant(const VarDecl* variable, Emit addDestruction);
  const VarDecl* copiedVariable(const Expr* operand) const;
  void findElisionCandidates();
  bool isUsuallyElided(const VarDecl* variable) const;
  void requireNotElided(const VarDecl* except);
  void returnObject(const Expr* operand, QualType type);

  // statics.cpp
  void initializeStatic(const VarDecl* variable, Emit markDone);
  Operand staticVariable(const VarDecl* variable);

  // temporaries.cpp
  Operand materialize(const Expr* initializer, const Extension& extension);
  Extension doubted(Extension extension, Rule rule) const;
  Operand materializeStatic(const Expr* initializer, const Lifetime& lifetime);
  void discard(const Expr* expression);

  // initialization.cpp
  void initialize(const Target& target, const Expr* initializer);
  void initializeComposite(const Target& target, const Expr* initializer);
  void initializeByCast(const Target& target, const CastExpr* node);
  void initializeMember(Operand address, QualType type, const Expr* initializer,
                        const Extension& extension);
  void noteOverlapping(const Expr* initializer);
  void withDefaultMember(Emit contents);
  void construct(const Target& target, const CXXConstructExpr* node);
  void constructElements(Operand array, const CXXConstructExpr* node, Operand count);
  void constructOne(const Target& target, const CXXConstructExpr* node);
  bool constructOrElide(const Target& target, const CXXConstructExpr* node);
  Operand buildHereOrThere(const Target& target, const Expr* prvalue, core::Register isElided);

  // aggregates.cpp
  void initializeAggregate(const Target& target, QualType type, llvm::ArrayRef<Expr*> elements,
                           const Expr* filler, const FieldDecl* unionMember);
  void initializeArray(const Target& target, QualType element, Operand count,
                       llvm::ArrayRef<Expr*> elements, const Expr* filler);
  void fillArray(const Target& target, QualType element, Operand count,
                 llvm::ArrayRef<Expr*> elements,
                 llvm::function_ref<void(Operand address, Operand index)> fill);
  void copyArray(const Target& target, const ArrayInitLoopExpr* node);
  void initializeList(const Target& target, const CXXStdInitializerListExpr* node);
  void initializeClosure(const Target& target, const LambdaExpr* node);

  // classes.cpp
  void initializeSubobjects(const CXXConstructorDecl* constructor);
  void runInitializer(const CXXCtorInitializer* initializer);
  void constructInherited(const Target& target, const CXXInheritedCtorInitExpr* node);

  // calls.cpp
  Operand call(const CallExpr* node, std::optional<Operand> resultObject = {});
  Operand callFunction(const CallExpr* node, std::optional<Operand> resultObject);
  Operand callOperator(const CXXOperatorCallExpr* node, std::optional<Operand> resultObject);
  Operand callMember(const CXXMemberCallExpr* node, std::optional<Operand> resultObject);
  Arguments arguments(llvm::ArrayRef<const Expr*> expressions, Order order);
  Operand argument(const Expr* expression, std::vector<CleanupId>& handedOver);

  // builtins.cpp
  std::optional<Operand> callBuiltin(const CallExpr* node, const FunctionDecl* callee);
  Operand perform(core::Primitive primitive, const CallExpr* node,
                  llvm::function_ref<void(std::vector<Operand>&)> rearrange = {});
  Operand atomic(const AtomicExpr* node);

  // places.cpp
  Operand place(const Expr* expression, const Extension& extension = {});
  Operand placeOfName(const ValueDecl* declaration, bool isConstantUse);
  Operand placeOfMember(const MemberExpr* node, const Extension& extension);
  Operand placeOfCast(const CastExpr* node, Extension extension);
  Operand placeOfElement(const ArraySubscriptExpr* node, const Extension& extension);
  Operand placeOfBinary(const BinaryOperator* node, const Extension& extension);
  Operand placeOfTypeid(const CXXTypeidExpr* node);
  Operand dereference(const Expr* pointer);
  Operand thisPointer();

  // values.cpp
  /// What an expression that only wraps another comes to, or null.
  static const Expr* unwrap(const Expr* expression);
  Operand value(const Expr* expression);
  Operand scalarFrom(QualType type, llvm::function_ref<void(EachExpression)> produce);
  Operand evaluateConstant(const Expr* expression);
  /// Evaluates the condition, and calls `arm` for each side that has a value. `ofShared` is for
  /// the temporary that `a` refers to in `a ?: b`.
  void conditional(const AbstractConditionalOperator* node, EachExpression arm,
                   const Extension& ofShared = {});
  void requireSameKindOfObject(QualType from, QualType to) const;
  Operand valueOfCast(const CastExpr* node);
  Operand read(const Expr* glvalue);
  Operand truth(const Expr* expression);
  Operand convertClassPointer(const CastExpr* node);

  // operators.cpp
  Operand valueOfUnary(const UnaryOperator* node);
  Operand addressOf(const UnaryOperator* node);
  Operand valueOfBinary(const BinaryOperator* node);
  void compareThreeWay(const Target& target, const BinaryOperator* node);
  /// Each gives the address where the result is a glvalue, and the value where it is not.
  Operand assign(const BinaryOperator* node);
  Operand increment(const UnaryOperator* node);

  // new.cpp
  Operand newExpression(const CXXNewExpr* node);
  Operand elementCount(const CXXNewExpr* node);
  void allocate(Allocation& allocation);
  void claimStorage(Allocation& allocation);
  void guardStorage(Allocation& allocation);
  void initializeNew(Allocation& allocation, Emit beforeConstructor);
  void initializeNewArray(const Allocation& allocation);

  // delete.cpp
  void deleteExpression(const CXXDeleteExpr* node);

  // heap.cpp
  Operand callHeapBuiltin(const CallExpr* node, const FunctionDecl* builtin);

  // exceptions.cpp
  void throwExpression(const CXXThrowExpr* node);
  void initializeException(Operand object, const Expr* operand);
  void tryStatement(const CXXTryStmt* node, Emit contents, bool rethrows);
  core::Handler handle(const CXXCatchStmt* node, bool rethrows);
  void activateWithPointer(const VarDecl* parameter);
  std::optional<core::Register> bindCaught(const VarDecl* parameter, core::Register caught);

  // coroutines.cpp
  void startCoroutine(const CoroutineBodyStmt* node);
  void allocateState();
  std::vector<Operand> copyParameters();
  void convertReturnObject(Emit runBody);
  Operand initializeResult(const Expr* initializer);
  core::FunctionId stateDestroyer();
  void destroyState();
  void translateCoroutineBody(GlobalDecl declaration);
  void tryCoroutineBody();
  void coreturnStatement(const CoreturnStmt* node);

  // awaits.cpp
  /// Evaluates an await up to its call of `await_resume`, which it returns.
  const Expr* await(const CoroutineSuspendExpr* node);
  void suspend(const CoroutineSuspendExpr* node, Operand awaiter);
  core::FunctionId suspender(const CoroutineSuspendExpr* node);
  std::optional<Operand> coroutineBuiltin(const CallExpr* node, const FunctionDecl* callee);

  // structured.cpp
  void structuredTry(const SEHTryStmt* node);
  void tryFinally(const SEHFinallyStmt* node, Emit guarded);
  void tryExcept(const SEHExceptStmt* node, Emit guarded);
  std::optional<Operand> structuredBuiltin(const CallExpr* node, const FunctionDecl* callee);
  Operand accessedPlace(const Expr* glvalue);
  void settleStructuredModel();

  // extensions.cpp
  void statementExpression(const StmtExpr* node, EachExpression last);
  void initializeFromStatements(const Target& target, const StmtExpr* node);
  Extension extensionOfArm(const AbstractConditionalOperator* node,
                           const Extension& extension) const;
  Extension extensionOfShared(const AbstractConditionalOperator* node,
                              const Extension& extension) const;
  bool initializeFromShared(const Target& target, const BinaryConditionalOperator* node);
  void addCleanupAttribute(const VarDecl* variable, Operand address);
  JumpTarget targetOf(const LabelDecl* label);
  void computedGoto(const IndirectGotoStmt* node);
  void assembly(const GCCAsmStmt* node);

  const Stmt* body = nullptr;
  bool isLibraryCode = false;
  unsigned depth = 0;

  Operand resultAddress;
  /// What `this` means inside a default member initialiser of an aggregate.
  std::optional<Operand> aggregateUnderWay;
  std::optional<Operand> defaultMemberThis;
  llvm::DenseMap<const ValueDecl*, FieldDecl*> captures;
  FieldDecl* capturedThis = nullptr;

  llvm::DenseMap<const ValueDecl*, Operand> variables;
  llvm::DenseMap<const VarDecl*, CleanupId> variableCleanups;
  /// Expressions that were evaluated ahead of their use.
  llvm::DenseMap<const Expr*, Operand> evaluated;
  /// The operand of the innermost `&`, which may be one past the end of an array.
  const Expr* addressTaken = nullptr;
  Operand arrayIndex;
  /// The variable whose initialiser is a range initialiser.
  const VarDecl* rangeVariable = nullptr;
  /// The cleanups of what the static variable under way extends.
  std::vector<CleanupId> staticTemporaries;

  llvm::SmallPtrSet<const VarDecl*, 4> returnedVariables;

  /// The variables declared inside the innermost try block, which a throw may take over.
  std::vector<const VarDecl*> throwableVariables;

  llvm::DenseMap<const void*, core::LabelId> labels;
  std::optional<JumpTarget> breakTarget;
  std::optional<JumpTarget> continueTarget;
  const StmtExpr* enclosingStatementExpression = nullptr;

  Coroutine coroutine;
  /// Inside a new-expression or a throw, whose storage has been obtained.
  bool holdsStorage = false;

  std::optional<JumpTarget> leaveTarget;
  const SEHFinallyStmt* enclosingFinally = nullptr;
  std::optional<core::Register> isAbnormal;
  std::optional<core::Register> exceptionCode;
  /// A filter or a `__finally` block is a function of its own, so a `__try` around it does not
  /// count.
  bool isDirectlyInTry = false;
  bool isInFunclet = false;
  bool usesStructuredTry = false;
};

} // namespace unwindle::frontend
