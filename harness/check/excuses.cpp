#include "harness/check/excuses.h"

#include "lowering/driver/dependencies.h"

#include <fmt/format.h>

namespace unwindle::check {

using driver::Failure;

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
  const auto& unmodelled = testCase.translated.unmodelled;
  if (auto found = unmodelled.find(entry);
      found != unmodelled.end() && !testCase.inputForm.isLowered())
    return fmt::format("it depends on {}, which is not modelled", found->second);
  return forAnyBlame();
}

Excuse Excuses::forWrongTrace(uint32_t entry) const {
  if (!toolchain.lackedFeature.empty())
    return fmt::format("it compiles for {}, which this processor lacks", toolchain.lackedFeature);
  return forWrongCode(entry);
}

// Clang 22 accepted the case. That makes it valid only for a compiler that has what it uses.
Excuse Excuses::forRefusal(const Failure& failure) const {
  const Case& translated = testCase.translated;
  if (failure.kind == Failure::Kind::OmitsDefinition)
    return translated.unmodelled.empty() ? forAnyBlame()
                                         : forWrongCode(translated.unmodelled.begin()->first);
  if (testCase.inputForm.isLowered())
    return "the IR is that of LLVM 22, and it may not read that";
  if (translated.extension)
    return "the case is not standard C++ (" + *translated.extension + ")";
  switch (failure.cause) {
  case Failure::Cause::MissingHeader: return "it lacks a header";
  // [using.linkage] leaves it to the library which linkage its C functions have.
  case Failure::Cause::ConflictingLinkage:
    return "the case declares a library function in another way than its headers do";
  case Failure::Cause::ReservedName: return "it may lack an extension";
  default: break;
  }
  bool isClang = toolchain.family == driver::Family::Clang;
  bool isComplete = translated.standard <= 2017 || (isClang && toolchain.majorVersion >= 22) ||
                    (translated.standard == 2020 && toolchain.majorVersion >= (isClang ? 19 : 12));
  return isComplete ? forAnyBlame() : "it does not have all of this standard";
}

} // namespace unwindle::check
