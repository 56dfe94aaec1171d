// Registering cleanups, and the normal ways out of scopes. Each cleanup has one block for all of
// them, which ends in a switch on the number of the exit that is under way.

#include "lowering/reference/function_writer.h"

#include <llvm/ADT/STLExtras.h>

namespace unwindle::reference {

using core::Primitive;

/// Whether a cleanup needs no code. With funclets, the runtime ends handlers and owns exceptions.
bool FunctionWriter::isSilent(Point site) const {
  Range body = bodyOf(site);
  for (Point point = body.begin; point < body.end; ++point) {
    bool isRuntimes =
        module.usesFunclets && (programFacts.performs(point, Primitive::EndCatch) ||
                                programFacts.performs(point, Primitive::FreeException));
    if (!isRuntimes && !programFacts.nodeAt<core::Rely>(point) &&
        !programFacts.nodeAt<core::Wall>(point) && at(point).role != machine::Role::EndCleanup)
      return false;
  }
  return true;
}

void FunctionWriter::setFlag(Copy& copy, Point site, bool value) {
  if (flagged.contains(site))
    copy.routine.text.line("store i1 {}, ptr {}", value,
                           variable(copy, fmt::format("flag.{}", site), "i1"));
}

void FunctionWriter::registerCleanup(Cursor& cursor) {
  if (isSilent(cursor.point))
    return;
  cursor.registered->add({at(cursor.point).cleanupBody.begin, cursor.point});
  setFlag(cursor.copy, cursor.point, true);
}

void FunctionWriter::cancel(Cursor& cursor) {
  Point site = at(cursor.point).target;
  if (!cursor.copy.routine.range.contains(site))
    refuse("a cancel in a filter or __finally block of a cleanup outside it", cursor.point);
  cursor.registered->remove(site);
  setFlag(cursor.copy, site, false);
}

void FunctionWriter::consume(Registered& registered, Point site) {
  if (!registered.isCertain(site))
    hasLearnt |= flagged.insert(site).second;
  registered.remove(site);
}

void FunctionWriter::allowForCancels(Registered& registered, Point site) const {
  for (Point point = site + 1; point < at(site).target; ++point)
    if (programFacts.nodeAt<core::Cancel>(point))
      registered.doubt(at(point).target);
}

void FunctionWriter::ifRegistered(Copy& copy, Point site, const std::string& done,
                                  llvm::function_ref<void()> body) {
  Text& text = copy.routine.text;
  if (flagged.contains(site)) {
    std::string flag =
        text.value("load i1, ptr {}", variable(copy, fmt::format("flag.{}", site), "i1"));
    std::string active = text.newLabel("registered");
    text.line("br i1 {}, label %{}, label %{}", flag, active, done);
    text.begin(active);
    setFlag(copy, site, false);
  }
  body();
  text.begin(done);
}

void FunctionWriter::leave(Cursor& cursor, Point target, Point spared) {
  Copy& copy = cursor.copy;
  Text& text = cursor.text();
  if (target == none ? copy.kind != Copy::Kind::Whole || copy.routine.kind != Routine::Kind::Main
                     : !copy.range.contains(target))
    refuse("a jump out of a __finally block", cursor.point);
  bool fallsOut = at(cursor.point).role == machine::Role::EndScope;
  Registered& registered = *cursor.registered;
  std::vector<Point> due;
  std::vector<Point> passedOver;
  for (Point site : registered.newestFirst())
    if (leaves(programFacts.code, site, target, !fallsOut))
      (site == spared || !runs(machine::ExitKind::Normal, node<core::Cleanup>(site).runsOn)
           ? passedOver
           : due)
          .push_back(site);

  unsigned number = ++copy.exits;
  uint32_t handler = handlerAt(copy, cursor.point);
  SharedBlock* previous = nullptr;
  auto goOnTo = [&](const std::string& label) {
    previous ? previous->onward[label].push_back(number) : text.line("br label %{}", label);
  };
  if (!due.empty())
    text.line("store i32 {}, ptr {}", number, variable(copy, "exit" + copy.suffix, "i32"));
  for (Point site : due) {
    consume(registered, site);
    SharedBlock& block = copy.shared[site];
    block.registered ? static_cast<void>(block.registered->join(registered))
                     : static_cast<void>(block.registered = registered);
    uint32_t from = std::exchange(handler, handlerAt(copy, anchorOf(site)));
    goOnTo(edge(copy, from, handler, fmt::format("cleanup.{}{}", site, copy.suffix)));
    previous = &block;
    allowForCancels(registered, site);
  }

  // Until the exit arrives, an exception from one of its cleanups still finds these.
  for (Point site : passedOver)
    registered.remove(site);
  std::erase_if(passedOver, [&](Point site) { return target == none || !flagged.contains(site); });
  auto dropFlags = [&] {
    for (Point site : passedOver)
      setFlag(copy, site, false);
  };
  if (fallsOut && due.empty())
    return dropFlags();
  std::string destination = target == none ? edge(copy, handler, none, "return")
                                           : reach(copy, handler, target, registered);
  std::string arrival = passedOver.empty() ? destination : text.newLabel("arrival");
  if (!passedOver.empty())
    text.aside(arrival, [&] {
      dropFlags();
      text.line("br label %{}", destination);
    });
  goOnTo(arrival);
  cursor.registered.reset();
}

void FunctionWriter::writeSharedBlock(Copy& copy, Point site, const SharedBlock& block) {
  Text& text = copy.routine.text;
  std::string label = fmt::format("cleanup.{}{}", site, copy.suffix);
  text.begin(label);
  ifRegistered(copy, site, label + ".done", [&] {
    std::string step = fmt::format(".{}", site);
    walk(copies.emplace_back(Copy::Kind::Normal, copy.routine, bodyOf(site), copy.facts + step,
                             copy.suffix + step, funcletAt(copy, anchorOf(site)), &copy),
         *block.registered, label + ".done");
  });
  const std::string& first = block.onward.begin()->first;
  if (block.onward.size() == 1)
    return text.line("br label %{}", first);
  std::string cases;
  for (const auto& [destination, numbers] : llvm::drop_begin(block.onward))
    for (unsigned number : numbers)
      cases += fmt::format(" i32 {}, label %{}", number, destination);
  text.line("switch i32 {}, label %{} [{} ]",
            text.value("load i32, ptr {}", variable(copy, "exit" + copy.suffix, "i32")), first,
            cases);
}

} // namespace unwindle::reference
