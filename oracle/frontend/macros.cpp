#include "oracle/frontend/macros.h"

#include "oracle/frontend/run_clang.h"

#include <clang/Lex/Preprocessor.h>
#include <fmt/format.h>
#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/StringExtras.h>

namespace unwindle::frontend {

namespace {

using llvm::StringRef;

bool startsWithAny(StringRef name, std::initializer_list<StringRef> prefixes) {
  return llvm::any_of(prefixes, [&](StringRef prefix) { return name.starts_with(prefix); });
}

class MacroSwap final : public PPCallbacks {
public:
  MacroSwap(const Profile& profile, Preprocessor& preprocessor, std::vector<Assumed>& assumed)
      : profile(profile), preprocessor(preprocessor), sources(preprocessor.getSourceManager()),
        assumed(assumed) {}

  void FileChanged(SourceLocation location, FileChangeReason reason,
                   SrcMgr::CharacteristicKind kind, FileID /*previous*/) override {
    FileID file = sources.getFileID(location);
    // The compiler's list has what the forced includes define, so it holds only after them.
    isSwapping |= profile.macros && reason == ExitFile && file == sources.getMainFileID();
    if (!isSwapping)
      return;
    bool isOwn =
        kind == SrcMgr::C_User && !sources.getFilename(location).starts_with(libraryFolder);
    if (isOwn && scanned.insert(file).second)
      scan(sources.getBufferData(file));
    for (auto [name, both] : definitions)
      // One that a file has defined anew stays as it is.
      if (auto [ours, theirs] = both; preprocessor.getMacroInfo(name) == (isOwn ? ours : theirs))
        define(name, isOwn ? theirs : ours, location);
  }

  void MacroExpands(const Token& name, const MacroDefinition& /*definition*/, SourceRange /*range*/,
                    const MacroArgs* /*arguments*/) override {
    note(name);
  }
  void Defined(const Token& name, const MacroDefinition& /*definition*/,
               SourceRange /*range*/) override {
    note(name);
  }
  void Ifdef(SourceLocation /*location*/, const Token& name,
             const MacroDefinition& /*definition*/) override {
    note(name);
  }
  void Ifndef(SourceLocation /*location*/, const Token& name,
              const MacroDefinition& /*definition*/) override {
    note(name);
  }
  // The C++ library and the case's own folder are the same for us as for the compiler.
  void HasInclude(SourceLocation location, StringRef /*name*/, bool /*isAngled*/,
                  OptionalFileEntryRef file, SrcMgr::CharacteristicKind kind) override {
    if (!file || (kind != SrcMgr::C_User && !file->getName().contains("/c++/")))
      assume("__has_include", sources.getExpansionLoc(location), Assumption::Kind::Untestable);
  }

private:
  /// Only the names that a file has are swapped, since most files have none.
  void scan(StringRef text) {
    auto isInName = [](char each) { return llvm::isAlnum(each) || each == '_'; };
    while (!text.empty()) {
      text = text.drop_until(isInName);
      StringRef name = text.take_while(isInName);
      text = text.drop_front(name.size());
      if (name.ends_with("GNUC_PREREQ"))
        scan("__GNUC__ __GNUC_MINOR__");
      // GCC spells the limits of floating types through long double.
      else if (name.starts_with("_") && !startsWithAny(name, {"__FLT", "__DBL", "__LDBL"}))
        add(name);
    }
  }

  void add(StringRef name) {
    IdentifierInfo* identifier = preprocessor.getIdentifierInfo(name);
    MacroInfo* ours = preprocessor.getMacroInfo(identifier);
    auto theirs = profile.macros->find(std::string_view(name));
    bool isPredefined = ours ? ours->isObjectLike() && !ours->isBuiltinMacro() &&
                                   sources.isWrittenInBuiltinFile(ours->getDefinitionLoc())
                             : theirs != profile.macros->end();
    if (isPredefined && !definitions.contains(identifier))
      definitions[identifier] = {ours, theirs == profile.macros->end() ? nullptr
                                                                       : macroFrom(theirs->second)};
  }

  MacroInfo* macroFrom(const std::string& text) {
    FileID file = sources.createFileID(llvm::MemoryBuffer::getMemBufferCopy(text, "<built-in>"),
                                       SrcMgr::C_System);
    Lexer lexer(file, sources.getBufferOrFake(file), sources, preprocessor.getLangOpts());
    llvm::SmallVector<Token> tokens;
    for (Token token; lexer.LexFromRawLexer(token), token.isNot(tok::eof); tokens.push_back(token))
      if (token.is(tok::raw_identifier))
        preprocessor.LookUpIdentifierInfo(token);
    MacroInfo* macro = preprocessor.AllocateMacroInfo(sources.getLocForStartOfFile(file));
    macro->setTokens(tokens, preprocessor.getPreprocessorAllocator());
    macro->setDefinitionEndLoc(sources.getLocForEndOfFile(file));
    return macro;
  }

  void define(IdentifierInfo* name, MacroInfo* macro, SourceLocation location) {
    if (macro)
      preprocessor.appendDefMacroDirective(name, macro, location);
    else
      preprocessor.appendMacroDirective(name, new (preprocessor.getPreprocessorAllocator())
                                                  UndefMacroDirective(location));
  }

  void note(const Token& token) {
    StringRef name = token.getIdentifierInfo()->getName();
    // The profile fixes the first, and the second depends on the file that it names.
    if (!name.starts_with("__") || name == "__cpp_exceptions" || name == "__has_include")
      return;
    if (startsWithAny(name, {"__has_", "__is_"}))
      assume(name, token.getLocation(), Assumption::Kind::Untestable);
    else if (startsWithAny(name, {"__DATE__", "__TIME", "__BASE_FILE__"}) ||
             (!isSwapping && startsWithAny(name, {"__GNU", "__clang", "__llvm", "__VERSION__",
                                                  "__OPTIMIZE", "__NO_INLINE__", "__cpp_"})))
      assume(name, token.getLocation(), Assumption::Kind::Unmodelled);
  }

  void assume(StringRef name, SourceLocation location, Assumption::Kind kind) {
    if (!sources.isInSystemHeader(sources.getSpellingLoc(location)))
      assumed.push_back({{fmt::format("the macro {}", name.str()), kind}, location});
  }

  const Profile& profile;
  Preprocessor& preprocessor;
  SourceManager& sources;
  std::vector<Assumed>& assumed;
  bool isSwapping = false;
  llvm::DenseSet<FileID> scanned;
  /// Ours and theirs. Either may be null.
  llvm::MapVector<IdentifierInfo*, std::pair<MacroInfo*, MacroInfo*>> definitions;
};

} // namespace

void useMacrosOf(const Profile& profile, Preprocessor& preprocessor,
                 std::vector<Assumed>& assumed) {
  if (!profile.hasOurMacros)
    preprocessor.addPPCallbacks(std::make_unique<MacroSwap>(profile, preprocessor, assumed));
}

} // namespace unwindle::frontend
