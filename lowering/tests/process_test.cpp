#include "lowering/system/files.h"
#include "lowering/system/process.h"
#include "oracle/input_error.h"

#include <gmock/gmock.h>

#include <csignal>
#include <fstream>
#include <thread>

namespace unwindle::lowering {
namespace {

using namespace std::chrono_literals;
using enum system::Outcome::Kind;

system::Outcome shell(const std::string& script, system::Limits limits = {}) {
  return system::run({{"sh", "-c", script}, limits});
}

/// Waits a little, since a kill is not instant. One that nobody has reaped counts as ended.
bool ends(const std::string& printedId) {
  for (int attempt = 0; attempt < 200; ++attempt) {
    std::string status;
    std::getline(std::ifstream("/proc/" + std::to_string(std::stoi(printedId)) + "/stat"), status);
    if (status.empty() || status.find(") Z") != std::string::npos)
      return true;
    std::this_thread::sleep_for(10ms);
  }
  return false;
}

TEST(Process, GivesBothStreamsAndTheStatus) {
  system::Outcome outcome = shell("echo out; echo err >&2; exit 3");
  EXPECT_EQ(std::tie(outcome.kind, outcome.code, outcome.output, outcome.errors),
            std::tuple(Exited, 3, "out\n", "err\n"));
  outcome = shell("kill -SEGV $$");
  EXPECT_EQ(std::tie(outcome.kind, outcome.code), std::tuple(Signalled, SIGSEGV));
}

TEST(Process, ArgumentsStayText) {
  EXPECT_EQ(system::run({{"echo", "$(id) ; `id` *"}}).output, "$(id) ; `id` *\n");
}

TEST(Process, ATimeoutKillsTheDescendantsToo) {
  system::Outcome outcome = shell("sleep 100 & echo $!; wait", {.time = 500ms});
  EXPECT_EQ(outcome.kind, TimedOut);
  EXPECT_TRUE(ends(outcome.output));
}

TEST(Process, WhatAChildLeavesBehindIsKilled) {
  system::Outcome outcome = shell("sleep 100 & echo $!");
  EXPECT_TRUE(outcome.succeeded());
  EXPECT_TRUE(ends(outcome.output));
}

TEST(Process, AFloodIsStopped) { EXPECT_EQ(shell("yes", {.output = 1 << 20}).kind, Flooded); }

TEST(Process, MemoryIsLimited) {
  EXPECT_EQ(shell("ulimit -v", {.addresses = 1 << 30}).output, "1048576\n");
  EXPECT_EQ(shell("(head -c 100M /dev/zero; sleep 1000) | tail", {.memory = 50 << 20}).kind,
            OutOfMemory);
}

TEST(Process, AMissingProgramIsBadInput) {
  EXPECT_THROW(system::run({{"no-such-program-here"}}), InputError);
  EXPECT_THROW(system::run({{"/no/such/program"}}), InputError);
}

TEST(Files, ATemporaryFolderGoesWithItsContents) {
  std::string path;
  {
    system::TemporaryFolder folder;
    path = folder.path();
    system::writeFile(folder / "a.cpp", "\xEF\xBB\xBFint n;");
    EXPECT_EQ(system::readSource(folder / "a.cpp").text, "int n;");
    EXPECT_THROW(system::readSource(path), InputError);
  }
  EXPECT_FALSE(std::filesystem::exists(path));
}

} // namespace
} // namespace unwindle::lowering
