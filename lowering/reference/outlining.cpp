// Filters, and cleanups that need pads of their own, become functions. A cleanup funclet may hold
// no pad, and a filter runs on top of the frame that threw. Both reach the variables of the main
// function through `llvm.localescape`.

#include "lowering/reference/function_writer.h"

#include <llvm/ADT/STLExtras.h>

namespace unwindle::reference {

bool FunctionWriter::needsOutlining(Point site) const {
  Range body = bodyOf(site);
  // With the C++ personality, the runtime itself terminates if an exception leaves the funclet.
  for (Point point = body.begin; point < body.end && isStructured; ++point)
    if (programFacts.mayUnwind(id, point))
      return true;
  return module.usesFunclets && programFacts.holds<core::Try>(body);
}

// A filter may be asked again while it runs, so what only it uses must be its own. For a cleanup,
// that only keeps the frame small, and must not part a register from a helper further in.
bool FunctionWriter::isPrivateTo(const Routine& routine, core::Register which) const {
  Range range = mentions[core::indexOf(which)];
  if (routine.kind == Routine::Kind::Main || range.begin < routine.range.begin ||
      range.end > routine.range.end)
    return false;
  for (Point point = range.begin; point < range.end && routine.kind == Routine::Kind::Cleanup;
       ++point)
    if (programFacts.nodeAt<core::Cleanup>(point) || programFacts.nodeAt<core::Guarded>(point) ||
        at(point).role == machine::Role::EndCleanup || at(point).role == machine::Role::EndSearch)
      return false;
  return true;
}

std::string FunctionWriter::inFrame(Routine& routine, const std::string& local,
                                    const std::string& allocation) {
  routines.front().text.inEntry(local, allocation);
  if (routine.kind == Routine::Kind::Main)
    return local;
  size_t index = llvm::find(escaped, local) - escaped.begin();
  if (index == escaped.size())
    escaped.push_back(local);
  return routine.text.inEntry(
      local, fmt::format("call ptr @llvm.localrecover(ptr {}, ptr %frame, i32 {})", name, index));
}

std::string FunctionWriter::outline(Routine::Kind kind, Routine& host, Range range) {
  if (host.kind == Routine::Kind::Filter)
    refuse("a __try or a throwing cleanup inside a filter", range.begin);
  bool isFilter = kind == Routine::Kind::Filter;
  // A filter depends on the frame that it is called for.
  std::string_view stem = isFilter ? host.name : name;
  std::string helper = fmt::format("{}.{}.{}\"", stem.substr(0, stem.size() - 1),
                                   isFilter ? "filter" : "cleanup", range.begin);
  host.hasFilters |= isFilter;
  if (std::ranges::count(routines, helper, &Routine::name) != 0)
    return helper;
  Routine& routine = routines.emplace_back(kind, helper, range);
  Text& text = routine.text;
  if (isFilter) {
    bool isInMain = host.kind == Routine::Kind::Main;
    text.inEntry(isInMain ? "%frame" : "%host",
                 fmt::format("call ptr @llvm.eh.recoverfp(ptr {}, ptr %establisher)", host.name));
    if (!isInMain) {
      text.inEntry("%saved",
                   fmt::format("call ptr @llvm.localrecover(ptr {}, ptr %host, i32 0)", host.name));
      text.inEntry("%frame", "load ptr, ptr %saved");
    }
  }
  walk(copies.emplace_back(Copy::Kind::Whole, routine, range, fmt::format("helper.{}", range.begin),
                           "", "none"),
       {}, "return");
  text.begin("return");
  if (isFilter) {
    core::Register verdict = std::get<core::Guarded>(at(range.end - 1).statement->node).verdict;
    text.line("ret i32 {}", text.value("load i32, ptr {}", addressOf(routine, verdict)));
  } else {
    text.line("ret void");
  }
  writePads(routine);
  std::string header = isFilter ? fmt::format("i32 {}(ptr %pointers, ptr %establisher)", helper)
                                : fmt::format("void {}(ptr %frame)", helper);
  helpers += finishRoutine(routine, "internal " + header + " noinline", "");
  return helper;
}

void FunctionWriter::callOutlined(Routine& routine, const Pad& pad, const std::string& token) {
  Text& text = routine.text;
  std::string helper = outline(Routine::Kind::Cleanup, routine, bodyOf(pad.site));
  std::string frame =
      routine.kind == Routine::Kind::Main ? text.value("call ptr @llvm.localaddress()") : "%frame";
  std::string call = fmt::format("void {}(ptr {}) [ \"funclet\"(token {}) ]", helper, frame, token);
  if (pad.next == none || !isStructured)
    return text.line("call {}", call);
  std::string next = text.newLabel("returned");
  text.line("invoke {} to label %{} unwind label %unwind.{}", call, next, pad.next);
  text.begin(next);
}

// The code of an `__except` block is not in a funclet.
void FunctionWriter::writeExceptPad(Copy& copy, const std::string& dispatch, Point guarded) {
  Text& text = copy.routine.text;
  const std::vector<Point>& starts = branchesOf(guarded);
  std::string token =
      text.value("catchpad within {} [ptr {}]", dispatch,
                 outline(Routine::Kind::Filter, copy.routine, {starts[1], starts[0]}));
  std::string accepted = text.newLabel("except");
  text.line("catchret from {} to label %{}", token, accepted);
  text.begin(accepted);
  enterHandler(copy, guarded, starts[0], none);
}

} // namespace unwindle::reference
