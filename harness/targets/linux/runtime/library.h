#pragma once

namespace unwindle::runtime {

/// Those of the current path, if it shares its process.
void runExitHandlers();

} // namespace unwindle::runtime
