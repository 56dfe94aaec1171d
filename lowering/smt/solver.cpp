#include "lowering/smt/solver.h"

#include "lowering/smt/smtlib.h"
#include "oracle/core/border.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <z3.h>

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

struct Engine::Context {
  Context() {
    Z3_config config = Z3_mk_config();
    z3 = Z3_mk_context(config);
    Z3_del_config(config);
    Z3_set_error_handler(z3, nullptr);
  }
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;
  ~Context() { Z3_del_context(z3); }

  std::string run(const std::string& commands) const {
    std::string reply = Z3_eval_smtlib2_string(z3, commands.c_str());
    if (reply.starts_with("(error") && reply.find("resource limit") == std::string::npos &&
        reply.find("canceled") == std::string::npos)
      throw std::logic_error("Z3 refuses a query: " + reply);
    return reply;
  }

  Z3_context z3;
};

Engine::Engine() = default;
Engine::~Engine() = default;

Engine::Answer Engine::ask(const std::string& text, unsigned effort,
                           llvm::MutableArrayRef<uint64_t> values) {
  if (!context)
    context = std::make_unique<Context>();
  std::string reply =
      context->run(fmt::format("(set-option :rlimit {})(push){}{}", effort, text, checkCommand));
  if (reply != "sat\n" && reply != "unsat\n") {
    // Z3 may have stopped in the middle of anything.
    context.reset();
    return Answer::Unknown;
  }
  for (size_t index = 0; reply == "sat\n" && index < values.size(); ++index) {
    std::string shown = context->run(fmt::format("(get-value (v{}))", index));
    size_t digits = shown.find('#');
    values[index] =
        std::stoull(shown.substr(digits + 2), nullptr, shown[digits + 1] == 'x' ? 16 : 2);
  }
  context->run("(pop)");
  return reply == "sat\n" ? Answer::Satisfiable : Answer::Unsatisfiable;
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
