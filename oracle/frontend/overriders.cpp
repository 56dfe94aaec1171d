// Who defines the tables of a class, and the stubs in those of a class that the environment
// derives.

#include "oracle/frontend/module.h"

namespace unwindle::frontend {

using core::Provider;

Provider Module::tableProvider(const CXXRecordDecl* record) const {
  if (!record->isExternallyVisible())
    return Provider::Nobody;
  bool isExtern = record->getTemplateSpecializationKind() == TSK_ExplicitInstantiationDeclaration;
  if (isInLibrary(record) && (isExtern || context.getCurrentKeyFunction(record)))
    return Provider::Library;
  return Provider::Environment;
}

bool Module::needsOverrider(GlobalDecl target) const {
  const auto* method = cast<CXXMethodDecl>(target.getDecl());
  const auto* destructor = dyn_cast<CXXDestructorDecl>(method);
  const FunctionDecl* definition = definitionOf(method);
  bool mayNotExist =
      definition && (definition->isInlined() || definition->isTemplateInstantiation() ||
                     (destructor && traits.makesCompleteDestructors));
  bool deletes = destructor && target.getDtorType() == Dtor_Deleting;
  return (method->isPureVirtual() || (mayNotExist && !method->hasAttr<FinalAttr>())) &&
         (!deletes || (heapFormOf(deallocatorOf(destructor)) && !replacesHeap()));
}

core::FunctionId Module::overrider(GlobalDecl target) {
  std::string symbol = mangle(target) + ".derived";
  if (auto known = functionsBySymbol.find(symbol); known != functionsBySymbol.end())
    return known->second;
  const auto* destructor = dyn_cast<CXXDestructorDecl>(target.getDecl());
  if (destructor && target.getDtorType() == Dtor_Deleting) {
    core::FunctionId complete = overrider({destructor, Dtor_Complete});
    core::FunctionId id = declare(symbol, Provider::Environment, parametersOf(target), {});
    defineDeletingStub(id, complete);
    return id;
  }
  core::FunctionId id = declare(symbol, Provider::Environment, parametersOf(target),
                                resultOf(cast<FunctionDecl>(target.getDecl())->getReturnType()));
  // Its signature may need the very table that is being made.
  pending.emplace_back([this, id, target] { defineStub(id, target); });
  return id;
}

} // namespace unwindle::frontend
