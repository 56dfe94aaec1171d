#include "harness/check/excuses.h"

#include "lowering/driver/dependencies.h"

#include <fmt/format.h>

namespace unwindle::check {

using driver::Failure;

namespace {

/// That of one entry, or of any.
const Assumption* unmodelledIn(const Case& translated, std::optional<uint32_t> entry = {}) {
  auto found = llvm::find_if(translated.assumptions, [&](const Assumption& each) {
    return each.kind == Assumption::Kind::Unmodelled &&
           (!entry || llvm::is_contained(each.entries, *entry));
  });
  return found == translated.assumptions.end() ? nullptr : &*found;
}

} // namespace

std::string excuseFor(const Assumption& assumption) {
  return fmt::format("it depends on {}, which {}", assumption.what,
                     assumption.kind == Assumption::Kind::Unmodelled
                         ? "is not modelled"
                         : "the compiler does not confirm as the oracle has it");
}

Excuse Excuses::forAnyBlame() const {
  for (const std::string& header : testCase.translated.ownHeaders) {
    if (!headers)
      headers = driver::headersReadFor(testCase.source, toolchain);
    std::error_code isAbsent;
    if (!toolchain.isBackEnd && llvm::none_of(*headers, [&](const std::string& each) {
          return std::filesystem::equivalent(each, header, isAbsent);
        }))
      return "it does not read " + header + ", as the oracle does";
    auto written = std::filesystem::last_write_time(header, isAbsent);
    if (toolchain.configuredAt < written && written <= std::chrono::file_clock::now())
      return header + " was changed during the check";
  }
  return compiler.excuse();
}

Excuse Excuses::forWrongCode(uint32_t entry) const {
  // The reference lowering has only what was modelled.
  if (testCase.inputForm.isLowered())
    return forAnyBlame();
  const Assumption* doubted = unmodelledIn(testCase.translated, entry);
  if (!doubted && asksForFacts)
    doubted = facts.unconfirmedFor(entry);
  return doubted ? excuseFor(*doubted) : forAnyBlame();
}

Excuse Excuses::forWrongTrace(uint32_t entry) const {
  if (!toolchain.lackedFeature.empty())
    return fmt::format("it compiles for {}, which this processor lacks", toolchain.lackedFeature);
  return forWrongCode(entry);
}

// GCC then takes it that a replaceable allocation function does not touch the program's memory.
Excuse Excuses::forAssumption(const judge::Diagnosis& diagnosis) const {
  constexpr const char* option = "assume-sane-operators-new-delete";
  bool hasFailed = llvm::any_of(
      llvm::ArrayRef(diagnosis.expected.events).take_front(diagnosis.divergence),
      [](const machine::Event& event) { return event.kind == core::EventKind::FailedAllocation; });
  bool isOfValues =
      diagnosis.memory || diagnosis.symptom == judge::Symptom::WrongValue || !diagnosis.isChecked;
  if (toolchain.family != driver::Family::Gcc || toolchain.majorVersion < 15 ||
      llvm::is_contained(toolchain.command, fmt::format("-fno-{}", option)) ||
      !(testCase.code.replacesHeap ? isOfValues : hasFailed && diagnosis.memory))
    return std::nullopt;
  return fmt::format("it compiles with -f{}", option);
}

// Clang 22 accepted the case. That makes it valid only for a compiler that has what it uses.
Excuse Excuses::forRefusal(const Failure& failure) const {
  const Case& translated = testCase.translated;
  if (failure.kind == Failure::Kind::OmitsDefinition)
    return unmodelledIn(translated) ? excuseFor(*unmodelledIn(translated)) : forAnyBlame();
  if (testCase.inputForm.isLowered())
    return "the IR is that of LLVM 22, and it may not read that";
  if (translated.extension && failure.cause != Failure::Cause::Assembler)
    return "the case is not standard C++ (" + *translated.extension + ")";
  for (const Assumption& assumption : translated.assumptions)
    if (assumption.kind == Assumption::Kind::Untestable)
      return excuseFor(assumption);
  // [temp.res.general]
  for (auto [first, last] : translated.unusedTemplates)
    if (failure.line != 0 && first <= failure.line && failure.line <= last)
      return "a template that is never instantiated may have no valid specialisation";
  switch (failure.cause) {
  case Failure::Cause::MissingHeader: return "it lacks a header";
  // [using.linkage] leaves it to the library which linkage its C functions have.
  case Failure::Cause::ConflictingLinkage:
    return "the case declares a library function in another way than its headers do";
    // [intro.compliance.general]
  case Failure::Cause::Limit: return "that is one of its limits";
  case Failure::Cause::FailedAssertion: return "a constant may rightly have another value for it";
  case Failure::Cause::NoDiagnosticRequired:
    return "the case may be ill-formed in a way that needs no diagnostic";
  // [temp.inst]
  case Failure::Cause::Deduction: return "it may instantiate a template that Clang 22 does not";
  case Failure::Cause::ReservedName: return "it may lack an extension";
  default: break;
  }
  bool isClang = toolchain.family == driver::Family::Clang;
  bool isComplete = translated.standard <= 2017 || (isClang && toolchain.majorVersion >= 22) ||
                    (translated.standard == 2020 && toolchain.majorVersion >= (isClang ? 19 : 12));
  return isComplete ? forAnyBlame() : "it does not have all of this standard";
}

} // namespace unwindle::check
