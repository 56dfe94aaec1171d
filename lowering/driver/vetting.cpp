#include "lowering/driver/vetting.h"

#include "lowering/driver/option_effects.h"
#include "oracle/syntax/clang_options.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/BinaryFormat/Magic.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/Regex.h>

namespace unwindle::driver {

using llvm::StringRef;

namespace {

bool isObjectFile(const std::string& path) {
  using llvm::file_magic;
  file_magic kind;
  std::error_code isAbsent;
  return std::filesystem::is_regular_file(path, isAbsent) && !llvm::identify_magic(path, kind) &&
         llvm::is_contained({file_magic::elf_relocatable, file_magic::coff_object,
                             file_magic::bitcode, file_magic::wasm_object},
                            file_magic::Impl(kind));
}

/// What the driver passes on unasked. Each release has more, and they are how it compiles C++.
DriverReport defaultsOf(const Flags& words, const DriverReport& report, const Flags& action) {
  Flags flags;
  if (const Option* triple = report.last("-triple"))
    flags.push_back("--target=" + triple->value);
  for (const char* prefix : {"-O", "-std="})
    if (const Option* option = report.last(prefix))
      flags.push_back(option->name);
  Flags command = programOf(words);
  if (isClStyle(words))
    command.emplace_back("--driver-mode=cl");
  command = withMore(command, flags);
  return DriverReport(system::run({toListJobs(command, action)}).errors);
}

/// The switches that GCC calls optimisations, or sets of instructions.
std::set<std::string> tuningOf(const Flags& words) {
  Flags command = withMore(programOf(words), {"--help=optimizers", "--help=target"});
  std::string help = system::run({.arguments = command, .variables = {"COLUMNS=400"}}).output;
  std::set<std::string> names;
  for (StringRef line : llvm::split(help, '\n')) {
    auto [name, description] = line.trim().split(' ');
    if (name.starts_with("-f") || description.trim().starts_with("Support"))
      names.insert(name.substr(0, name.find_first_of("=<[")).str());
  }
  return names;
}

std::optional<std::string> unknownLinkOptionIn(const Flags& words, const DriverReport& report,
                                               const Flags& vouched) {
  std::optional<Options> defaults;
  for (const Option& option :
       DriverReport(system::run({toListJobs(words, {"-xc++"})}).errors).link) {
    Effect effect =
        llvm::is_contained(vouched, option.name) ? Effect::Harmless : effectOnLinkOf(option);
    if (effect == Effect::Unknown && !defaults)
      defaults = defaultsOf(words, report, {"-xc++"}).link;
    if (effect == Effect::Refused ||
        (effect == Effect::Unknown && !llvm::is_contained(*defaults, option)))
      return "the linker's " + option.text();
  }
  return std::nullopt;
}

std::string switchOf(StringRef flag) {
  StringRef name = flag.split('=').first.substr(2);
  name.consume_front("no-");
  return (flag.take_front(2) + name).str();
}

} // namespace

void requireNoFiles(const Flags& words, bool isBackEnd) {
  static const llvm::Regex ofGnu(
      "^-(c|S|E|M|MM|o.*|-output.*|Wl,(.*,)?(-o|--output).*|shared|emit-llvm|fsyntax-only)$");
  static const llvm::Regex ofCl("^[-/](c|E|EP|P|LDd?|Zs|link|F[eo].*|T[cp].*)$");
  static const llvm::Regex ofBackEnd("^--?(o|filetype)(=.*)?$");
  const llvm::Regex& namesOutput = isBackEnd ? ofBackEnd : isClStyle(words) ? ofCl : ofGnu;
  for (auto [previous, word] : llvm::zip(words, llvm::drop_begin(words))) {
    if (previous == "-mllvm" || (previous.starts_with("-X") && word != "-o"))
      continue;
    if (namesOutput.match(word) || isObjectFile(word))
      throw BadCommand(fmt::format(
          "leave '{}' out of the compiler command: unwindle names the inputs and outputs", word));
  }
}

void requireModelled(const std::string& command, const Options& options, core::Platform platform) {
  for (const Option& option : options)
    if (effectOf(option, platform) == Effect::Refused)
      throw BadCommand(fmt::format("the compiler command '{}' sets '{}', which changes the "
                                   "language or the ABI in a way that is not modelled",
                                   command, option.text()));
}

Flags vouchedFlags() {
  return splitCommand(llvm::sys::Process::GetEnv("UNWINDLE_HARMLESS_FLAGS").value_or(""));
}

std::string excuseFor(const std::string& setting) {
  return fmt::format(
      "the command sets {}, whose effect on a case is not known; if it has none, name "
      "the flag in UNWINDLE_HARMLESS_FLAGS",
      setting);
}

std::optional<std::string> unknownSettingIn(const Flags& words, const DriverReport& report,
                                            Family family, core::Platform platform) {
  Flags vouched = vouchedFlags();
  Flags typed = report.configured;
  llvm::append_range(typed, llvm::drop_begin(words, programOf(words).size()));
  std::erase_if(typed, [&](const std::string& word) { return llvm::is_contained(vouched, word); });
  // The targets that have our headers have our linker too.
  if (auto option = core::usesOurHeaders(platform) ? std::nullopt
                                                   : unknownLinkOptionIn(words, report, vouched))
    return option;

  Options unknown = report.frontEnd;
  // A wrapper may take a flag for itself. What Clang 22 has, its driver has told us about.
  for (StringRef previous; const std::string& word : typed)
    if (StringRef before = std::exchange(previous, word);
        word.starts_with("-") && before != "-mllvm" && !before.starts_with("-X") &&
        (family == Family::Clang || !(word.starts_with("-f") || word.starts_with("-m"))
             ? !syntax::isClangOption(word) && !word.starts_with("--")
             : !report.passes(word)))
      unknown.push_back({word});
  std::erase_if(unknown, [&](const Option& option) {
    return effectOf(option, platform) != Effect::Unknown ||
           llvm::is_contained(vouched, option.name);
  });
  if (unknown.empty())
    return std::nullopt;
  Options defaults = defaultsOf(words, report, {"-xc++", "-E"}).frontEnd;
  std::set<std::string> tuning = family == Family::Gcc ? tuningOf(words) : std::set<std::string>();
  for (const Option& option : unknown)
    if (!llvm::is_contained(defaults, option) && !tuning.contains(switchOf(option.name)))
      return option.text();
  return std::nullopt;
}

} // namespace unwindle::driver
