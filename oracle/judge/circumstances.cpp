#include "oracle/judge/circumstances.h"

namespace unwindle::judge {

using namespace core;
using machine::Point;
using Span = Execution::Span;

namespace {

class Investigation {
public:
  Investigation(const machine::Code& code, const Diagnosis& diagnosis)
      : code(code), diagnosis(diagnosis), execution(diagnosis.expected) {}

  Circumstances run() {
    note(result.landmarks, diagnosis.location);
    result.object =
        isReturnedVariable() ? "returned-variable" : objectNames[indexOf(kindOf(diagnosis.rule))];
    result.exit = diagnosis.span ? exitOf(*diagnosis.span) : exitAtDivergence();
    if (diagnosis.isAmbiguous)
      result.exit = "unclear";
    for (Point call : execution.calls)
      note(result.callsMade, locationOf(call));
    return std::move(result);
  }

private:
  static void note(std::vector<Location>& list, Location location) {
    if (location.line != 0 && !llvm::is_contained(list, location))
      list.push_back(location);
  }
  Location locationOf(Point point) const {
    const Statement* statement = code.instructions[point].statement;
    return statement ? statement->location : Location{};
  }
  template <class Node> const Node* nodeAt(Point point) const {
    const Statement* statement = code.instructions[point].statement;
    return statement ? std::get_if<Node>(&statement->node) : nullptr;
  }

  bool isReturnedVariable() const {
    if (!diagnosis.site)
      return false;
    size_t end =
        std::min<size_t>(code.instructions[*diagnosis.site].owner.end, code.instructions.size());
    for (Point point = *diagnosis.site; point < end; ++point)
      if (code.instructions[point].target == diagnosis.site && nodeAt<Return>(point))
        return true;
    return false;
  }

  std::string_view exitOf(size_t index) {
    const Span& span = execution.spans[index];
    for (Point caller : llvm::drop_end(span.stack))
      note(result.landmarks, locationOf(caller));
    if (span.destroysCoroutine) {
      note(result.landmarks, suspensionOf(index));
      return "destroy";
    }
    return span.unwinding && span.firstRaise != 0 ? throwerFor(index) : normalExitOf(index);
  }

  Location suspensionOf(size_t index) const {
    for (const Span& span : llvm::reverse(llvm::ArrayRef(execution.spans).take_front(index + 1)))
      if (span.destroysCoroutine && nodeAt<Perform>(span.stack.back()))
        return locationOf(span.stack.back());
    return {};
  }

  /// Only the first cleanup of an exit begins at the statement that leaves.
  std::string_view normalExitOf(size_t index) {
    const Span* first = &execution.spans[index];
    for (const Span& earlier : llvm::reverse(llvm::ArrayRef(execution.spans).take_front(index)))
      if (earlier.stack.size() == first->stack.size() &&
          code.instructions[first->stack.back()].role == machine::Role::EndCleanup &&
          code.instructions[first->stack.back()].statement ==
              code.instructions[earlier.site].statement)
        first = &earlier;
    Point from = first->stack.back();
    if (!nodeAt<Return>(from) && !nodeAt<Goto>(from))
      return "scope-end";
    note(result.landmarks, locationOf(from));
    return nodeAt<Return>(from) ? "return" : "jump";
  }

  std::string_view throwerFor(size_t index) {
    const Span& victim = execution.spans[index];
    auto finished = llvm::make_filter_range(
        llvm::ArrayRef(execution.spans).take_front(index), [&](const Span& span) {
          return span.end <= victim.begin && span.endRaise <= victim.firstRaise;
        });
    // What an earlier cleanup of this unwinding throws, it catches too.
    size_t raise = victim.firstRaise - 1;
    for (const Span& span : llvm::reverse(finished))
      if (span.unwinding && span.firstRaise != 0 && span.firstRaise <= raise &&
          raise < span.endRaise)
        raise = span.firstRaise - 1;
    note(result.landmarks, execution.raises[raise].what);
    for (const Span& span : finished)
      if (span.firstRaise <= raise && raise < span.endRaise &&
          span.stack.size() == victim.stack.size()) {
        note(result.landmarks, locationOf(span.site));
        // An extended temporary ends as a variable does, and a result outlives both kinds alike.
        Rule rule = nodeAt<Cleanup>(span.site)->rule;
        return isTemporary(rule) && rule != Rule::ExtendedTemporary &&
                       diagnosis.rule != Rule::ReturnedObject
                   ? "temporary-throws"
                   : "destructor-throws";
      }
    return "exception";
  }

  std::string_view exitAtDivergence() {
    if (diagnosis.divergence < execution.locations.size())
      note(result.landmarks, execution.locations[diagnosis.divergence]);
    // What is extra may belong to the statement before.
    for (size_t event : {diagnosis.divergence, diagnosis.divergence - 1})
      if (event < execution.outermost.size() && execution.outermost[event])
        note(result.landmarks, locationOf(*execution.outermost[event]));
    for (const auto& [position, location] : llvm::reverse(execution.raises))
      if (position <= diagnosis.divergence) {
        note(result.landmarks, location);
        break;
      }
    return "any";
  }

  const machine::Code& code;
  const Diagnosis& diagnosis;
  const Execution& execution;
  Circumstances result;
};

} // namespace

Circumstances circumstancesOf(const machine::Code& code, const Diagnosis& diagnosis) {
  return Investigation(code, diagnosis).run();
}

} // namespace unwindle::judge
