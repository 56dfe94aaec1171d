#include "oracle/syntax/clang_options.h"

#include <clang/Options/Options.h>
#include <llvm/Option/ArgList.h>

bool unwindle::syntax::isClangOption(const std::string& flag) {
  unsigned missingAt = 0;
  unsigned missingCount = 0;
  return !clang::getDriverOptTable()
              .ParseArgs({flag.c_str(), "value"}, missingAt, missingCount)
              .hasArg(clang::options::OPT_UNKNOWN);
}
