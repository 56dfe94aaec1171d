#include "lowering/driver/diagnostics.h"

#include "lowering/driver/clang_ir.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include <csignal>
#include <cstring>

namespace unwindle::driver {

namespace {

constexpr size_t detailLimit = 8000;
constexpr size_t frameLimit = 3;

/// One line of a tool's output.
struct Line {
  llvm::StringRef whole;
  llvm::StringRef severity = {}; ///< Empty unless it is a diagnostic.
  llvm::StringRef text = whole;  ///< What follows the severity.
  enum class Origin : uint8_t { None, Tool, Source } origin = Origin::None;

  bool isError() const { return severity == "error" || severity == "fatal error"; }
};

Line parseLine(llvm::StringRef whole, llvm::StringRef source) {
  llvm::StringRef rest = whole;
  bool namesSource = !source.empty() && rest.consume_front(source);
  Line unplaced{whole, "", namesSource ? "" : whole};
  for (size_t at = 0; at != llvm::StringRef::npos;) {
    llvm::StringRef before = rest.take_front(at).drop_back(std::min<size_t>(at, 2));
    auto [severity, text] = rest.substr(at).split(": ");
    if (llvm::is_contained({"error", "fatal error", "warning", "note", "remark",
                            "internal compiler error", "sorry, unimplemented"},
                           severity)) {
      static const llvm::Regex place(R"((:[0-9]+|[0-9]\))$)");
      if (place.match(before))
        return {whole, severity, text, Line::Origin::Source};
      if (unplaced.severity.empty() && !before.contains(' '))
        unplaced = {whole, severity, text, at == 0 ? Line::Origin::None : Line::Origin::Tool};
    }
    at = rest.find(": ", at);
    at += at == llvm::StringRef::npos ? 0 : 2;
  }
  return unplaced;
}

/// Without those that are quoted from the source. They are indented, or stand above a caret.
std::vector<Line> ownLinesIn(llvm::StringRef output, llvm::StringRef source) {
  std::vector<Line> lines;
  while (!output.empty()) {
    llvm::StringRef line;
    std::tie(line, output) = output.split('\n');
    if (!line.empty() && !line.starts_with(" ") && output.split('\n').first.trim(" ~") != "^")
      lines.push_back(parseLine(line.rtrim(), source));
  }
  return lines;
}

/// The pattern's first group, or nothing.
std::string capture(llvm::StringRef line, const char* pattern) {
  llvm::SmallVector<llvm::StringRef> groups;
  return llvm::Regex(pattern).match(line, &groups) ? groups[1].trim().str() : "";
}

/// The qualified name in a demangled signature, without template arguments.
std::string functionIn(llvm::StringRef signature) {
  std::string name;
  int depth = 0;
  while (!signature.empty()) {
    if (signature.consume_front("(anonymous namespace)::"))
      continue;
    char character = signature.front();
    if (character == '(' && depth == 0)
      break;
    signature = signature.drop_front();
    depth += character == '<' ? 1 : 0;
    if (depth == 0)
      name += character;
    depth -= character == '>' && depth != 0 ? 1 : 0;
  }
  llvm::StringRef words = llvm::StringRef(name).trim();
  return words.substr(words.rfind(' ') + 1).ltrim("*&").str();
}

std::string frameIn(llvm::StringRef line) {
  // LLVM's form with a symbolizer, its form without one, and GCC's.
  std::string frame = capture(line, "^ *#[0-9]+ 0x[0-9a-f]+ ([^/]*)");
  if (frame.empty())
    frame = capture(line, "^[0-9]+ +[^ ]+ +0x[0-9a-f]+ (.*)");
  if (frame.empty())
    frame = capture(line, "^0x[0-9a-f]+ (.*)");
  frame = functionIn(frame);
  static const llvm::Regex plumbing(
      "^(llvm::sys::|llvm::CrashRecovery|llvm::report_|llvm::llvm_unreachable|_|[?0-9]|std::|"
      "(Crash(Recovery)?)?SignalHandler$|LLVMErrorHandler$|(raise|abort|gsignal|call_init)$|"
      "pthread_kill|crash_signal$|fancy_abort$|internal_error|diagnostic_|.*_check_failed$)");
  return plumbing.match(frame) ? "" : frame;
}

std::string assertionIn(const Line& line) {
  return line.severity.empty() ? capture(line.text, "^[^ ]+: .*: Assertion [`'](.*)' failed") : "";
}

/// The cause that a compiler gives as it dies.
std::string fatalErrorIn(const Line& line, llvm::StringRef previous) {
  if (line.severity == "internal compiler error") {
    std::string place = capture(line.text, "(.*), at [^ ]+$");
    return place.empty() ? line.text.str() : place;
  }
  if (line.text.starts_with("UNREACHABLE executed"))
    return previous.str();
  if (!line.severity.empty())
    return line.origin == Line::Origin::Source ? "" : capture(line.text, "^error in backend: (.*)");
  std::string text = capture(line.text, "^LLVM ERROR: (.*)");
  return text.empty() ? capture(line.text, "^==[0-9]+==[A-Z]+: ([A-Za-z]+Sanitizer: [^ ]+)") : text;
}

/// A driver's word that its compiler has died. It holds whatever the driver's own status is.
bool reportsDeath(const Line& line) {
  static const llvm::Regex ofDriver("command failed (due to signal|with exit code (70|13[2-9]))");
  static const llvm::Regex ofSanitizer("^==[0-9]+==[A-Z]+: [A-Za-z]+Sanitizer");
  return line.origin == Line::Origin::Tool ? ofDriver.match(line.text)
                                           : ofSanitizer.match(line.whole);
}

bool isCrashBanner(const Line& line) {
  return !assertionIn(line).empty() || !fatalErrorIn(line, "unreachable").empty() ||
         reportsDeath(line) ||
         (line.severity.empty() &&
          (line.text.starts_with("PLEASE submit a bug report") ||
           line.whole.ends_with("confused by earlier errors, bailing out")));
}

bool isMachineTrouble(const Line& line) {
  // The case's own words come only in these.
  if (line.origin == Line::Origin::Source && line.severity != "fatal error")
    return false;
  for (int problem :
       {ENOSPC, EDQUOT, ENOMEM, EFBIG, EAGAIN, EIO, ESTALE, EMFILE, ENFILE, EACCES, EROFS})
    if (line.text.rtrim("'\"").ends_with(strerrordesc_np(problem)))
      return true;
  static const llvm::Regex signs(
      "^((LLVM ERROR|error in backend|[^ ]*cc1(plus)?): )?(out of memory|virtual memory exhausted)|"
      "^(terminate called|libc\\+\\+abi: terminating) .*std::bad_alloc|"
      "^(unable to execute command: )?(Killed|Terminated|(File size|CPU time) limit exceeded)"
      "( signal| \\(|$)|"
      "^==[0-9]+==.*Sanitizer.*(out.of.memory|failed to (allocate|mmap)|rss limit)");
  return line.origin != Line::Origin::Source && signs.match(line.text);
}

/// An error of the driver, or in opening a file, says nothing about the case.
bool refusesCase(const Line& line) {
  static const llvm::Regex aboutFiles("^(unable to|error (reading|opening)|cannot open|no such)");
  return line.isError() && (line.origin == Line::Origin::Source ||
                            (line.origin == Line::Origin::None && !aboutFiles.match(line.text)));
}

bool lacksFeature(const Line& line) {
  static const llvm::Regex words("cannot compile this|not (yet )?(supported|implemented)");
  return line.severity == "sorry, unimplemented" || (line.isError() && words.match(line.text));
}

/// A shell that stands between gives a signal as a status.
int fatalSignalOf(const system::Outcome& outcome) {
  constexpr int shellOffset = 128;
  if (outcome.kind == system::Outcome::Kind::Signalled)
    return outcome.code;
  return outcome.code > shellOffset && outcome.code - shellOffset <= SIGSYS
             ? outcome.code - shellOffset
             : 0;
}

Failure withPlaceOfCrash(Failure failure) {
  if (failure.kind != Failure::Kind::Crashed)
    return failure;
  Crash crash = readCrash(failure.details);
  if (!crash.pass.empty())
    failure.summary += fmt::format("; in the pass '{}'", crash.pass);
  else if (!crash.activity.empty())
    failure.summary += "; in " + crash.activity;
  if (!crash.frames.empty())
    failure.summary += fmt::format("; at {}", fmt::join(crash.frames, " < "));
  return failure;
}

std::string withoutColours(llvm::StringRef text) {
  std::string plain;
  while (!text.empty()) {
    auto [before, after] = text.split("\x1b[");
    plain += before;
    text = after.drop_until(llvm::isAlpha).substr(1);
  }
  return plain;
}

Failure::Cause causeOf(llvm::StringRef refusal, llvm::ArrayRef<Line> lines) {
  // Clang says only in a note why an expression is no constant.
  if (llvm::any_of(lines, [](const Line& line) {
        return line.severity == "note" && line.text.starts_with("constexpr evaluation ");
      }))
    return Failure::Cause::Limit;
  if (refusal.contains("' file not found") || refusal.contains("No such file"))
    return Failure::Cause::MissingHeader;
  if (refusal.contains("conflicting declaration") && refusal.contains("linkage"))
    return Failure::Cause::ConflictingLinkage;
  static const llvm::Regex limit(
      "exceed(s|ed) [a-z ]*(max|limit)|hit maximum|too (large|many "
      "(levels|nested|elements)|deep|long|complex)|-f[a-z-]*(depth|limit|steps)|"
      "[0-9]e[+-][0-9]+.* is not a constant expression");
  static const llvm::Regex assertion(
      "static.assert(ion)? failed|size.* negative|negative size|narrowing conversion of .-1");
  llvm::StringRef message = refusal.split("error: ").second;
  if (limit.match(message))
    return Failure::Cause::Limit;
  if (assertion.match(message))
    return Failure::Cause::FailedAssertion;
  if (message.contains("changes meaning of") || message.contains("-Wtemplate-body"))
    return Failure::Cause::NoDiagnosticRequired;
  if (message.contains(".seh_") || message.contains(".cfi_"))
    return Failure::Cause::Assembler;
  if (message.contains("__"))
    return Failure::Cause::ReservedName;
  bool isInDeduction = llvm::any_of(lines, [](const Line& line) {
    return line.whole.contains("while substituting deduced") ||
           line.whole.contains("by substitution of");
  });
  return isInDeduction ? Failure::Cause::Deduction : Failure::Cause::Other;
}

Failure readFailure(system::Outcome outcome, llvm::StringRef source) {
  outcome.errors = withoutColours(outcome.errors);
  using Kind = Failure::Kind;
  std::string details = outcome.errors.substr(0, detailLimit);
  if (outcome.kind == system::Outcome::Kind::TimedOut)
    return {Kind::NoAnswer, "it timed out", details};
  if (outcome.kind == system::Outcome::Kind::Flooded)
    return {Kind::NoAnswer, "it wrote too much output", details};
  if (outcome.kind == system::Outcome::Kind::OutOfMemory)
    return {Kind::NoAnswer, "it used too much memory", details};
  int signal = fatalSignalOf(outcome);
  if (signal != 0 &&
      !llvm::is_contained({SIGSEGV, SIGABRT, SIGILL, SIGBUS, SIGFPE, SIGTRAP}, signal))
    return {Kind::NoAnswer,
            fmt::format("it was stopped by SIG{}", signal <= SIGSYS ? sigabbrev_np(signal) : "RT"),
            details};
  // ClangIR may go on after this, and then crash.
  if (std::optional<std::string> feature = unimplementedFeatureIn(outcome.errors))
    return {Kind::Unimplemented, *feature, details};
  std::vector<Line> lines = ownLinesIn(outcome.errors, source);
  auto first = [&](bool (*isWanted)(const Line&)) {
    auto found = llvm::find_if(lines, isWanted);
    return found == lines.end() ? "" : found->whole.take_front(300).str();
  };
  // The machine's troubles come first, since compilers report them as crashes.
  if (std::string line = first(isMachineTrouble); !line.empty())
    return {Kind::NoAnswer, line, details,
            llvm::any_of(std::array{ENOSPC, EDQUOT},
                         [&](int problem) {
                           return llvm::StringRef(line).contains(strerrordesc_np(problem));
                         })
                ? Failure::Cause::FullDisk
                : Failure::Cause::Other};
  // An error can print any text, but it cannot change the status of a compiler that lives on.
  std::string refusal = first(
      [](const Line& line) { return refusesCase(line) && line.origin == Line::Origin::Source; });
  // An error with no place may be a wrapper's. Clang counts its own.
  if (refusal.empty() &&
      !first([](const Line& line) { return line.text.ends_with(" generated."); }).empty())
    refusal = first([](const Line& line) { return refusesCase(line) && !isCrashBanner(line); });
  bool hasLivedOn =
      signal == 0 && outcome.code == 1 && !refusal.empty() && first(reportsDeath).empty();
  if (!hasLivedOn)
    for (auto isBanner :
         {+[](const Line& line) { return isCrashBanner(line) && !line.text.starts_with("PLEASE"); },
          isCrashBanner})
      if (std::string line = first(isBanner); !line.empty())
        return {Kind::Crashed, line, details};
  if (signal != 0)
    return {Kind::Crashed, fmt::format("it died of SIG{}", sigabbrev_np(signal)), details};
  if (std::string line = first(lacksFeature); !line.empty())
    return {Kind::Lacks, line, details};
  // Clang shows the directive only in the line that it quotes.
  static const llvm::Regex errorDirective(R"((^|^ *[0-9]+ \||error:)[ \t]*#[ \t]*error)",
                                          llvm::Regex::Newline);
  if (!refusal.empty()) {
    Failure failure{errorDirective.match(outcome.errors) ? Kind::Lacks : Kind::Rejected, refusal,
                    details, causeOf(refusal, lines)};
    llvm::to_integer(capture(refusal, "[:(]([0-9]+)[:,][0-9]+\\)?: "), failure.line, 10);
    return failure;
  }
  std::string complaint = first([](const Line& line) { return line.isError(); });
  if (complaint.empty() && !lines.empty())
    complaint = fmt::format("it exited with status {}: {}", outcome.code,
                            lines.back().whole.take_front(300).str());
  return {Kind::NoAnswer,
          complaint.empty()
              ? fmt::format("it exited with status {} and no error message", outcome.code)
              : complaint,
          details};
}

} // namespace

Crash readCrash(std::string_view messages) {
  Crash crash;
  for (llvm::StringRef previous; const Line& line : ownLinesIn(messages, "")) {
    crash.assertion = assertionIn(line);
    crash.isAssertion = !crash.assertion.empty();
    if (!crash.isAssertion)
      crash.assertion = fatalErrorIn(line, std::exchange(previous, line.whole));
    if (!crash.assertion.empty())
      break;
  }
  for (llvm::StringRef line : llvm::split(messages, '\n')) {
    // LLVM lists what it was doing from the outside in, so the last line is the nearest.
    for (auto [field, pattern] :
         {std::pair{&crash.pass, "^[0-9]+\\.\tRunning pass ['\"]([^'\"<(]+)"},
          {&crash.pass, "^during [A-Z]+ pass: (.*)"},
          {&crash.activity, "^[0-9]+\\.\t(Code generation|Optimizer|Per-.* optimization)"},
          {&crash.activity, "^[0-9]+\\.\t.*(LLVM IR generation|parsing|instantiating) "}})
      if (std::string text = capture(line, pattern); !text.empty())
        *field = text;
    if (std::string frame = crash.frames.size() < frameLimit ? frameIn(line) : ""; !frame.empty())
      crash.frames.push_back(frame);
  }
  return crash;
}

Failure classify(const system::Outcome& outcome, std::string_view source) {
  return withPlaceOfCrash(readFailure(outcome, source));
}

} // namespace unwindle::driver
