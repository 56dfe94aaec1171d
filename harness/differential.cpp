#include "harness/differential.h"

#include "harness/target/build.h"
#include "oracle/judge/render.h"
#include "oracle/text/parser.h"
#include "reports/terminal.h"

#include <fmt/format.h>

namespace unwindle::harness {

using lowering::Failure;
using Tokens = std::vector<std::string>;

namespace {

// All that the runtime must know: that there is a main, and that it writes.
constexpr std::string_view anyProgram = R"(core 1
entry @main() -> i32 main { write(1, null, 0) }
)";

std::variant<Tokens, Failure> behaviourOf(const Source& source,
                                          const lowering::Compiler& compiler) {
  auto configured = compiler.configure(lowering::flagsOf(source));
  if (const auto* failure = std::get_if<Failure>(&configured))
    return *failure;
  auto& toolchain = std::get<lowering::Toolchain>(configured);
  if (!toolchain.profile.foreignTriple.empty())
    return Failure{Failure::Kind::Lacks, "its target cannot be run"};
  core::Program program = core::parse(anyProgram, "");
  program.platform = toolchain.profile.platform;
  Environment environment(program);
  Build build(std::move(toolchain), environment);
  build.isUnvetted = true;
  if (std::optional<Failure> failure = build.compileAndLink(source))
    return *failure;
  paths::Path path;
  std::variant<TraceReader, Failure> outcome = build.run({{0, &path}}, true);
  judge::Trace trace;
  if (auto* reader = std::get_if<TraceReader>(&outcome); !reader || !reader->next(trace))
    return Failure{Failure::Kind::NoAnswer, "the program did not run to an end"};
  return judge::render(machine::Code(program), program.entries[0], path, trace,
                       judge::Detail::Calls)
      .tokens;
}

} // namespace

void compareOutputs(const Source& source, std::span<const lowering::Compiler> compilers,
                    std::span<reports::Result* const> results) {
  std::optional<std::pair<std::string, Tokens>> first;
  for (reports::Result* result : results) {
    auto behaviour = behaviourOf(
        source, *std::ranges::find(compilers, result->compiler, &lowering::Compiler::command));
    result->verdict = reports::Verdict::Inconclusive;
    if (const auto* failure = std::get_if<Failure>(&behaviour)) {
      result->reason += "; it was not run: " + failure->summary;
      continue;
    }
    result->unvetted = std::get<Tokens>(behaviour);
    if (!first)
      first = {result->compiler, result->unvetted};
    auto [theirs, own] = reports::align(first->second, result->unvetted);
    result->reason += theirs == own
                          ? "; run unvetted, it gives " + own
                          : fmt::format("; run unvetted, it differs from {}: {} in place of {}",
                                        first->first, own, theirs);
  }
}

} // namespace unwindle::harness
