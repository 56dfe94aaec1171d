#include "generators/mutation/mutator.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

namespace unwindle::mutation {

using namespace syntax;
using llvm::StringRef;

namespace {

constexpr unsigned longestRun = 4;

const Pattern* pickPattern(Patterns patterns, unsigned traits, random::Random& random) {
  const Pattern* picked = nullptr;
  unsigned total = 0;
  for (const Pattern& pattern : patterns) {
    if ((pattern.needs & ~traits) != 0)
      continue;
    total += pattern.weight;
    if (random.below(total) < pattern.weight)
      picked = &pattern;
  }
  return picked;
}

/// A variable's initialiser, as an expression that stands alone.
std::string initializerOf(const Tree& tree, const Node& variable) {
  auto name = llvm::find_if(tree.tokens, [&](Range token) {
    return variable.range.contains(token) && tree.at(token) == variable.name;
  });
  if (name == tree.tokens.end())
    return {};
  StringRef rest = StringRef(tree.at({name->end, variable.range.end})).ltrim();
  if (rest.consume_front("=") && !rest.ltrim().starts_with("{"))
    return rest.ltrim().str();
  return variable.type + (rest.empty() ? "()" : rest.ltrim().str());
}

/// The head of a destructor's declaration.
struct Destructor {
  std::string_view owner;
  Range specification; ///< Of its exceptions. It is empty if there is none.
};

std::optional<Destructor> asDestructor(const Tree& tree, const Node& function) {
  if (function.kind != Kind::Function)
    return std::nullopt;
  StringRef text = tree.at(function.range);
  StringRef owner = text.split('(').first.split('~').second.trim();
  size_t end = text.find(')');
  if (owner.empty() || end == StringRef::npos)
    return std::nullopt;
  StringRef rest = text.drop_front(end + 1).ltrim();
  size_t begin = function.range.begin + end + 1;
  if (!rest.consume_front("noexcept"))
    return Destructor{owner, {begin, begin}};
  if (!rest.consume_front("(false)"))
    rest.consume_front("(true)");
  return Destructor{owner, {begin, function.range.end - rest.size()}};
}

} // namespace

const NodeId* Mutator::pickNode(llvm::function_ref<bool(const Node&)> accepts) {
  return random.pickIf(nodes, [&](NodeId id) { return accepts(tree.nodes[id]); });
}

const NodeId* Mutator::pickStatement() {
  return pickNode([&](const Node& node) { return tree.nodes[node.parent].kind == Kind::Block; });
}

Run Mutator::pickRunFrom(NodeId statement) {
  std::span<const NodeId> rest = statementsFrom(tree, statement);
  Run some(tree, rest.first(random.between(1, std::min<size_t>(rest.size(), longestRun))));
  return some.canBeEnclosed() ? some : Run(tree, rest);
}

unsigned Mutator::traitsAt(NodeId id) const {
  const Node& owner = tree.nodes[ownerOf(tree, id)];
  unsigned here = traits | CanLeave | (owner.sort == Sort::Void ? ReturnsNothing : 0);
  if (StringRef(tree.at(owner.range)).contains("__try"))
    here &= ~(Objects | Exceptions);
  if ((here & Objects) != 0)
    here &= ~Structured;
  for (NodeId around : surroundingsOf(tree, id)) {
    const Node& node = tree.nodes[around];
    if (node.kind == Kind::Loop)
      here |= InLoop;
    if (node.kind == Kind::Handler)
      here |= InHandler;
    if (tree.at(node.range).starts_with("__finally"))
      here &= ~CanLeave;
  }
  return here;
}

std::optional<Mutator::Halves> Mutator::fill(Patterns patterns, NodeId at, unsigned more,
                                             Filling filling) {
  const Pattern* pattern = pickPattern(patterns, traitsAt(at) | more, random);
  if (!pattern)
    return std::nullopt;
  std::string tag = std::to_string(++lastTag);
  std::vector<std::string> numbers = numbersAt(tree, at);
  auto expand = [&](StringRef rest) {
    std::string text;
    while (!rest.empty())
      if (rest.consume_front("TAG"))
        text += tag;
      else if (rest.consume_front("VALUE"))
        text += numbers.empty() ? "0" : random.pick(numbers);
      else if (rest.consume_front("HOLE"))
        text += filling.hole;
      else if (rest.consume_front("TYPE"))
        text += filling.type;
      else if (rest.consume_front("NAME"))
        text += filling.name;
      else
        text += std::exchange(rest, rest.drop_front()).front();
    return text;
  };
  auto [before, after] = StringRef(pattern->text).rsplit("HOLE");
  return Halves{expand(before), expand(after)};
}

bool Mutator::wrap(Patterns patterns, NodeId at, Range range, unsigned more) {
  std::optional<Halves> halves = fill(patterns, at, more, {tree.at(range), tree.nodes[at].type});
  return halves && rewrite.wrap(range, halves->first, halves->second);
}

bool Mutator::insertStatement() {
  const NodeId* statement = pickStatement();
  return statement && wrap(insertions, *statement, tree.nodes[*statement].range);
}

bool Mutator::declareGuard() {
  const NodeId* statement = pickStatement();
  if (!statement)
    return false;
  Run rest(tree, statementsFrom(tree, *statement));
  return rest.canBeEnclosed() && wrap(guards, *statement, rest.range);
}

bool Mutator::wrapStatements() {
  const NodeId* statement = pickStatement();
  if (!statement)
    return false;
  Run run = pickRunFrom(*statement);
  return run.canBeEnclosed() &&
         wrap(wrappings, *statement, run.range, run.hasJumpOut() ? 0 : HasNoJumpOut);
}

bool Mutator::wrapExpression() {
  const NodeId* id = pickNode([](const Node& node) {
    return (node.kind == Kind::Call || node.kind == Kind::Conditional) &&
           llvm::is_contained({Sort::Class, Sort::Number, Sort::Bool}, node.sort);
  });
  return id && wrap(operands, *id, tree.nodes[*id].range,
                    tree.nodes[*id].sort == Sort::Class ? OfClass : 0);
}

bool Mutator::moveInitializer() {
  const NodeId* id = pickNode([&](const Node& node) {
    return node.kind == Kind::Variable && node.sort == Sort::Class && !node.name.empty() &&
           variableOf(tree, node.parent) &&
           tree.nodes[tree.nodes[node.parent].parent].kind == Kind::Block;
  });
  if (!id)
    return false;
  const Node& variable = tree.nodes[*id];
  std::string initializer = initializerOf(tree, variable);
  std::optional<Halves> halves =
      fill(contexts, variable.parent, OfClass, {initializer, variable.type, variable.name});
  return halves && rewrite.replace(tree.nodes[variable.parent].range,
                                   halves->first + initializer + halves->second);
}

bool Mutator::makeDestructorThrow() {
  const NodeId* id =
      pickNode([&](const Node& node) { return asDestructor(tree, node).has_value(); });
  if (!id || (traits & ThrowingDestructors) == 0)
    return false;
  std::string_view owner = asDestructor(tree, tree.nodes[*id])->owner;
  if (llvm::is_contained(throwingClasses, owner))
    return false;
  throwingClasses.push_back(owner);
  for (const Node& node : tree.nodes)
    if (std::optional<Destructor> destructor = asDestructor(tree, node);
        destructor && destructor->owner == owner) {
      rewrite.replace(destructor->specification, " noexcept(false)");
      if (!node.children.empty() && tree.nodes[node.children.back()].kind == Kind::Block)
        rewrite.insert(node.range.end - 1, fmt::format("@step({}, 0); ", ++lastTag));
    }
  return true;
}

bool Mutator::splice(std::string_view statements) {
  const NodeId* statement = pickStatement();
  return statement &&
         rewrite.wrap(tree.nodes[*statement].range, fmt::format("{{ {} }} ", statements));
}

std::optional<std::string_view> Mutator::pickPortableStatements() {
  const NodeId* statement = pickStatement();
  if (!statement)
    return std::nullopt;
  Run run = pickRunFrom(*statement);
  const Node& owner = tree.nodes[ownerOf(tree, *statement)];
  if (owner.parent != 0 || !run.canBeEnclosed() || run.hasJumpOut() || run.needsItsFunction())
    return std::nullopt;
  return tree.at(run.range);
}

} // namespace unwindle::mutation
