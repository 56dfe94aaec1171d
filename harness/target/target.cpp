#include "harness/target/target.h"

#include "harness/target/wasm.h"
#include "lowering/diagnostics.h"

namespace unwindle::harness {

namespace {

std::shared_ptr<Target> makeTarget(core::Platform platform) {
  if (platform == core::Platform::Wasm32)
    return std::make_shared<WasmTarget>();
  return core::isWindows(platform) ? makeWindowsTarget(platform) : makeLinuxTarget();
}

} // namespace

Execution Execution::from(const lowering::Outcome& outcome) {
  if (outcome.succeeded())
    return {};
  return {lowering::Failure{lowering::Failure::Kind::NoAnswer,
                            "the program did not run: " +
                                (outcome.errors.empty()
                                     ? lowering::classify(outcome).summary
                                     : outcome.errors.substr(0, outcome.errors.find('\n')))}};
}

std::shared_ptr<Target> targetFor(core::Platform platform) {
  static std::mutex mutex;
  static std::map<core::Platform, std::weak_ptr<Target>> inUse;
  std::scoped_lock lock(mutex);
  std::shared_ptr<Target> target = inUse[platform].lock();
  if (!target)
    inUse[platform] = target = makeTarget(platform);
  return target;
}

} // namespace unwindle::harness
