// Coroutines. Only the driver at the top resumes one, and whoever made it destroys it, so no path
// finds one running or gone. The environment drives an entry, whose task gives it the handle.

#include "generators/random/coroutines.h"

#include "generators/random/classes.h"
#include "generators/random/expressions.h"
#include "generators/random/functions.h"

#include <fmt/format.h>

namespace unwindle::random {
namespace {

constexpr unsigned awaitCost = 3;

// GCC fails most functions that mix an await with these or with a list, in too many ways to know
// them all. So most cases keep them apart.
constexpr Features apartFromAwaits{Feature::Conditionals, Feature::Elvis,
                                   Feature::RangeFor,     Feature::Bindings,
                                   Feature::References,   Feature::InitializerLists};
constexpr unsigned casesPerMixingCase = 16;

bool mixesFreely(const Unit& unit) {
  return unit.options.with.hasAny(apartFromAwaits) || unit.options.seed % casesPerMixingCase == 0;
}

bool mayAwaitHere(const Body& body) {
  return body.mayAwait && (mixesFreely(body.unit) || !body.unit.features.hasAny(apartFromAwaits));
}

constexpr std::string_view driver = R"(void keep(int, void*) noexcept;
static void drive(int tag, std::coroutine_handle<> h) {
  struct Owner {
    std::coroutine_handle<> h;
    ~Owner() { h.destroy(); }
  } owner{h};
  while (!h.done() && pick(tag))
    h.resume();
}

)";

const Class& tracedClass(Unit& unit, bool mayThrow) {
  return *unit.random.pickIf(unit.classes, [&](const Class& each) {
    return each.form == Class::Traced && (mayThrow || !each.destructorThrows);
  });
}

/// Nothing, an event, or an event that may throw.
std::string perhapsEvent(Unit& unit, bool mayThrow = true) {
  const unsigned kind = unit.random.below(mayThrow ? 3 : 2);
  return kind == 0
             ? ""
             : fmt::format(fmt::runtime(kind == 1 ? " note({}, 0u);" : " work({});"), unit.tag());
}

std::string awaitSuspend(Unit& unit) {
  std::string effects = perhapsEvent(unit);
  // An address that escapes keeps the optimiser from putting the state on the stack.
  if (unit.random.percent(30))
    effects += fmt::format(" keep({}, h.address());", unit.tag());
  switch (unit.random.below(5)) {
  case 0:
    return fmt::format("bool await_suspend(std::coroutine_handle<> h) {{{} return pick({}); }}",
                       effects, unit.tag());
  case 1:
    return fmt::format("std::coroutine_handle<> await_suspend(std::coroutine_handle<> h) {{{} "
                       "return pick({}) ? h : std::coroutine_handle<>(std::noop_coroutine()); }}",
                       effects, unit.tag());
  default: return fmt::format("void await_suspend(std::coroutine_handle<> h) {{{} }}", effects);
  }
}

/// Defines a class, and returns its name. It can be made from a tag.
std::string inventAwaiter(Unit& unit, Type result) {
  const std::string name = "Awaiter" + unit.tag();
  std::string text = fmt::format("struct {0} {{\n  int value;\n", name);
  if (unit.random.percent(40))
    text += fmt::format("  {} m0;\n  {}(int tag) : value(tag), m0(tag) {{}}\n",
                        tracedClass(unit, false).name, name);
  text += fmt::format(
      "  bool await_ready(){}\n",
      unit.random.pick({" { return false; }", " { return false; }", ";", " noexcept;"}));
  text += "  " + awaitSuspend(unit) + "\n";
  text += fmt::format("  {} await_resume()", result.spelling());
  if (result.kind == Type::Object && unit.random.percent(50))
    text += fmt::format(" {{ return {}(value); }}\n", result.spelling());
  else
    text += fmt::format("{};\n", perhapsNoexcept(unit.random, 40));
  unit.text += text + "};\n";
  return name;
}

/// One function takes only a tag, so that an await fits anywhere. The others put objects in its
/// operand.
void inventAwaitables(Unit& unit, Type result) {
  const std::string awaiter = inventAwaiter(unit, result);
  for (unsigned arity = 0; arity < 3; ++arity) {
    Signature signature{
        fmt::format("wait{}", unit.awaitables.size()), result, {}, arity == 0 ? 1 : awaitCost};
    while (signature.parameters.size() < arity)
      signature.parameters.push_back(unit.randomValueType());
    unit.text += fmt::format("{} {}({});\n", awaiter, signature.name, parameterTypes(signature));
    unit.awaitables.push_back(std::move(signature));
  }
  unit.text += "\n";
}

std::string finalSuspend(Unit& unit, bool isOwned) {
  if (!isOwned && unit.random.percent(60))
    return fmt::format("    std::suspend_{} final_suspend() noexcept {{ return {{}}; }}\n",
                       unit.random.pick({"always", "never"}));
  std::string text = "    struct Last {\n      std::coroutine_handle<> next;\n";
  if (unit.random.percent(50))
    text += fmt::format("      ~Last() {{ note({}, 0u); }}\n", unit.tag());
  text += "      bool await_ready() noexcept { return false; }\n"
          "      std::coroutine_handle<> await_suspend(std::coroutine_handle<>) noexcept { return "
          "next; }\n"
          "      void await_resume() noexcept {}\n    };\n"
          "    std::coroutine_handle<> waiter = std::noop_coroutine();\n";
  return text + fmt::format("    Last final_suspend() noexcept {{{} return {{waiter}}; }}\n",
                            perhapsEvent(unit, false));
}

std::string allocationFunctions(Unit& unit) {
  if (!unit.random.percent(30))
    return "";
  const std::string before = perhapsEvent(unit);
  return fmt::format(
      "    static void* operator new(decltype(sizeof 0) n) {{{} return ::operator new(n); }}\n"
      "    static void operator delete(void* p) {{ note({}, 0u); ::operator delete(p); }}\n",
      before, unit.tag());
}

/// The awaiting coroutine goes on when this one ends, or when its own driver says so.
constexpr std::string_view join = R"(  struct Join {
    std::coroutine_handle<promise_type> h;
    explicit Join(std::coroutine_handle<promise_type> h) : h(h) {}
    ~Join() { h.destroy(); }
    bool await_ready() { return h.done(); }
    std::coroutine_handle<> await_suspend(std::coroutine_handle<> waiter) {
      h.promise().waiter = waiter;
      return h;
    }
    void await_resume() {}
  };
  Join operator co_await() const { return Join(h); }
)";

Type transferredType(Unit& unit) {
  return unit.random.percent(50) ? Type{Type::Number}
                                 : Type{Type::Object, &tracedClass(unit, true)};
}

std::string parameterFor(Unit& unit, Type type) {
  return type.kind == Type::Object && unit.random.percent(60)
             ? Type{Type::Reference, type.target}.spelling()
             : type.spelling();
}

void inventTask(Unit& unit) {
  Random& random = unit.random;
  const bool isOwned = unit.tasks.empty();
  Task task{fmt::format("Task{}", unit.tasks.size())};
  if (random.percent(40))
    task.returned = transferredType(unit);
  task.yielded = transferredType(unit);
  const bool isLazy = random.percent(50);
  const bool hasOwnStart = !isLazy && random.percent(50);
  const std::string start = hasOwnStart ? inventAwaiter(unit, {})
                            : isLazy    ? "std::suspend_always"
                                        : "std::suspend_never";
  const Class* member = random.percent(30) ? &tracedClass(unit, true) : nullptr;

  std::string text = fmt::format("struct {} {{\n  struct promise_type {{\n", task.name);
  // An aggregate would be given the parameters, and compilers differ on those of a lambda.
  text += "    promise_type() = default;\n";
  if (random.percent(60)) {
    const std::string type = tracedClass(unit, false).name;
    text += fmt::format("    {0} m0 = {0}({1});\n", type, unit.tag());
  }
  text += fmt::format("    {} get_return_object() {{{}", task.name, perhapsEvent(unit));
  text +=
      fmt::format(" return {{std::coroutine_handle<promise_type>::from_promise(*this){}}}; }}\n",
                  member ? fmt::format(", {}({})", member->name, unit.tag()) : "");
  text += fmt::format("    {} initial_suspend() {{{}", start, perhapsEvent(unit));
  text += fmt::format(" return {{{}}}; }}\n", hasOwnStart ? unit.tag() : "");
  text += finalSuspend(unit, isOwned);
  if (task.returned.kind == Type::Void)
    text += fmt::format("    void return_void() {{{} }}\n", perhapsEvent(unit));
  else
    text += fmt::format("    void return_value({});\n", parameterFor(unit, task.returned));
  text +=
      fmt::format("    std::suspend_always yield_value({});\n", parameterFor(unit, task.yielded));
  // What follows is disputed if this throws before the coroutine has ever been suspended.
  const bool rethrows = isLazy && unit.options.exceptions && random.percent(60);
  text += fmt::format("    void unhandled_exception() {{ note({}, 0u);{} }}\n", unit.tag(),
                      rethrows ? " throw;" : "");
  text += allocationFunctions(unit) + "  };\n  std::coroutine_handle<promise_type> h;\n";
  if (member)
    text += fmt::format("  {} m0;\n", member->name);
  unit.text += text + std::string(isOwned ? join : "") + "};\n\n";
  unit.tasks.push_back(std::move(task));
}

} // namespace

void inventCoroutineLibrary(Unit& unit) {
  unit.text += driver;
  for (const Type::Kind kind : {Type::Void, Type::Bool, Type::Number})
    inventAwaitables(unit, {kind});
  if (unit.has(Feature::Lambdas))
    unit.text += "template <class F> auto schedule(int tag, const F&) { return wait0(tag); }\n\n";
  for (const Class& type : unit.classes)
    if (type.form == Class::Traced)
      inventAwaitables(unit, {Type::Object, &type});
  for (unsigned count = 0; count < 3; ++count)
    inventTask(unit);
  for (unsigned count = unit.random.between(1, 3); count > 0; --count)
    defineHelper(unit, Helper::Coroutine);
}

bool mayAwaitInList(const Body& body) { return body.mayAwait && mixesFreely(body.unit); }

Features featuresOfNextStatement(Body& body) {
  Features features = body.unit.features;
  if (body.mayAwait && !mixesFreely(body.unit) && body.random.percent(60))
    features.remove(apartFromAwaits);
  return features;
}

Expression await(Body& body, Site site, Type result) {
  if (!mayAwaitHere(body))
    return {};
  const std::optional<Lambda> callback =
      result.kind == Type::Void && body.unit.uses(Feature::Lambdas, 40) ? lambda(body, site, result)
                                                                        : std::nullopt;
  const Expression operand = callback
                                 ? fmt::format("schedule({}, {})", body.unit.tag(), callback->text)
                                 : callAmong(body, site, result, body.unit.awaitables);
  if (!operand)
    return {};
  body.spend(awaitCost);
  body.hasAwaited = true;
  return "(co_await " + *operand + ")";
}

Expression yield(Body& body, Site site) {
  if (!mayAwaitHere(body) ||
      (body.task->yielded.target && !admits(body, site, *body.task->yielded.target)))
    return {};
  body.spend(awaitCost);
  body.hasAwaited = true;
  site.isTransient = true;
  site.extends = false;
  return "(co_yield " + valueOf(body, site.operand(), body.task->yielded) + ")";
}

// All that the coroutine refers to lasts until the end of the full-expression.
Expression drive(Body& body, Site site) {
  if (body.unit.coroutines.empty())
    return {};
  const Task& task = body.unit.tasks[0];
  Expression made;
  if (!body.unit.uses(Feature::Lambdas, 40))
    made = callAmong(body, site, {}, body.unit.coroutines);
  else if (const std::optional<Lambda> closure = lambda(body, site, task.returned, &task)) {
    body.spend(closure->cost);
    made = fmt::format("({})({})", closure->text, body.unit.tag());
  }
  return made ? Expression(fmt::format("drive({}, {}.h)", body.unit.tag(), *made)) : std::nullopt;
}

} // namespace unwindle::random
