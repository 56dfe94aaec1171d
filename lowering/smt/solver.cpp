#include "lowering/smt/solver.h"

#include "lowering/smt/smtlib.h"
#include "oracle/core/interface.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <z3++.h>

#include <stdexcept>

namespace unwindle::smt {

namespace {

// An optimiser regroups sums and products. As polynomials they are plainly equal; as bits, hardly.
constexpr std::string_view checkCommand =
    "(check-sat-using (then simplify solve-eqs (! simplify :som true :bv_sort_ac true) "
    "(if is-qfbv (then bit-blast simplify sat) smt)))";
constexpr unsigned guessCount = 24;

std::string_view nameOf(Query query) {
  switch (query) {
  case Query::SkippedBranchIsTaken: return "a branch that was not followed can be taken";
  case Query::ValuesDiffer: return "an event shows another value on the right";
  case Query::ValueIsUndefined: return "the right side uses poison or undef";
  case Query::CountIsOutOfRange: return "the right side leaves more or less behind";
  case Query::RelationIsBroken: break;
  }
  return "a step breaks the relation of the cut point that it reaches";
}

} // namespace

// Z3's own `check-sat` takes over SIGINT, and with several threads it does not give it back.
struct Engine::Context {
  /// As in `checkCommand`.
  z3::tactic strategy() {
    auto step = [&](const char* name) { return z3::tactic(z3, name); };
    z3::params polynomials(z3);
    polynomials.set("som", true);
    polynomials.set("bv_sort_ac", true);
    return step("simplify") & step("solve-eqs") & z3::with(step("simplify"), polynomials) &
           z3::cond(z3::probe(z3, "is-qfbv"), step("bit-blast") & step("simplify") & step("sat"),
                    step("smt"));
  }

  z3::check_result check(const std::string& text, unsigned effort,
                         llvm::MutableArrayRef<uint64_t> values) {
    z3::solver solver = strategy().mk_solver();
    solver.set("ctrl_c", false);
    solver.set("rlimit", effort);
    solver.from_string(text.c_str());
    z3::check_result reply = solver.check();
    if (reply != z3::sat || values.empty())
      return reply;
    // The model leaves out a variable that may have any value.
    llvm::fill(values, 0);
    z3::model model = solver.get_model();
    for (unsigned index = 0; index < model.num_consts(); ++index) {
      z3::func_decl variable = model.get_const_decl(index);
      std::string name = variable.name().str();
      if (size_t number = 0; name.starts_with('v') && llvm::to_integer(name.substr(1), number, 10))
        values[number] = model.get_const_interp(variable).get_numeral_uint64();
    }
    return reply;
  }

  z3::context z3;
};

Engine::Engine() = default;
Engine::~Engine() = default;

Engine::Answer Engine::ask(const std::string& text, unsigned effort,
                           llvm::MutableArrayRef<uint64_t> values) try {
  if (!context)
    context = std::make_unique<Context>();
  z3::check_result reply = context->check(text, effort, values);
  if (reply == z3::unknown) {
    // Z3 may have stopped in the middle of anything.
    context.reset();
    return Answer::Unknown;
  }
  return reply == z3::sat ? Answer::Satisfiable : Answer::Unsatisfiable;
} catch (const z3::exception& error) {
  throw std::logic_error(fmt::format("Z3 refuses a query: {}", error.msg()));
}

/// The condition, and the facts that are tied to it through variables.
Solver::Conditions Solver::relevantTo(llvm::ArrayRef<Term> facts, Term condition) const {
  Conditions conditions{condition};
  llvm::SmallVector<Term, 8> variables;
  terms.collectVariables(condition, variables);
  for (size_t before = 0; std::exchange(before, variables.size()) != variables.size();)
    for (Term fact : facts) {
      llvm::SmallVector<Term, 8> own;
      terms.collectVariables(fact, own);
      if (llvm::any_of(own, [&](Term one) { return llvm::is_contained(variables, one); }) &&
          !llvm::is_contained(conditions, fact)) {
        conditions.push_back(fact);
        terms.collectVariables(fact, variables);
      }
    }
  return conditions;
}

std::optional<Model> Solver::guess(llvm::ArrayRef<Term> conditions) const {
  for (unsigned round = 0; round < guessCount; ++round) {
    auto valueOf = [&](Term variable) {
      const Node& node = terms[variable];
      uint64_t bits = core::mix(node.value, round);
      return (round % 4 == 3 ? bits : bits % (round % 4 == 2 ? 100 : 4)) & maskOf(node.width);
    };
    if (!llvm::all_of(conditions, [&](Term one) { return terms.evaluate(one, valueOf) != 0; }))
      continue;
    llvm::SmallVector<Term, 8> variables;
    for (Term condition : conditions)
      terms.collectVariables(condition, variables);
    Model model;
    for (Term variable : variables)
      model[variable] = valueOf(variable);
    return model;
  }
  return std::nullopt;
}

void Solver::keep(Query query, llvm::ArrayRef<Term> conditions) {
  if (!keepsObligations)
    return;
  llvm::SmallVector<Term, 8> variables;
  std::string text = fmt::format("; Can it be that {}?\n(push)\n{}{}\n(pop)\n", nameOf(query),
                                 toSmtLib(terms, conditions, variables), checkCommand);
  if (kept.try_emplace(text).second)
    script += text;
}

bool Solver::excludes(Query query, llvm::ArrayRef<Term> facts, Term condition) {
  if (condition == Term::False || condition == Term::True)
    return condition == Term::False;
  if (Term inverse = terms.invert(condition); llvm::is_contained(facts, inverse)) {
    keep(query, {inverse, condition});
    return true;
  }
  if (llvm::is_contained(facts, condition))
    return false;
  Conditions conditions = relevantTo(facts, condition);
  if (guess(conditions))
    return false;
  llvm::SmallVector<Term, 8> variables;
  std::string text = toSmtLib(terms, conditions, variables);
  auto& [answer, spent] =
      engine.answers.try_emplace(text, Engine::Answer::Unknown, 0).first->second;
  if (answer == Engine::Answer::Unknown && spent < effort) {
    ++asked;
    answer = engine.ask(text, effort);
    spent = effort;
  }
  sawTimeout |= answer == Engine::Answer::Unknown;
  if (answer != Engine::Answer::Unsatisfiable)
    return false;
  keep(query, conditions);
  return true;
}

bool Solver::provesEqual(Query query, llvm::ArrayRef<Term> facts, Term left, Term right) {
  if (terms.widthOf(left) != terms.widthOf(right))
    return false;
  if (left == right) {
    // Sharing has settled it. The script still states it, in a form that is not folded.
    if (keepsObligations && terms[left].hasVariable) {
      Term shown = terms.variable(terms.widthOf(left));
      keep(query, {terms.equal(shown, left), terms.invert(terms.equal(shown, right))});
    }
    return true;
  }
  // The solver would take an address for a number, and two uses of undef for one value.
  for (Term term : {left, right})
    if (terms[term].hasAddress || terms[term].hasUndef)
      return false;
  return excludes(query, facts, terms.invert(terms.equal(left, right)));
}

std::optional<Model> Solver::satisfy(llvm::ArrayRef<Term> conditions) {
  if (std::optional<Model> model = guess(conditions))
    return model;
  llvm::SmallVector<Term, 8> variables;
  std::string text = toSmtLib(terms, conditions, variables);
  std::vector<uint64_t> values(variables.size());
  ++asked;
  Engine::Answer answer = engine.ask(text, effort, values);
  sawTimeout |= answer == Engine::Answer::Unknown;
  if (answer != Engine::Answer::Satisfiable)
    return std::nullopt;
  Model model;
  for (auto [variable, value] : llvm::zip(variables, values))
    model[variable] = value;
  return model;
}

} // namespace unwindle::smt
