// Throwing and catching.

#include "generators/random/statements.h"

#include <algorithm>
#include <fmt/core.h>
#include <llvm/Support/SaveAndRestore.h>

namespace unwindle::random {
namespace {

Expression thrownTag(Body& body, Site) { return body.unit.tag(); }

Expression thrownNumber(Body& body, Site site) { return number(body, site); }

Expression thrownPrvalue(Body& body, Site site) {
  const Class& type = pickClass(body, site);
  return prvalue(body, site.of(type));
}

/// Not a parameter: compilers disagree on whether C++17 moves from one.
Expression thrownLocal(Body& body, Site site) {
  const Variable* local = body.random.pickIf(body.variables, [&](const Variable& variable) {
    return variable.origin == Variable::Local && variable.type.kind == Type::Object &&
           admits(body, site, *variable.type.target);
  });
  if (!local)
    return {};
  body.spend(local->type.target->cost);
  return local->text;
}

/// For Microsoft's ABI, the oracle does not convert a thrown pointer to a virtual base.
bool mayThrowPointerTo(const Body& body, const Class& type) {
  return !body.unit.options.structured || type.virtualBases().empty();
}

Expression thrownPointer(Body& body, Site site) {
  const Class& type = pickClass(body, site);
  if (!mayThrowPointerTo(body, type))
    return {};
  return allocation(body, site.of(type));
}

constexpr ExpressionProduction operands[] = {
    {"throw-int", 5, 0, thrownTag},
    {"throw-unsigned", 2, 0, thrownNumber},
    {"throw-prvalue", 8, 0, thrownPrvalue, {}, true},
    {"throw-pointer", 5, 0, thrownPointer, {Feature::ThrownPointers}, true},
    {"throw-local", 3, 0, thrownLocal},
};

/// What the earlier handlers of a try statement take, so that no later one is hidden.
struct Caught {
  std::vector<std::string_view> scalars;
  std::vector<const Class*> classes;
  bool pointer = false;
  bool everything = false;
};

struct HandlerSite {
  unsigned size; ///< One for the last handler, which alone may be `...`.
  Caught* caught;
};

Expression catchScalar(Body& body, HandlerSite site) {
  const std::string_view type = body.random.pick({"int", "int", "unsigned"});
  if (std::ranges::count(site.caught->scalars, type) > 0)
    return {};
  site.caught->scalars.push_back(type);
  if (body.random.percent(30))
    return std::string(type);
  const std::string name = body.freshName("e");
  body.add({fmt::format("unsigned({})", name), {Type::Number}});
  return fmt::format("{}{} {}", type, body.random.percent(25) ? "&" : "", name);
}

template <bool ByValue> Expression catchClass(Body& body, HandlerSite site) {
  const Class* type = body.random.pickIf(body.unit.classes, [&](const Class& each) {
    return each.form == Class::Traced && each.mustEndQuietly &&
           std::ranges::none_of(site.caught->classes, [&](const Class* earlier) {
             return each.isOrDerivesFrom(*earlier);
           });
  });
  if (!type)
    return {};
  site.caught->classes.push_back(type);
  body.spend(ByValue ? type->cost : 0);
  const bool writable = ByValue || body.random.percent(40);
  std::string declaration =
      fmt::format("{}{}{}", writable ? "" : "const ", type->name, ByValue ? "" : "&");
  if (body.random.percent(25))
    return declaration;
  const std::string name = body.freshName("e");
  body.add({name, {Type::Object, type}, writable});
  return declaration + " " + name;
}

/// The pointer may be null, so it is not followed.
Expression catchPointer(Body& body, HandlerSite site) {
  if (std::exchange(site.caught->pointer, true))
    return {};
  const Class& type = pickClass(body, {});
  if (!mayThrowPointerTo(body, type))
    return {};
  return Type{Type::Pointer, &type}.spelling();
}

Expression catchAll(Body&, HandlerSite site) {
  site.caught->everything = true;
  return "...";
}

constexpr Production<Expression, HandlerSite> handlers[] = {
    {"catch-all", 7, 1, catchAll},
    {"catch-scalar", 7, 0, catchScalar},
    {"catch-reference", 7, 0, catchClass<false>},
    {"catch-value", 3, 0, catchClass<true>},
    {"catch-pointer", 6, 0, catchPointer, {Feature::ThrownPointers}},
};

} // namespace

std::string throwExpression(Body& body, Site site) {
  site.quietTemporaries = true;
  return "throw " + *produce(operands, body, site);
}

bool tryStatement(Body& body, StatementContext place) {
  StatementContext inner = place.inside(body.random);
  body.code.open("try");
  block(body, inner.split(body.random, 2));

  inner.inHandler = true;
  const llvm::SaveAndRestore outside(body.mayAwait, false);
  Caught caught;
  const unsigned count = std::clamp(inner.size, 1U, body.random.pick({1U, 1U, 2U, 2U, 3U}));
  for (unsigned left = count; left > 0 && !caught.everything; --left) {
    const VariableScope scope(body);
    const HandlerSite site{left == 1 ? 1U : 0U, &caught};
    body.code.reopen(fmt::format("catch ({})", *produce(handlers, body, site)));
    branch(body, inner.split(body.random, left));
  }
  body.code.close();
  return true;
}

bool deferredException(Body& body, StatementContext place) {
  const std::string name = body.freshName("x");
  place.size -= 5;
  StatementContext inner = place.inside(body.random);
  body.code.declaration("std::exception_ptr " + name);
  body.code.open("try");
  block(body, inner.split(body.random, 2));
  body.code.reopen("catch (...)");
  body.code.statement(name + " = std::current_exception()");
  body.code.close();
  body.code.open(fmt::format("if ({})", name));
  block(body, inner.split(body.random, 1));
  if (body.random.percent(70))
    body.code.statement(fmt::format("std::rethrow_exception({})", name));
  body.code.close();
  return true;
}

bool setTerminate(Body& body, StatementContext /*place*/) {
  body.code.statement("std::set_terminate(lastWords)");
  return true;
}

void functionHandler(Body& body, bool returns) {
  body.code.reopen(body.random.percent(70) ? "catch (...)" : "catch (int)");
  note(body, "0u");
  // One statement alone cannot jump. A statement expression could, so there is none.
  body.setting = Body::Setting::MemberInitialiser;
  body.mayAwait = false;
  block(body, {.size = body.random.below(2), .inHandler = true});
  if (returns)
    returnStatement(body);
  else if (body.result.kind != Type::Void || body.random.percent(30))
    body.code.statement("throw");
}

void sealedStatements(Body& body, StatementContext place) {
  if (!body.unit.options.exceptions)
    return block(body, place);
  if (!body.unit.has(Feature::Handlers))
    return;
  body.code.open("try");
  block(body, place);
  body.code.reopen("catch (...)");
  note(body, "0u");
  body.code.close();
}

} // namespace unwindle::random
