#pragma once

#include <clang/Frontend/Utils.h>

namespace unwindle::frontend {

/// Clang's parser and the translation both recurse on the depth of the source.
constexpr unsigned parserStackSize = 512 << 20;

/// Abandons a parse that would otherwise overflow the stack, or never end. The parse must run under
/// a `CrashRecoveryContext`, since Clang has no other way out.
class SourceLimits final : public clang::DependencyCollector {
public:
  void attachToPreprocessor(clang::Preprocessor& preprocessor) override;

  /// The limit that stopped the parse, as a sentence. Empty if none did.
  std::string_view passed() const { return limitPassed; }

private:
  void count(const clang::Token& token);

  std::string_view limitPassed;
  uintptr_t stackBottom = 0;
  size_t tokens = 0;
  size_t tokensOfStatement = 0;
};

} // namespace unwindle::frontend
