#include "generators/mutation/vetting.h"

#include "oracle/input_error.h"
#include "oracle/judge/execution.h"
#include "oracle/syntax/tree.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

namespace unwindle::mutation {

namespace {

// Each of some hundred paths is interpreted several times.
constexpr uint64_t mostSteps = 30'000;

/// Programs, one after another.
class File {
public:
  File(Source head, const std::vector<std::string>& programs) : source(std::move(head)) {
    for (const std::string& program : programs) {
      starts.push_back(source.text.size());
      source.text += program;
    }
  }

  /// None for a place in the head, or in a header.
  std::optional<size_t> programAt(size_t offset) const {
    size_t begun = llvm::upper_bound(starts, offset) - starts.begin();
    return begun == 0 || offset >= source.text.size() ? std::nullopt : std::optional(begun - 1);
  }

  Source source;

private:
  std::vector<size_t> starts;
};

/// Empties the programs that have errors. False if an error is in none of them.
bool dropInvalid(const Source& head, std::vector<std::string>& programs, const Profile& profile) {
  for (;;) {
    File file(head, programs);
    std::vector<size_t> errors = syntax::errorsIn(file.source, profile);
    if (errors.empty())
      return true;
    bool hasDropped = false;
    for (size_t offset : errors)
      if (std::optional<size_t> program = file.programAt(offset)) {
        programs[*program].clear();
        hasDropped = true;
      }
    if (!hasDropped)
      return false;
  }
}

bool canPass(const machine::Code& code, const core::Entry& entry, const Standards& standards) {
  judge::Execution usual = judge::execute(code, entry, {});
  if (usual.status != machine::Status::Finished || usual.steps > mostSteps ||
      usual.events.size() < standards.leastEvents)
    return false;
  const machine::Event& last = usual.events.back();
  bool isCut = last.kind == core::EventKind::End && last.id == core::indexOf(core::Ending::Cut);
  return !isCut && !paths::explore(code, entry, standards.paths).stopReason;
}

} // namespace

std::vector<Entries> vet(const Source& head, std::vector<std::string> programs, size_t most,
                         const Standards& standards) {
  std::vector<Entries> accepted(programs.size());
  if (!dropInvalid(head, programs, standards.profile))
    return accepted;
  File file(head, programs);
  Case translated;
  try {
    translated = readCase(file.source, standards.profile);
  } catch (const InputError&) {
    return accepted;
  }
  machine::Code code(translated.program);
  std::vector<std::vector<const core::Entry*>> entries(programs.size());
  for (auto [entry, body] : llvm::zip(translated.program.entries, translated.bodies))
    if (std::optional<size_t> program = body ? file.programAt(body->begin) : std::nullopt)
      entries[*program].push_back(&entry);
  for (auto [own, names] : llvm::zip(entries, accepted))
    if (most != 0 && !own.empty() && llvm::all_of(own, [&](const core::Entry* entry) {
          return canPass(code, *entry, standards);
        })) {
      --most;
      for (const core::Entry* entry : own)
        names.push_back(entry->name);
    }
  return accepted;
}

} // namespace unwindle::mutation
