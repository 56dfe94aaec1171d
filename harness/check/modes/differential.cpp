#include "harness/check/modes/differential.h"

#include "harness/targets/build.h"
#include "oracle/judge/render.h"
#include "oracle/text/parser.h"
#include "reports/render/terminal.h"

#include <fmt/format.h>

namespace unwindle::check {

using driver::Failure;
using Tokens = std::vector<std::string>;

namespace {

// All that the runtime must know: that there is a main, and that it writes.
constexpr std::string_view anyProgram = R"(core 1
entry @main() -> i32 main { write(1, null, 0) }
)";

std::variant<Tokens, Failure> behaviourOf(const Source& source, const driver::Compiler& compiler) {
  auto configured = compiler.configure(driver::flagsOf(source));
  if (const auto* failure = std::get_if<Failure>(&configured))
    return *failure;
  auto& toolchain = std::get<driver::Toolchain>(configured);
  if (!toolchain.profile.foreignTriple.empty())
    return Failure{Failure::Kind::Lacks, "its target cannot be run"};
  core::Program program = core::text::parse(anyProgram, "");
  program.platform = toolchain.profile.platform;
  targets::Environment environment(program);
  targets::Build build(std::move(toolchain), environment);
  build.isUnvetted = true;
  if (std::optional<Failure> failure = build.compileAndLink(source))
    return *failure;
  paths::Path path;
  std::variant<targets::TraceReader, Failure> outcome = build.run({{0, &path}}, true);
  judge::Trace trace;
  if (auto* reader = std::get_if<targets::TraceReader>(&outcome); !reader || !reader->next(trace))
    return Failure{Failure::Kind::NoAnswer, "the program did not run to an end"};
  return judge::render(machine::Code(program), program.entries[0], path, trace,
                       judge::Detail::Calls)
      .tokens;
}

} // namespace

void compareOutputs(const Source& source, std::span<const driver::Compiler> compilers,
                    std::span<records::Result* const> results) {
  std::optional<std::pair<std::string, Tokens>> first;
  for (records::Result* result : results) {
    auto behaviour = behaviourOf(
        source, *std::ranges::find(compilers, result->compiler, &driver::Compiler::command));
    result->verdict = records::Verdict::Inconclusive;
    if (const auto* failure = std::get_if<Failure>(&behaviour)) {
      result->reason += "; it was not run: " + failure->summary;
      continue;
    }
    result->unvetted = std::get<Tokens>(behaviour);
    if (!first)
      first = {result->compiler, result->unvetted};
    auto [theirs, own] = render::align(first->second, result->unvetted);
    result->reason += theirs == own
                          ? "; run unvetted, it gives " + own
                          : fmt::format("; run unvetted, it differs from {}: {} in place of {}",
                                        first->first, own, theirs);
  }
}

} // namespace unwindle::check
