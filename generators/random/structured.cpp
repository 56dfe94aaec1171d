// Structured exceptions, and the frames that are hardest for Windows to unwind.

#include "generators/random/statements.h"

#include <fmt/core.h>

namespace unwindle::random {
namespace {

// Only this one is continued, since a C++ exception or a fault cannot be.
constexpr std::string_view ownCode = "0xe0000001";

std::string someNumber(Body& body) {
  const Variable* found = body.pickVariable({Type::Number});
  return found ? found->text : "0u";
}

Expression acceptAll(Body&, Site) { return "1"; }

Expression acceptOwnCode(Body& body, Site) {
  return fmt::format("_exception_code() {} {}", body.random.pick({"==", "==", "!="}), ownCode);
}

Expression askQuietly(Body& body, Site) { return fmt::format("pick({})", body.unit.tag()); }

/// It may raise an exception of its own.
Expression askAnything(Body& body, Site site) { return condition(body, site); }

Expression continueOwnCode(Body& body, Site site) {
  const std::string test = *askQuietly(body, site);
  return fmt::format("_exception_code() == {} && {} ? -1 : {}", ownCode, test,
                     *askQuietly(body, site));
}

constexpr ExpressionProduction verdicts[] = {
    {"filter-all", 4, 0, acceptAll},
    {"filter-code", 3, 0, acceptOwnCode},
    {"filter-quiet", 6, 0, askQuietly},
    {"filter-any", 1, 0, askAnything},
    {"filter-continue", 3, 0, continueOwnCode},
};

std::string filter(Body& body) {
  std::string text;
  body.spend(2);
  if (body.random.percent(50)) {
    const std::string tag = body.unit.tag();
    text += fmt::format("note({}, {}), ", tag, someNumber(body));
  }
  if (const Variable* target = body.pickWritable({Type::Number}); target && body.random.percent(40))
    text += fmt::format("{} += {}u, ", target->text, body.random.between(1, 99));
  return text + *produce(verdicts, body, Site{1});
}

/// Writes the `__try` block, and gives the place of the block after it.
StatementContext guardedBlock(Body& body, StatementContext place) {
  StatementContext inner = place.inside(body.random);
  StatementContext guarded = inner.split(body.random, 2);
  guarded.size += inner.size / 3;
  inner.size -= inner.size / 3;
  guarded.canLeave = true;
  body.code.open("__try");
  block(body, guarded);
  return inner.split(body.random, 1);
}

bool tryExcept(Body& body, StatementContext place) {
  StatementContext handler = guardedBlock(body, place);
  handler.inExcept = true;
  body.code.reopen(fmt::format("__except ({})", filter(body)));
  if (body.random.percent(40))
    note(body, "_exception_code()");
  branch(body, handler);
  body.code.close();
  return true;
}

bool tryFinally(Body& body, StatementContext place) {
  StatementContext finally = guardedBlock(body, place);
  finally.inFinally = true;
  if (!body.unit.options.jumpsOutOfFinally) {
    finally.canBreak = finally.canContinue = finally.canLeave = false;
    finally.isSealed = true;
  }
  body.code.reopen("__finally");
  note(body, body.random.percent(60) ? "_abnormal_termination()" : someNumber(body));
  block(body, finally);
  body.code.close();
  return true;
}

/// Under a condition, so that what follows is not dead.
void perhaps(Body& body, const std::string& statement) {
  body.spend(1);
  body.code.open(fmt::format("if (pick({}))", body.unit.tag()));
  body.code.statement(statement);
  body.code.close();
}

bool raise(Body& body, StatementContext) {
  perhaps(body, fmt::format("RaiseException({}, 0, 0, nullptr)",
                            body.random.percent(70) ? ownCode : "0xe0000009"));
  return true;
}

bool nullStore(Body& body, StatementContext) {
  if (body.unit.options.nullStores)
    perhaps(body, "*nowhere = 1u");
  return body.unit.options.nullStores;
}

bool overAligned(Body& body, StatementContext) {
  if (!body.unit.hasOddFrames)
    return false;
  const unsigned alignment = body.random.pick({32U, 64U, 128U});
  body.code.declaration(fmt::format("alignas({}) {}", alignment, numberDeclaration(body)));
  // An optimiser would otherwise keep it in a register.
  body.spend(1);
  body.code.statement(fmt::format("store({}, &{})", body.unit.tag(), body.variables.back().text));
  return true;
}

bool stackAllocation(Body& body, StatementContext place) {
  if (!body.unit.hasOddFrames || place.inHandler || place.inExcept || place.inFinally)
    return false;
  const std::string name = body.freshName("p");
  body.spend(2);
  body.code.declaration(
      fmt::format("unsigned* {} = static_cast<unsigned*>(__builtin_alloca(4u + peek({}) % 64u))",
                  name, body.unit.tag()));
  body.code.statement(fmt::format("store({}, {})", body.unit.tag(), name));
  body.add({fmt::format("(*{})", name), {Type::Number}, true});
  return true;
}

constexpr StatementProduction guardedStatements[] = {
    {"try-finally", 1, 0, tryFinally},
    {"try-except", 1, 0, tryExcept},
};

constexpr StatementProduction otherStatements[] = {
    {"raise", 6, 0, raise},
    {"null-store", 12, 0, nullStore},
    {"over-aligned", 3, 0, overAligned},
    {"alloca", 3, 0, stackAllocation},
};

} // namespace

bool structuredStatement(Body& body, StatementContext place) {
  if (body.isStructured && place.size >= 3 && body.random.percent(40))
    return produce(guardedStatements, body, place);
  return body.random.percent(4) && produce(otherStatements, body, place);
}

} // namespace unwindle::random
