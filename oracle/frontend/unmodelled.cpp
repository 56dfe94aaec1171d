#include "oracle/frontend/unmodelled.h"

#include "oracle/frontend/latitude.h"
#include "oracle/frontend/run_clang.h"

#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/Basic/DiagnosticLex.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

namespace unwindle::frontend {

using llvm::StringRef;

namespace {

bool isListed(StringRef list, StringRef name) {
  return llvm::is_contained(llvm::split(list, ' '), name);
}

bool isHarmlessAttribute(StringRef name) {
  constexpr llvm::StringLiteral names =
      // The translation follows these, or refuses them where they matter.
      "alias aligned align alignas Alignas alloc_align alloc_size always_destroy assume "
      "assume_aligned cleanup const constinit constructor destructor empty_bases final ifunc "
      "ignored init_priority malloc ms_abi musttail naked no_destroy no_unique_address nonnull "
      "noreturn Noreturn nothrow override packed preserve_all preserve_most pure returns_nonnull "
      "returns_twice sealed sysv_abi trivial_abi weak weakref abi_tag cdecl stdcall fastcall "
      "thiscall "
      // These change only warnings.
      "annotate deprecated fallthrough format format_arg lifetimebound maybe_unused nodiscard "
      "nonstring sentinel unused warn_unused warn_unused_result "
      // These change only how well the code is optimised, and where it is seen.
      "always_inline artificial cold disable_tail_calls dllexport externally_visible flatten "
      "forceinline hot likely may_alias minsize no_icf no_instrument_function no_sanitize "
      "no_sanitize_address no_stack_protector noclone nodebug noinline noipa nomerge "
      "not_tail_called optnone retain selectany tls_model uninitialized unlikely used visibility";
  return isListed(names, name);
}

/// By the name of its warning.
bool isHarmlessExtension(StringRef name) {
  static const llvm::Regex ofLaterStandard("^c(\\+\\+)?[0-9][0-9a-z]-");
  constexpr llvm::StringLiteral names =
      // The translation follows these, or refuses them.
      "gnu-anonymous-struct gnu-case-range gnu-conditional-omitted-operand gnu-empty-initializer "
      "gnu-label-as-value gnu-pointer-arith gnu-statement-expression gnu-auto-type gnu-designator "
      "gnu-statement-expression-from-macro-expansion language-extension-token nested-anon-types "
      "vla-extension vla-cxx-extension writable-strings dynamic-exception-spec register "
      // These are about spelling.
      "comment dollar-in-identifier-extension embedded-directive empty-translation-unit "
      "extra-semi extra-tokens format-pedantic gnu-binary-literal gnu-line-marker "
      "gnu-zero-variadic-macro-arguments implicit-int keyword-macro long-long macro-redefined main "
      "missing-declarations overlength-strings variadic-macros variadic-macro-arguments-omitted "
      "invalid-offsetof invalid-utf8 invalid-source-encoding backslash-newline-escape "
      "unicode-whitespace";
  return ofLaterStandard.match(name) || isListed(names, name);
}

/// What follows `optimize`, if it only picks a level, or turns off a plain optimisation.
constexpr const char* harmlessLevel =
    "optimize_* *\\(? *(([0-3]|\"(-?O?[0-3sgz]|(-f)?no-(inline|ipa-[a-z-]*|tree-[a-z-]*)|,)+\"),? "
    "*)+(\\)|$)";

bool isHarmlessPragma(StringRef text) {
  static const llvm::Regex harmless(fmt::format(
      "^(once|pack|message|warning|region|endregion|mark|comment|push_macro|pop_macro|(no)?unroll|"
      "(GCC|clang) +(diagnostic|visibility|warning|poison|unroll|loop|(push|pop|reset)_options)|"
      "(clang +)?optimize *(on|off|\\( *\"\")|GCC +{})",
      harmlessLevel));
  return harmless.match(text);
}

StringRef restOfLine(const SourceManager& sources, SourceLocation location) {
  auto [file, offset] = sources.getDecomposedSpellingLoc(location);
  return sources.getBufferData(file).substr(offset).split('\n').first.trim();
}

bool isInCase(const SourceManager& sources, SourceLocation location) {
  return location.isValid() && !sources.isInSystemHeader(sources.getExpansionLoc(location)) &&
         !sources.isInSystemMacro(location);
}

/// A declaration's own text starts after the `[[...]]` before it.
SourceLocation pastAttributes(const SourceManager& sources, SourceLocation location) {
  static const llvm::Regex lists("^[^];{]*\\]\\]([[:space:]]*\\[\\[[^];{]*\\]\\])*[[:space:]]*");
  llvm::SmallVector<StringRef> match;
  return location.isFileID() && lists.match(restOfLine(sources, location), &match)
             ? location.getLocWithOffset(static_cast<int>(match[0].size()))
             : location;
}

bool isPackedMember(const Stmt* node) {
  const auto* place = dyn_cast_or_null<Expr>(node);
  const auto* member =
      place && place->isGLValue() ? dyn_cast<MemberExpr>(place->IgnoreParenCasts()) : nullptr;
  const auto* field = member ? dyn_cast<FieldDecl>(member->getMemberDecl()) : nullptr;
  return field && (field->hasAttr<PackedAttr>() || field->getParent()->hasAttr<PackedAttr>());
}

class PragmaWatch final : public PPCallbacks {
public:
  PragmaWatch(Preprocessor& preprocessor, std::vector<Assumed>& found)
      : preprocessor(preprocessor), sources(preprocessor.getSourceManager()), found(found) {}

  void PragmaDirective(SourceLocation location, PragmaIntroducerKind introducer) override {
    if (!isInCase(sources, location) || sources.getFilename(location).starts_with(libraryFolder))
      return;
    // The lexer stands just before the pragma's own words, but for Microsoft's operator.
    StringRef text =
        introducer == PIK___pragma
            ? restOfLine(sources, location).split('(').second.ltrim()
            : restOfLine(sources,
                         static_cast<Lexer*>(preprocessor.getCurrentLexer())->getSourceLocation());
    if (!isHarmlessPragma(text))
      found.push_back({{fmt::format("the pragma '{}'", text.take_front(60).str())}});
  }

  // A case may not silence the warnings that tell us of its extensions.
  void PragmaDiagnostic(SourceLocation location, StringRef /*space*/, diag::Severity /*severity*/,
                        StringRef option) override {
    if (isInCase(sources, location))
      preprocessor.getDiagnostics().setSeverityForGroup(
          diag::Flavor::WarningOrError, option.substr(2), diag::Severity::Warning, location);
  }

private:
  Preprocessor& preprocessor;
  const SourceManager& sources;
  std::vector<Assumed>& found;
};

class AttributeSearch final : public DynamicRecursiveASTVisitor {
public:
  AttributeSearch(const Ast& ast, UnmodelledFinder& finder) : ast(ast), finder(finder) {}

  bool TraverseDecl(Decl* declaration) override {
    if (!declaration || ast.isInLibrary(declaration))
      return true;
    llvm::SaveAndRestore outer(owner, declaration->getLocation());
    return DynamicRecursiveASTVisitor::TraverseDecl(declaration);
  }
  bool VisitAttr(Attr* attribute) override {
    if (!isInCase(ast.context.getSourceManager(), attribute->getLocation()) ||
        attribute->isImplicit() || attribute->isInherited())
      return true;
    StringRef name = StringRef(attribute->getSpelling()).trim('_');
    // It may make two declarations one, wherever the other is.
    if (isa<AsmLabelAttr>(attribute))
      finder.found.push_back({{"an assembler name"}});
    else if (!isHarmlessAttribute(name))
      finder.found.push_back({{fmt::format("the attribute '{}'", name.str())}, owner});
    else if (!attribute->isStandardAttributeSyntax() || attribute->hasScope())
      finder.mayBeRefused = fmt::format("the attribute '{}'", name.str());
    return true;
  }
  bool VisitAttributedStmt(AttributedStmt* node) override {
    return llvm::all_of(node->getAttrs(),
                        [&](const Attr* each) { return VisitAttr(const_cast<Attr*>(each)); });
  }
  bool VisitAttributedTypeLoc(AttributedTypeLoc type) override {
    return !type.getAttr() || VisitAttr(const_cast<Attr*>(type.getAttr()));
  }
  bool VisitFileScopeAsmDecl(FileScopeAsmDecl* /*declaration*/) override {
    finder.found.push_back({{"assembly at file scope"}});
    return true;
  }
  // GCC binds the reference to a copy, or refuses.
  bool VisitStmt(Stmt* node) override {
    if (isa<CallExpr, CXXConstructExpr, DeclStmt, ReturnStmt, InitListExpr, ConditionalOperator>(
            node) &&
        llvm::any_of(node->children(), isPackedMember))
      finder.found.push_back({{"a reference to a packed member"}, owner});
    if (std::optional<std::string> what = latitudeIn(*node, ast.context))
      finder.found.push_back({{*what}, owner});
    return true;
  }
  bool VisitDecl(Decl* declaration) override {
    if (std::optional<std::string> what = latitudeIn(*declaration))
      finder.found.push_back({{*what}, owner});
    return true;
  }

  bool VisitTypeTraitExpr(TypeTraitExpr* /*node*/) override {
    finder.mayBeRefused = "a built-in trait";
    return true;
  }

  // Releases differ in which of these a constant may call.
  bool VisitDeclRefExpr(DeclRefExpr* node) override {
    const auto* callee = dyn_cast<FunctionDecl>(node->getDecl());
    if (unsigned builtin = callee ? callee->getBuiltinID() : 0;
        builtin != 0 && ast.context.BuiltinInfo.isConstantEvaluated(builtin) &&
        callee->getNameAsString().starts_with("__builtin_") &&
        isInCase(ast.context.getSourceManager(), node->getLocation()))
      finder.mayBeRefused = "a built-in function";
    return true;
  }

  bool VisitAsmStmt(AsmStmt* /*node*/) override {
    finder.mayBeRefused = "inline assembly";
    return true;
  }

private:
  const Ast& ast;
  UnmodelledFinder& finder;
  SourceLocation owner;
};

class TemplateSearch final : public DynamicRecursiveASTVisitor {
public:
  explicit TemplateSearch(const Ast& ast) : ast(ast) { ShouldVisitTemplateInstantiations = true; }

  bool TraverseDecl(Decl* declaration) override {
    return !declaration || ast.isInLibrary(declaration) ||
           DynamicRecursiveASTVisitor::TraverseDecl(declaration);
  }
  bool VisitFunctionDecl(FunctionDecl* function) override {
    if (function->doesThisDeclarationHaveABody() && function->isTemplated())
      patterns.push_back(function);
    else if (function->doesThisDeclarationHaveABody())
      used.insert(function->getTemplateInstantiationPattern());
    return true;
  }

  std::vector<const FunctionDecl*> patterns;
  llvm::DenseSet<const FunctionDecl*> used;

private:
  const Ast& ast;
};

} // namespace

std::vector<std::pair<uint32_t, uint32_t>> unusedTemplatesIn(const Ast& ast) {
  TemplateSearch search(ast);
  search.TraverseAST(ast.context);
  std::vector<std::pair<uint32_t, uint32_t>> lines;
  for (const FunctionDecl* pattern : search.patterns)
    if (!search.used.contains(pattern))
      lines.emplace_back(ast.locationOf(pattern->getBeginLoc()).line,
                         ast.locationOf(pattern->getEndLoc()).line);
  return lines;
}

void UnmodelledFinder::watch(Preprocessor& preprocessor) {
  preprocessor.addPPCallbacks(std::make_unique<PragmaWatch>(preprocessor, found));
}

void UnmodelledFinder::noteWarning(const Diagnostic& warning) {
  SourceLocation location = warning.getLocation();
  if (!warning.hasSourceManager() || !isInCase(warning.getSourceManager(), location))
    return;
  DiagnosticIDs& ids = *warning.getDiags()->getDiagnosticIDs();
  StringRef group = ids.getWarningOptionForDiag(warning.getID());
  llvm::SmallString<128> message;
  warning.FormatDiagnostic(message);
  if (group == "unknown-attributes" || group == "ignored-attributes") {
    // Clang has dropped it from the tree, and another compiler may obey it.
    static const llvm::Regex level(fmt::format("^[a-z_:]*{}", harmlessLevel));
    StringRef name = message.str().split('\'').second.split('\'').first;
    name = name.substr(name.rfind(':') + 1).trim('_');
    bool isHarmless = name == "optimize"
                          ? level.match(restOfLine(warning.getSourceManager(), location))
                          : group == "unknown-attributes" && isHarmlessAttribute(name);
    if (!isHarmless)
      found.push_back({{fmt::format("the attribute '{}'", name.str())},
                       pastAttributes(warning.getSourceManager(), location)});
  } else if (group == "gcc-compat" || group == "reserved-identifier" ||
             warning.getID() == diag::warn_cxx20_keyword) {
    mayBeRefused = message.str();
  } else if (ids.isExtensionDiag(warning.getID()) && !isHarmlessExtension(group)) {
    found.push_back({{fmt::format("an extension ({})", message.str().str())}, location});
  }
}

void UnmodelledFinder::search(const Ast& ast) {
  AttributeSearch(ast, *this).TraverseAST(ast.context);
  if (!found.empty())
    mayBeRefused = found[0].assumption.what;
}

} // namespace unwindle::frontend
