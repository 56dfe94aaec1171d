// Registering cleanups, and the normal ways out of scopes. Each cleanup has one block for all of
// them, which ends in a switch on the number of the exit that is under way.

#include "lowering/reference/function_writer.h"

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
    copy.routine.out.CreateStore(copy.routine.out.getInt1(value),
                                 variable(copy, fmt::format("flag.{}", site), core::Type::Bool));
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
  Emitter& out = copy.routine.out;
  if (flagged.contains(site)) {
    out.jumpUnless(load(copy, fmt::format("flag.{}", site), core::Type::Bool), done, "registered");
    setFlag(copy, site, false);
  }
  body();
  out.begin(done);
}

void FunctionWriter::leave(Cursor& cursor, Point target, Point spared) {
  Copy& copy = cursor.copy;
  Emitter& out = cursor.out();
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
    previous ? previous->onward[label].push_back(number) : out.jump(label);
  };
  if (!due.empty())
    out.CreateStore(out.getInt32(number), variable(copy, "exit" + copy.suffix, core::Type::I32));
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
  std::string arrival = passedOver.empty() ? destination : out.newLabel("arrival");
  if (!passedOver.empty())
    out.aside(arrival, [&] {
      dropFlags();
      out.jump(destination);
    });
  goOnTo(arrival);
  cursor.registered.reset();
}

void FunctionWriter::writeSharedBlock(Copy& copy, Point site, const SharedBlock& block) {
  Emitter& out = copy.routine.out;
  std::string label = fmt::format("cleanup.{}{}", site, copy.suffix);
  out.begin(label);
  ifRegistered(copy, site, label + ".done", [&] {
    std::string step = fmt::format(".{}", site);
    walk(copies.emplace_back(Copy::Kind::Normal, copy.routine, bodyOf(site), copy.facts + step,
                             copy.suffix + step, funcletAt(copy, anchorOf(site)), &copy),
         *block.registered, label + ".done");
  });
  const std::string& first = block.onward.begin()->first;
  if (block.onward.size() == 1)
    return out.jump(first);
  llvm::SwitchInst* choice =
      out.CreateSwitch(load(copy, "exit" + copy.suffix, core::Type::I32), out.block(first));
  for (const auto& [destination, numbers] : llvm::drop_begin(block.onward))
    for (unsigned number : numbers)
      choice->addCase(out.getInt32(number), out.block(destination));
}

} // namespace unwindle::reference
