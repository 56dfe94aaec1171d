#include "lowering/proof/event_refinement.h"
#include "lowering/proof/environment.h"

namespace unwindle::proof {

using smt::Query;

namespace {

/// The bits that undef sets freely, each apart from all others.
uint64_t freeBitsOf(const Terms& terms, Term term) {
  const smt::Node& node = terms[term];
  if (!node.hasUndef)
    return 0;
  auto [first, second, third] = node.operands;
  std::optional<uint64_t> number = second == Term::None ? std::nullopt : terms.valueOf(second);
  uint64_t all = smt::maskOf(node.width);
  switch (node.op) {
  case Op::Undef: return all;
  case Op::ZeroExtend: return freeBitsOf(terms, first);
  case Op::Extract: return (freeBitsOf(terms, first) >> node.value) & all;
  case Op::Concat:
    return (freeBitsOf(terms, first) << terms.widthOf(second)) | freeBitsOf(terms, second);
  case Op::And: return number ? freeBitsOf(terms, first) & *number : 0;
  case Op::Or: return number ? freeBitsOf(terms, first) & ~*number : 0;
  case Op::Add:
  case Op::Subtract:
  case Op::Xor:
    return freeBitsOf(terms, first) == all || freeBitsOf(terms, second) == all ? all : 0;
  default: return 0;
  }
}

bool writes(const Access& access) { return access.kind == Access::Kind::Write; }

/// Whether the order of the accesses could matter, if two of their blocks were one.
bool dependsOnAliasing(const std::vector<Access>& accesses) {
  return accesses.size() > 1 && llvm::any_of(accesses, writes) &&
         llvm::any_of(accesses, [](const Access& access) {
           return spaceOf(access.block) == Space::Environment;
         });
}

} // namespace

bool EventRefinement::excludes(Query query, Term condition) {
  if (pathContext.solver.excludes(query, pathContext.state->facts, condition))
    return true;
  pathContext.note({History::Step::Kind::Fact, condition});
  return false;
}

// [intro.object]: two objects whose storage lasts are not at one address.
bool EventRefinement::isTaken(Block left, Place right) {
  if (!pathContext.interface.program.showsMemory || !source.standsApart(left) ||
      spaceOf(right.block) == Space::Dangling)
    return false;
  if (pathContext.interface.isNamed(right.block))
    return true;
  Term address = terms.address(right.address());
  return llvm::any_of(pathContext.state->pairs.between({Kind::Binding, 0}, {Kind::Occupant, 0}),
                      [&](const Cell& cell) {
                        Block other{cell.key.owner()};
                        return other != left && cell.value.bits == address &&
                               source.standsApart(other) && !pathContext.decide(cell.value.poison);
                      });
}

// The first sight of a left block fixes where it is on the right, and every later one must agree.
bool EventRefinement::isSameObject(Place left, Place right) {
  shown.insert(left.block);
  Place base = right + -left.offset;
  if (pathContext.interface.isNamed(left.block))
    return base.block == left.block && base.offset == 0;
  Key key(Kind::Binding, left.block);
  Value now{terms.address(base.address())};
  const Value* known = pathContext.state->pairs.find(key);
  if (known && known->bits != now.bits && !pathContext.decide(known->poison))
    return false;
  if ((!known || known->bits != now.bits || known->poison != Term::False) &&
      isTaken(left.block, base))
    return false;
  pathContext.state->pairs.set(key, now);
  return true;
}

bool EventRefinement::matches(const Word& left, const Word& right) {
  auto [expected, isFree] = left.value;
  auto [observed, isPoison] = right.value;
  // In IR, undef and a pointer that dangles may become anything but poison.
  if (left.kind == Word::Kind::Anything)
    return left.type != core::Type::Ptr || !source.hasUndef() || isFree == Term::True ||
           isPoison != Term::True;
  if (isFree == Term::True || (terms[expected].hasUndef && !source.hasUndef()))
    return true;
  if (left.kind != right.kind || terms.widthOf(expected) != terms.widthOf(observed))
    return false;
  if (left.kind == Word::Kind::Address)
    return isSameObject(Place::of(terms[expected].value), Place::of(terms[observed].value));
  // The left side may give its undef any value. A proof tries 0, and a refutation would need them
  // all.
  Term matters = terms.invert(
      terms.replaceUndef(isFree, [&](unsigned width) { return terms.constant(width, 0); }));
  if (terms[isFree].hasUndef && pathContext.isConcrete())
    return true;
  if (!excludes(Query::ValueIsUndefined, terms.both(matters, terms.withAnyForUndef(isPoison))))
    return false;
  if (terms[expected].hasUndef)
    return matchesUndef(expected, observed, matters);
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

bool EventRefinement::matchesUndef(Term expected, Term observed, Term matters) {
  if (expected == observed)
    return true;
  if (terms[expected].hasAddress || terms[observed].hasAddress)
    machine::unsupported("an address among the numbers that an event shows");
  observed = terms.withAnyForUndef(observed);
  // A refutation needs a value that no choice for undef gives.
  if (pathContext.isConcrete())
    return !pathContext.solver.excludes(Query::ValuesDiffer, {},
                                        terms.equal(terms.withAnyForUndef(expected), observed));
  Term fixed = terms.constant(terms.widthOf(expected), ~freeBitsOf(terms, expected));
  Term zeroed =
      terms.replaceUndef(expected, [&](unsigned width) { return terms.constant(width, 0); });
  return excludes(Query::ValuesDiffer,
                  terms.both(matters, terms.invert(terms.equal(terms.both(zeroed, fixed),
                                                               terms.both(observed, fixed)))));
}

// Whoever is given a block may use all of it, and free it in the way that it was allocated.
bool EventRefinement::hasSameStorage(Block block, Place twin) {
  if (spaceOf(block) != Space::Stack && spaceOf(block) != Space::Heap)
    return true;
  Runner::Storage due = source.storageOf(block);
  Runner::Storage made = target.storageOf(twin.block);
  return (due.family == core::HeapFamily::None || due.family == made.family) &&
         excludes(Query::ValuesDiffer,
                  terms.binary(Op::UnsignedLess, made.size,
                               terms.binary(Op::Add, due.size, terms.constant(64, twin.offset))));
}

bool EventRefinement::hasSameContents(Block block, Place twin) {
  if (std::optional<std::string> name =
          pathContext.interface.isNamed(block) ? std::nullopt : source.foreignNameOf(block))
    return name == target.foreignNameOf(twin.block) && twin.offset == 0;
  if (spaceOf(block) == Space::Function)
    return true;
  std::optional<std::vector<Cell>> pieces = source.contentsOf(block);
  if (!pieces)
    return true;
  if (spaceOf(twin.block) == Space::Function || !target.contentsOf(twin.block))
    return pieces->empty();
  return hasSameStorage(block, twin) && llvm::all_of(*pieces, [&](const Cell& piece) {
           return isSameValue(piece.value, target.contentsAt(twin + piece.key.index(),
                                                             terms.widthOf(piece.value.bits) / 8));
         });
}

bool EventRefinement::isSameValue(Value left, Value right, core::Type type) {
  auto wordOf = [&](Value value) {
    bool isAddress = terms[value.bits].op == Op::Address && !pathContext.decide(value.poison);
    if (isAddress && spaceOf(Place::of(terms[value.bits].value).block) == Space::Dangling)
      return Word{};
    return Word{isAddress ? Word::Kind::Address : Word::Kind::Number, value, type};
  };
  return (left == right && !terms[right.bits].hasAddress) || matches(wordOf(left), wordOf(right));
}

bool EventRefinement::hasSameWatches() {
  bool hidesAutomatic = source.isEndingTemporary();
  return llvm::all_of(watchesOf(pathContext), [&](const Watch& each) {
    unsigned size = core::sizeOf(each.type);
    return (hidesAutomatic && spaceOf(each.left.block) == Space::Stack) ||
           isSameValue(source.contentsAt(each.left, size), target.contentsAt(each.right, size),
                       each.type);
  });
}

// [expr.delete] leaves it to the implementation whether a size is passed.
bool EventRefinement::hasSameDeallocations(const Halt& left, const Halt& right) {
  return left.deallocations.size() == right.deallocations.size() &&
         llvm::all_of(left.deallocations, [&](const Deallocation& due) {
           auto made = std::ranges::find(right.deallocations, due.block, &Deallocation::block);
           return made != right.deallocations.end() && made->family == due.family &&
                  (made->alignment == 0 || made->alignment == due.alignment) &&
                  excludes(Query::ValuesDiffer,
                           terms.invert(terms.either(
                               terms.either(terms.equal(due.size, 0), terms.equal(made->size, 0)),
                               terms.equal(due.size, made->size))));
         });
}

// A pointer in shared memory shares what it points to, so the list grows as it is compared.
bool EventRefinement::hasSameMemory(const Halt& halt) {
  State& state = *pathContext.state;
  bool isCall = halt.event == core::EventKind::Call;
  bool isLast = halt.event == core::EventKind::Return || halt.event == core::EventKind::Escape ||
                (halt.isEnd() && halt.id == indexOf(core::Ending::Terminate));
  if (halt.kind != Halt::Kind::Event || !state.left.isInEntry() || (!isCall && !isLast) ||
      (isCall && !pathContext.interface.isOfIr() && source.pendingStub()->isOfHeap()))
    return true;
  if (!hasSameWatches())
    return false;
  auto useOf = [](const SideState& side, Block block) {
    auto found = std::ranges::find(side.heap, block, &Allocation::block);
    return found == side.heap.end() || found->origin != indexOf(core::Origin::Environment)
               ? std::nullopt
               : std::optional(found->use);
  };
  // What one side has freed, the other must have.
  for (const SideState* side : {&state.left, &state.right})
    for (const Allocation& each : side->heap)
      if (useOf(*side, each.block) == Allocation::Use::Shown &&
          (!useOf(state.left, each.block) || !useOf(state.right, each.block)))
        return false;
  auto isHandedOver = [&](Block block) {
    auto found = std::ranges::find(state.left.heap, block, &Allocation::block);
    return isLast && !halt.isEnd() && pathContext.interface.program.showsMemory &&
           shown.contains(block) && found != state.left.heap.end() &&
           familyOf(static_cast<core::Origin>(found->origin)) != core::HeapFamily::None;
  };
  llvm::SmallDenseSet<Block> compared;
  for (size_t before = 1; std::exchange(before, compared.size()) != compared.size();)
    for (auto [block, twin] : sharedBlocks(pathContext, isHandedOver)) {
      std::optional<Allocation::Use> use = useOf(state.left, block);
      bool isHidden =
          use == Allocation::Use::Private || (use == Allocation::Use::Returned && isCall);
      if (compared.insert(block).second && !isHidden && !hasSameContents(block, twin))
        return false;
    }
  return true;
}

// Pointers from outside are taken to be apart, or equal. That covers the rest if both sides go
// through them in one order.
std::string EventRefinement::doubtAbout(const Halt& left, const Halt& right) {
  if (!left.doubt.empty() || !right.doubt.empty())
    return left.doubt.empty() ? right.doubt : left.doubt;
  for (auto [broken, name] : right.promises)
    if (!pathContext.solver.excludes(smt::Query::ValueIsUndefined, pathContext.state->facts,
                                     broken))
      return std::string("the IR promises ") + name + " of a value, and that is not proved";
  auto isTwin = [&](const Access& one, const Access& other) {
    const Value* bound = pathContext.state->pairs.find({Kind::Binding, one.block});
    return other.block == (bound ? Place::of(terms[bound->bits].value).block : one.block);
  };
  for (const Access& access : right.accesses)
    if (writes(access) && spaceOf(access.block) == Space::Environment &&
        llvm::none_of(left.accesses,
                      [&](const Access& own) { return writes(own) && own.block == access.block; }))
      return "the right side writes through a pointer from outside that the left side only reads";
  for (const Access& access : right.accesses)
    if (spaceOf(access.block) == Space::Environment &&
        !pathContext.state->right.cells.find({Kind::Size, access.block, 2}) &&
        !llvm::is_contained(llvm::map_range(left.accesses, std::mem_fn(&Access::block)),
                            access.block))
      return "only the right side reads through a pointer from outside, which a call may have "
             "freed";
  for (const Access& access : left.accesses)
    if (access.kind == Access::Kind::Copy && llvm::any_of(right.accesses, [&](const Access& other) {
          return isTwin(access, other) && other.kind == Access::Kind::Read;
        }))
      return "the right side loads as numbers what the left side copies, and that may be a pointer "
             "or poison";
  if (!dependsOnAliasing(left.accesses) && !dependsOnAliasing(right.accesses))
    return "";
  bool isInOneOrder = std::ranges::equal(
      left.accesses, right.accesses, [&](const Access& one, const Access& other) {
        return isTwin(one, other) && one.kind == other.kind &&
               std::ranges::count(left.accesses, one.block, &Access::block) == 1;
      });
  return isInOneOrder ? ""
                      : "pointers from outside may overlap, and the two sides do not go through "
                        "them once each in one order";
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

bool EventRefinement::holds(const Halt& left, const Halt& right) {
  shown.clear();
  differsInMemory = false;
  if (left.kind != right.kind || left.kind == Halt::Kind::Fault || left.event != right.event ||
      left.id != right.id || left.words.size() != right.words.size() ||
      left.memory.size() != right.memory.size() ||
      (pathContext.interface.program.allocator &&
       left.failedAllocations != right.failedAllocations) ||
      (source.hasUndef() && right.stackAllocations > left.stackAllocations))
    return false;
  for (auto [expected, observed] : llvm::zip(left.words, right.words))
    if (!matches(expected, observed))
      return false;
  differsInMemory = !llvm::all_of(llvm::zip(left.memory, right.memory),
                                  [&](const auto& words) {
                                    return matches(std::get<0>(words), std::get<1>(words));
                                  }) ||
                    !hasSameDeallocations(left, right) || !hasSameMemory(left);
  if (differsInMemory)
    return false;
  if (left.kind != Halt::Kind::Event || left.event != core::EventKind::Call)
    return true;
  judge::Lifetime lifetime = lifetimes[core::CalleeId{left.id}];
  return lifetime == judge::Lifetime::Untracked || left.words[0].kind != Word::Kind::Address ||
         tracks(lifetime, Place::of(terms[left.words[0].value.bits].value), right.words[0].value);
}

} // namespace unwindle::proof
