#include "oracle/frontend/uses.h"

namespace unwindle::frontend {

namespace {

class Collector {
public:
  void add(const Decl* declaration) {
    if (declaration && uses.insert(declaration->getCanonicalDecl()).second)
      pending.push_back(declaration);
  }

  Uses finish() {
    while (!pending.empty())
      follow(pending.pop_back_val());
    return std::move(uses);
  }

  void addType(QualType type) {
    for (; !type.isNull(); type = type->getPointeeType()) {
      type = QualType(type->getBaseElementTypeUnsafe(), 0);
      add(type->getAsTagDecl());
    }
  }

  void addCode(const Stmt* code) {
    forEachNode(code, [&](const Stmt& node) {
      if (const auto* expression = dyn_cast<Expr>(&node))
        addType(expression->getType());
      if (const auto* name = dyn_cast<DeclRefExpr>(&node))
        add(name->getDecl());
      else if (const auto* call = dyn_cast<CXXMemberCallExpr>(&node))
        add(call->getMethodDecl());
      else if (const auto* construction = dyn_cast<CXXConstructExpr>(&node))
        add(construction->getConstructor());
      else if (const auto* size = dyn_cast<UnaryExprOrTypeTraitExpr>(&node))
        addType(size->getTypeOfArgument());
      else if (const auto* statement = dyn_cast<DeclStmt>(&node))
        llvm::for_each(statement->decls(), [&](const Decl* each) { add(each); });
    });
  }

private:
  void follow(const Decl* declaration) {
    add(dyn_cast_or_null<TagDecl>(declaration->getDeclContext()));
    if (const auto* function = dyn_cast<FunctionDecl>(declaration)) {
      add(function->getTemplateInstantiationPattern());
      addType(function->getReturnType());
      llvm::for_each(function->parameters(), [&](const Decl* each) { add(each); });
      addCode(function->getBody());
      if (const auto* constructor = dyn_cast_or_null<CXXConstructorDecl>(function->getDefinition()))
        for (const CXXCtorInitializer* initializer : constructor->inits())
          addCode(initializer->getInit());
    } else if (const auto* variable = dyn_cast<VarDecl>(declaration)) {
      add(variable->getTemplateInstantiationPattern());
      addType(variable->getType());
      addCode(variable->getAnyInitializer());
    } else if (const auto* record = dyn_cast<RecordDecl>(declaration)) {
      for (const FieldDecl* field : record->fields()) {
        addType(field->getType());
        addCode(field->getInClassInitializer());
      }
      if (const auto* derived = dyn_cast_or_null<CXXRecordDecl>(record->getDefinition())) {
        add(derived->getTemplateInstantiationPattern());
        for (const CXXBaseSpecifier& base : derived->bases())
          addType(base.getType());
      }
    }
  }

  Uses uses;
  llvm::SmallVector<const Decl*> pending;
};

const Decl* innermost(const Ast& ast, const DeclContext* scope, SourceLocation location) {
  const SourceManager& sources = ast.context.getSourceManager();
  for (const Decl* declaration : scope->decls()) {
    CharSourceRange range = sources.getExpansionRange(declaration->getSourceRange());
    if (declaration->isImplicit() || range.isInvalid() ||
        !sources.isPointWithin(location, range.getBegin(), range.getEnd()))
      continue;
    if (const auto* pattern = dyn_cast<TemplateDecl>(declaration))
      declaration = pattern->getTemplatedDecl();
    if (isa_and_nonnull<NamespaceDecl, LinkageSpecDecl, RecordDecl>(declaration))
      if (const Decl* inner = innermost(ast, cast<DeclContext>(declaration), location))
        return inner;
    // What names a typedef is not followed, so only one that nothing names is told apart.
    bool isUnusedName = isa_and_nonnull<TypedefNameDecl>(declaration) &&
                        !declaration->isReferenced() && !declaration->isTemplated();
    return isUnusedName || isa_and_nonnull<FunctionDecl, VarDecl, TagDecl>(declaration)
               ? declaration
               : nullptr;
  }
  return nullptr;
}

} // namespace

Uses usesOf(llvm::ArrayRef<const Decl*> declarations) {
  Collector collector;
  for (const Decl* declaration : declarations)
    collector.add(declaration);
  return collector.finish();
}

Uses usesOf(const Stmt* code) {
  Collector collector;
  collector.addCode(code);
  return collector.finish();
}

const Decl* declarationAround(const Ast& ast, SourceLocation location) {
  const Decl* found = location.isInvalid()
                          ? nullptr
                          : innermost(ast, ast.context.getTranslationUnitDecl(),
                                      ast.context.getSourceManager().getExpansionLoc(location));
  return found ? found->getCanonicalDecl() : nullptr;
}

} // namespace unwindle::frontend
