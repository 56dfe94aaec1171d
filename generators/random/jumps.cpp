// The ways to leave a block early.

#include "generators/random/statements.h"

#include <fmt/core.h>

namespace unwindle::random {
namespace {

bool writeIf(bool allowed, Body& body, const std::string& statement) {
  if (allowed)
    body.code.statement(statement);
  return allowed;
}

bool forwardGoto(Body& body, StatementContext) {
  const char* jump = body.unit.uses(Feature::IndirectGoto, 50) ? "goto *&&" : "goto ";
  body.code.statement(jump + body.code.labelAhead(body.random));
  return true;
}

bool breakStatement(Body& body, StatementContext place) {
  return writeIf(place.canBreak, body, "break");
}

bool continueStatement(Body& body, StatementContext place) {
  return writeIf(place.canContinue, body, "continue");
}

bool rethrow(Body& body, StatementContext place) { return writeIf(place.inHandler, body, "throw"); }

bool earlyReturn(Body& body, StatementContext) {
  returnStatement(body);
  return true;
}

bool earlyReturnOfObject(Body& body, StatementContext place) {
  return body.result.kind == Type::Object && earlyReturn(body, place);
}

bool throwStatement(Body& body, StatementContext) {
  if (!body.unit.has(Feature::Throws))
    return false;
  body.code.statement(throwExpression(body, fullExpression(body)));
  return true;
}

constexpr StatementProduction jumps[] = {
    {"return", 3, 0, earlyReturn},
    {"return-object", 15, 0, earlyReturnOfObject},
    {"goto", 10, 0, forwardGoto, {Feature::Goto}},
    {"break", 10, 0, breakStatement},
    {"continue", 10, 0, continueStatement},

    {"throw", 6, 0, throwStatement, {Feature::Throws}},
    {"rethrow", 10, 0, rethrow},
};

/// Only a local or a parameter is returned by name: compilers disagree on whether C++17 moves from
/// anything else.
std::string returnedObject(Body& body) {
  const auto fits = [&](const Variable& variable) {
    return variable.type == body.result && variable.origin != Variable::Indirect;
  };
  const Variable* own = body.random.pickIf(body.variables, fits);
  // Compilers elide only if every return in a variable's scope names it.
  if (own && body.random.percent(70))
    own = &*std::ranges::find_if(std::views::reverse(body.variables), fits);

  if (own && body.random.percent(80)) {
    body.spend(body.result.target->cost);
    return own->text;
  }
  return freshInitialiser(body, fullExpression(body).of(*body.result.target));
}

} // namespace

void jump(Body& body, StatementContext place) {
  if (place.canLeave && body.random.percent(25))
    body.code.statement("__leave");
  else if (!place.isSealed)
    produce(jumps, body, place);
  else if (!breakStatement(body, place) && !throwStatement(body, place))
    note(body, "0u");
}

void returnStatement(Body& body) {
  const std::string keyword = body.task ? "co_return" : "return";
  if (body.result.kind == Type::Void)
    body.code.statement(keyword);
  else if (body.result.kind == Type::Object)
    body.code.statement(keyword + " " + returnedObject(body));
  else
    body.code.statement(keyword + " " + valueOf(body, fullExpression(body), body.result));
}

bool conditionalJump(Body& body, StatementContext place) {
  body.code.open(fmt::format("if ({})", condition(body, fullExpression(body))));
  jump(body, place);
  body.code.close();
  return true;
}

bool backwardGoto(Body& body, StatementContext place) {
  if (place.isSealed)
    return false;
  const std::string fuel = body.fuel();
  body.code.open(fmt::format("if ({} > 0u && {})", fuel, condition(body, fullExpression(body))));
  body.code.statement("--" + fuel);
  body.code.statement("goto " + body.code.labelBehind(body.random));
  body.code.close();
  return true;
}

} // namespace unwindle::random
