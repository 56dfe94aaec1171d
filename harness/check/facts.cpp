#include "harness/check/facts.h"

#include "harness/check/check.h"
#include "harness/check/isolation.h"

#include <clang/Basic/Version.inc>
#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

namespace unwindle::check {

using Kind = Assumption::Kind;

const Assumption* FactCheck::unconfirmedFor(uint32_t entry) {
  bool isOurClang =
      compiler.isClang() &&
      llvm::StringRef(compiler.version() + " ").contains("Clang " CLANG_VERSION_STRING " ");
  Facts all;
  Facts own;
  for (const Assumption& fact : testCase.translated.assumptions) {
    bool isOwn = llvm::is_contained(fact.entries, entry);
    if (isOwn && (fact.kind == Kind::Passing ? !passesAlike(fact.test)
                                             : fact.kind == Kind::Untestable && !isOurClang))
      return &fact;
    if (isOurClang || (fact.kind != Kind::InPlace && fact.kind != Kind::AtEnd))
      continue;
    all.push_back(&fact);
    if (isOwn)
      own.push_back(&fact);
  }
  if (own.empty())
    return nullptr;
  if (!confirmsAll)
    confirmsAll = confirms(all);
  if (*confirmsAll || confirms(own, entry))
    return nullptr;
  // The shortest prefix that fails ends with the one at fault.
  return *std::partition_point(own.begin(), own.end() - 1, [&](const Assumption* const& last) {
    return confirms({own.data(), &last + 1}, entry);
  });
}

bool FactCheck::confirms(llvm::ArrayRef<const Assumption*> facts,
                         std::optional<uint32_t> entry) const {
  std::vector<syntax::Change> changes =
      entry ? changesToKeepOnly(testCase, {*entry}) : std::vector<syntax::Change>();
  std::string end = "\n";
  for (auto [index, fact] : llvm::enumerate(facts))
    if (fact->kind == Kind::InPlace)
      changes.push_back({{fact->site.begin, fact->site.end}, fact->test});
    else
      end += fmt::format("\ntypedef char __unwindle_fact_{}[{} ? 1 : -1];", index, fact->test);
  return toolchain.accepts(
      {testCase.source.path, withChanges(testCase.source.text, changes) + end});
}

// A value goes from the environment back to it, with enough after it to reach the stack.
bool FactCheck::passesAlike(const std::string& type) {
  auto [known, isNew] = passing.try_emplace(type);
  if (!isNew)
    return known->second;
  Source probe{testCase.source.path, fmt::format(R"(#define main unwindle_main
{0}

{1} unwindle_make(int);
void unwindle_take({1}, double, int, int, int, int, int, int, int);
void unwindle_probe(void) {{ unwindle_take(unwindle_make(9), 8, 7, 6, 5, 4, 3, 2, 1); }}
)",
                                                 keepingOnly(testCase, {}).text, type)};
  driver::Compiler alone = compiler.withoutBaseline();
  try {
    known->second =
        check(probe, {&alone, 1}, {.entries = {"unwindle_probe"}, .skipsRerun = true})[0].verdict ==
        records::Verdict::Agrees;
  } catch (const InputError&) {
    known->second = false; // The class cannot be named there.
  }
  return known->second;
}

} // namespace unwindle::check
