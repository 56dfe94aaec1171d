#include "harness/campaign/schedule/compiler_build.h"

#include "harness/check/check.h"
#include "lowering/driver/dependencies.h"
#include "oracle/input_error.h"

#include <fmt/format.h>

#include <llvm/Support/MemoryBuffer.h>

#include <llvm/Support/xxhash.h>

#include <sys/stat.h>

namespace unwindle::campaign {

namespace {

std::vector<std::string> filesOf(const NamedCompiler& named) {
  std::vector<std::string> files = driver::filesOfCommand(named.command);
  for (std::string& file :
       named.baseline.empty() ? std::vector<std::string>() : driver::filesOfCommand(named.baseline))
    if (!llvm::is_contained(files, file))
      files.push_back(std::move(file));
  return files;
}

std::string stampOf(const std::vector<std::string>& files) {
  std::string stamp;
  for (const std::string& file : files) {
    struct stat status{};
    stat(file.c_str(), &status);
    stamp += fmt::format("{} {} {} {};", status.st_ino, status.st_size, status.st_ctim.tv_sec,
                         status.st_ctim.tv_nsec);
  }
  return stamp;
}

std::string fingerprintOf(const driver::Compiler& compiler, const std::vector<std::string>& files) {
  std::string parts = compiler.version() + driver::settingsOf(compiler);
  if (compiler.baseline())
    parts += driver::settingsOf(*compiler.baseline());
  for (const std::string& file : files) {
    // A mapped file that a build truncates meanwhile would kill us.
    auto contents = llvm::MemoryBuffer::getFile(file, false, false, /*IsVolatile=*/true);
    if (!contents)
      throw InputError(file + ": " + contents.getError().message());
    parts += fmt::format(" {}", keyOf((*contents)->getBuffer()));
  }
  return fmt::format("{:016x}", static_cast<uint64_t>(keyOf(parts)));
}

bool refuses(const driver::Compiler& compiler, const random::FeatureInfo& feature) {
  using driver::Failure;
  driver::Flags flags;
  if (!feature.standard.empty())
    flags.push_back(fmt::format("-std={}", feature.standard));
  auto configured = compiler.configure(flags);
  system::TemporaryFolder folder;
  const auto* toolchain = std::get_if<driver::Toolchain>(&configured);
  std::optional<Failure> failure =
      toolchain ? toolchain->compile({"probe.cpp", std::string(feature.probe)}, folder,
                                     folder / "probe.o")
                : std::get<Failure>(configured);
  // A crash is no lack of the feature: the cases that have it will report that.
  return failure && failure->kind != Failure::Kind::NoAnswer &&
         failure->kind != Failure::Kind::Crashed;
}

} // namespace

Key keyOf(std::string_view contents) { return static_cast<Key>(llvm::xxh3_64bits(contents)); }

CompilerBuild::CompilerBuild(const NamedCompiler& named)
    : name(named.name), files(filesOf(named)), stamp(stampOf(files)),
      compiler(named.command, named.baseline), fingerprint(fingerprintOf(compiler, files)),
      id(keyOf(fmt::format("{}\n{}\n{}", name, usualName(named.command, named.baseline),
                           fingerprint))) {}

bool CompilerBuild::wasReplaced() const { return stampOf(files) != stamp; }

random::Features CompilerBuild::lacksOf(random::Features features) const {
  std::scoped_lock lock(probes->mutex);
  random::Features lacking;
  for (const random::FeatureInfo& info : random::allFeatures()) {
    if (info.probe.empty() || !features.has(info.feature))
      continue;
    if (!probes->lacks.contains(info.feature))
      probes->lacks.emplace(info.feature,
                            refuses(compiler.baseline() ? *compiler.baseline() : compiler, info));
    if (probes->lacks[info.feature])
      lacking.add({info.feature});
  }
  return lacking;
}

void CompilerBuild::requireDetection() const {
  // There a campaign looks only for crashes, and never passes.
  if (!compiler.canRun())
    return;
  // Only the compiler makes the temporary a variable.
  Source source{"planted.cpp", "struct Guard { Guard(int); ~Guard(); };\nusing Held = Guard;\n"
                               "void work();\nvoid f() { Held(1); work(); }\n"};
  driver::Compiler planted = compiler.withPlantedFault({"-Wp,-DHeld(n)=Guard held(n)"});
  records::Result result = check::check(source, {&planted, 1})[0];
  if (!records::blamesCompiler(result.verdict))
    throw InputError(fmt::format("a fault planted for '{}' was not detected, so a campaign would "
                                 "prove nothing; the verdict was {}{}",
                                 name, nameOf(result.verdict),
                                 result.reason.empty() ? "" : ": " + result.reason));
}

} // namespace unwindle::campaign
