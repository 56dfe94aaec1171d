// Finds out what a compiler command is, and how it reads C++, from its predefined macros and
// from the options that its driver passes on.

#include "lowering/driver/clang_ir.h"
#include "lowering/driver/compiler.h"
#include "lowering/driver/diagnostics.h"
#include "lowering/driver/discovery.h"
#include "lowering/driver/option_effects.h"
#include "lowering/driver/vetting.h"
#include "oracle/core/spelling.h"
#include "oracle/input_error.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/Support/Path.h>
#include <llvm/TargetParser/Host.h>
#include <llvm/TargetParser/Triple.h>

namespace unwindle::driver {

namespace {

// The CPU time that a release build takes to preprocess an empty file, on a slow machine.
constexpr double usualSeconds = 0.1;

struct Answer {
  llvm::StringMap<std::string> macros;
  std::vector<std::filesystem::path> searchList;
  DriverReport report{""};
  std::string triple;
  double seconds = 0;

  long number(llvm::StringRef macro) const {
    long value = 0;
    std::string text = macros.lookup(macro);
    llvm::StringRef(text).consumeInteger(10, value);
    return value;
  }
  Family family() const { return macros.contains("__clang__") ? Family::Clang : Family::Gcc; }
  bool passes(llvm::StringRef flag) const { return report.passes(flag); }

  /// Only a release build of Clang turns its verifier off. GCC's others check themselves anyway.
  bool hasAssertions() const { return passes("-cc1") && !passes("-disable-llvm-verifier"); }

  /// Its instructions would end a native run with SIGILL.
  std::string featureThatThisMachineLacks() const {
    std::set<std::string> lacked;
    for (const auto& [feature, isThere] : llvm::sys::getHostCPUFeatures()) {
      std::string macro = "__" + feature.upper() + "__";
      std::ranges::replace(macro, '.', '_');
      if (!isThere && macros.contains(macro))
        lacked.insert(feature.str());
    }
    return lacked.empty() ? "" : *lacked.begin();
  }
  core::Platform nearestPlatform() const {
    return platform().value_or(macros.contains("_MSC_VER") ? core::Platform::Msvc
                               : macros.contains("_WIN32") ? core::Platform::Mingw
                                                           : core::Platform::Linux);
  }
  /// GCC names its main target whatever the flags say.
  std::string foreignTriple() const {
    if (platform())
      return "";
    llvm::Triple named(triple);
    return (macros.contains("__i386__") ? named.get32BitArchVariant() : named).str();
  }

  std::optional<core::Platform> platform() const {
    if (macros.contains("__wasm32__") && !macros.contains("__wasi__") &&
        !macros.contains("__EMSCRIPTEN__"))
      return core::Platform::Wasm32;
    if (!macros.contains("__x86_64__") || number("__SIZEOF_POINTER__") != 8)
      return std::nullopt;
    if (macros.contains("__MINGW64__"))
      return core::Platform::Mingw;
    if (macros.contains("_MSC_VER") && macros.contains("_WIN64"))
      return core::Platform::Msvc;
    return macros.contains("__linux__") ? std::optional(core::Platform::Linux) : std::nullopt;
  }
};

std::variant<Answer, std::string> ask(const Flags& command, bool isC) {
  Flags query = withInput(command, {isC ? "-xc" : "-xc++", "-E", "-dM", "-v", "-w"}, "/dev/null");
  system::Outcome outcome = runBriefly(query);
  if (!outcome.succeeded())
    return classify(outcome).summary;
  Answer answer;
  // A first start may be slow for reasons that do not last.
  answer.seconds = outcome.cpuSeconds <= usualSeconds
                       ? outcome.cpuSeconds
                       : std::min(outcome.cpuSeconds, runBriefly(query).cpuSeconds);
  answer.triple = llvm::StringRef(outcome.errors).split("Target: ").second.split('\n').first;
  for (llvm::StringRef line : llvm::split(outcome.output, '\n'))
    if (line.consume_front("#define "))
      answer.macros[line.split(' ').first] = line.split(' ').second;
  if (!answer.macros.contains("__GNUC__") && !answer.macros.contains("__clang__"))
    return "it does not answer as GCC or Clang does";
  llvm::StringRef searchList =
      llvm::StringRef(outcome.errors).split("<...> search starts here:").second;
  for (llvm::StringRef line :
       llvm::split(searchList.split("End of search list").first.trim(), '\n'))
    answer.searchList.push_back(line.trim().str());
  // GCC quotes the words of its jobs only when it does not run them.
  answer.report =
      DriverReport(answer.family() == Family::Clang
                       ? outcome.errors
                       : runBriefly(toListJobs(command, {isC ? "-xc" : "-xc++", "-E"})).errors);
  if (answer.report.frontEndCount == 0)
    return "it does not show the options of its front end under -v and -###";
  return answer;
}

std::vector<std::string> libraryIncludesOf(const Answer& answer) {
  std::vector<std::string> folders;
  for (const std::filesystem::path& folder : answer.searchList) {
    std::error_code isAbsent;
    auto isThis = [&](const Option& option) {
      return option.name.starts_with("-I") &&
             std::filesystem::equivalent(option.name.substr(2) + option.value, folder, isAbsent);
    };
    std::string name = std::filesystem::weakly_canonical(folder, isAbsent);
    bool isBuiltin = exists(folder / "stdarg.h", isAbsent) &&
                     exists(folder / "unwind.h", isAbsent) && !exists(folder / "stdio.h", isAbsent);
    // The last holds what GCC has mended for itself.
    if (core::usesOurHeaders(answer.nearestPlatform())
            ? llvm::StringRef(name + "/").contains("/c++/")
            : llvm::none_of(answer.report.frontEnd, isThis) && !name.ends_with("include-fixed"))
      folders.push_back(isBuiltin ? "" : name);
  }
  return folders;
}

Profile profileFrom(const Answer& answer, const Flags& command) {
  const Options& options = answer.report.frontEnd;
  Profile profile{languageFlagsOf(options, !answer.macros.contains("__cplusplus")),
                  libraryIncludesOf(answer)};
  profile.platform = answer.nearestPlatform();
  profile.foreignTriple = answer.foreignTriple();
  // The defaults of these differ between compilers and releases.
  auto follow = [&](const char* feature, bool isOn) {
    profile.flags.push_back(fmt::format("-f{}{}", isOn ? "" : "no-", feature));
  };
  if (answer.macros.contains("__cplusplus")) {
    follow("exceptions", answer.macros.contains("__cpp_exceptions"));
    follow("sized-deallocation", answer.macros.contains("__cpp_sized_deallocation"));
    follow("aligned-new", answer.macros.contains("__cpp_aligned_new"));
  } else {
    follow("exceptions", answer.macros.contains("__EXCEPTIONS") || answer.passes("-fexceptions"));
  }
  if (hasMicrosoftAbi(profile.platform))
    for (std::string feature : {"ms-extensions", "ms-compatibility", "delayed-template-parsing"})
      if (!answer.passes("-f" + feature))
        follow(feature.c_str(), false);
  profile.extendsRangeTemporaries = answer.number("__cpp_range_based_for") >= 202211;
  profile.isClang = answer.family() == Family::Clang;
  profile.exactFloatingPoint =
      llvm::none_of(std::array{"__FAST_MATH__", "__FMA__", "__FMA4__", "__FP_FAST_FMA"},
                    [&](const char* macro) { return answer.macros.contains(macro); }) &&
      llvm::none_of(options,
                    [&](const Option& option) {
                      return effectOf(option, profile.platform) == Effect::InexactMath;
                    }) &&
      // Clang acts on this one in the link alone.
      !llvm::is_contained(command, "-mdaz-ftz") &&
      !llvm::is_contained(answer.report.configured, "-mdaz-ftz");
  profile.hasOurMacros = false;
  profile.macros.emplace();
  for (const auto& [name, definition] : answer.macros)
    profile.macros->emplace(name.str(), definition);
  return profile;
}

std::variant<Toolchain, Failure> toolchainFrom(const Answer& answer, const Flags& command) {
  if (answer.passes("-fasync-exceptions") && answer.number("__clang_major__") < 19)
    return Failure{Failure::Kind::Lacks, "Clang before release 19 accepts /EHa, but lacks it"};
  auto version = static_cast<unsigned>(
      answer.number(answer.family() == Family::Clang ? "__clang_major__" : "__GNUC__"));
  Toolchain toolchain{command, answer.family(), version, profileFrom(answer, command)};
  toolchain.lackedFeature = answer.featureThatThisMachineLacks();
  toolchain.isFreestanding = answer.number("__STDC_HOSTED__") == 0;
  // By default Clang drops every cleanup for this target, or uses instructions that Wasmtime lacks.
  if (answer.platform() == core::Platform::Wasm32 && answer.passes("-fexceptions")) {
    if (version < 20 ||
        llvm::any_of(
            answer.report.frontEnd,
            [](const Option& option) {
              return llvm::StringRef(option.value).contains("-wasm-use-legacy-eh") &&
                     !option.value.ends_with("=false");
            }))
      return Failure{Failure::Kind::Lacks,
                     "Wasmtime needs the try_table form of exceptions, which came with Clang 20"};
    llvm::append_values(toolchain.command, "-fwasm-exceptions", "-mllvm",
                        "-wasm-use-legacy-eh=false");
  }
  return toolchain;
}

/// What decides how a case's flags are combined with the command, and is not among its words.
Flags impliedBy(const DriverReport& report) {
  Flags implied = report.configured;
  if (const Option* level = report.last("-O"))
    implied.push_back(level->name);
  // Only for MSVC does a driver name a standard unasked.
  const Option* triple = report.last("-triple");
  if (const Option* standard = report.last("-std=");
      standard && !(triple && llvm::Triple(triple->value).isWindowsMSVCEnvironment()))
    implied.push_back(standard->name);
  return implied;
}

/// The language that the words force on every file, if they force one.
std::optional<std::string> languageIn(const Flags& words) {
  std::optional<std::string> language;
  for (auto [previous, next] : llvm::zip(words, llvm::drop_begin(words)))
    if (llvm::StringRef word = next;
        previous == "-x" || (word.consume_front("-x") && !word.empty() && previous != "-mllvm"))
      language = word;
    else if (isClStyle(words) && (word.substr(1) == "TC" || word.substr(1) == "TP"))
      language = word.ends_with("C") ? "c" : "c++";
  return language == "none" ? std::nullopt : language;
}

Flags verifiersFor(const Toolchain& toolchain) {
  if (toolchain.family == Family::Gcc)
    return {"-fchecking"};
  if (toolchain.isBackEnd)
    return {"-verify-machineinstrs"};
  Flags flags{"-mllvm", "-verify-machineinstrs"};
  if (toolchain.majorVersion >= 18)
    flags.emplace_back("-fverify-intermediate-code");
  return flags;
}

} // namespace

Compiler::Compiler(std::string command, const std::string& baseline)
    : typed(std::move(command)), verifies(!baseline.empty()) {
  if (verifies)
    ownBaseline = std::make_shared<Compiler>(variant(baseline));
  expanded = expandResponseFiles(splitCommand(typed));
  if (expanded.empty() || expanded[0].empty())
    throw BadCommand("a compiler command is empty");
  llvm::StringRef program = llvm::sys::path::filename(expanded[0]);
  backEnd = program == "llc" || program.starts_with("llc-");
  requireNoFiles(expanded, backEnd);
  if (backEnd)
    probeBackEnd();
  else
    probeDriver();
}

void Compiler::probeDriver() {
  system::Outcome listing = runBriefly(toListJobs(expanded, {"-xc++", "-E"}));
  DriverReport asTyped(listing.errors);
  if (asTyped.frontEndCount > 1)
    throw BadCommand(fmt::format("leave the source files out of the compiler command '{}': "
                                 "unwindle supplies what a case does not define",
                                 typed));
  implied = impliedBy(asTyped);
  Flags words = commandFor({});
  std::variant<Answer, std::string> reply = ask(words, /*isC=*/false);
  if (const auto* problem = std::get_if<std::string>(&reply))
    throw InputError(fmt::format("the compiler command '{}' does not work: {}", typed, *problem));
  const Answer& answer = std::get<Answer>(reply);
  // It has then taken the first of our own flags for that value.
  if (listing.succeeded() && asTyped.frontEndCount == 0)
    throw BadCommand(
        fmt::format("the compiler command '{}' ends in an option that lacks its value", typed));
  // The defaults of another target would be refused, and nothing is run there.
  if (answer.platform())
    requireModelled(typed, answer.report.frontEnd, *answer.platform());
  // The runtime restores the program's data for each path, and the C library's must not be in it.
  if (answer.platform() == core::Platform::Linux)
    for (const char* flag : {"-static", "--static", "-static-pie"})
      if (llvm::is_contained(expanded, flag))
        throw BadCommand(fmt::format(
            "leave '{}' out of the compiler command: on Linux, a case needs the shared C library",
            flag));
  probes->report = answer.report;

  optimising = answer.macros.contains("__OPTIMIZE__");
  family = answer.family();
  versionText = llvm::StringRef(answer.macros.lookup("__VERSION__")).trim('"').str();
  exceptions = answer.macros.contains("__cpp_exceptions");
  asynchronous = answer.passes("-fasync-exceptions");
  ownPlatform = answer.nearestPlatform();
  foreignTriple = answer.foreignTriple();
  verifies |= answer.hasAssertions();
  slowness = std::max(answer.seconds / usualSeconds, 1.0);
  requireClangIrIfAsked(words);
  probes->byFlags.emplace(words, toolchainFrom(answer, words));
}

Compiler Compiler::withoutBaseline() const {
  Compiler alone = *this;
  alone.ownBaseline.reset();
  return alone;
}

Compiler Compiler::variant(std::string command) const {
  Compiler other(std::move(command));
  other.verifies |= verifies;
  return other;
}

Compiler Compiler::withPlantedFault(Flags flags) const {
  Compiler faulty = withoutBaseline();
  faulty.planted = std::move(flags);
  return faulty;
}

Flags Compiler::commandFor(const Flags& caseFlags) const {
  return combine(expanded, caseFlags, implied);
}

std::optional<std::string> Compiler::excuse() const {
  std::call_once(probes->vetted, [&] {
    if (backEnd)
      return;
    if (auto setting = unknownSettingIn(expanded, probes->report, family, ownPlatform))
      probes->excuse = excuseFor(*setting);
  });
  return probes->excuse;
}

std::string_view Compiler::targetName() const {
  return canRun() ? core::spell(ownPlatform) : foreignTriple;
}

void Compiler::keepAlive(std::shared_ptr<void> resource) const {
  std::scoped_lock lock(probes->mutex);
  probes->resources.insert(std::move(resource));
}

std::variant<Toolchain, Failure> Compiler::configure(const Flags& caseFlags) const {
  std::variant<Toolchain, Failure> configured =
      backEnd ? configureBackEnd(caseFlags) : probe(caseFlags);
  if (auto* toolchain = std::get_if<Toolchain>(&configured)) {
    toolchain->slowness = slowness;
    toolchain->planted = planted;
    toolchain->configuredAt = std::chrono::file_clock::now();
    toolchain->verifiers = verifies ? verifiersFor(*toolchain) : Flags{};
  }
  return configured;
}

std::variant<Toolchain, Failure> Compiler::probe(const Flags& caseFlags) const {
  // GCC has one target, and no flag for it.
  Flags needed = caseFlags;
  std::erase_if(needed, [&](const std::string& flag) {
    return family == Family::Gcc && flag.starts_with("--target=") &&
           platformOf(flag) == ownPlatform;
  });
  bool isC = llvm::is_contained(caseFlags, "-xc");
  if (std::optional<std::string> language = languageIn(expanded);
      language && *language != (isC ? "c" : "c++"))
    return Failure{Failure::Kind::Lacks, "the command reads every file as " + *language};
  Flags words = commandFor(needed);
  std::scoped_lock lock(probes->mutex);
  if (auto known = probes->byFlags.find(words); known != probes->byFlags.end())
    return known->second;
  std::variant<Answer, std::string> reply = ask(words, isC);
  if (const auto* problem = std::get_if<std::string>(&reply))
    return probes->byFlags[words] =
               Failure{Failure::Kind::Lacks, "it does not take the case's flags: " + *problem};
  return probes->byFlags[words] = toolchainFrom(std::get<Answer>(reply), words);
}

} // namespace unwindle::driver
