#include "oracle/syntax/inspect.h"

#include "oracle/frontend/run_clang.h"
#include "oracle/input_error.h"
#include "oracle/syntax/tree.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/Format/Format.h>
#include <clang/Frontend/FrontendAction.h>

namespace unwindle::syntax {

using namespace clang;

namespace {

using Use = llvm::function_ref<void(ASTContext&)>;

class Errors final : public DiagnosticConsumer {
public:
  explicit Errors(size_t textSize) : textSize(textSize) {}

  void HandleDiagnostic(DiagnosticsEngine::Level level, const Diagnostic& diagnostic) override {
    if (level < DiagnosticsEngine::Error)
      return;
    offsets.push_back(textSize);
    if (!diagnostic.hasSourceManager() || diagnostic.getLocation().isInvalid())
      return;
    const SourceManager& sources = diagnostic.getSourceManager();
    if (auto [file, offset] = sources.getDecomposedExpansionLoc(diagnostic.getLocation());
        file == sources.getMainFileID())
      offsets.back() = offset;
  }

  const size_t textSize;
  std::vector<size_t> offsets;
};

class Inspection final : public ASTFrontendAction {
public:
  explicit Inspection(Use use) : use(use) {}

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance& /*compiler*/,
                                                 llvm::StringRef /*file*/) override {
    struct Consumer final : ASTConsumer {
      explicit Consumer(Use use) : use(use) {}
      void HandleTranslationUnit(ASTContext& context) override { use(context); }
      Use use;
    };
    return std::make_unique<Consumer>(use);
  }

private:
  Use use;
};

void parse(const Source& source, const Profile& profile, Errors& errors, Use use) {
  Inspection inspection(use);
  Profile whole = profile;
  whole.keepsHeaders = true;
  llvm::append_values(whole.flags, "-ferror-limit=0", "-fno-spell-checking");
  // There the body of a template that nothing uses would not be in the tree.
  if (hasMicrosoftAbi(profile.platform) || !profile.foreignTriple.empty())
    whole.flags.emplace_back("-fno-delayed-template-parsing");
  frontend::runClang(source, whole, errors, inspection);
}

} // namespace

void inspect(const Source& source, const Profile& profile, Use use) {
  Errors errors(source.text.size());
  parse(source, profile, errors, use);
}

bool looksLikeEntry(const FunctionDecl* function) {
  return function->doesThisDeclarationHaveABody() && function->isExternallyVisible() &&
         !function->isInlined() && !function->isTemplated();
}

std::vector<size_t> errorsIn(const Source& source, const Profile& profile) {
  Errors errors(source.text.size());
  try {
    parse(source, profile, errors, [](ASTContext& /*context*/) {});
  } catch (const InputError&) {
    return {std::string::npos};
  }
  return errors.offsets;
}

std::string format(const std::string& text) {
  format::FormatStyle style = format::getLLVMStyle();
  style.MaxEmptyLinesToKeep = 0;
  style.ReflowComments = format::FormatStyle::RCS_Never;
  style.LineEnding = format::FormatStyle::LE_LF;
  tooling::Replacements changes = format::reformat(style, text, {tooling::Range(0, text.size())});
  std::string formatted = llvm::cantFail(tooling::applyAllReplacements(text, changes));
  return llvm::StringRef(formatted).trim().str() + "\n";
}

} // namespace unwindle::syntax
