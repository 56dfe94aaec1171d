#pragma once

#include "harness/targets/environment.h"
#include "lowering/driver/compiler.h"
#include "oracle/machine/hazard.h"
#include <functional>

namespace unwindle::targets {

/// Whose exception runtime a program runs on.
struct Runtime {
  std::string name;
  std::string advice; ///< How to get a better one, if there is one.
};

/// How the run of a plan went.
struct Execution {
  std::optional<driver::Failure> failure = {};
  /// The runs that an engine, and not the compiler, got wrong, with its configuration.
  std::map<size_t, std::string> engineFaults = {};

  /// Of a native program.
  static Execution from(const system::Outcome& outcome);
};

struct RunOptions {
  bool alone = false; ///< As in the plan.
  /// Use only one configuration of the target's engine.
  bool trustsEngine = false;
  bool isUnvetted = false;
};

/// A system on which cases can be linked and run. One is shared by all checks, on any thread.
class Target {
public:
  Target() = default;
  Target(const Target&) = delete;
  Target& operator=(const Target&) = delete;
  virtual ~Target() = default;

  /// Makes a program of the folder's `case.o`.
  virtual system::Outcome link(const driver::Toolchain& toolchain, const Environment& environment,
                               Extras extras, const system::TemporaryFolder& folder) = 0;
  /// Runs the program, confined, on the folder's `plan`, and leaves `traces` there.
  virtual Execution run(const system::TemporaryFolder& folder, RunOptions options) = 0;
  virtual Runtime runtime() const = 0;

  /// The hazards that its runtime gets wrong. `probe` finds them, and is called only once.
  machine::Hazards flaws(const std::function<machine::Hazards()>& probe) {
    std::call_once(probed, [&] { knownFlaws = probe(); });
    return knownFlaws;
  }

private:
  std::once_flag probed;
  machine::Hazards knownFlaws = 0;
};

/// Throws `InputError` if a tool that it needs is missing.
std::shared_ptr<Target> targetFor(core::Platform platform);

std::shared_ptr<Target> makeLinuxTarget();
std::shared_ptr<Target> makeWindowsTarget(core::Platform platform);

/// The functions of the Itanium ABI that harness/targets/runtime/itanium.cpp watches.
constexpr std::string_view watchedItaniumFunctions[] = {"__cxa_allocate_exception",
                                                        "__cxa_free_exception",
                                                        "__cxa_throw",
                                                        "__cxa_init_primary_exception",
                                                        "__cxa_begin_catch",
                                                        "__cxa_end_catch",
                                                        "__cxa_guard_acquire",
                                                        "__cxa_guard_release",
                                                        "__cxa_guard_abort",
                                                        "_Unwind_Resume"};

} // namespace unwindle::targets
