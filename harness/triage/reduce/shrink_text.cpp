#include "harness/triage/reduce/shrink_text.h"

#include "lowering/ir/edits.h"
#include "lowering/ir/module.h"

namespace unwindle::triage {

using syntax::Range;
using Ranges = std::vector<Range>;

namespace {

// Each token costs a compile, so they are tried only in a text this small.
constexpr size_t sizeForTokens = 4000;

/// A comment or a directive counts as one.
Ranges tokensOf(llvm::StringRef text) {
  syntax::Lexed lexed(text.str());
  Ranges all = lexed.directives;
  for (Range comment : lexed.comments)
    if (llvm::none_of(lexed.directives, [&](Range each) { return each.contains(comment); }))
      all.push_back(comment);
  llvm::append_range(all, lexed.tokens);
  std::ranges::sort(all, {}, &Range::begin);
  return all;
}

/// The declarations or statements that lie inside this many braces, each with the space before it.
Ranges piecesAt(int wanted, llvm::StringRef text) {
  Ranges pieces;
  int depth = 0;
  size_t start = 0;
  for (Range token : tokensOf(text)) {
    char first = text[token.begin];
    depth += first == '{' ? 1 : first == '}' ? -1 : 0;
    bool endsLine = first == '#' || text.substr(token.begin).starts_with("//");
    bool ends = first == ';' || (first == '}' && !text.substr(token.end).starts_with(";")) ||
                (endsLine && text.slice(start, token.begin).trim().empty());
    if (depth == wanted && ends)
      pieces.push_back({std::exchange(start, token.end), token.end});
    else if (depth < wanted || (depth == wanted && first == '{'))
      start = token.end;
  }
  return pieces;
}

bool adopt(Source& source, std::string text, const InterestingnessTest& interesting) {
  if (isPast(interesting.deadline) || !interesting.holds({source.path, text}))
    return false;
  source.text = std::move(text);
  if (interesting.keep)
    interesting.keep(source);
  return true;
}

/// Tries runs of ever fewer pieces, from the end, since code uses what comes before it.
void dropRuns(Source& source, llvm::function_ref<Ranges(llvm::StringRef)> split, size_t longest,
              const InterestingnessTest& interesting) {
  Ranges pieces = split(source.text);
  for (size_t length = std::min(pieces.size(), longest); length != 0;
       length = length > 4 ? length / 2 : length - 1) {
    for (size_t end = pieces.size(); end != 0; end -= std::min(end, length > 4 ? length : 1)) {
      size_t first = end - std::min(end, length);
      std::string text = source.text;
      for (size_t index = end; index-- != first;)
        text.erase(pieces[index].begin, pieces[index].end - pieces[index].begin);
      if (!adopt(source, std::move(text), interesting))
        continue;
      // Only the pieces before these keep their places.
      end = first + (length > 4 ? std::min(end, length) : 1);
    }
    pieces = split(source.text);
  }
}

} // namespace

Source shrinkText(Source source, const InterestingnessTest& interesting) {
  for (size_t before = 0; std::exchange(before, source.text.size()) != source.text.size();) {
    for (int depth = 0; !piecesAt(depth, source.text).empty(); ++depth)
      dropRuns(
          source, [&](llvm::StringRef text) { return piecesAt(depth, text); }, SIZE_MAX,
          interesting);
    if (source.text.size() == before && before <= sizeForTokens)
      dropRuns(source, tokensOf, 3, interesting);
  }
  adopt(source, syntax::format(source.text), interesting);
  return source;
}

Source shrinkIr(Source source, const InterestingnessTest& interesting) {
  for (size_t before = 0; std::exchange(before, source.text.size()) != source.text.size();)
    for (size_t nth = 0; std::optional<std::string> text = ir::afterEdit(source, nth);)
      if (text->size() >= source.text.size() ||
          !std::holds_alternative<ir::Module>(ir::Module::read({source.path, *text})) ||
          !adopt(source, *text, interesting))
        ++nth;
  return source;
}

} // namespace unwindle::triage
