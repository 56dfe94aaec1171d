#pragma once

#include "generators/random_case.h"
#include "harness/check.h"

#include <functional>

namespace unwindle::harness {

struct CampaignOptions {
  std::chrono::duration<double> time = std::chrono::minutes(1);
  std::optional<uint64_t> functionLimit;
  /// The first case. Each next one has the next seed.
  generators::CaseOptions cases;
  uint32_t budget = paths::defaultBudget;
  unsigned jobs = 1;
  std::string folder = "unwindle-findings";
};

/// Checks generated cases until the time or the functions are used up, or until `interrupt`. The
/// smallest case of each finding is in the folder as soon as it is known.
reports::Campaign runCampaign(std::span<const lowering::Compiler> compilers,
                              const CampaignOptions& options,
                              const std::function<void(const reports::Campaign&)>& showProgress);

} // namespace unwindle::harness
