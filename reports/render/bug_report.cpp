#include "reports/render/bug_report.h"

#include "oracle/case.h"
#include "reports/render/json_values.h"
#include "reports/render/summary.h"
#include "reports/render/terminal.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Base64.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Regex.h>

namespace unwindle::render {

namespace {

bool isClang(const records::Finding& finding) { return finding.example.family == "clang"; }
bool mustRun(const records::Finding& finding) {
  return finding.example.verdict == records::Verdict::Miscompiled;
}

std::string prose(std::string_view text) {
  std::string escaped;
  for (char character : printable(text)) {
    if (llvm::StringRef("\\`*_<>[]&#!|~@").contains(character))
      escaped += '\\';
    escaped += character;
  }
  return escaped;
}

std::string block(std::string_view language, llvm::StringRef text) {
  std::string fence = "```";
  while (text.contains(fence))
    fence += '`';
  return fmt::format("{0}{1}\n{2}\n{0}\n\n", fence, language, printableLines(text.rtrim()));
}

/// Compiler Explorer's name for the nearest release that it has.
std::string explorerName(const records::Finding& finding) {
  llvm::StringRef version = finding.reproducer->version;
  llvm::SmallVector<llvm::StringRef> parts;
  if (version.contains("git") || version.contains("experimental") ||
      !llvm::Regex("([0-9]+)\\.([0-9]+)").match(version, &parts))
    return isClang(finding) ? "clang_trunk" : "gsnapshot";
  return fmt::format(fmt::runtime(isClang(finding) ? "clang{}{}0" : "g{}{}"), parts[1].str(),
                     parts[2].str());
}

/// Compiler Explorer decodes its state as ASCII.
std::string escapeToAscii(const std::string& json) {
  llvm::SmallVector<llvm::UTF16> units;
  llvm::convertUTF8ToUTF16String(json, units);
  std::string ascii;
  for (llvm::UTF16 unit : units)
    ascii += unit < 0x80 ? std::string(1, static_cast<char>(unit)) : fmt::format("\\u{:04x}", unit);
  return ascii;
}

std::string litTest(const records::Finding& finding) {
  const records::Reproducer& reproducer = *finding.reproducer;
  std::string flags = printable(reproducer.flags);
  if (!mustRun(finding))
    return fmt::format("// RUN: %clangxx {} -c %s -o %t.o\n\n{}", flags, reproducer.program);
  std::string checks;
  for (llvm::StringRef line : llvm::split(llvm::StringRef(reproducer.output).rtrim(), '\n'))
    if (!line.trim().empty())
      checks += fmt::format("// CHECK{}: {}\n",
                            line.contains("{{") || line.contains("[[") ? "{LITERAL}" : "",
                            printable(line));
  if (checks.empty())
    return fmt::format("// RUN: %clangxx {} %s -o %t && %t | count 0\n\n{}", flags,
                       reproducer.program);
  return fmt::format(
      "// RUN: %clangxx {} %s -o %t && %t > %t.out\n"
      "// RUN: FileCheck --match-full-lines --implicit-check-not='{{{{.}}}}' %s < %t.out\n\n{}\n{}",
      flags, reproducer.program, checks);
}

std::string dejaGnuTest(const records::Finding& finding) {
  const records::Reproducer& reproducer = *finding.reproducer;
  std::string text = fmt::format("// {{ dg-do {} }}\n// {{ dg-options {:?} }}\n",
                                 mustRun(finding) ? "run" : "compile", reproducer.flags);
  if (mustRun(finding)) {
    // Inside Tcl's braces, the pattern reaches the regular expression as it is.
    std::string pattern;
    for (unsigned char byte : reproducer.output)
      pattern += byte == '\n'                         ? "\\r?\\n"
                 : llvm::isAlnum(byte) || byte == ' ' ? std::string(1, byte)
                 : llvm::isPunct(byte)                ? fmt::format("\\{:c}", byte)
                                                      : fmt::format("\\u{:04x}", byte);
    text += fmt::format("// {{ dg-output {{^{}$}} }}\n", pattern);
  }
  return text + "\n" + reproducer.program;
}

std::string whatGoesWrong(const records::Finding& finding) {
  const records::Reproducer& reproducer = *finding.reproducer;
  if (finding.example.differences.empty())
    return "The compiler says:\n\n" + block("", finding.example.compilerOutput.empty()
                                                    ? finding.example.reason
                                                    : finding.example.compilerOutput);
  const records::Difference& difference = finding.example.differences[0];
  std::string text =
      difference.isRuleKnown ? prose("The rule: " + citeRule(difference.rule)) + ".\n\n" : "";
  if (reproducer.isStandalone)
    text += "It should print:\n\n" + block("", reproducer.output) + "Where the two part:\n\n";
  else
    text += prose(fmt::format("The fault did not show with the undefined functions defined in this "
                              "file. Define them in another, and call {} so that: {}.",
                              finding.example.entry, fmt::join(difference.decisions, ", "))) +
            "\n\n";
  auto [expected, observed] = align(reproducer.expected, reproducer.observed);
  text += block("", fmt::format("expected  {}\nobserved  {}", expected, observed));
  if (llvm::any_of(reproducer.observed,
                   [](llvm::StringRef token) { return token.starts_with("["); }))
    text +=
        "An item in square brackets is not output: it counts a misuse of the C++ runtime, which "
        "a memory checker or a debugger shows.\n\n";
  return text;
}

} // namespace

std::string regressionTest(const records::Finding& finding) {
  if (!finding.reproducer->isStandalone)
    return "";
  return isClang(finding) ? litTest(finding) : dejaGnuTest(finding);
}

std::string explorerLink(const records::Finding& finding) {
  using llvm::json::Array;
  using llvm::json::Object;
  const records::Reproducer& reproducer = *finding.reproducer;
  Object compiler{{"id", explorerName(finding)}, {"options", toValue(reproducer.flags)}};
  Array executors;
  if (mustRun(finding) && reproducer.isStandalone)
    executors.push_back(Object{{"compiler", Object(compiler)}});
  llvm::json::Value state =
      Object{{"sessions", Array{Object{{"id", 1},
                                       {"language", "c++"},
                                       {"source", toValue(reproducer.program)},
                                       {"compilers", Array{std::move(compiler)}},
                                       {"executors", std::move(executors)}}}}};
  std::string encoded = llvm::encodeBase64(escapeToAscii(llvm::formatv("{0}", state)));
  std::ranges::replace(encoded, '+', '-');
  std::ranges::replace(encoded, '/', '_');
  return "https://godbolt.org/clientstate/" + encoded;
}

std::string bugReport(const records::Finding& finding) {
  const records::Reproducer& reproducer = *finding.reproducer;
  std::string text = fmt::format(
      "# {}\n\n",
      prose(fmt::format("[{}] {}", isClang(finding) ? "clang" : "c++", headlineOf(finding))));
  bool isIr = Source{finding.example.file}.isIr();
  text += block(isIr ? "llvm" : "cpp", reproducer.program);
  bool runs = mustRun(finding) && reproducer.isStandalone;
  text += block("console", fmt::format("$ {} {}", reproducer.command,
                                       isIr   ? "bug.ll"
                                       : runs ? "bug.cpp -o bug && ./bug"
                                              : "-c bug.cpp"));
  text += whatGoesWrong(finding);
  text += "- version: " + prose(reproducer.version) + "\n";
  if (!finding.example.ranOn.empty())
    text += "- ran on: " + prose(finding.example.ranOn) + "\n";
  for (const auto& [name, value] : finding.blame ? factsOf(*finding.blame) : Facts{})
    text += fmt::format("- {}: {}\n", name, prose(value));
  text += isIr ? "\n" : fmt::format("\n[Compiler Explorer]({})\n\n", explorerLink(finding));
  if (std::string test = regressionTest(finding); !test.empty())
    text += "A regression test:\n\n" + block("cpp", test);
  text.pop_back();
  return text;
}

} // namespace unwindle::render
