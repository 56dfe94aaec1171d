#include "harness/reading.h"

#include "lowering/reference/reference.h"
#include "lowering/reference/text.h"
#include "oracle/input_error.h"

namespace unwindle::harness {

using lowering::Failure;
using lowering::Toolchain;

std::variant<Toolchain, Failure>
configureFor(const Source& source, const lowering::Compiler& compiler, const Route& route) {
  if ((isCoreText(source) || route.isLowered()) && compiler.familyName() != "clang")
    return Failure{Failure::Kind::Lacks,
                   "the reference lowering is LLVM IR, which GCC cannot read"};
  if (!isCoreText(source))
    return compiler.configure(lowering::flagsOf(source));
  core::Platform platform = readAnyCase(source, {}).program.platform;
  return compiler.configure(
      platform == core::Platform::Linux
          ? lowering::Flags{}
          : lowering::Flags{fmt::format("--target={}", reference::tripleOf(platform))});
}

std::variant<std::string, Failure> textFor(const Source& source, const Toolchain& toolchain) {
  return isCoreText(source) ? source.text : toolchain.decideConditions(source);
}

Case readForTarget(const Source& source, const Profile& profile) {
  Case read = readAnyCase(source, profile);
  if (!isCoreText(source))
    return read;
  try {
    read.program = reference::forPlatform(std::move(read.program), profile.platform);
  } catch (const InputError& error) {
    throw InputError(source.path + ": " + error.what());
  }
  return read;
}

} // namespace unwindle::harness
