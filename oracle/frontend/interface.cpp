// Entries, undefined functions and undefined variables: where a case meets its environment.

#include "oracle/frontend/facts.h"
#include "oracle/frontend/function.h"

namespace unwindle::frontend {

using core::Parameter;
using core::ParameterKind;
using core::Provider;
using core::Signature;

namespace {

GlobalDecl variantOf(const FunctionDecl* function, bool asBase) {
  if (const auto* constructor = dyn_cast<CXXConstructorDecl>(function))
    return {constructor, asBase ? Ctor_Base : Ctor_Complete};
  if (const auto* destructor = dyn_cast<CXXDestructorDecl>(function))
    return {destructor, asBase ? Dtor_Base : Dtor_Complete};
  return function;
}

// A pointer from the environment leads to so many objects, unless they are large.
constexpr uint32_t suppliedElements = 4;
constexpr uint32_t elementSizeLimit = 1024;

bool isBaseVariant(GlobalDecl declaration) {
  const auto* function = cast<FunctionDecl>(declaration.getDecl());
  return isa<CXXConstructorDecl, CXXDestructorDecl>(function) &&
         declaration == variantOf(function, true);
}

/// Numbers, or a struct of them as C has it.
bool isPlainData(QualType type, const core::Shape& shape) {
  const CXXRecordDecl* record = type->getAsCXXRecordDecl();
  const auto* members = type->getAs<RecordType>();
  bool isOpen = (!record || (record->isAggregate() && record->isTrivial())) &&
                (!members || !members->hasConstFields());
  return isOpen && !shape.cells.empty() && llvm::all_of(shape.cells, [](const core::Cell& cell) {
           return cell.fill == core::Fill::Decided;
         });
}

/// WebAssembly drops an empty class, and passes one with a single scalar as that scalar.
bool tellsHowItTravels(QualType type, const core::Shape& shape) {
  const CXXRecordDecl* record = type->getAsCXXRecordDecl();
  if (shape.cells.empty())
    return !record || record->isEmpty();
  return shape.size > 8 || llvm::none_of(shape.cells, [](const core::Cell& cell) {
           return cell.type == Type::U8 && cell.fill == core::Fill::Untouched;
         });
}

/// A compiler may merge or drop calls with these promises, or the environment cannot keep them.
void requirePlainFunction(const FunctionDecl* function) {
  for (const Attr* attribute : function->getMostRecentDecl()->attrs())
    if (isa<PureAttr, ConstAttr, ReturnsTwiceAttr, WeakAttr, WeakRefAttr, AliasAttr, IFuncAttr,
            RestrictAttr, AllocSizeAttr, AllocAlignAttr, AssumeAlignedAttr>(attribute) &&
        !attribute->isImplicit())
      unsupported(fmt::format("the function '{}', with the attribute {},",
                              function->getNameAsString(), attribute->getSpelling()));
  if (function->getType()->castAs<FunctionType>()->getCallConv() != CC_C)
    unsupported(fmt::format("the calling convention of '{}'", function->getNameAsString()));
}

} // namespace

Parameter Module::parameterFor(QualType type, Direction direction) {
  bool isSupplied = direction == Direction::FromEnvironment;
  if (type->isVoidType())
    return {};
  if (type->isMemberPointerType() || type->isNullPtrType())
    unsupported(fmt::format("the type '{}' at the border with the environment", nameOf(type)));
  if (isComposite(type)) {
    if (!isComplete(type))
      unsupported(fmt::format("the incomplete type '{}'", nameOf(type)));
    if (std::optional<Assumed> passing = passingOf(*this, type))
      assumed.push_back(std::move(*passing));
    core::ShapeId shape = shapeOf(type);
    if (isWasm() && isMovable(type) && !tellsHowItTravels(type, program.shapes[shape]))
      unsupported("passing a small class of bit-fields or empty members, on WebAssembly,");
    return {.kind = ParameterKind::Object, .shape = shape};
  }
  if (!type->isPointerType() && !type->isReferenceType())
    return {ParameterKind::Scalar, scalarType(type), validBitsOf(type)};

  QualType pointee = type->getPointeeType();
  bool isPointer = type->isPointerType();
  Parameter param{.kind = isPointer ? ParameterKind::Pointer : ParameterKind::Reference,
                  .nullable = isPointer && isSupplied};
  if (isSupplied && pointee->isFunctionType())
    param.function = inventFunction("callback " + nameOf(pointee), "callback", pointee);
  else if (isPointer && pointee->isCharType() && pointee.isConstQualified())
    param.kind = ParameterKind::Text;
  else if (!pointee->isVoidType() && isComplete(pointee))
    param.shape = shapeOf(pointee, isSupplied ? View::Supplied : View::AsBase);
  if (isSupplied && isPointer && param.shape && sizeOf(pointee) <= elementSizeLimit)
    param.elements = suppliedElements;
  param.writable = !isSupplied && param.shape && !pointee.isConstQualified() &&
                   isPlainData(pointee, program.shapes[*param.shape]);
  return param;
}

Signature Module::signatureOf(const FunctionProtoType* prototype, Direction ofArguments) {
  Signature signature;
  for (QualType parameter : prototype->getParamTypes())
    signature.parameters.push_back(parameterFor(parameter, ofArguments));
  bool isCalledByCase = ofArguments == Direction::ToEnvironment;
  signature.result =
      parameterFor(prototype->getReturnType(),
                   isCalledByCase ? Direction::FromEnvironment : Direction::ToEnvironment);
  const CXXRecordDecl* returned = prototype->getReturnType()->getAsCXXRecordDecl();
  signature.result.inMemory = returned && abi->isReturnedInMemory(returned);
  return signature;
}

Signature Module::signatureOf(GlobalDecl declaration, Direction ofArguments) {
  const auto* function = cast<FunctionDecl>(declaration.getDecl());
  Signature signature = signatureOf(prototypeOf(function), ofArguments);
  std::vector<Parameter>& params = signature.parameters;
  const FunctionDecl* latest = function->getMostRecentDecl();
  signature.result.nullable &= !latest->hasAttr<ReturnsNonNullAttr>();
  for (auto [index, param] : llvm::enumerate(params)) {
    param.nullable &= !forbidsNull(function, index);
    if (QualType array = promisedArrayOf(function, index);
        ofArguments == Direction::FromEnvironment && !array.isNull())
      param = {.kind = ParameterKind::Pointer, .shape = shapeOf(array)};
  }

  const auto* method = dyn_cast<CXXMethodDecl>(function);
  if (!method || !method->isImplicitObjectMemberFunction())
    return signature;
  if (abi->takesVtt(declaration))
    params.insert(params.begin(), {ParameterKind::Hidden});
  bool isSupplied = ofArguments == Direction::FromEnvironment;
  bool isStructor = isa<CXXConstructorDecl, CXXDestructorDecl>(method);
  View view = isSupplied ? View::Supplied : View::AsBase;
  if (isStructor &&
      (isSupplied || !isBaseVariant(declaration) ||
       (method->getParent()->getNumVBases() == 0 && !method->getParent()->isAbstract())))
    view = View::Complete;
  Parameter object{.kind = ParameterKind::Reference,
                   .shape = shapeOf(typeOf(method->getParent()), view)};
  if (isStructor)
    object.kind = isa<CXXConstructorDecl>(method) ? ParameterKind::Built : ParameterKind::Ended;
  abi->describeMethod(declaration, isSupplied, object, signature.result);
  params.insert(params.begin(), object);
  return signature;
}

core::CalleeId Module::callee(const void* identity, std::string name, const std::string& detail) {
  auto [found, isNew] = callees.try_emplace({identity, name + detail});
  if (isNew) {
    std::string key = name + detail;
    if (llvm::any_of(program.callees, [&](const core::Callee& other) { return other.key == key; }))
      key += fmt::format(".{}", program.callees.size());
    found->second = program.callees.add({std::move(name), key});
  }
  return found->second;
}

core::Stub Module::stubFor(GlobalDecl declaration) {
  const auto* function = cast<FunctionDecl>(declaration.getDecl())->getMostRecentDecl();
  requirePlainFunction(function);
  // No compiler relies on such a list, so the environment throws these among the rest.
  for (QualType listed : prototypeOf(function)->exceptions())
    handlerType(listed.getNonReferenceType());
  Signature signature = signatureOf(declaration, Direction::ToEnvironment);
  OverloadedOperatorKind kind = function->getOverloadedOperator();
  if (kind == OO_New || kind == OO_Array_New)
    signature.result = {.kind = ParameterKind::Storage,
                        .nullable =
                            signature.result.nullable && prototypeOf(function)->isNothrow()};
  else if (kind == OO_Delete || kind == OO_Array_Delete)
    signature.parameters[0] = {ParameterKind::Freed};

  std::string name = nameOf(function);
  if (isa<CXXConstructorDecl, CXXDestructorDecl>(function))
    name = (isa<CXXDestructorDecl>(function) ? "~" : "") +
           nameOf(typeOf(cast<CXXMethodDecl>(function)->getParent()));
  std::vector<std::string> types;
  for (const ParmVarDecl* parameter : function->parameters())
    types.push_back(nameOf(parameter->getType()));
  // A key must not depend on what else the file uses, or a path would change as a case shrinks.
  auto overloads = function->getDeclContext()->getRedeclContext()->lookup(function->getDeclName());
  bool isOverloaded =
      llvm::count_if(overloads, [](const Decl* each) { return !each->isImplicit(); }) > 1;
  // /EHsc promises only that C functions throw no C++ exception.
  const auto* promise = function->getAttr<NoThrowAttr>();
  bool mayRaise = traits.hasStructuredExceptions && !prototypeOf(function)->isNothrow() &&
                  (!promise || promise->isImplicit());
  // Only the complete variant builds or destroys the virtual bases.
  uint32_t variant = 0;
  if (isa<CXXConstructorDecl, CXXDestructorDecl>(function) && !traits.makesCompleteDestructors &&
      cast<CXXMethodDecl>(function)->getParent()->getNumVBases() != 0)
    variant = isBaseVariant(declaration) ? 2 : 1;
  return {callee(function->getCanonicalDecl(), name,
                 isOverloaded ? fmt::format("({})", fmt::join(types, ", ")) : ""),
          std::move(signature),
          mayThrow(function),
          !function->isNoReturn(),
          mayRaise,
          variant};
}

void Module::defineStub(core::FunctionId id, GlobalDecl declaration) {
  const auto* named = cast<FunctionDecl>(declaration.getDecl());
  const auto* destructor = dyn_cast<CXXDestructorDecl>(named);
  try {
    if (!named->isExternallyVisible())
      unsupported(fmt::format("the undefined internal function '{}'", named->getNameAsString()));
    if (destructor && declaration.getDtorType() == Dtor_Deleting) {
      if (!heapFormOf(deallocatorOf(destructor)) || replacesHeap())
        unsupported("an undefined virtual destructor with the case's own operator delete");
      if (traits.hasOneVirtualDestructor && destructor->getParent()->getNumVBases() != 0)
        unsupported("deleting an object with virtual bases through an undefined destructor, in "
                    "Microsoft's ABI,");
      return defineDeletingStub(id, function(variantOf(named, false)));
    }
    core::Stub stub = stubFor(declaration);
    program.functions[id].provider = Provider::Environment;
    program.functions[id].stub = std::move(stub);
    if (program.functions[id].symbol != mangle(declaration) || traits.makesCompleteDestructors)
      return;
    addOlderName(id, declaration);
    // Without virtual bases the variants do the same, and a compiler may call either.
    for (bool asBase : {false, true})
      function(variantOf(named, asBase));
  } catch (const Unsupported& failure) {
    program.functions[id].provider = Provider::Nobody;
    defineLater(id, [failure](FunctionTranslator&) { throw Unsupported(failure); });
  }
}

void Module::defineDeletingStub(core::FunctionId id, core::FunctionId complete) {
  program.functions[id].provider = Provider::Environment;
  program.functions[id].forwarder = {.target = complete, .deletes = true};
  defineLater(id, [complete](FunctionTranslator& translator) {
    core::Builder& out = translator.out;
    Operand object = translator.parameters()[0];
    out.scope([&](ScopeId scope) {
      // The runtime's stub frees the object first, so every exception finds it freed.
      out.cleanup(translator.module.traits.hasFunclets ? RunsOn::Always : RunsOn::All, scope,
                  Rule::DeleteStorage, "the storage of the deleted object", [&] {
                    out.branch(translator.isAskedToFree(), [&] {
                      out.perform(core::Primitive::Free,
                                  {object, constant(core::indexOf(core::Origin::New))});
                    });
                  });
      out.call({}, complete, {object});
    });
  });
}

// Since release 18 Clang mangles some templates differently from GCC and from its older self.
void Module::addOlderName(core::FunctionId id, GlobalDecl declaration) {
  auto& language = const_cast<LangOptions&>(context.getLangOpts());
  LangOptions::ClangABI current = language.getClangABICompat();
  language.setClangABICompat(LangOptions::ClangABI::Ver17);
  std::string symbol = mangle(declaration);
  language.setClangABICompat(current);
  if (!functionsBySymbol.contains(symbol))
    program.functions[declare(symbol, Provider::Environment, {}, {})].forwarder = {.target = id};
}

core::FunctionId Module::inventFunction(const std::string& identity, const std::string& name,
                                        QualType type) {
  std::string symbol = fmt::format("environment.{:x}", core::hashText(identity.c_str()));
  if (auto known = functionsBySymbol.find(symbol); known != functionsBySymbol.end())
    return known->second;
  const FunctionProtoType* prototype = prototypeOf(type);
  if (prototype->isVariadic() || prototype->getCallConv() != CC_C)
    unsupported(fmt::format("a pointer to '{}' from the environment", nameOf(type)));
  Signature signature = signatureOf(prototype, Direction::ToEnvironment);
  std::vector<Type> parameters(signature.result.kind == ParameterKind::Object ? 1 : 0, Type::Ptr);
  for (const Parameter& param : signature.parameters)
    parameters.push_back(param.type);
  core::FunctionId id =
      declare(symbol, Provider::Environment, parameters, resultOf(prototype->getReturnType()));
  program.functions[id].stub = {callee(nullptr, name, " " + nameOf(type)), std::move(signature),
                                hasExceptions() && !prototype->isNothrow(),
                                !prototype->getNoReturnAttr(),
                                traits.hasStructuredExceptions && !prototype->isNothrow()};
  return id;
}

// A null here would leave most paths undefined.
core::ShapeId Module::shapeOfValidPointer(const std::string& symbol, const std::string& name,
                                          QualType type) {
  Operand pointee = inventPointee(symbol, name, type->getPointeeType());
  return program.shapes.add({name,
                             pointerSize(),
                             pointerSize(),
                             false,
                             {{0, Type::Ptr, core::Fill::Table, core::allValues, pointee}}});
}

void Module::defineUndefinedVariable(core::GlobalId id, QualType type, View view) {
  std::string symbol = program.globals[id].symbol;
  std::string name = program.globals[id].name;
  core::ShapeId shape = type->isPointerType() || type->isReferenceType()
                            ? shapeOfValidPointer(symbol, name, type)
                            : shapeOf(type, view);
  core::Global& global = program.globals[id];
  global.provider = Provider::Environment;
  global.shape = shape;
  global.callee = callee(nullptr, name);
  global.isConstant = context.getBaseElementType(type).isConstQualified();
}

// Before the characters lies what libstdc++ keeps before the message of an exception: its size, its
// capacity, and a count of owners that never falls to zero.
Operand Module::environmentText() {
  constexpr llvm::StringLiteral text = "environment";
  constexpr uint32_t header = 24;
  core::GlobalId id = privateGlobal(nullptr, "environment.text", header + text.size() + 1);
  Image image;
  for (auto [offset, number] : {std::pair(0, text.size()), {8, text.size()}, {16, 1}})
    image.put(offset, Type::U64, constant(number));
  program.globals[id].bytes = image.bytes + text.str();
  program.globals[id].provider = Provider::Environment;
  return {id, header};
}

Operand Module::inventPointee(const std::string& symbol, const std::string& name,
                              QualType pointee) {
  if (pointee->isFunctionType())
    return inventFunction(symbol, name, pointee);
  if (pointee->isCharType() && pointee.isConstQualified())
    return environmentText();
  if (pointee->isVoidType() || !isComplete(pointee))
    pointee = context.IntTy;
  core::GlobalId id = addGlobal(symbol + ".pointee", sizeOf(pointee));
  program.globals[id].name = "*" + name;
  program.globals[id].alignment = alignmentOf(pointee);
  defineUndefinedVariable(id, pointee, View::Supplied);
  return id;
}

void Module::noteCoroutine(const FunctionDecl* allocator, const FunctionDecl* deallocator,
                           const FunctionDecl* returnObjectGetter, uint32_t promiseOffset) {
  if (!program.driver && !isClosed())
    addDriver();
  auto adjust = [&](const FunctionDecl* called, std::function<void(Parameter&)> change) {
    // It comes after the definition of the function.
    pending.emplace_back([this, id = function(called), change = std::move(change)] {
      if (std::optional<core::Stub>& stub = program.functions[id].stub)
        llvm::for_each(stub->signature.parameters, change);
    });
  };
  for (const FunctionDecl* heapFunction : {allocator, deallocator})
    adjust(heapFunction, [isFirst = true](Parameter& param) mutable {
      param.isAnyValue |= param.kind == ParameterKind::Scalar && std::exchange(isFirst, false);
    });
  if (const auto* method = dyn_cast_or_null<CXXMethodDecl>(returnObjectGetter);
      method && method->isInstance())
    adjust(method, [=](Parameter& param) { param.promiseOffset = promiseOffset; });
}

void Module::addDriver() {
  program.driver = declare("environment.resumes", Provider::Environment, {}, Type::Bool);
  program.functions[*program.driver].stub = {callee(this, "resumes"),
                                             {{}, {ParameterKind::Scalar, Type::Bool}}};
}

// It comes last, so that its callees take no key from a function of the case.
void Module::strengthenEnvironment() {
  program.showsMemory = true;
  if (isClosed())
    return;
  program.repeater = callee(this, "again");
  // Before C++17 an allocation may come before or after the operands of its new-expression.
  if (!isC() && !context.getLangOpts().CPlusPlus17)
    return;
  program.allocator = callee(this, "allocation");
  // The last of these that the case can catch stands for std::bad_alloc.
  for (std::string_view name : {"unnamed exception", "std::exception", "std::bad_alloc"})
    for (core::TypeId type : program.types.ids())
      if (program.types[type].environmentThrows && program.types[type].name == name)
        program.allocationFailure = type;
}

void Module::addEntry(const FunctionDecl* definition, Case& result) {
  core::Entry entry{.name = nameOf(definition),
                    .isMain = definition->isMain(),
                    .location = locationOf(definition->getLocation())};
  const auto* method = dyn_cast<CXXMethodDecl>(definition);
  try {
    // Nothing can be a complete object of an abstract class, so that variant need not exist.
    bool asBase = method && method->getParent()->isAbstract();
    GlobalDecl declaration = variantOf(definition, asBase);
    if (abi->takesVtt(declaration) || definition->isVariadic() ||
        definition->getType()->castAs<FunctionType>()->getCallConv() != CC_C)
      unsupported("an entry that the environment cannot call");
    if (entry.isMain && !context.hasSameType(definition->getReturnType(), context.IntTy))
      unsupported("a main that does not return int");
    entry.signature.result = {ParameterKind::Scalar, Type::I32};
    if (!entry.isMain)
      entry.signature = signatureOf(declaration, Direction::FromEnvironment);
    for (Parameter& param : entry.signature.parameters)
      param.mayRepeatArgument = core::isWatched(param.kind) && !param.function;
    entry.function = function(declaration);
  } catch (Unsupported& failure) {
    failure.location = entry.location;
    entry.signature = {};
    entry.function = synthesize("unsupported." + mangle(variantOf(definition, false)), {}, {},
                                [failure](FunctionTranslator&) { throw Unsupported(failure); });
  }
  size_t hidden = entry.signature.parameters.size() -
                  std::min<size_t>(entry.signature.parameters.size(), definition->getNumParams());
  for (size_t index = 0; index < entry.signature.parameters.size(); ++index) {
    std::string name =
        index < hidden ? "this" : definition->getParamDecl(index - hidden)->getNameAsString();
    entry.arguments.push_back(
        callee(nullptr, "arg." + (name.empty() ? std::to_string(index + 1) : name)));
  }
  program.entries.push_back(std::move(entry));

  std::optional<Extent>& extent = result.bodies.emplace_back();
  const SourceManager& sources = context.getSourceManager();
  SourceRange range = writtenBodyOf(definition)->getSourceRange();
  if (!isa<CXXConstructorDecl>(definition) && !definition->isDefaulted() &&
      !definition->isTemplateInstantiation() && range.getBegin().isFileID() &&
      range.getEnd().isFileID() && sources.isWrittenInMainFile(range.getBegin()))
    extent = {sources.getFileOffset(range.getBegin()), sources.getFileOffset(range.getEnd()) + 1};
}

} // namespace unwindle::frontend
