// Finds the entries, and translates what they can reach.

#include "oracle/core/prune_order.h"
#include "oracle/core/walk.h"
#include "oracle/frontend/facts.h"
#include "oracle/frontend/function.h"
#include "oracle/frontend/layout.h"

namespace unwindle::frontend {

using core::FunctionId;
using core::Provider;

Case Module::translate(std::vector<Assumed> given) {
  assumed = std::move(given);
  if (context.getLangOpts().EHAsynch)
    noteStructured();
  if (hasExceptions())
    inventType("unnamed exception", std::nullopt);
  collect(context.getTranslationUnitDecl());
  if (auto main = llvm::find_if(entryFunctions, [](const auto* entry) { return entry->isMain(); });
      main != entryFunctions.end())
    entryFunctions = {*main};

  Case result;
  if (addsToStd)
    result.extension = "it adds to namespace std";
  for (const FunctionDecl* entry : entryFunctions)
    addEntry(entry, result);
  addStartup();
  finishPending();
  addEnvironmentTypes();
  matchHandlers();
  addStructuredTypes();
  strengthenEnvironment();
  result.assumptions = assumptionsOfEntries();
  result.program = std::move(program);
  return result;
}

std::vector<Assumption> Module::assumptionsOfEntries() {
  llvm::append_range(assumed, factsIn(*this));
  for (const FunctionDecl* function : libraryInstances)
    llvm::append_range(assumed, traitsGivenTo(*this, function));
  std::vector<Uses> uses;
  if (!assumed.empty())
    for (const core::Entry& entry : program.entries)
      uses.push_back(usesOf(entry));
  std::vector<Assumption> assumptions;
  std::map<std::tuple<std::string, std::string, size_t>, size_t> places;
  for (const auto& [assumption, location, known] : assumed) {
    const Decl* owner = known ? known->getCanonicalDecl() : declarationAround(*this, location);
    for (auto [entry, used] : llvm::enumerate(uses)) {
      if (owner && !used.contains(owner))
        continue;
      auto [place, isNew] = places.try_emplace(
          {assumption.what, assumption.test, assumption.site.begin}, assumptions.size());
      if (isNew)
        assumptions.push_back(assumption);
      assumptions[place->second].entries.push_back(entry);
    }
  }
  return assumptions;
}

std::vector<std::pair<uint32_t, uint32_t>> Module::visiblePaddingOf(QualType type) {
  std::vector<std::pair<uint32_t, uint32_t>> holes = paddingOf(*this, type);
  if (!holes.empty() && !readsPadding)
    readsPadding = mayReadPadding(*this);
  return readsPadding.value_or(false) ? holes : decltype(holes)();
}

Uses Module::usesOf(const core::Entry& entry) const {
  core::Reach reach = core::reachOf(program, entry);
  llvm::DenseSet<uint32_t> functions(llvm::from_range,
                                     llvm::map_range(reach.functions, core::indexOf<FunctionId>));
  std::vector<const Decl*> reached;
  for (const auto& [declaration, id] : functionsByDeclaration)
    if (functions.contains(indexOf(id)))
      reached.push_back(declaration.first);
  for (const auto& [key, id] : globalsByKey)
    if (key.second == "variable" && llvm::is_contained(reach.globals, id))
      reached.push_back(static_cast<const Decl*>(key.first));
  return frontend::usesOf(reached);
}

void Module::collect(const DeclContext* scope) {
  for (const Decl* declaration : scope->decls()) {
    const auto* space = dyn_cast<NamespaceDecl>(declaration);
    bool mayHoldEntry = isa<LinkageSpecDecl>(declaration) ||
                        (space && space->getName() != "std" && !space->getName().starts_with("__"));
    if ((isInLibrary(declaration) && !mayHoldEntry) || declaration->isInvalidDecl())
      continue;
    if (const auto* befriending = dyn_cast<FriendDecl>(declaration))
      declaration = befriending->getFriendDecl();
    if (const auto* pattern = dyn_cast_or_null<FunctionTemplateDecl>(declaration);
        pattern && pattern->isThisDeclarationADefinition())
      for (const FunctionDecl* instance : pattern->specializations())
        if (instance->getTemplateSpecializationKind() == TSK_ExplicitInstantiationDefinition)
          collect(instance);
    if (!declaration || declaration->isTemplated())
      continue;
    if (const auto* function = dyn_cast<FunctionDecl>(declaration)) {
      collect(function);
    } else if (const auto* variable = dyn_cast<VarDecl>(declaration)) {
      if (variable == definitionOfVariable(variable) &&
          !isTemplateInstantiation(variable->getTemplateSpecializationKind()))
        globalVariables.push_back(variable);
    } else if (const auto* record = dyn_cast<CXXRecordDecl>(declaration)) {
      if (record->isThisDeclarationADefinition() && !record->isLambda() &&
          record->getTemplateSpecializationKind() != TSK_ImplicitInstantiation &&
          record->getTemplateSpecializationKind() != TSK_ExplicitInstantiationDeclaration) {
        classes.push_back(record);
        collect(record);
      }
    } else if (isa<NamespaceDecl, LinkageSpecDecl>(declaration)) {
      // Clang declares that namespace by itself, with the allocation functions.
      addsToStd |= cast<DeclContext>(declaration)->isStdNamespace() && !declaration->isImplicit() &&
                   declaration->getLocation().isValid();
      collect(cast<DeclContext>(declaration));
    }
  }
}

void Module::collect(const FunctionDecl* function) {
  if (!function->doesThisDeclarationHaveABody())
    return;
  if (std::optional<HeapForm> form = heapFormOf(function))
    heapReplacements[*form] = function;
  else if (function->hasAttr<ConstructorAttr>() || function->hasAttr<DestructorAttr>())
    startupStopReason = {"a function with the constructor or destructor attribute",
                         locationOf(function->getLocation())};
  // A compiler need not emit an inline function that nothing uses.
  else if (GVALinkage linkage = context.GetGVALinkageForFunction(function);
           (linkage == GVA_StrongExternal ||
            (linkage == GVA_StrongODR && !function->isDefaulted())) &&
           !function->isImmediateFunction())
    entryFunctions.push_back(function);
}

std::string Module::mangle(GlobalDecl declaration) const {
  const auto* named = cast<NamedDecl>(declaration.getDecl());
  if (!mangler->shouldMangleDeclName(named))
    return named->getNameAsString();
  std::string symbol;
  llvm::raw_string_ostream stream(symbol);
  mangler->mangleName(declaration, stream);
  return llvm::StringRef(symbol).ltrim('\1').str();
}

std::vector<Type> Module::parametersOf(GlobalDecl declaration) const {
  const auto* function = cast<FunctionDecl>(declaration.getDecl());
  const auto* method = dyn_cast<CXXMethodDecl>(function);
  std::vector<Type> types;
  for (bool hidden :
       {isComposite(function->getReturnType()), method && method->isImplicitObjectMemberFunction(),
        abi->takesVtt(declaration)})
    if (hidden)
      types.push_back(Type::Ptr);
  for (const ParmVarDecl* parameter : function->parameters())
    types.push_back(isComposite(parameter->getType()) ? Type::Ptr
                                                      : scalarType(parameter->getType()));
  if (traits.hasOneVirtualDestructor && isa<CXXDestructorDecl>(function) &&
      declaration.getDtorType() == Dtor_Deleting)
    types.push_back(Type::Bool);
  // The no-op coroutine of libstdc++ is given its state, like any other, and does not declare it.
  if (isInLibrary(function) && libraryName(function) == "__dummy_resume_destroy")
    types.push_back(Type::Ptr);
  return types;
}

std::optional<Type> Module::resultOf(QualType returned) const {
  if (returned->isVoidType() || isComposite(returned))
    return std::nullopt;
  return scalarType(returned);
}

bool Module::mayThrow(const FunctionDecl* function) const {
  return hasExceptions() && !function->hasAttr<NoThrowAttr>() &&
         !prototypeOf(function)->isNothrow();
}

// Where the library breaks a `throw()` of its own, nothing depends on the handler.
bool Module::isCheckedDynamically(const FunctionDecl* function) const {
  ExceptionSpecificationType kind = prototypeOf(function)->getExceptionSpecType();
  return kind == EST_Dynamic || (kind == EST_DynamicNone && !context.getLangOpts().CPlusPlus17 &&
                                 traits.enforcesDynamicSpecifications && !isInLibrary(function) &&
                                 !function->isImplicit());
}

FunctionId Module::declare(std::string symbol, Provider provider,
                           const std::vector<Type>& parameters, std::optional<Type> result) {
  // Local entities of two functions can mangle alike.
  if (functionsBySymbol.contains(symbol) || globalsBySymbol.contains(symbol))
    symbol += fmt::format(".{}", program.functions.size());
  core::Function function{symbol, provider, static_cast<uint32_t>(parameters.size()), result};
  for (Type type : parameters)
    function.registers.add(type);
  return functionsBySymbol[symbol] = program.functions.add(std::move(function));
}

FunctionId Module::function(GlobalDecl declaration) {
  const auto* named = cast<FunctionDecl>(declaration.getDecl());
  declaration = abi->variantFor(declaration);
  // In C the first declaration may have no prototype.
  if (isC())
    declaration = named =
        named->getDefinition() ? named->getDefinition() : named->getMostRecentDecl();
  int variant = 0;
  if (isa<CXXConstructorDecl>(named))
    variant = declaration.getCtorType();
  else if (isa<CXXDestructorDecl>(named))
    variant = declaration.getDtorType();
  Declaration key{named->getCanonicalDecl(), variant};
  if (auto known = functionsByDeclaration.find(key); known != functionsByDeclaration.end())
    return known->second;

  bool isMain = named->isMain();
  FunctionId id = declare(mangle(declaration), Provider::Case,
                          isMain ? std::vector<Type>{} : parametersOf(declaration),
                          resultOf(named->getReturnType()));
  functionsByDeclaration[key] = id;
  pending.emplace_back([this, id, declaration] { define(id, declaration); });
  return id;
}

void Module::define(FunctionId id, GlobalDecl declaration) {
  const auto* named = cast<FunctionDecl>(declaration.getDecl());
  bool isExternTemplate =
      named->getTemplateSpecializationKind() == TSK_ExplicitInstantiationDeclaration;
  const FunctionDecl* definition = modelOf(named) ? nullptr : definitionOf(named);
  if (!definition && isLibraryFunction(named)) {
    program.functions[id].provider = Provider::Library;
    return defineLibraryFunction(id, named);
  }
  if (!definition && traits.makesCompleteDestructors && isa<CXXDestructorDecl>(named) &&
      declaration.getDtorType() == Dtor_Complete)
    definition = named;
  if (!definition)
    return defineStub(id, declaration);
  if (definition->isTemplateInstantiation() && isInLibrary(definition))
    libraryInstances.push_back(definition);
  if (isExternTemplate || (isInLibrary(definition) && !definition->isInlined() &&
                           !definition->isTemplateInstantiation()))
    program.functions[id].provider = Provider::Library;
  // Another file must define it too, so the compiler need not.
  else if (context.GetGVALinkageForFunction(definition) == GVA_AvailableExternally &&
           !isInLibrary(definition) && !definition->isTemplateInstantiation())
    return defineLater(id, [this, id](FunctionTranslator&) {
      program.functions[id].provider = Provider::Nobody;
      unsupported("an inline function with no external definition");
    });
  defineLater(id, [declaration = declaration.getWithDecl(definition)](
                      FunctionTranslator& translator) { translator.translate(declaration); });
}

FunctionId Module::synthesize(const std::string& symbol, const std::vector<Type>& parameters,
                              std::optional<Type> result,
                              std::function<void(FunctionTranslator&)> body) {
  if (auto known = functionsBySymbol.find(symbol); known != functionsBySymbol.end())
    return known->second;
  FunctionId id = declare(symbol, Provider::Nobody, parameters, result);
  defineLater(id, std::move(body));
  return id;
}

void Module::defineLater(FunctionId id, std::function<void(FunctionTranslator&)> body) {
  pending.emplace_back([this, id, body = std::move(body)] {
    // Translating adds functions, so this one is built outside the table.
    core::Function function = program.functions[id];
    FunctionTranslator translator(*this, function);
    try {
      body(translator);
      core::pruneOrder(function);
      program.functions[id] = std::move(function);
    } catch (const Unsupported& failure) {
      core::Location location = failure.location.line != 0 ? failure.location : translator.failedAt;
      program.functions[id].body = {
          {core::Stop{core::Stop::Kind::Unsupported, failure.what}, location}};
    }
  });
}

void Module::finishPending() {
  for (; !pending.empty(); pending.pop_front())
    pending.front()();
}

} // namespace unwindle::frontend
