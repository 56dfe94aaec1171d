#pragma once

#include "reports/records/finding.h"

namespace unwindle::records {

/// Each throws `InputError` if the text is not such a record.
Result parseResult(std::string_view json);
Blame parseBlame(std::string_view json);
Reproducer parseReproducer(std::string_view json);

} // namespace unwindle::records
