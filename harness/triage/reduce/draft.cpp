#include "harness/triage/reduce/reducers.h"

#include <fmt/format.h>

namespace unwindle::triage {

using namespace syntax;

Draft::Draft(Tree tree, const Hints& hints) : Tree(std::move(tree)) {
  std::vector<size_t> lineStarts{0};
  for (size_t end = text.find('\n'); end != std::string::npos; end = text.find('\n', end + 1))
    lineStarts.push_back(end + 1);
  auto offsetOf = [&](core::Location place) {
    return place.line == 0 || place.line > lineStarts.size()
               ? text.size()
               : lineStarts[place.line - 1] + place.column - 1;
  };
  entry = offsetOf(hints.entry);
  llvm::append_range(landmarks, llvm::map_range(hints.landmarks, offsetOf));
  llvm::append_range(callsMade, llvm::map_range(hints.callsMade, offsetOf));
}

std::vector<NodeId> Draft::children(NodeId id, Kind kind) const {
  std::vector<NodeId> found = nodes[id].children;
  std::erase_if(found, [&](NodeId child) { return nodes[child].kind != kind; });
  return found;
}

std::vector<Range> Draft::rangesOf(std::span<const NodeId> list) const {
  std::vector<Range> ranges;
  for (NodeId id : list)
    ranges.push_back(nodes[id].range);
  std::ranges::sort(ranges, {}, &Range::begin);
  return ranges;
}

bool Draft::holds(NodeId id, std::span<const size_t> offsets) const {
  return llvm::any_of(offsets, [&](size_t offset) { return nodes[id].range.contains(offset); });
}

std::optional<NodeId> Draft::bodyOf(NodeId function) const {
  const Node& node = nodes[function];
  if (node.kind != Kind::Function || node.children.empty() ||
      !isStatement(nodes[node.children.back()].kind))
    return std::nullopt;
  return node.children.back();
}

Range Draft::tokenBefore(size_t offset) const {
  auto after = std::ranges::upper_bound(tokens, offset, {}, &Range::end);
  return after == tokens.begin() ? Range{} : *std::prev(after);
}

std::vector<Range> mentionsOf(const Node& node) {
  std::vector<Range> places;
  places.reserve(node.uses.size());
  for (size_t use : node.uses)
    places.push_back({use, use + node.name.size()});
  return places;
}

Edits Draft::simplestValues(const Node& node, std::span<const Range> places) const {
  Edits edits;
  auto add = [&](const std::string& value, std::vector<NodeId> needed) {
    Edit& edit = edits.emplace_back(Edit{.needed = std::move(needed)});
    for (Range place : places)
      edit.changes.push_back({place, value});
  };
  if (node.sort == Sort::Bool || node.sort == Sort::Number || node.sort == Sort::Pointer)
    add("0", {});
  if (node.sort == Sort::Bool || node.sort == Sort::Number)
    add("1", {});
  if (node.sort != Sort::Class)
    return edits;
  for (NodeId id : ids()) {
    if (nodes[id].kind != Kind::Class || nodes[id].type != node.type)
      continue;
    std::optional<std::pair<size_t, NodeId>> least;
    for (NodeId member : nodes[id].children)
      if (std::vector<NodeId> parameters = children(member, Kind::Parameter);
          nodes[member].isConstructor && (!least || parameters.size() < least->first) &&
          llvm::none_of(parameters, [&](NodeId each) { return nodes[each].sort == Sort::Class; }))
        least = {parameters.size(), member};
    auto [count, maker] = least.value_or(std::pair(size_t{0}, id));
    add(fmt::format("{}({})", node.type, fmt::join(std::vector<int>(count), ", ")), {maker});
  }
  return edits;
}

} // namespace unwindle::triage
