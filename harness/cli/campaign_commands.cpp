#include "harness/campaign/accept.h"
#include "harness/campaign/campaign.h"
#include "harness/cli/embedding.h"
#include "oracle/input_error.h"
#include "reports/render/json.h"
#include "reports/render/summary.h"
#include "reports/render/terminal.h"

#include <fmt/format.h>

#include <fstream>
#include <unistd.h>

namespace unwindle::cli {

using records::ExitCode;

namespace {

// Without a terminal to overwrite, a night's progress must not flood the log.
constexpr campaign::Seconds timeBetweenLogLines{10};
constexpr const char* usualSettingsFile = "unwindle.toml";

ExitCode present(const records::Campaign& campaign, const std::string& folder,
                 const Arguments& arguments) {
  show(arguments.json ? render::toJson(campaign) : render::describe(campaign));
  show(render::printable("the report is " +
                         (std::filesystem::path(folder) / "report.html").string()) +
           "\n",
       stderr);
  return records::exitCodeFor(campaign);
}

void requireOwnKnownFiles(const Arguments& arguments, const std::string& folder) {
  for (const std::string& file : arguments.campaign.knownFiles)
    if (std::error_code isAbsent;
        std::filesystem::equivalent(file, folder + "/new-bugs.toml", isAbsent))
      throw InputError(file + ": this command rewrites that file; give --known a copy of it");
}

} // namespace

campaign::Settings settingsFor(const Arguments& arguments) {
  const CampaignArguments& given = arguments.campaign;
  auto read = [](const std::string& path) {
    return campaign::parseSettings(system::readSource(path));
  };
  campaign::Settings settings;
  if (given.settingsFile || std::filesystem::exists(usualSettingsFile))
    settings = read(given.settingsFile.value_or(usualSettingsFile));
  for (const std::string& file : given.knownFiles)
    llvm::append_range(settings.known, read(file).known);
  settings.usesShippedBugs &= !given.noShippedBugs;
  settings.proves |= given.proves;
  arguments.applyTo(settings.cases);
  arguments.applyTo(settings.sources);

  std::vector<campaign::NamedCompiler> chosen;
  for (auto [index, word] : llvm::enumerate(arguments.compilers)) {
    auto named = llvm::find_if(settings.compilers, [&](const campaign::NamedCompiler& compiler) {
      return compiler.name == word || compiler.command == word;
    });
    chosen.push_back(named == settings.compilers.end() ? campaign::NamedCompiler{word, word}
                                                       : *named);
    if (std::string baseline = arguments.baselineOf(index); !baseline.empty())
      chosen.back() = {campaign::usualName(chosen.back().name, baseline), chosen.back().command,
                       baseline};
  }
  if (!chosen.empty())
    settings.compilers = chosen;
  // The two limits make one budget, so either replaces both of the file's.
  if (given.time || arguments.functions) {
    settings.time = given.time ? std::optional(campaign::parseDuration(*given.time)) : std::nullopt;
    settings.functions = arguments.functions;
  }
  settings.folder = arguments.output.value_or(settings.folder);
  settings.paths = arguments.paths.value_or(settings.paths);
  settings.jobs = arguments.jobs ? arguments.jobs : settings.jobs;
  return settings;
}

ExitCode fuzz(const Arguments& arguments) {
  campaign::Settings settings = settingsFor(arguments);
  requireOwnKnownFiles(arguments, settings.folder);
  std::optional<campaign::Cluster> cluster;
  if (const CampaignArguments& given = arguments.campaign; given.cluster) {
    if (!given.connect)
      throw InputError("--cluster needs the unwindle command of the Python package: "
                       "pip install '.[dask]' in the checkout");
    cluster = given.connect(*given.cluster);
  }
  bool overwrites = isatty(STDERR_FILENO) != 0;
  campaign::Seconds nextLine{};
  auto showProgress = [&](const campaign::Progress& sofar) {
    if (!overwrites && sofar.spent < nextLine)
      return;
    nextLine = sofar.spent + timeBetweenLogLines;
    show(fmt::format("{}{:.0f} s: {} functions, findings: {}{}", overwrites ? "\r" : "",
                     sofar.spent.count(), sofar.functions, sofar.findings, overwrites ? "" : "\n"),
         stderr);
  };
  records::Campaign campaign =
      campaign::runCampaign(settings, arguments.seed, showProgress, cluster ? &*cluster : nullptr);
  if (overwrites)
    show("\n", stderr);
  return present(campaign, settings.folder, arguments);
}

ExitCode report(const Arguments& arguments) {
  const std::string& folder = arguments.files[0];
  requireOwnKnownFiles(arguments, folder);
  return present(campaign::publishCampaign(
                     folder, {settingsFor(arguments).known, arguments.campaign.previous}),
                 folder, arguments);
}

ExitCode accept(const Arguments& arguments) {
  const std::string& folder = arguments.files[0];
  std::string path =
      arguments.output.value_or(arguments.campaign.settingsFile.value_or(usualSettingsFile));
  Arguments listing = arguments;
  listing.campaign.knownFiles.push_back(path);
  requireOwnKnownFiles(listing, folder);
  Source list{path, ""};
  if (std::filesystem::exists(path) && !std::filesystem::is_regular_file(path))
    throw InputError(path + ": the output must be a plain file");
  if (std::filesystem::exists(path))
    list = system::readSource(path);
  campaign::Settings settings = settingsFor(arguments);
  if (arguments.output)
    llvm::append_range(settings.known, campaign::parseSettings(list).known);
  known::Bugs accepted = campaign::acceptFindings(folder, settings);
  if (!accepted.empty()) {
    std::string tables = campaign::printKnownBugs(accepted);
    try {
      campaign::parseSettings({path, list.text + tables});
    } catch (const InputError&) {
      throw InputError(
          path + ": it can take no [[known]] table; write its `known = [...]` as such tables");
    }
    if (!(std::ofstream(path, std::ios::app) << tables << std::flush))
      throw InputError("cannot write to '" + path + "'");
  }
  for (const known::Bug& bug : accepted)
    show(render::printable(fmt::format("accepted {}: {}", bug.failsAs[0], bug.title)) + "\n");
  show(render::printable(
           fmt::format("{} added to {}", render::counted(accepted.size(), "known bug"), path)) +
       "\n");
  return ExitCode::Right;
}

ExitCode merge(const Arguments& arguments) {
  campaign::Settings settings = settingsFor(arguments);
  requireOwnKnownFiles(arguments, settings.folder);
  campaign::mergeCampaigns(settings.folder, arguments.files);
  return present(campaign::publishCampaign(settings.folder, {settings.known}), settings.folder,
                 arguments);
}

} // namespace unwindle::cli
