#include "generators/random/functions.h"

#include "generators/random/statements.h"

#include <algorithm>
#include <fmt/format.h>

namespace unwindle::random {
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
  if (!signature.parameters.empty() && unit.uses(Feature::DefaultArguments, 50)) {
    Body body(unit, {Type::Void}, helperAllowance);
    body.setting = Body::Setting::DefaultArgument;
    const Site site{
        .size = unit.random.between(0, 2), .quietTemporaries = true, .isTransient = true};
    signature.lastDefault = valueOf(body, site, signature.parameters.back());
    signature.cost += body.cost();
  }
  declare(unit, signature, unit.random.percent(20));
  if (unit.uses(Feature::IndirectCalls, 50)) {
    unit.text += fmt::format("static auto* volatile {0}Pointer = {0};\n", signature.name);
    signature.name += "Pointer";
    signature.lastDefault.clear();
    unit.functions.push_back(std::move(signature));
  }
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

/// The start and the end of a function.
class Definition {
public:
  /// A template's parameter takes the name of a class, which makes each use of that dependent.
  Definition(Body& body, const std::string& header, const Class* dependent)
      : body(body), parameters(body.variables.size()),
        isTry(!body.isStructured && body.unit.uses(Feature::FunctionTryBlocks, 25)) {
    body.code.openPart(fmt::format("{}{}{}",
                                   dependent ? "template <class " + dependent->name + "> " : "",
                                   header, isTry ? " try" : ""));
  }

  void finish() {
    body.code.placeLabel();
    // It is a coroutine only if it says so.
    if (body.result.kind != Type::Void || (body.task && !body.hasAwaited))
      returnStatement(body);
    if (isTry) {
      body.variables.resize(parameters);
      // Compilers disagree on whether a handler's `return` moves from a parameter.
      for (Variable& parameter : body.variables)
        parameter.origin = Variable::Indirect;
      functionHandler(body, body.random.percent(70));
    }
    body.code.close();
    body.unit.text += body.code.text() + "\n";
  }

private:
  Body& body;
  size_t parameters;
  bool isTry;
};

const Class* perhapsDependent(Body& body) {
  return !body.isStructured && body.unit.uses(Feature::Templates, 50) ? &pickClass(body, {})
                                                                      : nullptr;
}

/// Declares, in one statement, values that no optimiser can know.
void declareUnknown(Body& body, Type::Kind kind, unsigned count, std::vector<Variable>& live) {
  std::vector<std::string> declarators;
  while (declarators.size() < count) {
    const std::string name = body.freshName(kind == Type::Real     ? "d"
                                            : kind == Type::Number ? "n"
                                                                   : "p");
    const std::string tag = body.unit.tag();
    if (kind == Type::Pointer) {
      declarators.push_back(fmt::format("*{} = table + peek({}) % 4u", name, tag));
      live.push_back({fmt::format("(*{})", name), {Type::Number}});
    } else {
      declarators.push_back(
          fmt::format("{} = {}({})", name, kind == Type::Real ? "gauge" : "peek", tag));
      live.push_back({name, {kind}, true, Variable::Local});
    }
    body.add(live.back());
  }
  body.code.declaration(
      fmt::format("{} {}", kind == Type::Pointer ? "const unsigned" : Type{kind}.spelling(),
                  fmt::join(declarators, ", ")));
}

/// Values that are declared before everything else, to live across all its calls and handlers.
/// They may be more than a target has registers.
std::vector<Variable> declareLiveValues(Body& body, unsigned statements) {
  Random& random = body.random;
  std::vector<Variable> live;
  if (statements >= 10 && body.unit.uses(Feature::LiveValues, 70)) {
    declareUnknown(body, Type::Number, random.between(3, 16), live);
    declareUnknown(body, Type::Real, random.between(2, 18), live);
    declareUnknown(body, Type::Pointer, random.between(1, 3), live);
    return live;
  }
  for (unsigned count = std::clamp(statements / 6, 1U, random.between(2, mostLiveNumbers));
       count > 0; --count) {
    body.code.declaration(numberDeclaration(body));
    live.push_back(body.variables.back());
  }
  return live;
}

/// What some features need, whatever the classes are.
std::string supportFor(Unit& unit) {
  using enum Feature;
  static constexpr std::pair<Features, std::string_view> pieces[] = {
      {{LiveValues},
       "void reportReals(int, double, double = 0, double = 0, double = 0) noexcept;\n"
       "extern const unsigned table[4] = {3, 5, 7, 11};\n"},
      {{References, VirtualFunctions, RangeTemporaries},
       "template <class U> const U& same(const U& u) { return u; }\n"},
      {{Lambdas}, "template <class F> auto apply(int tag, F f) { return f(tag); }\n"},
      {{RangeFor},
       "struct Once {\n  unsigned n;\n  const unsigned* begin() const { return &n; }\n"
       "  const unsigned* end() const { return &n + 1; }\n};\n"},
      {{Consteval}, "consteval unsigned fixed(unsigned n) { return n + 1u; }\n"},
      {{ExceptionLibrary}, "static void lastWords() { note(0, 0u); __builtin_abort(); }\n"},
      {{CleanupAttribute}, "void tidy(unsigned*);\n"},
      {{Guards},
       "extern unsigned depth;\n"
       "struct Restore {\n  unsigned& place;\n  unsigned old;\n"
       "  Restore(unsigned& p, unsigned n) : place(p), old(p) { p = n; }\n"
       "  ~Restore() { place = old; }\n};\n"
       "struct Mutex { unsigned owner; };\n"
       "extern Mutex inner, outer;\n"
       "void lock(Mutex*) noexcept;\nvoid unlock(Mutex*) noexcept;\n"
       "struct Lock {\n  Mutex* held;\n"
       "  explicit Lock(Mutex& m) : held(&m) { lock(held); }\n  ~Lock() { unlock(held); }\n};\n"
       "void keep(const unsigned*) noexcept;\n"
       "struct Buffer {\n  unsigned* p = static_cast<unsigned*>(__builtin_calloc(1, 4));\n"
       "  explicit Buffer(unsigned n) { if (p) *p = n, keep(p); }\n"
       "  ~Buffer() { __builtin_free(p); }\n};\n"},
  };
  std::string text;
  for (const auto& [users, piece] : pieces)
    if (unit.features.hasAny(users))
      text += piece;
  if (unit.features.hasAll({Guards, New}))
    text += "struct Box {\n  unsigned* p;\n"
            "  explicit Box(unsigned n) : p(new unsigned(n)) { keep(p); }\n  ~Box() { delete p; "
            "}\n};\n";
  return text;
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
  if (unit.has(Feature::LiveValues)) {
    declare(unit, {"gauge", {Type::Real}}, true);
    declare(unit, {"blend", {Type::Real}, {{Type::Real}, number}}, false);
  }
  unit.text += supportFor(unit) + "\n";
}

void declareFunctionsOn(Unit& unit, const Class& type) {
  Random& random = unit.random;
  declareVariant(unit, "use", {"", randomScalarResult(random), {{Type::Reference, &type}}});
  if (random.percent(75))
    declareVariant(unit, "take", {"", randomScalarResult(random), {{Type::Object, &type}}});
  if (random.percent(35))
    declareVariant(unit, "see", {"", randomScalarResult(random), {{Type::Pointer, &type}}});
  if (type.form == Class::Traced)
    declareVariant(unit, "make", {"", {Type::Object, &type}, {}, type.cost});
  unit.text += "\n";
}

void defineHelper(Unit& unit, Helper kind) {
  Random& random = unit.random;
  const bool isScalar = kind >= Helper::Scalar;
  const Task* task = kind == Helper::Coroutine ? unit.tasks.data() : nullptr;
  std::vector<Signature>& others = task ? unit.coroutines : unit.functions;
  Signature signature{
      fmt::format("{}{}", task ? "coroutine" : "helper", others.size()),
      task ? task->returned
           : randomResult(unit, isScalar ? 0 : 55, [](const Class&) { return true; })};
  for (unsigned count = random.between(0, 2); count > 0; --count)
    signature.parameters.push_back(isScalar ? Type{Type::Number} : unit.randomValueType());
  const bool isNoexcept =
      kind == Helper::Any && signature.result.kind != Type::Object && random.percent(30);

  Body body(unit, signature.result, helperAllowance);
  body.isStructured = kind == Helper::Structured;
  body.task = task;
  body.mayAwait = task != nullptr;
  const std::string parameters = body.addParameters(signature.parameters);
  const Class* dependent = perhapsDependent(body);
  Definition definition(body,
                        fmt::format("static {} {}(int tag{}{}){}",
                                    task ? task->name : signature.result.spelling(), signature.name,
                                    parameters.empty() ? "" : ", ", parameters,
                                    isNoexcept ? " noexcept" : ""),
                        dependent);
  note(body, "unsigned(tag)");
  perhapsDeclareResult(body);
  const StatementContext place{random.between(isScalar ? 4 : 1, isScalar ? 7 : 5)};
  // A noexcept helper that lets exceptions reach its wall ends many paths, so few do.
  if (isNoexcept && random.percent(75))
    sealedStatements(body, place);
  else
    statements(body, place);
  definition.finish();
  signature.cost = body.cost();
  if (dependent)
    signature.name += "<" + dependent->name + ">";
  if (task) {
    signature.result = {};
    unit.awaitables.push_back(signature);
  }
  others.push_back(std::move(signature));
}

void defineGlobal(Unit& unit) {
  Body body(unit, {Type::Void}, helperAllowance);
  body.setting = Body::Setting::DefaultArgument;
  Site site{.size = unit.random.between(0, 2), .quietTemporaries = true, .extends = true};
  site.type = &pickClass(body, site);
  const Member global{fmt::format("global{}", unit.globals.size()), {Type::Object, site.type}};
  unit.text += fmt::format("static {}{};\n\n", global.type.declare(global.name),
                           constructorArguments(body, site));
  unit.globals.push_back(global);
}

void defineEntry(Unit& unit, unsigned index) {
  Random& random = unit.random;
  const Task* task =
      unit.uses(Feature::Coroutines, 80) ? &unit.tasks[random.below(unit.tasks.size())] : nullptr;
  const bool isStructured = unit.options.structured && !task && random.percent(50);
  // A return can be abandoned only where destructors throw.
  const unsigned classChance = isStructured ? 0 : unit.has(Feature::ThrowingDestructors) ? 45 : 20;
  const Type result =
      task ? task->returned : randomResult(unit, classChance, [](const Class& type) {
        return type.form == Class::Traced;
      });
  const unsigned size = unit.options.statements;
  std::vector<Type> types(random.between(0, 2));
  for (Type& type : types)
    type.kind = random.percent(75) ? Type::Number : Type::Bool;

  Body body(unit, result, size * eventsPerStatement);
  body.isEntry = true;
  body.isStructured = isStructured;
  body.task = task;
  body.mayAwait = task != nullptr;
  const std::string parameters = body.addParameters(types);
  std::vector<std::string> arguments;
  for (const Variable& parameter : body.variables)
    if (parameter.origin == Variable::Parameter)
      arguments.push_back(parameter.text);
  const std::string returned = task ? task->name : result.spelling();
  const std::string header = fmt::format("{} f{}({})", returned, index, parameters);
  const Class* dependent = perhapsDependent(body);
  Definition definition(
      body, dependent ? fmt::format("static {} body{}({})", returned, index, parameters) : header,
      dependent);
  const std::vector<Variable> live = declareLiveValues(body, size);
  perhapsDeclareResult(body);
  const unsigned frame = body.code.statementCount() + (result.kind == Type::Void ? 1 : 2);
  statements(body, {size - std::min(size, frame)});
  report(body, live);
  definition.finish();
  if (dependent)
    unit.text += fmt::format("{} {{\n  return body{}<{}>({});\n}}\n\n", header, index,
                             dependent->name, fmt::join(arguments, ", "));
}

} // namespace unwindle::random
