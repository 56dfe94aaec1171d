#pragma once

// What each command does once its arguments are parsed.

#include "harness/campaign/cluster/cluster.h"
#include "harness/campaign/settings.h"
#include "harness/check/explored_case.h"
#include "lowering/driver/compiler.h"

#include <cstdio>

namespace unwindle::cli {

/// Reaches a Dask cluster. Only the Python package can.
using Connect = std::function<campaign::Cluster(const std::string& address)>;

/// What a command line says of a campaign. Each wins over the file of settings.
struct CampaignArguments {
  std::optional<std::string> settingsFile;
  std::vector<std::string> knownFiles;
  bool noShippedBugs = false;
  std::optional<std::string> time;
  std::optional<std::string> previous;
  std::optional<std::string> cluster;
  Connect connect;
  bool proves = false;
};

struct Arguments {
  std::vector<std::string> files;
  std::vector<std::string> compilers;
  std::vector<std::string> baselines;
  std::vector<std::string> flags;
  std::vector<std::string> entries;
  std::optional<std::string> path;
  std::optional<uint32_t> paths;
  std::optional<std::string> output;
  std::optional<unsigned> jobs;
  bool json = false;
  bool isDifferential = false;
  check::InputForm inputForm;
  std::string form = "core";

  std::optional<uint64_t> seed;
  std::optional<uint64_t> functions;
  std::optional<unsigned> statements;
  std::vector<std::string> with;
  std::vector<std::string> without;
  bool noExceptions = false;
  bool noThrowingDestructors = false;
  bool jumpsOutOfFinally = false;
  bool structured = false;
  bool nullStores = false;
  std::vector<std::string> generatorNames;
  std::vector<std::string> mutated;
  std::optional<unsigned> exhaustive;
  CampaignArguments campaign;

  std::string signature = "*";
  std::string exitFor;
  bool bugReport = false;
  std::string smtFolder;
  std::optional<double> proofSeconds;

  check::CheckOptions checkOptions() const;
  unsigned jobCount() const;
  /// That of the compiler at this place on the command line, or nothing.
  std::string baselineOf(size_t index) const;
  std::vector<driver::Compiler> compilersToTest(bool needsIr = false) const;
  void applyTo(random::CaseOptions& cases) const;
  void applyTo(campaign::Sources& sources) const;
};

void show(std::string_view text, FILE* stream = stdout);
/// Tells of any flag of a crash reproducer that is left out.
Source readInput(const std::string& path);

// commands.cpp
records::ExitCode run(const Arguments& arguments);
records::ExitCode lower(const Arguments& arguments);
records::ExitCode gen(const Arguments& arguments);
records::ExitCode doctor(const Arguments& arguments);
// verdict_commands.cpp
records::ExitCode check(const Arguments& arguments);
records::ExitCode prove(const Arguments& arguments);
records::ExitCode exportCases(const Arguments& arguments);
records::ExitCode judge(const Arguments& arguments);
// lowering_commands.cpp
records::ExitCode lowerToIr(const Arguments& arguments);
records::ExitCode quality(const Arguments& arguments);
records::ExitCode stress(const Arguments& arguments);
// triage_commands.cpp
records::ExitCode reduce(const Arguments& arguments);
records::ExitCode blame(const Arguments& arguments);
/// `check --exit-for`.
int checkForTool(const Arguments& arguments);
// campaign_commands.cpp
records::ExitCode fuzz(const Arguments& arguments);
records::ExitCode report(const Arguments& arguments);
records::ExitCode accept(const Arguments& arguments);
records::ExitCode merge(const Arguments& arguments);

} // namespace unwindle::cli
