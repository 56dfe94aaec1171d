#include "lowering/proof/relation.h"

namespace unwindle::proof {

using smt::Query;

namespace {

template <class Item>
bool isSubsequence(const std::vector<Item>& part, const std::vector<Item>& whole) {
  auto next = part.begin();
  for (const Item& item : whole)
    if (next != part.end() && *next == item)
      ++next;
  return next == part.end();
}

} // namespace

Term substitute(Terms& terms, Term term, const Substitution& substitution) {
  if (!terms[term].hasVariable || substitution.empty())
    return term;
  return terms.rewrite(term, [&](Term part) {
    if (terms[part].op == Op::Variable)
      return substitution.lookup(part);
    return terms[part].hasVariable ? Term::None : part;
  });
}

Columns columnsOf(const State& first, const State& second) {
  Columns columns;
  auto add = [&](Column::Part part, const Cells& firsts, const Cells& seconds) {
    auto one = firsts.all.begin();
    auto other = seconds.all.begin();
    while (one != firsts.all.end() || other != seconds.all.end()) {
      bool inFirst =
          other == seconds.all.end() || (one != firsts.all.end() && one->key <= other->key);
      bool inSecond =
          one == firsts.all.end() || (other != seconds.all.end() && other->key <= one->key);
      Key key = inFirst ? one->key : other->key;
      Value missing = key.isFlag() ? Value{Term::False} : Value{Term::None, Term::True};
      columns.push_back(
          {part, key, inFirst ? one++->value : missing, inSecond ? other++->value : missing});
    }
  };
  add(Column::Part::Left, first.left.cells, second.left.cells);
  add(Column::Part::Right, first.right.cells, second.right.cells);
  add(Column::Part::Pairs, first.pairs, second.pairs);
  return columns;
}

bool Relation::isInstance(const State& general, const Substitution& values, const State& specific) {
  if (!isSubsequence(specific.left.registrations, general.left.registrations) ||
      !isSubsequence(specific.right.registrations, general.right.registrations))
    return false;
  // The cheap reasons to say no come first.
  struct Claim {
    Term general;
    Term specific;
    Term unless;
  };
  llvm::SmallVector<Claim, 16> claims;
  auto claim = [&](Term pattern, Term term, Term unless) {
    Term instance = substitute(terms, pattern, values);
    if (terms[pattern].hasVariable || instance != term)
      claims.push_back({instance, term, unless});
    return instance == term || terms[instance].hasVariable || terms[term].hasVariable;
  };
  for (const Column& column : columnsOf(general, specific)) {
    bool isMissing = column.second.bits == Term::None;
    if (column.first.bits == Term::None || (isMissing && !mayBeLeftOpen(column)) ||
        !claim(column.first.poison, column.second.poison, Term::False))
      return false;
    if (!isMissing && terms.widthOf(column.first.bits) != terms.widthOf(column.second.bits))
      return false;
    if (column.second.poison != Term::True &&
        !claim(column.first.bits, column.second.bits, column.second.poison))
      return false;
  }
  for (Term fact : general.facts)
    if (!claim(fact, Term::True, Term::False))
      return false;
  std::vector<Term> facts = specific.facts;
  return llvm::all_of(claims, [&](const Claim& each) {
    facts.resize(specific.facts.size());
    if (each.unless != Term::False)
      facts.push_back(terms.invert(each.unless));
    return pathContext.solver.provesEqual(Query::RelationIsBroken, facts, each.general,
                                          each.specific);
  });
}

void Relation::bind(Term general, Term specific, Substitution& values) {
  smt::Node pattern = terms[general];
  smt::Node node = terms[specific];
  if (!pattern.hasVariable || pattern.width != node.width)
    return;
  auto [first, second, third] = pattern.operands;
  if (pattern.op == Op::Variable) {
    if (!node.hasAddress && !node.hasUndef)
      values.try_emplace(general, specific);
  } else if (pattern.op == Op::ZeroExtend) {
    bind(first, terms.resize(specific, terms.widthOf(first)), values);
  } else if ((pattern.op == Op::Xor || pattern.op == Op::Add) && terms.valueOf(second)) {
    bind(first, terms.binary(pattern.op == Op::Xor ? Op::Xor : Op::Subtract, specific, second),
         values);
  } else if (pattern.op == node.op && pattern.value == node.value && general != specific) {
    // Operands that commute are in the order of their ages, which may differ.
    if (pattern.op <= Op::Equal && second != Term::None &&
        (substitute(terms, first, values) == node.operands[1] ||
         substitute(terms, second, values) == node.operands[0]))
      std::swap(node.operands[0], node.operands[1]);
    for (auto [part, other] : llvm::zip(pattern.operands, node.operands))
      bind(part, other, values);
  }
}

bool Relation::covers(const State& general, const State& specific) {
  Columns columns = columnsOf(general, specific);
  for (const Column& column : columns)
    if (column.first.bits == Term::None ||
        (column.first.bits != column.second.bits && column.second.poison == Term::False &&
         !terms[column.first.bits].hasVariable && !terms[column.second.bits].hasVariable))
      return false;
  Substitution values;
  // A bare variable says most plainly what it stands for. A cell that may have no value says least.
  for (int round = 0; round < 3; ++round)
    for (const Column& column : columns) {
      auto bindIn = [&](Term pattern, Term term, bool isCertain) {
        if (round == (!isCertain ? 2 : terms[pattern].op == Op::Variable ? 0 : 1))
          bind(pattern, term, values);
      };
      bindIn(column.first.poison, column.second.poison, true);
      if (column.second.poison != Term::True)
        bindIn(column.first.bits, column.second.bits, column.second.poison == Term::False);
    }
  return isInstance(general, values, specific);
}

void Relation::tidy(State& state) {
  if (state.facts.empty())
    return;
  Substitution fixed;
  for (Term fact : state.facts) {
    const smt::Node& node = terms[fact];
    if (node.op == Op::Variable)
      fixed[fact] = Term::True;
    else if (terms[terms.inverseOf(fact)].op == Op::Variable)
      fixed[terms.inverseOf(fact)] = Term::False;
    else if (node.op == Op::Equal && terms[node.operands[0]].op == Op::Variable &&
             terms.valueOf(node.operands[1]))
      fixed[node.operands[0]] = node.operands[1];
  }
  for (Term& fact : state.facts)
    fact = substitute(terms, fact, fixed);

  llvm::SmallVector<Term, 32> live;
  auto update = [&](Cells& cells, bool keepsPoison) {
    for (auto& [key, value] : cells.all) {
      value = {substitute(terms, value.bits, fixed), substitute(terms, value.poison, fixed)};
      // An overflow that the left side has ruled out.
      if (terms[value.poison].operands[0] != Term::None &&
          pathContext.solver.excludes(Query::ValueIsUndefined, state.facts,
                                      terms.withAnyForUndef(value.poison)))
        value.poison = Term::False;
      if (value.poison == Term::True)
        value.bits = terms.constant(terms.widthOf(value.bits), 0);
      for (Term term : {value.bits, value.poison})
        if (terms[term].hasVariable)
          terms.collectVariables(term, live);
    }
    std::erase_if(cells.all, [&](const Cell& cell) {
      return cell.key.isFlag() ? cell.value.bits == Term::False
                               : !keepsPoison && cell.value.poison == Term::True;
    });
  };
  update(state.left.cells, leftHasUndef);
  update(state.right.cells, true);
  update(state.pairs, false);
  for (SideState* side : {&state.left, &state.right})
    std::erase_if(side->registrations, [&](Site site) {
      return !side->cells.find({Kind::Registered, site.depth, site.point});
    });
  std::erase_if(state.facts, [&](Term fact) {
    llvm::SmallVector<Term, 8> variables;
    terms.collectVariables(fact, variables);
    return variables.empty() || llvm::any_of(variables, [&](Term variable) {
             return !llvm::is_contained(live, variable);
           });
  });
}

} // namespace unwindle::proof
