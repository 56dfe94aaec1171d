#pragma once

#include <cstdint>
#include <string>

namespace unwindle::machine {

enum class Status : uint8_t {
  Running,
  Choosing, ///< Waits for `Machine::choose`.
  Finished,
  Dismissed, ///< The observer wanted no more.
  Undefined,
  Unsupported,
  Impossible,
  OverLimit,
};

/// Thrown from within a step that cannot be completed. `Machine::run` turns it into a status.
struct Fault {
  Status status;
  std::string reason;
  bool isUnspecified = false;
};

[[noreturn]] inline void undefined(std::string reason) {
  throw Fault{Status::Undefined, std::move(reason)};
}
/// Nothing documents what follows, but the case has done no wrong: it is the environment's choice
/// of an exception that leads here.
[[noreturn]] inline void unspecified(std::string reason) {
  throw Fault{Status::Undefined, std::move(reason), true};
}
[[noreturn]] inline void unsupported(std::string reason) {
  throw Fault{Status::Unsupported, std::move(reason)};
}
/// Another environment could have made the step a defined one. The path is left out.
[[noreturn]] inline void beyondEnvironment() {
  throw Fault{Status::Unsupported, "memory beyond what the environment supplies", true};
}

[[noreturn]] inline void overLimit(std::string reason) {
  throw Fault{Status::OverLimit, std::move(reason)};
}

} // namespace unwindle::machine
