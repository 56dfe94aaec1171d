#include "oracle/frontend/layout.h"

#include "oracle/frontend/module.h"

#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <llvm/ADT/BitVector.h>

namespace unwindle::frontend {

namespace {

/// In bits.
uint64_t endOfFields(const Ast& ast, const RecordDecl* record) {
  uint64_t end = 0;
  for (const FieldDecl* field : record->fields())
    end = std::max(end,
                   ast.context.getFieldOffset(field) + ast.context.getTypeSize(field->getType()));
  return end;
}

/// Compilers differ on which classes are POD for layout, and so keep their tail padding.
bool isPlainBase(const Ast& ast, const CXXRecordDecl* base) {
  return hasPlainLayout(ast, ast.typeOf(base)) &&
         (base->isEmpty() || base->isDynamicClass() ||
          llvm::any_of(base->ctors(), std::mem_fn(&FunctionDecl::isUserProvided)) ||
          (endOfFields(ast, base) == ast.context.getTypeSize(ast.typeOf(base))));
}

void markData(const Ast& ast, llvm::BitVector& data, uint64_t offset, QualType type) {
  auto mark = [&](uint64_t begin, uint64_t end) {
    data.set(std::min<uint64_t>(begin, data.size()), std::min<uint64_t>(end, data.size()));
  };
  auto sizeOf = [&](QualType part) { return ast.context.getTypeSizeInChars(part).getQuantity(); };
  const RecordDecl* record = type->getAsRecordDecl();
  const CXXRecordDecl* derived = type->getAsCXXRecordDecl();
  const ConstantArrayType* array = ast.context.getAsConstantArrayType(type);
  if (array && ast.context.getBaseElementType(type)->isRecordType()) {
    for (uint64_t index = 0; index < array->getZExtSize(); ++index)
      markData(ast, data, offset + (index * sizeOf(array->getElementType())),
               array->getElementType());
    return;
  }
  // A union is copied as bytes, and a class with a table is never copied whole.
  if (!record || record->isUnion() || (derived && derived->isDynamicClass()))
    return mark(offset, offset + sizeOf(type));
  if (derived)
    for (const CXXBaseSpecifier& base : derived->bases())
      markData(ast, data, offset + ast.offsetOfBase(derived, classOf(base), false), base.getType());
  for (const FieldDecl* field : record->fields())
    if (uint64_t bit = ast.context.getFieldOffset(field); field->isBitField())
      mark(offset + (bit / 8), offset + llvm::divideCeil(bit + field->getBitWidthValue(), 8));
    else
      markData(ast, data, offset + (bit / 8), field->getType());
}

/// It stops at the first that it finds.
class ByteAccessSearch final : public DynamicRecursiveASTVisitor {
public:
  explicit ByteAccessSearch(const Ast& ast) : ast(ast) { ShouldVisitTemplateInstantiations = true; }

  bool TraverseDecl(Decl* declaration) override {
    return !declaration || ast.isInLibrary(declaration) ||
           DynamicRecursiveASTVisitor::TraverseDecl(declaration);
  }
  bool VisitRecordDecl(RecordDecl* record) override { return !record->isUnion(); }
  bool VisitCallExpr(CallExpr* call) override {
    std::string name = call->getDirectCallee() ? Module::libraryName(call->getDirectCallee()) : "";
    return !llvm::is_contained({"memchr", "memcmp", "memcpy", "memmove", "fwrite"}, name);
  }
  bool VisitCastExpr(CastExpr* node) override {
    auto isBytes = [](QualType type) {
      const auto* object =
          (type->isPointerType() ? type->getPointeeType() : type)->getBaseElementTypeUnsafe();
      return object->isCharType() || object->isStdByteType();
    };
    return (node->getCastKind() != CK_BitCast && node->getCastKind() != CK_LValueBitCast) ||
           !(isBytes(node->getType()) || isBytes(node->getSubExpr()->getType()));
  }

private:
  const Ast& ast;
};

bool isNameable(const TemplateArgument& argument) {
  switch (argument.getKind()) {
  case TemplateArgument::Type: return frontend::isNameable(argument.getAsType());
  case TemplateArgument::Integral: return frontend::isNameable(argument.getIntegralType());
  case TemplateArgument::Pack: return llvm::all_of(argument.pack_elements(), isNameable);
  case TemplateArgument::Declaration:
    return argument.getAsDecl()->isExternallyVisible() &&
           frontend::isNameable(argument.getAsDecl());
  default: return argument.getKind() == TemplateArgument::Template;
  }
}

bool areNameable(const TemplateArgumentList& arguments) {
  return llvm::all_of(arguments.asArray(), isNameable);
}

} // namespace

bool hasPlainLayout(const Ast& ast, QualType type) {
  if (type->isIncompleteType() || type->isFunctionType() || type->isVariablyModifiedType() ||
      ast.context.getTypeInfo(type).isAlignRequired())
    return false;
  if (const ConstantArrayType* array = ast.context.getAsConstantArrayType(type))
    return !array->isZeroSize() && hasPlainLayout(ast, array->getElementType());
  if (const EnumDecl* enumeration = type->getAsEnumDecl())
    return enumeration->isFixed() || ast.context.getTypeSize(type) == 32;
  const RecordDecl* record = type->getAsRecordDecl();
  if (!record)
    return type->isBuiltinType() || type->isPointerType() || type->isReferenceType() ||
           (type->isMemberPointerType() && !ast.traits.hasNarrowMemberPointers);
  const auto* derived = dyn_cast<CXXRecordDecl>(record);
  if (record->isLambda() || record->hasAttr<PackedAttr>() ||
      record->hasAttr<MaxFieldAlignmentAttr>() || record->hasAttr<EmptyBasesAttr>() ||
      (!derived && record->field_empty()))
    return false;
  return llvm::all_of(record->fields(),
                      [&](const FieldDecl* field) {
                        return !field->isBitField() && !field->hasAttrs() &&
                               hasPlainLayout(ast, field->getType());
                      }) &&
         (!derived || llvm::all_of(derived->bases(), [&](const CXXBaseSpecifier& base) {
           return isPlainBase(ast, classOf(base));
         }));
}

std::vector<std::pair<uint32_t, uint32_t>> paddingOf(const Ast& ast, QualType type) {
  llvm::BitVector data(ast.dataSizeOf(type));
  markData(ast, data, 0, type);
  std::vector<std::pair<uint32_t, uint32_t>> holes;
  for (int byte = data.find_first_unset(); byte != -1; byte = data.find_next_unset(byte))
    if (!holes.empty() && std::cmp_equal(holes.back().first + holes.back().second, byte))
      ++holes.back().second;
    else
      holes.emplace_back(byte, 1);
  return holes;
}

bool mayReadPadding(const Ast& ast) { return !ByteAccessSearch(ast).TraverseAST(ast.context); }

bool isNameable(QualType type) {
  type = QualType(type->getBaseElementTypeUnsafe(), 0).getCanonicalType();
  if (const TagDecl* tag = type->getAsTagDecl())
    return isNameable(tag);
  if (const auto* function = type->getAs<FunctionProtoType>())
    return isNameable(function->getReturnType()) &&
           llvm::all_of(function->param_types(), [](QualType each) { return isNameable(each); });
  if (const auto* member = type->getAs<MemberPointerType>();
      member && !isNameable(member->getMostRecentCXXRecordDecl()))
    return false;
  QualType inner = type->isAtomicType() ? type.getAtomicUnqualifiedType() : type->getPointeeType();
  return inner.isNull() || isNameable(inner);
}

bool isNameable(const NamedDecl* declaration) {
  const auto* tag = dyn_cast<TagDecl>(declaration);
  const auto* instance = dyn_cast<ClassTemplateSpecializationDecl>(declaration);
  const auto* variable = dyn_cast<VarTemplateSpecializationDecl>(declaration);
  const auto* holder = dyn_cast<TagDecl>(declaration->getDeclContext());
  return !declaration->getParentFunctionOrMethod() && (!tag || tag->hasNameForLinkage()) &&
         (!holder || isNameable(holder)) &&
         (!instance || areNameable(instance->getTemplateArgs())) &&
         (!variable || areNameable(variable->getTemplateArgs()));
}

} // namespace unwindle::frontend
