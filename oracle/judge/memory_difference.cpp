#include "oracle/judge/memory_difference.h"

#include "oracle/judge/render.h"

#include <fmt/format.h>

namespace unwindle::judge {
namespace {

using namespace core;
using machine::Label;

std::string occasionOf(const Program& program, const machine::Event& event) {
  switch (event.kind) {
  case EventKind::Call: return "when " + program.callees[CalleeId{event.id}].name + " is called";
  case EventKind::Return: return "when the entry returns";
  case EventKind::Escape: return "when the exception escapes";
  default: return "when the program terminates";
  }
}

std::string cellText(const Program& program, Type type, uint64_t word, const char* unnamed) {
  if (type != Type::Ptr)
    return numberText(type, word);
  if (KnownObject::isIn(word))
    return "&" + nameOf(program, KnownObject::in(word));
  return word == 0 ? "null" : unnamed;
}

/// From the three words of a named object.
std::string deallocationText(std::span<const uint64_t> words) {
  static constexpr const char* names[] = {"kept", "delete", "delete[]", "free"};
  return fmt::format("{}{}{}", words[0] < std::size(names) ? names[words[0]] : "?",
                     words[1] == 0 ? "" : fmt::format(",size={}", words[1]),
                     words[2] == 0 ? "" : fmt::format(",align={}", words[2]));
}

} // namespace

MemoryDifference describeMemory(const machine::Code& code, const Execution& expected, size_t event,
                                const Trace& observed, size_t item, size_t word) {
  const Program& program = code.program;
  const machine::Event& shown = expected.events[event];
  const Label* labels = &expected.labels[event == 0 ? 0 : expected.labelEnds[event - 1]];
  const Label& label = labels[word];
  std::span<const uint64_t> seen = observed.memoryOf(observed[item]);
  auto difference = [&](std::string summary, const std::string& what, const std::string& due,
                        const std::string& found) {
    return MemoryDifference{item, std::move(summary), fmt::format("[{}={}]", what, due),
                            fmt::format("[{}={}]", what, found)};
  };

  if (label.kind == Label::Kind::WrongFrees)
    return difference(
        "storage is freed in another form, size or alignment than it was allocated in",
        "wrong-frees", "0", std::to_string(seen[word]));
  if (label.kind == Label::Kind::Variant) {
    auto text = [](uint64_t variant) { return variant == 1 ? "complete" : "base"; };
    return difference(fmt::format("{} is called in its variant for a {} object, and not a {} one",
                                  program.callees[CalleeId{shown.id}].name, text(seen[word]),
                                  text(shown.memory[word].value)),
                      "variant", text(shown.memory[word].value), text(seen[word]));
  }
  std::string what = nameOf(program, label.object);
  if (label.kind == Label::Kind::Deallocation) {
    size_t first = word;
    while (first != 0 && labels[first - 1].kind == label.kind)
      --first;
    first = word - ((word - first) % 3);
    uint64_t due[] = {shown.memory[first].value, shown.memory[first + 1].value,
                      shown.memory[first + 2].value};
    // A damaged trace may end among the three.
    uint64_t found[3] = {};
    std::ranges::copy(seen.subspan(first, std::min<size_t>(3, seen.size() - first)), found);
    const char* fault = "is freed in another form, size or alignment than is due";
    if (due[0] == 0 || found[0] == 0)
      fault = due[0] == 0 ? "is freed when it must not be" : "is never freed";
    return difference(fmt::format("{} {}", what, fault), what, deallocationText(due),
                      deallocationText(found));
  }
  if (label.kind == Label::Kind::EscapedCell)
    what = fmt::format("given({}#{}){}", program.callees[CalleeId{label.object.id}].key,
                       label.object.nth,
                       label.object.offset == 0 ? "" : fmt::format("+{}", label.object.offset));
  std::string due = cellText(program, label.type, shown.memory[word].value, "an-address");
  std::string found = cellText(program, label.type, seen[word], "another-address");
  return difference(
      fmt::format("{} holds {}, and not {}, {}", what, found, due, occasionOf(program, shown)),
      what, due, found);
}

} // namespace unwindle::judge
