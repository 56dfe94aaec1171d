#include "harness/reading.h"

#include "lowering/reference/reference.h"
#include "oracle/input_error.h"
#include "oracle/text/parser.h"

namespace unwindle::harness {

using lowering::Failure;
using lowering::Toolchain;

Case readAnyCase(const Source& source, const Profile& profile) {
  if (source.isCoreText())
    return {core::parse(source.text, source.path)};
  return readCase(source, profile);
}

Case readAlone(const Source& source, const lowering::Flags& flags) {
  return readAnyCase(source, lowering::profileFor(source, flags));
}

std::variant<Toolchain, Failure>
configureFor(const Source& source, const lowering::Compiler& compiler, const InputForm& inputForm) {
  if ((source.isCoreText() || inputForm.isLowered()) && !compiler.isClang())
    return Failure{Failure::Kind::Lacks,
                   "the reference lowering is LLVM IR, which GCC cannot read"};
  if (!source.isCoreText())
    return compiler.configure(lowering::flagsOf(source));
  core::Platform platform = readAnyCase(source, {}).program.platform;
  return compiler.configure(
      platform == core::Platform::Linux
          ? lowering::Flags{}
          : lowering::Flags{fmt::format("--target={}", core::tripleOf(platform))});
}

std::variant<std::string, Failure> textFor(const Source& source, const Toolchain& toolchain) {
  return source.isCoreText() ? source.text : toolchain.decideConditions(source);
}

Case readForTarget(const Source& source, const Profile& profile) {
  Case read = readAnyCase(source, profile);
  if (!source.isCoreText())
    return read;
  try {
    read.program = reference::forPlatform(std::move(read.program), profile.platform);
  } catch (const InputError& error) {
    throw InputError(source.path + ": " + error.what());
  }
  return read;
}

} // namespace unwindle::harness
