// [class.temporary]

#include "oracle/frontend/function.h"
#include "oracle/frontend/marks.h"

namespace unwindle::frontend {

void FunctionBuilder::fullExpression(Emit contents) {
  out.scope([&](ScopeId scope) {
    llvm::SaveAndRestore outer(full, FullExpression{scope, {scope, Rule::Temporary}});
    contents();
  });
}

Operand FunctionBuilder::newStorage(QualType type, std::string name, ScopeId owner,
                                    uint32_t leastAlignment) {
  core::SlotId slot =
      out.newSlot(std::move(name), module.sizeOf(type),
                  std::max(module.alignmentOf(type), Ast::supported(leastAlignment)));
  out.live(slot, owner);
  return slot;
}

Operand FunctionTranslator::materialize(const Expr* initializer, const Extension& extension) {
  QualType type = initializer->getType();
  if (extension && extension->doubt)
    out.add(core::Rely{*extension->doubt});
  if (extension && extension->staticVariable)
    return materializeStatic(initializer, *extension);
  Lifetime lifetime = extension.value_or(full.temporaries);
  Operand object;
  emitTemporary(out, [&] {
    object = newStorage(type, "temporary", lifetime.owner);
    initialize({object, extension}, initializer);
    if (describe(lifetime.rule).basis >= core::Basis::OpenTiming)
      endLifetime(object, type);
    for (const Expr* inner = initializer; inner; inner = unwrap(inner))
      if (isa<ConstantExpr>(inner))
        lifetime.rule = Rule::ImmediateResult;
    if (!module.classToDestroy(type))
      return;
    At at(*this, initializer->getBeginLoc());
    if (type->isArrayType())
      out.provenance.add(core::SourceConstruct::ArrayObject);
    destroyTemporary(object, type, lifetime, "the temporary " + module.describe(initializer));
  });
  return object;
}

// The doubt matters only if the temporary would otherwise end sooner.
Extension FunctionTranslator::doubted(Extension extension, Rule rule) const {
  if (extension && (extension->staticVariable || extension->owner != full.temporaries.owner))
    extension->doubt = rule;
  return extension;
}

Operand FunctionTranslator::materializeStatic(const Expr* initializer, const Lifetime& lifetime) {
  QualType type = initializer->getType();
  core::GlobalId object = module.privateGlobal(initializer, "temporary", module.sizeOf(type));
  initialize({object, lifetime}, initializer);
  if (!module.classToDestroy(type))
    return object;
  std::string name = "the temporary " + module.describe(initializer);
  // [except.ctor]: if the rest of the initialiser throws, it is not extended after all.
  Operand isAlive = module.privateGlobal(initializer, "alive", 1);
  out.store(Type::Bool, isAlive, constant(1));
  destroyAtExit(object, type, name, lifetime.staticVariable, isAlive);
  staticTemporaries.push_back(
      out.cleanup(RunsOn::Unwinding, lifetime.owner, Rule::AbandonedStaticTemporary, name, [&] {
        out.store(Type::Bool, isAlive, constant(0));
        destroy(object, type);
      }));
  return object;
}

CleanupId FunctionBuilder::destroyTemporary(Operand object, QualType type, const Lifetime& lifetime,
                                            std::string name) {
  bool mayThrow = module.mayThrow(module.destructorOf(module.classToDestroy(type)));
  if (lifetime.owner == full.scope) {
    full.destroys = true;
    full.mayThrowAtEnd |= mayThrow;
  }
  auto end = [&] { destroy(object, type); };
  return out.cleanup(RunsOn::All, lifetime.owner, lifetime.rule, std::move(name), [&] {
    // [except.throw]: once the exception object exists, a second exception terminates.
    if (full.hasThrown && mayThrow)
      out.branch(*full.hasThrown, [&] { out.wall(end); }, end);
    else
      end();
  });
}

std::optional<CleanupId> FunctionBuilder::destroyLater(RunsOn runsOn, ScopeId owner, Rule rule,
                                                       core::ObjectName name, Operand object,
                                                       QualType type) {
  if (type->isReferenceType() || !module.classToDestroy(type))
    return std::nullopt;
  llvm::SaveAndRestore outer(out.provenance.constructs);
  if (type->isArrayType())
    out.provenance.add(core::SourceConstruct::ArrayObject);
  return out.cleanup(runsOn, owner, rule, std::move(name), [&] { destroy(object, type); });
}

void FunctionBuilder::relyIfUnwinding(ScopeId owner, Rule rule, std::string object) {
  out.cleanup(RunsOn::Unwinding, owner, rule, std::move(object),
              [&] { out.add(core::Rely{rule}); });
}

// [expr.context]: a discarded prvalue is materialised.
void FunctionTranslator::discard(const Expr* expression) {
  if (expression->isGLValue())
    place(expression);
  else if (Ast::isComposite(expression->getType()))
    materialize(expression, {});
  else
    value(expression);
}

} // namespace unwindle::frontend
