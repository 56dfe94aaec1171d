#include "harness/check/reading.h"

#include "lowering/reference/reference.h"
#include "oracle/input_error.h"
#include "oracle/text/parser.h"

namespace unwindle::check {

using driver::Failure;
using driver::Toolchain;

Case readAnyCase(const Source& source, const Profile& profile) {
  if (source.isCoreText())
    return {core::text::parse(source.text, source.path)};
  return readCase(source, profile);
}

Case readAlone(const Source& source, const driver::Flags& flags) {
  return readAnyCase(source, driver::profileFor(source, flags));
}

std::variant<Toolchain, Failure>
configureFor(const Source& source, const driver::Compiler& compiler, const InputForm& inputForm) {
  if ((source.isCoreText() || inputForm.isLowered()) && !compiler.isClang())
    return Failure{Failure::Kind::Lacks,
                   "the reference lowering is LLVM IR, which GCC cannot read"};
  if (!source.isCoreText())
    return compiler.configure(driver::flagsOf(source));
  core::Platform platform = readAnyCase(source, {}).program.platform;
  return compiler.configure(
      platform == core::Platform::Linux
          ? driver::Flags{}
          : driver::Flags{fmt::format("--target={}", core::tripleOf(platform))});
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

} // namespace unwindle::check
