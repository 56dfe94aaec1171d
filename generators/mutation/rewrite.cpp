#include "generators/mutation/rewrite.h"

#include <llvm/ADT/STLExtras.h>

namespace unwindle::mutation {

bool Rewrite::wrap(syntax::Range range, std::string before, std::string after) {
  return add({range, std::move(before), std::move(after), false});
}

bool Rewrite::replace(syntax::Range range, std::string text) {
  return add({range, std::move(text), {}, true});
}

bool Rewrite::add(Change change) {
  auto encloses = [](const Change& outer, const Change& inner) {
    return !outer.replaces && outer.range.contains(inner.range);
  };
  for (const Change& other : changes)
    if (other.range.overlaps(change.range) && !encloses(other, change) && !encloses(change, other))
      return false;
  changes.push_back(std::move(change));
  return true;
}

std::string Rewrite::text() const {
  std::vector<const Change*> outerFirst(llvm::make_pointer_range(changes).begin(),
                                        llvm::make_pointer_range(changes).end());
  std::ranges::sort(outerFirst, {}, [](const Change* change) {
    return std::tuple(change->range.begin, !change->range.empty(), ~change->range.end,
                      change->replaces, change);
  });
  std::string text;
  size_t done = 0;
  std::vector<const Change*> open;
  auto copyUpTo = [&](size_t offset) {
    for (; !open.empty() && open.back()->range.end <= offset; open.pop_back()) {
      size_t end = open.back()->range.end;
      text.append(tree.at({std::exchange(done, end), end})).append(open.back()->after);
    }
    text += tree.at({std::exchange(done, offset), offset});
  };
  for (const Change* change : outerFirst) {
    copyUpTo(change->range.begin);
    text += change->before;
    if (change->replaces)
      done = change->range.end;
    open.push_back(change);
  }
  copyUpTo(tree.text.size());
  return text;
}

} // namespace unwindle::mutation
