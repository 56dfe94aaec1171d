// Gives library functions the bodies of their models in oracle/library.

#include "oracle/frontend/function.h"

#include <dlfcn.h>

namespace unwindle::frontend {

namespace {

const DeclContext* innerNamespace(const DeclContext* outer, llvm::StringRef name) {
  return cast<NamespaceDecl>(outer->lookup(&outer->getParentASTContext().Idents.get(name)).front());
}

bool isNarrowOutputStream(QualType type) {
  const auto* stream = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
      type.getNonReferenceType()->getAsCXXRecordDecl());
  return stream && stream->isInStdNamespace() && stream->getName() == "basic_ostream" &&
         stream->getTemplateArgs()[0].getAsType()->isCharType();
}

/// The type that an `operator<<` of `std::ostream` writes, if the function is one.
QualType insertedType(const FunctionDecl* function) {
  if (function->getOverloadedOperator() != OO_LessLess)
    return {};
  const auto* method = dyn_cast<CXXMethodDecl>(function);
  QualType stream =
      method ? method->getFunctionObjectParameterType() : function->getParamDecl(0)->getType();
  return isNarrowOutputStream(stream) ? function->parameters().back()->getType() : QualType();
}

bool isMemberOfString(const NamedDecl* declaration) {
  const auto* string = dyn_cast<ClassTemplateSpecializationDecl>(declaration->getDeclContext());
  return string && string->getName() == "basic_string" && declaration->getIdentifier() &&
         declaration->getName().starts_with("_M_") &&
         string->getTemplateArgs()[0].getAsType()->isCharType();
}

bool isManipulator(QualType type) {
  const auto* function =
      type->isPointerType() ? type->getPointeeType()->getAs<FunctionProtoType>() : nullptr;
  return function && (isNarrowOutputStream(function->getReturnType()) ||
                      function->getReturnType()->isPointerType());
}

/// A stub of such a name would take the place of a function that the native runtime may need.
bool isInCLibrary(const std::string& name) {
  static void* const library = dlopen("libc.so.6", RTLD_LAZY);
  return dlsym(library, name.c_str()) != nullptr;
}

} // namespace

std::string Module::libraryName(const NamedDecl* declaration) {
  llvm::StringRef name = declaration->getIdentifier() ? declaration->getName() : "";
  name.consume_front("__builtin_");
  return name.str();
}

bool Module::isLibraryFunction(const FunctionDecl* function) const {
  if (function->getBuiltinID() != 0 || heapFormOf(function) || function->isInStdNamespace() ||
      llvm::any_of(function->redecls(), [&](const Decl* each) { return isInLibrary(each); }))
    return true;
  if (!function->isExternC())
    return false;
  llvm::StringRef name = function->getIdentifier() ? function->getName() : "";
  return name.starts_with("__cxa_") || name.starts_with("_Unwind_") || isInCLibrary(name.str()) ||
         (name == "RaiseException" && core::isWindows(profile.platform));
}

DeclContext::lookup_result Module::modelsNamed(llvm::StringRef name) const {
  const DeclContext* file = context.getTranslationUnitDecl();
  if (DeclContext::lookup_result found =
          file->lookup(&context.Idents.get(("__unwindle_" + name).str()));
      isC() || !found.empty())
    return found;
  const DeclContext* models = innerNamespace(innerNamespace(file, "__unwindle"), "model");
  return models->lookup(&context.Idents.get(name));
}

std::optional<core::FunctionId> Module::model(llvm::StringRef name) {
  if (modelsNamed(name).empty())
    return std::nullopt;
  return function(cast<FunctionDecl>(modelsNamed(name).front()));
}

const NamedDecl* Module::modelOf(const NamedDecl* declaration) const {
  const auto* function = dyn_cast<FunctionDecl>(declaration);
  const FunctionDecl* definition = function ? function->getDefinition() : nullptr;
  if (function ? !isLibraryFunction(function) || (definition && !isInLibrary(definition))
               : !isInLibrary(declaration))
    return nullptr;
  if (QualType inserted = function ? insertedType(function) : QualType(); !inserted.isNull()) {
    for (const NamedDecl* model : modelsNamed("insert")) {
      QualType parameter = cast<FunctionDecl>(model)->getParamDecl(1)->getType();
      if (context.hasSameUnqualifiedType(parameter, inserted) ||
          (isManipulator(parameter) && isManipulator(inserted)))
        return model;
    }
    return nullptr;
  }
  std::string name = libraryName(declaration);
  bool isLibraryScope = declaration->getDeclContext()->getRedeclContext()->isTranslationUnit() ||
                        declaration->getDeclContext()->isExternCContext() ||
                        declaration->isInStdNamespace() || isMemberOfString(declaration);
  // Overloads of abs for other types have bodies of their own.
  if (name.empty() || name == "insert" || !isLibraryScope || (definition && name == "abs"))
    return nullptr;
  DeclContext::lookup_result found = modelsNamed(name);
  return found.empty() || isa<FunctionDecl>(found.front()) != (function != nullptr) ? nullptr
                                                                                    : found.front();
}

std::optional<core::Primitive> Module::primitiveFor(const FunctionDecl* function) {
  if (llvm::StringRef name = function->getIdentifier() ? function->getName() : "";
      name.consume_front("__unwindle_core_"))
    for (const core::PrimitiveInfo& info : core::allPrimitives())
      if (info.name == std::string_view(name))
        return info.primitive;
  return std::nullopt;
}

void Module::defineLibraryFunction(core::FunctionId id, const FunctionDecl* function) {
  program.needsFreshProcess |= libraryName(function) == "set_unexpected";
  defineLater(id, [this, function](FunctionTranslator& translator) {
    if (std::optional<HeapForm> form = heapFormOf(function))
      return translator.translateHeapFunction(*form);
    const auto* model = cast_or_null<FunctionDecl>(modelOf(function));
    if (!model)
      unsupported(fmt::format("the library function '{}'", function->getQualifiedNameAsString()));
    if (parametersOf(model) != parametersOf(function) ||
        (!function->getReturnType()->isVoidType() &&
         resultOf(model->getReturnType()) != resultOf(function->getReturnType())))
      unsupported(
          fmt::format("'{}' with other types than the library's", function->getNameAsString()));
    translator.forward(this->function(model), translator.parameters());
  });
}

std::optional<HeapForm> Module::heapFormOf(const FunctionDecl* function) const {
  if (!function->getDeclName().isAnyOperatorNewOrDelete() ||
      !function->getDeclContext()->getRedeclContext()->isTranslationUnit() ||
      function->isVariadic() || function->isTemplateInstantiation())
    return std::nullopt;
  OverloadedOperatorKind kind = function->getOverloadedOperator();
  HeapForm form{kind == OO_Delete || kind == OO_Array_Delete,
                kind == OO_Array_New || kind == OO_Array_Delete};
  for (const ParmVarDecl* parameter : function->parameters().drop_front()) {
    QualType type = parameter->getType();
    const CXXRecordDecl* tag = type.getNonReferenceType()->getAsCXXRecordDecl();
    if (form.deletes && !form.sized && context.hasSameUnqualifiedType(type, context.getSizeType()))
      form.sized = true;
    else if (type->isAlignValT())
      form.aligned = true;
    else if (tag && tag->isInStdNamespace() && tag->getName() == "nothrow_t")
      form.nothrow = true;
    else
      return std::nullopt;
  }
  return form;
}

// [new.delete]: by default each form calls the next plainer one.
const FunctionDecl* Module::replacementFor(HeapForm form) const {
  for (bool HeapForm::* feature : {&HeapForm::nothrow, &HeapForm::sized, &HeapForm::isArray}) {
    if (heapReplacements.contains(form))
      break;
    form.*feature = false;
  }
  auto found = heapReplacements.find(form);
  return found == heapReplacements.end() ? nullptr : found->second;
}

} // namespace unwindle::frontend
