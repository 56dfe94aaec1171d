// [dcl.fct.def]: the frame of a function around its body.

#include "oracle/frontend/function.h"

#include "oracle/core/source_construct.h"

namespace unwindle::frontend {

namespace {

constexpr unsigned depthLimit = 2000;

std::optional<core::SourceConstruct> constructOf(const Stmt* node) {
  using enum core::SourceConstruct;
  if (const auto* binary = dyn_cast<BinaryOperator>(node);
      binary && (binary->isLogicalOp() || binary->isCommaOp()))
    return binary->isCommaOp() ? Comma : Logical;
  if (const auto* binary = dyn_cast<BinaryOperator>(node); binary && binary->isPtrMemOp())
    return MemberPointer;
  if (const auto* cast = dyn_cast<ExplicitCastExpr>(node); cast && cast->isGLValue())
    return ReferenceCast;
  if (const auto* list = dyn_cast<InitListExpr>(node); list && list->isTransparent())
    return std::nullopt;
  switch (node->getStmtClass()) {
  case Stmt::ConditionalOperatorClass: return Conditional;
  case Stmt::BinaryConditionalOperatorClass: return Elvis;
  case Stmt::InitListExprClass:
  case Stmt::CXXParenListInitExprClass: return List;
  case Stmt::CXXStdInitializerListExprClass: return InitializerList;
  case Stmt::LambdaExprClass: return Lambda;
  case Stmt::CXXNewExprClass: return New;
  case Stmt::CXXThrowExprClass: return Throw;
  case Stmt::CoawaitExprClass:
  case Stmt::CoyieldExprClass: return Await;
  case Stmt::StmtExprClass: return StatementExpression;
  case Stmt::CXXDefaultArgExprClass: return DefaultArgument;
  case Stmt::CXXDefaultInitExprClass: return DefaultMember;
  case Stmt::ExprWithCleanupsClass: return MarkedExpression;
  case Stmt::ReturnStmtClass:
  case Stmt::CoreturnStmtClass: return Return;
  case Stmt::WhileStmtClass:
  case Stmt::DoStmtClass:
  case Stmt::ForStmtClass: return Loop;
  case Stmt::CXXForRangeStmtClass: return RangeFor;
  case Stmt::SwitchStmtClass: return Switch;
  case Stmt::CXXTryStmtClass:
  case Stmt::SEHTryStmtClass: return Try;
  default: return std::nullopt;
  }
}

bool hasAwait(const Expr* expression) {
  bool isFound = false;
  forEachNode(expression, [&](const Stmt& node) { isFound |= isa<CoroutineSuspendExpr>(node); });
  return isFound;
}

/// Whether it only orders its operands, chooses among them or passes one on.
bool onlySequences(const Expr* node) {
  if (const auto* binary = dyn_cast<BinaryOperator>(node))
    return binary->isCommaOp() || binary->getOpcode() == BO_Assign ||
           (binary->isLogicalOp() && hasAwait(binary->getRHS()));
  if (const auto* unary = dyn_cast<UnaryOperator>(node))
    return unary->getOpcode() == UO_LNot && onlySequences(unary->getSubExpr()->IgnoreParens());
  if (const auto* cast = dyn_cast<CastExpr>(node))
    return llvm::is_contained(
        {CK_ToVoid, CK_NoOp, CK_ConstructorConversion, CK_IntegralCast, CK_LValueToRValue},
        cast->getCastKind());
  return isa<ParenExpr, FullExpr, ConditionalOperator, CXXBindTemporaryExpr,
             MaterializeTemporaryExpr>(node);
}

bool isListOfVariable(const Expr* node, const core::Provenance& around) {
  using enum core::SourceConstruct;
  return isa<InitListExpr>(node) && node->getType()->isRecordType() && !around.isIn(Comma) &&
         !around.isIn(Conditional);
}

} // namespace

FunctionTranslator::At::At(FunctionTranslator& translator, SourceLocation location)
    : translator(translator), outer(translator.out.location) {
  if (translator.depth == depthLimit)
    unsupported(fmt::format("nesting more than {} deep", depthLimit));
  ++translator.depth;
  if (core::Location inner = translator.module.locationOf(location); inner.line != 0)
    translator.out.location = inner;
}

FunctionTranslator::At::At(FunctionTranslator& translator, const Stmt* construct)
    : At(translator,
         isa<Expr>(construct) ? cast<Expr>(construct)->getExprLoc() : construct->getBeginLoc()) {
  using enum core::SourceConstruct;
  core::Provenance& provenance = translator.out.provenance;
  std::optional<core::SourceConstruct> known = constructOf(construct);
  if (known == DefaultMember && provenance.isIn(MarkedExpression))
    provenance.add(DefaultInMarkedExpression);
  if (known == DefaultMember && provenance.isIn(DefaultMember))
    provenance.add(NestedDefaultMember);
  if (known)
    provenance.add(*known);
  if (const auto* node = dyn_cast<Expr>(construct); node && provenance.isIn(Coroutine) &&
                                                    !onlySequences(node) &&
                                                    !isListOfVariable(node, provenance))
    provenance.add(Operator);
  provenance.lists += known == List || known == Lambda ? 1 : 0;
}

FunctionTranslator::At::~At() {
  if (std::uncaught_exceptions() > exceptionsBefore && translator.failedAt.line == 0)
    translator.failedAt = translator.out.location;
  translator.out.location = outer;
  outerProvenance.olderLists =
      std::min(translator.out.provenance.olderLists, outerProvenance.lists);
  translator.out.provenance = outerProvenance;
  --translator.depth;
}

std::vector<Operand> FunctionBuilder::parameters() const {
  std::vector<Operand> operands;
  operands.reserve(function.parameterCount);
  for (uint32_t index = 0; index < function.parameterCount; ++index)
    operands.emplace_back(core::Register{index});
  return operands;
}

void FunctionBuilder::forward(Operand target, std::vector<Operand> arguments) {
  finish(out.call(function.result, target, std::move(arguments)));
}

void FunctionBuilder::finish(Operand result) {
  out.add(core::Return{function.result ? std::optional(result) : std::nullopt});
}

void FunctionTranslator::translate(GlobalDecl declaration) {
  current = declaration;
  const auto* definition = cast<FunctionDecl>(declaration.getDecl());
  At at(*this, definition->getLocation());
  if (definition->isTemplateInstantiation())
    out.provenance.add(core::SourceConstruct::Template);
  body = definition->getBody();
  isLibraryCode = module.isInLibrary(definition);
  if (const auto* destructor = dyn_cast<CXXDestructorDecl>(definition);
      destructor && declaration.getDtorType() == Dtor_Deleting)
    return translateDeletingDestructor(destructor);
  if (const auto* method = dyn_cast<CXXMethodDecl>(definition);
      method && method->isLambdaStaticInvoker())
    return translateInvoker(method);
  if (!isLibraryCode && (definition->hasAttr<PureAttr>() || definition->hasAttr<ConstAttr>() ||
                         definition->hasAttr<NakedAttr>()))
    unsupported("a function with the pure, const or naked attribute");

  auto whole = [&] {
    block([&] {
      bindParameters(definition);
      translateBody(definition);
    });
  };
  const FunctionProtoType* prototype = module.prototypeOf(definition);

  bool isOnlyAPromise = prototype && (prototype->getExceptionSpecType() == EST_NoThrow ||
                                      (prototype->getExceptionSpecType() == EST_DynamicNone &&
                                       module.traits.trustsEmptySpecifications &&
                                       !module.context.getLangOpts().CPlusPlus17));
  if (module.hasExceptions() && module.isCheckedDynamically(definition)) {
    checkSpecification(prototype, whole);
  } else if (!module.hasExceptions() || module.mayThrow(definition)) {
    whole();
  } else if (prototype->isNothrow() && !isOnlyAPromise) {
    // [except.spec]
    out.wall(whole);
  } else {
    core::Try attempt{out.block(whole), {}};
    attempt.handlers.push_back({std::nullopt, out.newRegister(Type::Ptr), out.block([&] {
                                  out.stop(core::Stop::Kind::Undefined,
                                           "an exception from a nothrow function");
                                })});
    out.add(std::move(attempt));
  }
  settleStructuredModel();
}

void FunctionTranslator::bindParameters(const FunctionDecl* definition) {
  std::vector<Operand> incoming = definition->isMain() ? argumentsOfMain(definition) : parameters();
  auto next = incoming.begin();
  if (Ast::isComposite(definition->getReturnType()))
    resultAddress = *next++;
  const auto* method = dyn_cast<CXXMethodDecl>(definition);
  if (method && method->isImplicitObjectMemberFunction())
    self = *next++;
  if (module.abi->takesVtt(current))
    vttAddress = *next++;
  bindCaptures(definition);
  // [class.inhctor.init]: these belong to the constructor that is inherited.
  if (const auto* constructor = dyn_cast<CXXConstructorDecl>(definition);
      constructor && constructor->isInheritingConstructor()) {
    if (module.traits.calleeDestroysParameters &&
        llvm::any_of(definition->parameters(), [&](const ParmVarDecl* parameter) {
          return module.isDestroyedByCallee(parameter->getType());
        }))
      unsupported("an inherited constructor with a parameter to destroy, in Microsoft's ABI,");
    return;
  }

  for (const ParmVarDecl* parameter : definition->parameters()) {
    At at(*this, parameter->getLocation());
    QualType type = parameter->getType();
    Operand passed = *next++;
    refuseRestrict(type);
    if (type->isReferenceType() || (Ast::isComposite(type) && !Ast::isMovable(type))) {
      variables[parameter] = passed;
      // [expr.call]: it may end as the function returns, though its storage is the caller's.
      if (!type->isReferenceType() && !module.classToDestroy(type))
        endLifetime(passed, type);
      continue;
    }
    // [class.temporary]: what travels in registers arrives at a new address.
    Operand storage =
        out.newSlot(parameter->getNameAsString(), module.sizeOf(type), module.alignmentOf(type));
    if (Ast::isComposite(type))
      storage = wayStation(passed, type, storage);
    variables[parameter] = storage;
    if (Ast::isComposite(type))
      copyObject(storage, passed, type);
    else
      out.store(module.scalarType(type), storage, passed);
  }
  destroyParameters(definition);
}

void FunctionTranslator::bindCaptures(const FunctionDecl* definition) {
  const auto* method = dyn_cast<CXXMethodDecl>(definition);
  if (!method || !isLambdaCallOperator(method))
    return;
  method->getParent()->getCaptureFields(captures, capturedThis);
  if (method->isExplicitObjectMemberFunction() && (!captures.empty() || capturedThis))
    unsupported("a lambda with captures and an explicit object parameter");
}

void FunctionTranslator::destroyParameters(const FunctionDecl* definition) {
  llvm::SmallVector<const ParmVarDecl*> oldestFirst(definition->parameters());
  if (module.traits.calleeDestroysParameters)
    std::ranges::reverse(oldestFirst);
  for (const ParmVarDecl* parameter : oldestFirst) {
    QualType type = parameter->getType();
    if (!module.isDestroyedByCallee(type))
      continue;
    At at(*this, parameter->getLocation());
    std::string name = parameter->getIdentifier()
                           ? fmt::format("the parameter '{}'", parameter->getNameAsString())
                           : "the parameter " + module.nameOf(type);
    bool mayLoseObject = module.traits.calleeDestroysParameters &&
                         isa<CXXConstructorDecl>(definition) &&
                         module.mayThrow(module.destructorOf(module.classToDestroy(type)));
    out.cleanup(RunsOn::All, blockScope,
                module.traits.calleeDestroysParameters ? Rule::Parameter : Rule::CalleeParameter,
                name, [&] {
                  out.scope([&](ScopeId scope) {
                    if (mayLoseObject)
                      relyIfUnwinding(scope, Rule::ConstructorParameter, "the finished object");
                    destroy(variables[parameter], type);
                  });
                });
  }
}

std::vector<Operand> FunctionTranslator::argumentsOfMain(const FunctionDecl* definition) {
  if (definition->getNumParams() > 2)
    unsupported("the third parameter of main");
  core::GlobalId name = module.privateGlobal(definition, "program-name", 1);
  core::GlobalId list = module.privateGlobal(definition, "argv", 16);
  module.program.globals[name].provider = core::Provider::Library;
  module.program.globals[list].relocations = {{0, name}};
  return {constant(1), list};
}

void FunctionTranslator::translateBody(const FunctionDecl* definition) {
  if (const auto* replacement = dyn_cast_or_null<CoroutineBodyStmt>(body))
    return block([&] { startCoroutine(replacement); });
  const auto* attempt = dyn_cast_or_null<CXXTryStmt>(body);
  const Stmt* statements = attempt ? attempt->getTryBlock() : body;
  const auto* constructor = dyn_cast<CXXConstructorDecl>(definition);
  const auto* destructor = dyn_cast<CXXDestructorDecl>(definition);
  // Microsoft's complete destructor calls the other, which may be defined elsewhere. But
  // [except.handle] ends even the virtual bases before the handler of a function-try-block.
  if (destructor && module.traits.makesCompleteDestructors &&
      current.getDtorType() == Dtor_Complete && !attempt) {
    for (const CXXBaseSpecifier& base : destructor->getParent()->vbases())
      registerBase(base);
    return static_cast<void>(out.call({}, module.function({destructor, Dtor_Base}), {self}));
  }
  if (!body && !destructor)
    unsupported("the address of a trivial member function");
  findElisionCandidates();

  auto inner = [&] {
    block([&] {
      if (constructor)
        initializeSubobjects(constructor);
      else if (destructor)
        registerSubobjects(destructor);
      if (statements)
        statement(statements);
    });
  };
  if (attempt)
    tryStatement(attempt, inner, constructor || destructor);
  else
    inner();

  At at(*this, definition->getEndLoc());
  if (definition->isMain())
    finish(constant(0));
  else if (!definition->getReturnType()->isVoidType() && module.isC())
    out.stop(core::Stop::Kind::Unsupported,
             "flowing off the end of a C function that returns a value");
  else if (attempt)
    refuseToFlowOff();
}

// [stmt.return], [stmt.return.coroutine]. No cleanup is due first, so none that throws or exits can
// save the program.
void FunctionTranslator::refuseToFlowOff() {
  const auto* definition = cast<FunctionDecl>(current.getDecl());
  if (coroutine.node) {
    if (!isa_and_nonnull<CoreturnStmt>(coroutine.node->getFallthroughHandler()))
      out.stop(core::Stop::Kind::Undefined,
               "flowing off the end of a coroutine with no return_void");
  } else if (!module.isC() && !definition->isMain() && !definition->getReturnType()->isVoidType()) {
    out.stop(core::Stop::Kind::Undefined, "flowing off the end of a function that returns a value");
  }
}

// [except.handle]: the end of a function-try-block's handler is the end of the function.
bool FunctionTranslator::endsFunction(const Stmt* compound) const {
  const Stmt* written = body;
  // Clang wraps the function-try-block of a coroutine in braces that nobody wrote.
  if (const auto* braces = dyn_cast_or_null<CompoundStmt>(body);
      braces && braces->size() == 1 && braces->getLBracLoc().isInvalid())
    written = braces->body_front();
  const auto* attempt = dyn_cast_or_null<CXXTryStmt>(written);
  return compound == body ||
         (attempt && llvm::any_of(llvm::seq(attempt->getNumHandlers()), [&](unsigned index) {
            return attempt->getHandler(index)->getHandlerBlock() == compound;
          }));
}

// [expr.prim.lambda.closure]: the function that a closure with no captures converts to.
void FunctionTranslator::translateInvoker(const CXXMethodDecl* invoker) {
  const FunctionDecl* target = invoker->getParent()->getLambdaCallOperator();
  if (const TemplateArgumentList* arguments = invoker->getTemplateSpecializationArgs()) {
    void* position = nullptr;
    target =
        target->getDescribedFunctionTemplate()->findSpecialization(arguments->asArray(), position);
  }
  std::vector<Operand> arguments = parameters();
  if (cast<CXXMethodDecl>(target)->isImplicitObjectMemberFunction())
    arguments.insert(arguments.begin() + (Ast::isComposite(invoker->getReturnType()) ? 1 : 0),
                     out.newSlot("closure", 1, 1));
  forward(module.function(target), std::move(arguments));
}

// The machine does not see two such pointers meet, and optimisers rely on it that they do not.
void FunctionTranslator::refuseRestrict(QualType type) const {
  if (type.isRestrictQualified() && !isLibraryCode)
    unsupported("__restrict");
}

void FunctionBuilder::block(Emit contents) {

  out.scope([&](ScopeId scope) {
    llvm::SaveAndRestore outer(blockScope, scope);
    llvm::SaveAndRestore inScope(elisionCandidates);
    contents();
  });
}

void FunctionBuilder::sequence(Order order, std::vector<std::function<void()>> parts) {
  if (order == Order::RightToLeft)
    std::ranges::reverse(parts);
  std::vector<core::Block> children;
  for (const auto& part : parts) {
    if (order == Order::LeftToRight || order == Order::RightToLeft)
      part();
    else
      children.push_back(out.block(part));
  }
  out.unordered(order == Order::Unsequenced, std::move(children));
}

} // namespace unwindle::frontend
