#include "harness/known/shipped.h"

#include "generators/mutation/corpus.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

namespace unwindle::known {

namespace {

Bug bugOf(const Row& row, const char* family) {
  Bug bug{{fmt::format("{}-{}", family, row.name), row.title,
           *row.tracker != 0 ? row.tracker : fmt::format("corpus/{}", row.cases[0])}};
  for (std::string_view name : row.cases) {
    auto found = std::ranges::find(mutation::shippedCorpus(), name, &Header::name);
    if (found == mutation::shippedCorpus().end())
      throw std::logic_error(fmt::format("the corpus has no {}", name));
    bug.cases.push_back({name.ends_with(".c") ? "case.c" : "case.cpp", std::string(found->text)});
    llvm::StringRef line =
        llvm::StringRef(found->text).split("\n// fails-as: ").second.split('\n').first;
    for (llvm::StringRef signature : llvm::split(line, ' '))
      if (signature.starts_with(family))
        bug.failsAs.emplace_back(signature);
  }
  if (row.model)
    bug.model = row.model;
  bug.corrupts = row.corrupts;
  bug.alwaysCrashes = row.alwaysCrashes;
  bug.isShipped = true;
  bug.family = family;
  if (row.fixedIn != 0)
    bug.fixedIn = row.fixedIn;
  return bug;
}

} // namespace

const Bugs& shippedBugs() {
  static const Bugs all = [] {
    Bugs bugs;
    for (const Row& row : bugsOfClang())
      bugs.push_back(bugOf(row, "clang"));
    for (const Row& row : bugsOfGcc())
      bugs.push_back(bugOf(row, "gcc"));
    return bugs;
  }();
  return all;
}

} // namespace unwindle::known
