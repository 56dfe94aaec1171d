// The known bugs of GCC.

#include "harness/known/shipped.h"

#include "harness/known/shared_models.h"

namespace unwindle::known {

std::vector<Row> bugsOfGcc() { return {}; }

} // namespace unwindle::known
