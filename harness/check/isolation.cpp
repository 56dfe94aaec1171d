#include "harness/check/isolation.h"

#include "oracle/core/walk.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Demangle/Demangle.h>

#include <set>

namespace unwindle::check {

using driver::Failure;
using Failures = std::map<uint32_t, Failure>;

namespace {

bool isAboutSource(const Failure& failure) {
  return failure.kind != Failure::Kind::NoAnswer && failure.kind != Failure::Kind::Unlinked;
}

using Attempt = llvm::function_ref<std::optional<Failure>(const Source&)>;

/// Whether the compiler's messages point into the entry.
bool isNamedIn(const Failure& failure, const ExploredCase& testCase, uint32_t entry) {
  const std::optional<Extent>& body = testCase.translated.bodies[entry];
  if (!body)
    return false;
  size_t first = testCase.code.program.entries[entry].location.line;
  size_t last = 1 + llvm::StringRef(testCase.source.text).take_front(body->end).count('\n');
  std::string prefix = testCase.source.path + ":";
  return llvm::any_of(llvm::drop_begin(llvm::split(failure.details, prefix)),
                      [&](llvm::StringRef place) {
                        size_t line = 0;
                        return !place.consumeInteger(10, line) && first <= line && line <= last;
                      });
}

/// Splits the entries until each that fails stands alone: by the messages, or else in halves.
void bisect(const ExploredCase& testCase, Attempt attempt, llvm::ArrayRef<uint32_t> suspects,
            const Failure& failure, Failures& found) {
  if (suspects.size() == 1) {
    found.emplace(suspects[0], failure);
    return;
  }
  std::array<std::vector<uint32_t>, 2> parts;
  for (uint32_t entry : suspects)
    parts[!testCase.inputForm.isLowered() && isNamedIn(failure, testCase, entry) ? 0 : 1].push_back(
        entry);
  if (parts[0].empty() || parts[1].empty())
    parts = {suspects.take_front(suspects.size() / 2).vec(),
             suspects.drop_front(suspects.size() / 2).vec()};
  for (const std::vector<uint32_t>& part : parts)
    if (std::optional<Failure> again = attempt(keepingOnly(testCase, part)))
      bisect(testCase, attempt, part, *again, found);
}

/// Takes out the entries that the failure of the whole case is due to. The last attempt is on the
/// rest.
Failures dropCulprits(const ExploredCase& testCase, Attempt attempt, std::optional<Failure> failure,
                      std::vector<uint32_t>& entries) {
  Failures found;
  if (failure && isAboutSource(*failure) && testCase.code.program.entries.size() > 1 &&
      !attempt(keepingOnly(testCase, {}))) {
    if (entries.size() < testCase.code.program.entries.size())
      failure = attempt(keepingOnly(testCase, entries));
    if (failure) {
      bisect(testCase, attempt, entries, *failure, found);
      std::erase_if(entries, [&](uint32_t entry) { return found.contains(entry); });
      failure = attempt(keepingOnly(testCase, entries));
    }
  }
  if (failure)
    for (uint32_t entry : std::exchange(entries, {}))
      found.emplace(entry, *failure);
  return found;
}

/// A placeholder can stand for an undefined function, and for nothing else that the entry needs.
std::optional<Failure> lackOfDefinition(const core::Program& program, const core::Entry& entry,
                                        const std::set<std::string>& missing) {
  core::Reach reach = core::reachOf(program, entry);
  for (core::FunctionId id : reach.functions)
    if (const core::Function& function = program.functions[id];
        function.provider == core::Provider::Case)
      if (std::string name = llvm::demangle(function.symbol); missing.contains(name))
        return Failure{Failure::Kind::OmitsDefinition,
                       "the link fails: it calls " + name + " and does not emit it"};
  for (core::GlobalId id : reach.globals)
    if (std::string name = llvm::demangle(program.globals[id].symbol); missing.contains(name))
      return Failure{Failure::Kind::Unlinked, "nothing defines " + name};
  return std::nullopt;
}

} // namespace

std::vector<syntax::Change> changesToKeepOnly(const ExploredCase& testCase,
                                              const std::vector<uint32_t>& entries) {
  const core::Program& program = testCase.code.program;
  std::set<core::FunctionId> needed;
  for (uint32_t entry : entries)
    for (core::FunctionId id : core::reachOf(program, program.entries[entry]).functions)
      needed.insert(id);
  std::vector<syntax::Change> changes;
  for (auto [entry, body] : llvm::zip(program.entries, testCase.translated.bodies))
    if (body && !needed.contains(entry.function)) {
      size_t lines =
          llvm::StringRef(testCase.source.text).slice(body->begin, body->end).count('\n');
      changes.push_back(
          {{body->begin, body->end}, "{ __builtin_trap(); }" + std::string(lines, '\n')});
    }
  return changes;
}

Source keepingOnly(const ExploredCase& testCase, const std::vector<uint32_t>& entries) {
  if (testCase.inputForm.isLowered())
    return testCase.lowered(entries);
  return {testCase.source.path,
          withChanges(testCase.source.text, changesToKeepOnly(testCase, entries))};
}

Failures buildWhatWorks(const ExploredCase& testCase, targets::Build& build) {
  std::vector<uint32_t> entries;
  entries.reserve(testCase.entries.size());
  for (const ExploredCase::ExploredEntry& explored : testCase.entries)
    entries.push_back(explored.index);
  auto compile = [&](const Source& source) { return build.compile(source); };
  Failures found = dropCulprits(testCase, compile, compile(testCase.input), entries);
  std::optional<Failure> failure = entries.empty() ? std::nullopt : build.link();

  // The variants of a constructor or destructor demangle alike.
  std::set<std::string> missing;
  for (const std::string& symbol : build.missingSymbols())
    missing.insert(llvm::demangle(symbol));
  const core::Program& program = testCase.code.program;
  for (uint32_t entry : entries)
    if (auto own = failure || missing.empty()
                       ? failure
                       : lackOfDefinition(program, program.entries[entry], missing))
      found.emplace(entry, *own);
  return found;
}

Failures loadWhatWorks(const ExploredCase& testCase, targets::Build& build,
                       std::vector<uint32_t> entries, const Failure& failure) {
  auto load = [&](const Source& source) -> std::optional<Failure> {
    if (std::optional<Failure> earlier = build.compileAndLink(source))
      return earlier;
    std::variant<targets::TraceReader, Failure> outcome = build.run({}, false);
    const auto* refusal = std::get_if<Failure>(&outcome);
    return refusal ? std::optional(*refusal) : std::nullopt;
  };
  return dropCulprits(testCase, load, failure, entries);
}

} // namespace unwindle::check
