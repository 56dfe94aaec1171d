#include "lowering/proof/event_refinement.h"

namespace unwindle::proof {

using smt::Query;

bool EventRefinement::excludes(Query query, Term condition) {
  if (pathContext.solver.excludes(query, pathContext.state->facts, condition))
    return true;
  pathContext.note({History::Step::Kind::Fact, condition});
  return false;
}

// The first sight of a left block fixes where it is on the right, and every later one must agree.
bool EventRefinement::isSameObject(Place left, Place right) {
  Place base = right + -left.offset;
  if (pathContext.interface.isNamed(left.block))
    return base.block == left.block && base.offset == 0;
  Key key(Kind::Binding, left.block);
  Value now{terms.address(base.address())};
  const Value* known = pathContext.state->pairs.find(key);
  if (known && known->bits != now.bits && !pathContext.decide(known->poison))
    return false;
  pathContext.state->pairs.set(key, now);
  return true;
}

bool EventRefinement::matches(const Word& left, const Word& right) {
  auto [expected, isFree] = left.value;
  auto [observed, isPoison] = right.value;
  if (left.kind == Word::Kind::Anything || isFree == Term::True || terms[expected].hasUndef)
    return true;
  if (left.kind != right.kind || terms.widthOf(expected) != terms.widthOf(observed))
    return false;
  if (left.kind == Word::Kind::Address)
    return isSameObject(Place::of(terms[expected].value), Place::of(terms[observed].value));
  Term matters = terms.invert(isFree);
  if (!excludes(Query::ValueIsUndefined, terms.both(matters, terms.withAnyForUndef(isPoison))))
    return false;
  if (expected == observed)
    return pathContext.solver.provesEqual(Query::ValuesDiffer, {}, expected, observed);
  if (terms[expected].hasAddress)
    machine::unsupported("an address among the numbers that an event shows");
  if (terms[observed].hasAddress)
    return false;
  observed = terms.withAnyForUndef(observed);
  if (left.kind == Word::Kind::Between)
    return observed == left.least ||
           excludes(Query::CountIsOutOfRange,
                    terms.either(terms.binary(Op::UnsignedLess, observed, left.least),
                                 terms.binary(Op::UnsignedLess, expected, observed)));
  if (core::isFloating(left.type))
    matters = terms.both(
        matters, terms.invert(terms.floating(smt::FloatOp::Unordered, 1, expected, expected)));
  return excludes(Query::ValuesDiffer,
                  terms.both(matters, terms.invert(terms.equal(expected, observed))));
}

// Two objects that the environment has built, and not yet destroyed, cannot be at one address.
bool EventRefinement::tracks(judge::Lifetime lifetime, Place left, Value right) {
  Cells& pairs = pathContext.state->pairs;
  for (size_t index = pairs.all.size(); index-- != 0;) {
    Cell cell = pairs.all[index];
    if (cell.key.kind() != Kind::Occupant || cell.value.bits != right.bits)
      continue;
    if (lifetime == judge::Lifetime::Starts && cell.key.owner() != indexOf(left.block) &&
        !pathContext.decide(cell.value.poison))
      return false;
    pairs.erase(cell.key);
  }
  if (lifetime == judge::Lifetime::Starts)
    pairs.set({Kind::Occupant, left.block, static_cast<uint32_t>(left.offset)}, right);
  return true;
}

bool EventRefinement::holds(const Halt& left, const Halt& right, bool comparesStacks) {
  if (left.kind != right.kind || left.kind == Halt::Kind::Fault || left.event != right.event ||
      left.id != right.id || left.words.size() != right.words.size() ||
      (comparesStacks && right.stackAllocations > left.stackAllocations))
    return false;
  for (auto [expected, observed] : llvm::zip(left.words, right.words))
    if (!matches(expected, observed))
      return false;
  if (left.kind != Halt::Kind::Event || left.event != core::EventKind::Call)
    return true;
  judge::Lifetime lifetime = lifetimes[core::CalleeId{left.id}];
  return lifetime == judge::Lifetime::Untracked || left.words[0].kind != Word::Kind::Address ||
         tracks(lifetime, Place::of(terms[left.words[0].value.bits].value), right.words[0].value);
}

} // namespace unwindle::proof
