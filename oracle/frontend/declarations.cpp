// [stmt.dcl] and [class.copy.elision]: automatic variables, and returning one.

#include "oracle/core/source_construct.h"
#include "oracle/frontend/function.h"

namespace unwindle::frontend {

void FunctionTranslator::declare(const VarDecl* variable) {
  At at(*this, variable->getLocation());
  refuseRestrict(variable->getType());
  if (variable->hasExternalStorage())
    return;
  if (variable->isStaticLocal())
    return startVariable(variable);
  if (!variable->getType()->isReferenceType())
    variables[variable] = storageFor(variable);
  throwableVariables.push_back(variable);

  const auto* decomposition = dyn_cast<DecompositionDecl>(variable);
  if (decomposition)
    out.provenance.add(core::SourceConstruct::Binding);
  if (variable == rangeVariable) {
    out.provenance.add(core::SourceConstruct::RangeInitializer);
    unsigned immediates = 0;
    forEachNode(variable->getInit(),
                [&](const Stmt& node) { immediates += isa<ConstantExpr>(node) ? 1 : 0; });
    if (immediates > 1)
      out.provenance.add(core::SourceConstruct::BesideImmediates);
  }
  fullExpression([&] {
    if (variable == rangeVariable)
      full.temporaries = {blockScope, Rule::RangeTemporary};
    else if (decomposition)
      full.temporaries.rule = Rule::BindingTemporary;
    initializeVariable(variable);
    // [dcl.struct.bind]
    if (!decomposition)
      return;
    out.provenance.add(core::SourceConstruct::BindingPart);
    for (const BindingDecl* binding : decomposition->flat_bindings())
      if (const VarDecl* holder = binding->getHoldingVar())
        initializeVariable(holder);
  });
}

Operand FunctionTranslator::storageFor(const VarDecl* variable) {
  Operand own = newStorage(variable->getType(), variable->getNameAsString(), blockScope,
                           variable->getMaxAlignment() / CHAR_BIT);
  if (!returnedVariables.contains(variable))
    return own;
  core::Register isElided =
      out.chooseFlag(core::Latitude::ReturnElision, isUsuallyElided(variable));
  core::Register address = out.copy(Type::Ptr, own);
  out.branch(isElided, [&] {
    requireNotElided(nullptr);
    out.perform(core::Primitive::ForgetBytes,
                {resultAddress, constant(module.dataSizeOf(variable->getType()))});
    out.assign(address, resultAddress);
  });
  elisionCandidates.push_back({variable, isElided});
  return address;
}

// [except.ctor]: a variable counts as constructed as soon as its constructor returns, before the
// temporaries of its initialiser die.
void FunctionTranslator::initializeVariable(const VarDecl* variable) {
  QualType type = variable->getType();
  Lifetime extended{blockScope, Rule::ExtendedTemporary};
  if (type->isReferenceType()) {
    variables[variable] = place(variable->getInit(), extended);
    return;
  }
  if (!variables.contains(variable))
    variables[variable] = storageFor(variable);
  Operand address = variables[variable];
  const APValue* known = type.isConstQualified() ? Module::constantValueOf(variable) : nullptr;
  if (known)
    initializeFromConstant(address, type, *known);
  else if (variable->getInit())
    initialize({address, extended}, variable->getInit());

  std::string name = variable->getIdentifier() ? fmt::format("'{}'", variable->getNameAsString())
                                               : "the object of the structured binding";
  unlessDestroyedAsConstant(variable, [&] {
    if (auto cleanup = destroyLater(RunsOn::All, blockScope, Rule::ScopeExit, name, address, type))
      variableCleanups[variable] = *cleanup;
  });
  if (type.isConstantStorage(module.context, true, false) && !module.classToDestroy(type) &&
      !returnedVariables.contains(variable) && !isLibraryCode)
    out.perform(core::Primitive::Protect, {address});
  addCleanupAttribute(variable, address);
}

// [expr.const]: a destructor that was evaluated at compile time need not run again.
void FunctionTranslator::unlessDestroyedAsConstant(const VarDecl* variable, Emit addDestruction) {
  if (module.classToDestroy(variable->getType()) &&
      (variable->isConstexpr() || !variable->needsDestruction(module.context)))
    out.choose(core::Latitude::ConstantDestruction, {addDestruction, [] {}});
  else
    addDestruction();
}

/// The automatic variable that an operand of `return` or `throw` copies or moves, if it is only
/// that.
const VarDecl* FunctionTranslator::copiedVariable(const Expr* operand) const {
  const auto* copy = dyn_cast<CXXConstructExpr>(operand->IgnoreImplicit());
  if (!copy || isa<CXXTemporaryObjectExpr>(copy) || copy->isListInitialization() ||
      copy->getNumArgs() == 0)
    return nullptr;
  const auto* name = dyn_cast<DeclRefExpr>(copy->getArg(0)->IgnoreParenImpCasts());
  const auto* variable = name ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
  bool qualifies = variable && variable->hasLocalStorage() && !isa<ParmVarDecl>(variable) &&
                   !variable->isExceptionVariable() &&
                   !name->refersToEnclosingVariableOrCapture() &&
                   !variable->getType().isVolatileQualified() &&
                   module.context.hasSameUnqualifiedType(variable->getType(), copy->getType());
  return qualifies ? variable : nullptr;
}

void FunctionTranslator::findElisionCandidates() {
  if (!Ast::isComposite(cast<FunctionDecl>(current.getDecl())->getReturnType()))
    return;
  forEachNode(body, [&](const Stmt& node) {
    if (const auto* exit = dyn_cast<ReturnStmt>(&node); exit && exit->getRetValue())
      if (const VarDecl* variable = copiedVariable(exit->getRetValue()))
        returnedVariables.insert(variable);
  });
}

/// GCC elides only a variable of the outermost block that every `return` names.
bool FunctionTranslator::isUsuallyElided(const VarDecl* variable) const {
  bool isAlwaysReturned = true;
  forEachNode(body, [&](const Stmt& node) {
    if (const auto* exit = dyn_cast<ReturnStmt>(&node))
      isAlwaysReturned &= exit->getRetValue() && copiedVariable(exit->getRetValue()) == variable;
  });
  return isAlwaysReturned && !Ast::isMovable(variable->getType()) &&
         variable->getMaxAlignment() == 0 && llvm::any_of(body->children(), [&](const Stmt* each) {
           const auto* statement = dyn_cast_or_null<DeclStmt>(each);
           return statement && llvm::is_contained(statement->decls(), variable);
         });
}

/// The result is about to be used, so no other variable in scope can have been living in it.
void FunctionTranslator::requireNotElided(const VarDecl* except) {
  for (const ElisionCandidate& candidate : elisionCandidates)
    if (candidate.variable != except)
      out.branch(candidate.isElided, [&] {
        out.stop(core::Stop::Kind::Impossible, "two objects in the storage of the result");
      });
}

void FunctionTranslator::returnObject(const Expr* operand, QualType type) {
  const VarDecl* variable = copiedVariable(operand);
  requireNotElided(variable);
  for (const ElisionCandidate& candidate : elisionCandidates)
    if (candidate.variable == variable)
      out.branch(candidate.isElided, [&] {
        auto cleanup = variableCleanups.find(variable);
        out.add(core::Return{.spared = cleanup == variableCleanups.end()
                                           ? std::nullopt
                                           : std::optional(cleanup->second)});
      });
  initialize({resultAddress}, operand);
  // [except.ctor]: until the function is left, unwinding destroys the returned object.
  destroyLater(RunsOn::Unwinding, full.scope, Rule::ReturnedObject, "the returned object",
               resultAddress, type);
  finish({});
}

} // namespace unwindle::frontend
