#pragma once

// A campaign is a folder: a database, and plain files that are made from it.

#include "harness/campaign/cluster/cluster.h"
#include "harness/campaign/settings.h"
#include "reports/records/finding.h"

#include <functional>

namespace unwindle::campaign {

struct Progress {
  Seconds spent;
  uint64_t functions;
  uint64_t findings;
};

/// Checks generated cases until the budget is used up, or until `system::interrupt`. An
/// unfinished run goes on, unless `seed` names another. With no seed a new run starts where the
/// last one ended, or at random. Throws `InputError` if another command has the folder.
/// With a cluster, its workers do the slow steps.
records::Campaign runCampaign(const Settings& settings, std::optional<uint64_t> seed,
                              const std::function<void(const Progress&)>& showProgress = {},
                              const Cluster* cluster = nullptr);

struct ReportOptions {
  /// Beside those of the latest run.
  known::Bugs known = {};
  /// Another campaign's folder, to compare with in place of the previous run.
  std::optional<std::string> previous = {};
};

/// What the folder's database says. It may be read while a campaign runs.
records::Campaign readCampaign(const std::string& folder, const ReportOptions& options = {});

/// The same, after bringing the folder's plain files up to date.
records::Campaign publishCampaign(const std::string& folder, const ReportOptions& options = {});

/// Adds what the shards have to the folder, as one run. What it has already is not added again.
void mergeCampaigns(const std::string& folder, std::span<const std::string> shards);

} // namespace unwindle::campaign
