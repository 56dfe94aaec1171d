// Blocks, selection and loops.

#include "generators/random/statements.h"

#include <fmt/core.h>

namespace unwindle::random {
namespace {

constexpr unsigned mostRepeats = 6;

std::string initStatement(Body& body) {
  return body.random.percent(15) ? anyDeclaration(body) + "; " : "";
}

/// A loop under construction. Its counter is not writable, so only the loop itself advances it.
class Loop {
public:
  static bool fits(const Body& body) {
    return !body.overspent() && body.repeats * 2 <= mostRepeats;
  }

  explicit Loop(Body& body)
      : counter(body.freshName("i")), body(body), scope(body),
        bound(body.repeats * 3 <= mostRepeats && body.random.percent(25) ? 3 : 2) {
    body.repeats *= bound;
  }
  Loop(const Loop&) = delete;
  Loop& operator=(const Loop&) = delete;
  ~Loop() { body.repeats /= bound; }

  std::string counterDeclaration() const { return fmt::format("unsigned {} = 0u", counter); }
  std::string below(const std::string& count) const {
    return fmt::format("{} < {}u", count, bound);
  }

  /// Compares `count` with the bound, and may add a test of its own.
  std::string test(const std::string& count) {
    if (body.random.percent(55))
      return below(count);
    return below(count) + " && " + condition(body, fullExpression(body));
  }

  /// For a loop whose condition is a declaration.
  void breakAtBound(StatementContext& place) {
    body.code.open(fmt::format("if (!({}))", below(counter + "++")));
    body.code.statement("break");
    body.code.close();
    place.size -= std::min(place.size, 2U);
  }

  void fill(StatementContext place, bool hasCounter = true) {
    const VariableScope inner(body);
    if (hasCounter)
      body.add({counter, {Type::Number}});
    place.canBreak = place.canContinue = true;
    statements(body, place.inside(body.random));
  }

  const std::string counter;

private:
  Body& body;
  VariableScope scope;
  unsigned bound;
};

// Each returns the head of a range-based `for`, and brings its variable into scope.

std::string eachObject(Body& body, const Class& type, const std::string& range) {
  const std::string name = body.freshName("e");
  const bool copies = body.random.percent(50);
  body.spend(copies ? type.cost : 0);
  body.add({name, {Type::Object, &type}, copies});
  return fmt::format("{} : {}", Type{copies ? Type::Object : Type::Reference, &type}.declare(name),
                     range);
}

Expression overNumbers(Body& body, Site site) {
  const Class* owner = body.random.pickIf(body.unit.classes, [&](const Class& each) {
    return each.isRange && admits(body, site, each);
  });
  if (!owner)
    return {};
  site.isTransient = body.unit.has(Feature::RangeTemporaries);
  const std::string range = object(body, site.of(*owner));
  if (const Class& converted = pickClass(body, site); converted.converts)
    return eachObject(body, converted, range);
  const std::string name = body.freshName("e");
  body.add({fmt::format("unsigned({})", name), {Type::Number}});
  return fmt::format("int {} : {}", name, range);
}

Expression overVariable(Body& body, Site site) {
  const Variable* range = body.random.pickIf(body.variables, [&](const Variable& each) {
    return (each.type.kind == Type::Array || each.type.kind == Type::List) &&
           admits(body, site, *each.type.target);
  });
  return range ? Expression(eachObject(body, *range->type.target, std::string(range->text)))
               : std::nullopt;
}

Expression overBraces(Body& body, Site site) {
  site = site.operand(2).of(pickClass(body, site));
  const std::string first = prvalue(body, site);
  const std::string second = prvalue(body, site);
  return eachObject(body, *site.type, fmt::format("{{{}, {}}}", first, second));
}

Expression overOneNumber(Body& body, Site site) {
  const std::string value = number(body, site);
  const std::string name = body.freshName("e");
  body.add({name, {Type::Number}});
  return fmt::format("unsigned {} : Once{{{}}}", name, value);
}

constexpr ExpressionProduction ranges[] = {
    {"range-once", 1, 0, overOneNumber},
    {"range-object", 10, 0, overNumbers},
    {"range-variable", 6, 0, overVariable},
    {"range-braces", 5, 0, overBraces, {Feature::InitializerLists}},
};

} // namespace

bool nestedBlock(Body& body, StatementContext place) {
  body.code.open("");
  block(body, place.inside(body.random));
  body.code.close();
  return true;
}

/// A variable may be the returned object though the function has other returns, outside its scope.
bool resultBlock(Body& body, StatementContext place) {
  if (body.result.kind != Type::Object || place.isSealed || !admits(body, {}, *body.result.target))
    return false;
  const VariableScope scope(body);
  body.code.open("");
  body.code.declaration(objectDeclaration(body, *body.result.target));
  block(body, place.inside(body.random));
  body.code.close();
  return true;
}

bool ifStatement(Body& body, StatementContext place) {
  const VariableScope scope(body);
  const std::string init = initStatement(body);
  const std::string test =
      body.random.percent(12) ? conditionDeclaration(body) : condition(body, fullExpression(body));
  StatementContext inner = place.inside(body.random);
  const bool hasElse = inner.size > 1 && body.random.percent(45);
  body.code.open(fmt::format("if ({}{})", init, test));
  branch(body, inner.split(body.random, hasElse ? 2 : 1));
  if (hasElse) {
    body.code.reopen("else");
    block(body, inner.split(body.random, 1));
  }
  body.code.close();
  return true;
}

bool switchStatement(Body& body, StatementContext place) {
  const VariableScope scope(body);
  const std::string init = initStatement(body);
  const std::string selector = *call(body, fullExpression(body), {Type::Number});
  const unsigned arms = body.random.between(2, 3);
  // When there is an arm of this index, it is the default.
  const unsigned defaultArm = body.random.below(2 * size_t{arms});
  StatementContext inner = place.inside(body.random);
  inner.canBreak = true;
  body.code.open(fmt::format("switch ({}{} % {}u)", init, selector, arms + 1));
  for (unsigned arm = 0; arm < arms; ++arm) {
    body.code.openPart(arm == defaultArm ? "default:" : fmt::format("case {}u:", arm));
    StatementContext part = inner.split(body.random, arms - arm);
    if (arm + 1 == arms) {
      block(body, part);
    } else if (body.random.percent(50)) {
      branch(body, part);
    } else {
      part.size -= part.size > 1 ? 1 : 0;
      block(body, part);
      body.code.statement("break");
    }
    body.code.close();
  }
  body.code.close();
  return true;
}

bool forLoop(Body& body, StatementContext place) {
  if (!Loop::fits(body))
    return false;
  Loop loop(body);
  std::string init = loop.counterDeclaration();
  if (body.random.percent(25)) {
    body.code.declaration(init);
    init = anyDeclaration(body);
  }
  const bool declares = body.random.percent(25);
  const std::string test = declares ? conditionDeclaration(body) : loop.test(loop.counter);
  std::string step = declares ? "" : "++" + loop.counter;
  if (body.random.percent(declares ? 75 : 25))
    step += (declares ? "" : ", ") + effect(body, fullExpression(body));
  body.code.open(fmt::format("for ({}; {}; {})", init, test, step));
  if (declares)
    loop.breakAtBound(place);
  loop.fill(place);
  body.code.close();
  return true;
}

bool rangeLoop(Body& body, StatementContext place) {
  if (!Loop::fits(body))
    return false;
  Loop loop(body);
  Site site = fullExpression(body);
  site.extends = true;
  body.code.open(fmt::format("for ({})", *produce(ranges, body, site)));
  loop.fill(place, false);
  body.code.close();
  return true;
}

bool whileLoop(Body& body, StatementContext place) {
  if (!Loop::fits(body))
    return false;
  Loop loop(body);
  body.code.declaration(loop.counterDeclaration());
  --place.size;
  if (body.random.percent(30)) {
    body.code.open(fmt::format("while ({})", conditionDeclaration(body)));
    loop.breakAtBound(place);
  } else {
    body.code.open(fmt::format("while ({})", loop.test(loop.counter + "++")));
  }
  loop.fill(place);
  body.code.close();
  return true;
}

bool doLoop(Body& body, StatementContext place) {
  if (!Loop::fits(body))
    return false;
  Loop loop(body);
  body.code.declaration(loop.counterDeclaration());
  --place.size;
  body.code.open("do");
  loop.fill(place);
  body.code.close(fmt::format("while ({});", loop.test("++" + loop.counter)));
  return true;
}

} // namespace unwindle::random
