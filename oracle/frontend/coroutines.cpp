// [dcl.fct.def.coroutine]. A coroutine becomes three functions. The one that is called makes the
// state and the returned object, a resumable one runs the body, and the third destroys the state.

#include "oracle/core/source_construct.h"
#include "oracle/frontend/function.h"

namespace unwindle::frontend {

using core::Latitude;
using core::Origin;
using core::Primitive;

namespace {

/// Where the parts of a state lie. Every ABI begins it with two functions and the promise.
struct Layout {
  Layout(const Ast& ast, const CoroutineBodyStmt* node) {
    QualType type = node->getPromiseDecl()->getType();
    promise = llvm::alignTo(2 * ast.pointerSize(), ast.alignmentOf(type));
    hasPromise = promise + ast.sizeOf(type);
    isHeld = hasPromise + 1;
    isElided = isHeld + 1;
    copies = llvm::alignTo(isElided + 1, 8);
    size = copyOf(node->getParamMoves().size());
  }
  /// Holds the address of a parameter's copy, once that is complete.
  int64_t copyOf(size_t index) const { return copies + (8 * static_cast<int64_t>(index)); }

  int64_t promise;
  int64_t hasPromise;
  int64_t isHeld; ///< The call of the coroutine must let go of the state too.
  int64_t isElided;
  int64_t copies;
  int64_t size;
};

const FunctionDecl* calleeOf(const Expr* expression) {
  const auto* call = dyn_cast<CallExpr>(expression->IgnoreImplicit());
  return call ? call->getDirectCallee() : nullptr;
}

const VarDecl* variableOf(const Stmt* declaration) {
  return cast<VarDecl>(cast<DeclStmt>(declaration)->getSingleDecl());
}

unsigned usesOf(const ValueDecl* variable, const Stmt* root) {
  unsigned uses = 0;
  forEachNode(root, [&](const Stmt& node) {
    const auto* name = dyn_cast<DeclRefExpr>(&node);
    uses += name && name->getDecl() == variable ? 1 : 0;
  });
  return uses;
}

/// Whether a constructor or an allocation function of the promise could take a parameter.
bool mayTakeParameters(const CXXRecordDecl* promise) {
  auto declaresOne = [](const CXXRecordDecl* record) {
    return llvm::any_of(record->decls(), [](const Decl* member) {
      const FunctionDecl* function = member->getAsFunction();
      if (const auto* constructor = dyn_cast_or_null<CXXConstructorDecl>(function))
        return constructor->getNumParams() != 0 && !constructor->isCopyOrMoveConstructor();
      return function && function->getOverloadedOperator() == OO_New &&
             function->getNumParams() > 1;
    });
  };
  return declaresOne(promise) || !promise->forallBases(std::not_fn(declaresOne));
}

// [dcl.fct.def.coroutine] offers the closure with the parameters, and Clang does not.
void requireStandardArguments(const FunctionDecl* function, const VarDecl* promise) {
  if (!isLambdaCallOperator(function) ||
      !cast<CXXMethodDecl>(function)->isImplicitObjectMemberFunction())
    return;
  if (mayTakeParameters(promise->getType()->getAsCXXRecordDecl()) ||
      (promise->getInit() && isa<CXXParenListInitExpr>(promise->getInit()->IgnoreImplicit())))
    unsupported("a lambda whose promise could be given its parameters");
}

} // namespace

void FunctionTranslator::startCoroutine(const CoroutineBodyStmt* node) {
  requireStandardArguments(cast<FunctionDecl>(current.getDecl()), node->getPromiseDecl());
  coroutine.node = node;
  Layout layout(module, node);
  module.noteCoroutine(calleeOf(node->getAllocate()), calleeOf(node->getDeallocate()),
                       calleeOf(node->getReturnValueInit()), layout.promise);
  allocateState();
  // Until the body has begun, an exception destroys the state here, after the returned object.
  Operand owns = newStorage(module.context.BoolTy, "owns-state", blockScope);
  out.store(Type::Bool, owns, constant(1));
  out.cleanup(
      RunsOn::Unwinding, blockScope, Rule::CoroutineState, "the state of the coroutine", [&] {
        out.branch(
            out.load(Type::Bool, owns), [&] { out.call({}, stateDestroyer(), {coroutine.handle}); },
            [&] { out.add(core::Rely{Rule::CoroutineEscape}); });
      });
  std::vector<Operand> passed{coroutine.handle, owns, self};
  llvm::append_range(passed, copyParameters());

  const VarDecl* promise = node->getPromiseDecl();
  Operand address = variables[promise] = out.offset(coroutine.handle, layout.promise);
  fullExpression([&] {
    if (promise->getInit())
      initialize({address}, promise->getInit());
    out.store(Type::Bool, out.offset(coroutine.handle, layout.hasPromise), constant(1));
  });

  core::FunctionId rest =
      module.synthesize(function.symbol + ".body", std::vector(passed.size(), Type::Ptr), Type::Ptr,
                        [declaration = current](FunctionTranslator& inner) {
                          inner.translateCoroutineBody(declaration);
                        });
  convertReturnObject([&] {
    out.store(Type::Bool, owns, constant(0));
    Operand next = out.call(Type::Ptr, rest, passed);
    out.branch(out.isNull(next), [] {}, [&] { resumeHandle(next); });
  });
}

void FunctionTranslator::allocateState() {
  const CoroutineBodyStmt* node = coroutine.node;
  Layout layout(module, node);
  const auto* request = cast<CallExpr>(node->getAllocate()->IgnoreImplicit());
  evaluated[request->getArg(0)] = constant(layout.size);
  core::Register handle = out.newRegister(Type::Ptr);
  coroutine.handle = handle;
  // A trace that shows the size may part from every execution before one of these is called.
  relyOnSizeUnlessPassedOn(request->getDirectCallee());
  relyOnSizeUnlessPassedOn(calleeOf(node->getDeallocate()));
  bool isSeen =
      isObservable(request->getDirectCallee()) || isObservable(calleeOf(node->getDeallocate()));
  Operand isElided = isSeen ? Operand(out.chooseFlag(Latitude::CoroutineAllocation)) : constant(0);
  auto obtain = [&](Origin origin) {
    out.assign(handle, out.perform(Primitive::Allocate, {constant(layout.size), codeOf(origin)}));
  };
  if (isSeen)
    out.branch(
        isElided, [&] { obtain(Origin::Automatic); },
        [&] { fullExpression([&] { out.assign(handle, value(request)); }); });
  else if (node->getReturnStmtOnAllocFailure())
    catchingAll([&] { obtain(Origin::CoroutineState); }, [&] { out.assign(handle, constant(0)); });
  else
    obtain(Origin::CoroutineState);
  out.branch(out.isNull(handle), [&] { statement(node->getReturnStmtOnAllocFailure()); });
  out.perform(Primitive::ForgetBytes, {handle, constant(layout.size)});
  zero(out.offset(handle, layout.hasPromise), layout.size - layout.hasPromise);
  out.store(Type::Bool, out.offset(handle, layout.isElided), isElided);
  markRunning(handle);
}

// The oracle has to make the size up.
void FunctionBuilder::relyOnSizeUnlessPassedOn(const FunctionDecl* heapFunction) {
  if (std::optional<HeapForm> form = module.heapFormOf(heapFunction))
    heapFunction = module.replacementFor(*form);
  const FunctionDecl* definition = heapFunction ? module.definitionOf(heapFunction) : nullptr;
  if (!definition)
    return;
  auto size = llvm::find_if(definition->parameters(), [](const ParmVarDecl* parameter) {
    return parameter->getType()->isIntegerType();
  });
  if (size == definition->param_end())
    return;
  unsigned uses = usesOf(*size, definition->getBody());
  forEachNode(definition->getBody(), [&](const Stmt& node) {
    const auto* call = dyn_cast<CallExpr>(&node);
    const FunctionDecl* callee = call ? call->getDirectCallee() : nullptr;
    if (!callee || (isObservable(callee) && Module::libraryName(callee) != "malloc"))
      return;
    for (const Expr* argument : call->arguments())
      if (const auto* name = dyn_cast<DeclRefExpr>(argument->IgnoreParenImpCasts()))
        uses -= name->getDecl() == *size ? 1 : 0;
  });
  if (uses != 0)
    out.add(core::Rely{Rule::CoroutineSize});
}

/// Gives the address of each copy. Each has a block of its own, since no layout is promised.
std::vector<Operand> FunctionTranslator::copyParameters() {
  const CoroutineBodyStmt* node = coroutine.node;
  Layout layout(module, node);
  auto originals = cast<FunctionDecl>(current.getDecl())->parameters();
  std::vector<Operand> addresses;
  std::vector<core::Block> copying;
  for (size_t index = 0; index < originals.size(); ++index) {
    const VarDecl* copy = variableOf(node->getParamMoves()[index]);
    QualType type = copy->getType();
    core::Register address = out.copy(Type::Ptr, variables[originals[index]]);
    addresses.push_back(variables[copy] = address);
    if (type->isReferenceType())
      continue;
    At at(*this, originals[index]->getLocation());
    auto make = [&] {
      out.assign(address, out.perform(Primitive::Allocate,
                                      {constant(module.sizeOf(type)), codeOf(Origin::Automatic)}));
      fullExpression([&] {
        initialize({address}, copy->getInit());
        out.store(Type::Ptr, out.offset(coroutine.handle, layout.copyOf(index)), address);
      });
    };
    if (type.isTriviallyCopyableType(module.context)) {
      make();
      continue;
    }
    // The wording has come to move from a const parameter, which compilers copy.
    if (type.isConstQualified())
      out.add(core::Rely{Rule::DisputedOverload});
    bool isUsed = usesOf(originals[index], node->getBody()) +
                      usesOf(copy, node->getPromiseDecl()->getInit()) !=
                  0;
    copying.push_back(out.block(
        [&] { isUsed ? make() : out.choose(Latitude::ParameterCopyElision, {make, [] {}}); }));
  }
  out.unordered(false, std::move(copying));
  return addresses;
}

Operand FunctionTranslator::initializeResult(const Expr* initializer) {
  QualType type = initializer->getType();
  Operand result;
  fullExpression([&] {
    if (!Ast::isComposite(type)) {
      result = value(initializer);
      return;
    }
    initialize({resultAddress}, initializer);
    destroyLater(RunsOn::Unwinding, blockScope, Rule::CoroutineEscape, "the returned object",
                 resultAddress, type);
  });
  return result;
}

void FunctionTranslator::convertReturnObject(Emit runBody) {
  const CoroutineBodyStmt* node = coroutine.node;
  const Expr* obtained = node->getReturnValueInit();
  QualType returned = cast<FunctionDecl>(current.getDecl())->getReturnType();
  if (returned->isReferenceType() || obtained->isGLValue() ||
      (returned->isVoidType() && module.classToDestroy(obtained->getType())))
    unsupported(
        "a coroutine whose get_return_object gives a reference, or an object for no result,");
  if (returned->isVoidType()) {
    out.choose(Latitude::CoroutineConversion, {[&] { statement(obtained); }, [] {}});
    return runBody();
  }
  if (!node->getResultDecl()) {
    Operand result = initializeResult(node->getReturnValue());
    runBody();
    return finish(result);
  }

  const VarDecl* holder = variableOf(node->getResultDecl());
  auto obtain = [&](ScopeId owner) {
    Operand address = variables[holder] = newStorage(holder->getType(), "obtained", owner);
    fullExpression([&] { initialize({address}, holder->getInit()); });
    std::string name = "the result of get_return_object";
    if (destroyLater(RunsOn::All, owner, Rule::Temporary, name, address, holder->getType()))
      relyIfUnwinding(owner, Rule::CoroutineEscape, name);
  };
  auto holdState = [&] {
    out.store(Type::Bool, out.offset(coroutine.handle, Layout(module, node).isHeld), constant(1));
    out.cleanup(RunsOn::All, blockScope, Rule::CoroutineState, "the state of the coroutine",
                [&] { out.call({}, stateDestroyer(), {coroutine.handle}); });
  };
  auto convertLate = [&](Emit before, Emit after) {
    before();
    obtain(blockScope);
    after();
    runBody();
    finish(initializeResult(node->getReturnValue()));
  };
  out.choose(Latitude::CoroutineConversion,
             {[&] { convertLate(holdState, [] {}); }, [&] { convertLate([] {}, holdState); },
              [&] { convertLate([] {}, [] {}); },
              [&] {
                Operand result;
                out.scope([&](ScopeId scope) {
                  obtain(scope);
                  result = initializeResult(node->getReturnValue());
                });
                runBody();
                finish(result);
              }});
}

core::FunctionId FunctionTranslator::stateDestroyer() {
  llvm::StringRef symbol = function.symbol;
  symbol.consume_back(".body");
  return module.synthesize(
      symbol.str() + ".state", {Type::Ptr}, {},
      [declaration = current, node = coroutine.node](FunctionTranslator& inner) {
        inner.current = declaration;
        inner.coroutine = {node, inner.parameters()[0]};
        inner.block([&] { inner.destroyState(); });
      });
}

// Each step is a cleanup, so that a report can name the one that a compiler lost.
void FunctionTranslator::destroyState() {
  const CoroutineBodyStmt* node = coroutine.node;
  const auto* definition = cast<FunctionDecl>(current.getDecl());
  At at(*this, definition->getLocation());
  Layout layout(module, node);
  Operand handle = coroutine.handle;
  auto isSet = [&](int64_t flag) { return out.load(Type::Bool, out.offset(handle, flag)); };
  auto step = [&](std::string name, Emit contents) {
    out.cleanup(RunsOn::All, blockScope, Rule::CoroutineState, std::move(name), contents);
  };
  out.branch(isSet(layout.isHeld), [&] {
    out.store(Type::Bool, out.offset(handle, layout.isHeld), constant(0));
    finish({});
  });
  markRunning(handle);
  QualType promise = node->getPromiseDecl()->getType();
  step("the storage of the coroutine", [&] {
    Operand isElided = isSet(layout.isElided);
    out.perform(Primitive::ForgetBytes, {handle, constant(layout.size)});
    out.branch(
        isElided, [&] { out.perform(Primitive::Free, {handle, codeOf(Origin::Automatic)}); },
        [&] {
          deallocate(calleeOf(node->getDeallocate()), handle, constant(layout.size), promise);
        });
  });
  relyIfUnwinding(blockScope, Rule::CoroutineEscape, "the state of the coroutine");
  block([&] {
    step("the promise", [&] {
      out.branch(isSet(layout.hasPromise), [&] {
        if (module.classToDestroy(promise))
          destroy(out.offset(handle, layout.promise), promise);
        else
          endLifetime(out.offset(handle, layout.promise), promise);
      });
    });
  });
  std::vector<core::Block> ending;
  for (auto [index, parameter] : llvm::enumerate(definition->parameters())) {
    QualType type = parameter->getType();
    if (type->isReferenceType())
      continue;
    Operand copy = out.load(Type::Ptr, out.offset(handle, layout.copyOf(index)));
    auto release = [&] { out.perform(Primitive::Free, {copy, codeOf(Origin::Automatic)}); };
    std::string name = fmt::format("the copy of '{}'", parameter->getNameAsString());
    step(name, release);
    if (module.classToDestroy(type))
      ending.push_back(out.block([&] {
        block([&] {
          step(name, [&] { out.branch(out.isNull(copy), [] {}, [&] { destroy(copy, type); }); });
        });
      }));
  }
  out.unordered(false, std::move(ending));
}

/// It takes the handle, the caller's flag, `this` and the copies, and gives the coroutine to
/// resume.
void FunctionTranslator::translateCoroutineBody(GlobalDecl declaration) {
  current = declaration;
  const auto* definition = cast<FunctionDecl>(declaration.getDecl());
  At at(*this, definition->getLocation());
  const auto* node = cast<CoroutineBodyStmt>(definition->getBody());
  out.provenance.add(core::SourceConstruct::Coroutine);
  if (definition->isTemplateInstantiation())
    out.provenance.add(core::SourceConstruct::Template);
  body = node->getBody();
  isLibraryCode = module.isInLibrary(definition);
  function.resumable = true;
  std::vector<Operand> passed = parameters();
  coroutine = {node, passed[0], out.newLabel(), out.copy(Type::Bool, constant(0))};
  self = passed[2];
  bindCaptures(definition);
  for (auto [parameter, address] : llvm::zip(definition->parameters(), llvm::drop_begin(passed, 3)))
    variables[parameter] = address;
  variables[node->getPromiseDecl()] = out.offset(coroutine.handle, Layout(module, node).promise);

  block([&] {
    out.cleanup(RunsOn::Normal, blockScope, Rule::CoroutineState, "the state of the coroutine",
                [&] { out.call({}, stateDestroyer(), {coroutine.handle}); });
    block([&] {
      // An exception from unhandled_exception leaves it suspended at its final point.
      out.cleanup(RunsOn::Unwinding, blockScope, Rule::CoroutineState, "the coroutine", [&] {
        out.branch(
            coroutine.hasBegun,
            [&] { setEntryPoints(coroutine.handle, constant(0), stateDestroyer()); },
            [&] { out.store(Type::Bool, passed[1], constant(1)); });
        if (!module.mayThrow(definition))
          out.add(core::Rely{Rule::CoroutineEscape});
      });
      tryCoroutineBody();
    });
    out.add(core::Label{coroutine.finalAwait});
    statement(node->getFinalSuspendStmt());
  });
  finish(constant(0));
  settleStructuredModel();
}

void FunctionTranslator::tryCoroutineBody() {
  const CoroutineBodyStmt* node = coroutine.node;
  bool hasTemporaries = false;
  auto contents = [&] {
    fullExpression([&] {
      discard(cast<Expr>(node->getInitSuspendStmt()));
      hasTemporaries = full.destroys;
    });
    statement(body);
    At at(*this, body->getEndLoc());
    // [stmt.return.coroutine]
    if (isa_and_nonnull<CoreturnStmt>(node->getFallthroughHandler()))
      statement(node->getFallthroughHandler());
  };
  if (!module.hasExceptions())
    return contents();
  core::Try attempt{out.block(contents), {}};
  attempt.handlers.push_back(handleAll([&] {
    out.branch(
        coroutine.hasBegun, [&] { statement(node->getExceptionHandler()); },
        [&] {
          // Without this handler, which Clang leaves out, Microsoft's runtime would copy the
          // exception for the caller's before those are destroyed.
          if (module.traits.hasFunclets && hasTemporaries)
            out.add(core::Rely{Rule::CoroutineEscape});
          out.add(core::Rethrow{});
        });
  }));
  out.add(std::move(attempt));
}

// [stmt.return.coroutine]
void FunctionTranslator::coreturnStatement(const CoreturnStmt* node) {
  const Expr* operand = node->getOperand();
  if (operand && operand->getType()->isVoidType() && !isa<InitListExpr>(operand))
    statement(operand);
  statement(node->getPromiseCall());
  jump(JumpTarget{coroutine.finalAwait, nullptr, nullptr});
}

} // namespace unwindle::frontend
