#include "harness/campaign/settings.h"

#include "generators/exhaustive/nestings.h"
#include "harness/campaign/toml_table.h"
#include "lowering/system/files.h"
#include "oracle/input_error.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/xxhash.h>
#include <toml++/toml.h>

#include <sstream>

namespace unwindle::campaign {

namespace {

constexpr int64_t formatVersion = 1;

void readCompiler(Table& table, std::vector<NamedCompiler>& compilers) {
  NamedCompiler compiler;
  table.text("command", compiler.command);
  table.text("baseline", compiler.baseline);
  compiler.name = usualName(compiler.command, compiler.baseline);
  table.text("name", compiler.name);
  table.require(!compiler.command.empty(), "a compiler needs a 'command'");
  table.require(std::ranges::count(compilers, compiler.name, &NamedCompiler::name) == 0,
                fmt::format("two compilers have the name '{}'", compiler.name));
  compilers.push_back(std::move(compiler));
}

/// A path is taken from the folder of the file that names it.
void readCaseOf(Table& table, known::Bug& bug, const std::string& listPath) {
  Source reproducer;
  table.text("case", reproducer.path);
  table.text("source", reproducer.text);
  if (reproducer.path.empty() && reproducer.text.empty())
    return;
  try {
    if (reproducer.text.empty())
      reproducer =
          system::readSource(std::filesystem::path(listPath).parent_path() / reproducer.path);
  } catch (const InputError& error) {
    table.require(false, error.what());
  }
  bug.name = nameOfCase(reproducer.text);
  bug.cases = {{reproducer.path.empty() ? "case.cpp" : reproducer.path, reproducer.text}};
}

void readKnownBug(Table& table, known::Bug& bug, const std::string& listPath) {
  readCaseOf(table, bug, listPath);
  table.texts("fails_as", bug.failsAs);
  table.text("model", bug.derivedModel);
  table.texts("signature", bug.signatures);
  table.text("title", bug.title);
  table.text("tracker", bug.tracker);
  table.texts("compilers", bug.compilers);
  table.number("fixed_in", bug.fixedIn, 1000);
  table.flag("may_return", bug.mayReturn);
  table.require(!bug.signatures.empty() || !bug.cases.empty(),
                "a known bug needs a 'case' or a 'signature'");
  table.require(!bug.cases.empty() || (bug.failsAs.empty() && bug.derivedModel.empty()),
                "'fails_as' and 'model' need a 'case'");
}

void readSources(Table& table, Sources& sources) {
  for (auto [name, share] : llvm::zip(generatorNames, sources.shares))
    table.number(name, share, 1000, 0);
  table.texts("mutate", sources.mutated);
  table.number("exhaustive", sources.exhaustive, exhaustive::largestNesting);
  table.require(std::ranges::max(sources.shares) != 0, "some generator must have a share");
}

void readSettings(Table& top, Settings& settings, const std::string& path) {
  int64_t format = formatVersion;
  top.number("format", format, INT32_MAX);
  top.require(format == formatVersion,
              fmt::format("format {} needs a later release of unwindle", format));
  top.text("output", settings.folder);
  top.flag("shipped_known_bugs", settings.usesShippedBugs);
  top.tables("compiler", [&](Table& table) { readCompiler(table, settings.compilers); });
  top.table("features", [&](Table& table) {
    table.flag("exceptions", settings.cases.exceptions);
    table.flag("throwing_destructors", settings.cases.throwingDestructors);
    table.flag("jumps_out_of_finally", settings.cases.jumpsOutOfFinally);
    table.flag("prove", settings.proves);
    std::vector<std::string> with;
    std::vector<std::string> without;
    table.texts("with", with);
    table.texts("without", without);
    try {
      nameFeatures(settings.cases, with, without);
    } catch (const InputError& error) {
      table.require(false, error.what());
    }
  });
  top.table("generators", [&](Table& table) { readSources(table, settings.sources); });
  top.table("budget", [&](Table& table) {
    table.duration("time", settings.time);
    table.number("functions", settings.functions, INT64_MAX);
    table.number("functions_per_case", settings.cases.functions, 1000);
    table.number("statements", settings.cases.statements, 1000);
    table.number("paths", settings.paths, 1'000'000);
    table.number("reductions", settings.reductions, 1000);
    table.number("jobs", settings.jobs, 4096);
  });
  top.tables("known",
             [&](Table& table) { readKnownBug(table, settings.known.emplace_back(), path); });
}

} // namespace

void Sources::choose(const std::vector<std::string>& names) {
  shares = {};
  exhaustive.reset();
  for (const std::string& name : names) {
    const auto* known = llvm::find(generatorNames, name);
    if (known == generatorNames.end())
      throw InputError(fmt::format("there is no generator '{}'; there are: {}", name,
                                   fmt::join(generatorNames, ", ")));
    ++shares[known - generatorNames.begin()];
  }
}

void nameFeatures(random::CaseOptions& cases, const std::vector<std::string>& with,
                  const std::vector<std::string>& without) {
  cases.with.add(random::parseFeatures(llvm::join(with, ",")));
  cases.without.add(random::parseFeatures(llvm::join(without, ",")));
  // So "all" leaves what is asked for.
  if (cases.without == random::Features::all())
    cases.without.remove(random::withNeeds(cases.with));
}

Settings parseSettings(const Source& file) {
  Settings settings;
  try {
    Table::read(file.path, toml::parse(file.text),
                [&](Table& top) { readSettings(top, settings, file.path); });
  } catch (const toml::parse_error& error) {
    throw InputError(
        fmt::format("{}:{}: {}", file.path, error.source().begin.line, error.description()));
  }
  return settings;
}

known::Bugs Settings::allKnown() const {
  known::Bugs all = usesShippedBugs ? known::shippedBugs() : known::Bugs();
  llvm::append_range(all, known);
  return all;
}

std::string nameOfCase(std::string_view text) {
  return fmt::format("{:016x}", llvm::xxh3_64bits(text));
}

std::string printKnownBugs(const Settings& settings) {
  return fmt::format("shipped_known_bugs = {}\n", settings.usesShippedBugs) +
         printKnownBugs(settings.known);
}

std::string printKnownBugs(const known::Bugs& bugs) {
  auto listOf = [](const std::vector<std::string>& texts) {
    toml::array list;
    list.insert(list.end(), texts.begin(), texts.end());
    return list;
  };
  std::ostringstream text;
  for (const known::Bug& bug : bugs) {
    toml::table table;
    toml::format_flags layout =
        toml::format_flags::indent_array_elements | toml::format_flags::allow_multi_line_strings;
    Source reproducer = bug.cases.empty() ? Source() : bug.cases[0];
    for (auto [key, value] : {std::pair("title", bug.title),
                              {"tracker", bug.tracker},
                              {"case", reproducer.path},
                              {"source", reproducer.text},

                              {"model", bug.derivedModel}})
      if (!value.empty()) {
        table.insert(key, value);
        // toml++ would lose that line break.
        if (value.starts_with('\n'))
          layout = toml::format_flags::indent_array_elements;
      }
    if (!bug.failsAs.empty())
      table.insert("fails_as", listOf(bug.failsAs));
    if (!bug.signatures.empty())
      table.insert("signature", listOf(bug.signatures));
    if (!bug.compilers.empty())
      table.insert("compilers", listOf(bug.compilers));
    if (bug.fixedIn)
      table.insert("fixed_in", int64_t{*bug.fixedIn});
    if (bug.mayReturn)
      table.insert("may_return", true);
    text << "\n[[known]]\n" << toml::toml_formatter(table, layout) << "\n";
  }
  return text.str();
}

Seconds parseDuration(std::string_view text) {
  double unit = 1;
  llvm::StringRef number = text;
  for (auto [suffix, seconds] : {std::pair{"s", 1}, {"m", 60}, {"h", 3600}, {"d", 86400}})
    if (number.size() == text.size() && number.consume_back(suffix))
      unit = seconds;
  double count = 0;
  if (number.getAsDouble(count) || !(count > 0))
    throw InputError(fmt::format("'{}' is not a duration such as 30s, 10m or 8h", text));
  return Seconds(count * unit);
}

} // namespace unwindle::campaign
