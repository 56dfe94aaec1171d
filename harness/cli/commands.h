#pragma once

// What each command does once its arguments are parsed.

#include "harness/campaign.h"

namespace unwindle::cli {

struct Arguments {
  std::vector<std::string> files;
  std::vector<std::string> compilers;
  std::vector<std::string> flags;
  harness::Selection selection;
  harness::CampaignOptions campaign;
  unsigned jobs = 1;
  bool json = false;
};

reports::ExitCode run(const Arguments& arguments);
reports::ExitCode check(const Arguments& arguments);
reports::ExitCode lower(const Arguments& arguments);
reports::ExitCode gen(const Arguments& arguments);
reports::ExitCode fuzz(const Arguments& arguments);
reports::ExitCode doctor(const Arguments& arguments);

} // namespace unwindle::cli
