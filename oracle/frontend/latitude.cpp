#include "oracle/frontend/latitude.h"

#include <clang/AST/ExprCXX.h>
#include <clang/Basic/Builtins.h>

namespace unwindle::frontend {

using namespace clang;

namespace {

// [class.cdtor]
constexpr const char* earlyAccess =
    "reaching an object under construction, other than through 'this'";

bool hasPart(const Stmt* node, llvm::function_ref<bool(const Stmt&)> holds) {
  return node && (holds(*node) || llvm::any_of(node->children(), [&](const Stmt* child) {
                    return hasPart(child, holds);
                  }));
}

const VarDecl* variableOf(const Stmt& node) {
  const auto* reference = dyn_cast<DeclRefExpr>(&node);
  return reference ? dyn_cast<VarDecl>(reference->getDecl()->getCanonicalDecl()) : nullptr;
}

/// Whether what builds an object is given a pointer or reference that comes from this source.
bool handsOver(const Expr* initializer, llvm::function_ref<bool(const Stmt&)> isSource) {
  auto isHandle = [&](const Expr* argument) {
    return (argument->isGLValue() || argument->getType()->isPointerType()) &&
           hasPart(argument, isSource);
  };
  initializer = initializer ? initializer->IgnoreImplicit() : nullptr;
  if (const auto* call = dyn_cast_or_null<CallExpr>(initializer))
    return call->isPRValue() && call->getType()->isRecordType() &&
           llvm::any_of(call->arguments(), isHandle);
  const auto* call = dyn_cast_or_null<CXXConstructExpr>(initializer);
  return call && call->getConstructor()->isDefined() && call->getConstructor()->isUserProvided() &&
         llvm::any_of(call->arguments(), isHandle);
}

/// C11 6.5.16 lets the value of an assignment be read back, and a call may come between.
bool hasCallBesideAssignment(const Stmt& node) {
  const auto* binary = dyn_cast<BinaryOperator>(&node);
  if (!isa<CallExpr, ArraySubscriptExpr>(node) &&
      (!binary || binary->isCommaOp() || binary->isLogicalOp()))
    return false;
  return llvm::any_of(node.children(), [&](const Stmt* operand) {
    const auto* assignment = dyn_cast<BinaryOperator>(cast<Expr>(operand)->IgnoreParenCasts());
    return assignment && assignment->isAssignmentOp() &&
           llvm::any_of(node.children(), [&](const Stmt* other) {
             return other != operand && hasPart(other, llvm::IsaPred<CallExpr>);
           });
  });
}

bool reachesItsObject(const CXXConstructorDecl& constructor) {
  auto isGlobalOfClass = [&](const Stmt& part) {
    const VarDecl* variable = variableOf(part);
    return variable && variable->hasGlobalStorage() &&
           variable->getType()->getAsCXXRecordDecl() == constructor.getParent();
  };
  return hasPart(constructor.getBody(), isGlobalOfClass) ||
         llvm::any_of(constructor.inits(), [](const CXXCtorInitializer* each) {
           const auto* call = dyn_cast<CXXConstructExpr>(each->getInit());
           return call &&
                  llvm::any_of(call->arguments(),
                               [](const Expr* argument) {
                                 return isa<CXXThisExpr>(argument->IgnoreParenCasts());
                               }) &&
                  handsOver(call, llvm::IsaPred<CXXThisExpr>);
         });
}

bool hasConstantDestructor(const ParmVarDecl* parameter) {
  const CXXRecordDecl* record = parameter->getType()->getAsCXXRecordDecl();
  return record && record->hasDefinition() && !record->hasTrivialDestructor() &&
         record->hasConstexprDestructor();
}

} // namespace

std::optional<std::string> latitudeIn(const Stmt& node, const ASTContext& context) {
  if (isa<ExplicitCastExpr, CompoundLiteralExpr>(node) &&
      cast<Expr>(node).getType()->isVariablyModifiedType())
    return "the size in a variably modified type";
  if (const auto* call = dyn_cast<CallExpr>(&node);
      call && call->getBuiltinCallee() != 0 &&
      (call->isUnevaluatedBuiltinCall(context) ||
       llvm::is_contained({Builtin::BI__builtin_assume, Builtin::BI__assume, Builtin::BI__noop},
                          call->getBuiltinCallee())) &&
      llvm::any_of(call->arguments(),
                   [&](const Expr* argument) { return argument->HasSideEffects(context); }))
    return "an operand that a builtin does not evaluate";
  if (!context.getLangOpts().CPlusPlus && hasCallBesideAssignment(node))
    return "when the value of an assignment is read";
  if (const auto* made = dyn_cast<CXXNewExpr>(&node))
    for (const Expr* place : made->placement_arguments())
      if (made->getOperatorNew() && made->getOperatorNew()->isReservedGlobalPlacementOperator() &&
          handsOver(made->getInitializer(), [&](const Stmt& part) {
            return variableOf(part) && hasPart(place, [&](const Stmt& other) {
                     return variableOf(other) == variableOf(part);
                   });
          }))
        return earlyAccess;
  return std::nullopt;
}

std::optional<std::string> latitudeIn(const Decl& declaration) {
  if (const auto* variable = dyn_cast<VarDecl>(&declaration);
      variable && !isa<ParmVarDecl>(variable) &&
      handsOver(variable->getInit(),
                [&](const Stmt& part) { return variableOf(part) == variable->getCanonicalDecl(); }))
    return earlyAccess;
  if (const auto* constructor = dyn_cast<CXXConstructorDecl>(&declaration);
      constructor && reachesItsObject(*constructor))
    return earlyAccess;
  if (const auto* name = dyn_cast<TypedefNameDecl>(&declaration);
      name && name->getUnderlyingType()->isVariablyModifiedType())
    return "the size in a variably modified type";
  // [expr.call] leaves it open, and a call that is folded need not do as the ABI does.
  if (const auto* function = dyn_cast<FunctionDecl>(&declaration);
      function && function->isConstexpr() &&
      llvm::any_of(function->parameters(), hasConstantDestructor))
    return "the time at which a folded call destroys its parameters";
  return std::nullopt;
}

} // namespace unwindle::frontend
