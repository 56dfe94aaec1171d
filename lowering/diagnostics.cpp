#include "lowering/diagnostics.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include <csignal>
#include <cstring>

namespace unwindle::lowering {

namespace {

constexpr size_t detailLimit = 8000;

/// The first line that matches. Lines of the source that a compiler quotes do not count.
std::optional<std::string> lineMatching(llvm::StringRef text, const char* pattern) {
  llvm::Regex wanted(pattern);
  for (llvm::StringRef line : llvm::split(text, '\n'))
    if (!line.starts_with(" ") && wanted.match(line))
      return line.trim().take_front(300).str();
  return std::nullopt;
}

} // namespace

Failure classify(const Outcome& outcome) {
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

  // The machine's troubles come first, since compilers report them as crashes.
  static constexpr std::pair<const char*, Kind> signs[] = {
      {"No space left|[Qq]uota exceeded|out of memory|memory exhausted|[Cc]annot allocate memory|"
       "bad_alloc|File size limit|Killed|Terminated|Resource temporarily unavailable",
       Kind::NoAnswer},
      {"Assertion .* failed|UNREACHABLE executed|internal compiler error|error in backend|LLVM "
       "ERROR",
       Kind::Crashed},
      {"failed due to signal|PLEASE submit a bug report|confused by earlier errors", Kind::Crashed},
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

} // namespace unwindle::lowering
