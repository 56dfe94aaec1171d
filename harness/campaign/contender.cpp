#include "harness/campaign/contender.h"

#include "harness/triage/variants.h"
#include "oracle/input_error.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/Regex.h>
#include <llvm/Support/xxhash.h>

#include <sys/stat.h>

namespace unwindle::harness {

namespace {

std::vector<std::string> filesOf(const std::string& command) {
  lowering::Flags words = lowering::splitCommand(command);
  if (words.empty() || words[0].empty())
    throw InputError("a compiler command is empty");
  std::vector<std::string> files;
  auto add = [&](llvm::StringRef program) {
    if (auto path = llvm::sys::findProgramByName(program);
        path && !llvm::is_contained(files, *path))
      files.push_back(*path);
  };
  add(words[0]);
  // The driver lists its jobs, which leads past any wrapper to the compiler proper.
  llvm::append_values(words, "-###", "-c", "-x", "c++", "/dev/null");
  std::string jobs = lowering::run({words, {.time = std::chrono::seconds(60)}}).errors;
  for (llvm::StringRef line : llvm::split(jobs, '\n'))
    if (line.starts_with(" \"/") || line.starts_with(" /"))
      add(lowering::splitCommand(line)[0]);

  lowering::Flags query{"ldd"};
  llvm::append_range(query, files);
  std::string libraries = lowering::run({query}).output;
  static const llvm::Regex library("lib(LLVM|clang|MLIR)[^ ]* => (/.*) \\(0x");
  for (llvm::StringRef line : llvm::split(libraries, '\n'))
    if (llvm::SmallVector<llvm::StringRef> parts; library.match(line, &parts))
      add(parts[2]);
  return files;
}

std::vector<std::string> filesOf(const NamedCompiler& named) {
  std::vector<std::string> files = filesOf(named.command);
  for (std::string& file :
       named.baseline.empty() ? std::vector<std::string>() : filesOf(named.baseline))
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

std::string fingerprintOf(const std::string& version, const std::vector<std::string>& files) {
  std::string parts = version;
  for (const std::string& file : files) {
    // A mapped file that a build truncates meanwhile would kill us.
    auto contents = llvm::MemoryBuffer::getFile(file, false, false, /*IsVolatile=*/true);
    if (!contents)
      throw InputError(file + ": " + contents.getError().message());
    parts += fmt::format(" {}", keyOf((*contents)->getBuffer()));
  }
  return fmt::format("{:016x}", static_cast<uint64_t>(keyOf(parts)));
}

bool refuses(const lowering::Compiler& compiler, const generators::FeatureInfo& feature) {
  using lowering::Failure;
  lowering::Flags flags;
  if (!feature.standard.empty())
    flags.push_back(fmt::format("-std={}", feature.standard));
  auto configured = compiler.configure(flags);
  lowering::TemporaryFolder folder;
  const auto* toolchain = std::get_if<lowering::Toolchain>(&configured);
  std::optional<Failure> failure =
      toolchain ? toolchain->compile({"probe.cpp", std::string(feature.probe)}, folder,
                                     folder / "probe.o")
                : std::get<Failure>(configured);
  return failure && failure->kind != Failure::Kind::NoAnswer;
}

} // namespace

Key keyOf(std::string_view contents) { return static_cast<Key>(llvm::xxh3_64bits(contents)); }

Contender::Contender(const NamedCompiler& named)
    : name(named.name), files(filesOf(named)), stamp(stampOf(files)),
      compiler(named.command, named.baseline),
      fingerprint(fingerprintOf(compiler.version(), files)),
      build(keyOf(fmt::format("{}\n{}\n{}", name, usualName(named.command, named.baseline),
                              fingerprint))) {}

bool Contender::wasReplaced() const { return stampOf(files) != stamp; }

generators::Features Contender::lacksOf(generators::Features features) const {
  std::scoped_lock lock(probes->mutex);
  generators::Features lacking;
  for (const generators::FeatureInfo& info : generators::allFeatures()) {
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

void Contender::requireDetection() const {
  // There a campaign looks only for crashes, and never passes.
  if (!compiler.canRun())
    return;
  // The oracle does not see what follows -Wp, so only the compiler makes the temporary a variable.
  Source source{"planted.cpp", "struct Guard { Guard(int); ~Guard(); };\nusing Held = Guard;\n"
                               "void work();\nvoid f() { Held(1); work(); }\n"};
  lowering::Compiler planted = withFlags(compiler, {"-Wp,-DHeld(n)=Guard held(n)"});
  reports::Result result = check(source, {&planted, 1})[0];
  if (!reports::blamesCompiler(result.verdict))
    throw InputError(fmt::format("a fault planted for '{}' was not detected, so a campaign would "
                                 "prove nothing; the verdict was {}{}",
                                 name, nameOf(result.verdict),
                                 result.reason.empty() ? "" : ": " + result.reason));
}

} // namespace unwindle::harness
