// [except]

#include "oracle/frontend/function.h"
#include "oracle/frontend/marks.h"
#include "oracle/frontend/overloads.h"

namespace unwindle::frontend {

using core::Latitude;
using core::Primitive;

namespace {

// Microsoft's runtime makes a handler's copy, and aborts where the standard would terminate.
void abortIfItThrows(core::Builder& out, core::Builder::Emit contents) {
  core::Try attempt{out.block(contents), {}};
  attempt.handlers.push_back({std::nullopt, out.newRegister(Type::Ptr),
                              out.block([&] { out.perform(Primitive::Abort); })});
  out.add(std::move(attempt));
}

} // namespace

// [except.throw]
void FunctionTranslator::throwExpression(const CXXThrowExpr* node) {
  const Expr* operand = node->getSubExpr();
  if (!operand)
    return out.add(core::Rethrow{});
  if (isDisputedMove(module.context, operand, Mover::Throw))
    out.add(core::Rely{Rule::DisputedOverload});
  QualType type = operand->getType();
  core::Throw raise{module.thrownType(type), {}, constant(0)};
  emitTemporary(out, [&] {
    raise.object = out.perform(Primitive::AllocateException, {constant(module.sizeOf(type))});
  });
  if (const CXXRecordDecl* record = module.classToDestroy(type)) {
    const CXXDestructorDecl* destructor = module.destructorOf(record);
    raise.destructor = module.function({destructor, Dtor_Complete});
    if (module.mayThrow(destructor))
      out.add(core::Rely{Rule::ThrowingExceptionDestructor});
  }
  // Control never comes back, so the operand's temporaries can have a scope of their own.
  fullExpression([&] {
    full.hasThrown = out.copy(Type::Bool, constant(0));
    // Microsoft's ABI keeps it on the stack, so any exception frees it.
    CleanupId storage =
        out.cleanup(module.traits.hasFunclets ? RunsOn::Always : RunsOn::All, full.scope,
                    Rule::ExceptionStorage, "the storage of the exception",
                    [&] { out.perform(Primitive::FreeException, {raise.object}); });
    llvm::SaveAndRestore outer(holdsStorage, true);
    initializeException(raise.object, operand);
    out.add(core::Cancel{storage});
    out.assign(*full.hasThrown, constant(1));
    if (full.destroys)
      out.choose(Latitude::ThrowTemporaries, {[&] { out.add(raise); }, [] {}});
  });
  out.add(raise);
}

// [class.copy.elision]
void FunctionTranslator::initializeException(Operand object, const Expr* operand) {
  const VarDecl* variable = copiedVariable(operand);
  QualType type = operand->getType();
  auto copy = [&] { initialize({object}, operand); };
  if (!variable || !llvm::is_contained(throwableVariables, variable) ||
      type.isTriviallyCopyableType(module.context))
    return copy();
  out.choose(Latitude::ThrowElision, {copy, [&] {
                                        copyBytes(object, variables[variable], module.sizeOf(type));
                                        if (auto cleanup = variableCleanups.find(variable);
                                            cleanup != variableCleanups.end())
                                          out.add(core::Cancel{cleanup->second});
                                      }});
}

void FunctionTranslator::tryStatement(const CXXTryStmt* node, Emit contents, bool rethrows) {
  core::Try attempt{out.block([&] {
                      llvm::SaveAndRestore outer(throwableVariables, {});
                      contents();
                    }),
                    {}};
  for (unsigned index = 0; index < node->getNumHandlers(); ++index)
    attempt.handlers.push_back(handle(node->getHandler(index), rethrows));
  out.add(std::move(attempt));
}

// [except.handle]: the parameter is initialised before the handler is active, and dies before the
// exception object does. Microsoft's runtime initialises it before it unwinds.
core::Handler FunctionTranslator::handle(const CXXCatchStmt* node, bool rethrows) {
  At at(*this, node->getCatchLoc());
  QualType type = node->getCaughtType();
  bool refersToPointer =
      !type.isNull() && type->isReferenceType() && type->getPointeeType()->isPointerType();
  // The ABI cannot tell this from a handler by value, though the standard does.
  if (refersToPointer && !type->getPointeeType().isConstQualified())
    unsupported("a handler for a non-const reference to a pointer");
  if (refersToPointer && module.traits.hasFunclets)
    unsupported("a handler for a reference to a pointer, which Microsoft's runtime misadjusts,");
  core::Handler handler{
      type.isNull() ? std::nullopt : std::optional(module.handlerType(type.getNonReferenceType())),
      out.newRegister(Type::Ptr)};
  const VarDecl* parameter = node->getExceptionDecl();
  std::optional<core::Register> isElided;
  auto bind = [&] { isElided = parameter ? bindCaught(parameter, handler.caught) : std::nullopt; };
  bool hasFunclets = module.traits.hasFunclets;
  if (hasFunclets)
    handler.early = out.block(bind);
  llvm::SaveAndRestore outerFunclet(isInFunclet, hasFunclets);
  handler.body = out.block([&] {
    block([&] {
      if (!hasFunclets)
        bind();
      refersToPointer ? activateWithPointer(parameter) : activateHandler();
      auto contents = [&] {
        if (isElided)
          out.branch(
              *isElided, [] {},
              [&] {
                destroyLater(RunsOn::All, blockScope, Rule::CatchParameter,
                             "the handler's parameter", variables[parameter], parameter->getType());
              });
        statement(node->getHandlerBlock());
        if (rethrows)
          out.add(core::Rethrow{});
      };
      hasFunclets ? relayRethrow(contents) : contents();
    });
  });
  return handler;
}

// C++14 [except.unexpected]: what the handler throws takes the exception's place, if it may.
void FunctionBuilder::checkSpecification(const FunctionProtoType* prototype, Emit contents) {
  if (!module.traits.enforcesDynamicSpecifications)
    unsupported("a dynamic exception specification, which this target ignores,");
  auto onViolation = [&](Emit attempted, Emit response) {
    core::Try attempt{out.block(attempted), {handleAll(response)}};
    attempt.handlers[0].type = module.typeOutside(prototype->exceptions());
    out.add(std::move(attempt));
  };
  bool allowsSubstitute = llvm::any_of(prototype->exceptions(), [](QualType type) {
    const CXXRecordDecl* record = type.getNonReferenceType()->getAsCXXRecordDecl();
    return record && record->isInStdNamespace() &&
           (record->getName() == "bad_exception" || record->getName() == "exception");
  });
  onViolation(contents, [&] {
    onViolation(
        [&] { out.call({}, *module.model("unexpected"), {}); },
        [&] {
          if (!allowsSubstitute)
            out.perform(Primitive::Terminate);
          else if (std::optional<core::FunctionId> raise = module.model("throw_bad_exception"))
            out.call({}, *raise, {});
          else
            out.stop(core::Stop::Kind::Unsupported, "std::bad_exception without <exception>");
        });
  });
}

core::Handler FunctionBuilder::handleAll(Emit contents) {
  return {std::nullopt, out.newRegister(Type::Ptr), out.block([&] {
            block([&] {
              activateHandler();
              module.traits.hasFunclets ? relayRethrow(contents) : contents();
            });
          })};
}

// Microsoft's runtime itself ends a handler, for any exception, and lets nothing be thrown there.
void FunctionBuilder::activateHandler() {
  bool hasFunclets = module.traits.hasFunclets;
  out.perform(Primitive::BeginCatch);
  auto end = [&] { out.perform(Primitive::EndCatch); };
  out.cleanup(hasFunclets ? RunsOn::Always : RunsOn::All, blockScope, Rule::ExceptionObject,
              "the exception object", [&] { hasFunclets ? out.wall(end) : end(); });
}

// [except.handle] binds the reference to the exception object. The ABI gives a handler only a copy.
void FunctionTranslator::activateWithPointer(const VarDecl* parameter) {
  core::Register address = out.copy(Type::Ptr, variables[parameter]);
  QualType type = parameter->getType().getNonReferenceType().getUnqualifiedType();
  Operand isExact = out.perform(Primitive::CaughtExactly, {module.typeInfo(type)});
  activateHandler();
  out.branch(isExact, [&] {
    out.choose(Latitude::CatchElision,
               {[&] { out.assign(address, out.perform(Primitive::CurrentException)); }, [] {}});
  });
  variables[parameter] = address;
}

// Microsoft's runtime first unwinds to the edge of the active handler, and only then searches on.
void FunctionBuilder::relayRethrow(Emit contents) {
  core::Try attempt{out.block([&] { block(contents); }), {}};
  attempt.handlers.push_back({.caught = out.newRegister(Type::Ptr), .onlyRethrown = true});
  attempt.handlers[0].body = out.block([&] {
    block([&] {
      activateHandler();
      out.perform(Primitive::RethrowException, {attempt.handlers[0].caught});
    });
  });
  out.add(std::move(attempt));
}

/// For a class by value, gives whether the parameter is the exception object itself.
std::optional<core::Register> FunctionTranslator::bindCaught(const VarDecl* parameter,
                                                             core::Register caught) {
  QualType type = parameter->getType().getNonReferenceType();
  bool isPointer = type->isPointerType() || type->isNullPtrType();
  if (parameter->getType()->isReferenceType() && !isPointer) {
    variables[parameter] = caught;
    return std::nullopt;
  }
  // An early block runs before the handler's scope begins.
  Operand own = variables[parameter] =
      module.traits.hasFunclets
          ? Operand(out.newSlot(parameter->getNameAsString(), module.sizeOf(type),
                                module.alignmentOf(type)))
          : newStorage(type, parameter->getNameAsString(), blockScope);
  if (isPointer) {
    out.store(Type::Ptr, own, caught);
    return std::nullopt;
  }
  const auto* copy = dyn_cast_or_null<CXXConstructExpr>(
      parameter->getInit() ? parameter->getInit()->IgnoreImplicit() : nullptr);
  if (!copy && !module.classToDestroy(type)) {
    copyObject(own, caught, type);
    return std::nullopt;
  }

  core::Register isElided = out.copy(Type::Bool, constant(0));
  core::Register address = out.copy(Type::Ptr, own);
  auto mayElide = [&] { out.assign(isElided, out.chooseFlag(Latitude::CatchElision)); };
  // Microsoft's ABI gives a parameter with no name no storage at all.
  if (module.traits.hasFunclets && !parameter->getIdentifier())
    mayElide();
  else
    out.branch(out.perform(Primitive::CaughtExactly, {module.typeInfo(type)}), mayElide);
  if (module.traits.hasFunclets && copy && !copy->getConstructor()->isTrivial())
    module.noteCatchCopy(type, copy->getConstructor());
  out.branch(
      isElided, [&] { out.assign(address, caught); },
      [&] {
        if (!copy)
          return copyObject(own, caught, type);
        evaluated[copy->getArg(0)->IgnoreImplicit()] = caught;
        auto construct = [&] { fullExpression([&] { constructOne({own}, copy); }); };
        out.wall(
            [&] { module.traits.hasFunclets ? abortIfItThrows(out, construct) : construct(); });
      });
  variables[parameter] = address;
  return isElided;
}

} // namespace unwindle::frontend
