#pragma once

// The attributes, pragmas and extensions of a case. Only those that are listed as modelled or
// harmless let a compiler be blamed.

#include "oracle/frontend/assumed.h"

namespace clang {
class Preprocessor;
}

namespace unwindle::frontend {

class UnmodelledFinder {
public:
  void watch(Preprocessor& preprocessor);
  void noteWarning(const Diagnostic& warning);
  void search(const Ast& ast);

  std::vector<Assumed> found;
  /// One that changes no meaning, but that a compiler need not accept.
  std::optional<std::string> mayBeRefused;
};

/// See `Case::unusedTemplates`.
std::vector<std::pair<uint32_t, uint32_t>> unusedTemplatesIn(const Ast& ast);

} // namespace unwindle::frontend
