// Variables with static or thread storage, and the order in which they start.

#include "oracle/frontend/function.h"

namespace unwindle::frontend {

using core::GlobalId;
using core::Provider;

namespace {

constexpr unsigned callsFollowed = 3;

bool isUnordered(const VarDecl* variable) {
  return isTemplateInstantiation(variable->getTemplateSpecializationKind());
}

bool isVacuous(const Expr* initializer) {
  const auto* construction = dyn_cast<CXXConstructExpr>(initializer);
  return construction && construction->getNumArgs() == 0 &&
         construction->getConstructor()->isTrivial();
}

bool isThreadLocal(const VarDecl* variable) { return variable->getTLSKind() != VarDecl::TLS_None; }

} // namespace

GlobalId Module::addGlobal(std::string symbol, uint32_t size, bool isPrivate) {
  // With a dot, a private name can be none of the case's.
  if (isPrivate || globalsBySymbol.contains(symbol) || functionsBySymbol.contains(symbol))
    symbol += fmt::format(".{}", program.globals.size());
  return globalsBySymbol[symbol] = program.globals.add({symbol, symbol, Provider::Nobody, size, 8});
}

GlobalId Module::privateGlobal(const void* key, llvm::StringRef purpose, uint32_t size) {
  auto [found, isNew] = globalsByKey.try_emplace({key, purpose.str()});
  if (isNew)
    found->second = addGlobal(purpose.str(), size, /*isPrivate=*/true);
  return found->second;
}

GlobalId Module::stringLiteral(const StringLiteral* literal) {
  GlobalId id = privateGlobal(literal, "string", sizeOf(literal->getType()));
  core::Global& global = program.globals[id];
  global.readOnly = true;
  global.bytes = literal->getBytes().take_front(global.size);
  return id;
}

GlobalId Module::variable(const VarDecl* declaration) {
  if (const auto* model = dyn_cast_or_null<VarDecl>(modelOf(declaration)))
    declaration = model;
  std::pair<const void*, std::string> key{declaration->getCanonicalDecl(), "variable"};
  if (auto known = globalsByKey.find(key); known != globalsByKey.end())
    return known->second;

  const VarDecl* definition = definitionOfVariable(declaration);
  const VarDecl* latest = definition ? definition : declaration->getMostRecentDecl();
  if (latest->hasAttr<AliasAttr>() || latest->hasAttr<WeakRefAttr>() ||
      latest->hasAttr<InitPriorityAttr>())
    unsupported("a variable with the alias, weakref or init_priority attribute");
  uint32_t alignment = supported(context.getDeclAlign(latest).getQuantity());
  GlobalId id =
      addGlobal(mangle(latest), sizeOf(latest->getType()->isReferenceType() ? context.VoidPtrTy
                                                                            : latest->getType()));
  core::Global& global = program.globals[id];
  global.name = latest->getQualifiedNameAsString();
  global.alignment = alignment;
  global.provider = Provider::Case;
  globalsByKey[key] = id;
  try {
    defineVariable(id, latest);
  } catch (const Unsupported&) {
    globalsByKey.erase(key);
    program.globals[id].provider = Provider::Nobody;
    throw;
  }
  return id;
}

void Module::defineVariable(GlobalId id, const VarDecl* declaration) {
  QualType type = declaration->getType();
  if (!definitionOfVariable(declaration) && !declaration->getAnyInitializer()) {
    if (isInLibrary(declaration)) {
      program.globals[id].provider = Provider::Library;
      return;
    }
    if (isThreadLocal(declaration) || !declaration->isExternallyVisible())
      unsupported(fmt::format("the undefined variable '{}'", declaration->getNameAsString()));
    return defineUndefinedVariable(id, type);
  }
  program.needsFreshProcess |= isThreadLocal(declaration);
  if (const APValue* value = constantValueOf(declaration)) {
    Image image;
    write(image, 0, type, *value);
    setContents(id, std::move(image));
    if (!definitionOfVariable(declaration) && !isInLibrary(declaration))
      program.globals[id].provider = Provider::Environment;
    program.globals[id].readOnly = !type->isReferenceType() && !classToDestroy(type) &&
                                   type.isConstantStorage(context, true, false);
  } else if (isInLibrary(declaration) && !declaration->isStaticLocal() &&
             needsRuntimeStart(declaration)) {
    unsupported(fmt::format("the library variable '{}'", declaration->getQualifiedNameAsString()));
  }
  if (!isClosed() && definitionOfVariable(declaration) && !isThreadLocal(declaration) &&
      !declaration->isStaticLocal() && !type->isReferenceType() && !type.isConstant(context) &&
      context.GetGVALinkageForVariable(declaration) == GVA_StrongExternal) {
    core::ShapeId shape = shapeOf(type);
    program.globals[id].shape = shape;
  }
}

bool Module::needsRuntimeStart(const VarDecl* variable) const {
  const Expr* initializer = variable->getAnyInitializer();
  return classToDestroy(variable->getType()) || isa<DecompositionDecl>(variable) ||
         (initializer && !isVacuous(initializer) && !constantValueOf(variable));
}

void Module::addInstantiatedVariable(const VarDecl* variable) {
  if (!isInLibrary(variable) && variable->isThisDeclarationADefinition() == VarDecl::Definition)
    instantiatedVariables.insert(variable);
}

// [basic.start.static]: an initialiser with no effects may run at compile time, and GCC runs part
// of a list so. What such a variable holds until its turn is not fixed.
bool Module::mayStartStatically(const VarDecl* variable) const {
  const Expr* initializer = variable->getAnyInitializer();
  return initializer && !isThreadLocal(variable) && !isVacuous(initializer) &&
         !constantValueOf(variable) && !variable->getType()->isReferenceType() &&
         !isSureToAct(initializer, callsFollowed);
}

/// Whether it is a call that prints or leaves the case, before any branch.
bool Module::isSureToAct(const Expr* expression, unsigned depth) const {
  const Expr* bare = expression->IgnoreImplicit()->IgnoreParenCasts()->IgnoreImplicit();
  const auto* construction = dyn_cast<CXXConstructExpr>(bare);
  const auto* call = dyn_cast<CallExpr>(bare);
  const FunctionDecl* callee = construction ? construction->getConstructor()
                               : call       ? call->getDirectCallee()
                                            : nullptr;
  if (!callee || callee->isDefaulted() || depth == 0)
    return false;
  if (isLibraryFunction(callee))
    return llvm::is_contained<std::string_view>({"printf", "puts", "putchar"}, libraryName(callee));
  const auto* body = dyn_cast_or_null<CompoundStmt>(callee->getBody());
  if (!body)
    return !callee->isDefined();
  for (const Stmt* statement : body->body()) {
    const auto* step = dyn_cast<Expr>(statement);
    if (step ? isSureToAct(step, depth - 1) : !isa<DeclStmt>(statement))
      return step != nullptr;
  }
  return false;
}

core::FunctionId Module::starter(const VarDecl* variable) {
  return synthesize(fmt::format("start.{}", mangle(variable)), {}, {},
                    [this, variable](FunctionTranslator& translator) {
                      core::Builder& out = translator.out;
                      GlobalId started = privateGlobal(variable, "started", 1);
                      out.branch(out.load(Type::Bool, started), [&] { translator.finish({}); });
                      out.store(Type::Bool, started, constant(1));
                      if (mayStartStatically(variable)) {
                        Operand object = this->variable(variable);
                        out.perform(core::Primitive::ForgetBytes,
                                    {object, constant(sizeOf(variable->getType()))});
                        translator.zero(object, sizeOf(variable->getType()));
                      }
                      translator.startVariable(variable);
                    });
}

// [basic.start.dynamic]: variables start in the order of their definitions, but an inline one may
// start earlier, and one from a template at any time.
void Module::startInOrder(FunctionTranslator& translator, bool threadLocals) {
  core::Builder& out = translator.out;
  std::vector<core::Block> chains(2);
  for (const VarDecl* variable :
       llvm::concat<const VarDecl* const>(globalVariables, instantiatedVariables)) {
    if (isThreadLocal(variable) != threadLocals || !needsRuntimeStart(variable))
      continue;
    if (mayStartStatically(variable))
      out.perform(core::Primitive::UnspecifyBytes,
                  {this->variable(variable), constant(sizeOf(variable->getType()))});
    core::Block start = out.block([&] { out.call({}, starter(variable), {}); });
    llvm::append_range(isUnordered(variable) ? chains.emplace_back() : chains[0], start);
    if (variable->isInline() && !isUnordered(variable))
      llvm::append_range(chains[1], start);
  }
  out.unordered(true, std::move(chains));
}

void Module::addStartup() {
  auto starts = [&](const VarDecl* variable) {
    return !isThreadLocal(variable) && needsRuntimeStart(variable);
  };
  if (!startupStopReason && llvm::none_of(globalVariables, starts) &&
      llvm::none_of(instantiatedVariables, starts))
    return;
  program.needsFreshProcess = true;
  program.startup = synthesize("program.start", {}, {}, [this](FunctionTranslator& translator) {
    if (startupStopReason)
      throw Unsupported(*startupStopReason);
    startInOrder(translator, false);
  });
}

core::FunctionId Module::threadStart() {
  return synthesize("thread.start", {}, {}, [this](FunctionTranslator& translator) {
    core::Builder& out = translator.out;
    GlobalId started = privateGlobal(nullptr, "thread-started", 1);
    out.branch(
        out.load(Type::Bool, started), [] {},
        [&] {
          out.store(Type::Bool, started, constant(1));
          out.add(core::Rely{Rule::ThreadLocalStart});
          out.wall([&] { startInOrder(translator, true); });
        });
  });
}

} // namespace unwindle::frontend
