#include "oracle/syntax/outline.h"

#include "oracle/syntax/inspect.h"

#include <clang/AST/DynamicRecursiveASTVisitor.h>

namespace unwindle::syntax {

using namespace clang;

namespace {

constexpr unsigned depthLimit = 4;

class Outliner final : public DynamicRecursiveASTVisitor {
public:
  Outliner(ASTContext& context, Outline& result)
      : context(context), sources(context.getSourceManager()), result(result), names(context) {}

  void run() {
    for (Decl* declaration : context.getTranslationUnitDecl()->noload_decls())
      if (sources.isWrittenInMainFile(sources.getExpansionLoc(declaration->getLocation())))
        TraverseDecl(declaration);
  }

  bool VisitFunctionDecl(FunctionDecl* function) override {
    if (looksLikeEntry(function))
      result.entries.push_back(prototypeOf(function));
    else if (!function->isDefined() && function->isFirstDecl() && !function->isTemplated() &&
             !function->isPureVirtual() && function->getBuiltinID() == 0 &&
             (function->isReferenced() || isa<CXXDestructorDecl>(function) ||
              function->isVirtualAsWritten()))
      result.undefined.push_back(prototypeOf(function));
    return true;
  }

  bool VisitCXXCatchStmt(CXXCatchStmt* handler) override {
    if (QualType type = handler->getCaughtType(); !type.isNull()) {
      type = type.getNonReferenceType().getUnqualifiedType();
      result.catchable[spell(type)] = valueOf(type);
    }
    return true;
  }

private:
  std::string spell(QualType type) const {
    return type.getCanonicalType().getAsString(context.getPrintingPolicy());
  }

  /// What goes between the braces that initialise one, by the constructor that needs the least.
  std::string argumentsFor(QualType type, unsigned depth) const {
    const CXXRecordDecl* record = type->getAsCXXRecordDecl();
    if (!record || !record->hasDefinition() || depth > depthLimit)
      return "";
    auto valuesOf = [&](const auto& items) {
      std::vector<std::string> values;
      for (const auto* item : items)
        values.push_back(valueOf(item->getType(), depth + 1));
      return fmt::format("{}", fmt::join(values, ", "));
    };
    if (record->isAggregate())
      return valuesOf(record->fields());
    std::optional<std::string> shortest;
    for (const CXXConstructorDecl* constructor : record->ctors())
      if (!constructor->isCopyOrMoveConstructor() && !constructor->isDeleted())
        if (std::string text = valuesOf(constructor->parameters());
            !shortest || text.size() < shortest->size())
          shortest = text;
    return shortest.value_or("");
  }

  std::string valueOf(QualType type, unsigned depth = 0) const {
    QualType object = type->getPointeeType();
    if (!object.isNull() && !object->isIncompleteType() && !object->isFunctionType()) {
      std::string made = fmt::format("new {}{{{}}}", spell(object.getUnqualifiedType()),
                                     argumentsFor(object, depth));
      if (type->isRValueReferenceType())
        return fmt::format("static_cast<{}>(*::{})", spell(type), made);
      return (type->isReferenceType() ? "*::" : "::") + made;
    }
    if (type->isRecordType())
      return fmt::format("{}{{{}}}", spell(type.getUnqualifiedType()), argumentsFor(type, depth));
    return type->isSpecificBuiltinType(BuiltinType::Int) ? "0" : fmt::format("({})0", spell(type));
  }

  std::string initializersOf(const CXXRecordDecl* record) const {
    std::vector<std::string> items;
    for (const CXXBaseSpecifier& base : record->bases())
      items.push_back(
          fmt::format("{}{{{}}}", spell(base.getType()), argumentsFor(base.getType(), 0)));
    for (const FieldDecl* field : record->fields())
      if (!field->hasInClassInitializer() && !record->isUnion())
        items.push_back(fmt::format("{}{{{}}}", field->getNameAsString(),
                                    field->getType()->isReferenceType()
                                        ? valueOf(field->getType())
                                        : argumentsFor(field->getType(), 0)));
    return items.empty() ? "" : fmt::format(" : {}", fmt::join(items, ", "));
  }

  std::string headOf(const FunctionDecl* function, const Prototype& prototype) const {
    std::vector<std::string> parameters;
    parameters.reserve(prototype.parameters.size() + 1);
    for (const Prototype::Parameter& parameter : prototype.parameters)
      parameters.push_back(parameter.type + (parameter.isNumber ? " " + parameter.name : ""));
    if (function->isVariadic())
      parameters.emplace_back("...");
    std::string head = fmt::format("{}({})", prototype.name, fmt::join(parameters, ", "));
    if (!isa<CXXConstructorDecl, CXXDestructorDecl, CXXConversionDecl>(function))
      head = prototype.resultType + " " + head;
    if (const auto* method = dyn_cast<CXXMethodDecl>(function)) {
      static constexpr std::array references{"", " &", " &&"};
      head +=
          " " + method->getMethodQualifiers().getAsString() + references[method->getRefQualifier()];
    }
    head += " " + Lexer::getSourceText(
                      CharSourceRange::getTokenRange(function->getExceptionSpecSourceRange()),
                      sources, context.getLangOpts())
                      .str();
    if (const auto* constructor = dyn_cast<CXXConstructorDecl>(function))
      head += initializersOf(constructor->getParent());
    return head;
  }

  Prototype prototypeOf(const FunctionDecl* function) {
    Prototype prototype{function->getQualifiedNameAsString()};
    if (isa<CXXMethodDecl>(function))
      prototype.symbols = names.getAllManglings(function);
    prototype.symbols.push_back(names.getName(function));
    for (auto [index, parameter] : llvm::enumerate(function->parameters()))
      prototype.parameters.push_back({fmt::format("p{}", index), spell(parameter->getType()),
                                      parameter->getType()->isArithmeticType(),
                                      valueOf(parameter->getType())});
    QualType returned = function->getReturnType();
    prototype.resultType = spell(returned);
    prototype.returnsNumber = returned->isArithmeticType();
    if (!returned->isVoidType())
      prototype.resultValue = valueOf(returned);
    prototype.head = headOf(function, prototype);
    if (isa<CXXConstructorDecl, CXXDestructorDecl>(function))
      if (const CXXRecordDecl* record = cast<CXXMethodDecl>(function)->getParent();
          !record->isAggregate())
        prototype.classEnd =
            sources.getDecomposedExpansionLoc(record->getBraceRange().getEnd()).second;
    return prototype;
  }

  ASTContext& context;
  const SourceManager& sources;
  Outline& result;
  ASTNameGenerator names;
};

} // namespace

Outline outline(const Source& source, const Profile& profile) {
  Outline result;
  inspect(source, profile, [&](ASTContext& context) { Outliner(context, result).run(); });
  return result;
}

} // namespace unwindle::syntax
