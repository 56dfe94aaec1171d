#include "oracle/judge/repair.h"

namespace unwindle::judge {

using namespace core;
using Span = Execution::Span;

namespace {

// How far from the divergence a repair is sought, in events.
constexpr size_t reach = 600;
constexpr size_t longestExtra = 48;
constexpr size_t lookalikeLimit = 8;
// Cleanups with no event of their own are tried only this far back, and on short paths.
constexpr size_t silentLimit = 32;
constexpr uint64_t silentStepLimit = 100'000;

struct EventRange {
  size_t begin;
  size_t end;
};

/// The number of events that the matcher accepts.
size_t follow(Matcher& matcher, llvm::ArrayRef<machine::Event> events) {
  return llvm::find_if_not(events, [&](const auto& event) { return matcher.accept(event); }) -
         events.begin();
}

class RepairFinder {
public:
  RepairFinder(const Execution& expected, const Trace& observed,
               llvm::function_ref<Execution(size_t)> without, bool seesMemory)
      : expected(expected), observed(observed), without(without), seesMemory(seesMemory),
        last(expected.events.size()) {
    Matcher matcher(observed, seesMemory);
    result.event = follow(matcher, expected.events);
    result.item = matcher.position();
    result.memoryWord = matcher.wrongMemoryWord();
    first = result.event - std::min(result.event, reach);
    matcher = Matcher(observed, seesMemory);
    follow(matcher, llvm::ArrayRef(expected.events).take_front(first));
    matchersBefore.push_back(matcher);
    for (size_t index = first; index < result.event; ++index) {
      matcher.accept(expected.events[index]);
      matchersBefore.push_back(matcher);
    }
  }

  Divergence run() {
    // The calls are right, so no cleanup that makes one is lost, repeated or moved.
    if (seesMemory) {
      dropSilentCleanups();
      return std::move(result);
    }
    size_t at = result.event;
    std::vector<const Span*> nearby;
    for (const Span& span : expected.spans)
      if (span.begin < span.end && span.begin >= first && span.begin < at + reach)
        nearby.push_back(&span);
    auto covers = [&](const Span* span) { return span->begin <= at && at < span->end; };

    for (const Span* span : llvm::make_filter_range(nearby, covers))
      keep(dropping(*span));
    dropLookalikes(nearby);
    for (const Span* span : llvm::make_filter_range(nearby, covers))
      for (size_t to = span->end + 1; to < std::min(last, at + reach); ++to)
        keep({Symptom::Late, span, to,
              explained(span->begin, {{span->end, to}, {span->begin, span->end}}, {{to, last}})});
    // Output can agree by chance for a while, so the cleanup may have begun before the divergence.
    for (Symptom symptom : {Symptom::Early, Symptom::Repeated})
      for (const Span* span : nearby)
        for (size_t back = 0; first + back <= at && back < span->end - span->begin; ++back) {
          size_t to = at - back;
          if (symptom == Symptom::Repeated && mayBeRepeatedAt(*span, to))
            keep({symptom, span, to, explained(to, {{span->begin, span->end}}, {{to, last}})});
          else if (symptom == Symptom::Early && to < span->begin)
            keep({symptom, span, to,
                  explained(to, {{span->begin, span->end}},
                            {{to, span->begin}, {span->end, last}})});
        }
    for (const Span* span : llvm::make_filter_range(nearby, covers))
      dropRunFrom(*span, nearby);
    preferSilentLoss();
    dropSilentCleanups();
    if (at < last && result.item < observed.size())
      tryOtherChanges();
    return std::move(result);
  }

private:
  /// Later objects may have taken its object's place in the matcher, and then any address would
  /// pass for it. So this asks the matcher as the cleanup left it.
  bool mayBeRepeatedAt(const Span& span, size_t event) const {
    if (span.end > event)
      return true;
    Matcher matcher = matchersBefore[span.end - first];
    matcher.skip(matchersBefore[event - first].position() - matcher.position());
    return matcher.accept(expected.events[span.begin]);
  }

  // The path is run again, since a dropped destructor leaves its decision to the next call.
  Repair dropping(const Span& span) const {
    Matcher matcher(observed, seesMemory);
    follow(matcher, without(&span - expected.spans.data()).events);
    size_t spliced = span.begin < first ? 0 : explained(span.begin, {}, {{span.end, last}});
    return {Symptom::Missing, &span, 0, std::max(matcher.position(), spliced)};
  }

  /// Objects that no event has shown look alike, so a loss is seen only at the last of a row.
  void dropLookalikes(std::span<const Span* const> nearby) {
    size_t at = result.event;
    if (at == last || expected.events[at].kind != EventKind::Call)
      return;
    size_t start = at;
    while (start > first && at - start < lookalikeLimit &&
           expected.events[start - 1].kind == EventKind::Call &&
           expected.events[start - 1].id == expected.events[at].id)
      --start;
    for (const Span* span : nearby)
      if (start <= span->begin && span->end <= at)
        keep(dropping(*span));
  }

  /// One fault often loses several cleanups in a row. Else a later one would seem to come early.
  void dropRunFrom(const Span& span, std::span<const Span* const> nearby) {
    size_t end = span.end;
    for (const Span* next : nearby)
      if (next->begin == end) {
        end = next->end;
        keepIfWhole({Symptom::Missing, &span, 0, explained(span.begin, {}, {{end, last}})});
      }
  }

  /// An owner that unwinding loses shows only when the last other owner then frees nothing.
  void preferSilentLoss() {
    if (!isSolved() || result.repairs[0].symptom != Symptom::Missing ||
        result.repairs[0].span->unwinding || expected.steps >= silentStepLimit)
      return;
    size_t tried = 0;
    for (const Span& span : expected.spans)
      if (span.unwinding && span.begin == span.end && span.begin <= result.event &&
          tried++ < silentLimit)
        if (Repair repair = dropping(span); repair.explained == observed.size()) {
          result.repairs.insert(result.repairs.begin(), repair);
          return;
        }
  }

  void dropSilentCleanups() {
    size_t tried = 0;
    // A coroutine that is never freed would explain any other leak too, so it comes last.
    for (bool isOfState : {false, true})
      for (const Span& span : llvm::reverse(expected.spans))
        if (span.begin == span.end && span.begin <= result.event &&
            (!isSolved() || enclosesRepair(span)) &&
            (span.rule == Rule::CoroutineState) == isOfState && expected.steps < silentStepLimit &&
            tried++ < silentLimit)
          if (Repair repair = dropping(span); repair.explained == observed.size()) {
            if (isSolved())
              result.repairs.insert(result.repairs.begin(), repair);
            else
              keep(repair);
          }
  }

  /// A destructor that is lost looks the same as the loss of the one thing that it does.
  bool enclosesRepair(const Span& span) const {
    const Span* inner = result.repairs[0].span;
    return inner && inner->begin == inner->end && inner->begin == span.begin &&
           inner->stack.size() > span.stack.size() && span.rule != Rule::CoroutineState &&
           std::equal(span.stack.begin(), span.stack.end() - 1, inner->stack.begin());
  }

  void tryOtherChanges() {
    size_t at = result.event;
    const Trace::Item& item = observed[result.item];
    const machine::Event& event = expected.events[at];
    if (item.kind == event.kind && item.id == event.id)
      keepIfWhole({Symptom::WrongValue, nullptr, 0, explained(at, {}, {{at + 1, last}}, 1)});
    if (item.kind != EventKind::Call && item.kind != EventKind::Output)
      return;
    for (size_t extra = 1; extra <= longestExtra && result.item + extra < observed.size(); ++extra)
      keepIfWhole({Symptom::Extra, nullptr, 0, explained(at, {}, {{at, last}}, extra)});
  }

  /// How far the trace is followed by the events before `from`, then `skipped` observed items, then
  /// the stretches. A move explains nothing unless all of `required` is seen.
  size_t explained(size_t from, std::initializer_list<EventRange> required,
                   std::initializer_list<EventRange> rest, size_t skipped = 0) const {
    Matcher matcher = matchersBefore[from - first];
    matcher.skip(skipped);
    auto isSeen = [&](const EventRange& range) {
      size_t size = range.end - range.begin;
      return follow(matcher, llvm::ArrayRef(expected.events).slice(range.begin, size)) == size;
    };
    if (!llvm::all_of(required, isSeen))
      return 0;
    for (const EventRange& range : rest)
      if (!isSeen(range))
        break;
    return matcher.position();
  }

  bool isSolved() const {
    return !result.repairs.empty() && result.repairs[0].explained == observed.size();
  }

  void keepIfWhole(const Repair& repair) {
    if (repair.explained == observed.size() && !isSolved())
      keep(repair);
  }

  void keep(const Repair& repair) {
    if (repair.explained <= result.item)
      return;
    if (!result.repairs.empty() && result.repairs[0].explained < repair.explained)
      result.repairs.clear();
    if (result.repairs.empty() || result.repairs[0].explained == repair.explained)
      result.repairs.push_back(repair);
  }

  const Execution& expected;
  const Trace& observed;
  llvm::function_ref<Execution(size_t)> without;
  bool seesMemory;
  size_t first = 0;
  size_t last;
  std::vector<Matcher> matchersBefore;
  Divergence result{};
};

} // namespace

Divergence findDivergence(const Execution& expected, const Trace& observed,
                          llvm::function_ref<Execution(size_t span)> without, bool seesMemory) {
  return RepairFinder(expected, observed, without, seesMemory).run();
}

} // namespace unwindle::judge
