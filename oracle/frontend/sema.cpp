// The questions that need Clang's semantic analysis, whose header is too costly to include twice.

#include "oracle/frontend/module.h"

#include <clang/Sema/Initialization.h>
#include <clang/Sema/Sema.h>

namespace unwindle::frontend {

namespace {

bool hasItsConversions(const CXXParenListInitExpr* list, const ASTContext& context) {
  llvm::SmallVector<QualType> parts;
  if (const ArrayType* array = context.getAsArrayType(list->getType())) {
    parts.assign(list->getInitExprs().size(), array->getElementType());
  } else {
    const CXXRecordDecl* record = list->getType()->getAsCXXRecordDecl();
    for (const CXXBaseSpecifier& base : record->bases())
      parts.push_back(base.getType());
    for (const FieldDecl* field : record->fields())
      if (!field->isUnnamedBitField())
        parts.push_back(field->getType());
  }
  return llvm::all_of(llvm::zip(list->getUserSpecifiedInitExprs(), parts), [&](const auto& pair) {
    auto [element, part] = pair;
    return element->isGLValue() == part->isReferenceType() &&
           ASTContext::hasSameUnqualifiedType(element->getType(), part.getNonReferenceType());
  });
}

} // namespace

Module::Module(Sema& sema, const Profile& profile)
    : Ast(sema.getASTContext()), profile(profile), mangler(context.createMangleContext()),
      abi(context.getTargetInfo().getCXXABI().isMicrosoft() ? Abi::microsoft(*this)
                                                            : Abi::itanium(*this)),
      sema(sema) {
  program.platform = profile.platform;
}

const FunctionDecl* Module::definitionOf(const FunctionDecl* function) const {
  const FunctionDecl* definition = nullptr;
  auto isDefined = [&] { return function->hasBody(definition) && !definition->isInvalidDecl(); };
  if (isDefined())
    return definition;
  if (function->isDeleted())
    return nullptr;
  // A destructor's work on its members is derived from the class, and a trivial member has none.
  if (function->isDefaulted() && (isa<CXXDestructorDecl>(function) || function->isTrivial()))
    return function;

  auto* mutableFunction = const_cast<FunctionDecl*>(function);
  const FunctionDecl* pattern = function->getTemplateInstantiationPattern();
  if (!function->isDefaulted() && (!pattern || !pattern->isDefined()))
    return nullptr;
  // The library's own copy of an extern template has the body that is in the header.
  if (function->getTemplateSpecializationKind() == TSK_ExplicitInstantiationDeclaration)
    mutableFunction->setTemplateSpecializationKind(TSK_ImplicitInstantiation);
  sema.MarkFunctionReferenced(function->getLocation(), mutableFunction);
  if (pattern && !function->isDefaulted())
    sema.InstantiateFunctionDefinition(function->getLocation(), mutableFunction, true);
  return isDefined() ? definition : nullptr;
}

/// A C function may have none, and is then given that of its parameters.
const FunctionProtoType* Module::prototypeOf(QualType function,
                                             llvm::ArrayRef<ParmVarDecl*> parameters) const {
  if (const auto* prototype = function->getAs<FunctionProtoType>())
    return prototype;
  llvm::SmallVector<QualType> types;
  for (const ParmVarDecl* parameter : parameters)
    types.push_back(parameter->getType());
  const auto* type = function->castAs<FunctionType>();
  FunctionProtoType::ExtProtoInfo info;
  info.ExtInfo = type->getExtInfo();
  return context.getFunctionType(type->getReturnType(), types, info)->castAs<FunctionProtoType>();
}

const FunctionProtoType* Module::prototypeOf(const FunctionDecl* function) const {
  const FunctionProtoType* prototype = prototypeOf(function->getType(), function->parameters());
  if (isUnresolvedExceptionSpec(prototype->getExceptionSpecType()))
    prototype = sema.ResolveExceptionSpec(function->getLocation(), prototype);
  if (!prototype)
    unsupported("a function whose exception specification is not valid");
  return prototype;
}

const CXXDestructorDecl* Module::destructorOf(const CXXRecordDecl* record) const {
  return sema.LookupDestructor(const_cast<CXXRecordDecl*>(record));
}

const FunctionDecl* Module::deallocatorOf(const CXXDestructorDecl* destructor) const {
  if (!destructor->getOperatorDelete())
    sema.CheckDestructor(const_cast<CXXDestructorDecl*>(destructor));
  if (!destructor->getOperatorDelete())
    unsupported("a virtual destructor with no operator delete");
  return destructor->getOperatorDelete();
}

// Where it instantiates a member initialiser, Clang drops the conversions of the elements.
CXXParenListInitExpr* Module::withConversions(const CXXParenListInitExpr* given) const {
  auto* list = const_cast<CXXParenListInitExpr*>(given);
  if (hasItsConversions(list, context))
    return list;
  SourceLocation place = list->getBeginLoc();
  llvm::SmallVector<Expr*> elements(list->getUserSpecifiedInitExprs());
  InitializedEntity entity = InitializedEntity::InitializeNew(place, list->getType());
  InitializationKind kind = InitializationKind::CreateDirect(place, place, list->getEndLoc());
  ExprResult redone =
      InitializationSequence(sema, entity, kind, elements).Perform(sema, entity, kind, elements);
  list =
      redone.isUsable() ? dyn_cast<CXXParenListInitExpr>(redone.get()->IgnoreImplicit()) : nullptr;
  if (!list)
    unsupported("an aggregate in parentheses whose conversions Clang has lost");
  return list;
}

bool Module::isComplete(QualType type) const {
  return !type->isFunctionType() && sema.isCompleteType(SourceLocation(), type);
}

bool Module::convertsByQualification(QualType from, QualType to) const {
  bool changesLifetime = false;
  return sema.IsQualificationConversion(from, to, false, changesLifetime) ||
         sema.IsFunctionConversion(from, to);
}

} // namespace unwindle::frontend
