// Guessing a state that covers two. Cells that differ alike in both get one variable, which is how
// the equalities between flags, slots and values are found.

#include "lowering/proof/relation.h"

#include <numeric>

namespace unwindle::proof {

using Reach = Relation::Reach;

namespace {

/// Keeps the order of each. If they disagree, the check of the guess fails.
std::vector<Site> mergeOrders(const std::vector<Site>& first, const std::vector<Site>& second) {
  std::vector<Site> merged = first;
  auto place = merged.end();
  for (Site site : llvm::reverse(second)) {
    if (auto known = llvm::find(merged, site); known != merged.end()) {
      place = known;
      continue;
    }
    // Where neither says, the text does.
    while (place != merged.begin() && !llvm::is_contained(second, place[-1]) &&
           std::pair(place[-1].depth, place[-1].point) > std::pair(site.depth, site.point))
      --place;
    place = merged.insert(place, site);
  }
  return merged;
}

class Generalizer {
public:
  /// One of the two states.
  struct Origin {
    explicit Origin(const State& state) : state(state) {}

    const State& state;
    Substitution values;
    /// For a term of that state, a term of the join that stands for it.
    llvm::SmallDenseMap<Term, Term, 32> images;
  };

  Generalizer(PathContext& pathContext, const State& first, const State& second, Reach reach)
      : origins{Origin(first), Origin(second)}, pathContext(pathContext), terms(pathContext.terms),
        reach(reach) {}

  /// None if they point to different places.
  Term unify(Term first, Term second) {
    if (first == second) {
      if (terms[first].hasVariable)
        remember(first, second, first);
      return first;
    }
    if (Term known = unified.lookup({first, second}); known != Term::None)
      return known;
    Term general = terms[first].hasAddress || terms[first].hasUndef || terms[second].hasAddress ||
                           terms[second].hasUndef
                       ? unifyOperands(first, second)
                       : unifyNumbers(first, second);
    if (general != Term::None)
      remember(first, second, general);
    return general;
  }

  /// The term in the join's variables, as far as they cover it.
  Term imageOf(int origin, Term term, bool ofConstants = false) {
    return terms.rewrite(term, [&](Term part) {
      return terms[part].hasVariable || ofConstants ? origins[origin].images.lookup(part) : part;
    });
  }

  std::vector<Term> commonFacts() {
    std::vector<Term> facts;
    auto consider = [&](Term fact) {
      if (terms[fact].hasVariable && !llvm::is_contained(facts, fact) &&
          fits(fact, Term::True, Term::True))
        facts.push_back(fact);
    };
    for (int origin = 0; origin < (reach.invents ? 2 : 1); ++origin)
      for (Term fact : origins[origin].state.facts)
        consider(imageOf(origin, fact));
    if (!reach.takesFlags || !reach.invents)
      return facts;
    // A counter of a loop was a constant in each round so far.
    for (int origin = 0; origin < 2; ++origin)
      for (Term fact : origins[origin].state.facts)
        consider(imageOf(origin, fact, true));
    for (Term counter : counters) {
      Term zero = terms.constant(terms.widthOf(counter), 0);
      consider(terms.invert(terms.binary(Op::SignedLess, counter, zero)));
    }
    return facts;
  }

  Origin origins[2];

private:
  struct Pair {
    Term first;
    Term second;
    Term general;
  };

  void remember(Term first, Term second, Term general) {
    if (!unified.try_emplace({first, second}, general).second)
      return;
    origins[0].images.try_emplace(first, general);
    origins[1].images.try_emplace(second, general);
    pairs.push_back({first, second, general});
  }

  bool fits(Term general, Term first, Term second) {
    auto fitsIn = [&](const Origin& origin, Term term) {
      return pathContext.solver.provesEqual(smt::Query::RelationIsBroken, origin.state.facts,
                                            substitute(terms, general, origin.values), term);
    };
    return fitsIn(origins[1], second) && fitsIn(origins[0], first);
  }

  Term unifyOperands(Term first, Term second) {
    smt::Node one = terms[first];
    smt::Node other = terms[second];
    if (one.op != other.op || one.value != other.value || one.operands[0] == Term::None)
      return Term::None;
    auto isPaired = [&](int index, int otherIndex) {
      return one.operands[index] == other.operands[otherIndex] ||
             unified.contains({one.operands[index], other.operands[otherIndex]});
    };
    if (one.op >= Op::Add && one.op <= Op::Equal && (isPaired(0, 1) || isPaired(1, 0)))
      std::swap(other.operands[0], other.operands[1]);
    Term operands[3] = {};
    for (int index = 0; index < 3 && one.operands[index] != Term::None; ++index) {
      if (terms.widthOf(one.operands[index]) != terms.widthOf(other.operands[index]))
        return Term::None;
      operands[index] = unify(one.operands[index], other.operands[index]);
      if (operands[index] == Term::None)
        return Term::None;
    }
    return terms.remake(one, operands[0], operands[1], operands[2]);
  }

  /// What the pairs so far already say of this one.
  Term derive(Term first, Term second) {
    unsigned width = terms.widthOf(first);
    if (width == 1)
      if (Term inverse = unified.lookup({terms.invert(first), terms.invert(second)});
          inverse != Term::None)
        return terms.invert(inverse);
    for (Pair pair : pairs)
      if (terms[pair.first].sample == terms[first].sample &&
          terms[pair.second].sample == terms[second].sample &&
          terms.widthOf(pair.general) == width && fits(pair.general, first, second))
        return pair.general;
    for (auto [origin, term] : {std::pair(0, first), std::pair(1, second)})
      if (terms[term].hasVariable && (origin == 0 || reach.invents))
        if (Term image = imageOf(origin, term); fits(image, first, second))
          return image;
    if (!reach.takesFlags || !reach.invents || !terms.valueOf(first) || !terms.valueOf(second))
      return Term::None;
    // Two counters that go up together.
    for (Term counter : counters) {
      Term resized = terms.resize(counter, width);
      Term step = terms.binary(Op::Subtract, first, substitute(terms, resized, origins[0].values));
      if (Term moved = terms.binary(Op::Add, resized, step); fits(moved, first, second))
        return moved;
    }
    return Term::None;
  }

  Term unifyNumbers(Term first, Term second) {
    unsigned width = terms.widthOf(first);
    if (Term derived = derive(first, second); derived != Term::None)
      return derived;
    auto isBool = [&](Term term) { return terms.resize(terms.resize(term, 1), width) == term; };
    if (width > 1 && isBool(first) && isBool(second))
      return terms.resize(unify(terms.resize(first, 1), terms.resize(second, 1)), width);
    if (Term general = unifyOperands(first, second); general != Term::None)
      return general;
    Term variable = terms.variable(width);
    origins[0].values[variable] = first;
    origins[1].values[variable] = second;
    if (width > 1 && terms.valueOf(first) && terms.valueOf(second))
      counters.push_back(variable);
    return variable;
  }

  PathContext& pathContext;
  Terms& terms;
  Reach reach;
  llvm::SmallDenseMap<std::pair<Term, Term>, Term, 32> unified;
  std::vector<Pair> pairs;
  std::vector<Term> counters;
};

bool steers(const Terms& terms, const Column& column) {
  return (column.key.isFlag() ||
          (column.part == Column::Part::Right && column.key.kind() == Kind::Register)) &&
         column.first.bits != column.second.bits && column.first.poison == Term::False &&
         column.second.poison == Term::False && terms.valueOf(column.first.bits) &&
         terms.valueOf(column.second.bits);
}

/// Whether the two states cut memory into the same pieces.
bool haveOneLayout(const Terms& terms, const Columns& columns) {
  uint64_t end = 0;
  Column::Part part = Column::Part::Left;
  for (const Column& column : columns) {
    unsigned first = terms.widthOf(column.first.bits);
    unsigned second = terms.widthOf(column.second.bits);
    if (first != 0 && second != 0 && first != second)
      return false;
    if (column.key.kind() != Kind::Memory)
      continue;
    if (std::exchange(part, column.part) == column.part && column.key.bits < end)
      return false;
    end = column.key.bits + (std::max(first, second) / 8);
  }
  return true;
}

} // namespace

std::optional<State> Relation::join(const State& first, const State& second, Reach reach,
                                    uint64_t key) {
  Columns columns = columnsOf(first, second);
  auto isOpen = [](const Column& column) {
    return column.first.poison == Term::True || column.second.poison == Term::True;
  };
  for (const Column& column : columns)
    if ((!reach.takesFlags && steers(terms, column)) ||
        (isOpen(column) && column.first != column.second && !mayBeLeftOpen(column)) ||
        (!isOpen(column) && column.first.bits != column.second.bits &&
         (terms[column.first.bits].op == Op::Address ||
          terms[column.second.bits].op == Op::Address)))
      return std::nullopt;
  if (!haveOneLayout(terms, columns))
    return std::nullopt;

  // Simple terms go first, so that the others can be put in terms of them.
  Generalizer generalizer(pathContext, first, second, reach);
  std::vector<Value> values(columns.size());
  auto isLeaf = [&](Term term) { return terms[term].operands[0] == Term::None; };
  llvm::SmallVector<uint32_t, 64> order(columns.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, [&](uint32_t one, uint32_t other) {
    auto rank = [&](const Column& column) {
      bool isSimple = isLeaf(column.first.bits) && isLeaf(column.second.bits);
      return std::pair(isOpen(column),
                       isSimple ? Term::None : std::max(column.first.bits, column.second.bits));
    };
    return std::pair(rank(columns[one]), one) < std::pair(rank(columns[other]), other);
  });
  for (uint32_t index : order) {
    const Column& column = columns[index];
    int known = column.first.poison == Term::True && column.second.bits != Term::None ? 1 : 0;
    values[index] = {isOpen(column) ? generalizer.imageOf(
                                          known, (known == 0 ? column.first : column.second).bits)
                                    : generalizer.unify(column.first.bits, column.second.bits),
                     generalizer.unify(column.first.poison, column.second.poison)};
    if (values[index].bits == Term::None || values[index].poison == Term::None)
      return std::nullopt;
  }

  // Unifying may have found the values of the first state's variables that `covers` did not.
  Substitution renaming;
  for (auto [variable, value] : generalizer.origins[0].values)
    if (terms[value].op == Op::Variable)
      renaming[value] = generalizer.origins[1].values.lookup(variable);
  if (renaming.size() == generalizer.origins[0].values.size() &&
      isInstance(first, renaming, second))
    return first;

  State joined{
      {first.left, {}, mergeOrders(first.left.registrations, second.left.registrations)},
      {first.right, {}, mergeOrders(first.right.registrations, second.right.registrations)}};
  Cells* parts[] = {&joined.left.cells, &joined.right.cells, &joined.pairs};
  for (auto [column, value] : llvm::zip(columns, values))
    parts[indexOf(column.part)]->all.push_back({column.key, value});
  joined.facts = generalizer.commonFacts();

  HistoryStep historySteps[2];
  for (auto [origin, historyStep] : llvm::zip(generalizer.origins, historySteps)) {
    if (!isInstance(joined, origin.values, origin.state))
      return std::nullopt;
    historyStep = origin.state.historyStep;
    for (auto [variable, value] : origin.values)
      historyStep = pathContext.history.add(historyStep,
                                            {History::Step::Kind::Equal, variable, indexOf(value)});
  }
  joined.historyStep = pathContext.history.add(
      historySteps[0],
      {.kind = History::Step::Kind::Join, .number = indexOf(historySteps[1]), .key = key});
  return joined;
}

} // namespace unwindle::proof
