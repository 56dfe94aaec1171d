#include "harness/known/editor.h"

#include "oracle/core/walk.h"

#include <map>

namespace unwindle::known {

using namespace core;

namespace {

std::vector<Site> select(llvm::ArrayRef<Site> sites, llvm::function_ref<bool(Site)> isWanted) {
  std::vector<Site> found;
  llvm::copy_if(sites, std::back_inserter(found), isWanted);
  return found;
}

/// A model of a library function has no wall, even if the function is `noexcept`.
bool libraryMayThrow(const Program& program, FunctionId function) {
  return llvm::any_of(reachOf(program, {.function = function}).functions, [&](FunctionId id) {
    bool throws = program.functions[id].stub.has_value();
    forEachStatement(program.functions[id].body, [&](const Statement& each) {
      const auto* action = as<Perform>(&each);
      throws |= as<core::Throw>(&each) ||
                (action && llvm::is_contained({Primitive::Allocate, Primitive::AllocateAligned,
                                               Primitive::RethrowException},
                                              action->primitive));
    });
    return throws;
  });
}

} // namespace

void forEachIn(Block& block, llvm::function_ref<void(Statement&)> visit) {
  for (Statement& statement : block) {
    visit(statement);
    for (Block* inner : blocksOf(statement))
      forEachIn(*inner, visit);
  }
}

Editor::Editor(const Program& program, const Function& function, bool isCertain)
    : program(program), function(function), isCertain(isCertain) {
  index(function.body, nullptr);
}

void Editor::index(const Block& block, Site parent) {
  for (const Statement& statement : block) {
    size_t first = sites.size();
    sites.push_back(&statement);
    std::visit(
        [&](const auto& node) {
          if constexpr (requires { node.id; })
            nextId = std::max(nextId, indexOf(node.id) + 1);
        },
        statement.node);
    if (const auto* scope = as<Scope>(&statement))
      scopes[scope->id] = &statement;
    for (const Block* inner : blocksOf(statement))
      index(*inner, &statement);
    places[&statement] = {parent, first, sites.size()};
  }
}

llvm::ArrayRef<Site> Editor::inside(Site site) const {
  return all().take_front(places.at(site).end).drop_front(places.at(site).index + 1);
}

llvm::ArrayRef<Site> Editor::between(Site first, Site last) const {
  size_t end = places.at(last).index;
  return all().take_front(end).drop_front(std::min(places.at(first).end, end));
}

llvm::ArrayRef<Site> Editor::restOf(Site outer, Site site) const {
  return all().take_front(places.at(outer).end).drop_front(places.at(site).end);
}

std::vector<Site> Editor::cleanups(llvm::ArrayRef<Rule> rules) const {
  return select(sites, [&](Site site) {
    return as<Cleanup>(site) && llvm::is_contained(rules, cleanupAt(site).rule);
  });
}

std::vector<Site> Editor::cleanupsOwnedBy(Site scope) const {
  return select(inside(scope),
                [&](Site site) { return as<Cleanup>(site) && ownerOf(site) == scope; });
}

std::vector<Site> Editor::cancelsOf(Site cleanup) const {
  return select(inside(ownerOf(cleanup)), [&](Site site) {
    return as<Cancel>(site) && as<Cancel>(site)->cleanup == cleanupAt(cleanup).id;
  });
}

Site Editor::initializerOf(Site cleanup) const {
  Site outermost = nullptr;
  for (Site site = parentOf(cleanup); site != ownerOf(cleanup); site = parentOf(site))
    outermost = as<Scope>(site) ? site : outermost;
  return outermost;
}

Site Editor::blockAround(Site site) {
  Site parent = parentOf(site);
  if (parent && as<Scope>(parent))
    return parent;
  auto holdsSite = [&](const Block* block) {
    return llvm::is_contained(llvm::make_pointer_range(*block), site);
  };
  std::vector<const Block*> blocks = parent ? blocksOf(*parent) : std::vector{&function.body};
  return &addedScopes
              .try_emplace(*llvm::find_if(blocks, holdsSite), Statement{Scope{ScopeId{nextId++}}})
              .first->second;
}

bool Editor::isInCleanup(Site site) const {
  Site parent = parentOf(site);
  return parent && (as<Cleanup>(parent) || isInCleanup(parent));
}

bool Editor::mayThrow(Site site) const {
  const auto* call = as<Call>(site);
  if (!call)
    return as<core::Throw>(site) || as<Rethrow>(site);
  if (call->callee.kind != Operand::Kind::Function)
    return true;
  const Function& callee = program.functions[FunctionId{call->callee.id}];
  if (callee.stub)
    return callee.stub->mayThrow;
  return !callee.body.empty() && !as<Wall>(&callee.body[0]) &&
         (callee.provider != Provider::Library ||
          libraryMayThrow(program, FunctionId{call->callee.id}));
}

bool Editor::mayThrowWhenRun(Site site) const {
  return as<Cleanup>(site) && llvm::any_of(inside(site), [&](Site each) { return mayThrow(each); });
}

Register Editor::newFlag() { return Register(function.registers.size() + flagCount++); }

Statement Editor::set(Register flag, bool value) {
  return {Compute{flag, Operation::Copy, Type::Bool, constant(value ? 1 : 0)}};
}

Statement Editor::when(Register flag, Block then) { return {If{flag, std::move(then), {}}}; }

Statement Editor::wrongly(Block body) {
  if (!llvm::is_contained(modelsUsed, model))
    modelsUsed.push_back(model);
  // No other constant has an id, so `ModelledProgram` can find its switches.
  Operand isOn = constant(1);
  isOn.id = model + 1;
  if (!isCertain)
    body = {{Choose{Latitude{}, {std::move(body), {}}}}};
  return {If{isOn, std::move(body), {}}};
}

Statement Editor::newCleanup(RunsOn runsOn, Site scope, Block body) {
  return {Cleanup{CleanupId{nextId++}, runsOn, as<Scope>(scope)->id, Rule::Evaluation, "",
                  std::move(body)}};
}

Block Editor::copyOf(Block block) {
  // By the kind of statement that has the identity.
  std::map<std::pair<size_t, uint32_t>, uint32_t> fresh;
  auto keyOf = []<class Id>(Id id) {
    return std::pair(std::is_same_v<Id, ScopeId>     ? 0
                     : std::is_same_v<Id, CleanupId> ? 1
                                                     : 2,
                     indexOf(id));
  };
  forEachIn(block, [&](Statement& statement) {
    std::visit(
        [&](auto& node) {
          if constexpr (requires { node.id; })
            fresh[keyOf(node.id)] = nextId++;
        },
        statement.node);
  });
  auto renew = [&]<class Id>(Id& id) {
    if (auto found = fresh.find(keyOf(id)); found != fresh.end())
      id = Id{found->second};
  };
  forEachIn(block, [&](Statement& statement) {
    std::visit(
        [&](auto& node) {
          if constexpr (requires { node.id; })
            renew(node.id);
          if constexpr (requires { node.owner; })
            renew(node.owner);
          if constexpr (requires { node.cleanup; })
            renew(node.cleanup);
          if constexpr (requires { node.label; })
            renew(node.label);
        },
        statement.node);
  });
  return block;
}

Register Editor::wrongThroughout(Site site) {
  Register flag = newFlag();
  before(site, set(flag, false));
  before(site, wrongly({set(flag, true)}));
  after(site, set(flag, false));
  return flag;
}

void Editor::rewrite(Site scope, Block (*change)(const Block&)) {
  Register flag = wrongThroughout(scope);
  edits[scope].change = change;
  edits[scope].isChanged = flag;
}

Register Editor::skip(Site site) {
  Register isSkipped = newFlag();
  before(site, set(isSkipped, false));
  before(site, wrongly({set(isSkipped, true)}));
  unless(isSkipped, site);
  return isSkipped;
}

// A newer cleanup withdraws it just before its turn.
void Editor::lose(Site cleanup, RunsOn exits, std::optional<Register> flag) {
  Statement loss = wrongly({{Cancel{cleanupAt(cleanup).id}}});
  after(cleanup, newCleanup(exits, ownerOf(cleanup), {flag ? when(*flag, {loss}) : loss}));
}

void Editor::keepForUnwinding(Site cleanup, Site cancel) {
  Register isKept = skip(cancel);
  before(cleanup, set(isKept, false));
  after(cleanup, newCleanup(RunsOn::Normal, ownerOf(cleanup), {when(isKept, {*cancel})}));
}

Register Editor::isPending(Site cleanup) {
  if (std::optional<Register> known = edits[cleanup].isPending)
    return *known;
  Register flag = newFlag();
  edits[cleanup].isPending = flag;
  before(cleanup, newCleanup(RunsOn::Always, ownerOf(cleanup), {set(flag, false)}));
  after(cleanup, set(flag, true));
  for (Site cancel : cancelsOf(cleanup))
    after(cancel, set(flag, false));
  return flag;
}

void Editor::keepStorage(Site scope) {
  for (Site site : inside(scope))
    if (const auto* live = as<Live>(site); live && live->owner == as<Scope>(scope)->id) {
      edits[site].isRemoved = true;
      // The compiler may still reuse it from then on.
      Perform end{
          {}, Primitive::EndLifetime, {live->slot, constant(function.slots[live->slot].size)}};
      after(site, newCleanup(RunsOn::Always, scope, {{end}}));
    }
}

Block Editor::moved(Site cleanup, Site scope) {
  const Cleanup& old = cleanupAt(cleanup);
  Register flag = isPending(cleanup);
  return {when(
      flag, {{Cancel{old.id}}, set(flag, false), newCleanup(old.runsOn, scope, copyOf(old.body))})};
}

Block Editor::runNow(Site cleanup) {
  Register flag = isPending(cleanup);
  Block steps{{Cancel{cleanupAt(cleanup).id}}, set(flag, false)};
  llvm::append_range(steps, copyOf(cleanupAt(cleanup).body));
  return {when(flag, std::move(steps))};
}

void Editor::apply(const Block& original, Block& copy) {
  Block result;
  for (auto [old, statement] : llvm::zip_equal(original, copy)) {
    for (auto [from, to] : llvm::zip_equal(blocksOf(old), blocksOf(statement)))
      apply(*from, *to);
    Edits own = std::move(edits[&old]);
    if (auto* scope = std::get_if<Scope>(&statement.node)) {
      scope->body.insert(scope->body.begin(), own.first.begin(), own.first.end());
      llvm::append_range(scope->body, own.last);
      if (own.change)
        statement = {
            If{own.isChanged, copyOf({{Scope{scope->id, own.change(scope->body)}}}), {statement}}};
    }
    for (Register flag : own.skipFlags)
      statement = {If{flag, {}, {statement}}};
    llvm::append_range(result, own.before);
    if (!own.isRemoved)
      result.push_back(std::move(statement));
    llvm::append_range(result, own.after);
  }
  copy = std::move(result);
  if (auto added = addedScopes.find(&original); added != addedScopes.end())
    copy = {{Scope{as<Scope>(&added->second)->id, std::move(copy)}}};
}

void Editor::applyTo(Function& copy) {
  apply(function.body, copy.body);
  for (uint32_t count = 0; count < flagCount; ++count)
    copy.body.insert(copy.body.begin(), set(copy.registers.add(Type::Bool), false));
}

} // namespace unwindle::known
