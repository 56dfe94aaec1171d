#pragma once

#include <string_view>

namespace unwindle::targets {

struct Embedded {
  const char* bytes;
  size_t size;

  operator std::string_view() const { return {bytes, size}; }
};

extern "C" __attribute__((visibility("hidden"))) const Embedded unwindleLinuxRuntime,
    unwindleMingwRuntime, unwindleMsvcRuntime, unwindleMsvcImports, unwindleWasmRuntime,
    unwindleWasmtimeHost;

} // namespace unwindle::targets
