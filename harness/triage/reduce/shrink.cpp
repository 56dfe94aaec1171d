// Starting a compiler and linking cost far more than compiling a small function. So each round
// screens many edits in one file, and then applies all the promising ones together.

#include "harness/triage/reduce/shrink.h"

#include "harness/triage/reduce/batch.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

#include <map>
#include <set>

namespace unwindle::triage {

namespace {

constexpr Reducer reducers[] = {
    isolateEntry,        dropSuspensions,   keepOnlyLandmarks, dropWhatDidNotRun,
    replaceTasks,        dropUnusedMembers, dropTemplates,     promoteCallees,
    dropBodies,          dropStatements,    flattenScopes,     simplifyHandlers,
    simplifyExpressions, dropAllocations,   replaceVariables,  dropParameters,
    dropResults,         dropElements,      simplifyPromises,  dropDeclarations,
    plainTemporaries,    mergeClasses,      dropWords};

// In the units of `weightOf`: a batch of this weight costs a few times a compiler's start.
constexpr size_t batchWeight = 40'000;
constexpr size_t entryWeight = 200;
constexpr size_t combinationLimit = 8;
constexpr size_t minorPart = 12;

/// Every step lowers this, so a reduction ends. A number weighs less than a name, and `T()` than
/// `T{}`.
size_t weightOf(std::string_view text) {
  return llvm::count_if(text, [](char each) { return !llvm::isSpace(each); }) +
         llvm::count_if(text, llvm::isAlpha) + llvm::count(text, '{');
}

size_t hashOf(std::string text) {
  std::erase_if(text, llvm::isSpace);
  return std::hash<std::string>()(text);
}

/// A case that is standard and clean stays so: the profile gains the checks that it passes.
syntax::Tree readStrictly(const Source& source, Profile& profile) {
  const char* clean = "-Werror=return-type";
  const char* standard = "-pedantic-errors";
  for (const auto& checks : {std::vector{clean, standard}, {clean}, {standard}}) {
    Profile strict = profile;
    llvm::append_range(strict.flags, checks);
    if (std::optional<syntax::Tree> tree = syntax::readIfValid(source, strict)) {
      profile = std::move(strict);
      return std::move(*tree);
    }
  }
  return syntax::read(source, profile);
}

struct Candidate {
  Edit edit;
  std::string text;
  std::string key = {}; ///< Recognises the edit in later drafts.
};
using Candidates = std::vector<Candidate>;

class Shrinker {
public:
  Shrinker(const Source& source, const Profile& plain, Hints hints,
           const InterestingnessTest& interesting, unsigned effort)
      : path(source.path), profile(plain), interesting(interesting), effort(effort),
        hints(std::move(hints)), draft(readStrictly(source, profile), this->hints) {}

  std::optional<Source> step(Reducer reducer) {
    return adoptFirst(propose({&reducer, 1})) ? std::optional<Source>({path, draft.text})
                                              : std::nullopt;
  }

  Source run() {
    step(isolateEntry);
    // An edit that failed may work once others are made, so the last sweep must gain nothing.
    for (size_t before = 0; std::exchange(before, weightOf(draft.text)) != weightOf(draft.text);) {
      failed.clear();
      while (hasEffort() && round()) {
      }
    }
    if (!adopt(syntax::format(apply(draft, renameAll(draft)))))
      adopt(syntax::format(draft.text));
    return {path, draft.text};
  }

private:
  bool hasEffort() const { return effort != 0 && !isPast(interesting.deadline); }

  /// Makes the text the draft, if the goal holds of it.
  bool adopt(const std::string& text) {
    Source source{path, text};
    effort -= effort != 0 ? 1 : 0;
    std::optional<syntax::Tree> tree =
        text == draft.text ? std::nullopt : syntax::readIfValid(source, profile);
    if (!tree)
      return false;
    std::optional<Hints> found = interesting.holds(source);
    if (!found)
      return false;
    hints = std::move(*found);
    draft = {std::move(*tree), hints};
    if (interesting.keep)
      interesting.keep(source);
    return true;
  }

  /// False if there was nothing left to try.
  bool round() {
    Candidates candidates = propose(reducers);
    if (candidates.empty())
      return false;
    auto isSolitary = [](const Candidate& each) { return each.edit.isSolitary; };
    if (!llvm::all_of(candidates, isSolitary))
      std::erase_if(candidates, isSolitary);
    bool mayBatch = interesting.screen && candidates.size() > 1 && !candidates[0].edit.isSolitary &&
                    weightOf(draft.text) < batchesBelow;
    if (mayBatch)
      if (std::optional<Candidates> promising = screen(candidates)) {
        if (!adoptTogether(*promising))
          adoptFirst(*promising, /*wereScreened=*/true);
        return true;
      }
    adoptSome(candidates);
    return true;
  }

  /// Most classes go by themselves once no statement uses them, so small edits of them come last.
  Candidates propose(std::span<const Reducer> kinds) const {
    Candidates candidates;
    Candidates minor;
    std::map<std::string, unsigned> occurrences;
    std::set<size_t> texts;
    size_t weight = weightOf(draft.text);
    size_t total = 0;
    Batcher batcher(draft, path, profile);
    auto fills = [&](Candidate candidate) {
      total += weightOf(batcher.tailOf(candidate.edit).text) + entryWeight;
      candidates.push_back(std::move(candidate));
      return total > batchWeight && kinds.size() > 1;
    };
    for (Reducer reducer : kinds) {
      Edits edits;
      reducer(draft, edits);
      for (Edit& proposed : edits) {
        Edit edit = resolve(draft, std::move(proposed));
        std::string key;
        for (const Change& change : edit.changes)
          key += fmt::format("{}\1{}\1", draft.at(change.range), change.text);
        key += std::to_string(++occurrences[key]);
        if (edit.changes.empty() || failed.contains(key))
          continue;
        std::string text = apply(draft, edit);
        if (size_t hash = hashOf(text);
            weightOf(text) >= weight || refused.contains(hash) || !texts.insert(hash).second)
          continue;
        bool isMinor = weight - weightOf(text) < weight / minorPart && !isInFocus(edit);
        Candidate candidate{std::move(edit), std::move(text), std::move(key)};
        if (isMinor)
          minor.push_back(std::move(candidate));
        else if (fills(std::move(candidate)))
          return candidates;
      }
    }
    for (Candidate& candidate : minor)
      if (fills(std::move(candidate)))
        break;
    return candidates;
  }

  /// Whether it changes only the entry, and functions that the fault is in.
  bool isInFocus(const Edit& edit) const {
    return llvm::all_of(edit.changes, [&](const Change& change) {
      return llvm::any_of(draft.ids(), [&](syntax::NodeId id) {
        return draft[id].range.contains(change.range) && draft.bodyOf(id) &&
               (draft[id].range.contains(draft.entry) || draft.holds(id, draft.landmarks));
      });
    });
  }

  /// In a batch, the classes that candidates share have all their members.
  bool adoptScreened(const Candidate& candidate) {
    if (adopt(candidate.text))
      return true;
    Edit careful = candidate.edit;
    careful.sparesMembers = true;
    std::string text = apply(draft, std::move(careful));
    return text != candidate.text && weightOf(text) < weightOf(draft.text) && adopt(text);
  }

  void refuse(const Candidate& candidate) {
    failed.insert(candidate.key);
    refused.insert(hashOf(candidate.text));
  }

  bool adoptFirst(const Candidates& candidates, bool wereScreened = false) {
    for (const Candidate& candidate : candidates) {
      if (!hasEffort())
        break;
      if (wereScreened ? adoptScreened(candidate) : adopt(candidate.text))
        return true;
      refuse(candidate);
    }
    return false;
  }

  /// With no batches to say which edits hold, more are tried at once for as long as that works.
  void adoptSome(const Candidates& candidates) {
    Candidates unions = stride > 1 ? validUnions(candidates, stride) : Candidates{};
    if (unions.size() > 1 && adopt(unions.back().text))
      stride *= 2;
    else
      stride = adoptFirst(candidates) && !refused.contains(hashOf(candidates[0].text)) ? 2 : 1;
  }

  /// Applies as many of the edits as go together, the most gainful first.
  bool adoptTogether(Candidates& promising) {
    std::ranges::sort(promising, {}, [](const Candidate& each) { return weightOf(each.text); });
    Candidates unions;
    Edit all;
    for (const Candidate& candidate : promising) {
      Edit more = all;
      if (merge(more, candidate.edit)) {
        all = std::move(more);
        unions.push_back({all, apply(draft, all)});
      }
    }
    if (unions.size() < 2)
      return false;
    if (!syntax::errorsIn({path, unions.back().text}, profile).empty())
      unions = validUnions(promising, promising.size());
    if (unions.empty() || adoptScreened(unions.back()))
      return !unions.empty();
    Candidates fewer;
    for (size_t count = unions.size() - 1; count > 1 && fewer.size() < combinationLimit;
         count = count * 3 / 4)
      fewer.push_back(unions[count - 1]);
    std::optional<Candidates> best = fewer.empty() ? std::nullopt : screen(fewer);
    return best && !best->empty() && adoptScreened(best->front());
  }

  /// Ever larger unions, without the edits that would make one invalid.
  Candidates validUnions(const Candidates& promising, size_t most) const {
    Candidates unions;
    for (const Candidate& candidate : promising) {
      if (unions.size() == most)
        break;
      Edit more = unions.empty() ? Edit{} : unions.back().edit;
      if (!merge(more, candidate.edit))
        continue;
      if (std::string text = apply(draft, more); syntax::errorsIn({path, text}, profile).empty())
        unions.push_back({std::move(more), std::move(text)});
    }
    return unions;
  }

  /// The candidates of which the goal seems to hold. The draft goes last, as a control. If it
  /// fails, the fault may show only once in a file, so the batch says nothing against a candidate.
  std::optional<Candidates> screen(const Candidates& candidates) {
    effort -= effort != 0 ? 1 : 0;
    Batcher batcher(draft, path, profile);
    Tails tails;
    for (auto [index, candidate] : llvm::enumerate(candidates))
      tails[index] = batcher.tailOf(candidate.edit);
    size_t control = candidates.size();
    tails[control] = batcher.tailOf({});
    std::set<size_t> passed;
    auto ask = [&] {
      for (const std::string& entry : interesting.screen(batcher.join(tails)))
        if (std::optional<size_t> index = batcher.ownerOf(entry))
          passed.insert(*index);
    };
    bool hadErrors = batcher.dropInvalid(tails);
    if (!tails.empty())
      ask();
    // One error seldom hides another, so more are sought only if even the control fails.
    while (hadErrors && passed.empty() && batcher.dropInvalid(tails) && !tails.empty())
      ask();
    if (passed.empty()) {
      batchesBelow = weightOf(draft.text) * 3 / 4;
      return std::nullopt;
    }
    Candidates promising;
    for (auto [index, candidate] : llvm::enumerate(candidates))
      if (passed.contains(index))
        promising.push_back(candidate);
      else if (passed.contains(control))
        refuse(candidate);
    return promising;
  }

  std::string path;
  Profile profile;
  const InterestingnessTest& interesting;
  unsigned effort;
  Hints hints;
  Draft draft;
  std::set<std::string> failed; ///< The keys of edits, in this sweep.
  std::set<size_t> refused;     ///< The hashes of texts, for good.
  size_t stride = 1;
  size_t batchesBelow = ~size_t{0};
};

} // namespace

Source shrink(const Source& source, const Profile& profile, Hints hints,
              const InterestingnessTest& interesting, unsigned effort) {
  return Shrinker(source, profile, std::move(hints), interesting, effort).run();
}

std::optional<Source> shrinkOnce(const Source& source, const Profile& profile, Hints hints,
                                 const InterestingnessTest& interesting, Reducer reducer) {
  return Shrinker(source, profile, std::move(hints), interesting, defaultEffort).step(reducer);
}

} // namespace unwindle::triage
