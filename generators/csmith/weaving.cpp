#include "generators/csmith/weaving.h"

#include "generators/csmith/runtime.h"
#include "generators/mutation/mutator.h"
#include "generators/mutation/renaming.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace unwindle::csmith {

using namespace syntax;
using llvm::StringRef;

namespace {

// C++ forbids the punning that Csmith does through unions and packed structs, the oracle has no
// bit-fields, and a volatile never lives in a register. The limits keep a program near 200 lines.
constexpr std::string_view csmithOptions =
    "--lang-cpp --cpp11 --concise --no-argc --no-hash-value-printf --no-bitfields --no-unions "
    "--no-packed-struct --no-volatiles --no-volatile-pointers --max-funcs 4 --max-block-depth 4 "
    "--max-block-size 3 --max-expr-complexity 4 --max-array-dim 2 --max-array-len-per-dim 4 "
    "--max-struct-fields 4";

constexpr unsigned attemptsPerProgram = 100;
constexpr unsigned statementsPerChange = 2;
// Many programs return at once, or skip nearly all of their code.
constexpr size_t leastLength = 2'000;
constexpr size_t mostLength = 20'000;
constexpr size_t leastEvents = 40;

/// Without the lines that only `csmith.h` needs.
std::string withoutHeader(StringRef program) {
  std::string text;
  for (StringRef line : llvm::split(program, '\n'))
    if (!line.starts_with("#include") && !line.contains("__undefined") &&
        !line.contains("platform_main_begin") && !line.contains("crc32_gentab"))
      text.append(line).push_back('\n');
  return text;
}

std::string typeOfItem(const Tree& tree, const Node& list, size_t index) {
  if (list.sort == Sort::Array)
    return StringRef(list.type).split('[').first.str();
  for (const Node& record : tree.nodes)
    if (record.kind == Kind::Class && record.type == list.type && index < record.children.size())
      return tree.nodes[record.children[index]].type;
  return list.type;
}

/// Csmith's lists narrow their constants, which C++ allows only with a cast.
void castListedNumbers(syntax::Rewrite& rewrite) {
  const Tree& tree = rewrite.tree;
  for (const Node& list : tree.nodes)
    for (auto [index, item] : llvm::enumerate(list.children))
      if (list.kind == Kind::List && tree.nodes[item].sort == Sort::Number)
        rewrite.wrap(tree.nodes[item].range, "(" + typeOfItem(tree, list, index) + ")");
}

/// All that computes, and no declaration: a new block around one would end its life too soon.
mutation::Nodes computationOf(const Tree& tree) {
  mutation::Nodes nodes;
  for (NodeId function : tree.nodes[0].children) {
    if (!tree.nodes[function].name.starts_with("func_"))
      continue;
    for (NodeId id = function; id <= tree.nodes[function].last; ++id)
      if (mutation::isDeclaration(tree, id))
        id = tree.nodes[id].last;
      else
        nodes.push_back(id);
  }
  return nodes;
}

/// The checksum then shows what was computed up to any exception.
void catchInMain(syntax::Rewrite& rewrite) {
  for (auto [id, node] : llvm::enumerate(rewrite.tree.nodes))
    if (rewrite.tree.at(node.range) == "func_1();" &&
        rewrite.tree.nodes[mutation::ownerOf(rewrite.tree, id)].name == "main")
      rewrite.wrap(node.range, "try { ", " } catch (...) { @note(0, 0); }");
}

/// The runtime is parsed with the program, and then left out.
Tree parse(const std::string& runtime, const std::string& program, Profile profile) {
  profile.flags.emplace_back("-Wno-c++11-narrowing");
  Tree tree = read({"case.cpp", runtime + program}, profile);
  std::erase_if(tree.nodes[0].children,
                [&](NodeId id) { return tree.nodes[id].range.begin < runtime.size(); });
  return tree;
}

std::string weaveInto(const std::string& program, const std::string& runtime,
                      std::string_view suffix, const Profile& profile, unsigned traits,
                      random::Random& random) {
  Tree tree = parse(runtime, program, profile);
  syntax::Rewrite rewrite(tree);
  rewrite.replace({0, runtime.size()}, "");
  castListedNumbers(rewrite);
  if ((traits & mutation::Exceptions) != 0)
    catchInMain(rewrite);
  mutation::Nodes nodes = computationOf(tree);
  size_t statements = llvm::count_if(
      nodes, [&](NodeId id) { return tree.nodes[tree.nodes[id].parent].kind == Kind::Block; });
  mutation::Mutator mutator(rewrite, random, std::move(nodes), traits);
  for (size_t changes = 4 + (statements / statementsPerChange); changes > 0; --changes)
    std::invoke(
        random.pick({&mutation::Mutator::insertStatement, &mutation::Mutator::insertStatement,
                     &mutation::Mutator::declareGuard, &mutation::Mutator::declareGuard,
                     &mutation::Mutator::wrapStatements, &mutation::Mutator::wrapStatements,
                     &mutation::Mutator::wrapExpression}),
        mutator);
  return mutation::renamed(rewrite.text(), mutation::namesOf(tree), suffix);
}

} // namespace

mutation::RewrittenCase weave(Csmith csmith, const random::CaseOptions& options,
                              const Profile& profile, uint32_t paths) {
  auto headFor = [&](const CsmithRuntime& runtime) {
    return Source{"case.cpp", random::lineFor(flagsFor(options)) +
                                  std::string(mutation::preludeFor(false)) + runtime.text()};
  };
  random::Random random(options.seed);
  mutation::RewrittenCase made;
  CsmithRuntime runtime;
  std::string programs;
  for (unsigned attempt = 0;
       made.functions < options.functions && attempt < attemptsPerProgram * (made.functions + 1);
       ++attempt) {
    std::string arguments = fmt::format("--seed {} {}", random.bits() >> 33, csmithOptions);
    auto words = llvm::split(arguments, ' ');
    std::string program = withoutHeader(csmith({words.begin(), words.end()}));
    if (program.size() < leastLength || program.size() > mostLength)
      continue;
    CsmithRuntime own;
    own.serve(program);
    std::string woven = fmt::format("\n// csmith {}\n", arguments) +
                        weaveInto(program, own.text(), fmt::format("_c{}", made.functions), profile,
                                  mutation::traitsOf(options), random);
    mutation::Entries entries =
        mutation::vet(headFor(own), {woven}, 1, {profile, paths, leastEvents})[0];
    if (entries.empty())
      continue;
    runtime.serve(program);
    programs += woven;
    made.parents[entries[0]];
    ++made.functions;
  }
  made.source = headFor(runtime);
  made.source.text += programs;
  return made;
}

} // namespace unwindle::csmith
