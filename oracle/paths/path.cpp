#include "oracle/paths/path.h"

#include "oracle/input_error.h"

#include <fmt/format.h>
#include <llvm/ADT/StringRef.h>

namespace unwindle::paths {

using namespace core;

namespace {

[[noreturn]] void refuse(llvm::StringRef item, std::string_view problem) {
  throw InputError(fmt::format("bad path at '{}': {}", item.str(), problem));
}

/// Splits at the commas that are outside brackets, since keys and types may hold commas.
std::vector<llvm::StringRef> splitItems(llvm::StringRef text) {
  std::vector<llvm::StringRef> items;
  size_t start = 0;
  int depth = 0;
  bool inKey = true;
  for (size_t at = 0; at <= text.size(); ++at) {
    char character = at < text.size() ? text[at] : ',';
    if (character == '#' || text.slice(start, at).trim() == "seed")
      inKey = false;
    else if (!inKey)
      depth += static_cast<int>(character == '<' || character == '(') -
               static_cast<int>(character == '>' || character == ')');
    if (at == text.size() || (character == ',' && !inKey && depth == 0)) {
      if (llvm::StringRef item = text.slice(start, at).trim(); !item.empty())
        items.push_back(item);
      start = at + 1;
      inKey = true;
    }
  }
  return items;
}

template <class Number> Number positive(llvm::StringRef item, llvm::StringRef text) {
  Number number = 0;
  if (text.getAsInteger(10, number) || number == 0)
    refuse(item, "a number from 1 must follow the colon");
  return number;
}

Decision parseDecision(llvm::StringRef item, llvm::StringRef text, const Program& program) {
  if (text.consume_front("throw")) {
    bool named = text.consume_front(":");
    std::vector<std::string> known;
    for (TypeId id : program.types.ids()) {
      if (!program.types[id].environmentThrows)
        continue;
      if (named ? program.types[id].name == text.trim() : text.empty())
        return {.thrown = indexOf(id)};
      known.push_back(program.types[id].name);
    }
    refuse(item, known.empty() ? "nothing can be thrown here"
                               : fmt::format("the types are: {}", fmt::join(known, ", ")));
  }
  if (text.consume_front("write:"))
    return {.writes = positive<uint64_t>(item, text)};
  if (text.consume_front("same:"))
    return {.repeats = positive<uint32_t>(item, text)};
  int64_t number = text == "true" ? 1 : 0;
  if (text != "true" && text != "false" && text != "null" && text != "fail" &&
      text.getAsInteger(10, number))
    refuse(item, "a decision is a number, true, false, null, fail, throw, throw:TYPE, write:CELLS "
                 "or same:ARGUMENT");
  return {.fixed = true, .number = static_cast<uint64_t>(number)};
}

Override parseOverride(llvm::StringRef item, const Program& program) {
  auto [key, rest] = item.split('#');
  auto [count, decision] = rest.split('=');
  uint32_t nth = 0;
  if (count.trim().getAsInteger(10, nth) || nth == 0)
    refuse(item, "write NAME#N=DECISION, with N from 1");
  std::vector<std::string> known;
  for (CalleeId id : program.callees.ids()) {
    if (program.callees[id].key == key.trim())
      return {id, nth, parseDecision(item, decision.trim(), program)};
    known.push_back(program.callees[id].key);
  }
  refuse(item, fmt::format("the names are: {}", fmt::join(known, ", ")));
}

} // namespace

Decision Path::decide(const machine::Code& code, CalleeId callee, uint32_t nth) const {
  return overrule(defaultDecision(seed, code.keyHashes[callee], nth), callee, nth);
}

Decision Path::overrule(Decision seeded, CalleeId callee, uint32_t nth) const {
  for (const Override& given : overrides)
    if (given.callee == callee && given.nth == nth)
      return given.applyTo(seeded);
  return seeded;
}

std::string printPath(const Path& path, const Program& program) {
  std::vector<std::string> items;
  if (path.seed != 0 || path.overrides.empty())
    items.push_back(fmt::format("seed={}", path.seed));
  for (const auto& [callee, nth, decision] : path.overrides) {
    std::string what = std::to_string(static_cast<int64_t>(decision.number));
    if (decision.throws())
      what =
          decision.thrown == 0 ? "throw" : "throw:" + program.types[TypeId{decision.thrown}].name;
    else if (decision.writes != 0)
      what = fmt::format("write:{}", decision.writes);
    else if (decision.repeats != 0)
      what = fmt::format("same:{}", decision.repeats);
    else if (callee == program.allocator && decision.isNull())
      what = "fail";
    items.push_back(fmt::format("{}#{}={}", program.callees[callee].key, nth, what));
  }
  return fmt::format("{}", fmt::join(items, ","));
}

Path parsePath(std::string_view text, const Program& program) {
  Path path;
  for (llvm::StringRef item : splitItems(text)) {
    if (auto [name, seed] = item.split('='); name.trim() != "seed")
      path.overrides.push_back(parseOverride(item, program));
    else if (seed.trim().getAsInteger(10, path.seed))
      refuse(item, "the seed is a number");
  }
  return path;
}

} // namespace unwindle::paths
