#include "harness/target/target.h"

namespace unwindle::harness {

std::shared_ptr<Target> targetFor(core::Platform platform) {
  static std::mutex mutex;
  static std::map<core::Platform, std::weak_ptr<Target>> inUse;
  std::scoped_lock lock(mutex);
  std::shared_ptr<Target> target = inUse[platform].lock();
  if (!target)
    inUse[platform] = target =
        platform == core::Platform::Linux ? makeLinuxTarget() : makeWindowsTarget(platform);
  return target;
}

} // namespace unwindle::harness
