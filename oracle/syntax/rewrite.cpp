#include "oracle/syntax/rewrite.h"

namespace unwindle::syntax {

static auto orderOf(Range range) { return std::tuple(range.begin, !range.empty(), ~range.end); }

std::string withChanges(std::string_view text, const std::vector<Change>& changes) {
  auto sorted = llvm::to_vector(llvm::make_pointer_range(changes));
  std::ranges::sort(sorted, {},
                    [](const Change* change) { return std::pair(orderOf(change->range), change); });
  std::string result;
  size_t done = 0;
  for (const auto& [range, replacement] : llvm::make_pointee_range(sorted)) {
    if (range.begin >= done)
      result.append(text.substr(done, range.begin - done)).append(replacement);
    done = std::max(done, range.end);
  }
  return result.append(text.substr(done));
}

bool Rewrite::add(Wrapping wrapping) {
  auto encloses = [](const Wrapping& outer, const Wrapping& inner) {
    return !outer.replaces && outer.range.contains(inner.range);
  };
  for (const Wrapping& other : wrappings)
    if (other.range.overlaps(wrapping.range) && !encloses(other, wrapping) &&
        !encloses(wrapping, other))
      return false;
  auto key = [](const Wrapping& each) { return std::pair(orderOf(each.range), each.replaces); };
  auto place = std::ranges::upper_bound(wrappings, key(wrapping), {}, key);
  wrappings.insert(place, std::move(wrapping));
  return true;
}

std::string Rewrite::text() const {
  // Where several meet, the inner ones close first, and then the outer ones open.
  std::vector<Change> changes;
  for (const auto& [range, before, after, replaces] : llvm::reverse(wrappings))
    changes.push_back({{range.end, range.end}, after});
  for (const auto& [range, before, after, replaces] : wrappings)
    changes.push_back({replaces ? range : Range{range.begin, range.begin}, before});
  return withChanges(tree.text, changes);
}

} // namespace unwindle::syntax
