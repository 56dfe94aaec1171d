// Variables.

#include "generators/random/statements.h"

#include <fmt/format.h>
#include <llvm/Support/SaveAndRestore.h>

namespace unwindle::random {
namespace {

using enum Feature;

Site withClass(Body& body, Site site) { return site.of(pickClass(body, site)); }

/// For a declaration that can take a bare list.
Site withAnyClass(Body& body, Site site) { return site.of(pickClass(body, {.size = site.size})); }

Site initialiserSite(Body& body) {
  Site site = fullExpression(body);
  site.extends = true;
  return site;
}

std::string localObject(Body& body, const Class& type, const std::string& initialiser) {
  const std::string name = body.freshName("o");
  body.add({name, {Type::Object, &type}, true, Variable::Local});
  return fmt::format("{} {}{}", type.name, name, initialiser);
}

std::string objectInitialiser(Body& body, Site site) {
  if (needsBareList(body, site, *site.type) || body.random.percent(55))
    return constructorArguments(body, site);
  site.isTransient = true;
  return body.random.percent(75) ? " = " + valueOf(body, site, {Type::Object, site.type})
                                 : "(" + object(body, site) + ")";
}

Expression objectVariable(Body& body, Site site) {
  // Locals of the result's class are what NRVO works on.
  const Class* returned = body.result.target;
  site = returned && admits(body, site, *returned) && body.random.percent(35)
             ? site.of(*returned)
             : withAnyClass(body, site);
  return localObject(body, *site.type, objectInitialiser(body, site));
}

template <Type::Kind Kind> Expression scalarVariable(Body& body, Site site) {
  const Type type{Kind};
  const std::string value = valueOf(body, site, type);
  const std::string name = body.freshName(Kind == Type::Bool   ? "b"
                                          : Kind == Type::Real ? "d"
                                                               : "n");
  body.add({name, type, true, Variable::Local});
  return type.declare(name) + " = " + value;
}

Expression constReference(Body& body, Site site) {
  site = withAnyClass(body, site);
  const std::string source = valueOf(body, site, {Type::Reference, site.type});
  const std::string name = body.freshName("r");
  body.add({name, {Type::Object, site.type}});
  return fmt::format("const {}& {} = {}", site.type->name, name, source);
}

Expression rvalueReference(Body& body, Site site) {
  site = withClass(body, site);
  const std::string source = freshInitialiser(body, site);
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

Expression arrayVariable(Body& body, Site site) {
  site = withAnyClass(body, site);
  const Type type{Type::Array, site.type,
                  body.affords(3 * site.type->cost) ? body.random.between(2, 3) : 1};
  const std::string elements = valueOf(body, site, type);
  const std::string name = body.freshName("o");
  if (body.unit.uses(References, 20)) {
    body.add({name, type});
    return fmt::format("const {} = {}", type.declare("(&" + name + ")"), elements);
  }
  body.add({name, type, true, Variable::Local});
  return type.declare(name) + (body.random.percent(50) ? " = " : "") + elements;
}

Expression matrixVariable(Body& body, Site site) {
  site = withAnyClass(body, site);
  if (!body.affords(4 * site.type->cost))
    return {};
  const Type row{Type::Array, site.type, 2};
  const std::string first = valueOf(body, site.operand(), row);
  const std::string second = valueOf(body, site.operand(), row);
  const std::string name = body.freshName("o");
  body.add({name + "[1]", row, true});
  return fmt::format("{} = {{{}, {}}}", row.declare(name + "[2]"), first, second);
}

Expression listVariable(Body& body, Site site) {
  const Type type{Type::List, &pickClass(body, site)};
  const std::string elements = valueOf(body, site, type);
  const std::string name = body.freshName("l");
  body.add({name, type});
  body.add({fmt::format("(*{}.begin())", name), {Type::Object, type.target}});
  return type.declare(name) + " = " + elements;
}

Expression closureVariable(Body& body, Site site) {
  const Type::Kind kind = body.random.pick({Type::Void, Type::Number, Type::Object});
  const Type result{kind, kind == Type::Object ? &pickClass(body, site) : nullptr};
  const std::optional<Lambda> made = lambda(body, site, result);
  if (!made)
    return {};
  const std::string name = body.freshName("g");
  body.add({.text = name, .type = {Type::Callable}, .result = result, .cost = made->cost});
  return fmt::format("{} {} = {}", body.random.pick({"auto", "auto", "auto&&"}), name, made->text);
}

/// Temporaries that throw would leave it open whether the variable is initialised.
Expression staticVariable(Body& body, Site site) {
  const llvm::SaveAndRestore outside(body.mayAwait, false);
  site.quietTemporaries = true;
  site = withClass(body, site);
  if (site.type->holdsReferences)
    return {};
  const std::string initialiser = objectInitialiser(body, site);
  const std::string name = body.freshName("s");
  body.add({name, {Type::Object, site.type}, true});
  return fmt::format("{} {} {}{}",
                     body.isEntry && body.unit.uses(ThreadLocals, 60) ? "thread_local" : "static",
                     site.type->name, name, initialiser);
}

std::string binding(Body& body, std::string_view kind, const std::vector<Type>& parts,
                    const std::string& source) {
  std::vector<std::string> names;
  for (const Type& part : parts) {
    names.push_back(body.freshName("x"));
    if (part.kind != Type::Void && part.kind != Type::Reference)
      body.add({.text = names.back(), .type = part, .isBinding = true});
  }
  return fmt::format("{} [{}] = {}", kind, fmt::join(names, ", "), source);
}

Expression classBinding(Body& body, Site site) {
  const Class* type = body.random.pickIf(body.unit.classes, [&](const Class& each) {
    return (each.tupleElement || (each.form == Class::Aggregate && each.bases.empty())) &&
           admits(body, site, each);
  });
  if (!type)
    return {};
  std::vector<Type> parts(1);
  for (const Member& member : type->members)
    parts.push_back(member.type);
  if (type->tupleElement) {
    parts.assign(2, {Type::Object, type->tupleElement});
    body.spend(2 * Class::tracedCost);
  }
  const std::string source = object(body, site.of(*type));
  return binding(body, body.random.pick({"auto", "auto&&", "const auto&"}), parts, source);
}

Expression arrayBinding(Body& body, Site site) {
  const Variable* array = body.random.pickIf(body.variables, [&](const Variable& each) {
    return each.type.kind == Type::Array && admits(body, site, *each.type.target);
  });
  if (!array)
    return {};
  body.spend(array->type.length * array->type.target->cost);
  const std::vector<Type> parts(array->type.length, {Type::Object, array->type.target});
  return binding(body, body.random.pick({"auto", "auto", "auto&"}), parts,
                 std::string(array->text));
}

Expression tidiedNumber(Body& body, Site site) {
  body.spend(1);
  return "__attribute__((cleanup(tidy))) " + *scalarVariable<Type::Number>(body, site);
}

// Guards act on memory. Nothing names one again, so no closure copies it.

Expression restoringGuard(Body& body, Site site) {
  const std::string value = valueOf(body, site, {Type::Number});
  const Variable* local = body.random.percent(50) ? body.pickWritable({Type::Number}) : nullptr;
  return fmt::format("Restore {}{{{}, unsigned({})}}", body.freshName("k"),
                     local && local->origin != Variable::Indirect ? local->text : "depth", value);
}

Expression lockingGuard(Body& body, Site site) {
  body.spend(2);
  const std::string mutex = site.size > 1
                                ? "(" + condition(body, site.operand()) + ") ? inner : outer"
                                : body.random.pick({"inner", "outer"});
  return fmt::format("Lock {}{{{}}}", body.freshName("k"), mutex);
}

Expression owningGuard(Body& body, Site site) {
  body.spend(1);
  const std::string value = valueOf(body, site, {Type::Number});
  return fmt::format("{} {}{{unsigned({})}}", body.unit.uses(New, 70) ? "Box" : "Buffer",
                     body.freshName("k"), value);
}

constexpr ExpressionProduction declarations[] = {
    {"object", 22, 0, objectVariable},
    {"number", 4, 0, scalarVariable<Type::Number>},
    {"bool", 1, 0, scalarVariable<Type::Bool>},
    {"real", 4, 0, scalarVariable<Type::Real>, {LiveValues}},
    {"const-reference", 9, 0, constReference, {References}},
    {"rvalue-reference", 3, 0, rvalueReference, {References}},
    {"member-reference", 2, 0, memberReference, {References}},
    {"object-pointer", 2, 0, objectPointer},
    {"number-alias", 2, 0, numberAlias},
    {"array", 9, 0, arrayVariable, {Arrays}},
    {"matrix", 1, 0, matrixVariable, {Arrays}},
    {"list", 7, 0, listVariable, {InitializerLists}},
    {"closure", 8, 0, closureVariable, {Lambdas}},
    {"static", 5, 0, staticVariable, {Statics}},
    {"class-binding", 12, 0, classBinding, {Bindings}},
    {"array-binding", 6, 0, arrayBinding, {Bindings}},
    {"cleanup-attribute", 8, 0, tidiedNumber, {CleanupAttribute}},
    {"restoring-guard", 7, 0, restoringGuard, {Guards}},
    {"locking-guard", 5, 0, lockingGuard, {Guards}},
    {"owning-guard", 5, 0, owningGuard, {Guards}},
};

constexpr ExpressionProduction scalarDeclarations[] = {
    {"number", 4, 0, scalarVariable<Type::Number>},
    {"bool", 1, 0, scalarVariable<Type::Bool>},
    {"real", 4, 0, scalarVariable<Type::Real>, {LiveValues}},
    {"number-alias", 2, 0, numberAlias},
};

} // namespace

std::string numberDeclaration(Body& body) { return *scalarVariable<Type::Number>(body, {}); }

std::string objectDeclaration(Body& body, const Class& type) {
  const Site site = initialiserSite(body).of(type);
  return localObject(body, type, objectInitialiser(body, site));
}

std::string anyDeclaration(Body& body) {
  const Site site = initialiserSite(body);
  return *(body.isStructured ? produce(scalarDeclarations, body, site)
                             : produce(declarations, body, site));
}

std::string conditionDeclaration(Body& body) {
  if (body.isStructured)
    return *scalarVariable<Type::Bool>(body, fullExpression(body));
  const Site site = withClass(body, initialiserSite(body));
  body.spend(1);
  return localObject(body, *site.type, " = " + object(body, site));
}

} // namespace unwindle::random
