// Sequences of statements, and the statements that have no parts.

#include "generators/random/statements.h"

#include "generators/random/coroutines.h"

#include <algorithm>
#include <fmt/format.h>
#include <llvm/Support/SaveAndRestore.h>

namespace unwindle::random {
namespace {

using enum Feature;

constexpr unsigned deepestNesting = 6;

bool expressionStatement(Body& body, StatementContext) {
  const Site site = fullExpression(body);
  body.code.statement(effect(body, site));
  return true;
}

bool declarationStatement(Body& body, StatementContext) {
  body.code.declaration(anyDeclaration(body));
  return true;
}

bool update(Body& body, StatementContext) {
  const Variable* target = body.pickWritable({Type::Number});
  if (!target)
    return false;
  const Site site = fullExpression(body);
  const std::string value = number(body, site);
  const char* assignment = body.random.pick({"+=", "+=", "+=", "-=", "^=", "*=", "="});
  body.code.statement(fmt::format("{} {} {}", target->text, assignment, value));
  return true;
}

/// Each call can throw with the variable at another value, so a handler has many to choose from.
bool accumulate(Body& body, StatementContext) {
  const Variable* target = body.pickWritable({Type::Number});
  if (!target)
    return false;
  body.spend(2);
  body.code.statement(fmt::format("{} += next({})", target->text, body.unit.tag()));
  body.code.statement(fmt::format("work({})", body.unit.tag()));
  return true;
}

bool updateByCallee(Body& body, StatementContext) {
  const Variable* target = body.pickWritable({Type::Number});
  if (!target)
    return false;
  body.spend(1);
  const std::string tag = body.unit.tag();
  body.code.statement(body.random.percent(50) ? fmt::format("fill({}, {})", tag, target->text)
                                              : fmt::format("store({}, &{})", tag, target->text));
  return true;
}

bool noteStatement(Body& body, StatementContext) {
  const Variable* shown = body.pickVariable({Type::Number});
  if (shown)
    note(body, shown->text);
  return shown != nullptr;
}

bool updateReal(Body& body, StatementContext) {
  const Variable* target = body.pickWritable({Type::Real});
  if (!target)
    return false;
  const std::string value = real(body, fullExpression(body));
  body.code.statement(
      fmt::format("{} {} {}", target->text, body.random.pick({"+=", "-=", "="}), value));
  return true;
}

bool reportSome(Body& body, StatementContext) {
  std::vector<Variable> shown;
  for (const Variable& variable : body.variables)
    if ((variable.type.kind == Type::Number || variable.type.kind == Type::Real) &&
        body.random.percent(40))
      shown.push_back(variable);
  report(body, shown);
  return !shown.empty();
}

constexpr StatementProduction productions[] = {
    {"declaration", 28, 1, declarationStatement},
    {"expression", 16, 1, expressionStatement},
    {"update", 12, 1, update},
    {"accumulate", 45, 1, accumulate, {LiveValues}},
    {"update-real", 10, 1, updateReal, {LiveValues}},
    {"update-by-callee", 1, 1, updateByCallee},
    {"note", 4, 1, noteStatement},
    {"report", 6, 1, reportSome, {LiveValues}},
    {"jump", 11, 2, conditionalJump},
    {"backward-goto", 4, 3, backwardGoto, {Goto}},
    {"block", 3, 3, nestedBlock},
    {"result-block", 14, 6, resultBlock, {}, true},
    {"if", 10, 2, ifStatement},
    {"switch", 5, 5, switchStatement, {Switch}},
    {"for", 5, 3, forLoop, {Loops}},
    {"while", 3, 4, whileLoop, {Loops}},
    {"do", 3, 4, doLoop, {Loops}},
    {"range-for", 14, 2, rangeLoop, {RangeFor}, true},
    {"try", 22, 3, tryStatement, {Handlers}, true},
    {"exception-ptr", 8, 7, deferredException, {ExceptionLibrary}, true},
    {"set-terminate", 1, 1, setTerminate, {ExceptionLibrary}},
    {"new", 4, 4, heapObject, {New}, true},
    {"placed", 5, 5, placedObject, {PlacementNew}, true},
};

} // namespace

StatementContext StatementContext::inside(Random& random) const {
  StatementContext inner = *this;
  const unsigned room = std::max(size, 2U) - 1;
  inner.size = random.between((room + 3) / 4, room);
  ++inner.depth;
  return inner;
}

StatementContext StatementContext::split(Random& random, unsigned parts) {
  StatementContext part = *this;
  const unsigned share = size / parts;
  part.size = std::max(1U, parts == 1 ? size : random.between(share / 2, share + share / 2));
  size -= std::min(size, part.size);
  return part;
}

void statements(Body& body, StatementContext place) {
  const unsigned end = body.code.statementCount() + place.size;
  while (body.code.statementCount() < end) {
    if (body.random.percent(40))
      body.code.placeLabel();
    body.code.markReturnPoint();
    place.size = place.depth < deepestNesting ? end - body.code.statementCount() : 1;
    const llvm::SaveAndRestore outer(body.unit.features, featuresOfNextStatement(body));
    if (!body.unit.options.structured || body.task || !structuredStatement(body, place))
      produce(productions, body, place);
  }
  body.code.placeLabel();
}

void block(Body& body, StatementContext place) {
  const VariableScope scope(body);
  statements(body, place);
}

void branch(Body& body, StatementContext place) {
  const VariableScope scope(body);
  const bool jumps = place.size > 0 && body.random.percent(30);
  place.size -= jumps ? 1 : 0;
  statements(body, place);
  if (jumps)
    jump(body, place);
}

void note(Body& body, const std::string& value) {
  body.spend(1);
  body.code.statement(fmt::format("note({}, {})", body.unit.tag(), value));
}

void report(Body& body, std::span<const Variable> shown) {
  constexpr size_t valuesPerCall = 4;
  std::vector<std::string> calls;
  for (const Type::Kind kind : {Type::Number, Type::Real}) {
    size_t count = 0;
    for (const Variable& variable : shown) {
      if (variable.type.kind != kind)
        continue;
      if (count++ % valuesPerCall == 0)
        calls.push_back((kind == Type::Real ? "reportReals(" : "report(") + body.unit.tag());
      calls.back() += ", " + variable.text;
    }
  }
  body.spend(calls.size());
  if (!calls.empty())
    body.code.statement(fmt::format("{})", fmt::join(calls, "), ")));
}

} // namespace unwindle::random
