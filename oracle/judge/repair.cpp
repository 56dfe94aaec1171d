#include "oracle/judge/repair.h"

namespace unwindle::judge {

using namespace core;
using Span = Execution::Span;

namespace {

// How far from the divergence a repair is sought, in events.
constexpr size_t reach = 600;
constexpr size_t longestExtra = 48;

struct Stretch {
  size_t begin;
  size_t end;
};

class RepairFinder {
public:
  RepairFinder(const Execution& expected, const Trace& observed, const Matcher& start)
      : expected(expected), observed(observed), last(expected.events.size()) {
    Matcher matcher = start;
    while (result.event < last && matcher.accept(expected.events[result.event]))
      ++result.event;
    result.item = matcher.position();
    result.overlap = matcher.sawOverlap();
    first = result.event - std::min(result.event, reach);
    matcher = start;
    for (size_t index = 0; index <= result.event; ++index) {
      if (index >= first)
        matchersBefore.push_back(matcher);
      if (index < result.event)
        matcher.accept(expected.events[index]);
    }
  }

  Divergence run() {
    size_t at = result.event;
    std::vector<const Span*> nearby;
    for (const Span& span : expected.spans)
      if (span.begin < span.end && span.begin >= first && span.begin < at + reach)
        nearby.push_back(&span);
    auto covers = [&](const Span* span) { return span->begin <= at && at < span->end; };

    for (const Span* span : llvm::make_filter_range(nearby, covers))
      consider({Symptom::Missing, span}, span->begin, {{span->end, last}});
    for (const Span* span : llvm::make_filter_range(nearby, covers))
      for (size_t to = span->end + 1; to < std::min(last, at + reach); ++to)
        consider({Symptom::Late, span, to}, span->begin,
                 {{span->end, to}, {span->begin, span->end}, {to, last}});
    // Output can agree by chance for a while, so the cleanup may have begun before the divergence.
    for (const Span* span : nearby)
      for (size_t to = at + 1; to-- > first && at - to < span->end - span->begin;) {
        if (to < span->begin)
          consider({Symptom::Early, span, to}, to,
                   {{span->begin, span->end}, {to, span->begin}, {span->end, last}});
        consider({Symptom::Repeated, span, to}, to, {{span->begin, span->end}, {to, last}});
      }
    if (at < last && result.item < observed.size())
      considerOtherChanges();
    return std::move(result);
  }

private:
  void considerOtherChanges() {
    size_t at = result.event;
    const Trace::Item& item = observed[result.item];
    const machine::Event& event = expected.events[at];
    if (item.kind == event.kind && item.id == event.id)
      consider({Symptom::WrongValue}, at, {{at + 1, last}}, 1);
    if (item.kind != EventKind::Call && item.kind != EventKind::Output)
      return;
    size_t longest = item.kind == EventKind::Call ? 4 : longestExtra;
    for (size_t extra = 1; extra <= longest && result.item + extra < observed.size(); ++extra)
      consider({Symptom::Extra}, at, {{at, last}}, extra);
  }

  /// Tries the events before `from`, then `skipped` observed items, then the stretches.
  void consider(Repair repair, size_t from, std::initializer_list<Stretch> stretches,
                size_t skipped = 0) {
    Matcher matcher = matchersBefore[from - first];
    matcher.skip(skipped);
    size_t start = matcher.position();
    for (const Stretch& stretch : stretches) {
      size_t index = stretch.begin;
      while (index < stretch.end && matcher.accept(expected.events[index]))
        ++index;
      if (index < stretch.end) {
        // A move explains nothing until the cleanup is seen in its new place.
        if (&stretch != stretches.end() - 1)
          return;
        break;
      }
    }
    repair.explained = matcher.position();
    if (repair.explained <= result.item ||
        (repair.symptom == Symptom::Extra && repair.explained == start))
      return;
    if (!result.repairs.empty() && result.repairs[0].explained < repair.explained)
      result.repairs.clear();
    if (result.repairs.empty() || result.repairs[0].explained == repair.explained)
      result.repairs.push_back(repair);
  }

  const Execution& expected;
  const Trace& observed;
  size_t first = 0;
  size_t last;
  std::vector<Matcher> matchersBefore;
  Divergence result{};
};

} // namespace

Divergence findDivergence(const Execution& expected, const Trace& observed, const Matcher& start) {
  return RepairFinder(expected, observed, start).run();
}

} // namespace unwindle::judge
