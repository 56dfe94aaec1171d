#include "oracle/judge/withdrawn.h"

#include "oracle/core/walk.h"

#include <llvm/ADT/Sequence.h>

namespace unwindle::judge {

using namespace core;

namespace {

bool makes(const Program& program, const Cleanup& cleanup, const Trace::Item& item) {
  bool makesCall = false;
  forEachStatement(cleanup.body, [&](const Statement& statement) {
    const auto* call = std::get_if<Call>(&statement.node);
    if (call && call->callee.kind == Operand::Kind::Function)
      if (const auto& stub = program.functions[FunctionId{call->callee.id}].stub)
        makesCall |= item.kind == EventKind::Call && indexOf(stub->callee) == item.id;
  });
  return makesCall;
}

bool areAllCleanups(const Execution& execution, size_t begin, size_t end) {
  return llvm::all_of(llvm::seq(begin, end), [&](size_t event) {
    return llvm::any_of(execution.spans, [&](const Execution::Span& span) {
      return begin <= span.begin && span.begin <= event && event < span.end;
    });
  });
}

/// A call on an object that no earlier event showed may be that of a cleanup yet to be registered.
bool isOfKnownObject(const Trace& observed, size_t position) {
  std::span<const uint64_t> words = observed.wordsOf(observed[position]);
  return words.empty() || llvm::any_of(llvm::seq(position), [&](size_t earlier) {
           return llvm::is_contained(observed.wordsOf(observed[earlier]), words[0]);
         });
}

/// These are withdrawn as their function returns, and are out of reach once it has.
bool endsWithFunction(Rule rule) {
  return rule == Rule::ScopeExit || rule == Rule::ConstructedSubobject ||
         rule == Rule::DelegatedObject || rule == Rule::ReturnedObject;
}

} // namespace

std::optional<machine::Point> withdrawnCleanupBehind(const machine::Code& code,
                                                     const Execution& expected,
                                                     const Trace& observed,
                                                     const Divergence& divergence) {
  const Trace::Item& item = observed[std::min(divergence.item, observed.size() - 1)];
  for (const auto& [position, site] : llvm::reverse(expected.withdrawals)) {
    const auto& cleanup = std::get<Cleanup>(code.instructions[site].statement->node);
    if (position <= divergence.event && makes(code.program, cleanup, item) &&
        (!endsWithFunction(cleanup.rule) || areAllCleanups(expected, position, divergence.event)))
      return site;
  }
  return std::nullopt;
}

bool isOnlyWithdrawnCleanup(const machine::Code& code, const Execution& expected,
                            const Trace& observed, const Divergence& divergence,
                            machine::Point site) {
  size_t position = std::min(divergence.item, observed.size() - 1);
  const Trace::Item& item = observed[position];
  return isOfKnownObject(observed, position) &&
         llvm::none_of(expected.withdrawals, [&](const auto& other) {
           return other.position <= divergence.event && other.what != site &&
                  makes(code.program,
                        std::get<Cleanup>(code.instructions[other.what].statement->node), item);
         });
}

} // namespace unwindle::judge
