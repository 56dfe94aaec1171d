#include "harness/crashes.h"

#include "lowering/diagnostics.h"

namespace unwindle::harness {

using lowering::Failure;
using reports::Result;

void noteCrash(Result& result, const Failure& failure) {
  lowering::Crash crash = lowering::readCrash(failure.details);
  result.verdict = reports::Verdict::CompilerCrash;
  result.reason = failure.summary;
  result.compilerOutput = failure.details;
  result.crashPass = crash.pass;
  result.crashFrames = crash.frames;
}

Result resultOnWhole(const Source& source, const lowering::Compiler& compiler, std::string reason) {
  return {.file = source.path,
          .entry = reports::wholeFile,
          .compiler = compiler.command(),
          .family = std::string(compiler.familyName()),
          .verdict = reports::Verdict::Inconclusive,
          .reason = std::move(reason)};
}

Result lookForCrash(const Source& source, const lowering::Compiler& compiler,
                    const std::string& reason) {
  Result result = resultOnWhole(source, compiler, reason);
  auto configured = compiler.configure(lowering::flagsOf(source));
  const auto* toolchain = std::get_if<lowering::Toolchain>(&configured);
  lowering::TemporaryFolder folder;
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

} // namespace unwindle::harness
