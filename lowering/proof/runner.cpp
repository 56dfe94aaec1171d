// The step loop, and frames.

#include "lowering/proof/runner.h"

#include <fmt/format.h>

namespace unwindle::proof {

using machine::undefined;

namespace {

constexpr uint32_t stepLimit = 1'000'000;
constexpr size_t cellLimit = 20'000;

} // namespace

Halt Runner::run() {
  attach();
  halt.reset();
  branchCounts.clear();
  freezes = allocations = failedAllocations = 0;
  deallocations.clear();
  accesses.clear();
  doubtOfRun.clear();
  promisesOfRun.clear();
  if (which == Side::Right)
    pathContext.failedAllocation.reset();
  try {
    for (uint32_t steps = 0; !halt; ++steps) {
      if (steps == stepLimit)
        machine::overLimit(fmt::format("more than {} steps with no event", stepLimit));
      if (side->cells.all.size() > cellLimit)
        machine::overLimit(fmt::format("more than {} values in memory at once", cellLimit));
      if (!side->output.empty()) {
        emit(core::EventKind::Output, side->output.back());
        side->output.pop_back();
      } else if (side->frames.empty() || frame().role == Frame::Role::Exit) {
        stepLifecycle();
      } else if (frame().role == Frame::Role::Body) {
        step();
      } else if (frame().role == Frame::Role::Stub) {
        showStub();
      } else {
        finishStub();
      }
    }
  } catch (machine::Fault& fault) {
    return {.kind = Halt::Kind::Fault,
            .fault = std::move(fault),
            .failedAllocations = failedAllocations};
  }
  halt->failedAllocations = failedAllocations;
  halt->deallocations = std::move(deallocations);
  halt->accesses = std::move(accesses);
  halt->doubt = std::move(doubtOfRun);
  halt->promises = std::move(promisesOfRun);
  return std::move(*halt);
}

void Runner::forgetDead() {
  attach();
  forgetDeadRegisters();
  collectGarbage();
  // The right side comes second, so both have dropped what is dead.
  if (which == Side::Right)
    collectSharedGarbage();
}

llvm::SmallVector<uint32_t, 10> Runner::progress() {
  attach();
  llvm::SmallVector<uint32_t, 10> steps{indexOf(side->phase)};
  describeProgress(steps);
  return steps;
}

Term Runner::defined(Value value, std::string_view use) {
  if (pathContext.decide(value.poison))
    undefined(fmt::format("{} {}", use, hasUndef() ? "poison" : "an indeterminate value"));
  if (!terms[value.bits].hasUndef)
    return value.bits;
  if (!hasUndef())
    machine::unsupported("a read of a value that the environment cannot make up");
  Term zeroed =
      terms.replaceUndef(value.bits, [&](unsigned width) { return terms.constant(width, 0); });
  Term any = terms.withAnyForUndef(value.bits);
  if (!pathContext.solver.provesEqual(smt::Query::ValueIsUndefined, pathContext.state->facts,
                                      zeroed, any))
    undefined(fmt::format("{} undef", use));
  return zeroed;
}

void Runner::haltAtBound(std::string reason) {
  halt = {.kind = Halt::Kind::Bound, .fault = {machine::Status::OverLimit, std::move(reason)}};
}

bool Runner::mayBranchOn(Term condition) {
  if (!terms[condition].hasVariable ||
      ++branchCounts[(uint64_t{frame().function} << 32) + frame().point] <= bounds.rounds)
    return true;
  if (bounds.pairsSpins)
    halt = {Halt::Kind::Spin};
  else
    haltAtBound(fmt::format("a loop with no event goes round at most {} times", bounds.rounds));
  return false;
}

void Runner::pushFrame(uint32_t function, uint32_t point, Caller caller) {
  if (side->frames.size() + 1 == depthLimit)
    machine::overLimit(fmt::format("calls nested more than {} deep", depthLimit - 1));
  auto isSame = [&](const Frame& outer) {
    return outer.function == function && outer.role == Frame::Role::Body;
  };
  if (point != none && llvm::count_if(side->frames, isSame) >= bounds.recursion)
    haltAtBound(fmt::format("a function is active at most {} times at once", bounds.recursion));
  side->frames.push_back({function, point, caller, static_cast<uint32_t>(side->frames.size())});
}

void Runner::call(Block function, Values arguments, Caller caller) {
  const core::Stub* stub = interface.stubAt(function);
  if (!stub)
    return enterBody(function, arguments, caller);
  if (arguments.size() !=
      interface.program.functions[core::FunctionId{numberOf(function)}].parameterCount)
    undefined("a call through a pointer of another function type");
  pushFrame(numberOf(function), none, caller);
  frame().role = Frame::Role::Stub;
  for (auto [index, argument] : llvm::enumerate(arguments))
    side->cells.set({Kind::Register, depth(), index}, argument);
}

Block Runner::functionAt(Value pointer) {
  Place place = placeOf(pointer);
  if (spaceOf(place.block) != Space::Function || place.offset != 0)
    undefined("a call through a pointer that is not to a function");
  return place.block;
}

Caller Runner::popFrame(llvm::MutableArrayRef<Value> carried) {
  uint32_t top = depth();
  auto isOwn = [&](Block block) { return spaceOf(block) == Space::Stack && depthOf(block) == top; };
  // Microsoft's runtime keeps the thrower's stack for as long as the exception lives.
  for (const Exception& exception : side->exceptions)
    if (isOwn(exception.object))
      moveToHeap(exception.object);
  for (size_t index = side->heap.size(); index-- != 0;)
    if (side->heap[index].depth == top)
      retire(side->heap[index].block);

  Frame popped = frame();
  side->frames.pop_back();
  side->cells.eraseAll(Kind::Register, top);
  Block first = stackBlock(top, 0);
  Block next = stackBlock(top + 1, 0);
  side->cells.erase({Kind::Memory, first}, {Kind::Memory, next});
  if (popped.role == Frame::Role::Body) {
    side->cells.eraseAll(Kind::Registered, top);
    side->cells.erase({Kind::Started, first}, {Kind::Started, next});
    std::erase_if(side->registrations, [&](Site site) { return site.depth == top; });
    std::erase_if(side->strands, [&](const Strand& strand) { return strand.depth == top; });
    if (which == Side::Left)
      for (Kind kind : pairKinds)
        pathContext.state->pairs.erase({kind, first}, {kind, next});
    repoint([&](Block block) { return isOwn(block) ? blockIn(Space::Dangling, 0) : block; },
            carried);
  }
  if (const Allocation* owned = allocationOf(popped.frees))
    deallocate(pointerTo({popped.frees}),
               owned->origin == indexOf(core::Origin::Environment)
                   ? core::Origin::New
                   : static_cast<core::Origin>(owned->origin),
               Term::None, owned->alignment);
  return popped.caller;
}

void Runner::leave(Values result) {
  llvm::SmallVector<Value, 2> carried(result);
  switch (popFrame(carried)) {
  case Caller::Code: return resume(carried);
  case Caller::Search: return searchReturned(carried);
  case Caller::Discard: return unwind(side->searches.back().found);
  case Caller::Entry: return entryReturned(carried.empty() ? Value{} : carried[0]);
  case Caller::Terminate: return end(core::Ending::Abort);
  case Caller::Unwinder:
  case Caller::Lifecycle: break;
  }
}

} // namespace unwindle::proof
