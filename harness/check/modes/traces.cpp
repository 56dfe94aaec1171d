#include "harness/check/modes/traces.h"

#include "oracle/judge/execution.h"
#include "oracle/judge/render.h"

#include <fmt/format.h>

namespace unwindle::check {

namespace {

void collectOutput(const judge::Trace& trace, records::Traces& into) {
  into.output.emplace();
  for (size_t index = 0; index < trace.size(); ++index)
    if (trace[index].kind == core::EventKind::Output)
      (trace[index].id >> 8 == core::standardError ? into.errorOutput : *into.output) +=
          static_cast<char>(trace[index].id);
}

/// The one that compilers choose, unless the path is about a call that they leave out.
judge::Execution executionToShow(const machine::Code& code, const core::Entry& entry,
                                 const paths::Path& path) {
  judge::Execution usual = judge::execute(code, entry, path);
  auto isLeftOut = [&](const core::Override& given) {
    return given.decision.throws() &&
           std::cmp_less(llvm::count_if(usual.events,
                                        [&](const machine::Event& event) {
                                          return event.kind == core::EventKind::Call &&
                                                 event.id == core::indexOf(given.callee);
                                        }),
                         given.nth);
  };
  if (usual.status == machine::Status::Finished && llvm::none_of(path.overrides, isLeftOut))
    return usual;
  judge::Habits first;
  first.startsFromUsual = false;
  return judge::execute(code, entry, path, {}, first);
}

} // namespace

std::vector<records::Traces> tracesOf(const ExploredCase& testCase) {
  std::vector<records::Traces> all;
  for (const auto& [index, entry, exploration, isLowerable] : testCase.entries) {
    records::Traces& traces =
        all.emplace_back(records::Traces{testCase.source.path, entry.name, entry.location,
                                         exploration.exhaustive, exploration.undefinedPaths});
    for (const paths::Path& path : exploration.paths) {
      judge::Trace trace = executionToShow(testCase.code, entry, path).trace();
      if (entry.isMain && !traces.output)
        collectOutput(trace, traces);
      traces.paths.push_back(
          {paths::printPath(path, testCase.code.program),
           judge::render(testCase.code, entry, path, trace, judge::detailFor(testCase.code, trace))
               .tokens});
    }
    if (const std::optional<paths::StopReason>& stopReason = exploration.stopReason)
      traces.stopReason = fmt::format(
          "{}:{}:{}: {}: {}: {}", testCase.source.path, stopReason->location.line,
          stopReason->location.column, entry.name,
          stopReason->status == machine::Status::Unsupported ? "unsupported" : "inconclusive",
          explain(*stopReason));
  }
  return all;
}

} // namespace unwindle::check
