#include "oracle/paths/cleanup_log.h"

#include "oracle/core/walk.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>

#include <set>

namespace unwindle::paths {

using namespace core;

namespace {

/// What a statement makes of the block at this position in it, if anything.
std::optional<Construct> constructOf(const Statement& statement, size_t position) {
  using Result = std::optional<Construct>;
  return std::visit(Overloaded{[](const If&) -> Result { return Construct::Branch; },
                               [](const Loop&) -> Result { return Construct::Loop; },
                               [](const Unordered&) -> Result { return Construct::Operand; },
                               [&](const Try&) -> Result {
                                 return position == 0 ? Construct::Try : Construct::Handler;
                               },
                               [](const Guarded&) -> Result { return Construct::Guarded; },
                               [](const Cleanup&) -> Result { return Construct::Cleanup; },
                               [](const Wall&) -> Result { return Construct::Noexcept; },
                               [](const auto&) -> Result { return std::nullopt; }},
                    statement.node);
}

class SituationFinder {
public:
  llvm::DenseMap<const Statement*, uint16_t> exits;
  std::set<Situation> found;

  /// The scopes from `firstInside` on are inside the construct.
  void walk(const Block& block, Construct construct, size_t firstInside) {
    for (const Statement& statement : block) {
      if (const auto* cleanup = std::get_if<Cleanup>(&statement.node)) {
        bool outlives = !llvm::is_contained(llvm::drop_begin(scopes, firstInside), cleanup->owner);
        add(cleanup->rule, exits.lookup(&statement),
            construct == Construct::Branch && outlives ? Construct::Conditional : construct);
      }
      const auto* scope = std::get_if<Scope>(&statement.node);
      if (scope)
        scopes.push_back(scope->id);
      for (auto [position, inner] : llvm::enumerate(blocksOf(statement))) {
        std::optional<Construct> own = constructOf(statement, position);
        walk(*inner, own.value_or(construct), own ? scopes.size() : firstInside);
      }
      if (scope)
        scopes.pop_back();
    }
  }

private:
  void add(Rule rule, unsigned exitBits, Construct construct) {
    for (uint8_t exit = 0; exitBits >> exit != 0; ++exit)
      if ((exitBits >> exit & 1) != 0)
        found.insert({rule, Departure{exit}, construct});
  }

  std::vector<ScopeId> scopes;
};

} // namespace

void CleanupLog::note(machine::Point site, Departure exit) {
  static_assert(departureNames.size() <= 16);
  if (uint16_t bit = 1U << indexOf(exit); (exitsAt[site] & bit) == 0)
    pending.emplace_back(site, bit);
}

void CleanupLog::endRun(bool counts) {
  if (counts)
    for (auto [site, bit] : pending)
      exitsAt[site] |= bit;
  pending.clear();
}

std::vector<Situation> CleanupLog::situations() const {
  SituationFinder finder;
  std::set<FunctionId> functions;
  for (auto [site, bits] : llvm::enumerate(exitsAt))
    if (bits != 0) {
      finder.exits[code.instructions[site].statement] = bits;
      auto after = llvm::partition_point(
          code.bodies, [&](const machine::Code::Body& body) { return body.start <= site; });
      functions.insert(static_cast<FunctionId>(after - code.bodies.begin() - 1));
    }
  for (FunctionId function : functions)
    finder.walk(code.program.functions[function].body, Construct::Function, 0);
  return {finder.found.begin(), finder.found.end()};
}

} // namespace unwindle::paths
