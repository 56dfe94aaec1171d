#pragma once

#include "harness/check/check.h"
#include "harness/tests/fake_compiler.h"

#include <gmock/gmock.h>

namespace unwindle::harness {

inline std::vector<records::Result> checkWith(const std::string& command, const std::string& text) {
  driver::Compiler compiler(command);
  return check::check({"case.cpp", text}, {&compiler, 1});
}

inline std::vector<std::string> verdictsOf(const std::vector<records::Result>& results) {
  std::vector<std::string> verdicts;
  verdicts.reserve(results.size());
  for (const records::Result& result : results)
    verdicts.emplace_back(nameOf(result.verdict));
  return verdicts;
}

/// A compiler that builds the case with one piece of its text replaced.
inline FakeCompiler rewriting(const std::string& from, const std::string& to) {
  return FakeCompiler("sed -i 's/" + from + "/" + to + "/' \"$source\"");
}

inline void expectAgreement(const std::string& text) {
  for (const char* command : {"g++-12 -O2", "clang++-22 -O0"})
    for (const records::Result& result : checkWith(command, text))
      EXPECT_EQ(nameOf(result.verdict), "agrees")
          << command << ", " << result.entry << ": " << result.reason;
}

} // namespace unwindle::harness
