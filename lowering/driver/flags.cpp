#include "lowering/driver/flags.h"

#include "lowering/driver/directives.h"
#include "oracle/input_error.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Regex.h>
#include <llvm/Support/StringSaver.h>
#include <llvm/TargetParser/Triple.h>

namespace unwindle::driver {

namespace {

// The flags of the language, by what follows -f or -fno-.
constexpr std::string_view languageFeatures =
    "exceptions|rtti|wrapv|strict-overflow|(un)?signed-char|short-enums|short-wchar|char8_t|"
    "sized-deallocation|aligned-new|check-new|access-control|operator-names|ms-extensions|"
    "pack-struct(=[0-9]+)?|async-exceptions|ms-compatibility|delayed-template-parsing|coroutines";

/// Only switches, since other options of LLVM name files.
bool mayFollowMllvm(const std::string& flag) {
  static const llvm::Regex allowed("^-(en|dis)able-[a-z0-9-]+(=[a-z0-9]+)?$");
  return allowed.match(flag);
}

/// Microsoft's names for the exception models, and Clang's.
constexpr std::pair<llvm::StringLiteral, llvm::StringLiteral> exceptionModels[] = {
    {"/EHa", "-fasync-exceptions"}, {"/EHs", "-fexceptions"}, {"/EHs-c-", "-fno-exceptions"}};

std::string forCl(const std::string& flag) {
  for (auto [microsoft, clang] : exceptionModels)
    if (flag == clang)
      return microsoft.str();
  // The driver reads these before it looks behind /clang:.
  if (flag.starts_with("--target=") || flag == "-v")
    return flag;
  static const std::map<std::string, std::string> own{
      {"-xc", "/TC"}, {"-xc++", "/TP"}, {"-E", "/E"}, {"-O0", "/Od"}, {"-fsyntax-only", "/Zs"}};
  return own.contains(flag) ? own.at(flag) : "/clang:" + flag;
}

bool isStandard(llvm::StringRef flag) {
  flag.consume_front("/clang:");
  return flag.starts_with("-std=") || flag.starts_with("--std=") || flag == "-ansi" ||
         flag.substr(1).starts_with("std:");
}

bool has(llvm::ArrayRef<std::string> flags, llvm::StringRef prefix) {
  return llvm::any_of(flags, [&](llvm::StringRef flag) { return flag.starts_with(prefix); });
}

} // namespace

bool mayBeInCase(const std::string& flag) {
  static const llvm::Regex allowed(fmt::format(
      "^(-std=[a-z0-9+]+|-O[0-3sgz]?|-g[0-3]?|-[DU][A-Za-z_].*|-w|-W[a-z0-9=+-]+|-pedantic|"
      "--target=[a-z0-9_.-]+|-m(arch|tune)=[a-z0-9-]+|-m(32|64)|-static|-mllvm|-fwinx64-eh-"
      "unwindv2(=[a-z-]+)?|"
      "-f(no-)?({}|elide-constructors|threadsafe-statics|strict-(aliasing|enums|vtable-pointers)|"
      "inline(-functions)?|omit-frame-pointer|optimize-sibling-calls|unroll-loops|builtin|"
      "permissive|"
      "non-call-exceptions|asynchronous-unwind-tables|stack-protector(-strong|-all)?|"
      "lifetime-dse|PI[CE]|pi[ce]))$",
      languageFeatures));
  return allowed.match(flag);
}

Flags splitCommand(std::string_view command) {
  llvm::BumpPtrAllocator storage;
  llvm::StringSaver saver(storage);
  llvm::SmallVector<const char*> words;
  llvm::cl::TokenizeGNUCommandLine(command, saver, words);
  return {words.begin(), words.end()};
}

std::string quoteForShell(std::string_view argument) {
  auto isPlain = [](char character) {
    return llvm::isAlnum(character) || llvm::StringRef("_+-=/.,:").contains(character);
  };
  if (!argument.empty() && llvm::all_of(argument, isPlain))
    return std::string(argument);
  return "'" + llvm::join(llvm::to_vector(llvm::split(argument, '\'')), "'\\''") + "'";
}

Flags flagsOf(const Source& source) {
  Flags flags;
  unsigned number = 0;
  for (llvm::StringRef line : llvm::split(source.text, '\n')) {
    ++number;
    line = line.trim();
    if (!line.consume_front("//"))
      continue;
    auto [key, rest] = line.split(':');
    if (!key.trim().equals_insensitive("flags") || !rest.trim().starts_with("-"))
      continue;
    for (std::string& flag : splitCommand(rest)) {
      if (!flags.empty() && flags.back() == "-mllvm" ? !mayFollowMllvm(flag) : !mayBeInCase(flag))
        throw InputError(
            fmt::format("{}:{}: a case may not set the flag '{}'; give it in the compiler command",
                        source.path, number, flag));
      flags.push_back(std::move(flag));
    }
  }
  if (!flags.empty() && flags.back() == "-mllvm")
    throw InputError(source.path + ": the flag '-mllvm' needs an option after it");
  if (flags.empty())
    flags = directivesOf(source).flags;
  if (source.isC())
    flags.emplace_back("-xc");
  return flags;
}

std::string joinCommand(const Flags& words) {
  Flags quoted;
  llvm::append_range(quoted, llvm::map_range(words, quoteForShell));
  return llvm::join(quoted, " ");
}

bool isClStyle(const Flags& command) {
  // A wrapper such as ccache may come first.
  for (llvm::StringRef word : command)
    if (word.starts_with("-"))
      break;
    else if (llvm::sys::path::filename(word).contains("clang-cl"))
      return true;
  return llvm::is_contained(command, "--driver-mode=cl");
}

Flags programOf(const Flags& command) {
  Flags program{command[0]};
  while (program.size() < command.size() && !isClStyle(program) &&
         !command[program.size()].starts_with("-"))
    program.push_back(command[program.size()]);
  return program;
}

Flags withMore(Flags command, const Flags& flags) {
  bool isCl = isClStyle(command);
  for (const std::string& flag : flags)
    command.push_back(isCl ? forCl(flag) : flag);
  return command;
}

Flags withInput(Flags command, const Flags& flags, const std::string& input) {
  command = withMore(std::move(command), flags);
  // To clang-cl, a path looks like a flag.
  if (isClStyle(command))
    command.emplace_back("--");
  command.push_back(input);
  return command;
}

Flags toListJobs(Flags command, const Flags& flags) {
  command.emplace_back("-###");
  return withInput(withMore(std::move(command), {"-w"}), flags, "/dev/null");
}

std::optional<core::Platform> platformOf(const llvm::Triple& triple) {
  if (triple.getArch() == llvm::Triple::wasm32 && triple.isOSUnknown())
    return core::Platform::Wasm32;
  if (triple.getArch() != llvm::Triple::x86_64 || triple.isX32())
    return std::nullopt;
  if (triple.isWindowsGNUEnvironment())
    return core::Platform::Mingw;
  if (triple.isWindowsMSVCEnvironment())
    return core::Platform::Msvc;
  return triple.isOSLinux() ? std::optional(core::Platform::Linux) : std::nullopt;
}

std::optional<core::Platform> platformOf(std::string_view targetFlag) {
  return platformOf(
      llvm::Triple(llvm::Triple::normalize(llvm::StringRef(targetFlag).split('=').second)));
}

Flags combine(Flags command, const Flags& caseFlags, const Flags& implied) {
  bool isCl = isClStyle(command);
  bool isC = llvm::is_contained(caseFlags, "-xc");
  auto isForOtherLanguage = [&](llvm::StringRef flag) {
    return isStandard(flag) && flag != "-ansi" && flag.contains("++") == isC;
  };
  std::erase_if(command, isForOtherLanguage);
  Flags own = command;
  llvm::copy_if(implied, std::back_inserter(own), std::not_fn(isForOtherLanguage));
  bool hasStandard = llvm::any_of(own, isStandard);
  bool hasLevel = has(own, "-O");
  bool hasTarget = isCl || has(own, "--target=") || has(own, "-target");
  Flags added;
  for (llvm::StringRef flag : caseFlags)
    if (!(isStandard(flag) && (hasStandard || isForOtherLanguage(flag))) &&
        !(hasLevel && flag.starts_with("-O")) && !(hasTarget && flag.starts_with("--target=")))
      added.push_back(flag.str());
  if (!hasStandard && llvm::none_of(added, isStandard))
    added.emplace_back(isC ? "-std=gnu17" : "-std=c++17");
  return withMore(std::move(command), added);
}

Flags languageFlags(const Flags& flags) {
  static const llvm::Regex takesValue("^-(D|U|I|isystem|iquote|idirafter|include)$");
  static const llvm::Regex whole(fmt::format(
      "^(--?std=.*|-(D|U|I|isystem|iquote|idirafter).+|-f(no-)?({}))$", languageFeatures));
  Flags kept;
  for (auto flag = flags.begin(); flag != flags.end(); ++flag) {
    if (takesValue.match(*flag) && flag + 1 != flags.end()) {
      kept.push_back(*flag);
      kept.push_back(*++flag);
    } else if (whole.match(*flag)) {
      kept.push_back(*flag);
    }
  }
  return kept;
}

Profile profileFor(const Source& source, const Flags& extraFlags) {
  Flags flags = combine(extraFlags, flagsOf(source));
  bool cannotThrowFromC = std::erase(flags, "/EHsc") != 0;
  for (auto [microsoft, clang] : exceptionModels)
    std::ranges::replace(flags, microsoft.str(), clang.str());

  Profile profile{languageFlags(flags)};
  for (const std::string& flag : flags) {
    if (!mayBeInCase(flag) && !mayFollowMllvm(flag) && flag != "-xc" &&
        !llvm::is_contained(profile.flags, flag))
      throw InputError(fmt::format("the oracle does not know the flag '{}'", flag));
    std::optional<core::Platform> platform =
        flag.starts_with("--target=") ? platformOf(flag) : profile.platform;
    if (flag == "-m32" || !platform)
      throw InputError(
          fmt::format("'{}': the targets are x86-64 Linux, MSVC and MinGW, and wasm32", flag));
    profile.platform = *platform;
  }
  if (cannotThrowFromC)
    llvm::append_values(profile.flags, "-Xclang", "-fexternc-nounwind");
  return profile;
}

} // namespace unwindle::driver
