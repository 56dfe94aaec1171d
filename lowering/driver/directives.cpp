#include "lowering/driver/directives.h"

#include "lowering/driver/dejagnu.h"
#include "lowering/system/files.h"
#include "oracle/input_error.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

namespace unwindle::driver {

using llvm::StringRef;

namespace {

/// The pattern's first group, or nothing.
StringRef capture(StringRef text, const char* pattern) {
  llvm::SmallVector<StringRef> groups;
  return llvm::Regex(pattern).match(text, &groups) ? groups[1] : "";
}

/// Joins each flag that may stand apart from its value.
Flags wordsOf(StringRef command) {
  Flags words;
  for (std::string& word : splitCommand(command)) {
    std::string last = words.empty() ? "" : words.back();
    if (last == "-triple" || last == "-target")
      words.back() = "--target=" + word;
    else if (last == "-D" || last == "-U")
      words.back() += word;
    else if (word.starts_with("-triple="))
      words.push_back("--target=" + word.substr(word.find('=') + 1));
    else
      words.push_back(std::move(word));
  }
  return words;
}

Flags languageOf(const Flags& words) {
  Flags kept;
  for (std::string word : words) {
    // Lit takes the highest standard of a range.
    if (word.starts_with("%std_cxx"))
      word = "-std=c++" + (word.ends_with("-") ? "2b" : word.substr(word.size() - 2));
    if (word == "-ansi")
      word = "-std=c++98";
    if (word.starts_with("--std="))
      word.erase(0, 1);
    if (mayBeInCase(word) && llvm::Regex("^-(std=|[DUf])").match(word))
      kept.push_back(std::move(word));
  }
  return kept;
}

std::vector<std::string> runLinesOf(StringRef text) {
  std::vector<std::string> lines;
  bool goesOn = false;
  for (StringRef line : llvm::split(text, '\n')) {
    if (!line.contains("RUN:"))
      continue;
    StringRef command = line.split("RUN:").second.trim();
    bool wasOpen = std::exchange(goesOn, command.consume_back("\\"));
    (wasOpen ? lines.back() : lines.emplace_back()) += " " + command.str();
  }
  return lines;
}

/// With how well it suits, or none if the line does not generate code.
std::optional<std::pair<int, Flags>> configurationOf(StringRef line, bool expectsDiagnostics) {
  Flags words = wordsOf(line.split(" | ").first);
  auto has = [&](const char* word) { return llvm::is_contained(words, word); };
  auto compiler = llvm::find_if(words, [](StringRef word) { return word.starts_with("%clang"); });
  if (compiler == words.end() || has("not") || has("-fsyntax-only") || has("-E") ||
      (expectsDiagnostics && line.contains(" -verify")))
    return std::nullopt;
  Flags flags = languageOf(words);
  // The front end has no exceptions unless it is told so.
  if ((*compiler == "%clang_cc1" || has("-cc1")) && !has("-fexceptions"))
    flags.emplace_back(has("-fcxx-exceptions") ? "-fexceptions" : "-fno-exceptions");
  StringRef target;
  for (StringRef word : words)
    if (word.consume_front("--target="))
      target = word;
  // Of another target, only the C++ ABI is kept.
  if (target.contains("mingw") || target.contains("windows-gnu"))
    flags.emplace_back("--target=x86_64-w64-windows-gnu");
  else if (llvm::Regex("msvc|win32|ms_abi|windows$").match(target) || *compiler == "%clang_cl")
    flags.emplace_back("--target=x86_64-pc-windows-msvc");
  int merit = (llvm::is_contained(flags, "-fno-exceptions") ? 0 : 2) +
              (target.starts_with("x86_64") ? 1 : 0);
  return std::pair(merit, flags);
}

Directives litDirectivesOf(const Source& test) {
  bool expectsDiagnostics =
      llvm::Regex("-(error|warning)(-re)?(@[^ ]*)? *[0-9+]* *\\{\\{").match(test.text);
  std::optional<std::pair<int, Flags>> best;
  for (const std::string& line : runLinesOf(test.text))
    if (auto found = configurationOf(line, expectsDiagnostics);
        found && (!best || found->first > best->first))
      best = found;
  if (!best)
    return {.whyPassedOver = "no RUN line generates code from it"};
  if (llvm::none_of(best->second, [](StringRef flag) { return flag.starts_with("-std="); }))
    best->second.emplace_back(test.isC() ? "-std=gnu17" : "-std=gnu++17");
  return {best->second};
}

bool isInGccSuite(const Source& test, StringRef folder = "/") {
  std::error_code hasNoFolder;
  return StringRef(std::filesystem::absolute(test.path, hasNoFolder).native())
      .contains("/g++.dg" + folder.str());
}

Directives dejaGnuDirectivesOf(const Source& test) {
  if (StringRef(test.text).contains("dg-error"))
    return {.whyPassedOver = "it tests a diagnostic"};
  if (llvm::Regex("dg-(do +preprocess|additional-sources)").match(test.text))
    return {.whyPassedOver = "it is not compiled alone"};
  // That folder's driver turns coroutines on, which Clang has only in C++20.
  bool needsCoroutines =
      StringRef(test.text).contains("-fcoroutines") || isInGccSuite(test, "/coroutines/");
  auto [options, standard] = readDejaGnuTest(test.text, needsCoroutines);
  Flags flags = languageOf(wordsOf(joinCommand(options)));
  if (needsCoroutines)
    std::erase_if(flags, [](StringRef flag) {
      return flag == "-fcoroutines" || (flag.starts_with("-std=") && flag.contains("+1"));
    });
  if (llvm::none_of(flags, [](StringRef flag) { return flag.starts_with("-std="); }))
    flags.push_back(test.isC() ? "-std=gnu17"
                               : "-std=gnu++" + (standard.empty() ? "17" : standard));
  return {flags, standard.empty() ? "it is not for x86-64 Linux" : ""};
}

/// IR that names no target is for Linux, unless it has Microsoft's personality.
Flags targetOf(StringRef triple, StringRef text) {
  std::string flag = "--target=" + triple.str();
  if (triple.empty() &&
      (text.contains("@__CxxFrameHandler3") || text.contains("@__C_specific_handler")))
    return {"--target=x86_64-pc-windows-msvc"};
  return triple.empty() || !mayBeInCase(flag) || platformOf(flag) == core::Platform::Linux
             ? Flags{}
             : Flags{flag};
}

} // namespace

Directives directivesOf(const Source& test) {
  StringRef text = test.text;
  if (test.isIr())
    return {targetOf(capture(text, "target triple = \"([^\"]*)"), text)};
  if (text.contains("RUN:") && text.contains("%clang"))
    return litDirectivesOf(test);
  return text.contains("{ dg-") || isInGccSuite(test) ? dejaGnuDirectivesOf(test) : Directives{};
}

Reproducer readWithScript(const std::string& path) {
  std::filesystem::path script = std::filesystem::path(path).replace_extension(".sh");
  if (std::error_code isAbsent; !std::filesystem::is_regular_file(script, isAbsent))
    return {system::readSource(path)};
  std::string commands = system::readSource(script).text;
  if (!commands.starts_with("# Crash reproducer for"))
    return {system::readSource(path)};
  // The last word of the command names the source.
  std::filesystem::path name = splitCommand(StringRef(commands).trim().rsplit('\n').second).back();
  Reproducer read{system::readSource(
      script == path ? (script.parent_path() / name.filename()).string() : path)};
  Flags flags;
  for (const std::string& word :
       wordsOf(StringRef(commands).split("# Driver args:").second.split('\n').first))
    if (word != "-mllvm" && mayBeInCase(word))
      flags.push_back(quoteForShell(word));
    else if (word.starts_with("-f") || word.starts_with("-m") || word.starts_with("-X"))
      read.leftOut.push_back(word);
  // Its headers were chosen under the driver's default, which has GNU extensions.
  if (llvm::none_of(flags, [](StringRef flag) { return flag.starts_with("-std="); }))
    flags.emplace_back(read.source.isC() ? "-std=gnu17" : "-std=gnu++17");
  read.source.text += fmt::format("\n// flags: {}\n", fmt::join(flags, " "));
  return read;
}

} // namespace unwindle::driver
