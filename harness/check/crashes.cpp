#include "harness/check/crashes.h"

#include "lowering/driver/diagnostics.h"

namespace unwindle::check {

using driver::Failure;
using records::Result;

void noteCrash(Result& result, const Failure& failure) {
  driver::Crash crash = driver::readCrash(failure.details);
  result.verdict = records::Verdict::CompilerCrash;
  result.reason = failure.summary;
  result.compilerOutput = failure.details;
  result.crashPass = crash.pass;
  result.crashFrames = crash.frames;
}

Result resultOnWhole(const Source& source, const driver::Compiler& compiler, std::string reason) {
  return {.file = source.path,
          .entry = records::wholeFile,
          .compiler = compiler.command(),
          .family = std::string(compiler.familyName()),
          .verdict = records::Verdict::Inconclusive,
          .reason = std::move(reason)};
}

Result lookForCrash(const Source& source, const driver::Compiler& compiler,
                    const std::string& reason) {
  Result result = resultOnWhole(source, compiler, reason);
  auto configured = compiler.configure(driver::flagsOf(source));
  const auto* toolchain = std::get_if<driver::Toolchain>(&configured);
  system::TemporaryFolder folder;
  std::optional<Failure> failure = toolchain ? toolchain->compile(source, folder, folder / "case.o")
                                             : std::get<Failure>(configured);
  result.hasCompiled = !failure;
  if (failure && failure->kind == Failure::Kind::Crashed)
    noteCrash(result, *failure);
  else
    result.reason +=
        failure ? "; the compiler fails too, with no crash: " + failure->summary : "; it compiles";
  return result;
}

} // namespace unwindle::check
