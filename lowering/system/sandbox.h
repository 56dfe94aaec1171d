#pragma once

// Confines a child that runs a case. seccomp limits its system calls, and Landlock its files.
// docs/targets.md says what holds on each target.

#include <cstdint>
#include <string>

namespace unwindle::system {

class Sandbox {
public:
  enum class Policy : uint8_t {
    /// It writes only to its streams. A forbidden call raises SIGSYS, so the trace can name it.
    Judged,
    /// The same, but it may have threads, and files in its folder.
    Unvetted,
    /// Wine also needs local sockets, and goes on when a forbidden call fails.
    WineProgram,
    /// It opens files for its programs and signals them, and outlives the call that starts it.
    WineServer,
  };

  /// Nothing but `folder` and what is below it can be written.
  Sandbox(Policy policy, const std::string& folder);
  Sandbox(const Sandbox&) = delete;
  Sandbox& operator=(const Sandbox&) = delete;
  ~Sandbox();

  /// Confines the caller, which becomes the program. It makes only system calls, so it may follow
  /// `vfork`. It returns only on failure, with `errno` set.
  void execute(const char* program, char** arguments, char** variables) const;

private:
  const std::string& filter;
  int ruleset = -1;
};

/// Such as "execve".
std::string nameOfSystemCall(uint64_t number);

} // namespace unwindle::system
