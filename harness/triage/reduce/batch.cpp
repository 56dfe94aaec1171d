#include "harness/triage/reduce/batch.h"
#include "oracle/syntax/tokens.h"

#include <fmt/format.h>
#include <llvm/Support/Regex.h>

namespace unwindle::triage {

using namespace syntax;

namespace {

/// Whether `later` may declare `earlier` again, or define a member or a trait of it. The two must
/// then be in one namespace.
bool mayContinue(const Draft& draft, const Node& earlier, const Node& later) {
  llvm::StringRef head = llvm::StringRef(draft.at(later.range)).split('{').first;
  return !earlier.name.empty() &&
         (earlier.name == later.name || (head.contains("::") && head.contains(earlier.name)));
}

std::vector<size_t> cutsOf(const Draft& draft) {
  std::vector<size_t> cuts{0};
  if (!llvm::all_of(draft.directives, [&](Range each) { return draft.isInclude(each); }))
    return cuts;
  const std::vector<NodeId>& all = draft[0].children;
  for (size_t index = 1; index < all.size(); ++index) {
    const Node& later = draft[all[index]];
    if (later.range.begin >= draft[all[index - 1]].range.end)
      cuts.push_back(later.range.begin);
    for (NodeId earlier : llvm::ArrayRef(all).take_front(index))
      if (mayContinue(draft, draft[earlier], later))
        std::erase_if(cuts, [&](size_t cut) { return cut > draft[earlier].range.begin; });
  }
  // Each tail needs an entry of its own.
  std::erase_if(cuts, [&](size_t cut) { return cut > draft.entry; });
  return cuts;
}

} // namespace

Batcher::Batcher(const Draft& draft, std::string path, Profile profile)
    : draft(draft), path(std::move(path)), profile(std::move(profile)), cuts(cutsOf(draft)) {}

Tail Batcher::tailOf(const Edit& edit) const {
  size_t first = draft.text.size();
  for (const Change& change : edit.changes)
    first = std::min(first, change.range.begin);
  size_t from = *std::prev(std::ranges::upper_bound(cuts, first));
  Edit cut = edit;
  cut.changes.push_back({{0, from}});
  return {from, apply(draft, std::move(cut))};
}

Batcher::Batch Batcher::layOut(const Tails& tails) const {
  Batch batch{{path, preamble()}};
  std::string& text = batch.source.text;
  size_t shared = 0;
  for (size_t cut : cuts)
    for (const auto& [key, tail] : tails)
      if (tail.from == cut) {
        text += draft.at({std::exchange(shared, cut), cut});
        size_t begin = text.size();
        text += fmt::format("namespace c{} {{\n{}\n}}\n", key, asMember(tail, key));
        batch.places[key] = {begin, text.size() + 1};
      }
  return batch;
}

bool Batcher::dropInvalid(Tails& tails) const {
  Batch batch = layOut(tails);
  std::vector<size_t> errors = errorsIn(batch.source, profile);
  if (errors.empty())
    return false;
  if (std::erase_if(tails, [&](const auto& tail) {
        return llvm::any_of(errors,
                            [&](size_t at) { return batch.places[tail.first].contains(at); });
      }) == 0)
    tails.clear();
  return true;
}

std::optional<size_t> Batcher::ownerOf(llvm::StringRef entry) const {
  size_t key = 0;
  if (!entry.consume_front("c") || entry.consumeInteger(10, key) || !entry.consume_front("::") ||
      (entry != "main" && mentionsMain(draft.text)))
    return std::nullopt;
  return key;
}

/// The headers and flags, which come once for the whole batch.
std::string Batcher::preamble() const {
  std::string text;
  for (Range comment : draft.comments)
    text += fmt::format("{}\n", draft.at(comment));
  for (Range directive : draft.directives)
    if (draft.isInclude(directive))
      text += fmt::format("{}\n", draft.at(directive));
  return text;
}

std::string Batcher::asMember(const Tail& tail, size_t key) const {
  std::string text = tail.text;
  for (Range comment : draft.comments)
    if (size_t at = text.find(draft.at(comment)); at != std::string::npos)
      text.erase(at, comment.end - comment.begin);
  // Only the real main returns 0 by itself. It is nearly always the last thing in a file.
  if (size_t brace = text.rfind('}'); mentionsMain(text) && brace != std::string::npos)
    text.insert(brace, "return 0;");
  return withTraitsOutside(text, tail.from, key);
}

/// A specialisation of a template of the library, such as `tuple_size`, must be at file scope.
std::string Batcher::withTraitsOutside(llvm::StringRef text, size_t from, size_t key) const {
  static const llvm::Regex trait("template *<[^>;]*> *struct std::[^}]*} *;");
  std::string result;
  for (llvm::SmallVector<llvm::StringRef> found; trait.match(text, &found);) {
    std::string qualified = found[0].str();
    for (NodeId id : draft.children(0, Kind::Class))
      if (const std::string& name = draft[id].name;
          draft[id].range.begin >= from && !name.empty() && !draft[id].isTrait)
        for (llvm::Regex use("([ <,])" + name + "([ >;,])"); use.match(qualified);)
          qualified = use.sub(fmt::format(R"(\1c{}::{}\2)", key, name), qualified);
    result += fmt::format("{}}} {} namespace c{} {{",
                          text.take_front(found[0].data() - text.data()).str(), qualified, key);
    text = text.drop_front(found[0].end() - text.data());
  }
  return result + text.str();
}

} // namespace unwindle::triage
