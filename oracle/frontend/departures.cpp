#include "oracle/frontend/departures.h"

namespace unwindle::frontend {

namespace {

/// With the bodies of lambdas.
void forEachInner(const Stmt* node, llvm::function_ref<void(const Stmt&)> visit) {
  forEachNode(node, [&](const Stmt& each) {
    visit(each);
    if (const auto* lambda = dyn_cast<LambdaExpr>(&each))
      forEachInner(lambda->getBody(), visit);
  });
}

} // namespace

bool mayLackCapture(const LambdaExpr* lambda) {
  const FunctionDecl* written = lambda->getCallOperator();
  if (const FunctionDecl* pattern = written->getTemplateInstantiationPattern())
    written = pattern;
  if (lambda->getCaptureDefault() != LCD_ByCopy)
    return false;
  auto isLeftOut = [&](const VarDecl* variable) {
    QualType type = variable->getType().getNonReferenceType();
    return variable->hasLocalStorage() && !written->Encloses(variable->getDeclContext()) &&
           (type->isDependentType() || !type.isTriviallyCopyableType(written->getASTContext())) &&
           llvm::none_of(lambda->captures(), [&](const LambdaCapture& capture) {
             return capture.capturesVariable() &&
                    capture.getCapturedVar()->getDeclName() == variable->getDeclName();
           });
  };
  bool lacks = false;
  forEachInner(written->getBody(), [&](const Stmt& node) {
    const auto* choice = dyn_cast<IfStmt>(&node);
    if (isa<CXXTypeidExpr>(node) || (choice && choice->isConstexpr()))
      forEachInner(&node, [&](const Stmt& inner) {
        const auto* name = dyn_cast<DeclRefExpr>(&inner);
        const auto* variable = name ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
        lacks |= variable && isLeftOut(variable);
      });
  });
  return lacks;
}

} // namespace unwindle::frontend
