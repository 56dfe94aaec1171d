#pragma once

#include <chrono>
#include <stdexcept>
#include <string>
#include <vector>

namespace unwindle::system {

class Sandbox;

struct Limits {
  std::chrono::milliseconds time = std::chrono::minutes(5);
  /// In use, by the child and all that it starts. A sanitizer reserves terabytes of addresses.
  uint64_t memory = uint64_t{8} << 30;
  uint64_t addresses = UINT64_MAX;
  uint64_t fileSize = uint64_t{4} << 30;
  size_t output = 64 << 20; ///< Of the two streams together.
};

struct Command {
  std::vector<std::string> arguments; ///< They never pass through a shell.
  Limits limits = {};
  std::string temporaryFolder = {}; ///< If set, the child's TMPDIR.
  std::string inputFile = "/dev/null";
  std::string outputFile = {}; ///< If set, standard output goes here and is not captured.
  std::string workingFolder = {};
  std::vector<std::string> variables = {}; ///< Each is NAME=VALUE.
  bool isCleanup = false;                  ///< It runs even after `interrupt`.
  bool hasFixedAddresses = false; ///< As far as the system lets us turn their randomisation off.
  const Sandbox* sandbox = nullptr;
};

struct Outcome {
  enum class Kind : uint8_t { Exited, Signalled, TimedOut, Flooded, OutOfMemory };
  Kind kind = Kind::Exited;
  int code = 0; ///< The exit status or the signal.
  std::string output;
  std::string errors;
  double cpuSeconds = 0;

  bool succeeded() const { return kind == Kind::Exited && code == 0; }
};

/// Runs a child to its end, and then kills whatever it has left behind. Throws `InputError` if the
/// program is not there.
Outcome run(const Command& command);

/// Thrown by `run` once `interrupt` has been called.
struct Interrupted : std::runtime_error {
  Interrupted() : std::runtime_error("interrupted") {}
};
/// Safe to call from a signal handler.
void interrupt();
void throwIfInterrupted();

} // namespace unwindle::system
