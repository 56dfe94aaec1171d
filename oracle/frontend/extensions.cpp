// GNU extensions. No standard settles their cleanups, so their rules are unsettled.

#include "oracle/frontend/function.h"

namespace unwindle::frontend {

void FunctionTranslator::statementExpression(const StmtExpr* node,
                                             llvm::function_ref<void(const Expr*)> last) {
  llvm::SaveAndRestore outerExpression(enclosingStatementExpression, node);

  // The scope is kept so that no other operand is interleaved with the statements.
  out.scope(
      [&](ScopeId scope) {
        llvm::SaveAndRestore outerBlock(blockScope, scope);
        llvm::SaveAndRestore inScope(elisionCandidates);
        const CompoundStmt* statements = node->getSubStmt();
        for (const Stmt* inner : statements->body()) {
          if (inner != statements->body_back() || node->getType()->isVoidType()) {
            statement(inner);
            continue;
          }
          for (; isa<LabelStmt>(inner); inner = cast<LabelStmt>(inner)->getSubStmt())
            out.add(core::Label{labelFor(cast<LabelStmt>(inner)->getDecl())});
          if (!isa<Expr>(inner))
            unsupported(*inner);
          fullExpression([&] {
            full.temporaries.rule = Rule::StatementExpression;
            last(cast<Expr>(inner));
          });
        }
      },
      true);
}

void FunctionTranslator::initializeFromStatements(const Target& target, const StmtExpr* node) {
  statementExpression(node, [&](const Expr* last) {
    // GCC builds a local variable that is the result in place.
    if (copiedVariable(last))
      out.add(core::Rely{Rule::StatementExpression});
    initialize({target.address}, last);
    destroyLater(RunsOn::Unwinding, blockScope, Rule::StatementExpression,
                 "the result of the statement expression", target.address, node->getType());
  });
}

Extension FunctionTranslator::extensionOfArm(const AbstractConditionalOperator* node,
                                             const Extension& extension) const {
  return isa<BinaryConditionalOperator>(node) ? doubted(extension, Rule::ElvisExtension)
                                              : extension;
}

Extension FunctionTranslator::extensionOfShared(const AbstractConditionalOperator* node,
                                                const Extension& extension) const {
  Extension ofArm = extensionOfArm(node, extension);
  if (!ofArm || ofArm->doubt != Rule::ElvisExtension)
    return {};
  return Lifetime{full.temporaries.owner, full.temporaries.rule, nullptr, ofArm->doubt};
}

/// `a ?: b` with a class prvalue on the left, which may be the result itself.
bool FunctionTranslator::initializeFromShared(const Target& target,
                                              const BinaryConditionalOperator* node) {
  const Expr* common = node->getCommon();
  if (const auto* temporary = dyn_cast<MaterializeTemporaryExpr>(common))
    common = temporary->getSubExpr();
  if (!common->isPRValue() ||
      !module.context.hasSameUnqualifiedType(common->getType(), node->getType()))
    return false;
  core::Register isElided = out.chooseFlag(core::Latitude::PrvalueElision);
  Operand shared = evaluated[node->getOpaqueValue()] = buildHereOrThere(
      {target.address, extensionOfShared(node, target.extension)}, common, isElided);
  std::optional<CleanupId> provisional;
  out.branch(isElided, [&] {
    provisional = destroyLater(RunsOn::All, full.scope, Rule::Temporary, "the shared operand",
                               shared, node->getType());
  });
  Operand test = value(node->getCond());
  if (provisional)
    out.add(core::Cancel{*provisional});
  out.branch(
      isElided,
      [&] {
        out.branch(
            test, [] {},
            [&] {
              out.stop(core::Stop::Kind::Impossible, "two objects in the storage of the result");
            });
      },
      [&] {
        out.branch(
            test, [&] { initialize({target.address}, node->getTrueExpr()); },
            [&] {
              initialize({target.address, extensionOfArm(node, target.extension)},
                         node->getFalseExpr());
            });
      });
  return true;
}

void FunctionTranslator::addCleanupAttribute(const VarDecl* variable, Operand address) {
  const CleanupAttr* last = nullptr;
  for (const CleanupAttr* attribute : variable->specific_attrs<CleanupAttr>())
    if (!last || last->getLocation() < attribute->getLocation())
      last = attribute;
  if (last)
    out.cleanup(RunsOn::All, blockScope, Rule::CleanupAttribute,
                fmt::format("'{}'", variable->getNameAsString()),
                [&] { out.call({}, module.function(last->getFunctionDecl()), {address}); });
}

FunctionTranslator::JumpTarget FunctionTranslator::targetOf(const LabelDecl* label) {
  auto ifItHolds = [&](const auto* region) {
    bool holds = false;
    forEachNode(region, [&](const Stmt& node) { holds |= &node == label->getStmt(); });
    return holds ? region : nullptr;
  };
  return {labelFor(label), ifItHolds(enclosingStatementExpression), ifItHolds(enclosingFinally)};
}

void FunctionTranslator::computedGoto(const IndirectGotoStmt* node) {
  Operand destination = condition(nullptr, node->getTarget(), false);
  out.add(core::Rely{Rule::IndirectJump});
  llvm::SetVector<const LabelDecl*> candidates;
  forEachNode(body, [&](const Stmt& inner) {
    if (const auto* address = dyn_cast<AddrLabelExpr>(&inner))
      candidates.insert(address->getLabel());
  });
  for (const LabelDecl* label : candidates)
    out.branch(
        out.compute(core::Operation::Equal, Type::Ptr, destination, module.labelAddress(label)),
        [&] { jump(targetOf(label)); });
  out.stop(core::Stop::Kind::Undefined, "a computed goto to something that is not a label");
}

/// Two texts have a meaning here: the empty one, and a jump to one of the statement's labels.
void FunctionTranslator::assembly(const GCCAsmStmt* node) {
  std::string text = node->getAsmString();
  llvm::StringRef rest = llvm::StringRef(text).trim(" \t\n;");
  for (unsigned index = 0; index < node->getNumOutputs(); ++index)
    if (!node->isOutputPlusConstraint(index))
      unsupported("inline assembly with an output");
  fullExpression([&] {
    for (const Expr* operand : llvm::concat<const Expr* const>(node->outputs(), node->inputs()))
      if (operand->HasSideEffects(module.context, false))
        unsupported("inline assembly with an operand that has effects");
      else
        discard(operand);
  });
  if (rest.empty() || rest == "nop")
    return;
  if (rest.consume_front("jmp"))
    for (unsigned index = 0; index < node->getNumLabels(); ++index) {
      const LabelDecl* label = node->getLabelExpr(index)->getLabel();
      unsigned number = (2 * node->getNumOutputs()) + node->getNumInputs() + index;
      if (rest.trim() == fmt::format("%l{}", number) ||
          rest.trim() == fmt::format("%l[{}]", label->getNameAsString())) {
        out.add(core::Rely{Rule::IndirectJump});
        return jump(targetOf(label));
      }
    }
  unsupported(*node);
}

} // namespace unwindle::frontend
