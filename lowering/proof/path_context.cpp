#include "lowering/proof/path_context.h"

#include "oracle/machine/fault.h"

#include <ctime>

namespace unwindle::proof {

using StepKind = History::Step::Kind;

namespace {

constexpr unsigned settledValueLimit = 300;

} // namespace

double threadSeconds() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) + (static_cast<double>(now.tv_nsec) / 1e9);
}

void PathContext::follow(State& on, Script& picks) {
  state = &on;
  script = &picks;
  nextPick = 0;
}

uint64_t PathContext::pick(Pick first) {
  if (!isReplaying())
    script->push_back(first);
  return (*script)[nextPick++].taken;
}

bool PathContext::decide(Term condition) {
  if (condition == Term::True || condition == Term::False)
    return condition == Term::True;
  if (terms[condition].hasAddress)
    machine::unsupported("a branch on the bits of an address");
  if (terms[condition].hasUndef) {
    if (solver.excludes(smt::Query::ValueIsUndefined, state->facts,
                        terms.withAnyForUndef(condition)))
      return false;
    machine::unsupported("poison that depends on undef");
  }
  Term inverse = terms.invert(condition);
  Pick first{1, 2};
  if (!isReplaying()) {
    if (llvm::is_contained(state->facts, condition) ||
        solver.excludes(smt::Query::SkippedBranchIsTaken, state->facts, inverse))
      first = {1, 1};
    else if (solver.excludes(smt::Query::SkippedBranchIsTaken, state->facts, condition))
      first = {0, 1};
  }
  bool holds = pick(first) != 0;
  // One that follows from the others is kept too, since it may outlive them.
  if (Term fact = holds ? condition : inverse; !llvm::is_contained(state->facts, fact)) {
    state->facts.push_back(fact);
    note({StepKind::Fact, fact});
  }
  return holds;
}

uint64_t PathContext::settle(Term term, std::string_view what) {
  if (std::optional<uint64_t> value = terms.valueOf(term))
    return *value;
  for (unsigned tried = 0; tried < settledValueLimit; ++tried) {
    Pick candidate{0, 1};
    if (!isReplaying()) {
      std::optional<smt::Model> model = solver.satisfy(state->facts);
      if (!model)
        break;
      candidate.taken =
          terms.evaluate(term, [&](Term variable) { return model->lookup(variable); });
    }
    if (uint64_t value = pick(candidate); decide(terms.equal(term, value)))
      return value;
  }
  machine::unsupported(std::string(what) + " that may have very many values");
}

uint32_t PathContext::chooseLatitude(Side which, uint32_t options, uint32_t preferred) {
  if (witness)
    return nextChoice < witness->choices.size() ? witness->choices[nextChoice++] % options : 0;
  uint32_t option = pick({preferred, options, which == Side::Left});
  if (which == Side::Right)
    note({.kind = StepKind::Choice, .number = option});
  return option;
}

Term PathContext::anyValue(unsigned width, uint64_t name) {
  hasGuessed = true;
  if (witness)
    return terms.constant(width, 0);
  Term& variable = variables[{name, width}];
  if (variable == Term::None)
    variable = terms.variable(width);
  return variable;
}

PathContext::Decision::Decision(PathContext& pathContext, core::CalleeId callee, bool isResumed)
    : block(pathContext.state->unusedEnvironmentBlock()), pathContext(pathContext), callee(callee),
      isResumed(isResumed) {
  if (pathContext.witness) {
    core::Decision& kept = pathContext.decisionsByDepth[pathContext.state->left.frames.size() +
                                                        pathContext.state->right.frames.size()];
    if (!isResumed)
      kept = pathContext.witness->path.decide(pathContext.interface.code, callee,
                                              ++pathContext.callCounts[callee]);
    concrete = kept;
  } else {
    pathContext.note(
        {.kind = isResumed ? StepKind::Resume : StepKind::Ask, .number = indexOf(callee)});
  }
}

std::optional<TypeSet> PathContext::Decision::thrown(const core::Stub& stub) {
  const Interface& interface = pathContext.interface;
  bool mayThrow = stub.mayThrow && !interface.thrownTypes.empty();
  if (isResumed)
    return std::nullopt;
  if (pathContext.witness) {
    pathContext.lastThrow = concrete;
    if (core::TypeId type{concrete.thrown};
        concrete.throws() &&
        interface.program.types[type].mayComeFrom(stub.mayThrow, stub.mayRaise))
      return pathContext.typeSets.of({type});
    if (mayThrow && !stub.mayReturn)
      return pathContext.typeSets.of({interface.thrownTypes[0]});
    return std::nullopt;
  }
  // It returns, throws any of the C++ types, or raises one of the codes.
  uint32_t returns = stub.mayReturn || !mayThrow ? 1 : 0;
  uint32_t firstCode = returns + (mayThrow ? 1 : 0);
  uint32_t option =
      pathContext.pickEach(firstCode + (stub.mayRaise ? interface.raisedTypes.size() : 0));
  if (option < returns)
    return std::nullopt;
  pathContext.note({.kind = StepKind::Throw, .block = block});
  return option < firstCode ? pathContext.typeSets.of(interface.thrownTypes)
                            : pathContext.typeSets.of({interface.raisedTypes[option - firstCode]});
}

bool PathContext::Decision::isNull() {
  if (!null) {
    null = pathContext.witness ? concrete.isNull() : pathContext.pickEach(2) != 0;
    if (*null)
      pathContext.note({StepKind::Fixed});
  }
  return *null;
}

bool PathContext::Decision::isAffirmed() {
  if (pathContext.witness)
    return concrete.isAffirmed();
  uint32_t option = pathContext.pickEach(2);
  if (option != 0)
    pathContext.note({.kind = StepKind::Fixed, .number = 1});
  return option != 0;
}

std::optional<uint32_t> PathContext::Decision::repeated(llvm::ArrayRef<uint32_t> earlier) {
  if (pathContext.witness)
    return llvm::is_contained(earlier, concrete.repeats - 1) ? std::optional(concrete.repeats - 1)
                                                             : std::nullopt;
  uint32_t option = earlier.empty() ? 0 : pathContext.pickEach(earlier.size() + 1);
  if (option == 0)
    return std::nullopt;
  pathContext.note({.kind = StepKind::Repeat, .number = earlier[option - 1] + 1});
  return earlier[option - 1];
}

Term PathContext::Decision::number(uint32_t index, core::Type type, uint64_t mask) {
  Terms& terms = pathContext.terms;
  if (pathContext.witness)
    return terms.constant(widthOf(type), core::toBits(type, concrete.value(index, type, mask)));
  Term variable = pathContext.anyValue(widthOf(type), (uint64_t{indexOf(callee)} << 32) + index);
  if (!core::isFloating(type))
    pathContext.note({StepKind::Number, variable});
  return type == core::Type::Bool || core::isFloating(type)
             ? variable
             : terms.both(variable, terms.constant(widthOf(type), mask));
}

Term PathContext::Decision::unknown(uint32_t index, unsigned width) {
  if (pathContext.witness)
    return pathContext.terms.constant(width, 0);
  return pathContext.anyValue(width,
                              (uint64_t{1} << 61) + (uint64_t{indexOf(callee)} << 32) + index);
}

Term fillingOf(Terms& terms, const core::Cell& cell, llvm::function_ref<Term()> number) {
  unsigned width = 8 * core::sizeOf(cell.type);
  switch (cell.fill) {
  case core::Fill::Decided: return terms.resize(number(), width);
  case core::Fill::Null: return terms.constant(64, 0);
  case core::Fill::Table:
    return terms.address(Place{blockIn(Space::Global, cell.table.id)}.address() + cell.table.value);
  case core::Fill::Untouched:
  case core::Fill::Reference: break;
  }
  return terms.undef(width);
}

void PathContext::makeUp(SideState& side, Block exception, core::TypeId type) {
  const core::Shape& shape = interface.program.shapes[interface.program.types[type].shape];
  if (interface.program.types[type].code)
    return;
  side.cells.set({Kind::Size, exception}, {terms.constant(64, shape.size)});
  for (const core::Cell& cell : shape.cells)
    side.cells.set(
        {Kind::Memory, exception, cell.offset}, {fillingOf(terms, cell, [&] {
          unsigned width = widthOf(cell.type);
          if (witness)
            return terms.constant(
                width, core::toBits(cell.type, lastThrow.value(cell.offset, cell.type, cell.mask)));
          Term any = anyValue(width, ~Place{exception, cell.offset}.address());
          return width == 1 ? any : terms.both(any, terms.constant(width, cell.mask));
        })});
}

void PathContext::narrow(SideState& side, Block exception, TypeSet types) {
  note({.kind = StepKind::Narrow, .number = indexOf(types), .block = exception});
  auto found = std::ranges::find(side.exceptions, exception, &Exception::object);
  if (found == side.exceptions.end())
    return;
  found->types = types;
  if (typeSets[types].size() == 1)
    makeUp(side, exception, typeSets[types][0]);
}

} // namespace unwindle::proof
