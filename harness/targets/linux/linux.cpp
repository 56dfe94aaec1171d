// x86-64 Linux, on this machine.

#include "harness/targets/runtime/embedded.h"
#include "harness/targets/target.h"
#include "lowering/system/sandbox.h"

#include <fmt/format.h>

namespace unwindle::targets {

namespace {

constexpr std::string_view wrappedFunctions[] = {
    "main",    "exit",   "__cxa_atexit",  "__cxa_thread_atexit",
    "setvbuf", "setbuf", "__assert_fail", "malloc",
    "calloc",  "strdup", "free"};

class Linux final : public Target {
public:
  // The libraries are shared, so that the runtime sees the case's calls and not their own. Binding
  // at once keeps the dynamic linker from leaving different litter on the stack each time.
  system::Outcome link(const driver::Toolchain& toolchain, const Environment& environment,
                       Extras extras, const system::TemporaryFolder& folder) override {
    // Some releases of LLD want it defined, though nothing calls it in an open case.
    extras.placeholders.emplace("main");
    system::writeFile(folder / "environment.o", environment.object(extras));
    system::writeFile(folder / "runtime.o", unwindleLinuxRuntime);
    std::vector<std::string_view> wrapped;
    llvm::append_range(wrapped, wrappedFunctions);
    llvm::append_range(wrapped, watchedItaniumFunctions);
    llvm::append_range(wrapped, extras.unmodelled);
    return toolchain.link(
        {folder / "case.o", folder / "environment.o", folder / "runtime.o",
         fmt::format("-Wl,-z,now,--no-demangle,--wrap={}", fmt::join(wrapped, ",--wrap="))},
        folder, folder / "program");
  }

  Execution run(const system::TemporaryFolder& folder, RunOptions options) override {
    using enum system::Sandbox::Policy;
    std::string scratch = folder / "scratch";
    std::filesystem::create_directory(scratch);
    system::Sandbox sandbox(options.isUnvetted ? Unvetted : Judged, scratch);
    return Execution::from(
        system::run({.arguments = {folder / "program"},
                     .limits = {.time = std::chrono::minutes(10), .addresses = uint64_t{2} << 30},
                     .temporaryFolder = scratch,
                     .inputFile = folder / "plan",
                     .outputFile = folder / "traces",
                     .workingFolder = scratch,
                     .sandbox = &sandbox}));
  }

  Runtime runtime() const override { return {"this system's runtime", ""}; }
};

} // namespace

std::shared_ptr<Target> makeLinuxTarget() { return std::make_shared<Linux>(); }

} // namespace unwindle::targets
