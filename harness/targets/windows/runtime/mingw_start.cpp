// MinGW's own start-up code runs the constructors, and then this `main`.

#include "harness/targets/windows/runtime/system.h"

namespace unwindle::runtime {

__attribute__((constructor(101))) static void beforeConstructors() { setUp(); }

void leaveHandlers() {}

} // namespace unwindle::runtime

int main() { unwindle::runtime::runPaths(); }
