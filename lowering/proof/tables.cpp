// Pointers into small constant tables. Their index stays a term, and a load selects among the
// entries. Taking such an index value by value would multiply the states for as long as it lives.

#include "lowering/proof/runner.h"

namespace unwindle::proof {

namespace {

constexpr uint64_t tableLimit = 256;

} // namespace

std::optional<Runner::TablePointer> Runner::tablePointerOf(Term bits) {
  smt::Node node = terms[bits];
  if (node.op == Op::Address) {
    Place place = Place::of(node.value);
    if (spaceOf(place.block) != Space::Global)
      return std::nullopt;
    GlobalInfo global = describeGlobal(place.block);
    if (!global.isReadOnly || global.size > tableLimit)
      return std::nullopt;
    return TablePointer{place.block, terms.constant(64, place.offset)};
  }
  if (node.op != Op::Add || !node.hasAddress || node.hasUndef)
    return std::nullopt;
  Term base = node.operands[0];
  Term index = node.operands[1];
  if (terms[index].hasAddress)
    std::swap(base, index);
  std::optional<TablePointer> pointer =
      terms[index].hasAddress ? std::nullopt : tablePointerOf(base);
  if (pointer)
    pointer->offset = terms.binary(Op::Add, pointer->offset, index);
  return pointer;
}

Term Runner::withSettledIndex(Term bits) {
  std::optional<TablePointer> pointer = tablePointerOf(bits);
  if (!pointer)
    return bits;
  return pointerTo({pointer->table,
                    static_cast<int64_t>(pathContext.settle(pointer->offset, "an index"))})
      .bits;
}

std::optional<Value> Runner::lookUp(Value address, unsigned size) {
  if (terms[address.bits].op == Op::Address || address.poison != Term::False)
    return std::nullopt;
  std::optional<TablePointer> pointer = tablePointerOf(address.bits);
  if (!pointer)
    return std::nullopt;
  auto end = static_cast<int64_t>(describeGlobal(pointer->table).size);
  if (end < size || end % size != 0)
    return std::nullopt;
  Term entries = Term::None;
  for (int64_t offset = end - size; offset >= 0; offset -= size) {
    auto [bits, poison] = read({pointer->table, offset}, size);
    if (terms[bits].hasAddress || terms[bits].hasUndef || poison != Term::False)
      return std::nullopt;
    entries = entries == Term::None
                  ? bits
                  : terms.select(terms.equal(pointer->offset, offset), bits, entries);
  }
  if (pathContext.decide(
          terms.binary(Op::UnsignedLess, terms.constant(64, end - size), pointer->offset)))
    machine::undefined("access outside an object");
  Term within = terms.binary(Op::UnsignedRemainder, pointer->offset, terms.constant(64, size));
  return pathContext.decide(terms.equal(within, 0)) ? std::optional(Value{entries}) : std::nullopt;
}

} // namespace unwindle::proof
