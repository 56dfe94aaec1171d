#include "harness/targets/target.h"

#include "harness/targets/wasm/wasm.h"
#include "lowering/driver/diagnostics.h"

namespace unwindle::targets {

namespace {

std::shared_ptr<Target> makeTarget(core::Platform platform) {
  switch (infoOf(platform).system) {
  case core::System::Linux: return makeLinuxTarget();
  case core::System::Windows: return makeWindowsTarget(platform);
  case core::System::Wasm: return std::make_shared<WasmTarget>();
  }
  llvm_unreachable("each system has a target");
}

} // namespace

Execution Execution::from(const system::Outcome& outcome) {
  if (outcome.succeeded())
    return {};
  return {driver::Failure{driver::Failure::Kind::NoAnswer,
                          "the program did not run: " +
                              (outcome.errors.empty()
                                   ? driver::classify(outcome).summary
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

} // namespace unwindle::targets
