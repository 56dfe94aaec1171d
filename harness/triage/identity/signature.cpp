#include "harness/triage/identity/signature.h"

#include "harness/triage/identity/constructs.h"
#include "harness/triage/identity/variants.h"
#include "lowering/driver/diagnostics.h"
#include "oracle/core/spelling.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

namespace unwindle::triage {

using records::Verdict;

namespace {

constexpr size_t slugLimit = 60;

/// The words of a message, with nothing that a shell, a path or a pattern would act on.
std::string slugOf(llvm::StringRef text) {
  std::string slug;
  for (char character : text)
    if (llvm::isAlnum(character) || character == '_')
      slug += character;
    else if (!slug.empty() && slug.back() != '-')
      slug += '-';
  slug = llvm::StringRef(slug).take_front(slugLimit).rtrim('-').str();
  return slug.empty() ? "unknown" : slug;
}

/// A message without the names and numbers of one case.
std::string generalised(std::string message) {
  static const llvm::Regex particular("'[^']*'|\"[^\"]*\"|[^ ]*[0-9/%@][^ ]*");
  while (particular.match(message))
    message = particular.sub("", message);
  return message;
}

std::string crashSignatureOf(const records::Result& result) {
  driver::Crash crash = driver::readCrash(result.compilerOutput);
  // Only a real assertion is free of the case's own names. GCC's says only where it is.
  static const llvm::Regex place("^in [[:alnum:]_]+$");
  bool isAssertion = crash.isAssertion || place.match(crash.assertion);
  std::string why = crash.assertion.empty() ? "signal"
                    : isAssertion           ? crash.assertion
                                            : generalised(crash.assertion);
  // A function of LLVM's own library, such as Value::getName, says less than its caller.
  std::vector<std::string> functions;
  for (llvm::StringRef frame : llvm::ArrayRef(crash.frames).take_front(2))
    functions.push_back(frame.substr(frame.rfind(':') + 1).str());
  return fmt::format("crash/{}/{}", slugOf(why),
                     slugOf(functions.empty() ? crash.pass : llvm::join(functions, " ")));
}

} // namespace

std::string signaturePrefixOf(const driver::Compiler& compiler, const Source& source) {
  auto configured = compiler.configure(driver::flagsOf(source));
  const auto* toolchain = std::get_if<driver::Toolchain>(&configured);
  return fmt::format("{}/{}/", compiler.familyName(),
                     toolchain && compiler.canRun() ? core::spell(toolchain->profile.platform)
                                                    : compiler.targetName());
}

std::string signaturePrefixIn(llvm::StringRef signature) {
  return signature.take_front(signature.find('/', signature.find('/') + 1) + 1).str();
}

std::string signatureOf(const records::Result& result, const std::string& prefix) {
  if (result.verdict == Verdict::CompilerCrash)
    return prefix + crashSignatureOf(result) + (result.isFlaky ? flakySuffix : "");
  if (result.differences.empty()) {
    llvm::StringRef reason = result.reason;
    reason = reason.contains("error: ") ? reason.split("error: ").second : reason.split(':').first;
    return fmt::format("{}{}/{}", prefix, nameOf(result.verdict),
                       slugOf(generalised(reason.str())));
  }
  const records::Difference& difference = result.differences[0];
  // The order of a scope's cleanups does not depend on the statement that leaves it.
  bool isAnyNormalExit = difference.symptom == "out-of-order" &&
                         (difference.exit == "return" || difference.exit == "jump");
  return fmt::format("{}{}/{}/{}/{}", prefix, core::describe(difference.rule).name,
                     difference.symptom, slugOf(difference.object),
                     isAnyNormalExit ? "scope-end" : slugOf(difference.exit));
}

std::string refinedSignatureOf(const Fault& fault, const Source& reduced,
                               const driver::Compiler& compiler) {
  // A crash whose function is known has said all that there is to say.
  if (fault.result.verdict == Verdict::CompilerCrash && !fault.signature.ends_with("/unknown"))
    return fault.signature;
  std::set<std::string_view> needs =
      constructsIn(syntax::read(reduced, profileOf(reduced, compiler)));
  if (fault.method == Method::Prove)
    needs.insert("proof");
  else if (compiler.optimises() && !stillFails(fault, reduced, withFlags(compiler, {"-O0"})))
    needs.insert("optimised");
  std::string signature = fault.signature;
  for (std::string_view need : needs)
    signature += fmt::format("+{}", need);
  return signature;
}

std::string_view unrefined(std::string_view signature) {
  return signature.substr(0, signature.find('+'));
}

bool matches(std::string_view pattern, std::string_view text) {
  std::vector<std::string> parts;
  for (llvm::StringRef part : llvm::split(pattern, '*'))
    parts.push_back(llvm::Regex::escape(part));
  return llvm::Regex("^" + llvm::join(parts, ".*") + "$").match(text);
}

bool matchesUnrefined(std::string_view pattern, std::string_view signature) {
  return matches(unrefined(pattern), signature);
}

} // namespace unwindle::triage
