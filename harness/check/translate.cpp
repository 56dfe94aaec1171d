#include "harness/check/translate.h"

#include "harness/check/reading.h"

#include <fmt/format.h>

namespace unwindle::check {

using driver::Failure;

namespace {

/// Forgets what cannot matter to this text, so that more compilers share the oracle's work.
Profile narrow(Profile profile, llvm::StringRef text) {
  if (text.contains("include") ||
      llvm::any_of(profile.flags, [](llvm::StringRef flag) { return flag.starts_with("-D"); }) ||
      llvm::is_contained(profile.flags, "-include"))
    return profile;
  profile.libraryIncludes.clear();
  profile.isClang |= !text.contains("trivial_abi") && !text.contains("no_destroy") &&
                     !text.contains("__PRETTY_FUNCTION__");
  return profile;
}

bool isValidOnLinux(const Source& source, Profile profile) {
  profile.platform = core::Platform::Linux;
  std::erase_if(profile.flags, [](llvm::StringRef flag) {
    return flag.starts_with("-fms-") || flag == "-fdelayed-template-parsing";
  });
  try {
    readCase(source, profile);
    return true;
  } catch (const InputError&) {
    return false;
  }
}

/// A valid case may need more of the library than our stand-ins for its headers have.
std::variant<Case, Failure> readOrExcuse(const Source& source, const Profile& profile) {
  try {
    return readForTarget(source, profile);
  } catch (const InputError& error) {
    if (!core::usesOurHeaders(profile.platform) || source.isCoreText() ||
        !llvm::StringRef(source.text).contains("include") || !isValidOnLinux(source, profile))
      throw;
    return Failure{Failure::Kind::Lacks,
                   fmt::format("the headers of the {} target lack something: {}",
                               hasMicrosoftAbi(profile.platform) ? "MSVC" : "WebAssembly",
                               error.what())};
  }
}

/// All that decides what the oracle makes of a case.
struct View {
  std::string text;
  Profile profile;
  bool needsLowering;
  bool operator==(const View&) const = default;
};

std::variant<View, Failure> viewOf(const Source& source, const driver::Toolchain& toolchain) {
  std::variant<std::string, Failure> decided = textFor(source, toolchain);
  const auto* failure = std::get_if<Failure>(&decided);
  // Any other error is the case's or the compiler's, and the later steps tell which.
  if (failure && failure->kind == Failure::Kind::Lacks)
    return *failure;
  std::string text = failure ? source.text : std::get<std::string>(decided);
  return View{text, narrow(toolchain.profile, text), toolchain.isBackEnd || source.isCoreText()};
}

/// The index of a translation, or why there is none.
using Placement = std::variant<size_t, Failure>;

Placement place(const Source& source, const View& view, std::vector<Translation>& translations) {
  std::variant<Case, Failure> read = readOrExcuse({source.path, view.text}, view.profile);
  if (const auto* failure = std::get_if<Failure>(&read))
    return *failure;
  // Other headers may still give the same program.
  for (auto [index, other] : llvm::enumerate(translations))
    if (other.needsLowering == view.needsLowering && other.translated == std::get<Case>(read))
      return index;
  translations.push_back({std::get<Case>(std::move(read)), view.needsLowering});
  return translations.size() - 1;
}

} // namespace

std::vector<Translation> translate(const Source& source, Toolchains toolchains,
                                   Failures& failures) {
  std::vector<Translation> translations;
  std::vector<std::pair<View, Placement>> seen;
  auto placementOf = [&](const driver::Toolchain& toolchain) -> Placement {
    std::variant<View, Failure> made = viewOf(source, toolchain);
    const auto* view = std::get_if<View>(&made);
    if (!view)
      return std::get<Failure>(made);
    for (const auto& [other, placement] : seen)
      if (other == *view)
        return placement;
    return seen.emplace_back(*view, place(source, *view, translations)).second;
  };
  for (auto& [index, toolchain] : toolchains) {
    Placement placement = placementOf(toolchain);
    if (const auto* failure = std::get_if<Failure>(&placement))
      failures.emplace(index, *failure);
    else
      translations[std::get<size_t>(placement)].toolchains.emplace(index, std::move(toolchain));
  }
  return translations;
}

} // namespace unwindle::check
