// Copies the written part of Clang's tree into plain nodes.

#include "oracle/syntax/tree.h"
#include "oracle/frontend/ast.h"
#include "oracle/input_error.h"
#include "oracle/syntax/inspect.h"

#include <clang/AST/DynamicRecursiveASTVisitor.h>

namespace unwindle::syntax {

using namespace clang;

namespace {

Kind kindOf(const Decl* declaration) {
  if (isa<RecordDecl>(declaration))
    return Kind::Class;
  if (isa<FieldDecl>(declaration))
    return Kind::Field;
  if (isa<FunctionDecl>(declaration))
    return Kind::Function;
  if (isa<ParmVarDecl>(declaration))
    return Kind::Parameter;
  return isa<VarDecl>(declaration) ? Kind::Variable : Kind::OtherDeclaration;
}

Kind kindOf(const Stmt* statement) {
  switch (statement->getStmtClass()) {
  case Stmt::CompoundStmtClass: return Kind::Block;
  case Stmt::IfStmtClass: return Kind::If;
  case Stmt::WhileStmtClass:
  case Stmt::DoStmtClass:
  case Stmt::ForStmtClass:
  case Stmt::CXXForRangeStmtClass: return Kind::Loop;
  case Stmt::SwitchStmtClass: return Kind::Switch;
  case Stmt::CaseStmtClass:
  case Stmt::DefaultStmtClass: return Kind::Case;
  case Stmt::CXXTryStmtClass:
  case Stmt::SEHTryStmtClass: return Kind::Try;
  case Stmt::CXXCatchStmtClass:
  case Stmt::SEHExceptStmtClass:
  case Stmt::SEHFinallyStmtClass: return Kind::Handler;
  case Stmt::LabelStmtClass: return Kind::Label;
  case Stmt::GotoStmtClass:
  case Stmt::IndirectGotoStmtClass: return Kind::Goto;
  case Stmt::BreakStmtClass:
  case Stmt::ContinueStmtClass:
  case Stmt::SEHLeaveStmtClass: return Kind::Jump;
  case Stmt::ReturnStmtClass:
  case Stmt::CoreturnStmtClass: return Kind::Return;
  case Stmt::CXXNewExprClass: return Kind::New;
  case Stmt::CXXThrowExprClass: return Kind::Throw;
  case Stmt::LambdaExprClass: return Kind::Lambda;
  case Stmt::InitListExprClass:
  case Stmt::CXXParenListInitExprClass: return Kind::List;
  default: break;
  }
  const auto* binary = dyn_cast<BinaryOperator>(statement);
  if (isa<AbstractConditionalOperator>(statement) || (binary && binary->isLogicalOp()))
    return Kind::Conditional;
  const auto* cast = dyn_cast<CXXFunctionalCastExpr>(statement);
  if (isa<CallExpr, CXXConstructExpr, CoroutineSuspendExpr>(statement) ||
      (cast && cast->getType()->isRecordType()))
    return Kind::Call;
  return isa<Expr>(statement) ? Kind::OtherExpression : Kind::OtherStatement;
}

Sort sortOf(QualType type) {
  if (type->isVoidType())
    return Sort::Void;
  if (type->isBooleanType())
    return Sort::Bool;
  if (type->isArithmeticType())
    return Sort::Number;
  if (type->isPointerType())
    return Sort::Pointer;
  if (type->isArrayType())
    return Sort::Array;
  return type->isRecordType() ? Sort::Class : Sort::Other;
}

/// Whether the child stands where the grammar has a statement, and so owns a semicolon.
bool holdsStatement(const Stmt* parent, const Stmt* child) {
  if (const auto* choice = dyn_cast_or_null<IfStmt>(parent))
    return child == choice->getThen() || child == choice->getElse();
  if (const auto* loop = dyn_cast_or_null<DoStmt>(parent))
    return child == loop->getBody();
  if (isa_and_nonnull<WhileStmt, ForStmt, CXXForRangeStmt, SwitchStmt, SwitchCase, LabelStmt>(
          parent))
    return child == llvm::to_vector(parent->children()).back();
  return isa_and_nonnull<CompoundStmt>(parent);
}

/// The declaration in the text that an instance of a template comes from.
const Decl* writtenFormOf(const Decl* declaration) {
  const Decl* pattern = nullptr;
  if (const auto* function = dyn_cast<FunctionDecl>(declaration))
    pattern = function->getTemplateInstantiationPattern(/*ForDefinition=*/false);
  else if (const auto* record = dyn_cast<CXXRecordDecl>(declaration))
    pattern = record->getTemplateInstantiationPattern();
  else if (const auto* whole = dyn_cast<TemplateDecl>(declaration))
    pattern = whole->getTemplatedDecl();
  return (pattern ? pattern : declaration)->getCanonicalDecl();
}

/// Finds the member functions that conversions, lists, loops and templates call without a name.
class ImplicitCalls final : public DynamicRecursiveASTVisitor {
public:
  using Note = llvm::function_ref<void(const Decl*, SourceLocation)>;
  explicit ImplicitCalls(Note note) : note(note) {
    ShouldVisitImplicitCode = true;
    ShouldVisitTemplateInstantiations = true;
  }

  bool VisitStmt(Stmt* statement) override {
    if (const auto* made = dyn_cast<CXXConstructExpr>(statement))
      note(made->getConstructor(), made->getLocation());
    else if (const auto* inherited = dyn_cast<CXXInheritedCtorInitExpr>(statement))
      note(inherited->getConstructor(), inherited->getLocation());
    else if (const auto* call = dyn_cast<CXXMemberCallExpr>(statement))
      note(call->getMethodDecl(), call->getBeginLoc());
    else if (const auto* coroutine = dyn_cast<CoroutineBodyStmt>(statement))
      note(coroutine->getPromiseDecl()->getType()->getAsCXXRecordDecl(), coroutine->getBeginLoc());
    else if (auto* list = dyn_cast<InitListExpr>(statement); list && list->hasArrayFiller())
      TraverseStmt(list->getArrayFiller());
    return true;
  }

private:
  Note note;
};

class Reader final : public DynamicRecursiveASTVisitor {
public:
  Reader(ASTContext& context, Tree& tree)
      : context(context), sources(context.getSourceManager()), tree(tree) {}

  void run() {
    auto note = [&](const Decl* callee, SourceLocation place) { use(callee, place); };
    for (Decl* declaration : context.getTranslationUnitDecl()->noload_decls())
      if (sources.isWrittenInMainFile(sources.getExpansionLoc(declaration->getLocation()))) {
        TraverseDecl(declaration);
        ImplicitCalls(note).TraverseDecl(declaration);
      }
    tree.nodes[0].last = tree.nodes.size() - 1;
    for (auto [id, declaration] : declared) {
      Node& node = tree.nodes[id];
      node.uses = uses[declaration];
      node.calls = calls[declaration];
      node.isUsedImplicitly =
          node.uses.empty() && (declaration->isReferenced() || isa<CXXDestructorDecl>(declaration));
    }
  }

  bool TraverseDecl(Decl* declaration) override {
    if (!declaration || declaration->isImplicit())
      return true;
    Kind kind = kindOf(declaration);
    SourceRange tokens = declaration->getSourceRange();
    if (const FunctionDecl* function = declaration->getAsFunction();
        function && tokens.getEnd().isInvalid() && function->getBody())
      tokens.setEnd(frontend::writtenBodyOf(function)->getEndLoc());
    Range range = rangeOf(tokens);
    if (!declaration->getLexicalDeclContext()->isFunctionOrMethod() || kind == Kind::Class)
      range = withSemicolon(range);
    within(kind, range, [&](std::optional<NodeId> id) {
      if (id)
        describe(*id, declaration);
      if (const auto* record = dyn_cast<CXXRecordDecl>(declaration);
          record && record->isThisDeclarationADefinition())
        readClass(record);
      llvm::SaveAndRestore outer(enclosing, static_cast<const Stmt*>(nullptr));
      DynamicRecursiveASTVisitor::TraverseDecl(declaration);
    });
    return true;
  }

  bool TraverseConstructorInitializer(CXXCtorInitializer* initializer) override {
    if (!initializer->isWritten())
      return true;
    use(initializer->getAnyMember(), initializer->getMemberLocation());
    within(Kind::MemberInitializer, rangeOf(initializer->getSourceRange()), [&](auto /*id*/) {
      DynamicRecursiveASTVisitor::TraverseConstructorInitializer(initializer);
    });
    return true;
  }

  bool TraverseStmt(Stmt* statement) override {
    if (const auto* coroutine = dyn_cast_or_null<CoroutineBodyStmt>(statement))
      statement = coroutine->getBody();
    if (!statement)
      return true;
    Range range = rangeOf(statement->getSourceRange());
    bool standsAlone = holdsStatement(enclosing, statement);
    llvm::SaveAndRestore outer(enclosing, static_cast<const Stmt*>(statement));
    const auto* expression = dyn_cast<Expr>(statement);
    auto descend = [&](std::optional<NodeId> id) {
      if (id && expression)
        setType(tree.nodes[*id], expression->getType());
      if (const auto* made = dyn_cast<CXXNewExpr>(statement); id && made && made->getArraySize())
        tree.nodes[*id].hasComputedLength =
            !isa<IntegerLiteral>((*made->getArraySize())->IgnoreImplicit());
      if (const auto* label = dyn_cast<LabelStmt>(statement); label && id)
        describe(*id, label->getDecl());
      DynamicRecursiveASTVisitor::TraverseStmt(statement);
    };
    if (!expression)
      within(kindOf(statement), standsAlone ? withSemicolon(range) : range, descend);
    else
      within(Kind::OtherStatement, standsAlone ? withSemicolon(range) : Range{}, [&](auto /*id*/) {
        within(kindOf(statement), isWritten(expression, range) ? range : Range{}, descend);
      });
    return true;
  }

  bool VisitStmt(Stmt* statement) override {
    if (const auto* name = dyn_cast<DeclRefExpr>(statement)) {
      use(name->getDecl(), name->getLocation());
    } else if (const auto* member = dyn_cast<MemberExpr>(statement)) {
      SourceLocation place = member->getMemberLoc();
      use(member->getMemberDecl(), place.isValid() ? place : member->getBeginLoc());
    } else if (const auto* overloaded = dyn_cast<OverloadExpr>(statement)) {
      for (const NamedDecl* candidate : overloaded->decls())
        use(candidate, overloaded->getNameLoc());
    } else if (const auto* jump = dyn_cast<GotoStmt>(statement)) {
      use(jump->getLabel(), jump->getLabelLoc());
    } else if (const auto* address = dyn_cast<AddrLabelExpr>(statement)) {
      use(address->getLabel(), address->getLabelLoc());
    } else if (const auto* call = dyn_cast<CallExpr>(statement)) {
      if (!isa<CXXOperatorCallExpr>(call))
        noteCall(call->getDirectCallee(), {call->getArgs(), call->getNumArgs()}, {});
    } else if (const auto* construction = dyn_cast<CXXConstructExpr>(statement)) {
      noteConstruction(construction);
    }
    return true;
  }

  bool VisitTypeLoc(TypeLoc type) override {
    if (auto tag = type.getAs<TagTypeLoc>())
      use(tag.getDecl(), tag.getNameLoc());
    else if (auto alias = type.getAs<TypedefTypeLoc>())
      use(alias.getDecl(), alias.getNameLoc());
    else if (auto instance = type.getAs<TemplateSpecializationTypeLoc>())
      use(instance.getTypePtr()->getTemplateName().getAsTemplateDecl(),
          instance.getTemplateNameLoc());
    return true;
  }

private:
  Range rangeOf(SourceRange tokens) const {
    CharSourceRange characters = Lexer::makeFileCharRange(CharSourceRange::getTokenRange(tokens),
                                                          sources, context.getLangOpts());
    if (characters.isInvalid() || !sources.isWrittenInMainFile(characters.getBegin()))
      return {};
    return {sources.getFileOffset(characters.getBegin()),
            sources.getFileOffset(characters.getEnd())};
  }

  Range withSemicolon(Range range) const {
    auto next = std::ranges::lower_bound(tree.tokens, range.end, {}, &Range::begin);
    if (!range.empty() && tree.text[range.end - 1] != ';' && next != tree.tokens.end() &&
        tree.at(*next) == ";")
      range.end = next->end;
    return range;
  }

  /// Of the expressions that share a stretch of text, one stands for all.
  bool isWritten(const Expr* expression, Range range) const {
    if (isa<ImplicitCastExpr, FullExpr, MaterializeTemporaryExpr, CXXBindTemporaryExpr,
            CXXDefaultArgExpr, CXXDefaultInitExpr, CXXStdInitializerListExpr>(expression) ||
        expression->getStmtClass() == Stmt::CXXConstructExprClass)
      return false;
    if (const auto* call = dyn_cast<CXXMemberCallExpr>(expression);
        call && call->getImplicitObjectArgument() &&
        call->getImplicitObjectArgument()->getSourceRange() == call->getSourceRange())
      return false;
    return !expression->getType().isNull() && !expression->hasPlaceholderType() &&
           (!isExpression(tree.nodes[current].kind) || tree.nodes[current].range != range);
  }

  /// Makes a node, if the range fits in its parent's, and reads what is inside.
  void within(Kind kind, Range range, llvm::function_ref<void(std::optional<NodeId>)> inside) {
    if (range.begin >= range.end || !tree.nodes[current].range.contains(range))
      return inside(std::nullopt);
    NodeId id = tree.nodes.size();
    tree.nodes[current].children.push_back(id);
    tree.nodes.push_back({kind, range, current});
    llvm::SaveAndRestore outer(current, id);
    inside(id);
    tree.nodes[id].last = tree.nodes.size() - 1;
  }

  void readClass(const CXXRecordDecl* record) {
    for (const CXXBaseSpecifier& base : record->bases())
      within(Kind::Base, rangeOf(base.getSourceRange()), [](auto /*id*/) {});
    // Its constructors use those of its parts without naming them.
    for (const CXXConstructorDecl* constructor : record->ctors())
      for (const CXXCtorInitializer* part : constructor->inits())
        if (const auto* call = dyn_cast<CXXConstructExpr>(part->getInit()->IgnoreImplicit());
            call && !part->isWritten())
          use(call->getConstructor(), constructor->getLocation());
  }

  void setType(Node& node, QualType type) const {
    if (type.isNull())
      return;
    type = type.getNonReferenceType().getCanonicalType().getUnqualifiedType();
    node.sort = sortOf(type);
    node.type = type.getAsString(context.getPrintingPolicy());
  }

  void describe(NodeId id, const Decl* declaration) {
    Node& node = tree.nodes[id];
    declared.emplace_back(id, writtenFormOf(declaration));
    node.isTemplate = isa<TemplateDecl>(declaration);
    if (const auto* named = dyn_cast<NamedDecl>(declaration); named && named->getIdentifier())
      node.name = named->getName();
    if (const auto* function = dyn_cast<FunctionDecl>(declaration)) {
      setType(node, function->getReturnType());
      node.isEntry = looksLikeEntry(function);
      node.isConstructor = isa<CXXConstructorDecl>(function);
      node.resultType = rangeOf(function->getReturnTypeSourceRange());
      node.hasFixedName =
          function->isMain() || function->isExternC() || isa<CXXMethodDecl>(function);
    } else if (const auto* value = dyn_cast<ValueDecl>(declaration)) {
      setType(node, value->getType());
    } else if (const auto* record = dyn_cast<RecordDecl>(declaration)) {
      setType(node, context.getCanonicalTagType(record));
      node.hasFixedName = node.name == "promise_type";
    }
    node.isTrait = declaration->isInStdNamespace();
    node.hasFixedName |= node.isTrait || tree.nodes[node.parent].isTrait;
  }

  void use(const Decl* declaration, SourceLocation place) {
    if (declaration && place.isValid())
      if (auto [file, offset] = sources.getDecomposedExpansionLoc(place);
          file == sources.getMainFileID())
        if (auto& places = uses[writtenFormOf(declaration)]; !llvm::is_contained(places, offset))
          places.push_back(offset);
  }

  void noteConstruction(const CXXConstructExpr* construction) {
    use(construction->getConstructor(), construction->getLocation());
    Range brackets = rangeOf(construction->getParenOrBraceRange());
    bool declares = tree.nodes[current].kind == Kind::Variable && !brackets.empty() &&
                    !construction->isListInitialization();
    noteCall(construction->getConstructor(), {construction->getArgs(), construction->getNumArgs()},
             declares ? brackets : Range{});
  }

  void noteCall(const FunctionDecl* callee, llvm::ArrayRef<const Expr*> arguments,
                Range parentheses) {
    if (!callee)
      return;
    Call& call = calls[writtenFormOf(callee)].emplace_back(Call{{}, parentheses});
    for (const Expr* argument : arguments)
      if (!argument->isDefaultArgument())
        call.arguments.push_back(rangeOf(argument->getSourceRange()));
  }

  ASTContext& context;
  const SourceManager& sources;
  Tree& tree;
  NodeId current = 0;
  const Stmt* enclosing = nullptr;
  std::vector<std::pair<NodeId, const Decl*>> declared;
  std::map<const Decl*, std::vector<size_t>> uses;
  std::map<const Decl*, std::vector<Call>> calls;
};

Tree rootOf(const Source& source) {
  return {Lexed(source.text), {{Kind::File, {0, source.text.size()}}}};
}

} // namespace

Tree read(const Source& source, const Profile& profile) {
  Tree tree = rootOf(source);
  inspect(source, profile, [&](ASTContext& context) { Reader(context, tree).run(); });
  return tree;
}

std::optional<Tree> readIfValid(const Source& source, const Profile& profile) try {
  std::optional<Tree> tree;
  inspect(source, profile, [&](ASTContext& context) {
    if (!context.getDiagnostics().hasErrorOccurred())
      Reader(context, tree.emplace(rootOf(source))).run();
  });
  return tree;
} catch (const InputError&) {
  return std::nullopt;
}

} // namespace unwindle::syntax
