#include "harness/targets/windows/wine.h"

#include "lowering/system/sandbox.h"
#include "oracle/input_error.h"

#include <fmt/format.h>
#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Program.h>

#include <mutex>
#include <sys/file.h>
#include <thread>
#include <unistd.h>

namespace unwindle::targets {

namespace fs = std::filesystem;

namespace {

// Debian keeps the real programs here, and slower scripts on the PATH.
constexpr llvm::StringLiteral debianFolder = "/usr/lib/wine";

std::string locate(llvm::StringRef inDebian, llvm::StringRef onPath) {
  if (auto found = llvm::sys::findProgramByName(inDebian, {debianFolder});
      found && llvm::sys::findProgramByName(onPath))
    return *found;
  if (auto found = llvm::sys::findProgramByName(onPath))
    return *found;
  throw InputError("the Windows targets need Wine: install the packages wine and wine64");
}

} // namespace

std::shared_ptr<Wine> Wine::shared() {
  static std::mutex mutex;
  static std::weak_ptr<Wine> inUse;
  std::scoped_lock lock(mutex);
  std::shared_ptr<Wine> wine = inUse.lock();
  if (!wine)
    inUse = wine = std::make_shared<Wine>();
  return wine;
}

Wine::Wine() : loader(locate("wine64", "wine")), server(locate("wineserver64", "wineserver")) {
  versionText = llvm::StringRef(system::run(command({loader, "--version"}, view.path())).output)
                    .take_until(llvm::isSpace)
                    .str();
  fs::create_directory_symlink(makePrefixOnce() / "drive_c", view / "drive_c");
  fs::create_directory(view / "dosdevices");
  fs::create_directory_symlink("../drive_c", view / "dosdevices/c:");
  fs::create_directory_symlink("/", view / "dosdevices/z:");
}

Wine::~Wine() { stopServer(view.path(), "-k9"); }

system::Command Wine::command(std::vector<std::string> arguments, const std::string& prefix,
                              const std::string& overrides) const {
  // Wine reserves far more addresses than it uses.
  return {.arguments = std::move(arguments),
          .limits = {.time = std::chrono::minutes(10), .addresses = uint64_t{16} << 30},
          .temporaryFolder = view.path(),
          .variables = {"WINEPREFIX=" + prefix, "WINEARCH=win64", "WINEDEBUG=-all",
                        "LC_ALL=C.UTF-8", "DISPLAY=", "WAYLAND_DISPLAY=", "WINESERVER=" + server,
                        "WINEDLLOVERRIDES=winedbg.exe,winemenubuilder.exe,mscoree,mshtml=d;" +
                            overrides},
          // A heap at a random address may cover Windows' shared page, and then Wine cannot start.
          .hasFixedAddresses = true};
}

system::Outcome Wine::runServer(const std::string& prefix, const char* flag) const {
  system::Sandbox sandbox(system::Sandbox::Policy::WineServer, view.path());
  system::Command start = command({server, flag}, prefix);
  start.isCleanup = true;
  // No case has run in a prefix that is being made.
  start.sandbox = prefix == view.path() ? &sandbox : nullptr;
  return system::run(start);
}

void Wine::stopServer(const std::string& prefix, const char* how) const noexcept {
  try {
    runServer(prefix, how);
  } catch (const std::exception& problem) {
    fmt::print(stderr, "unwindle: cannot stop Wine's server, which will leave by itself: {}\n",
               problem.what());
  }
}

// It gets its name only when it is whole, so a command that is killed leaves none that is broken.
fs::path Wine::makePrefixOnce() const {
  fs::path prefix = system::cacheFolder() / ("prefix-" + versionText);
  if (fs::exists(prefix))
    return prefix;
  std::error_code problem;
  fs::create_directories(system::cacheFolder(), problem);
  int lock = -1;
  if (!problem)
    problem = llvm::sys::fs::openFileForWrite(prefix.string() + ".lock", lock);
  if (problem)
    throw InputError(
        fmt::format("cannot write to {}: {}", system::cacheFolder().string(), problem.message()));
  llvm::scope_exit unlock([&] { close(lock); });
  while (flock(lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    system::throwIfInterrupted();
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
  }
  if (fs::exists(prefix))
    return prefix;

  std::string partial = prefix.string() + ".partial";
  fs::remove_all(partial);
  system::Outcome outcome;
  {
    llvm::scope_exit stop([&] { stopServer(partial, "-k"); });
    outcome = system::run(command({loader, "wineboot", "--init"}, partial));
  }
  if (!outcome.succeeded() || !fs::exists(partial + "/drive_c/windows/system32/vcruntime140.dll")) {
    fs::remove_all(partial);
    throw InputError(fmt::format("Wine could not make its prefix in {}, which takes 700 MB. {}",
                                 system::cacheFolder().string(), outcome.errors));
  }
  fs::rename(partial, prefix);
  return prefix;
}

void Wine::ensureServer() const { runServer(view.path(), "-p5"); }

// With no wineboot there are no services, so nothing runs but the program and the server.
system::Command Wine::commandToRun(std::vector<std::string> arguments, const std::string& folder,
                                   const std::string& overrides) const {
  arguments.insert(arguments.begin(), loader);
  system::Command program =
      command(std::move(arguments), view.path(), "wineboot.exe=d;" + overrides);
  program.workingFolder = folder;
  program.outputFile = folder + "/output";
  return program;
}

system::Outcome Wine::runConfined(const system::TemporaryFolder& folder,
                                  const std::string& overrides) const {
  system::Sandbox sandbox(system::Sandbox::Policy::WineProgram, view.path());
  system::Command program = commandToRun({"./program.exe"}, folder.path(), overrides);
  // Or the loader would start itself again, as a new program.
  program.variables.emplace_back("WINELOADERNOEXEC=1");
  program.sandbox = &sandbox;
  return system::run(program);
}

} // namespace unwindle::targets
