#include "harness/triage/reduce/reducers.h"

#include <fmt/format.h>
#include <llvm/ADT/StringRef.h>

namespace unwindle::triage {

using namespace syntax;

namespace {

/// Makes a function return nothing and never suspend. False if it was no coroutine.
bool makePlain(const Draft& draft, NodeId function, bool keepsOperands, Edit& edit) {
  edit.changes.push_back({draft[function].resultType, "void "});
  // The uses of the promise are placed at these tokens, and go when they are written anew.
  if (std::optional<NodeId> body = draft.bodyOf(function))
    for (Range token : draft.tokens)
      if (token.begin == draft[*body].range.begin ||
          (draft[function].range.contains(token) && token.end <= draft[*body].range.begin &&
           draft.at(token) == draft[function].name))
        edit.changes.push_back({token, std::string(draft.at(token))});
  bool wasCoroutine = false;
  for (NodeId inner = function + 1; inner <= draft[function].last; ++inner) {
    const Node& node = draft[inner];
    auto [begin, end] = node.range;
    llvm::StringRef text = draft.at(node.range);
    if (node.kind == Kind::Return && text.consume_front("co_return")) {
      if (keepsOperands)
        llvm::append_values(edit.changes, Change{{begin, end - text.size()}, "return void("},
                            Change{{end - 1, end}, ");"});
      else
        edit.changes.push_back({node.range, "return;"});
    } else if (node.kind == Kind::Call &&
               (text.consume_front("co_await") || text.consume_front("co_yield"))) {
      Edits values = draft.simplestValues(node, {&node.range, 1});
      Edit value = values.empty() ? Edit{{{node.range, "void()"}}} : values[0];
      if (keepsOperands)
        value.changes = {{{begin, end - text.size()}, "("},
                         {{end, end}, ", " + value.changes[0].text + ")"}};
      merge(edit, value);
    } else {
      inner = node.kind == Kind::Lambda ? node.last : inner;
      continue;
    }
    wasCoroutine = true;
    inner = keepsOperands ? inner : node.last;
  }
  return wasCoroutine;
}

} // namespace

// Most faults in a coroutine do not need it to be one, and its classes are most of its case.
void dropSuspensions(const Draft& draft, Edits& edits) {
  for (bool keepsOperands : {false, true})
    for (NodeId id : draft.ids()) {
      if (!draft[id].isEntry || draft[id].resultType.empty())
        continue;
      Edit edit;
      bool hasCoroutine = makePlain(draft, id, keepsOperands, edit);
      if (hasCoroutine)
        edits.push_back(edit);
      // The entry may only hand on the task of another.
      size_t alone = edit.changes.size();
      for (NodeId other : draft.ids())
        if (const Node& node = draft[other];
            other != id && draft.bodyOf(other) && !node.hasFixedName &&
            draft.at(node.resultType) == draft.at(draft[id].resultType))
          hasCoroutine |= makePlain(draft, other, keepsOperands, edit);
      if (hasCoroutine && edit.changes.size() > alone)
        edits.push_back(std::move(edit));
    }
}

// Few faults turn on the promise. Member by member, it would take most of a reduction's time.
void replaceTasks(const Draft& draft, Edits& edits) {
  for (NodeId id : draft.ids()) {
    if (draft[id].name != "promise_type" || draft[draft[id].parent].kind != Kind::Class)
      continue;
    const Node& task = draft[draft[id].parent];
    for (const char* awaiter : {"never", "always"}) {
      Edit& edit = edits.emplace_back();
      std::string receivers;
      for (NodeId member : draft.children(id, Kind::Function))
        if (const Node& node = draft[member]; node.name.starts_with("return_") ||
                                              (node.name == "yield_value" && !node.uses.empty())) {
          std::optional<NodeId> body = draft.bodyOf(member);
          Range head{node.range.begin, body ? draft[*body].range.begin : node.range.end - 1};
          receivers += fmt::format("{};\n", draft.at(head));
          for (NodeId used : draft.children(0, Kind::Class))
            if (draft.holds(member, draft[used].uses))
              edit.needed.push_back(used);
        }
      edit.changes = {{task.range, fmt::format(R"(struct {0} {{ struct promise_type {{
{0} get_return_object();
std::suspend_{1} initial_suspend();
std::suspend_{1} final_suspend() noexcept;
void unhandled_exception();
{2}}}; }};)",
                                               task.name, awaiter, receivers)}};
    }
  }
}

// An awaiter of the library's lets the case's own class go.
void simplifyPromises(const Draft& draft, Edits& edits) {
  for (const Node& node : draft.nodes)
    if (node.name == "initial_suspend" || node.name == "final_suspend")
      for (std::string awaiter : {"std::suspend_always ", "std::suspend_never "})
        edits.push_back({{{node.range, awaiter + node.name + "() noexcept { return {}; }"}}});
}

} // namespace unwindle::triage
