#include "oracle/judge/diagnosis.h"

#include "oracle/core/walk.h"
#include "oracle/judge/repair.h"
#include "oracle/judge/stray_finally.h"
#include "oracle/judge/withdrawn.h"

#include <fmt/format.h>
#include <llvm/ADT/Sequence.h>

#include <cstring>

namespace unwindle::judge {

using namespace core;
using Span = Execution::Span;

namespace {

constexpr size_t swapReach = 48;

struct Wording {
  std::string_view done;
  std::string_view origin;
};

Wording wordingFor(Rule rule) {
  switch (rule) {
  case Rule::NewStorage:
  case Rule::ExceptionStorage: return {"freed", "allocated here"};
  case Rule::DeleteStorage: return {"freed", "deleted here"};
  case Rule::CleanupAttribute: return {"cleaned up", "declared here"};
  case Rule::Finally: return {"run", "this block"};
  case Rule::CoroutineState: return {"destroyed", "of this coroutine"};
  case Rule::ExceptionObject: return {"destroyed", "caught here"};
  case Rule::DestroyedSubobject:
  case Rule::ArrayElement: return {"destroyed", "part of what is destroyed here"};
  default: return {"destroyed", "constructed here"};
  }
}

std::string_view complaintFor(Symptom symptom) {
  switch (symptom) {
  case Symptom::Repeated: return "{} is {} twice";
  case Symptom::Extra: return "{} is {} when it must not be";
  case Symptom::WrongCourse: return "{} is not {} as it must be";
  case Symptom::Late: return "{} is {} too late";
  case Symptom::Early: return "{} is {} too early";
  default: return "{} is never {}";
  }
}

/// Explains the observed trace against one permitted execution.
class Explainer {
public:
  Explainer(const machine::Code& code, const Entry& entry, const Trace& observed,
            Execution execution, llvm::function_ref<Execution(size_t)> without, bool isOfMemory)
      : code(code), entry(entry), observed(observed), expected(std::move(execution)),
        divergence(findDivergence(expected, observed, without, isOfMemory)) {}

  size_t explained() const {
    return divergence.repairs.empty() ? divergence.item : divergence.repairs[0].explained;
  }
  size_t followed() const { return divergence.item; }
  bool namesCleanup() const { return !divergence.repairs.empty() && divergence.repairs[0].span; }

  Diagnosis explain() {
    size_t at = std::min(divergence.event, expected.events.size() - 1);
    diagnosis.divergence = at;
    diagnosis.location = expected.locations[at];
    diagnosis.locationNote = "the traces part here";
    if (divergence.memoryWord)
      explainMemory();
    else if (namesCleanup())
      explainByRepair();
    else
      explainOtherwise(expected.events[at],
                       observed[std::min(divergence.item, observed.size() - 1)]);
    if (diagnosis.span && explained() != observed.size())
      correctByCounting();
    diagnosis.isChecked &= isPlainToSee || explained() == observed.size();
    diagnosis.isRuleKnown &= diagnosis.isChecked;
    if (std::optional<Rule> rule = unsettledRuleInPlay(); rule && diagnosis.settled) {
      diagnosis.rule = *rule;
      diagnosis.settled = false;
    }
    diagnosis.isGuess = diagnosis.span
                            ? explained() != observed.size()
                            : diagnosis.rule == Rule::Evaluation || diagnosis.rule == Rule::Handler;
    diagnosis.expected = std::move(expected);
    return std::move(diagnosis);
  }

private:
  /// Core text need not name it.
  std::string objectAt(machine::Point site) const {
    return cleanupAt(site).object.empty() ? "the object of a cleanup" : cleanupAt(site).object;
  }

  const Cleanup& cleanupAt(machine::Point site) const {
    return std::get<Cleanup>(code.instructions[site].statement->node);
  }
  static Rule ruleOf(const Span& span) {
    return span.rule == Rule::ScopeExit && span.unwinding ? Rule::Unwinding : span.rule;
  }
  static Basis basisOf(const Span& span) { return describe(ruleOf(span)).basis; }

  void blame(Symptom symptom, machine::Point site, Rule rule) {
    Wording wording = wordingFor(rule);
    diagnosis.symptom = symptom;
    diagnosis.site = site;
    diagnosis.rule = rule;
    diagnosis.settled = describe(rule).basis != Basis::Unsettled;
    diagnosis.summary =
        fmt::format(fmt::runtime(complaintFor(symptom)), objectAt(site), wording.done);
    if (Location origin = code.instructions[site].statement->location; origin.line != 0) {
      diagnosis.location = origin;
      diagnosis.locationNote = wording.origin;
    }
  }

  void blame(Symptom symptom, const Span& span, Rule rule) {
    blame(symptom, span.site, rule);
    diagnosis.span = &span - expected.spans.data();
  }

  const Span* dueSpan() const {
    auto due = llvm::find_if(expected.spans, [&](const Span& span) {
      return span.begin == divergence.event && span.begin < span.end;
    });
    return due == expected.spans.end() ? nullptr : &*due;
  }

  /// How many more calls the expected trace has, of the callee that a cleanup begins with.
  std::optional<ptrdiff_t> callsLacking(const Span& span) const {
    if (span.begin == span.end || expected.events[span.begin].kind != EventKind::Call)
      return std::nullopt;
    auto isSameCall = [&](const auto& event) {
      return event.kind == EventKind::Call && event.id == expected.events[span.begin].id;
    };
    return llvm::count_if(expected.events, isSameCall) -
           llvm::count_if(llvm::seq(observed.size()),
                          [&](size_t item) { return isSameCall(observed[item]); });
  }

  /// No single repair explains several moves or losses. The number of calls tells which they were.
  void correctByCounting() {
    const Span& blamed = expected.spans[*diagnosis.span];
    const Span* due = dueSpan();
    if (diagnosis.symptom == Symptom::Missing && callsLacking(blamed) == 0)
      blame(Symptom::Late, blamed, diagnosis.rule);
    else if (diagnosis.symptom == Symptom::Early && diagnosis.settled && due &&
             callsLacking(*due) > 0)
      blame(Symptom::Missing, *due, ruleOf(*due));
  }

  /// Unwinding takes the newest first, and a full-expression ends before its variable does. The two
  /// disagree on a variable that is due before a temporary of its own function.
  bool isInitializerOrderOpen(const Span& first, const Span& second) const {
    auto endsWithScope = [&](const Span& span) {
      return llvm::is_contained({Rule::Unwinding, Rule::ExtendedTemporary, Rule::RangeTemporary},
                                ruleOf(span));
    };
    return first.end <= second.begin && first.unwinding && second.unwinding &&
           first.stack.size() == second.stack.size() && endsWithScope(first) &&
           isTemporary(ruleOf(second)) && !endsWithScope(second) &&
           callsLacking(first).value_or(0) == 0;
  }

  /// The rule, if any, that leaves it open whether the repair is a fault.
  std::optional<Rule> excuseFor(const Repair& repair) const {
    const Span& moved = *repair.span;
    if (basisOf(moved) == Basis::Unsettled)
      return ruleOf(moved);
    if (repair.symptom != Symptom::Late && repair.symptom != Symptom::Early)
      return std::nullopt;
    if (basisOf(moved) == Basis::OpenTiming)
      return ruleOf(moved);
    size_t begin = std::min(moved.end, repair.destination);
    size_t end = std::max(moved.begin, repair.destination);
    bool staysInUnwinding = llvm::all_of(llvm::seq(begin, end), [&](size_t event) {
      return llvm::any_of(expected.spans, [&](const Span& span) {
        return span.interrupts() && span.begin <= event && event < span.end;
      });
    });
    for (const Span& crossed : expected.spans) {
      bool holdsMoved = crossed.begin <= moved.begin && moved.end <= crossed.end;
      if (crossed.end <= begin || crossed.begin >= end || crossed.begin == crossed.end ||
          holdsMoved)
        continue;
      if (basisOf(crossed) >= Basis::OpenTiming)
        return ruleOf(crossed);
      for (auto [open, other] : {std::pair(&moved, &crossed), std::pair(&crossed, &moved)})
        if (staysInUnwinding && basisOf(*open) == Basis::OpenAmongTemporaries &&
            isTemporary(ruleOf(*other)))
          return ruleOf(*open);
        else if (staysInUnwinding && isInitializerOrderOpen(*open, *other))
          return Rule::InitializerUnwindingOrder;
    }
    return std::nullopt;
  }

  void explainMemory() {
    diagnosis.memory = describeMemory(code, expected, divergence.event, observed, divergence.item,
                                      *divergence.memoryWord);
    isPlainToSee = true;
    if (namesCleanup()) {
      explainByRepair();
      diagnosis.summary += ": " + diagnosis.memory->summary;
      return;
    }
    report(Symptom::WrongMemory, Rule::Evaluation, diagnosis.memory->summary);
    // A cleanup with no event shows only in memory, so it may just have run at another time.
    for (const Span& first : expected.spans)
      for (const Span& second :
           llvm::make_filter_range(expected.spans, std::mem_fn(&Span::interrupts))) {
        if (!first.interrupts() || std::min(first.begin, second.begin) > divergence.event ||
            &first == &second || (first.begin != first.end && second.begin != second.end))
          continue;
        bool isOpen = basisOf(first) == Basis::OpenAmongTemporaries && isTemporary(ruleOf(second));
        if (isOpen || isInitializerOrderOpen(first, second)) {
          diagnosis.rule = isOpen ? ruleOf(first) : Rule::InitializerUnwindingOrder;
          diagnosis.settled = false;
          return;
        }
      }
  }

  void explainByRepair() {
    const Repair& simplest = divergence.repairs[0];
    blame(simplest.symptom, *simplest.span, ruleOf(*simplest.span));
    for (const Repair& repair : divergence.repairs)
      if (std::optional<Rule> excuse = repair.span ? excuseFor(repair) : std::nullopt) {
        blame(repair.symptom, *repair.span, *excuse);
        diagnosis.settled = false;
        return;
      }
    for (const Repair& other : divergence.repairs)
      if (simplest.symptom == Symptom::Missing && other.symptom == Symptom::Missing &&
          (other.span->end <= simplest.span->begin || simplest.span->begin == simplest.span->end) &&
          other.span->site != simplest.span->site) {
        diagnosis.summary += ", or else " + objectAt(other.span->site);
        diagnosis.isAmbiguous = true;
        return;
      }
  }

  void report(Symptom symptom, Rule rule, std::string summary) {
    diagnosis.symptom = symptom;
    diagnosis.rule = rule;
    diagnosis.summary = std::move(summary);
  }

  void explainOtherwise(const machine::Event& event, const Trace::Item& item) {
    bool isExtra = divergence.repairs.empty() ? isStrayCall()
                                              : divergence.repairs[0].symptom == Symptom::Extra;
    bool isSameEvent = event.kind == item.kind && event.id == item.id && !isExtra;
    const Span* due = dueSpan();
    auto underWay = llvm::find_if(llvm::reverse(expected.spans), [&](const Span& span) {
      return span.begin < divergence.event && divergence.event < span.end;
    });
    // If a cleanup is due and nothing fits, the observed event is most likely a later one.
    bool isDue = due && divergence.repairs.empty() && !isExtra;
    if (item.kind == EventKind::End && item.id == indexOf(Ending::Crash)) {
      isPlainToSee = true;
      report(
          Symptom::Crash, Rule::Evaluation,
          fmt::format("the program crashes with SIG{}", sigabbrev_np(observed.wordsOf(item)[0])));
    } else if (item.kind == EventKind::End && item.id == indexOf(Ending::Circling)) {
      isPlainToSee = true;
      report(Symptom::WrongCourse, Rule::Handler, "an exception never reaches its handler");
    } else if (std::optional<machine::Point> stray = strayFinally()) {
      bool hasRun = llvm::any_of(expected.spans, [&](const Span& span) {
        return span.site == *stray && span.end == divergence.event;
      });
      blame(hasRun ? Symptom::Repeated : Symptom::Extra, *stray, Rule::Finally);
      diagnosis.isChecked = isExtra;
    } else if (item.kind == EventKind::LeakReport && (isSameEvent || isAlarm(item))) {
      isPlainToSee = true;
      explainLeakReport(event, item);
      // Any cleanup may free storage.
      diagnosis.isRuleKnown = diagnosis.rule != Rule::NewStorage;
    } else if (isDue) {
      blame(Symptom::Missing, *due, ruleOf(*due));
    } else if (isSameEvent) {
      report(Symptom::WrongValue, Rule::Evaluation, wrongValueIn(event));
    } else if (std::optional<machine::Point> site =
                   withdrawnCleanupBehind(code, expected, observed, divergence)) {
      blame(Symptom::Extra, *site, cleanupAt(*site).rule);
      diagnosis.isChecked = isOnlyWithdrawnCleanup(code, expected, observed, divergence, *site);
    } else if (isOtherOverload(event, item)) {
      report(Symptom::WrongCourse, Rule::DisputedOverload,
             "another overload of " + code.program.callees[CalleeId{item.id}].name + " is called");
      diagnosis.settled = false;
    } else if (isExtra) {
      report(Symptom::Extra, Rule::Evaluation,
             item.kind == EventKind::Output ? "there is output that is not due"
                                            : "something runs that is not due");
    } else if (underWay != expected.spans.rend() && event.kind == EventKind::Output) {
      blame(Symptom::WrongCourse, *underWay, ruleOf(*underWay));
    } else {
      explainCourse();
    }
  }

  /// Whether a call that is not due at all explains more than the loss of a cleanup would. A run
  /// that goes astray and never gets to its end says nothing about the cleanups after that.
  bool isStrayCall() const {
    const Trace::Item& call = observed[std::min(divergence.item, observed.size() - 1)];
    if (call.kind != EventKind::Call ||
        llvm::any_of(llvm::drop_begin(expected.events, divergence.event), [&](const auto& due) {
          return due.kind == EventKind::Call && due.id == call.id;
        }))
      return false;
    uint32_t ending = observed[observed.size() - 1].id;
    const Span* due = dueSpan();
    return (ending != indexOf(Ending::Exit) && ending != expected.events.back().id) ||
           (due && callsLacking(*due).value_or(1) <= 0);
  }

  /// It takes the same object, so the two differ only in how they refer to it.
  bool isOtherOverload(const machine::Event& event, const Trace::Item& item) const {
    auto nameOf = [&](uint32_t id) { return code.program.callees[CalleeId{id}].name; };
    return event.kind == EventKind::Call && item.kind == EventKind::Call &&
           nameOf(event.id) == nameOf(item.id) && event.words.size() == item.wordCount &&
           event.words.size() > 1 &&
           (event.words[1].kind == machine::Word::Kind::Address ||
            KnownObject::isIn(event.words[1].value)) &&
           observed.size() == expected.events.size();
  }

  /// A `__finally` block that is seen where it is not under way, and not next to come.
  std::optional<machine::Point> strayFinally() const {
    std::optional<machine::Point> site =
        finallyBehind(code, entry, observed, std::min(divergence.item, observed.size() - 1));
    size_t reach = divergence.event;
    for (const Span& span : expected.spans) {
      if (span.end <= divergence.event || span.begin > reach)
        continue;
      if (span.site == site)
        return std::nullopt;
      reach = std::max(reach, span.end);
    }
    return site;
  }

  std::string wrongValueIn(const machine::Event& event) const {
    switch (event.kind) {
    case EventKind::Call:
      return code.program.callees[CalleeId{event.id}].name + " gets a wrong value or object";
    case EventKind::Return: return "the result or a global has a wrong value";
    case EventKind::Escape: return "a wrong exception escapes";
    default: return "the exit status is wrong";
    }
  }

  void explainLeakReport(const machine::Event& event, const Trace::Item& item) {
    auto due = [&](LeakReport part) {
      return event.kind == EventKind::LeakReport ? event.words[indexOf(part)].value : 0;
    };
    auto differs = [&](LeakReport part) {
      return due(part) != observed.wordsOf(item)[indexOf(part)];
    };
    auto leakReport = [&](Rule rule, const char* summary) {
      report(Symptom::Residue, rule, summary);
    };
    uint64_t allocations = observed.wordsOf(item)[indexOf(LeakReport::Allocations)];
    bool areCounted =
        event.kind == EventKind::LeakReport &&
        event.words[indexOf(LeakReport::Allocations)].kind == machine::Word::Kind::Between;
    if (differs(LeakReport::BadExceptionFrees))
      report(Symptom::Extra, Rule::ExceptionStorage,
             "an exception is freed after it was thrown, or twice");
    else if (differs(LeakReport::BadFrees))
      report(Symptom::Repeated, Rule::NewStorage, "storage is freed twice");
    else if (differs(LeakReport::OpenHandlers))
      leakReport(Rule::ExceptionObject, "a handler is not ended exactly once");
    else if (differs(LeakReport::UnthrownExceptions))
      leakReport(Rule::ExceptionStorage, "an exception that was never thrown is not freed");
    else if (differs(LeakReport::HeldGuards))
      leakReport(Rule::StaticGuard,
                 "the guard of a static variable is not given back exactly once");
    else if (differs(LeakReport::ClobberedRegisters))
      leakReport(Rule::Evaluation, "the stack pointer or a callee-saved register is not restored");
    else if (areCounted && allocations > due(LeakReport::Allocations) >> 32)
      leakReport(Rule::NewStorage, "storage from the heap is never freed");
    else if (areCounted && allocations < static_cast<uint32_t>(due(LeakReport::Allocations)))
      leakReport(Rule::NewStorage, "storage from the heap is freed while it is in use");
    else
      diagnosis.isChecked = false;
    if (!isAlarm(item))
      diagnosis.locationNote = "found when this entry ended";
    else if (differs(LeakReport::BadExceptionFrees))
      pointToLastThrow();
  }

  void pointToLastThrow() {
    for (const auto& [position, site] : expected.withdrawals)
      if (position <= divergence.event && cleanupAt(site).rule == Rule::ExceptionStorage) {
        diagnosis.location = code.instructions[site].statement->location;
        diagnosis.locationNote = "the last throw before that";
      }
  }

  /// The runtime reports a bad free at once, wherever in the path it happens.
  bool isAlarm(const Trace::Item& item) const {
    std::span<const uint64_t> words = observed.wordsOf(item);
    return words[indexOf(LeakReport::BadFrees)] != 0 ||
           words[indexOf(LeakReport::BadExceptionFrees)] != 0;
  }

  /// Whether the next few calls of the two traces are the same ones.
  bool areCallsSwapped() const {
    std::vector<uint32_t> due;
    std::vector<uint32_t> seen;
    for (size_t event = divergence.event, item = divergence.item;
         due.size() < swapReach && event < expected.events.size() && item < observed.size() &&
         expected.events[event].kind == EventKind::Call && observed[item].kind == EventKind::Call;
         ++event, ++item) {
      due.push_back(expected.events[event].id);
      seen.push_back(observed[item].id);
      if (std::ranges::is_permutation(due, seen))
        return due.size() > 1;
    }
    return false;
  }

  void explainCourse() {
    report(Symptom::WrongCourse, Rule::Evaluation, "the program takes another course");
    if (areCallsSwapped()) {
      diagnosis.summary = "calls are made in the wrong order";
      return;
    }
    // The exception is to blame if only cleanups have run since it was thrown.
    size_t since = divergence.event;
    for (const Span& span : llvm::reverse(expected.spans))
      if (span.unwinding && span.begin < since && span.end >= since)
        since = span.begin;
    for (const auto& [position, location] : expected.raises)
      if (since <= position && position <= divergence.event) {
        report(Symptom::WrongCourse, Rule::Handler, "an exception does not go where it must");
        diagnosis.location = location;
        diagnosis.locationNote = "thrown here";
      }
  }

  // An unsettled cleanup can change the course of a path without any event of its own, so only a
  // repair that explains everything can rule it out.
  std::optional<Rule> unsettledRuleInPlay() const {
    bool isExplained = namesCleanup() && explained() == observed.size();
    for (const auto& [position, rule] : expected.reliances)
      if (position <= divergence.event || !isExplained)
        return rule;
    if (mayLackUnreachedHandler())
      return Rule::UnreachedHandler;
    for (const Span& span : expected.spans)
      if (!isExplained && basisOf(span) >= Basis::OpenTiming &&
          (ruleOf(span) != Rule::CalleeParameter || !runsInItsPlace(span)))
        return ruleOf(span);
    // One whose time is open may also have run, though this path ends before it is due.
    std::vector<machine::Point> unrun = expected.neverRun;
    for (const auto& [position, site] : expected.withdrawals)
      if (cleanupAt(site).rule != Rule::CalleeParameter) // That one is only handed over.
        unrun.push_back(site);
    for (machine::Point site : unrun)
      if (Rule rule = cleanupAt(site).rule;
          !isExplained && describe(rule).basis == Basis::OpenTiming)
        return rule;
    bool isMoved = diagnosis.symptom == Symptom::Late || diagnosis.symptom == Symptom::Early;
    return isMoved && !isExplained ? openOrderAtDivergence() : std::nullopt;
  }

  /// Whether the run began this cleanup on time, with no other parameter ending beside it, and the
  /// traces part only inside it or inside the end of a later variable.
  bool runsInItsPlace(const Span& span) const {
    auto isBeside = [&](const Span& other) {
      return &other != &span && ruleOf(other) == ruleOf(span) && other.begin <= span.end &&
             span.begin <= other.end;
    };
    return span.begin != span.end && span.begin < divergence.event &&
           llvm::none_of(expected.spans, isBeside) &&
           llvm::any_of(
               expected.spans,
               [&](const Span& other) {
                 return (&other == &span || ruleOf(other) == Rule::ScopeExit) &&
                        other.begin >= span.begin && partsOnlyIn(other);
               });
  }

  bool partsOnlyIn(const Span& span) const {
    size_t rest = expected.events.size() - span.end;
    return span.begin < divergence.event && divergence.event < span.end &&
           divergence.item + rest <= observed.size() &&
           llvm::all_of(
               llvm::seq(rest),
               [&](size_t index) {
                 const Trace::Item& item = observed[observed.size() - rest + index];
                 const machine::Event& event = expected.events[span.end + index];
                 return item.kind == event.kind &&
                        item.id == (event.kind == EventKind::Output ? event.id & 0xff : event.id);
               });
  }

  /// Whether the run terminates at a throw whose unwinding was to end the program anyway.
  bool mayLackUnreachedHandler() const {
    const Trace::Item& instead = observed[std::min(divergence.item, observed.size() - 1)];
    // A terminate handler may do anything, and so agree with the unwinding for a while.
    bool hasHandler = performs(code.program, Primitive::SetTerminate);
    if (!hasHandler && (instead.kind != EventKind::End || instead.id != indexOf(Ending::Terminate)))
      return false;
    return llvm::any_of(expected.raises, [&](const auto& raise) {
      size_t unwound = raise.position;
      for (const Span& span : expected.spans)
        if (span.unwinding && span.begin == unwound)
          unwound = span.end;
      return unwound == expected.events.size() &&
             (hasHandler ? raise.position <= divergence.event : raise.position == divergence.event);
    });
  }

  /// A rule that leaves open the order of the rest of the unwinding under way, if there is one.
  std::optional<Rule> openOrderAtDivergence() const {
    std::optional<Rule> open;
    bool hasTemporary = false;
    size_t reach = divergence.event;
    for (const Span& span : expected.spans) {
      if (span.end <= divergence.event || span.begin > reach || !span.interrupts())
        continue;
      reach = std::max(reach, span.end);
      hasTemporary |= isTemporary(ruleOf(span));
      if (basisOf(span) == Basis::OpenAmongTemporaries)
        open = ruleOf(span);
      if (const Span* due = dueSpan(); !open && due && isInitializerOrderOpen(*due, span))
        open = Rule::InitializerUnwindingOrder;
    }
    return hasTemporary ? open : std::nullopt;
  }

  const machine::Code& code;
  const Entry& entry;
  const Trace& observed;
  Execution expected;
  Divergence divergence;
  Diagnosis diagnosis;
  bool isPlainToSee = false; ///< The summary needs no repair to bear it out.
};

} // namespace

std::string_view nameOf(Symptom symptom) {
  switch (symptom) {
  case Symptom::Missing: return "missing";
  case Symptom::Repeated: return "repeated";
  case Symptom::Extra: return "extra";
  case Symptom::Late:
  case Symptom::Early: return "out-of-order";
  case Symptom::WrongValue: return "wrong-value";
  case Symptom::WrongMemory: return "wrong-memory";
  case Symptom::Overlap: return "overlap";
  case Symptom::WrongCourse: return "wrong-course";
  case Symptom::Residue: return "residue";
  case Symptom::Crash: break;
  }
  return "crash";
}

Diagnosis diagnose(const machine::Code& code, const Entry& entry, const paths::Path& path,
                   const Trace& observed, const Judgement& judgement, const Habits& habits) {
  if (judgement.sawOverlap)
    return {Symptom::Overlap,
            Rule::Evaluation,
            true,
            "two live objects share one address",
            entry.location,
            "in this function",
            execute(code, entry, path, judgement.nearest[0], habits)};
  const Habits noHabits;
  std::optional<Diagnosis> best;
  std::tuple<size_t, bool, bool> bestMerit;
  for (const Choices& choices : judgement.nearest) {
    // Habits learnt on other paths may be impossible after these choices.
    const Habits* after = &habits;
    Execution execution = execute(code, entry, path, choices, *after);
    if (execution.status != machine::Status::Finished) {
      after = &noHabits;
      execution = execute(code, entry, path, choices, *after);
    }
    bool isFinished = execution.status == machine::Status::Finished;
    Explainer explainer(
        code, entry, observed, std::move(execution),
        [&](size_t span) { return execute(code, entry, path, choices, *after, span); },
        judgement.isOfMemory);
    bool namesCleanup = explainer.namesCleanup();
    // Calling all the rest extra explains any trace, so it counts for nothing.
    size_t explained = !isFinished    ? 0
                       : namesCleanup ? explainer.explained()
                                      : explainer.followed();
    Diagnosis diagnosis = explainer.explain();
    std::tuple merit(explained, namesCleanup, !diagnosis.settled);
    if (!best || merit > bestMerit) {
      best = std::move(diagnosis);
      bestMerit = merit;
    }
  }
  return std::move(*best);
}

} // namespace unwindle::judge
