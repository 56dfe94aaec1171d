#include "oracle/frontend/facts.h"

#include "oracle/frontend/layout.h"
#include "oracle/frontend/module.h"
#include "oracle/frontend/uses.h"

#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>
#include <set>

namespace unwindle::frontend {

namespace {

using Kind = Assumption::Kind;

bool isQuery(const Stmt& node) {
  return isa<UnaryExprOrTypeTraitExpr, OffsetOfExpr, TypeTraitExpr, ArrayTypeTraitExpr,
             CXXNoexceptExpr, ConceptSpecializationExpr, RequiresExpr>(node);
}

bool holdsMemberPointer(QualType type) {
  type = QualType(type->getBaseElementTypeUnsafe(), 0);
  const RecordDecl* record = type->getAsRecordDecl();
  return record ? llvm::any_of(
                      record->fields(),
                      [](const FieldDecl* field) { return holdsMemberPointer(field->getType()); })
                : type->isMemberPointerType();
}

/// Compilers give other types to enumerators, to bit-fields in C, and to the names of functions.
bool hasDisputedType(const Expr* expression) {
  bool isDisputed = false;
  forEachNode(expression, [&](const Stmt& node) {
    const auto* name = dyn_cast<DeclRefExpr>(&node);
    const auto* member = dyn_cast<MemberExpr>(&node);
    isDisputed |= isa<PredefinedExpr, SourceLocExpr>(node) ||
                  (name && isa<EnumConstantDecl>(name->getDecl())) ||
                  (member && member->refersToBitField());
  });
  return isDisputed;
}

bool isFloatingProduct(const Expr* operand) {
  operand = operand->IgnoreParenCasts();
  if (const auto* sign = dyn_cast<UnaryOperator>(operand))
    return isFloatingProduct(sign->getSubExpr());
  const auto* product = dyn_cast<BinaryOperator>(operand);
  auto isPowerOfTwo = [](const Stmt* factor) {
    const auto* literal = dyn_cast<FloatingLiteral>(cast<Expr>(factor)->IgnoreParenImpCasts());
    return literal && std::abs(literal->getValue().getExactLog2Abs() / 2) <= 4;
  };
  // A product with a small power of two needs no rounding.
  return product && product->getOpcode() == BO_Mul && product->getType()->isRealFloatingType() &&
         llvm::none_of(product->children(), isPowerOfTwo);
}

/// One that Clang folds, since no model stands for it.
bool isFoldedBuiltin(const Stmt& node) {
  const auto* call = dyn_cast<CallExpr>(&node);
  return call && call->getBuiltinCallee() != 0 &&
         call->getBuiltinCallee() != Builtin::BI__builtin_is_constant_evaluated &&
         call->getDirectCallee()->getNameAsString().starts_with("__builtin_");
}

class FactSearch final : public DynamicRecursiveASTVisitor {
public:
  explicit FactSearch(const Ast& ast) : ast(ast), sources(ast.context.getSourceManager()) {
    ShouldVisitTemplateInstantiations = true;
  }

  std::vector<Assumed> finish() {
    for (const auto& [extent, site] : sites) {
      llvm::StringRef text =
          sources.getBufferData(sources.getMainFileID()).slice(extent.first, extent.second);
      std::vector<std::string> options;
      options.reserve(site.values.size());
      for (uint64_t value : site.values)
        options.push_back(equation(text.str(), value));
      // It keeps the type, the category and the value of what it stands for.
      std::string test = fmt::format("(sizeof(char[{0} ? 1 : -1]) ? ({1}) : ({1}))",
                                     fmt::join(options, " || "), text.str());
      found.push_back(
          {{valueOf(text), Kind::InPlace, test, {extent.first, extent.second}}, site.location});
    }
    return std::move(found);
  }

  bool TraverseDecl(Decl* declaration) override {
    if (!declaration || ast.isInLibrary(declaration) ||
        isa<StaticAssertDecl, ConceptDecl>(declaration) ||
        (isa<FunctionDecl, VarDecl, TagDecl>(declaration) && declaration->isTemplated()))
      return true;
    const auto* variable = dyn_cast<VarDecl>(declaration);
    if (variable && variable->getInit() &&
        (variable->hasGlobalStorage() || variable->getType().isConstQualified()) && !ast.isC() &&
        Module::constantValueOf(variable) && noteConstant(variable->getInit()))
      return true;
    return DynamicRecursiveASTVisitor::TraverseDecl(declaration);
  }

  // A test there would make two declarations of one function differ.
  bool TraverseFunctionProtoTypeLoc(FunctionProtoTypeLoc /*type*/,
                                    bool /*withQualifier*/) override {
    return true;
  }

  bool TraverseTemplateArgumentLoc(const TemplateArgumentLoc& argument) override {
    return (argument.getArgument().getKind() == TemplateArgument::Expression &&
            noteConstant(argument.getSourceExpression())) ||
           DynamicRecursiveASTVisitor::TraverseTemplateArgumentLoc(argument);
  }

  bool TraverseStmt(Stmt* node) override {
    const auto* read = dyn_cast_or_null<ImplicitCastExpr>(node);
    bool mayBeConstant =
        read ? !ast.isC() && read->getCastKind() == CK_LValueToRValue &&
                   read->getSubExpr()->getType().isConstQualified()
             : node && (isQuery(*node) || isFoldedBuiltin(*node) || isa<ConstantExpr>(node));
    return (mayBeConstant && noteConstant(cast<Expr>(node))) ||
           DynamicRecursiveASTVisitor::TraverseStmt(node);
  }

  // [basic.life]: GCC keeps a store to an element that its initialiser has yet to reach.
  bool VisitVarDecl(VarDecl* variable) override {
    if (!Ast::isComposite(variable->getType()) ||
        !isa_and_nonnull<InitListExpr>(variable->getInit() ? variable->getInit()->IgnoreImplicit()
                                                           : nullptr))
      return true;
    bool namesItself = false;
    forEachNode(variable->getInit(), [&](const Stmt& node) {
      const auto* name = dyn_cast<DeclRefExpr>(&node);
      namesItself |= name && declaresSameEntity(name->getDecl(), variable);
    });
    if (variable->getInit()->HasSideEffects(ast.context) &&
        (namesItself || (variable->isFileVarDecl() &&
                         usesOf(variable->getInit()).contains(variable->getCanonicalDecl()))))
      found.push_back({{fmt::format("what '{}' holds during its own initialisation",
                                    variable->getNameAsString())},
                       variable->getLocation()});
    return true;
  }

  // [expr.pre]: Clang rounds `a * b + c` once where it can, and GCC twice.
  bool VisitBinaryOperator(BinaryOperator* node) override {
    if (llvm::is_contained({BO_Add, BO_Sub, BO_AddAssign, BO_SubAssign}, node->getOpcode()) &&
        (isFloatingProduct(node->getLHS()) || isFloatingProduct(node->getRHS())))
      found.push_back({{"whether a product is rounded before it is added"}, node->getExprLoc()});
    return true;
  }

  bool VisitGenericSelectionExpr(GenericSelectionExpr* node) override {
    if (node->isExprPredicate() && hasDisputedType(node->getControllingExpr()))
      found.push_back(
          {{"the type that a _Generic selects by", Kind::Untestable}, node->getExprLoc()});
    return true;
  }

  bool VisitLambdaExpr(LambdaExpr* lambda) override {
    if (const FunctionTemplateDecl* generic = lambda->getDependentCallOperator())
      for (FunctionDecl* instance : generic->specializations())
        TraverseStmt(instance->getBody());
    return true;
  }

  bool VisitCallExpr(CallExpr* call) override {
    if (const FunctionDecl* callee = call->getDirectCallee();
        callee && Module::libraryName(callee) == "is_constant_evaluated")
      found.push_back({{"which expressions are evaluated at compile time", Kind::Untestable},
                       call->getExprLoc()});
    return true;
  }

  // The machine has its own form of these.
  bool VisitCastExpr(CastExpr* node) override {
    QualType from = node->getSubExpr()->getType();
    if (node->getCastKind() == CK_BitCast
            ? from->isPointerType() && holdsMemberPointer(from->getPointeeType())
            : node->getCastKind() == CK_LValueBitCast && holdsMemberPointer(from))
      found.push_back({{"the bytes of a pointer to a member"}, node->getExprLoc()});
    return true;
  }

  bool VisitRecordDecl(RecordDecl* record) override {
    if (!record->isCompleteDefinition() || record->isInvalidDecl())
      return true;
    QualType type = ast.context.getCanonicalTagType(record);
    if (record->isUnion() && holdsMemberPointer(type))
      found.push_back({{"the bytes of a pointer to a member"}, record->getLocation()});
    if (!hasPlainLayout(ast, type) && isNameable(type))
      noteLayout(record, ast.nameOf(type));
    return true;
  }

private:
  /// A text may have a value for each instance of its template, or each use of its macro.
  struct Site {
    SourceLocation location;
    std::set<uint64_t> values;
  };

  static std::string equation(const std::string& text, uint64_t value) {
    return fmt::format("(unsigned long long)({}) == {}ULL", text, value);
  }
  static std::string valueOf(llvm::StringRef text) {
    llvm::StringRef start = text.split('\n').first.take_front(80);
    return fmt::format("the value of '{}{}'", start.str(), start == text ? "" : "...");
  }

  void noteLayout(const RecordDecl* record, const std::string& name) {
    const ASTRecordLayout& layout = ast.context.getASTRecordLayout(record);
    std::string test =
        fmt::format("sizeof({0}) == {1} && __alignof({0}) == {2}", name,
                    layout.getSize().getQuantity(), layout.getAlignment().getQuantity());
    for (const FieldDecl* field : record->fields())
      if (field->getIdentifier() && !field->isBitField() && !field->getType()->isReferenceType())
        test += fmt::format(" && __builtin_offsetof({}, {}) == {}", name, field->getNameAsString(),
                            ast.offsetOf(field));
    found.push_back({{fmt::format("the layout of '{}'", name), Kind::AtEnd, test}, {}, record});
  }

  /// Whether it is arithmetic on literals and on plain sizes, which has one value everywhere.
  bool isPlain(const Expr* constant) {
    auto [known, isNew] = plainness.try_emplace(constant, true);
    if (!isNew)
      return known->second;
    bool plain = true;
    if (const auto* size = dyn_cast<UnaryExprOrTypeTraitExpr>(constant)) {
      const Expr* operand =
          size->isArgumentType() ? nullptr : size->getArgumentExpr()->IgnoreParens();
      plain = hasPlainLayout(ast, size->getTypeOfArgument().getNonReferenceType()) &&
              (!operand || (size->getKind() == UETT_SizeOf && !hasDisputedType(operand)));
    } else if (const auto* name = dyn_cast<DeclRefExpr>(constant)) {
      const auto* variable = dyn_cast<VarDecl>(name->getDecl());
      plain = variable ? variable->getAnyInitializer() && isPlain(variable->getAnyInitializer())
                       : isa<EnumConstantDecl>(name->getDecl());
    } else {
      plain = !isQuery(*constant) &&
              !isa<CallExpr, CXXConstructExpr, LambdaExpr, PredefinedExpr>(constant) &&
              llvm::all_of(constant->children(), [&](const Stmt* part) {
                return isa_and_nonnull<Expr>(part) && isPlain(cast<Expr>(part));
              });
    }
    return plainness[constant] = plain;
  }

  /// The constant in words that hold at the end of the file, if it has such.
  std::string spellAtEnd(const Expr* constant) const {
    constant = constant->IgnoreParenLValueCasts();
    if (const auto* size = dyn_cast<UnaryExprOrTypeTraitExpr>(constant);
        size && size->isArgumentType() && isNameable(size->getArgumentType()))
      return fmt::format("{}({})", size->getKind() == UETT_SizeOf ? "sizeof" : "__alignof",
                         ast.nameOf(size->getArgumentType()));
    const auto* name = dyn_cast<DeclRefExpr>(constant);
    return name && isa<VarDecl>(name->getDecl()) && isNameable(name->getDecl())
               ? ast.nameOf(name->getDecl())
               : "";
  }

  /// Its text in the case's file, which may be in the body of a macro.
  std::optional<std::pair<size_t, size_t>> extentOf(SourceRange range) const {
    auto inFile = [&] {
      return Lexer::makeFileCharRange(CharSourceRange::getTokenRange(range), sources,
                                      ast.context.getLangOpts());
    };
    if (inFile().isInvalid() && sources.isMacroBodyExpansion(range.getBegin()) &&
        sources.isWrittenInSameFile(range.getBegin(), range.getEnd()))
      range = {sources.getSpellingLoc(range.getBegin()), sources.getSpellingLoc(range.getEnd())};
    CharSourceRange text = inFile();
    if (text.isInvalid() || !sources.isWrittenInMainFile(text.getBegin()))
      return std::nullopt;
    return std::pair(sources.getFileOffset(text.getBegin()), sources.getFileOffset(text.getEnd()));
  }

  /// True if it is a constant, and nothing inside it needs a test of its own.
  bool noteConstant(const Expr* constant) {
    if (constant->isInstantiationDependent() || !constant->getType()->isIntegralOrEnumerationType())
      return false;
    Expr::EvalResult result;
    if (!constant->EvaluateAsRValue(result, ast.context, true) || result.HasSideEffects ||
        !result.Val.isInt())
      return false;
    if (isPlain(constant))
      return true;
    uint64_t value = result.Val.getInt().extOrTrunc(64).getZExtValue();
    SourceLocation location = constant->getExprLoc();
    const Expr* written = constant->IgnoreImplicit();
    if (std::string text = spellAtEnd(constant); !text.empty()) {
      found.push_back({{valueOf(text), Kind::AtEnd, equation(text, value)}, location});
    } else if (isa<InitListExpr, SubstNonTypeTemplateParmExpr>(written) ||
               !ASTContext::hasSameUnqualifiedType(written->getType(), constant->getType())) {
      // The text has another value than the node, so the constants inside are tested.
      return written != constant && !isa<InitListExpr, SubstNonTypeTemplateParmExpr>(written) &&
             noteConstant(written);
    } else if (auto extent = extentOf(written->getSourceRange())) {
      sites.try_emplace(*extent, location).first->second.values.insert(value);
    } else {
      found.push_back({{"the value of the constant at " +
                            sources.getExpansionLoc(location).printToString(sources),
                        Kind::Untestable},
                       location});
    }
    return true;
  }

  const Ast& ast;
  const SourceManager& sources;
  std::vector<Assumed> found;
  std::map<std::pair<size_t, size_t>, Site> sites;
  llvm::DenseMap<const Expr*, bool> plainness;
};

} // namespace

std::vector<Assumed> factsIn(const Ast& ast) {
  FactSearch search(ast);
  search.TraverseAST(ast.context);
  return search.finish();
}

std::vector<Assumed> traitsGivenTo(const Ast& ast, const FunctionDecl* libraryFunction) {
  llvm::SmallVector<TemplateArgument> arguments;
  if (const TemplateArgumentList* own = libraryFunction->getTemplateSpecializationArgs())
    llvm::append_range(arguments, own->asArray());
  if (const auto* holder = dyn_cast<ClassTemplateSpecializationDecl>(libraryFunction->getParent()))
    llvm::append_range(arguments, holder->getTemplateArgs().asArray());
  std::vector<Assumed> found;
  for (const TemplateArgument& argument : arguments) {
    const CXXRecordDecl* record = argument.getKind() == TemplateArgument::Type
                                      ? Ast::classBehind(argument.getAsType().getNonReferenceType())
                                      : nullptr;
    // Any other has none of these traits.
    if (!record || !record->hasDefinition() || !record->hasTrivialDestructor() ||
        ast.isInLibrary(record) || !isNameable(record))
      continue;
    QualType type = ast.typeOf(record);
    for (auto [trait, holds] :
         {std::pair("__is_trivial", type.isTrivialType(ast.context)),
          {"__is_trivially_copyable", type.isTriviallyCopyableType(ast.context)}}) {
      std::string question = fmt::format("{}({})", trait, ast.nameOf(type));
      found.push_back(
          {{fmt::format("the value of '{}'", question), Kind::AtEnd, (holds ? "" : "!") + question},
           {},
           record});
    }
  }
  return found;
}

std::optional<Assumed> passingOf(const Ast& ast, QualType type) {
  const CXXRecordDecl* record = type->getAsCXXRecordDecl();
  auto anyCopy = [&](auto test) {
    return record && llvm::any_of(record->ctors(), [&](const CXXConstructorDecl* each) {
             return each->isCopyOrMoveConstructor() && test(each);
           });
  };
  if (ast.classToDestroy(type) ||
      anyCopy([](const FunctionDecl* copy) { return !copy->isTrivial() && !copy->isDeleted(); }))
    return std::nullopt;
  // The ABIs were long unclear on classes that cannot be copied, and on those with empty members.
  bool hasNoData = llvm::any_of(type->getAsRecordDecl()->fields(), [&](const FieldDecl* field) {
    const CXXRecordDecl* member =
        ast.context.getBaseElementType(field->getType())->getAsCXXRecordDecl();
    return member && member->isEmpty();
  });
  if (hasPlainLayout(ast, type) && Ast::isMovable(type) && !hasNoData &&
      !anyCopy(std::mem_fn(&FunctionDecl::isDeleted)))
    return std::nullopt;
  std::string name = ast.nameOf(type.getUnqualifiedType());
  return Assumed{
      {fmt::format("how '{}' is passed", name), Kind::Passing, name}, {}, type->getAsRecordDecl()};
}

} // namespace unwindle::frontend
