// `__func__` and `__PRETTY_FUNCTION__`. Each compiler spells them in its own way, so they are
// modelled only for the plain functions on which the spellings are known.

#include "oracle/frontend/module.h"

#include <llvm/Support/Regex.h>

namespace unwindle::frontend {

namespace {

bool isPlain(const CXXRecordDecl* record) {
  return record->getDeclContext()->isTranslationUnit() && record->getIdentifier() &&
         !isa<ClassTemplateSpecializationDecl>(record);
}

bool isPlain(QualType type) {
  if (isa<PointerType, ReferenceType>(type.getTypePtr()))
    return !type.hasLocalQualifiers() && isPlain(type->getPointeeType());
  if (const auto* builtin = dyn_cast<BuiltinType>(type.getTypePtr()))
    return llvm::is_contained({BuiltinType::Void, BuiltinType::Bool, BuiltinType::Char_S,
                               BuiltinType::Int, BuiltinType::UInt, BuiltinType::Float,
                               BuiltinType::Double},
                              builtin->getKind());
  const auto* record = dyn_cast<RecordType>(type.getTypePtr());
  return record && record->getKeyword() == ElaboratedTypeKeyword::None && !record->getQualifier() &&
         isPlain(type->getAsCXXRecordDecl());
}

bool isPlain(const FunctionDecl* function) {
  const auto* method = dyn_cast<CXXMethodDecl>(function);
  bool isInPlainScope =
      method ? isPlain(method->getParent()) && method->getRefQualifier() == RQ_None &&
                   !isa<CXXConversionDecl>(method)
             : function->getDeclContext()->getRedeclContext()->isTranslationUnit();
  return isInPlainScope && function->getTemplatedKind() == FunctionDecl::TK_NonTemplate &&
         !function->isConstexpr() && !function->isVariadic() &&
         isPlain(function->getDeclaredReturnType()) &&
         llvm::all_of(function->parameters(), [](const ParmVarDecl* parameter) {
           return isPlain(parameter->getType()) && !parameter->getType().hasLocalQualifiers();
         });
}

/// `A &f(const A &)` becomes `A& f(const A&)`.
std::string spellAsGcc(std::string text) {
  static const llvm::Regex beforeName(" ([*&]+)([A-Za-z_])");
  static const llvm::Regex atEnd(" ([*&]+[,)])");
  text = beforeName.sub("\\1 \\2", text);
  while (atEnd.match(text))
    text = atEnd.sub("\\1", text);
  return text;
}

} // namespace

core::GlobalId Module::functionName(const PredefinedExpr* name, const FunctionDecl* function) {
  std::string text = name->getFunctionName() ? name->getFunctionName()->getBytes().str() : "";
  bool isPretty = name->getIdentKind() == PredefinedIdentKind::PrettyFunction;
  bool isKnown = isPretty ? function && isPlain(function)
                          : !text.empty() && text.find_first_of(" <") == std::string::npos;
  if (!isKnown && !profile.hasOurMacros)
    unsupported("the compiler's own spelling of this function's name");
  if (isPretty && !profile.isClang)
    text = spellAsGcc(text);
  core::GlobalId id =
      privateGlobal(name, "name", std::max<uint32_t>(text.size() + 1, sizeOf(name->getType())));
  program.globals[id].readOnly = true;
  program.globals[id].bytes = text;
  return id;
}

} // namespace unwindle::frontend
