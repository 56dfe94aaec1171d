// Preprocessing, compiling and linking with the compiler under test.

#include "lowering/driver/compiler.h"
#include "lowering/driver/diagnostics.h"
#include "lowering/driver/discovery.h"
#include "oracle/library/headers.h"
#include "oracle/syntax/rewrite.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>
#include <llvm/TargetParser/Triple.h>

namespace unwindle::driver {

namespace {

std::string writeSdk(const system::TemporaryFolder& folder) {
  if (std::filesystem::create_directory(folder / "sdk"))
    for (const auto& [name, text] : libraryHeaders())
      if (name.starts_with("sdk/"))
        system::writeFile(folder / name, text);
  return folder / "sdk";
}

std::string markerFor(size_t index) { return fmt::format("__unwindle_taken_{}_", index); }

/// The text for a copy that lies elsewhere. It names the headers beside the case by their paths.
/// `isComplete` is cleared if it may ask for others, under names that only the preprocessor knows.
std::string withOwnHeaders(const Source& source, const std::filesystem::path& home,
                           bool& isComplete) {
  isComplete = !llvm::StringRef(source.text).contains("__has_include");
  if (!llvm::StringRef(source.text).contains("include"))
    return source.text;
  syntax::Lexed lexed(source.text);
  std::vector<syntax::Change> changes;
  for (syntax::Range directive : lexed.directives) {
    syntax::Range last = lexed.wordsOf(directive).back();
    llvm::StringRef name = lexed.at(last);
    if (!lexed.isInclude(directive) || name == ">")
      continue;
    std::string path = home / name.trim('"').str();
    if (!name.starts_with("\"") || path.find_first_of("\"\n") != std::string::npos)
      isComplete = false;
    else if (std::error_code isAbsent; std::filesystem::is_regular_file(path, isAbsent))
      changes.push_back({last, '"' + path + '"'});
  }
  return withChanges(source.text, changes);
}

Flags commandForIr(const Toolchain& toolchain, const Source& source,
                   const system::TemporaryFolder& folder, const Flags& more) {
  // Under a flag for coverage, Clang writes the files that this names. A name may have escapes.
  static const llvm::Regex namesFiles(R"(!(llvm\.gcov|[-a-zA-Z$._0-9]*\\[^ "]*) *= *!)");
  if (namesFiles.match(source.text))
    throw InputError(source.path + ": a case may not name files to write; take out '!llvm.gcov'");
  system::writeFile(folder / "input.ll", source.text);
  Flags command = toolchain.command;
  std::erase_if(command, [](const std::string& flag) { return flag == "-xc" || flag == "/TC"; });
  Flags added = toolchain.isBackEnd ? Flags{"-filetype=obj", "-relocation-model=pic"}
                                    : Flags{"-w", "-fno-crash-diagnostics"};
  llvm::copy_if(more, std::back_inserter(added),
                [&](const std::string& flag) { return !toolchain.isBackEnd || flag != "-c"; });
  return withInput(command, added, folder / "input.ll");
}

bool isLibrary(llvm::StringRef word) {
  return word.starts_with("-") ? word.starts_with("-l") && word.size() > 2 && word != "-load"
                               : word.ends_with(".a");
}

/// A release build takes about a second for a generated case of 40 kB.
system::Limits limitsFor(const Toolchain& toolchain, const Source& source) {
  double seconds = toolchain.slowness * (60 + (static_cast<double>(source.text.size()) / 2000));
  return {.time = std::chrono::seconds(static_cast<int64_t>(seconds))};
}

} // namespace

bool Toolchain::hasModelledIr() const {
  llvm::Triple target(profile.foreignTriple);
  return profile.foreignTriple.empty() ||
         (target.getArch() == llvm::Triple::aarch64 &&
          (target.isOSLinux() || target.isWindowsMSVCEnvironment()));
}

// The copy keeps its own name, and its own folder's headers.
Flags Toolchain::commandToRead(const Source& source, const system::TemporaryFolder& folder,
                               const Flags& more) const {
  if (source.isIr())
    return commandForIr(*this, source, folder, more);
  std::string name;
  for (unsigned char byte : source.path)
    name += llvm::isPrint(byte) && byte != '"' && byte != '\\' && byte != '?'
                ? std::string(1, byte)
                : fmt::format("\\{:03o}", byte);
  std::string copy = folder / (source.isC() ? "case.c" : "case.cpp");
  if (source.isPreprocessed())
    copy = folder / (source.isC() ? "case.i" : "case.ii");
  std::filesystem::path home = std::filesystem::absolute(source.path).parent_path();
  bool isComplete = true;
  system::writeFile(copy, fmt::format("#{} 1 \"{}\"\n{}\n", source.isPreprocessed() ? "" : "line",
                                      name, withOwnHeaders(source, home, isComplete)));
  Flags added{"-w"};
  if (!isComplete)
    llvm::append_values(added, "-iquote", home.string());
  if (family == Family::Clang)
    added.emplace_back("-fno-crash-diagnostics");
  if (core::usesOurHeaders(profile.platform) && llvm::StringRef(source.text).contains("include"))
    llvm::append_values(added, "-isystem", writeSdk(folder));
  llvm::append_range(added, more);
  return withInput(command, added, copy);
}

std::variant<std::string, Failure> Toolchain::decideConditions(const Source& source) const {
  if (isBackEnd || source.isPreprocessed())
    return source.text;
  syntax::Lexed lexed(source.text);
  std::vector<syntax::Range> conditions;
  std::vector<syntax::Change> markers;
  for (syntax::Range directive : lexed.directives)
    if (std::vector<syntax::Range> words = lexed.wordsOf(directive);
        words.size() > 1 && directive.end - words[0].end > 1 &&
        llvm::is_contained({"if", "ifdef", "ifndef", "elif", "elifdef", "elifndef"},
                           lexed.at(words[0]))) {
      markers.push_back(
          {{directive.end, directive.end}, "\n" + markerFor(conditions.size()) + " "});
      conditions.push_back({words[0].begin, directive.end});
    }
  if (conditions.empty())
    return source.text;
  Source marked{source.path, withChanges(source.text, markers)};
  system::TemporaryFolder folder;
  system::Outcome outcome =
      system::run({commandToRead(marked, folder, {"-E"}), limitsFor(*this, source), folder.path()});
  // The markers shift the lines, so the message comes from the source as it is.
  if (!outcome.succeeded())
    return classify(system::run({commandToRead(source, folder, {"-E"}), limitsFor(*this, source),
                                 folder.path()}),
                    source.path);

  std::string text = source.text;
  for (auto [index, condition] : llvm::enumerate(conditions)) {
    bool isTaken = llvm::StringRef(outcome.output).contains(markerFor(index));
    std::string answer =
        fmt::format("{} {:d}", text[condition.begin] == 'e' ? "elif" : "if", isTaken);
    std::replace_if(
        text.begin() + condition.begin, text.begin() + condition.end,
        [](char character) { return character != '\n'; }, ' ');
    text.replace(condition.begin, answer.size(), answer);
  }
  return text;
}

std::optional<Failure> Toolchain::compile(const Source& source,
                                          const system::TemporaryFolder& folder,
                                          const std::string& object) const {
  Flags more = verifiers;
  llvm::append_range(more, planted);
  llvm::append_values(more, "-c", "-o", object);
  std::filesystem::remove(object);
  system::Outcome outcome =
      system::run({commandToRead(source, folder, more), limitsFor(*this, source), folder.path()});
  if (!outcome.succeeded()) {
    Failure failure = classify(outcome, source.path);
    if (failure.kind == Failure::Kind::Crashed && !verifiers.empty())
      failure.summary += fmt::format("; with {}", fmt::join(verifiers, " "));
    return failure;
  }
  if (!std::filesystem::exists(object))
    return Failure{Failure::Kind::NoAnswer, "it wrote no object file"};
  return std::nullopt;
}

bool Toolchain::accepts(const Source& source) const {
  system::TemporaryFolder folder;
  Flags more{"-fsyntax-only"};
  if (!source.isC())
    more.emplace_back("-fno-access-control");
  return system::run({commandToRead(source, folder, more), limitsFor(*this, source), folder.path()})
      .succeeded();
}

system::Outcome Toolchain::link(const Flags& inputs, const system::TemporaryFolder& folder,
                                const std::string& program) const {
  Flags arguments = command;
  if (isBackEnd)
    arguments = {llvmTool("clang++"), fmt::format("--target={}", core::tripleOf(profile.platform))};
  // A case may ask for this, and the target decides.
  std::erase(arguments, "-static");
  // A library comes after the objects, as in the user's own link.
  Flags libraries;
  llvm::copy_if(arguments, std::back_inserter(libraries), isLibrary);
  std::erase_if(arguments, isLibrary);
  llvm::append_values(arguments, "-w", "-x", "none", "-o", program);
  llvm::append_range(arguments, llvm::concat<const std::string>(inputs, libraries));
  // A C driver does not add the C++ library itself.
  arguments.emplace_back(llvm::is_contained(command, "-stdlib=libc++") ? "-lc++" : "-lstdc++");
  return system::run({arguments, {}, folder.path()});
}

} // namespace unwindle::driver
