#include "lowering/diagnostics.h"

#include "lowering/clang_ir.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include <csignal>
#include <cstring>

namespace unwindle::lowering {

namespace {

constexpr size_t detailLimit = 8000;
constexpr size_t frameLimit = 3;

/// The first line that matches. Lines of the source that a compiler quotes do not count.
std::optional<std::string> lineMatching(llvm::StringRef text, const char* pattern) {
  llvm::Regex wanted(pattern);
  for (llvm::StringRef line : llvm::split(text, '\n'))
    if (!line.starts_with(" ") && wanted.match(line))
      return line.trim().take_front(300).str();
  return std::nullopt;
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

std::string assertionIn(llvm::StringRef line, llvm::StringRef previous) {
  if (line.starts_with("UNREACHABLE executed"))
    return previous.trim().str();
  for (const char* pattern :
       {"Assertion [`'](.*)' failed", "error in backend: (.*)", "LLVM ERROR: (.*)",
        "internal compiler error: (.*), at [^ ]+$", "internal compiler error: (.*)"})
    if (std::string text = capture(line, pattern); !text.empty())
      return text;
  return "";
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

Failure readFailure(const Outcome& outcome) {
  using Kind = Failure::Kind;
  std::string details = outcome.errors.substr(0, detailLimit);
  if (outcome.kind == Outcome::Kind::TimedOut)
    return {Kind::NoAnswer, "it timed out", details};
  if (outcome.kind == Outcome::Kind::Flooded)
    return {Kind::NoAnswer, "it wrote too much output", details};
  bool wasStopped =
      outcome.kind == Outcome::Kind::Signalled &&
      llvm::is_contained({SIGKILL, SIGTERM, SIGINT, SIGHUP, SIGXFSZ, SIGXCPU}, outcome.code);
  if (wasStopped)
    return {Kind::NoAnswer, fmt::format("it was stopped by SIG{}", sigabbrev_np(outcome.code)),
            details};

  // ClangIR may go on after this, and then crash.
  if (std::optional<std::string> feature = unimplementedFeatureIn(outcome.errors))
    return {Kind::Unimplemented, *feature, details};
  // The machine's troubles come first, since compilers report them as crashes.
  static constexpr std::pair<const char*, Kind> signs[] = {
      {"No space left|[Qq]uota exceeded|out of memory|memory exhausted|[Cc]annot allocate memory|"
       "bad_alloc|File size limit|Killed|Terminated|Resource temporarily unavailable",
       Kind::NoAnswer},
      {"Assertion .* failed|UNREACHABLE executed|internal compiler error|error in backend|LLVM "
       "ERROR",
       Kind::Crashed},
      {"failed due to signal|command failed with exit code 1(3[2-9])", Kind::Crashed},
      {"PLEASE submit a bug report|confused by earlier errors", Kind::Crashed},
      {"sorry, unimplemented|cannot compile this|not (yet )?(supported|implemented)", Kind::Lacks},
  };
  for (const auto& [pattern, kind] : signs)
    if (std::optional<std::string> line = lineMatching(outcome.errors, pattern))
      return {kind, *line, details};
  if (outcome.kind == Outcome::Kind::Signalled)
    return {Kind::Crashed, fmt::format("it died of SIG{}", sigabbrev_np(outcome.code)), details};
  if (std::optional<std::string> line =
          lineMatching(outcome.errors, "error: |undefined (reference|symbol)"))
    return {llvm::StringRef(outcome.errors).contains("#error") ? Kind::Lacks : Kind::Rejected,
            *line, details};
  return {Kind::NoAnswer,
          fmt::format("it exited with status {} and no error message", outcome.code), details};
}

} // namespace

Crash readCrash(std::string_view messages) {
  Crash crash;
  llvm::StringRef previous;
  for (llvm::StringRef line : llvm::split(messages, '\n')) {
    if (crash.assertion.empty() && !line.starts_with(" "))
      crash.assertion = assertionIn(line, previous);
    previous = line;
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

Failure classify(const Outcome& outcome) { return withPlaceOfCrash(readFailure(outcome)); }

} // namespace unwindle::lowering
