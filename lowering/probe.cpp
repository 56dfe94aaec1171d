// Finds out what a compiler command is, and how it reads C++, from its predefined macros.

#include "lowering/clang_ir.h"
#include "lowering/compiler.h"
#include "lowering/diagnostics.h"
#include "oracle/input_error.h"
#include "oracle/text/spelling.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/Support/Path.h>
#include <llvm/TargetParser/Triple.h>

namespace unwindle::lowering {

namespace {

// What a release build takes to preprocess an empty file, on a busy machine.
constexpr double usualSeconds = 0.1;

struct Answer {
  llvm::StringMap<std::string> macros;
  std::vector<std::string> libraryIncludes;
  /// What Clang's driver passes to its front end.
  Flags frontEndFlags;
  std::string triple;
  double seconds = 0;

  long number(llvm::StringRef macro) const {
    long value = 0;
    std::string text = macros.lookup(macro);
    llvm::StringRef(text).consumeInteger(10, value);
    return value;
  }
  Family family() const { return macros.contains("__clang__") ? Family::Clang : Family::Gcc; }
  bool passes(llvm::StringRef flag) const { return llvm::is_contained(frontEndFlags, flag); }

  /// Only a release build of Clang turns its verifier off. GCC's others check themselves anyway.
  bool hasAssertions() const { return !frontEndFlags.empty() && !passes("-disable-llvm-verifier"); }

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

std::variant<Answer, std::string> ask(Flags command) {
  if (isClStyle(command))
    llvm::append_values(command, llvm::is_contained(command, "/TC") ? "/TC" : "/TP", "/E",
                        forCl("-dM"), "-v", "--", "/dev/null");
  else
    llvm::append_values(command, llvm::is_contained(command, "-xc") ? "-xc" : "-xc++", "-E", "-dM",
                        "-v", "/dev/null");
  auto start = std::chrono::steady_clock::now();
  Outcome outcome = run({command, {.time = std::chrono::seconds(60)}});
  if (!outcome.succeeded())
    return classify(outcome).summary;
  Answer answer;
  answer.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  answer.triple = llvm::StringRef(outcome.errors).split("Target: ").second.split('\n').first;
  for (llvm::StringRef line : llvm::split(outcome.output, '\n'))
    if (line.consume_front("#define "))
      answer.macros[line.split(' ').first] = line.split(' ').second;
  if (!answer.macros.contains("__GNUC__") && !answer.macros.contains("__clang__"))
    return "it does not answer as GCC or Clang does";
  llvm::StringRef searchList =
      llvm::StringRef(outcome.errors).split("<...> search starts here:").second;
  for (llvm::StringRef line : llvm::split(searchList.split("End of search list").first, '\n'))
    if (std::string folder = std::filesystem::weakly_canonical(line.trim().str());
        llvm::StringRef(folder + "/").contains("/c++/"))
      answer.libraryIncludes.push_back(folder);
  answer.frontEndFlags =
      splitCommand(llvm::StringRef(outcome.errors).split(" -cc1 ").second.split('\n').first);
  return answer;
}

Profile profileFrom(const Answer& answer, const Flags& command) {
  Profile profile{languageFlags(isClStyle(command) ? answer.frontEndFlags : command),
                  answer.libraryIncludes};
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
  if (answer.passes("-fexternc-nounwind"))
    llvm::append_values(profile.flags, "-Xclang", "-fexternc-nounwind");
  profile.extendsRangeTemporaries = answer.number("__cpp_range_based_for") >= 202211;
  profile.isClang = answer.family() == Family::Clang;
  profile.exactFloatingPoint =
      !answer.macros.contains("__FAST_MATH__") && !answer.macros.contains("__FMA__") &&
      llvm::none_of(command,
                    [](llvm::StringRef flag) {
                      return flag.starts_with("-f") && flag.ends_with("-math") &&
                             !flag.starts_with("-fno-");
                    }) &&
      !llvm::is_contained(command, "-funsafe-math-optimizations");
  profile.hasOurMacros = false;
  return profile;
}

std::variant<Toolchain, Failure> toolchainFrom(const Answer& answer, const Flags& command) {
  if (answer.passes("-fasync-exceptions") && answer.number("__clang_major__") < 19)
    return Failure{Failure::Kind::Lacks, "Clang before release 19 accepts /EHa, but lacks it"};
  auto version = static_cast<unsigned>(
      answer.number(answer.family() == Family::Clang ? "__clang_major__" : "__GNUC__"));
  Toolchain toolchain{command, answer.family(), version, profileFrom(answer, command)};
  // By default Clang drops every cleanup for this target, or uses instructions that Wasmtime lacks.
  if (answer.platform() == core::Platform::Wasm32 && answer.passes("-fexceptions")) {
    if (version < 20 || llvm::any_of(
                            command,
                            [](llvm::StringRef flag) {
                              return flag.contains("-wasm-use-legacy-eh") &&
                                     !flag.ends_with("=false");
                            }))
      return Failure{Failure::Kind::Lacks,
                     "Wasmtime needs the try_table form of exceptions, which came with Clang 20"};
    llvm::append_values(toolchain.command, "-fwasm-exceptions", "-mllvm",
                        "-wasm-use-legacy-eh=false");
  }
  return toolchain;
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
  Flags words = splitCommand(typed);
  if (words.empty() || words[0].empty())
    throw InputError("a compiler command is empty");
  requireModelled(words);
  if (llvm::StringRef program = llvm::sys::path::filename(words[0]);
      program == "llc" || program.starts_with("llc-")) {
    probeBackEnd(words);
    return;
  }
  words = combine(words, {});
  std::variant<Answer, std::string> reply = ask(words);
  if (const auto* problem = std::get_if<std::string>(&reply))
    throw InputError(fmt::format("the compiler command '{}' does not work: {}", typed, *problem));
  const Answer& answer = std::get<Answer>(reply);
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

std::string_view Compiler::targetName() const {
  return canRun() ? core::text::spell(ownPlatform) : foreignTriple;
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
  Flags words = combine(splitCommand(typed), needed);
  std::scoped_lock lock(probes->mutex);
  if (auto known = probes->byFlags.find(words); known != probes->byFlags.end())
    return known->second;
  std::variant<Answer, std::string> reply = ask(words);
  if (const auto* problem = std::get_if<std::string>(&reply))
    return probes->byFlags[words] =
               Failure{Failure::Kind::Lacks, "it does not take the case's flags: " + *problem};
  return probes->byFlags[words] = toolchainFrom(std::get<Answer>(reply), words);
}

} // namespace unwindle::lowering
