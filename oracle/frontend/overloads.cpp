#include "oracle/frontend/overloads.h"

namespace unwindle::frontend {

namespace {

/// An lvalue would choose no other constructor than a constant rvalue does.
bool copiesAlike(const CXXConstructorDecl* chosen) {
  QualType source = chosen->getParamDecl(0)->getType();
  return source->isLValueReferenceType() &&
         llvm::none_of(chosen->getParent()->decls(), [&](const Decl* member) {
           const auto* other = dyn_cast_or_null<CXXConstructorDecl>(member->getAsFunction());
           if (!other || other->getNumParams() == 0)
             return false;
           QualType first = other->getParamDecl(0)->getType();
           return other->isTemplated() != chosen->isTemplated() ||
                  (first->isLValueReferenceType() && !first->getPointeeType().isConstQualified());
         });
}

} // namespace

bool isDisputedMove(const ASTContext& context, const Expr* operand, Mover mover) {
  const auto* name = dyn_cast<DeclRefExpr>(operand->IgnoreUnlessSpelledInSource()->IgnoreParens());
  const auto* variable = name ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
  if (context.getLangOpts().CPlusPlus20 || !variable ||
      !variable->getType().getNonReferenceType()->isRecordType())
    return false;
  bool isMoved = false;
  const CXXConstructorDecl* taker = nullptr;
  forEachNode(operand, [&](const Stmt& node) {
    if (const auto* cast = dyn_cast<ImplicitCastExpr>(&node))
      isMoved |= cast->isXValue() && cast->getSubExpr()->IgnoreParens() == name;
    if (const auto* construction = dyn_cast<CXXConstructExpr>(&node);
        construction && construction->getNumArgs() != 0 &&
        construction->getArg(0)->IgnoreParenImpCasts() == name)
      taker = construction->getConstructor();
  });
  if (!isMoved || (taker && (taker->isTrivial() || copiesAlike(taker))))
    return false;
  // C++17 [class.copy.elision]
  bool isParameter = isa<ParmVarDecl>(variable) || variable->isExceptionVariable();
  QualType source = taker ? taker->getParamDecl(0)->getType() : QualType();
  return !taker || variable->getType()->isReferenceType() ||
         (mover == Mover::Throw && isParameter) || !source->isRValueReferenceType() ||
         !context.hasSameUnqualifiedType(source->getPointeeType(), variable->getType());
}

bool hasDisputedConversion(const AbstractConditionalOperator* node) {
  const Expr* first = node->getTrueExpr()->IgnoreUnlessSpelledInSource();
  const Expr* second = node->getFalseExpr()->IgnoreUnlessSpelledInSource();
  if (first->isXValue())
    std::swap(first, second);
  return first->getType()->isRecordType() && first->isLValue() &&
         first->getType().isConstQualified() && second->isXValue();
}

bool isDisputedList(const CXXConstructExpr* node) {
  if (!node->isStdInitListInitialization())
    return false;
  const auto* holder = dyn_cast<CXXStdInitializerListExpr>(node->getArg(0)->IgnoreImplicit());
  const auto* list =
      holder ? dyn_cast<InitListExpr>(holder->getSubExpr()->IgnoreImplicit()) : nullptr;
  if (!list || list->getNumInits() != 1)
    return false;
  const CXXRecordDecl* element =
      list->getInit(0)->IgnoreUnlessSpelledInSource()->getType()->getAsCXXRecordDecl();
  const CXXRecordDecl* built = node->getConstructor()->getParent();
  return element && (declaresSameEntity(element, built) || element->isDerivedFrom(built));
}

} // namespace unwindle::frontend
