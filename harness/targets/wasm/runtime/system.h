#pragma once

// The runtime inside a WebAssembly module. It imports nothing: harness/targets/wasm/runtimetime
// copies the plan into its memory, calls it once for each path, and copies each trace out.

#include "harness/targets/runtime/state.h"

namespace unwindle::runtime {

// worker.cpp
void writeOutput(const void* bytes, size_t size);
void atExit(void (*handler)(void*), void* argument, bool isOfThread);
[[noreturn]] void exitPath(int status);

// type_matching.cpp
/// Whether a handler takes the exception. If so, `object` becomes what the handler gets.
bool handlerTakes(const void* handler, const void* thrown, void*& object);

} // namespace unwindle::runtime
