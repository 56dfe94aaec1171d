#include "lowering/driver/source_settings.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

namespace unwindle::driver {

using llvm::StringRef;

namespace {

/// False for most cases, which then cost no run of the preprocessor.
bool mayHaveSettings(const Source& source, const Compiler& compiler) {
  auto mentions = [](StringRef text, std::initializer_list<StringRef> words) {
    return llvm::any_of(words, [&](StringRef word) { return text.contains(word); });
  };
  // A header or a macro may bring one in.
  return mentions(source.text, {"ragma", "optimize", "target(", "target (", "target_", "include \"",
                                "include\""}) ||
         llvm::any_of(compiler.report().frontEnd, [&](const Option& option) {
           return mentions(option.text(),
                           {"-include", "-imacros", "ragma", "optimize", "target("}) ||
                  option.name.starts_with("-I");
         });
}

/// What the preprocessor makes of a case, without the system's headers.
struct OwnPart {
  std::string text;
  std::set<std::string> headers;
};

OwnPart ownPartOf(const Source& source, const Toolchain& toolchain) {
  system::TemporaryFolder folder;
  std::string all =
      source.isPreprocessed()
          ? source.text
          : system::run({toolchain.commandToRead(source, folder, {"-E"}), {}, folder.path()})
                .output;
  OwnPart own;
  for (bool isOfSystem = false; StringRef line : llvm::split(all, '\n'))
    if (line.starts_with("# ")) {
      StringRef kind = line.rsplit('"').second;
      isOfSystem = kind.contains('3');
      if (kind == " 1" && !source.isPreprocessed())
        if (Flags words = splitCommand(line); words.size() > 2)
          own.headers.insert(words[2]);
    } else if (!isOfSystem) {
      (own.text += line) += '\n';
    }
  return own;
}

/// The flags that would do the same.
std::set<std::string> settingsIn(StringRef text, Family family) {
  static const llvm::Regex inexact("#pragma (float_control|clang fp|STDC FP_CONTRACT|fp_contract)");
  static const llvm::Regex setting("(#pragma GCC |[(,:] *_*)(optimize|target)(_clones)?_* *"
                                   "\\(? *(\"[^)\n]*\")");
  std::set<std::string> flags;
  if (inexact.match(text))
    flags.insert("-ffast-math");
  for (llvm::SmallVector<StringRef> parts; setting.match(text, &parts);
       text = text.substr(parts[0].end() - text.begin())) {
    bool isTarget = parts[2] == "target";
    llvm::SmallVector<StringRef> names;
    llvm::SplitString(parts[4], names, "\", ");
    for (StringRef name : names)
      if (isTarget ? name != "default" : family == Family::Gcc)
        flags.insert((name.starts_with("-")         ? ""
                      : isTarget                    ? "-m"
                      : name.starts_with("O")       ? "-"
                      : llvm::isDigit(name.front()) ? "-O"
                                                    : "-f") +
                     name.str());
  }
  return flags;
}

bool changesNothing(const std::string& flag, const Source& source, const Compiler& compiler,
                    const Toolchain& toolchain) try {
  Compiler other = compiler.variant(joinCommand(withMore(compiler.words(), {flag})));
  auto configured = other.configure(flagsOf(source));
  const auto* changed = std::get_if<Toolchain>(&configured);
  return changed && changed->profile == toolchain.profile && changed->lackedFeature.empty() &&
         !other.excuse();
} catch (const InputError&) {
  return false;
}

} // namespace

std::optional<std::string> excuseOn(const Source& source, const Compiler& compiler,
                                    std::filesystem::file_time_type start) {
  if (std::optional<std::string> excuse = compiler.excuse())
    return excuse;
  if (source.isIr() || source.isCoreText() || compiler.isBackEnd() ||
      !mayHaveSettings(source, compiler))
    return std::nullopt;
  auto configured = compiler.configure(flagsOf(source));
  const auto* toolchain = std::get_if<Toolchain>(&configured);
  if (!toolchain)
    return std::nullopt;
  OwnPart own = ownPartOf(source, *toolchain);
  for (const std::string& header : own.headers) {
    std::error_code isAbsent;
    auto written = std::filesystem::last_write_time(header, isAbsent);
    if (start < written && written <= std::chrono::file_clock::now())
      return header + " was changed during the check";
  }
  for (const std::string& flag : settingsIn(own.text, toolchain->family))
    if (!changesNothing(flag, source, compiler, *toolchain))
      return fmt::format(
          "a pragma or an attribute has the effect of {}, which is not modelled there", flag);
  return std::nullopt;
}

} // namespace unwindle::driver
