// [dcl.init]: a prvalue initialises its target directly.

#include "oracle/frontend/function.h"
#include "oracle/frontend/marks.h"
#include "oracle/frontend/overloads.h"

namespace unwindle::frontend {

using core::Latitude;
using core::Primitive;

namespace {

bool isTypedList(const Expr* expression) {
  expression = expression->IgnoreImplicit()->IgnoreParens()->IgnoreImplicit();
  if (const auto* cast = dyn_cast<CXXFunctionalCastExpr>(expression))
    return isTypedList(cast->getSubExpr());
  return isa<InitListExpr, CXXParenListInitExpr>(expression);
}

} // namespace

void FunctionTranslator::initialize(const Target& target, const Expr* initializer) {
  At at(*this, initializer);
  QualType type = initializer->getType();
  if (!Ast::isComposite(type))
    return out.store(module.scalarType(type), target.address, value(initializer));
  if (const auto* folded = dyn_cast<ConstantExpr>(initializer);
      folded && folded->hasAPValueResult())
    return initializeFromConstant(target.address, type, folded->getAPValueResult());
  if (const auto* member = dyn_cast<CXXDefaultInitExpr>(initializer))
    return withDefaultMember([&] { initialize(target, member->getExpr()); });
  if (const Expr* inner = unwrap(initializer))
    return initialize(target, inner);
  initializeComposite(target, initializer);
}

void FunctionTranslator::initializeComposite(const Target& target, const Expr* initializer) {
  QualType type = initializer->getType();
  if (const auto* node = dyn_cast<CXXConstructExpr>(initializer))
    return construct(target, node);
  if (const auto* node = dyn_cast<CallExpr>(initializer))
    return static_cast<void>(call(node, target.address));
  if (const auto* node = dyn_cast<CoroutineSuspendExpr>(initializer))
    return initialize({target.address}, await(node));
  if (const auto* node = dyn_cast<CastExpr>(initializer))
    return initializeByCast(target, node);
  if (const auto* node = dyn_cast<BinaryConditionalOperator>(initializer);
      node && initializeFromShared(target, node))
    return;
  if (const auto* node = dyn_cast<AbstractConditionalOperator>(initializer))
    return conditional(node, [&](const Expr* arm) {
      initialize({target.address, extensionOfArm(node, target.extension)}, arm);
    });
  if (const auto* node = dyn_cast<BinaryOperator>(initializer); node && node->isCommaOp()) {
    emitStep(out, core::SourceConstruct::EndOfLeftOperand, [&] { discard(node->getLHS()); });
    if (isTypedList(node->getRHS()) && node->getLHS()->HasSideEffects(module.context))
      out.provenance.add(core::SourceConstruct::ListAfterComma);
    return initialize(target, node->getRHS());
  }
  if (const auto* node = dyn_cast<BinaryOperator>(initializer); node && node->getOpcode() == BO_Cmp)
    return compareThreeWay(target, node);
  // In C, these are values.
  if (const auto* node = dyn_cast<BinaryOperator>(initializer); node && node->isAssignmentOp())
    return copyObject(target.address, assign(node), type);
  if (const auto* node = dyn_cast<MemberExpr>(initializer))
    return copyObject(target.address, placeOfMember(node, {}), type);
  switch (initializer->getStmtClass()) {
  case Stmt::InitListExprClass: {
    const auto* list = cast<InitListExpr>(initializer);
    if (module.isC() && list->HasSideEffects(module.context) &&
        llvm::count_if(list->inits(), [&](const Expr* element) {
          return !element->isEvaluatable(module.context);
        }) > 1)
      unsupported("an initialiser list of C whose elements could notice their order");
    return initializeAggregate(target, type, list->inits(), list->getArrayFiller(),
                               list->getInitializedFieldInUnion());
  }
  case Stmt::CXXParenListInitExprClass: {
    // [dcl.init.general]: parentheses extend no temporary.
    CXXParenListInitExpr* list = module.withConversions(cast<CXXParenListInitExpr>(initializer));
    return initializeAggregate({target.address}, type, list->getInitExprs(), list->getArrayFiller(),
                               list->getInitializedFieldInUnion());
  }
  case Stmt::ImplicitValueInitExprClass:
  case Stmt::CXXScalarValueInitExprClass:
    zero(target.address, module.dataSizeOf(type));
    return unspecifyPadding(target.address, type);
  case Stmt::StringLiteralClass:
    return copyBytes(target.address, module.stringLiteral(cast<StringLiteral>(initializer)),
                     module.sizeOf(type));
  case Stmt::ArrayInitLoopExprClass: return copyArray(target, cast<ArrayInitLoopExpr>(initializer));
  case Stmt::CXXStdInitializerListExprClass:
    return initializeList(target, cast<CXXStdInitializerListExpr>(initializer));
  case Stmt::LambdaExprClass: return initializeClosure(target, cast<LambdaExpr>(initializer));
  case Stmt::CXXInheritedCtorInitExprClass:
    return constructInherited(target, cast<CXXInheritedCtorInitExpr>(initializer));
  case Stmt::StmtExprClass: return initializeFromStatements(target, cast<StmtExpr>(initializer));
  case Stmt::CompoundLiteralExprClass:
    if (type->isRecordType())
      return initialize(target, cast<CompoundLiteralExpr>(initializer)->getInitializer());
    [[fallthrough]];
  default: unsupported(*initializer);
  }
}

void FunctionTranslator::initializeByCast(const Target& target, const CastExpr* node) {
  Target inner = target;
  if (inner.extension && isa<ExplicitCastExpr>(node))
    inner.extension->rule = Rule::PrvalueAggregateExtension;
  switch (node->getCastKind()) {
  case CK_NoOp:
  case CK_ConstructorConversion:
  case CK_UserDefinedConversion: return initialize(inner, node->getSubExpr());
  case CK_LValueToRValue:
    return copyObject(target.address, place(node->getSubExpr()), node->getType());
  default: unsupported(fmt::format("the conversion {}", node->getCastKindName()));
  }
}

void FunctionTranslator::initializeMember(Operand address, QualType type, const Expr* initializer,
                                          const Extension& extension) {
  if (type->isReferenceType())
    out.store(Type::Ptr, address, place(initializer, extension));
  else
    initialize({address, extension}, initializer);
}

/// A function that builds its result in place may overwrite a neighbour in the tail padding.
void FunctionTranslator::noteOverlapping(const Expr* initializer) {
  QualType type = initializer->getType();
  const Expr* source = initializer->IgnoreImplicit()->IgnoreParenCasts()->IgnoreImplicit();
  if (initializer->isPRValue() && type->isRecordType() &&
      !type.isTriviallyCopyableType(module.context) &&
      !isa<CXXConstructExpr, InitListExpr, CXXParenListInitExpr>(source))
    out.add(core::Rely{Rule::OverlappingPrvalue});
}

void FunctionBuilder::initializeFromConstant(Operand address, QualType type,
                                             const APValue& contents) {
  if (Ast::isComposite(type))
    copyObject(address, module.constantObject(type, contents), type);
  else
    out.store(module.scalarType(type), address, module.scalarConstant(type, contents));
}

void FunctionBuilder::zero(Operand address, uint32_t size) {
  if (size != 0)
    out.perform(Primitive::FillBytes, {address, constant(0), constant(size)});
}

void FunctionBuilder::copyBytes(Operand to, Operand from, uint32_t size) {
  if (size != 0)
    out.perform(Primitive::CopyBytes, {to, from, constant(size)});
}

void FunctionBuilder::copyObject(Operand to, Operand from, QualType type) {
  copyBytes(to, from, module.dataSizeOf(type));
  unspecifyPadding(to, type);
}

void FunctionBuilder::unspecifyPadding(Operand object, QualType type) {
  for (auto [offset, size] : module.visiblePaddingOf(type))
    out.perform(Primitive::UnspecifyBytes, {out.offset(object, offset), constant(size)});
}

Operand FunctionBuilder::unspecified(Operand answer) {
  Operand slot = out.newSlot("unspecified", 1, 1);
  out.store(Type::Bool, slot, answer);
  out.perform(Primitive::UnspecifyBytes, {slot, constant(1)});
  return out.load(Type::Bool, slot);
}

void FunctionTranslator::withDefaultMember(Emit contents) {
  // In a constructor it is a full-expression of its own, and `this` is the usual one.
  if (!aggregateUnderWay)
    return contents();
  llvm::SaveAndRestore outerThis(defaultMemberThis, aggregateUnderWay);
  bool lastsForLoop = full.temporaries.rule == Rule::RangeTemporary;
  llvm::SaveAndRestore outerRule(
      full.temporaries.rule, lastsForLoop ? Rule::RangeTemporary : Rule::DefaultMemberTemporary);
  contents();
}

void FunctionTranslator::construct(const Target& target, const CXXConstructExpr* node) {
  QualType type = node->getType();
  if (isDisputedList(node))
    out.add(core::Rely{Rule::DisputedOverload});
  if (!type->isArrayType()) {
    if (!constructOrElide(target, node))
      constructOne(target, node);
    return;
  }
  constructElements(target.address, node, constant(module.elementsIn(type)));
}

void FunctionTranslator::constructElements(Operand array, const CXXConstructExpr* node,
                                           Operand count) {
  if (node->getConstructor()->isTrivial() && !node->requiresZeroInitialization())
    return;
  fillArray({array}, module.context.getBaseElementType(node->getType()), count, {},
            [&](Operand element, Operand /*index*/) { constructOne({element}, node); });
}

void FunctionTranslator::constructOne(const Target& target, const CXXConstructExpr* node) {
  const CXXConstructorDecl* constructor = node->getConstructor();
  const CXXRecordDecl* record = constructor->getParent();
  CXXConstructionKind kind = node->getConstructionKind();
  GlobalDecl callee = variantFor(constructor, kind);
  llvm::SmallVector<const Expr*> expressions(node->arguments());
  // [dcl.init.list]: braces order their elements, and parentheses do not.
  Arguments passed = arguments(expressions, node->isListInitialization() ? Order::LeftToRight
                                                                         : orderOfArguments());
  if (target.beforeConstructor)
    target.beforeConstructor();

  uint32_t size = module.dataSizeOf(module.typeOf(record));
  if (module.abi->takesVtt(callee))
    size = module.context.getASTRecordLayout(record).getNonVirtualSize().getQuantity();
  module.abi->requireModelled(node);
  if (node->requiresZeroInitialization())
    zero(target.address, size);
  if (constructor->isTrivial()) {
    if (!passed.values.empty())
      copyObject(target.address, passed.values[0], module.typeOf(record));
    return;
  }
  fitToCallee(passed, constructor->getNumParams(), constructor);
  std::vector<Operand> object = module.abi->objectArguments(
      *this, callee, target.address, kind == CXXConstructionKind::VirtualBase);
  passed.values.insert(passed.values.begin(), object.begin(), object.end());
  invoke(module.function(callee), module.context.VoidTy, std::move(passed), {});
}

/// Where the tree still copies from a prvalue of the same class, the copy is optional.
bool FunctionTranslator::constructOrElide(const Target& target, const CXXConstructExpr* node) {
  if (!node->getConstructor()->isCopyOrMoveConstructor())
    return false;
  const Expr* source = node->getArg(0);
  while ((isa<ImplicitCastExpr>(source) && cast<CastExpr>(source)->getCastKind() == CK_NoOp) ||
         (isa<InitListExpr>(source) && unwrap(source)))
    source = cast<Expr>(*source->child_begin());
  const auto* temporary = dyn_cast<MaterializeTemporaryExpr>(source);
  bool isComplete = node->getConstructionKind() == CXXConstructionKind::Complete;
  if (!temporary || !module.context.hasSameUnqualifiedType(temporary->getType(), node->getType()) ||
      (!isComplete && node->getConstructor()->getParent()->getNumVBases() != 0))
    return false;

  Latitude latitude = isAtLeastCpp17() ? Latitude::ConversionElision : Latitude::PrvalueElision;
  core::Register isElided = out.chooseFlag(isComplete ? latitude : Latitude::BaseFromPrvalue,
                                           isComplete && !isAtLeastCpp17() && node->isElidable());
  Operand original = buildHereOrThere(target, temporary->getSubExpr(), isElided);
  out.branch(
      isElided, [] {},
      [&] {
        evaluated[temporary] = original;
        constructOne({target.address}, node);
        evaluated.erase(temporary);
      });
  return true;
}

/// Builds a prvalue in the target if `isElided`, and in a temporary if not.
Operand FunctionTranslator::buildHereOrThere(const Target& target, const Expr* prvalue,
                                             core::Register isElided) {
  if (target.beforeConstructor)
    target.beforeConstructor();
  QualType type = prvalue->getType();
  core::Register address =
      out.copy(Type::Ptr, newStorage(type, "temporary", full.temporaries.owner));
  out.branch(isElided, [&] { out.assign(address, target.address); });
  initialize({address, target.extension}, prvalue);
  if (module.classToDestroy(type))
    out.branch(
        isElided, [] {},
        [&] {
          destroyTemporary(address, type, full.temporaries,
                           "the temporary " + module.describe(prvalue));
        });
  return address;
}

} // namespace unwindle::frontend
