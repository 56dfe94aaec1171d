// [stmt]

#include "oracle/core/source_construct.h"
#include "oracle/frontend/function.h"
#include "oracle/frontend/overloads.h"

namespace unwindle::frontend {

using core::Operation;

namespace {

/// The test of a loop is an operand of the negation that ends the loop.
Operand asLoopTest(core::Builder& out, bool isDeclared, llvm::function_ref<Operand()> test) {
  llvm::SaveAndRestore outer(out.provenance.constructs);
  if (!isDeclared)
    out.provenance.add(core::SourceConstruct::Operator);
  return test();
}

bool hasDependentRange(const CXXForRangeStmt* instance, const FunctionDecl* function) {
  const FunctionDecl* pattern = function->getTemplateInstantiationPattern();
  bool isDependent = false;
  forEachNode(pattern ? pattern->getBody() : nullptr, [&](const Stmt& node) {
    const auto* loop = dyn_cast<CXXForRangeStmt>(&node);
    isDependent |= loop && loop->getForLoc() == instance->getForLoc() && loop->getRangeInit() &&
                   loop->getRangeInit()->isTypeDependent();
  });
  return isDependent;
}

} // namespace

void FunctionTranslator::statement(const Stmt* node) {
  if (!node)
    return;
  At at = isa<Expr>(node) ? At(*this, node->getBeginLoc()) : At(*this, node);
  if (isa<SwitchCase, LabelStmt, DeclStmt>(node))
    plainStatement(node);
  else
    branchOfLibrary([&] { plainStatement(node); });
}

// Library code is full of branches that a case never takes. They count only if it does.
void FunctionTranslator::branchOfLibrary(Emit contents) {
  if (!isLibraryCode)
    return contents();
  try {
    out.splice(out.block(contents));
  } catch (const Unsupported& failure) {
    out.stop(core::Stop::Kind::Unsupported, failure.what);
  }
}

void FunctionTranslator::plainStatement(const Stmt* node) {
  if (const auto* expression = dyn_cast<Expr>(node))
    return fullExpression([&] { discard(expression); });
  switch (node->getStmtClass()) {
  case Stmt::NullStmtClass: return;
  case Stmt::CompoundStmtClass:
    return block([&] {
      for (const Stmt* inner : node->children())
        statement(inner);
      if (endsFunction(node)) {
        At at(*this, node->getEndLoc());
        refuseToFlowOff();
      }
    });
  case Stmt::DeclStmtClass:
    for (const Decl* declaration : cast<DeclStmt>(node)->decls())
      if (const auto* variable = dyn_cast<VarDecl>(declaration))
        declare(variable);
    return;
  case Stmt::AttributedStmtClass:
    for (const Attr* attribute : cast<AttributedStmt>(node)->getAttrs())
      applyAttribute(attribute);
    return statement(cast<AttributedStmt>(node)->getSubStmt());
  case Stmt::LabelStmtClass:
    out.add(core::Label{labelFor(cast<LabelStmt>(node)->getDecl())});
    return statement(cast<LabelStmt>(node)->getSubStmt());
  case Stmt::CaseStmtClass:
  case Stmt::DefaultStmtClass:
    // A long run of labels is a chain in the tree, and must not count as nesting.
    for (; isa<SwitchCase>(node); node = cast<SwitchCase>(node)->getSubStmt())
      out.add(core::Label{labelFor(node)});
    return statement(node);
  case Stmt::IfStmtClass: return ifStatement(cast<IfStmt>(node));
  case Stmt::SwitchStmtClass: return switchStatement(cast<SwitchStmt>(node));
  case Stmt::WhileStmtClass: {
    const auto* repeat = cast<WhileStmt>(node);
    return loop(repeat->getBody(), repeat->getConditionVariableDeclStmt(), repeat->getCond(),
                nullptr);
  }
  case Stmt::ForStmtClass:
    return block([&] {
      const auto* repeat = cast<ForStmt>(node);
      statement(repeat->getInit());
      loop(repeat->getBody(), repeat->getConditionVariableDeclStmt(), repeat->getCond(),
           repeat->getInc());
    });
  case Stmt::DoStmtClass: return doStatement(cast<DoStmt>(node));
  case Stmt::CXXForRangeStmtClass: return rangeFor(cast<CXXForRangeStmt>(node));
  case Stmt::BreakStmtClass: return jump(breakTarget);
  case Stmt::ContinueStmtClass: return jump(continueTarget);
  case Stmt::GotoStmtClass: return jump(targetOf(cast<GotoStmt>(node)->getLabel()));
  case Stmt::IndirectGotoStmtClass: return computedGoto(cast<IndirectGotoStmt>(node));
  case Stmt::GCCAsmStmtClass: return assembly(cast<GCCAsmStmt>(node));
  case Stmt::ReturnStmtClass: return returnStatement(cast<ReturnStmt>(node));
  case Stmt::CoreturnStmtClass: return coreturnStatement(cast<CoreturnStmt>(node));
  case Stmt::CXXTryStmtClass: {
    const auto* attempt = cast<CXXTryStmt>(node);
    return tryStatement(attempt, [&] { statement(attempt->getTryBlock()); }, false);
  }
  case Stmt::SEHTryStmtClass: return structuredTry(cast<SEHTryStmt>(node));
  case Stmt::SEHLeaveStmtClass: return jump(leaveTarget);
  default: unsupported(*node);
  }
}

void FunctionTranslator::applyAttribute(const Attr* attribute) {
  if (isa<MustTailAttr>(attribute))
    unsupported("a musttail call");
  // [dcl.attr.assume]
  if (const auto* assumed = dyn_cast<CXXAssumeAttr>(attribute)) {
    if (assumed->getAssumption()->HasSideEffects(module.context))
      unsupported("an assumption that may have effects");
    out.branch(
        condition(nullptr, assumed->getAssumption()), [] {},
        [&] { out.stop(core::Stop::Kind::Undefined, "an assumption that does not hold"); });
  }
}

// [stmt.pre]: a substatement is a scope, with or without braces.
void FunctionTranslator::substatement(const Stmt* node) {
  block([&] { statement(node); });
}

Operand FunctionTranslator::condition(const DeclStmt* declaration, const Expr* test, bool asBool) {
  if (declaration && isa<DecompositionDecl>(declaration->getSingleDecl()))
    unsupported("a structured binding as a condition");
  llvm::SaveAndRestore outer(out.provenance);
  out.provenance.add(core::SourceConstruct::Condition);
  statement(declaration);
  Operand result;
  fullExpression([&] { result = asBool ? truth(test) : value(test); });
  return result;
}

void FunctionTranslator::ifStatement(const IfStmt* node) {
  if (node->isConsteval())
    return substatement(node->isNegatedConsteval() ? node->getThen() : node->getElse());
  block([&] {
    statement(node->getInit());
    if (std::optional<const Stmt*> kept = node->getNondiscardedCase(module.context)) {
      statement(node->getConditionVariableDeclStmt());
      return substatement(*kept);
    }
    out.branch(
        condition(node->getConditionVariableDeclStmt(), node->getCond()),
        [&] { substatement(node->getThen()); }, [&] { substatement(node->getElse()); });
  });
}

void FunctionTranslator::switchStatement(const SwitchStmt* node) {
  block([&] {
    statement(node->getInit());
    Operand chosen = condition(node->getConditionVariableDeclStmt(), node->getCond(), false);
    Type type = module.scalarType(node->getCond()->getType());
    core::LabelId end = out.newLabel();
    core::LabelId otherwise = end;
    for (const SwitchCase* label = node->getSwitchCaseList(); label;
         label = label->getNextSwitchCase()) {
      const auto* option = dyn_cast<CaseStmt>(label);
      if (!option) {
        otherwise = labelFor(label);
        continue;
      }
      auto bound = [&](const Expr* number) {
        return constant(core::fromBits(type, evaluateConstant(number).value));
      };
      Operand matches =
          option->getRHS()
              ? out.compute(
                    Operation::And, Type::Bool,
                    out.compute(Operation::LessOrEqual, type, bound(option->getLHS()), chosen),
                    out.compute(Operation::LessOrEqual, type, chosen, bound(option->getRHS())))
              : out.compute(Operation::Equal, type, chosen, bound(option->getLHS()));
      out.branch(matches, [&] { out.add(core::Goto{labelFor(label)}); });
    }
    out.add(core::Goto{otherwise});
    llvm::SaveAndRestore outer(breakTarget, {here(end)});
    block([&] { plainStatement(node->getBody()); });
    out.add(core::Label{end});
  });
}

/// The body, with `element` declared before it, and the place that `continue` goes to after it.
void FunctionTranslator::iteration(const Stmt* contents, core::LabelId end,
                                   const DeclStmt* element) {
  core::LabelId next = out.newLabel();
  llvm::SaveAndRestore outerBreak(breakTarget, {here(end)});
  llvm::SaveAndRestore outerContinue(continueTarget, {here(next)});
  block([&] {
    statement(element);
    substatement(contents);
  });
  out.add(core::Label{next});
}

// [stmt.for]: the variable of the condition is made anew each time, and outlives the increment.
void FunctionTranslator::loop(const Stmt* contents, const DeclStmt* declaration, const Expr* test,
                              const Expr* increment, const DeclStmt* element) {
  core::LabelId end = out.newLabel();
  out.add(core::Loop{out.block([&] {
    block([&] {
      if (test)
        out.branch(
            asLoopTest(out, declaration, [&] { return condition(declaration, test); }), [] {},
            [&] { out.add(core::Goto{end}); });
      iteration(contents, end, element);
      statement(increment);
    });
  })});
  out.add(core::Label{end});
}

void FunctionTranslator::doStatement(const DoStmt* node) {
  core::LabelId end = out.newLabel();
  out.add(core::Loop{out.block([&] {
    iteration(node->getBody(), end, nullptr);
    out.branch(
        asLoopTest(out, false, [&] { return condition(nullptr, node->getCond()); }), [] {},
        [&] { out.add(core::Goto{end}); });
  })});
  out.add(core::Label{end});
}

// [stmt.ranged]
void FunctionTranslator::rangeFor(const CXXForRangeStmt* node) {
  block([&] {
    statement(node->getInit());
    if (module.profile.extendsRangeTemporaries.value_or(module.context.getLangOpts().CPlusPlus23))
      rangeVariable = cast<VarDecl>(node->getRangeStmt()->getSingleDecl());
    {
      // Such a range is built anew for each instance, as if there were no template.
      llvm::SaveAndRestore outer(out.provenance.constructs);
      if (hasDependentRange(node, cast<FunctionDecl>(current.getDecl())))
        remove(out.provenance, core::SourceConstruct::Template);
      statement(node->getRangeStmt());
    }
    statement(node->getBeginStmt());
    statement(node->getEndStmt());
    loop(node->getBody(), nullptr, node->getCond(), node->getInc(), node->getLoopVarStmt());
  });
}

// [stmt.return]: the result is initialised, then the temporaries die, then the variables.
void FunctionTranslator::returnStatement(const ReturnStmt* node) {
  const Expr* operand = node->getRetValue();
  QualType type = cast<FunctionDecl>(current.getDecl())->getReturnType();
  if (enclosingStatementExpression)
    out.add(core::Rely{Rule::StatementExpression});
  if (enclosingFinally)
    out.add(core::Rely{Rule::JumpOutOfFinally});
  if (operand && !isLibraryCode && isDisputedMove(module.context, operand, Mover::Return))
    out.add(core::Rely{Rule::DisputedOverload});
  fullExpression([&] {
    if (!operand)
      return finish({});
    if (Ast::isComposite(type))
      return returnObject(operand, type);
    Operand result = type->isReferenceType() ? place(operand) : value(operand);
    if (current.getDecl()->hasAttr<ReturnsNonNullAttr>() && !isLibraryCode)
      requireNonNull(result);
    finish(result);
  });
}

void FunctionTranslator::jump(std::optional<JumpTarget> target) {
  if (!target)
    unsupported("a break or continue in the header of a loop");
  if (target->within != enclosingStatementExpression)
    out.add(core::Rely{Rule::StatementExpression});
  if (target->finally != enclosingFinally)
    out.add(core::Rely{Rule::JumpOutOfFinally});
  out.add(core::Goto{target->label});
}

core::LabelId FunctionTranslator::labelFor(const void* identity) {
  auto [found, isNew] = labels.try_emplace(identity);
  if (isNew)
    found->second = out.newLabel();
  return found->second;
}

} // namespace unwindle::frontend
