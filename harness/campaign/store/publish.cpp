// The plain files of a campaign. All of them can be made again from its database.

#include "harness/campaign/accept.h"
#include "harness/campaign/campaign.h"
#include "harness/campaign/store/database.h"
#include "harness/campaign/store/deduplication.h"
#include "harness/check/difference.h"
#include "lowering/system/files.h"
#include "reports/render/bug_report.h"
#include "reports/render/html.h"
#include "reports/render/json.h"
#include "reports/render/junit.h"
#include "reports/render/summary.h"

#include <llvm/ADT/StringExtras.h>

#include <fstream>
#include <map>

namespace unwindle::campaign {

namespace {

using std::filesystem::path;
using Files = std::map<path, std::string>;

constexpr std::array findingFiles{"case.cpp", "case.c",   "finding.txt", "report.md",
                                  "bug.cpp",  "test.cpp", "test.C",      ".key"};

std::string folderNameOf(std::string signature) {
  for (char& character : signature)
    if (!llvm::isAlnum(character) && character != '+' && character != '-')
      character = '_';
  return signature;
}

void placeIn(const path& folder, records::Result& result) {
  check::relocate(result, folder / (result.file.ends_with(".c") ? "case.c" : "case.cpp"));
}

void addFinding(records::Finding& finding, const path& root, Files& files) {
  path folder = root / folderNameOf(finding.signature);
  placeIn(folder, finding.example);
  finding.casePath = finding.example.file;
  files[finding.casePath] = finding.source;
  files[folder / "finding.txt"] = render::describe(finding);
  files[folder / ".key"] = std::to_string(finding.storedAs);
  if (!finding.reproducer)
    return;
  files[folder / "report.md"] = render::bugReport(finding);
  files[folder / "bug.cpp"] = finding.reproducer->program;
  if (std::string test = render::regressionTest(finding); !test.empty())
    files[folder / (finding.example.family == "gcc" ? "test.C" : "test.cpp")] = test;
}

/// A signature may be refined away. Whatever the user has put beside its files stays, and so does a
/// finding that the store does not have, as after an older one is put back.
void removeStale(const path& root, const Files& files, Database& database) {
  std::error_code isAbsentOrNotEmpty;
  for (const auto& folder : std::filesystem::directory_iterator(root, isAbsentOrNotEmpty)) {
    int64_t key = 0;
    if (folder.is_symlink() || !(std::ifstream(folder.path() / ".key") >> key) ||
        database.number("SELECT 1 FROM specimens WHERE id = ?", key) == 0)
      continue;
    for (const char* name : findingFiles)
      if (!files.contains(folder.path() / name))
        std::filesystem::remove(folder.path() / name);
    std::filesystem::remove(folder, isAbsentOrNotEmpty);
  }
}

std::string listNewBugs(const records::Campaign& campaign) {
  known::Bugs bugs;
  for (const records::Finding& finding : campaign.findings)
    if (finding.status == records::Finding::Status::New && finding.isReduced)
      bugs.push_back(entryFor(finding));
  return "# To list a reduced finding as known, copy its table to unwindle.toml.\n"
         "# `unwindle accept` lists them all, and those that are not reduced yet.\n" +
         printKnownBugs(bugs);
}

} // namespace

records::Campaign publishCampaign(const std::string& folder, const ReportOptions& options) {
  path root = folder;
  // This refuses a folder with no campaign before the lock leaves a file in it.
  Database database(root, Database::Access::Read);
  FileLock lock(root / ".reports.lock", FileLock::IfTaken::Wait);
  records::Campaign campaign = readCampaign(folder, options);
  Files files;
  for (records::Finding& finding : campaign.findings)
    addFinding(finding, root / "findings", files);
  if (campaign.unsettledExample) {
    placeIn(root / "not-settled", *campaign.unsettledExample);
    files[campaign.unsettledExample->file] = campaign.unsettledSource;
  }
  // A test keeps its name from night to night, so there each signature stands alone.
  files[root / "junit.xml"] = render::toJUnit(campaign);
  files[root / "new-bugs.toml"] = listNewBugs(campaign);
  deduplicate(campaign.findings);
  files[root / "report.json"] = render::toJson(campaign);
  files[root / "report.html"] = render::toHtml(campaign);
  for (const auto& [name, contents] : files) {
    std::filesystem::create_directories(name.parent_path());
    // A reader never sees half a file.
    system::writeFile(root / ".partial", contents);
    std::filesystem::rename(root / ".partial", name);
  }
  removeStale(root / "findings", files, database);
  return campaign;
}

} // namespace unwindle::campaign
