#pragma once

#include "harness/targets/target.h"

#include <gtest/gtest.h>

#include <cstdlib>

namespace unwindle::harness {

/// Chooses Wine's builtin runtime for as long as it lives.
class WinesOwnRuntime {
public:
  WinesOwnRuntime() { setenv(name, "wine", 1); }
  WinesOwnRuntime(const WinesOwnRuntime&) = delete;
  WinesOwnRuntime& operator=(const WinesOwnRuntime&) = delete;
  ~WinesOwnRuntime() { setenv(name, before.c_str(), 1); }

  static std::string setting() { return std::getenv(name) ? std::getenv(name) : ""; }

private:
  static constexpr const char* name = "UNWINDLE_VCRUNTIME";
  std::string before = setting();
};

} // namespace unwindle::harness

// A test is skipped only if the user has asked for Wine's runtime, which CI never does.
#define UNWINDLE_REQUIRE_MICROSOFT_RUNTIME()                                                       \
  if (WinesOwnRuntime::setting() == "wine")                                                        \
    GTEST_SKIP() << "it needs Microsoft's runtime";                                                \
  ASSERT_EQ(targets::targetFor(core::Platform::Msvc)->runtime().advice, "")
