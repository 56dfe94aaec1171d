// Scalar prvalues: [expr] and [conv].

#include "oracle/frontend/function.h"
#include "oracle/frontend/overloads.h"

namespace unwindle::frontend {

const Expr* FunctionTranslator::unwrap(const Expr* expression) {
  if (const auto* node = dyn_cast<FullExpr>(expression))
    return node->getSubExpr();
  switch (expression->getStmtClass()) {
  case Stmt::CXXBindTemporaryExprClass: return cast<CXXBindTemporaryExpr>(expression)->getSubExpr();
  case Stmt::CXXDefaultArgExprClass: return cast<CXXDefaultArgExpr>(expression)->getExpr();
  case Stmt::SubstNonTypeTemplateParmExprClass:
    return cast<SubstNonTypeTemplateParmExpr>(expression)->getReplacement();
  case Stmt::CXXRewrittenBinaryOperatorClass:
    return cast<CXXRewrittenBinaryOperator>(expression)->getSemanticForm();
  case Stmt::PackIndexingExprClass: return cast<PackIndexingExpr>(expression)->getSelectedExpr();
  case Stmt::InitListExprClass: {
    const auto* list = cast<InitListExpr>(expression);
    bool isOne =
        list->getNumInits() == 1 && (list->isTransparent() || !Ast::isComposite(list->getType()));
    return isOne ? list->getInit(0) : nullptr;
  }
  default: break;
  }
  const Expr* inner = expression->IgnoreParens();
  return inner != expression ? inner : nullptr;
}

Operand FunctionTranslator::value(const Expr* expression) {
  At at(*this, expression);
  QualType type = expression->getType();
  if (auto found = evaluated.find(expression); found != evaluated.end())
    return found->second;
  if (const auto* folded = dyn_cast<ConstantExpr>(expression);
      folded && (folded->hasAPValueResult() || folded->isImmediateInvocation()))
    return type->isVoidType() ? Operand() : module.scalarConstant(type, folded->getAPValueResult());
  if (const Expr* inner = unwrap(expression))
    return value(inner);

  if (const auto* node = dyn_cast<CoroutineSuspendExpr>(expression))
    return value(await(node));
  if (const auto* node = dyn_cast<CastExpr>(expression))
    return valueOfCast(node);
  if (const auto* node = dyn_cast<CallExpr>(expression))
    return call(node);
  if (const auto* node = dyn_cast<BinaryOperator>(expression))
    return valueOfBinary(node);
  if (const auto* node = dyn_cast<AbstractConditionalOperator>(expression))
    return scalarFrom(type, [&](auto keep) { conditional(node, keep); });
  switch (expression->getStmtClass()) {
  case Stmt::UnaryOperatorClass: return valueOfUnary(cast<UnaryOperator>(expression));
  case Stmt::CXXThisExprClass: return thisPointer();
  case Stmt::CXXNewExprClass: return newExpression(cast<CXXNewExpr>(expression));
  case Stmt::CXXDeleteExprClass: deleteExpression(cast<CXXDeleteExpr>(expression)); return {};
  case Stmt::CXXThrowExprClass: throwExpression(cast<CXXThrowExpr>(expression)); return {};
  case Stmt::AtomicExprClass: return atomic(cast<AtomicExpr>(expression));
  case Stmt::ArrayInitIndexExprClass: return arrayIndex;
  case Stmt::AddrLabelExprClass:
    return module.labelAddress(cast<AddrLabelExpr>(expression)->getLabel());
  case Stmt::StmtExprClass:
    return scalarFrom(type,
                      [&](auto keep) { statementExpression(cast<StmtExpr>(expression), keep); });
  case Stmt::CXXDefaultInitExprClass: {
    Operand result;
    withDefaultMember([&] { result = value(cast<CXXDefaultInitExpr>(expression)->getExpr()); });
    return result;
  }
  case Stmt::MemberExprClass:
    // In C and in C++98, a member of a value is a value.
    if (isa<FieldDecl>(cast<MemberExpr>(expression)->getMemberDecl()))
      return out.load(module.scalarType(type), placeOfMember(cast<MemberExpr>(expression), {}));
    discard(cast<MemberExpr>(expression)->getBase());
    return constant(
        core::fromBits(module.scalarType(type),
                       cast<EnumConstantDecl>(cast<MemberExpr>(expression)->getMemberDecl())
                           ->getInitVal()
                           .getExtValue()));
  case Stmt::InitListExprClass:
  case Stmt::ImplicitValueInitExprClass:
  case Stmt::CXXScalarValueInitExprClass:
  case Stmt::CXXNullPtrLiteralExprClass:
  case Stmt::GNUNullExprClass: return constant(0);
  case Stmt::SourceLocExprClass:
    unsupported("a source location, which each compiler counts in its own way");
  case Stmt::IntegerLiteralClass:
    if (!module.profile.hasOurMacros && module.isLineOfLongMacroCall(expression->getExprLoc()))
      out.stop(core::Stop::Kind::Unsupported, "__LINE__ in a macro call that spans lines");
    [[fallthrough]];
  case Stmt::FloatingLiteralClass:
  case Stmt::CharacterLiteralClass:
  case Stmt::CXXBoolLiteralExprClass:
  case Stmt::DeclRefExprClass:
  case Stmt::UnaryExprOrTypeTraitExprClass:
  case Stmt::OffsetOfExprClass:
  case Stmt::SizeOfPackExprClass:
  case Stmt::TypeTraitExprClass:
  case Stmt::ArrayTypeTraitExprClass:
  case Stmt::CXXNoexceptExprClass:
  case Stmt::ConceptSpecializationExprClass:
  case Stmt::RequiresExprClass: return evaluateConstant(expression);
  default: unsupported(*expression);
  }
}

/// The value of whichever expression `produce` passes to its argument.
Operand FunctionTranslator::scalarFrom(
    QualType type, llvm::function_ref<void(llvm::function_ref<void(const Expr*)>)> produce) {
  if (type->isVoidType()) {
    produce([&](const Expr* expression) { discard(expression); });
    return {};
  }
  core::Register result = out.newRegister(module.scalarType(type));
  produce([&](const Expr* expression) { out.assign(result, value(expression)); });
  return result;
}

Operand FunctionTranslator::evaluateConstant(const Expr* expression) {
  Expr::EvalResult result;
  if (!expression->EvaluateAsRValue(result, module.context, true))
    unsupported(*expression);
  return module.scalarConstant(expression->getType(), result.Val);
}

void FunctionTranslator::conditional(const AbstractConditionalOperator* node,
                                     llvm::function_ref<void(const Expr*)> arm,
                                     const Extension& ofShared) {
  if (const auto* shared = dyn_cast<BinaryConditionalOperator>(node)) {
    const Expr* common = shared->getCommon();
    Operand once = common->isGLValue() || Ast::isComposite(common->getType())
                       ? place(common, ofShared)
                       : value(common);
    evaluated[shared->getOpaqueValue()] = once;
  }
  if (hasDisputedConversion(node))
    out.add(core::Rely{Rule::DisputedOverload});
  auto side = [&](const Expr* expression) {
    // [expr.cond]: an arm that throws has no value.
    if (expression->getType()->isVoidType())
      discard(expression);
    else
      branchOfLibrary([&] { arm(expression); });
  };
  out.branch(
      truth(node->getCond()), [&] { side(node->getTrueExpr()); },
      [&] { side(node->getFalseExpr()); });
}

// [basic.lval]: the machine does not track the types of objects, so it could not see the undefined
// access that such a cast leads to.
void FunctionTranslator::requireSameKindOfObject(QualType from, QualType to) const {
  auto isRaw = [](QualType type) {
    return type->isVoidType() || type->isCharType() || type->isStdByteType() ||
           type->isArrayType() || type->isRecordType();
  };
  bool sameWidth =
      from->isIntegerType() && to->isIntegerType() &&
      module.context.getCorrespondingUnsignedType(from.getUnqualifiedType()).getCanonicalType() ==
          module.context.getCorrespondingUnsignedType(to.getUnqualifiedType()).getCanonicalType();
  if (!isLibraryCode && !isRaw(from) && !isRaw(to) && !sameWidth &&
      !module.context.hasCvrSimilarType(from, to))
    unsupported(fmt::format("reading '{}' as '{}'", module.nameOf(from), module.nameOf(to)));
}

Operand FunctionTranslator::valueOfCast(const CastExpr* node) {
  const Expr* operand = node->getSubExpr();
  QualType type = node->getType();
  switch (node->getCastKind()) {
  case CK_LValueToRValue: return read(operand);
  case CK_NoOp:
  case CK_UserDefinedConversion: return value(operand);
  case CK_ToVoid: discard(operand); return {};
  case CK_NullToPointer:
  case CK_NullToMemberPointer: discard(operand); return constant(0);
  case CK_ArrayToPointerDecay:
  case CK_FunctionToPointerDecay: return place(operand);
  case CK_BuiltinFnToFnPtr:
    return module.function(
        cast<FunctionDecl>(cast<DeclRefExpr>(operand->IgnoreParens())->getDecl()));
  case CK_BitCast:
    if (!type->isPointerType())
      break;
    requireSameKindOfObject(operand->getType()->getPointeeType(), type->getPointeeType());
    return value(operand);
  case CK_FloatingCast:
  case CK_IntegralCast:
  case CK_IntegralToFloating:
  case CK_FloatingToIntegral:
  case CK_IntegralToBoolean:
  case CK_FloatingToBoolean:
  case CK_PointerToBoolean:
  case CK_MemberPointerToBoolean:
    return out.convert(module.scalarType(operand->getType()), module.scalarType(type),
                       value(operand));
  case CK_DerivedToBase:
  case CK_UncheckedDerivedToBase:
  case CK_BaseToDerived:
  case CK_Dynamic: return convertClassPointer(node);
  case CK_BaseToDerivedMemberPointer:
  case CK_DerivedToBaseMemberPointer: {
    QualType derived =
        node->getCastKind() == CK_BaseToDerivedMemberPointer ? type : operand->getType();
    if (staticOffsetOfPath(node,
                           derived->castAs<MemberPointerType>()->getMostRecentCXXRecordDecl()) == 0)
      return value(operand);
    break;
  }
  case CK_PointerToIntegral:
  case CK_IntegralToPointer: unsupported("a conversion between a pointer and an integer");
  default: break;
  }
  unsupported(fmt::format("the conversion {}", node->getCastKindName()));
}

// [conv.lval]
Operand FunctionTranslator::read(const Expr* glvalue) {
  const auto* name = dyn_cast<DeclRefExpr>(glvalue->IgnoreParens());
  if (name && name->isNonOdrUse() == NOUR_Constant &&
      glvalue->getType()->isIntegralOrEnumerationType() &&
      !name->getDecl()->getType()->isReferenceType())
    return evaluateConstant(glvalue);
  Operand address = accessedPlace(glvalue);
  return glvalue->getType()->isNullPtrType()
             ? constant(0)
             : out.load(module.scalarType(glvalue->getType()), address);
}

/// In C, any scalar is a condition as it stands.
Operand FunctionTranslator::truth(const Expr* expression) {
  return out.convert(module.scalarType(expression->getType()), Type::Bool, value(expression));
}

Operand FunctionTranslator::convertClassPointer(const CastExpr* node) {
  Operand pointer = value(node->getSubExpr());
  auto convert = [&] {
    if (node->getCastKind() == CK_Dynamic)
      return dynamicCast(pointer, node);
    if (node->getCastKind() == CK_BaseToDerived)
      return out.offset(pointer, -staticOffsetOfPath(node, Ast::classBehind(node->getType())));
    return toBase(pointer, node);
  };
  return node->getCastKind() == CK_UncheckedDerivedToBase ? convert()
                                                          : out.unlessNull(pointer, convert);
}

} // namespace unwindle::frontend
