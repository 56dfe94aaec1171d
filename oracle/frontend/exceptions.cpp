// [except]

#include "oracle/frontend/function.h"

namespace unwindle::frontend {

using core::Latitude;
using core::Primitive;

// [except.throw]
void FunctionTranslator::throwExpression(const CXXThrowExpr* node) {
  const Expr* operand = node->getSubExpr();
  if (!operand)
    return out.add(core::Rethrow{});
  QualType type = operand->getType();
  core::Throw raise{module.thrownType(type),
                    out.perform(Primitive::AllocateException, {constant(module.sizeOf(type))}),
                    constant(0)};
  if (const CXXRecordDecl* record = module.classToDestroy(type)) {
    const CXXDestructorDecl* destructor = module.destructorOf(record);
    raise.destructor = module.function({destructor, Dtor_Complete});
    if (module.mayThrow(destructor))
      out.add(core::Rely{Rule::ThrowingExceptionDestructor});
  }
  // Control never comes back, so the operand's temporaries can have a scope of their own.
  fullExpression([&] {
    full.hasThrown = out.copy(Type::Bool, constant(0));
    CleanupId storage =
        out.cleanup(RunsOn::All, full.scope, Rule::ExceptionStorage, "the storage of the exception",
                    [&] { out.perform(Primitive::FreeException, {raise.object}); });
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
  for (unsigned index = 0; index < node->getNumHandlers(); ++index) {
    const CXXCatchStmt* handler = node->getHandler(index);
    At at(*this, handler->getCatchLoc());
    QualType type = handler->getCaughtType();
    // The ABI cannot tell this from a handler by value, though the standard does.
    if (!type.isNull() && type->isReferenceType() && type->getPointeeType()->isPointerType() &&
        !type->getPointeeType().isConstQualified())
      unsupported("a handler for a non-const reference to a pointer");
    core::Register caught = out.newRegister(Type::Ptr);
    attempt.handlers.push_back({type.isNull()
                                    ? std::nullopt
                                    : std::optional(module.handlerType(type.getNonReferenceType())),
                                caught, out.block([&] { handle(handler, caught, rethrows); })});
  }
  out.add(std::move(attempt));
}

// [except.handle]: the parameter is initialised before the handler is active, and dies before the
// exception object does.
void FunctionTranslator::handle(const CXXCatchStmt* handler, core::Register caught, bool rethrows) {
  block([&] {
    const VarDecl* parameter = handler->getExceptionDecl();
    std::optional<core::Register> isElided =
        parameter ? bindCaught(parameter, caught) : std::nullopt;
    out.perform(Primitive::BeginCatch);
    out.cleanup(RunsOn::All, blockScope, Rule::ExceptionObject, "the exception object",
                [&] { out.perform(Primitive::EndCatch); });
    if (isElided)
      out.branch(
          *isElided, [] {},
          [&] {
            destroyLater(RunsOn::All, blockScope, Rule::CatchParameter, "the handler's parameter",
                         variables[parameter], parameter->getType());
          });
    statement(handler->getHandlerBlock());
    if (rethrows)
      out.add(core::Rethrow{});
  });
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
  Operand own = variables[parameter] = newStorage(type, parameter->getNameAsString(), blockScope);
  if (isPointer) {
    out.store(Type::Ptr, own, caught);
    return std::nullopt;
  }
  const auto* copy = dyn_cast_or_null<CXXConstructExpr>(
      parameter->getInit() ? parameter->getInit()->IgnoreImplicit() : nullptr);
  if (!copy && !module.classToDestroy(type)) {
    copyBytes(own, caught, module.dataSizeOf(type));
    return std::nullopt;
  }

  core::Register isElided = out.copy(Type::Bool, constant(0));
  core::Register address = out.copy(Type::Ptr, own);
  out.branch(out.perform(Primitive::CaughtExactly, {module.typeInfo(type)}),
             [&] { out.assign(isElided, out.chooseFlag(Latitude::CatchElision)); });
  out.branch(
      isElided, [&] { out.assign(address, caught); },
      [&] {
        if (!copy)
          return copyBytes(own, caught, module.dataSizeOf(type));
        evaluated[copy->getArg(0)->IgnoreImplicit()] = caught;
        out.wall([&] { fullExpression([&] { constructOne({own}, copy); }); });
      });
  variables[parameter] = address;
  return isElided;
}

} // namespace unwindle::frontend
