#include "oracle/frontend/source_limits.h"

#include <clang/Lex/Preprocessor.h>
#include <llvm/Support/CrashRecoveryContext.h>
#include <llvm/Support/ProgramStack.h>

namespace unwindle::frontend {

namespace {

constexpr size_t tokenLimit = 5'000'000;
// A chain of operators is parsed in a loop, but its tree is as deep as it is long.
constexpr size_t statementTokenLimit = 500'000;
// Room for 512 brackets, and for more than the 2,000 levels that the translation takes.
constexpr size_t stackLimit = 16 << 20;

} // namespace

void SourceLimits::attachToPreprocessor(clang::Preprocessor& preprocessor) {
  stackBottom = llvm::getStackPointer();
  // The arguments of a macro count too, as they are expanded.
  preprocessor.setPreprocessToken(true);
  preprocessor.setTokenWatcher([this](const clang::Token& token) { count(token); });
}

void SourceLimits::count(const clang::Token& token) {
  if (token.is(clang::tok::semi))
    tokensOfStatement = 0;
  // Clang may move to another stack for a while, which says nothing about the depth.
  size_t depth = stackBottom - llvm::getStackPointer();
  if (depth > stackLimit && depth < parserStackSize)
    limitPassed = "source may be nested at most 2,000 deep";
  else if (++tokens > tokenLimit)
    limitPassed = "a case may have at most 5 million tokens, with its headers and macros expanded";
  else if (++tokensOfStatement > statementTokenLimit)
    limitPassed = "a statement may have at most 500,000 tokens";
  else
    return;
  llvm::CrashRecoveryContext::GetCurrent()->HandleExit(1);
}

} // namespace unwindle::frontend
