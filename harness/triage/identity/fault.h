#pragma once

#include "harness/check/check.h"
#include "reports/records/proof.h"

namespace unwindle::triage {

/// How a compiler is held to the oracle.
enum class Method : uint8_t { Run, Prove };

/// With the little time that triage can give each entry. Empty for a compiler that has no LLVM IR.
std::vector<records::Proof> proveQuickly(const Source& source, const driver::Compiler& compiler,
                                         const std::vector<std::string>& entries);

/// One thing that a compiler does wrong in one entry.
struct Fault {
  std::string signature;
  records::Result result; ///< With this fault's difference alone.
  Method method = Method::Run;

  /// Whether the other breaks the same rule in the same way, or is the same crash.
  bool isLike(const Fault& other) const;
  /// Whether both are wrong traces on the same way out, whatever rules they break.
  bool isNear(const Fault& other) const;
  /// Whether models explain it.
  bool isKnown() const {
    return !result.differences.empty() && !result.differences[0].known.empty();
  }
  /// The entry, and the path if there is one.
  check::CheckOptions checkOptions() const;
};

/// What one compiler made of a case.
struct CheckOutcome {
  CheckOutcome(Method method, const Source& source, const driver::Compiler& compiler,
               const check::CheckOptions& checkOptions);
  CheckOutcome(std::vector<records::Result> given, Method method, const Source& source,
               const driver::Compiler& compiler);

  bool isAllRight() const;
  /// Or else one with the very same path and trace.
  std::optional<Fault> findLike(const Fault& wanted) const;

  std::vector<records::Result> results;
  std::vector<Fault> faults;
};

/// The first fault whose signature matches: by running, or else by proof. Throws `InputError` if
/// there is none.
Fault requireFault(const Source& source, const driver::Compiler& compiler,
                   const check::CheckOptions& checkOptions, const std::string& pattern = "*");

} // namespace unwindle::triage
