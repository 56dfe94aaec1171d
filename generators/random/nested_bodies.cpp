// Expressions that hold statements: lambdas, and GNU's statement expressions.

#include "generators/random/coroutines.h"
#include "generators/random/statements.h"

#include <fmt/format.h>
#include <llvm/Support/SaveAndRestore.h>

namespace unwindle::random {
namespace {

// A closure's members are made in any order, and the oracle must consider each.
constexpr unsigned mostCaptures = 2;

std::string captures(Body& outer, Body& inner, Site site) {
  const llvm::SaveAndRestore outside(outer.mayAwait, mayAwaitInList(outer));
  std::vector<std::string> items{"&"};
  for (unsigned count = outer.random.between(0, mostCaptures); count > 0; --count) {
    const Variable* copied = outer.random.pickIf(outer.variables, [&](const Variable& each) {
      return each.origin != Variable::Indirect && std::ranges::count(items, each.text) == 0 &&
             (each.type.kind == Type::Object || each.type.kind == Type::Array) &&
             admits(outer, site, *each.type.target);
    });
    if (copied && outer.random.percent(50)) {
      outer.spend(copied->type.target->cost * std::max(copied->type.length, 1U));
      items.push_back(copied->text);
      continue;
    }
    const Class& type = pickClass(outer, site);
    const std::string name = outer.freshName("c");
    items.push_back(name + " = " + prvalue(outer, site.operand(2).of(type)));
    inner.add({name, {Type::Object, &type}});
  }
  return fmt::format("[{}]", fmt::join(items, ", "));
}

} // namespace

std::optional<Lambda> lambda(Body& body, Site site, Type result, const Task* task) {
  if (body.setting == Body::Setting::DefaultArgument || body.overspent() || body.isStructured)
    return {};
  Body inner(body, result);
  const std::string introducer = captures(body, inner, site);
  inner.task = task;
  inner.mayAwait = task != nullptr;
  inner.code.openPart(
      fmt::format("{}(int) -> {}", introducer, task ? task->name : result.spelling()));
  statements(inner, {body.random.between(0, std::min(site.size + 1, 4U))});
  if (result.kind != Type::Void || task)
    returnStatement(inner);
  inner.code.close();
  return Lambda{inner.code.oneLine(), inner.cost()};
}

Expression callOfLambda(Body& body, Site site, Type result) {
  const std::optional<Lambda> made = lambda(body, site, result);
  if (!made)
    return {};
  body.spend(made->cost);
  const std::string tag = body.unit.tag();
  return body.random.percent(60) ? fmt::format("({})({})", made->text, tag)
                                 : fmt::format("apply({}, {})", tag, made->text);
}

Expression callOfVariable(Body& body, Site /*site*/, Type result) {
  const Variable* callee = body.random.pickIf(body.variables, [&](const Variable& each) {
    return each.type.kind == Type::Callable && each.result == result && body.affords(each.cost);
  });
  if (!callee)
    return {};
  body.spend(callee->cost);
  return fmt::format("{}({})", callee->text, body.unit.tag());
}

Expression statementExpression(Body& body, Site site, Type result) {
  if (body.setting != Body::Setting::Statements || body.overspent() || body.isStructured)
    return {};
  Body inner(body, body.result);
  inner.task = body.task;
  inner.mayAwait = body.mayAwait;
  inner.code.openPart("");
  statements(inner, {body.random.between(1, 3)});
  inner.code.statement(result.kind == Type::Object ? prvalue(inner, site.operand())
                                                   : valueOf(inner, site.operand(), result));
  inner.code.close();
  body.spend(inner.cost());
  return "(" + inner.code.oneLine() + ")";
}

} // namespace unwindle::random
