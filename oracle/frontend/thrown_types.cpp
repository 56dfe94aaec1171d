// [except.handle]: which handler takes which type, and what the environment may throw.

#include "oracle/frontend/module.h"

namespace unwindle::frontend {

using core::Provider;
using core::TypeId;

namespace {

/// The size of what comes before the base in a derived class that the environment invents. A
/// handler that forgets to adjust its pointer then reads the wrong bytes.
uint32_t paddingBefore(const core::Shape& base) { return std::max(16U, base.alignment); }

} // namespace

TypeId Module::thrownType(QualType type) {
  type = type.getCanonicalType().getUnqualifiedType();
  for (TypeId id : exceptionTypes.ids())
    if (exceptionTypes[id] == type)
      return id;
  if (type->isMemberPointerType())
    unsupported("a pointer to a member as an exception");
  // The runtimes align an exception no further.
  if (isComplete(type) && alignmentOf(type) > 16)
    unsupported("an exception that is aligned to more than 16 bytes");
  abi->requireThrowable(type);
  core::ExceptionType thrown{.name = nameOf(type),
                             .typeInfo = typeInfo(type),
                             .shape = shapeOf(type, View::Supplied),
                             .isPointer = type->isPointerType() || type->isNullPtrType()};
  if (isExternallyVisible(type->getLinkage()))
    thrown.mangledName = abi->nameOf(type);
  if (llvm::any_of(program.types, [&](const auto& other) { return other.name == thrown.name; }))
    thrown.name += fmt::format(".{}", program.types.size());
  exceptionTypes.add(type);
  return program.types.add(std::move(thrown));
}

TypeId Module::handlerType(QualType type) {
  TypeId id = thrownType(type);
  if (!llvm::is_contained(handlerTypes, id))
    handlerTypes.push_back(id);
  return id;
}

TypeId Module::typeOutside(llvm::ArrayRef<QualType> allowed) {
  std::vector<TypeId> inside;
  std::vector<std::string> names;
  for (QualType type : allowed)
    names.push_back(
        program.types[inside.emplace_back(handlerType(type.getNonReferenceType()))].name);
  auto [found, isNew] = complements.try_emplace(inside);
  if (isNew) {
    std::string name = fmt::format("outside throw({})", fmt::join(names, ", "));
    exceptionTypes.add({});
    found->second =
        program.types.add({name, "", addGlobal(name, 1), program.shapes.add({name, 1})});
  }
  return found->second;
}

// In Microsoft's ABI it is the thrower who offers the constructor. An inline one may not exist.
void Module::noteCatchCopy(QualType type, const CXXConstructorDecl* constructor) {
  TypeId id = handlerType(type);
  const FunctionDecl* definition = definitionOf(constructor);
  if (constructor->getNumParams() != 1 || constructor->getParent()->getNumVBases() != 0 ||
      (definition && context.GetGVALinkageForFunction(definition) != GVA_StrongExternal)) {
    uncopyableTypes.push_back(id);
    return;
  }
  core::FunctionId copy = function({constructor, Ctor_Complete});
  program.types[id].copy = copy;
}

void Module::noteStructured(std::optional<uint32_t> code) {
  if (!testedCodes)
    testedCodes.emplace();
  if (code && !core::isReservedCode(*code))
    testedCodes->insert(*code);
}

// Each code that the case tests for, after one that it does not.
void Module::addStructuredTypes() {
  if (!testedCodes)
    return;
  std::vector<uint32_t> codes{0xe0000001};
  while (testedCodes->contains(codes[0]))
    ++codes[0];
  llvm::append_range(codes, *testedCodes);
  core::GlobalId information = addGlobal("structured", 1, /*isPrivate=*/true);
  core::ShapeId shape = program.shapes.add({"structured exception", 1});
  for (uint32_t code : codes)
    program.types.add({.name = fmt::format("{:#x}", code),
                       .typeInfo = information,
                       .shape = shape,
                       .environmentThrows = true,
                       .code = code});
}

TypeId Module::inventType(const std::string& name, std::optional<TypeId> base) {
  std::string identifier = fmt::format("__unwindle_thrown_{}", program.types.size());
  std::string mangled = abi->nameOfClass(identifier);
  core::GlobalId information = addTypeInfo(mangled, Provider::Environment);
  core::Shape shape{name, 1, 1, false, {}};
  if (base) {
    const core::Shape& inherited = program.shapes[program.types[*base].shape];
    uint32_t offset = paddingBefore(inherited);
    shape = {name, offset + inherited.size, inherited.alignment, false, inherited.cells};
    for (core::Cell& cell : shape.cells)
      cell.offset += offset;
    describeClass(information, {{program.types[*base].typeInfo, (int64_t{offset} * 256) | 2}});
  } else {
    describeClass(information, {});
  }
  TypeId id = exceptionTypes.add({});
  program.types.add(
      {name, mangled, information, program.shapes.add(std::move(shape)), false, true});
  if (base)
    inventedBases[id] = *base;
  return id;
}

// Each type that a handler names, the case's classes derived from it, and one more derived class.
void Module::addEnvironmentTypes() {
  auto offer = [&](QualType type) {
    const CXXRecordDecl* record = type->getAsCXXRecordDecl();
    try {
      TypeId id = thrownType(type);
      const auto& cells = program.shapes[program.types[id].shape].cells;
      // Other library exceptions hold pointers that their members follow.
      bool hasInvariants =
          record && isInLibrary(record) &&
          llvm::any_of(cells, [](const auto& cell) { return cell.fill != core::Fill::Table; });
      if (hasInvariants ||
          (traits.matchesTypesByName
               ? program.types[id].mangledName.empty()
               : program.globals[program.types[id].typeInfo].provider == Provider::Nobody))
        return false;
      if (type->isPointerType() && !program.types[id].environmentThrows) {
        core::ShapeId shape = shapeOfValidPointer("thrown." + program.types[id].mangledName,
                                                  "thrown " + program.types[id].name, type);
        program.types[id].shape = shape;
      }
      program.types[id].environmentThrows = !record || !record->isAbstract();
      return true;
    } catch (const Unsupported&) {
      return false;
    }
  };
  // What a thrown class needs may hold more handlers.
  size_t done = 0;
  while (done < handlerTypes.size()) {
    TypeId handler = handlerTypes[done++];
    QualType type = exceptionTypes[handler];
    const CXXRecordDecl* record = type->getAsCXXRecordDecl();
    if (offer(type) && record && !record->isUnion() && !record->isEffectivelyFinal())
      inventType("class derived from " + program.types[handler].name, handler);
    for (const CXXRecordDecl* derived : classes)
      if (record && derived->isDerivedFrom(record))
        offer(typeOf(derived));
    finishPending();
  }
}

std::optional<core::Match> Module::match(QualType thrown, QualType handler) const {
  if (thrown == handler || (thrown->isNullPtrType() && handler->isPointerType()))
    return core::Match{};
  bool isPointer = thrown->isPointerType() && handler->isPointerType();
  if (isPointer) {
    if (convertsByQualification(thrown, handler))
      return core::Match{};
    thrown = thrown->getPointeeType();
    handler = handler->getPointeeType();
    if (!handler.isAtLeastAsQualifiedAs(thrown, context))
      return std::nullopt;
    if (handler->isVoidType() && !thrown->isFunctionType())
      return core::Match{};
  }
  const CXXRecordDecl* derived = thrown->getAsCXXRecordDecl();
  const CXXRecordDecl* base = handler->getAsCXXRecordDecl();
  CXXBasePaths paths;
  if (!derived || !base || !derived->hasDefinition() || !derived->isDerivedFrom(base, paths) ||
      paths.isAmbiguous(context.getCanonicalTagType(base)))
    return std::nullopt;
  auto path =
      llvm::find_if(paths, [](const CXXBasePath& each) { return each.Access == AS_public; });
  if (path == paths.end())
    return std::nullopt;

  core::Match found{};
  for (const CXXBasePathElement& step : *path) {
    const CXXRecordDecl* next = classOf(*step.Base);
    if (!step.Base->isVirtual())
      found.offset += offsetOfBase(step.Class, next, false);
    else if (isPointer)
      found = {.virtualOffset = abi->virtualBaseOffset(derived, next)};
    else
      found.offset = offsetOfBase(derived, next, true);
  }
  return found;
}

void Module::matchHandlers() {
  for (TypeId id : program.types.ids()) {
    auto invented = inventedBases.find(id);
    bool isDerived = invented != inventedBases.end();
    QualType thrown = exceptionTypes[isDerived ? invented->second : id];
    for (TypeId handler : thrown.isNull() ? std::vector<TypeId>{} : handlerTypes)
      if (std::optional<core::Match> found = match(thrown, exceptionTypes[handler])) {
        found->handler = handler;
        if (isDerived)
          found->offset += paddingBefore(program.shapes[program.types[invented->second].shape]);
        program.types[id].matches.push_back(*found);
        program.types[id].environmentThrows &= !llvm::is_contained(uncopyableTypes, handler);
      }
    std::vector<core::Match>& matches = program.types[id].matches;
    for (const auto& [inside, outside] : complements)
      if (llvm::none_of(matches, [&](const core::Match& each) {
            return llvm::is_contained(inside, each.handler);
          }))
        matches.push_back({outside});
  }
}

} // namespace unwindle::frontend
