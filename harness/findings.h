#pragma once

#include "harness/check.h"

namespace unwindle::harness {

/// Groups a campaign's faults by the rule broken, and keeps the smallest case of each group on
/// disk. It is safe to share between threads.
class Findings {
public:
  /// Throws `InputError` if the folder cannot be made.
  explicit Findings(std::string folder);

  /// `results` are those of a generated case, whose entries do not call each other.
  void add(const Source& source, std::span<const lowering::Compiler> compilers,
           const std::vector<reports::Result>& results, uint32_t budget);
  void reportTo(reports::Campaign& campaign) const;

private:
  struct Group {
    reports::Finding finding;
    /// Of the smallest function that was, or is being, written out.
    size_t size = ~size_t{0};
  };

  void noteUnsettled(const Source& source, reports::Result result);
  bool count(const std::string& signature, const reports::Result& result, bool isNewFunction,
             size_t size);
  void keep(const std::string& signature, const Source& source, const reports::Result& example,
            size_t size);

  std::string folder;
  mutable std::mutex mutex;
  std::map<std::string, Group> groups;
  uint64_t unsettled = 0;
  std::optional<reports::Result> unsettledExample;
};

} // namespace unwindle::harness
