#pragma once

// A signature is FAMILY/TARGET/RULE/SYMPTOM/OBJECT/EXIT, FAMILY/TARGET/crash/WHY/WHERE or
// FAMILY/TARGET/rejected/MESSAGE. Refining appends what a reduced case still needs: +goto+try.

#include "harness/triage/identity/fault.h"

namespace unwindle::triage {

/// Ends the signature of a crash that does not come every time.
constexpr const char* flakySuffix = "+flaky";

/// FAMILY/TARGET/. A case may name a target if the command does not.
std::string signaturePrefixOf(const driver::Compiler& compiler, const Source& source = {});

std::string signaturePrefixIn(llvm::StringRef signature);

/// The result must blame the compiler. Only its first difference counts.
std::string signatureOf(const records::Result& result, const std::string& prefix);

/// `fault` is that of `reduced`.
std::string refinedSignatureOf(const Fault& fault, const Source& reduced,
                               const driver::Compiler& compiler);

/// Without what comes after its first `+`.
std::string_view unrefined(std::string_view signature);

/// In a pattern, `*` stands for any text.
bool matches(std::string_view pattern, std::string_view text);
/// Whether some refinement of the signature could match.
bool matchesUnrefined(std::string_view pattern, std::string_view signature);

} // namespace unwindle::triage
