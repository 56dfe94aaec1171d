#pragma once

#include "harness/campaign/settings.h"
#include "reports/records/finding.h"

namespace unwindle::campaign {

/// The entry that lists a reduced finding by its case.
known::Bug entryFor(const records::Finding& finding);

/// Entries for the findings that fail the campaign in this folder. It runs their compilers, to
/// reduce the cases and to find their models. Throws `InputError` if one no longer shows its fault.
known::Bugs acceptFindings(const std::string& folder, const Settings& settings);

} // namespace unwindle::campaign
