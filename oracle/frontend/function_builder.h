#pragma once

// Writes the core for what has no text of its own: scopes, storage, destruction, calls and the
// heap. Nothing here evaluates an expression or a statement of the source.

#include "oracle/frontend/module.h"

namespace unwindle::frontend {

using core::CleanupId;
using core::Rule;
using core::RunsOn;
using core::ScopeId;

/// How long a temporary lasts.
struct Lifetime {
  ScopeId owner;
  Rule rule;
  /// If set, the temporary lasts as long as this static or thread-local variable.
  const VarDecl* staticVariable = nullptr;
  /// It has passed through something of which no agreed wording says what it extends.
  std::optional<Rule> doubt = {};
};
/// The lifetime of the reference that a glvalue is about to be bound to, if that extends it.
using Extension = std::optional<Lifetime>;

inline Operand codeOf(core::Origin origin) { return constant(core::indexOf(origin)); }

class FunctionBuilder {
public:
  using Emit = core::Builder::Emit;

  struct FullExpression {
    ScopeId scope{};
    /// Where its temporaries go: to `scope`, except in a range initialiser.
    Lifetime temporaries{};
    /// Set inside the operand of a throw: true once the exception object is complete.
    std::optional<core::Register> hasThrown = {};
    /// What the temporaries so far need at its end.
    bool destroys = false;
    bool mayThrowAtEnd = false;
  };

  /// A variable that may be the returned object itself.
  struct ElisionCandidate {
    const VarDecl* variable;
    core::Register isElided;
  };

  /// How the operands of a call are sequenced.
  enum class Order : uint8_t { Indeterminate, Unsequenced, LeftToRight, RightToLeft };

  struct Arguments {
    std::vector<Operand> values;
    std::vector<CleanupId> handedOver; ///< Cleanups of the parameters that the callee destroys.
  };
  FunctionBuilder(Module& module, core::Function& function)
      : module(module), function(function), out(function) {}

  // function.cpp
  std::vector<Operand> parameters() const;
  /// Calls `target` with these arguments, and returns what it returns.
  void forward(Operand target, std::vector<Operand> arguments);
  void finish(Operand result);
  void block(Emit contents);
  void sequence(Order order, std::vector<std::function<void()>> parts);

  // classes.cpp
  /// Leaves in `object` what the function takes as `this`.
  Operand virtualFunction(Operand& object, GlobalDecl method);
  Operand adjust(Operand object, int64_t virtualOffset, std::optional<Operand> tablePointer = {});
  void registerSubobjects(const CXXDestructorDecl* destructor);
  Operand baseOfThis(const CXXRecordDecl* base, bool isVirtual);
  GlobalDecl variantFor(const CXXConstructorDecl* constructor, CXXConstructionKind kind) const;
  void registerBase(const CXXBaseSpecifier& base);
  void destroyBase(const CXXRecordDecl* base, bool isVirtual);
  void destroy(Operand object, QualType type);
  void forget(Operand object, QualType type);
  void endLifetime(Operand object, QualType type);
  void catchingAll(Emit body, Emit afterwards);
  void destroyElements(Operand array, QualType element, Operand count);
  Operand toBase(Operand object, const CastExpr* node);
  int64_t staticOffsetOfPath(const CastExpr* node, const CXXRecordDecl* derived) const;
  Operand dynamicCast(Operand object, const CastExpr* node);

  // delete.cpp
  /// In a deleting destructor.
  Operand isAskedToFree() const;
  void deleteObject(const FunctionDecl* deallocator, Operand object, QualType type);
  void destroyVirtually(const CXXDestructorDecl* destructor, Operand object, bool frees);
  void deleteVirtually(const CXXDeleteExpr* node, Operand object);
  void translateDeletingDestructor(const CXXDestructorDecl* destructor);
  void deleteArray(const CXXDeleteExpr* node, Operand array);
  void destroyAndFree(const FunctionDecl* deallocator, Operand storage, Operand size, QualType type,
                      Emit destroyObject);

  // heap.cpp
  void translateHeapFunction(HeapForm form);
  bool isObservable(const FunctionDecl* heapFunction) const;
  Operand callHeapForm(HeapForm form, Operand first, Operand size, Operand alignment);
  Operand callUsual(const FunctionDecl* callee, Operand first, Operand size, Operand alignment);
  Operand callAllocator(const FunctionDecl* allocator, const std::vector<Operand>& passed);
  void deallocate(const FunctionDecl* deallocator, Operand storage, Operand size, QualType type);
  void deallocateGlobally(HeapForm form, Operand storage, Operand size, Operand alignment);

  // calls.cpp
  bool isAtLeastCpp17() const { return module.context.getLangOpts().CPlusPlus17; }
  Order sinceCpp17(Order order) const { return isAtLeastCpp17() ? order : Order::Unsequenced; }
  Order orderOfArguments() const;
  Operand invokeMethod(const CXXMethodDecl* method, Operand object, bool isQualified,
                       Arguments passed, std::optional<Operand> resultObject);
  void fitToCallee(Arguments& passed, size_t declared, const FunctionDecl* callee);
  Operand wayStation(Operand object, QualType type, Operand elsewhere);
  void requireNonNull(Operand pointer);
  void requireNonNull(const FunctionDecl* callee, const Arguments& passed);
  Operand invoke(Operand callee, QualType returned, Arguments passed,
                 std::optional<Operand> resultObject);

  // statics.cpp
  void destroyAtExit(core::GlobalId object, QualType type, const std::string& name,
                     const VarDecl* variable, std::optional<Operand> isAlive = {});

  // temporaries.cpp
  void fullExpression(Emit contents);
  Operand newStorage(QualType type, std::string name, ScopeId owner, uint32_t leastAlignment = 1);
  CleanupId destroyTemporary(Operand object, QualType type, const Lifetime& lifetime,
                             std::string name);
  std::optional<CleanupId> destroyLater(RunsOn runsOn, ScopeId owner, Rule rule,
                                        core::ObjectName name, Operand object, QualType type);
  void relyIfUnwinding(ScopeId owner, Rule rule, std::string object);

  // initialization.cpp
  void initializeFromConstant(Operand address, QualType type, const APValue& contents);
  void zero(Operand address, uint32_t size);
  void copyBytes(Operand to, Operand from, uint32_t size);
  /// A trivial copy, which need not keep the padding.
  void copyObject(Operand to, Operand from, QualType type);
  void unspecifyPadding(Operand object, QualType type);
  /// The answer, where another implementation may give the other.
  Operand unspecified(Operand answer);

  // aggregates.cpp
  void inMemberOrder(const CXXRecordDecl* record, llvm::function_ref<void(const FieldDecl*)> each);

  // operators.cpp
  Operand arithmetic(BinaryOperatorKind kind, QualType leftType, Operand left, QualType rightType,
                     Operand right);
  Operand advance(Operand pointer, QualType pointerType, QualType indexType, Operand index,
                  bool backwards = false);

  // new.cpp
  Operand arraySize(QualType element, Operand count, uint32_t cookie);

  // exceptions.cpp
  void activateHandler();
  core::Handler handleAll(Emit contents);
  void checkSpecification(const FunctionProtoType* prototype, Emit contents);
  void relayRethrow(Emit contents);

  // coroutines.cpp
  void relyOnSizeUnlessPassedOn(const FunctionDecl* heapFunction);

  // awaits.cpp
  void setEntryPoints(Operand handle, Operand resume, Operand destroy);
  void markRunning(Operand handle);
  core::FunctionId runningMarker();
  core::FunctionId resumer();
  core::FunctionId frameDestroyer();
  void resumeHandle(Operand handle);

  Module& module;
  core::Function& function;
  core::Builder out;
  GlobalDecl current;
  Operand self;
  Operand vttAddress;
  bool initializesBase = false;
  ScopeId blockScope{};
  FullExpression full;
  std::vector<ElisionCandidate> elisionCandidates; ///< Those in scope.
};

} // namespace unwindle::frontend
