#include "generators/functions.h"

#include "generators/statements.h"

#include <algorithm>
#include <fmt/format.h>

namespace unwindle::generators {
namespace {

constexpr unsigned helperAllowance = 14;
constexpr unsigned eventsPerStatement = 5;
constexpr unsigned mostLiveNumbers = 4;

void declare(Unit& unit, Signature signature, bool isNoexcept) {
  unit.text += fmt::format("{} {}({}){};\n", signature.result.spelling(), signature.name,
                           parameterTypes(signature), isNoexcept ? " noexcept" : "");
  unit.functions.push_back(std::move(signature));
}

/// Adds parameters at random, up to the three whose orders an oracle can afford to consider.
void declareVariant(Unit& unit, std::string_view stem, Signature signature) {
  for (const unsigned chance : {40U, 10U})
    if (unit.random.percent(chance))
      signature.parameters.push_back(unit.randomValueType());
  signature.name = fmt::format("{}{}", stem, unit.functions.size());
  declare(unit, std::move(signature), unit.random.percent(20));
}

Type randomScalarResult(Random& random) {
  return {random.pick({Type::Void, Type::Number, Type::Bool})};
}

/// A class that the predicate accepts, or else nothing or a number.
template <class Predicate> Type randomResult(Unit& unit, unsigned classChance, Predicate accepts) {
  if (unit.random.percent(classChance))
    return {Type::Object, unit.random.pickIf(unit.classes, accepts)};
  return {unit.random.pick({Type::Void, Type::Number})};
}

/// Declaring the result first makes it likely that every `return` names the same variable.
void perhapsDeclareResult(Body& body) {
  if (body.result.kind == Type::Object && body.random.percent(50))
    body.code.declaration(objectDeclaration(body, *body.result.target));
}

void finish(Body& body) {
  body.code.placeLabel();
  if (body.result.kind != Type::Void)
    returnStatement(body);
  body.code.close();
  body.unit.text += body.code.text() + "\n";
}

/// Numbers that are declared before everything else, to live across all its calls and handlers.
std::vector<std::string> declareLiveNumbers(Body& body, unsigned count) {
  std::vector<std::string> names;
  while (names.size() < count) {
    body.code.declaration(numberDeclaration(body));
    names.push_back(body.variables.back().text);
  }
  return names;
}

} // namespace

void declareBasicFunctions(Unit& unit) {
  unit.text += "void note(int, unsigned) noexcept;\n"
               "void report(int, unsigned, unsigned = 0, unsigned = 0, unsigned = 0) noexcept;\n"
               "void fill(int, unsigned&);\n"
               "void store(int, unsigned*);\n";
  if (unit.options.structured)
    unit.text += "extern \"C\" void RaiseException(unsigned, unsigned, unsigned, const void*);\n";
  if (unit.options.structured && unit.options.nullStores)
    unit.text += "static volatile unsigned* volatile nowhere;\n";
  const Type number{Type::Number};
  declare(unit, {"work", {Type::Void}}, false);
  declare(unit, {"workOn", {Type::Void}, {number}}, false);
  declare(unit, {"next", number}, false);
  declare(unit, {"peek", number}, true);
  declare(unit, {"combine", number, {number, number}}, false);
  declare(unit, {"ask", {Type::Bool}}, false);
  declare(unit, {"pick", {Type::Bool}}, true);
  declare(unit, {"check", {Type::Bool}, {number}}, false);
  unit.text += "\n";
}

void declareFunctionsOn(Unit& unit, const Class& type) {
  Random& random = unit.random;
  declareVariant(unit, "use", {"", randomScalarResult(random), {{Type::Reference, &type}}});
  if (random.percent(75))
    declareVariant(unit, "take", {"", randomScalarResult(random), {{Type::Object, &type}}});
  if (random.percent(35))
    declareVariant(unit, "see", {"", randomScalarResult(random), {{Type::Pointer, &type}}});
  if (type.traced)
    declareVariant(unit, "make", {"", {Type::Object, &type}, {}, type.cost});
  unit.text += "\n";
}

void defineHelper(Unit& unit, Helper kind) {
  Random& random = unit.random;
  const bool isScalar = kind != Helper::Any;
  Signature signature{fmt::format("helper{}", unit.functions.size()),
                      randomResult(unit, isScalar ? 0 : 55, [](const Class&) { return true; })};
  for (unsigned count = random.between(0, 2); count > 0; --count)
    signature.parameters.push_back(isScalar ? Type{Type::Number} : unit.randomValueType());
  const bool isNoexcept = !isScalar && signature.result.kind != Type::Object && random.percent(30);

  Body body(unit, signature.result, helperAllowance);
  body.isStructured = kind == Helper::Structured;
  const std::string parameters = body.addParameters(signature.parameters);
  body.code.openPart(fmt::format("static {} {}(int tag{}{}){}", signature.result.spelling(),
                                 signature.name, parameters.empty() ? "" : ", ", parameters,
                                 isNoexcept ? " noexcept" : ""));
  note(body, "unsigned(tag)");
  perhapsDeclareResult(body);
  const Place place{random.between(isScalar ? 4 : 1, isScalar ? 7 : 5)};
  // A noexcept helper that lets exceptions reach its wall ends many paths, so few do.
  if (isNoexcept && random.percent(75))
    sealedStatements(body, place);
  else
    statements(body, place);
  finish(body);
  signature.cost = body.cost();
  unit.functions.push_back(std::move(signature));
}

void defineEntry(Unit& unit, unsigned index) {
  Random& random = unit.random;
  const unsigned size = unit.options.statements;
  const bool isStructured = unit.options.structured && random.percent(50);
  const Type result =
      randomResult(unit, isStructured ? 0 : 25, [](const Class& type) { return type.traced; });
  std::vector<Type> parameters(random.between(0, 2));
  for (Type& parameter : parameters)
    parameter.kind = random.percent(75) ? Type::Number : Type::Bool;

  Body body(unit, result, size * eventsPerStatement);
  body.isStructured = isStructured;
  body.code.openPart(
      fmt::format("{} f{}({})", result.spelling(), index, body.addParameters(parameters)));
  const std::vector<std::string> live =
      declareLiveNumbers(body, std::clamp(size / 6, 1U, random.between(2, mostLiveNumbers)));
  perhapsDeclareResult(body);
  const unsigned frame = body.code.statementCount() + (result.kind == Type::Void ? 1 : 2);
  statements(body, {size - std::min(size, frame)});
  body.code.statement(fmt::format("report({}, {})", unit.tag(), fmt::join(live, ", ")));
  finish(body);
}

} // namespace unwindle::generators
