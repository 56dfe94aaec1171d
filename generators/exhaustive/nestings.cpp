#include "generators/exhaustive/nestings.h"

#include <fmt/format.h>

#include <cassert>
#include <set>

namespace unwindle::exhaustive {

namespace {

// Campaigns store programs by number. Raise this when the grammar, its order or its text changes.
constexpr unsigned grammarVersion = 1;

/// Whether the index falls among the next `count` choices. If not, it moves past them.
bool isAmong(uint64_t& index, uint64_t count) {
  if (index < count)
    return true;
  index -= count;
  return false;
}

/// Takes one of `count` choices out of an index that stands for several at once.
uint64_t takeDigit(uint64_t& index, uint64_t count) {
  return std::exchange(index, index / count) % count;
}

} // namespace

/// Turns a number into its program, by going through the choices in the order that counts them.
class Nestings::Writer {
public:
  explicit Writer(Nestings& all) : all(all) {}

  std::string function(const Nesting& program) {
    add(fmt::format("void {}() {{", program.entry()));
    block(program.size, {}, program.index);
    add("}");
    std::string text;
    for (const Line& line : lines)
      text +=
          fmt::format("{:{}}{}{}\n", "", 2 * line.depth,
                      labels.contains(line.gap) ? fmt::format("l{}: ", line.gap) : "", line.text);
    return text;
  }

private:
  struct Line {
    unsigned depth;
    std::string text;
    unsigned gap;
  };

  void add(std::string text, unsigned gap = 0) { lines.push_back({depth, std::move(text), gap}); }

  void block(unsigned size, Context context, uint64_t index) {
    unsigned length = 0;
    for (context.gapsBeside = 1; !isAmong(index, all.sequences(size, length, context)); ++length)
      ++context.gapsBeside;
    for (unsigned gap = 0; gap <= length; ++gap)
      openGaps.push_back(++lastTag);
    ++depth;
    for (unsigned position = 0;; ++position) {
      unsigned gap = openGaps[context.gapsOutside + position];
      add(fmt::format("step({});", gap), gap);
      if (position == length)
        break;
      unsigned first = 1;
      while (!isAmong(index, all.statements(first, context) *
                                 all.sequences(size - first, length - position - 1, context)))
        ++first;
      statement(first, context, takeDigit(index, all.statements(first, context)));
      size -= first;
    }
    --depth;
    openGaps.resize(context.gapsOutside);
  }

  void statement(unsigned size, Context context, uint64_t index) {
    for (const Form& form : all.formsOf(size, context))
      if (isAmong(index, all.instances(form)))
        return write(form, index);
    assert(false && "the index is past the count");
  }

  void write(const Form& form, uint64_t index) {
    unsigned tag = ++lastTag;
    switch (form.kind) {
    case Form::Kind::Jump: return add(fmt::format("if (pick({})) {};", tag, form.text));
    case Form::Kind::Goto:
      labels.insert(openGaps[form.target]);
      return add(fmt::format("if (pick({})) goto l{};", tag, openGaps[form.target]));
    case Form::Kind::Scope: add(fmt::format("{{ Guard g{0}({0});", tag)); break;
    case Form::Kind::Loop: add(fmt::format("while (pick({})) {{", tag)); break;
    case Form::Kind::Try: add("try {"); break;
    }
    for (const auto& [size, context] : form.blocks) {
      block(size, context, takeDigit(index, all.blocks(size, context)));
      add(&size == &form.blocks.back().size ? "}" : fmt::format("}} catch ({}) {{", form.text));
    }
  }

  Nestings& all;
  std::vector<Line> lines;
  std::vector<unsigned> openGaps; ///< The tags of those in the blocks that are being written.
  std::set<unsigned> labels;
  unsigned depth = 0;
  unsigned lastTag = 0;
};

std::string Nesting::entry() const { return fmt::format("size{}_{}", size, index); }

Nestings::Nestings(const random::CaseOptions& options)
    : exceptions(options.exceptions),
      throwingDestructors(options.exceptions && options.throwingDestructors) {}

std::string Nestings::family() const {
  return fmt::format("grammar {}, {}", grammarVersion,
                     throwingDestructors ? "with throwing destructors"
                     : exceptions        ? "without throwing destructors"
                                         : "without exceptions");
}

std::vector<Nestings::Form> Nestings::formsOf(unsigned size, Context context) const {
  std::vector<Form> forms;
  if (size == 1) {
    for (auto [jump, isAllowed] : {std::pair{"return", true},
                                   {"throw Error()", exceptions},
                                   {"throw", context.inHandler},
                                   {"break", context.inLoop},
                                   {"continue", context.inLoop}})
      if (isAllowed)
        forms.push_back({Form::Kind::Jump, jump});
    for (unsigned target = 0; target < context.gapsOutside; ++target)
      forms.push_back({.kind = Form::Kind::Goto, .target = target});
  }
  Context plain = context.inside();
  Context loop = plain;
  Context handler = plain;
  loop.inLoop = handler.inHandler = true;
  forms.push_back({Form::Kind::Scope, {}, {{size - 1, plain}}});
  forms.push_back({Form::Kind::Loop, {}, {{size - 1, loop}}});
  for (unsigned tried = 0; exceptions && tried < size; ++tried)
    for (const char* caught : {"...", "Error&"})
      forms.push_back({Form::Kind::Try, caught, {{tried, plain}, {size - 1 - tried, handler}}});
  return forms;
}

uint64_t Nestings::blocks(unsigned size, Context context) {
  uint64_t count = 0;
  for (unsigned length = 0; length <= size; ++length) {
    context.gapsBeside = length + 1;
    count += sequences(size, length, context);
  }
  return count;
}

uint64_t Nestings::sequences(unsigned size, unsigned length, Context context) {
  if (length == 0 || size < length)
    return size == length ? 1 : 0;
  auto [known, isNew] = knownSequences.try_emplace({size, length, context});
  for (unsigned first = 1; isNew && first + length - 1 <= size; ++first)
    known->second += statements(first, context) * sequences(size - first, length - 1, context);
  return known->second;
}

uint64_t Nestings::statements(unsigned size, Context context) {
  uint64_t count = 0;
  for (const Form& form : formsOf(size, context))
    count += instances(form);
  return count;
}

uint64_t Nestings::instances(const Form& form) {
  uint64_t count = 1;
  for (const auto& [size, context] : form.blocks)
    count *= blocks(size, context);
  return count;
}

uint64_t Nestings::countOf(unsigned size) {
  assert(size <= largestNesting);
  return blocks(size, {});
}

uint64_t Nestings::countUpTo(unsigned size) {
  return countOf(size) + (size == 0 ? 0 : countUpTo(size - 1));
}

std::vector<Nesting> Nestings::between(uint64_t first, uint64_t end) {
  std::vector<Nesting> programs;
  for (uint64_t position = first; position < end; ++position) {
    Nesting program{0, position};
    while (!isAmong(program.index, program.total = countOf(program.size)))
      ++program.size;
    programs.push_back(program);
  }
  return programs;
}

std::string Nestings::caseOf(const std::vector<Nesting>& programs) {
  std::string text = fmt::format(
      "{}struct Guard {{ Guard(int); ~Guard(){}; }};\nvoid step(int);\nbool pick(int) noexcept;\n",
      exceptions ? "struct Error { Error(); Error(const Error&); ~Error(); };\n"
                 : "// flags: -fno-exceptions\n",
      throwingDestructors ? " noexcept(false)" : "");
  for (const Nesting& program : programs)
    text += "\n" + Writer(*this).function(program);
  return text;
}

} // namespace unwindle::exhaustive
