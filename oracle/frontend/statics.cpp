// [basic.start] and [stmt.dcl]: starting and ending variables with static or thread storage.

#include "oracle/frontend/function.h"

namespace unwindle::frontend {

using core::GlobalId;
using core::Operation;

namespace {

enum class Guard : uint8_t { Fresh, Starting, Done };

Operand stateOf(Guard guard) { return constant(core::indexOf(guard)); }

} // namespace

void FunctionTranslator::startVariable(const VarDecl* variable) {
  At at(*this, variable->getLocation());
  if (!module.needsRuntimeStart(variable))
    return;
  if (isa<DecompositionDecl>(variable))
    unsupported("a structured binding with static storage");
  if (!variable->isStaticLocal())
    return block([&] { initializeStatic(variable, [] {}); });

  GlobalId guard = module.privateGlobal(variable, "guard", 1);
  auto isIn = [&](Guard state) {
    return out.compute(Operation::Equal, Type::U8, out.load(Type::U8, guard), stateOf(state));
  };
  out.branch(isIn(Guard::Starting), [&] {
    out.stop(core::Stop::Kind::Undefined,
             "a static variable is reached again while it is being initialised");
  });
  out.branch(isIn(Guard::Fresh), [&] {
    block([&] {
      out.store(Type::U8, guard, stateOf(Guard::Starting));
      CleanupId retry = out.cleanup(RunsOn::All, blockScope, Rule::StaticGuard, "the guard",
                                    [&] { out.store(Type::U8, guard, stateOf(Guard::Fresh)); });
      initializeStatic(variable, [&] {
        out.add(core::Cancel{retry});
        out.store(Type::U8, guard, stateOf(Guard::Done));
      });
    });
  });
}

void FunctionTranslator::initializeStatic(const VarDecl* variable, Emit markDone) {
  GlobalId object = module.variable(variable);
  QualType type = variable->getType();
  std::string name = fmt::format("'{}'", variable->getNameAsString());
  llvm::SaveAndRestore outer(staticTemporaries, {});
  auto complete = [&] {
    markDone();
    for (CleanupId cleanup : staticTemporaries)
      out.add(core::Cancel{cleanup});
    unlessDestroyedAsConstant(variable, [&] { destroyAtExit(object, type, name, variable); });
  };

  std::optional<core::Register> completesLate;
  fullExpression([&] {
    if (const Expr* initializer = variable->getAnyInitializer();
        initializer && !Module::constantValueOf(variable))
      initializeMember(object, type, initializer,
                       Lifetime{blockScope, Rule::ExtendedTemporary, variable});
    if (!full.destroys)
      return complete();
    completesLate = out.chooseFlag(core::Latitude::StaticRetry);
    out.branch(
        *completesLate,
        [&] {
          destroyLater(RunsOn::Unwinding, blockScope, Rule::StaticObject, name, object, type);
          if (!staticTemporaries.empty())
            relyIfUnwinding(blockScope, Rule::InitializerTemporaryThrows, name);
        },
        complete);
  });
  if (completesLate)
    out.branch(*completesLate, complete);
}

// [basic.start.term]
void FunctionBuilder::destroyAtExit(GlobalId object, QualType type, const std::string& name,
                                    const VarDecl* variable, std::optional<Operand> isAlive) {
  if (!module.classToDestroy(type) || variable->hasAttr<NoDestroyAttr>())
    return;
  core::FunctionId handler = module.synthesize(
      "end." + module.program.globals[object].symbol, {}, {},
      [object, type, name, isAlive, location = out.location](FunctionTranslator& translator) {
        translator.out.location = location;
        // Each attempt at its initialisation has registered this.
        if (isAlive) {
          translator.out.branch(
              translator.out.load(Type::Bool, *isAlive), [] {}, [&] { translator.finish({}); });
          translator.out.store(Type::Bool, *isAlive, constant(0));
        }
        translator.out.scope([&](ScopeId scope) {
          translator.destroyLater(RunsOn::All, scope, Rule::StaticObject, name, object, type);
        });
      });
  out.perform(variable->getTLSKind() != VarDecl::TLS_None ? core::Primitive::AtThreadExit
                                                          : core::Primitive::AtExit,
              {handler});
}

Operand FunctionTranslator::staticVariable(const VarDecl* variable) {
  const VarDecl* definition = variable->getDefinition();
  if (definition && definition->getTLSKind() != VarDecl::TLS_None && !definition->isStaticLocal() &&
      module.needsRuntimeStart(definition))
    out.call({}, module.threadStart(), {});
  return module.variable(variable);
}

} // namespace unwindle::frontend
