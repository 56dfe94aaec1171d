// Variables, and objects on the heap.

#include "generators/statements.h"

#include <fmt/core.h>

namespace unwindle::generators {
namespace {

Site withClass(Body& body, Site site) { return site.of(pickClass(body, site)); }

std::string localObject(Body& body, const Class& type, const std::string& initialiser) {
  const std::string name = body.freshName("o");
  body.add({name, {Type::Object, &type}, true, Variable::Local});
  return fmt::format("{} {}{}", type.name, name, initialiser);
}

std::string objectInitialiser(Body& body, Site site) {
  if (body.random.percent(55))
    return constructorArguments(body, site);
  const std::string source = object(body, site);
  return body.random.percent(75) ? " = " + source : "(" + source + ")";
}

Expression objectVariable(Body& body, Site site) {
  // Locals of the result's class are what NRVO works on.
  const Class* returned = body.result.target;
  site = returned && admits(body, site, *returned) && body.random.percent(35)
             ? site.of(*returned)
             : withClass(body, site);
  return localObject(body, *site.type, objectInitialiser(body, site));
}

template <Type::Kind Kind> Expression scalarVariable(Body& body, Site site) {
  const Type type{Kind};
  const std::string value = valueOf(body, site, type);
  const std::string name = body.freshName(Kind == Type::Bool ? "b" : "n");
  body.add({name, type, true, Variable::Local});
  return fmt::format("{} {} = {}", type.spelling(), name, value);
}

Expression constReference(Body& body, Site site) {
  site = withClass(body, site);
  const std::string source = referent(body, site);
  const std::string name = body.freshName("r");
  body.add({name, {Type::Object, site.type}});
  return fmt::format("const {}& {} = {}", site.type->name, name, source);
}

Expression rvalueReference(Body& body, Site site) {
  site = withClass(body, site);
  const std::string source = prvalue(body, site);
  const std::string name = body.freshName("r");
  body.add({name, {Type::Object, site.type}, true});
  return fmt::format("{}&& {} = {}", site.type->name, name, source);
}

Expression memberReference(Body& body, Site site) {
  const std::string source = object(body, withClass(body, site));
  const std::string name = body.freshName("r");
  body.add({fmt::format("unsigned({})", name), {Type::Number}});
  return fmt::format("const int& {} = {}.value", name, source);
}

Expression objectPointer(Body& body, Site site) {
  site = withClass(body, site);
  const Type type{Type::Object, site.type};
  if (!body.pickVariable(type))
    return {};
  const std::string source = lvalue(body, site);
  const std::string name = body.freshName("p");
  body.add({fmt::format("(*{})", name), type});
  return fmt::format("const {}* {} = &{}", site.type->name, name, source);
}

std::string writableNumber(Body& body, Site) { return body.pickWritable({Type::Number})->text; }

Expression numberAlias(Body& body, Site site) {
  if (!body.pickWritable({Type::Number}))
    return {};
  const std::string source =
      site.size > 1 ? *conditional(body, site, writableNumber) : writableNumber(body, site);
  const bool pointer = body.random.percent(50);
  const std::string name = body.freshName(pointer ? "p" : "r");
  body.add({pointer ? fmt::format("(*{})", name) : name, {Type::Number}, true});
  return pointer ? fmt::format("unsigned* {} = &{}", name, source)
                 : fmt::format("unsigned& {} = {}", name, source);
}

constexpr ExpressionProduction declarations[] = {
    {"object", 30, 0, objectVariable},           {"number", 4, 0, scalarVariable<Type::Number>},
    {"bool", 1, 0, scalarVariable<Type::Bool>},  {"const-reference", 8, 0, constReference},
    {"rvalue-reference", 3, 0, rvalueReference}, {"member-reference", 2, 0, memberReference},
    {"object-pointer", 2, 0, objectPointer},     {"number-alias", 2, 0, numberAlias},
};

constexpr ExpressionProduction scalarDeclarations[] = {
    {"number", 4, 0, scalarVariable<Type::Number>},
    {"bool", 1, 0, scalarVariable<Type::Bool>},
    {"number-alias", 2, 0, numberAlias},
};

} // namespace

std::string numberDeclaration(Body& body) { return *scalarVariable<Type::Number>(body, {}); }

std::string objectDeclaration(Body& body, const Class& type) {
  const Site site = fullExpression(body).of(type);
  return localObject(body, type, objectInitialiser(body, site));
}

std::string anyDeclaration(Body& body) {
  const Site site = fullExpression(body);
  return *(body.isStructured ? produce(scalarDeclarations, body, site)
                             : produce(declarations, body, site));
}

std::string conditionDeclaration(Body& body) {
  if (body.isStructured)
    return *scalarVariable<Type::Bool>(body, fullExpression(body));
  const Site site = withClass(body, fullExpression(body));
  body.spend(1);
  return localObject(body, *site.type, " = " + object(body, site));
}

/// The `delete` ends a block, so nothing after it can use the object or jump back to before it.
/// Any other way out of the block leaks the object, which is defined.
bool heapObject(Body& body, Place place) {
  const Site site = withClass(body, fullExpression(body));
  const std::string name = body.freshName("p");
  const std::string declaration =
      fmt::format("{}* {} = {}", site.type->name, name, newExpression(body, site));
  if (site.type->allocation == Allocation::OwnOrNull) {
    body.code.open(fmt::format("if ({})", declaration));
  } else {
    body.code.open("");
    body.code.declaration(declaration);
  }
  const VariableScope scope(body);
  body.add({fmt::format("(*{})", name), {Type::Object, site.type}, true});
  place.size -= 2;
  statements(body, place.inside(body.random));
  body.code.statement("delete " + name);
  body.code.close();
  return true;
}

} // namespace unwindle::generators
