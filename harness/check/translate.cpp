#include "harness/check/translate.h"

#include "harness/check/reading.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>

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
  llvm::StringSet<> names;
  for (llvm::StringRef rest = text.substr(text.find('_')); !rest.empty();
       rest = rest.substr(rest.find('_'))) {
    llvm::StringRef name =
        rest.take_while([](char each) { return llvm::isAlnum(each) || each == '_'; });
    names.insert(name);
    rest = rest.drop_front(name.size());
  }
  if (profile.macros)
    std::erase_if(*profile.macros, [&](const auto& macro) { return !names.contains(macro.first); });
  profile.isClang |= !text.contains("trivial_abi") && !text.contains("no_destroy") &&
                     !text.contains("__PRETTY_FUNCTION__");
  return profile;
}

bool isValid(const Source& source, const Profile& profile) try {
  readCase(source, profile);
  return true;
} catch (const InputError&) {
  return false;
}

Profile onLinux(Profile profile) {
  profile.platform = core::Platform::Linux;
  profile.macros.reset();
  std::erase_if(profile.flags, [](llvm::StringRef flag) {
    return flag.starts_with("-fms-") || flag == "-fdelayed-template-parsing";
  });
  return profile;
}

Profile withOurMacros(Profile profile) {
  profile.macros.reset();
  return profile;
}

/// A valid case may be for one compiler only, or need more of the library than our stand-ins for
/// its headers have.
std::variant<Case, Failure> readOrExcuse(const Source& source, const Profile& profile) {
  try {
    return readForTarget(source, profile);
  } catch (const PastLimit&) {
    throw;
  } catch (const InputError& error) {
    if (source.isCoreText())
      throw;
    if (profile.macros && isValid(source, withOurMacros(profile)))
      return Failure{
          Failure::Kind::Lacks,
          fmt::format("with its macros, the oracle cannot read the case: {}", error.what())};
    if (!core::usesOurHeaders(profile.platform) ||
        !llvm::StringRef(source.text).contains("include") || !isValid(source, onLinux(profile)))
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
