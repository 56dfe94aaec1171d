// Parses a case, and hands the tree to the translation.

#include "oracle/core/validate.h"
#include "oracle/frontend/module.h"
#include "oracle/frontend/run_clang.h"
#include "oracle/frontend/unmodelled.h"
#include "oracle/input_error.h"

#include "oracle/frontend/macros.h"
#include <clang/Basic/DiagnosticLex.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/SemaConsumer.h>

namespace unwindle::frontend {

namespace {

/// What one parse found.
struct Findings {
  std::optional<std::string> error;
  std::optional<std::string> extension;
  std::vector<Assumed> assumed;
  std::optional<Case> translated;
  bool lacksHeader = false;
  UnmodelledFinder unmodelled;
  std::vector<std::string> ownHeaders;
};

class Diagnostics final : public DiagnosticConsumer {
public:
  explicit Diagnostics(Findings& findings) : findings(findings) {}

  void HandleDiagnostic(DiagnosticsEngine::Level level, const Diagnostic& diagnostic) override {
    if (level == DiagnosticsEngine::Warning)
      findings.unmodelled.noteWarning(diagnostic);
    // GCC accepts these jumps, and the tree is whole despite the error.
    bool isIndirectJump = diagnostic.getID() == diag::err_indirect_goto_in_protected_scope;
    const auto& ids = *diagnostic.getDiags()->getDiagnosticIDs();
    bool isExtension = isIndirectJump || (level == DiagnosticsEngine::Warning &&
                                          ids.isExtensionDiag(diagnostic.getID()));
    std::optional<std::string>& slot = isExtension ? findings.extension : findings.error;
    if (slot || (!isExtension && level < DiagnosticsEngine::Error))
      return;
    llvm::SmallString<128> message;
    diagnostic.FormatDiagnostic(message);
    slot = message.str();
    findings.lacksHeader |= diagnostic.getID() == diag::err_pp_file_not_found;
    if (diagnostic.hasSourceManager() && diagnostic.getLocation().isValid()) {
      const SourceManager& sources = diagnostic.getSourceManager();
      PresumedLoc place = sources.getPresumedLoc(sources.getExpansionLoc(diagnostic.getLocation()));
      slot = fmt::format("{}:{}:{}: {}", place.getFilename(), place.getLine(), place.getColumn(),
                         *slot);
    }
  }

private:
  Findings& findings;
};

class HeaderWatch final : public PPCallbacks {
public:
  explicit HeaderWatch(Findings& findings) : findings(findings) {}

  void InclusionDirective(SourceLocation, const Token&, llvm::StringRef, bool, CharSourceRange,
                          OptionalFileEntryRef file, llvm::StringRef, llvm::StringRef,
                          const clang::Module*, bool, SrcMgr::CharacteristicKind kind) override {
    if (file && kind == SrcMgr::C_User && !file->getName().starts_with(libraryFolder))
      findings.ownHeaders.push_back(file->getName().str());
  }

private:
  Findings& findings;
};

class Translator final : public SemaConsumer {
public:
  Translator(const Profile& profile, Findings& findings) : profile(profile), findings(findings) {}

  void InitializeSema(Sema& sema) override { module.emplace(sema, profile); }
  void HandleCXXStaticMemberVarInstantiation(VarDecl* variable) override {
    module->addInstantiatedVariable(variable);
  }
  bool HandleTopLevelDecl(DeclGroupRef group) override {
    for (const Decl* declaration : group)
      if (const auto* variable = dyn_cast<VarDecl>(declaration);
          variable && isTemplateInstantiation(variable->getTemplateSpecializationKind()))
        module->addInstantiatedVariable(variable);
    return true;
  }
  void HandleTranslationUnit(ASTContext& context) override {
    if (findings.error)
      return;

    const LangOptions& language = context.getLangOpts();
    findings.unmodelled.search(*module);
    llvm::append_range(findings.assumed, findings.unmodelled.found);
    findings.translated = module->translate(std::move(findings.assumed));
    findings.translated->unusedTemplates = unusedTemplatesIn(*module);
    findings.translated->standard = language.CPlusPlus23 || language.C23 ? 2023
                                    : language.CPlusPlus20               ? 2020
                                                                         : 2017;
    // What the translation itself instantiated may be invalid. The case need not be.
    findings.error.reset();
  }

private:
  const Profile& profile;
  Findings& findings;
  std::optional<Module> module;
};

class Action final : public ASTFrontendAction {
public:
  Action(const Profile& profile, Findings& findings) : profile(profile), findings(findings) {}

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance& compiler,
                                                 llvm::StringRef /*file*/) override {
    compiler.getPreprocessor().addPPCallbacks(std::make_unique<HeaderWatch>(findings));
    useMacrosOf(profile, compiler.getPreprocessor(), findings.assumed);
    findings.unmodelled.watch(compiler.getPreprocessor());
    return std::make_unique<Translator>(profile, findings);
  }

private:
  const Profile& profile;
  Findings& findings;
};

/// Makes the function that has the problem unsupported. False if that cannot mend it.
bool refuse(core::Program& program, const core::Problem& problem) {
  if (!problem.function)
    return false;
  core::Function& function = program.functions[*problem.function];
  core::Block stop{
      {core::Stop{core::Stop::Kind::Unsupported, "code that is nested or entered in this way"},
       problem.location}};
  return !function.body.empty() && std::exchange(function.body, stop) != stop;
}

Findings parse(Source source, const Profile& profile, bool withClasses) {
  if (withClasses && !source.isC())
    source.text += fmt::format("\n\n#include \"{}classes.inc\"\n", libraryFolder);
  Findings findings;
  Diagnostics diagnostics(findings);
  Action action(profile, findings);
  runClang(source, profile, diagnostics, action);
  return findings;
}

} // namespace

} // namespace unwindle::frontend

unwindle::Case unwindle::readCase(const Source& source, const Profile& profile) {
  frontend::Findings findings = frontend::parse(source, profile, true);
  // An error may be the models' own, if the library is not one that they know.
  if (findings.error)
    findings = frontend::parse(source, profile, false);
  if (findings.lacksHeader && core::usesOurHeaders(profile.platform))
    *findings.error += "; docs/targets.md lists the headers of this target";
  if (!findings.translated)
    throw InputError(findings.error.value_or(source.path + ": Clang could not read it"));
  Case result = std::move(*findings.translated);
  for (const auto& extension : {findings.unmodelled.mayBeRefused, findings.extension})
    if (extension)
      result.extension = extension;
  result.ownHeaders = std::move(findings.ownHeaders);
  // Nesting past the core's limit, or a computed goto into a try block, shows only here.
  while (std::optional<core::Problem> problem = core::validate(result.program))
    if (!frontend::refuse(result.program, *problem))
      throw InputError(source.path +
                       ": the oracle cannot model what it declares: " + problem->message);
  return result;
}
