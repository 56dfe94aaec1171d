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

namespace unwindle::lowering {

namespace {

struct Answer {
  llvm::StringMap<std::string> macros;
  std::vector<std::string> libraryIncludes;
  /// What Clang's driver passes to its front end.
  Flags frontEndFlags;

  long number(llvm::StringRef macro) const {
    long value = 0;
    std::string text = macros.lookup(macro);
    llvm::StringRef(text).consumeInteger(10, value);
    return value;
  }
  Family family() const { return macros.contains("__clang__") ? Family::Clang : Family::Gcc; }
  bool passes(llvm::StringRef flag) const { return llvm::is_contained(frontEndFlags, flag); }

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
  Outcome outcome = run({command, {.time = std::chrono::seconds(60)}});
  if (!outcome.succeeded())
    return classify(outcome).summary;
  Answer answer;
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
  profile.platform = *answer.platform();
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
  if (!answer.platform())
    return Failure{
        Failure::Kind::Lacks,
        "its target cannot be run: those that can are x86-64 Linux, MSVC and MinGW, and wasm32"};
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

} // namespace

Compiler::Compiler(std::string command) : typed(std::move(command)) {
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
  ownPlatform = answer.platform().value_or(core::Platform::Linux);
  requireClangIrIfAsked(words);
  probes->byFlags.emplace(words, toolchainFrom(answer, words));
}

std::string_view Compiler::targetName() const { return core::text::spell(ownPlatform); }

void Compiler::keepAlive(std::shared_ptr<void> resource) const {
  std::scoped_lock lock(probes->mutex);
  probes->resources.insert(std::move(resource));
}

std::variant<Toolchain, Failure> Compiler::configure(const Flags& caseFlags) const {
  if (backEnd)
    return configureBackEnd(caseFlags);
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
