#include "lowering/driver/dejagnu.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/GlobPattern.h>
#include <llvm/Support/Regex.h>

namespace unwindle::driver {

using llvm::StringRef;
using Words = std::vector<StringRef>;

namespace {

/// The words of a Tcl list, each without its braces or quotes. It ends at a brace that it did not
/// open.
Words wordsOfList(StringRef text) {
  Words words;
  while (!(text = text.ltrim()).empty() && text.front() != '}') {
    size_t end = 1;
    if (text.front() == '{') {
      for (int depth = 1; end < text.size() && depth != 0; ++end)
        depth += static_cast<int>(text[end] == '{') - static_cast<int>(text[end] == '}');
    } else if (text.front() == '"') {
      while (end < text.size() && text[end] != '"')
        end += text[end] == '\\' ? 2 : 1;
      end += end < text.size() ? 1 : 0;
    } else {
      end = text.find_first_of(" \t\r}");
    }
    bool isWrapped = text.front() == '{' || text.front() == '"';
    words.push_back(isWrapped ? text.slice(1, end - 1) : text.take_front(end));
    text = text.substr(end);
  }
  return words;
}

/// Puts the standards in order.
int yearOf(StringRef standard) {
  static const std::map<StringRef, int> nicknames{{"98", -2}, {"0x", 11}, {"1y", 14}, {"1z", 17},
                                                  {"2a", 20}, {"2b", 23}, {"2c", 26}, {"03", -2}};
  int year = 0;
  return nicknames.contains(standard)       ? nicknames.at(standard)
         : llvm::to_integer(standard, year) ? year
                                            : 0;
}

/// Most keywords that we do not know name something that this target has. Some do not.
enum class Truth : uint8_t { No, Maybe, Yes };

Truth negated(Truth truth) { return static_cast<Truth>(2 - static_cast<int>(truth)); }
Truth truthOf(bool holds) { return holds ? Truth::Yes : Truth::No; }

Truth keywordHolds(StringRef word, int year) {
  if (word.contains('-')) {
    auto triple = llvm::expectedToOptional(llvm::GlobPattern::create(word));
    return truthOf(triple && triple->match("x86_64-pc-linux-gnu"));
  }
  if (word.consume_front("c++")) {
    auto [standard, reach] = word.split('_');
    return truthOf(word.empty()      ? true
                   : reach == "only" ? year == yearOf(standard)
                   : reach == "down" ? year <= yearOf(standard)
                                     : year >= yearOf(standard));
  }
  static const llvm::Regex lacked("^(ia32|ilp32|llp64|x32|int16|be|implicit_constexpr|"
                                  "(arm|aarch64|powerpc|riscv|mips|s390|avr)_.*)$");
  static const llvm::Regex had("^(native|lp64|int32|int32plus|int128|le|x86|hosted|exceptions)$");
  return lacked.match(word) ? Truth::No : had.match(word) ? Truth::Yes : Truth::Maybe;
}

/// An expression with `!`, `&&` or `||`, or else a list of which any may hold.
Truth holds(llvm::ArrayRef<StringRef> selector, int year) {
  for (StringRef sign : {"||", "&&"})
    if (size_t at = llvm::find(selector, sign) - selector.begin(); at != selector.size()) {
      Truth left = holds(selector.take_front(at), year);
      Truth right = holds(selector.drop_front(at + 1), year);
      return sign == "||" ? std::max(left, right) : std::min(left, right);
    }
  if (!selector.empty() && selector[0] == "!")
    return negated(holds(selector.drop_front(), year));
  Truth any = Truth::No;
  for (StringRef word : selector) {
    Words inner = wordsOfList(word);
    any = std::max(any, inner == Words{word} ? keywordHolds(word, year) : holds(inner, year));
  }
  return any;
}

/// Of an argument such as `target c++11 xfail *-*-*`. An expected failure is still run.
bool allows(StringRef argument, int year) {
  Words words = wordsOfList(argument);
  if (words.empty() || words[0] != "target")
    return true;
  return holds(llvm::ArrayRef(words).drop_front().take_until(
                   [](StringRef word) { return word == "xfail"; }),
               year) != Truth::No;
}

/// The options under one standard, or none if the test is not run under it.
std::optional<Flags> optionsUnder(int year, std::span<const Words> directives) {
  Flags options;
  Flags additional;
  for (const Words& words : directives) {
    auto word = [&](size_t index) { return index < words.size() ? words[index] : ""; };
    StringRef name = word(0);
    if (name == "dg-do" && !allows(word(2), year))
      return std::nullopt;
    if (name == "dg-require-effective-target" && allows(word(2), year) &&
        keywordHolds(word(1), year) == Truth::No)
      return std::nullopt;
    // With lists of options, it is skipped only under those.
    if (name == "dg-skip-if" && (words.size() == 3 || word(3).trim(" \"") == "*") &&
        word(4).trim(" \"").empty() && holds(wordsOfList(word(2)), year) == Truth::Yes)
      return std::nullopt;
    if (name == "dg-options" && allows(word(2), year))
      options = splitCommand(word(1));
    if (name == "dg-additional-options" && allows(word(2), year))
      llvm::append_range(additional, splitCommand(word(1)));
  }
  llvm::append_range(options, additional);
  return options;
}

} // namespace

DejaGnuTest readDejaGnuTest(StringRef text, bool needsCoroutines) {
  std::vector<Words> directives;
  for (StringRef line : llvm::split(text, '\n'))
    for (StringRef rest = line; !(rest = rest.split('{').second).empty();)
      if (rest.ltrim().starts_with("dg-"))
        directives.push_back(wordsOfList(rest));
  for (StringRef standard : {"17", "20", "23", "14", "11", "98", "26"})
    if (int year = yearOf(standard); !needsCoroutines || year >= 20)
      if (std::optional<Flags> options = optionsUnder(year, directives))
        return {*options, standard == "23" ? "2b" : standard.str()};
  return {};
}

} // namespace unwindle::driver
