#include "oracle/frontend/ast.h"

#include "oracle/frontend/run_clang.h"
#include "oracle/machine/pointer.h"

namespace unwindle::frontend {

const Stmt* writtenBodyOf(const FunctionDecl* definition) {
  const auto* coroutine = dyn_cast<CoroutineBodyStmt>(definition->getBody());
  if (!coroutine)
    return definition->getBody();
  const CompoundStmt* block = coroutine->getBody();
  return block->getBeginLoc().isValid() ? block : block->body_front();
}

void unsupported(const Stmt& construct) {
  switch (construct.getStmtClass()) {
  case Stmt::GCCAsmStmtClass: unsupported("inline assembly");
  case Stmt::VAArgExprClass: unsupported("va_arg");
  case Stmt::CompoundLiteralExprClass: unsupported("a compound literal");
  default: unsupported(fmt::format("the construct {}", construct.getStmtClassName()));
  }
}

Type Ast::scalarType(QualType type) const {
  if (type->isPointerType() || type->isReferenceType() || type->isNullPtrType() ||
      type->isMemberFunctionPointerType())
    return Type::Ptr;
  if (type->isMemberDataPointerType())
    return traits.hasNarrowMemberPointers ? Type::I32 : differenceType();
  if (const auto* enumeration = type->getAsEnumDecl(); enumeration && enumeration->isComplete())
    return scalarType(enumeration->getIntegerType());
  if (type->isBooleanType())
    return Type::Bool;
  if (type->isSpecificBuiltinType(BuiltinType::Float))
    return Type::F32;
  if (type->isSpecificBuiltinType(BuiltinType::Double))
    return Type::F64;
  if (type->isBuiltinType() && type->isIntegerType()) {
    bool isSigned = type->isSignedIntegerType();
    switch (context.getTypeSize(type)) {
    case 8: return isSigned ? Type::I8 : Type::U8;
    case 16: return isSigned ? Type::I16 : Type::U16;
    case 32: return isSigned ? Type::I32 : Type::U32;
    case 64: return isSigned ? Type::I64 : Type::U64;
    default: break;
    }
  }
  unsupported(fmt::format("the type '{}'", nameOf(type)));
}

uint64_t Ast::elementsIn(QualType type) const {
  sizeOf(type); // It refuses what is too large, or has no fixed size.
  const ConstantArrayType* array = context.getAsConstantArrayType(type);
  return array ? context.getConstantArrayElementCount(array) : 1;
}

uint32_t Ast::sizeOf(QualType type) const {
  if (type->isVariablyModifiedType())
    unsupported("a variable-length array");
  if (type->isIncompleteType() || type->isFunctionType())
    unsupported(fmt::format("the size of '{}'", nameOf(type)));
  int64_t size = context.getTypeSizeInChars(type).getQuantity();
  if (size >= machine::Pointer::offsetLimit)
    unsupported("an object of 16 MiB or more");
  return size;
}

uint32_t Ast::alignmentOf(QualType type) const {
  return supported(context.getTypeAlignInChars(type).getQuantity());
}

uint32_t Ast::supported(int64_t alignment) {
  if (alignment >= machine::Pointer::offsetLimit)
    unsupported("an alignment of 16 MiB or more");
  return alignment;
}

uint32_t Ast::dataSizeOf(QualType type) const {
  const CXXRecordDecl* record = type->getAsCXXRecordDecl();
  if (!record)
    return sizeOf(type);
  return record->isEmpty() ? 0 : context.getASTRecordLayout(record).getDataSize().getQuantity();
}

int64_t Ast::offsetOf(const FieldDecl* field) const {
  if (field->isBitField())
    unsupported("a bit-field");
  return static_cast<int64_t>(context.getFieldOffset(field) / 8);
}

int64_t Ast::offsetOfHolder(const IndirectFieldDecl* member) const {
  return static_cast<int64_t>(
      (context.getFieldOffset(member) - context.getFieldOffset(member->getAnonField())) / 8);
}

int64_t Ast::offsetOfBase(const CXXRecordDecl* derived, const CXXRecordDecl* base,
                          bool isVirtual) const {
  const ASTRecordLayout& layout = context.getASTRecordLayout(derived);
  return (isVirtual ? layout.getVBaseClassOffset(base) : layout.getBaseClassOffset(base))
      .getQuantity();
}

const CXXRecordDecl* Ast::classToDestroy(QualType type) const {
  const CXXRecordDecl* record = context.getBaseElementType(type)->getAsCXXRecordDecl();
  return record && record->hasDefinition() && !record->hasTrivialDestructor() ? record : nullptr;
}

bool Ast::isMovable(QualType type) {
  const CXXRecordDecl* record = type->getAsCXXRecordDecl();
  return record ? record->canPassInRegisters() : type->isRecordType();
}

// Clang's own mark says where it puts the object. The attribute's documentation says who must
// destroy it, and the two differ where a member makes the attribute void.
bool Ast::isDestroyedByCallee(QualType type) const {
  const CXXRecordDecl* record = classToDestroy(type);
  if (!record || traits.calleeDestroysParameters || !record->canPassInRegisters())
    return record && traits.calleeDestroysParameters;
  auto allows = [&](QualType part) {
    return !classToDestroy(part) || isDestroyedByCallee(context.getBaseElementType(part));
  };
  return llvm::all_of(record->bases(), [&](const auto& base) { return allows(base.getType()); }) &&
         llvm::all_of(record->fields(),
                      [&](const auto* field) { return allows(field->getType()); });
}

bool Ast::isInLibrary(const Decl* declaration) const {
  const SourceManager& sources = context.getSourceManager();
  SourceLocation place = sources.getExpansionLoc(declaration->getLocation());
  if (!sources.isInSystemHeader(place))
    return false;
  // No header of a library defines such a function, so only its name or its marks are the system's.
  const auto* function = dyn_cast<FunctionDecl>(declaration);
  const FunctionDecl* definition = function ? function->getDefinition() : nullptr;
  return !definition || definition->isTemplated() || definition->isInlined() ||
         context.GetGVALinkageForFunction(definition) != GVA_StrongExternal ||
         sources.getFilename(place).starts_with(libraryFolder);
}

core::Location Ast::locationOf(SourceLocation location) const {
  const SourceManager& sources = context.getSourceManager();
  auto [file, offset] = sources.getDecomposedExpansionLoc(location);
  if (location.isInvalid() || file != sources.getMainFileID())
    return {};
  return {sources.getLineNumber(file, offset), sources.getColumnNumber(file, offset)};
}

bool Ast::isLineOfLongMacroCall(SourceLocation location) const {
  const SourceManager& sources = context.getSourceManager();
  if (!location.isMacroID() || !sources.isWrittenInScratchSpace(sources.getSpellingLoc(location)))
    return false;
  CharSourceRange call = sources.getExpansionRange(location);
  return sources.getExpansionLineNumber(call.getBegin()) !=
         sources.getExpansionLineNumber(call.getEnd());
}

std::string Ast::nameOf(QualType type) const {
  PrintingPolicy policy = context.getPrintingPolicy();
  policy.AnonymousTagLocations = false;
  policy.SuppressUnwrittenScope = true;
  return type.getCanonicalType().getAsString(policy);
}

std::string Ast::nameOf(const NamedDecl* declaration) const {
  std::string name;
  llvm::raw_string_ostream stream(name);
  PrintingPolicy policy = context.getPrintingPolicy();
  policy.SuppressUnwrittenScope = !isa<FunctionDecl>(declaration);
  declaration->getNameForDiagnostic(stream, policy, true);
  return name;
}

std::string Ast::describe(const Expr* expression) const {
  llvm::StringRef text =
      Lexer::getSourceText(CharSourceRange::getTokenRange(expression->getSourceRange()),
                           context.getSourceManager(), context.getLangOpts());
  if (text.size() <= 40 && text.find_first_of("({") != llvm::StringRef::npos &&
      !text.contains('\n'))
    return text.str();
  return nameOf(expression->getType().getUnqualifiedType());
}

QualType promisedArrayOf(const FunctionDecl* function, unsigned index) {
  for (const FunctionDecl* each : function->redecls()) {
    QualType written =
        index < each->getNumParams() ? each->getParamDecl(index)->getOriginalType() : QualType();
    const ArrayType* array = written.isNull() ? nullptr : written->getAsArrayTypeUnsafe();
    if (array && array->getSizeModifier() == ArraySizeModifier::Static)
      return written;
  }
  return {};
}

bool forbidsNull(const FunctionDecl* function, unsigned index) {
  if (!promisedArrayOf(function, index).isNull())
    return true;
  function = function->getMostRecentDecl();
  const ParmVarDecl* parameter = function->getParamDecl(index);
  return parameter->getType()->isPointerType() &&
         (parameter->hasAttr<NonNullAttr>() ||
          llvm::any_of(function->specific_attrs<NonNullAttr>(),
                       [&](const NonNullAttr* attribute) { return attribute->isNonNull(index); }));
}

const FunctionType* typeCalledBy(const CallExpr* call) {
  QualType type = call->getCallee()->getType();
  const auto* called =
      (type->isPointerType() ? type->getPointeeType() : type)->getAs<FunctionType>();
  if (!called)
    unsupported("a call of this builtin");
  return called;
}

const VarDecl* definitionOfVariable(const VarDecl* variable) {
  for (const VarDecl* each : variable->redecls())
    if (const VarDecl* acting = each->getActingDefinition())
      return acting;
  return variable->getDefinition();
}

void forEachNode(const Stmt* root, llvm::function_ref<void(const Stmt&)> visit) {
  llvm::SmallVector<const Stmt*> pending{root};
  while (!pending.empty()) {
    const Stmt* node = pending.pop_back_val();
    if (!node)
      continue;
    visit(*node);
    if (const auto* lambda = dyn_cast<LambdaExpr>(node))
      llvm::append_range(pending, lambda->capture_inits());
    else
      llvm::append_range(pending, node->children());
  }
}

} // namespace unwindle::frontend
