// x86-64 Linux, on this machine.

#include "harness/runtime/embedded.h"
#include "harness/target/target.h"
#include "lowering/sandbox.h"

#include <fmt/format.h>

namespace unwindle::harness {

namespace {

constexpr std::string_view wrappedFunctions[] = {
    "main", "exit", "__cxa_atexit", "__cxa_thread_atexit", "setvbuf", "setbuf", "__assert_fail"};

class Linux final : public Target {
public:
  // The libraries are shared, so that the runtime sees the case's calls and not their own. Binding
  // at once keeps the dynamic linker from leaving different litter on the stack each time.
  lowering::Outcome link(const lowering::Toolchain& toolchain, const Environment& environment,
                         Extras extras, const lowering::TemporaryFolder& folder) override {
    // Some releases of LLD want it defined, though nothing calls it in an open case.
    extras.placeholders.emplace("main");
    lowering::writeFile(folder / "environment.o", environment.object(extras));
    lowering::writeFile(folder / "runtime.o", unwindleLinuxRuntime);
    std::vector<std::string_view> wrapped;
    llvm::append_range(wrapped, wrappedFunctions);
    llvm::append_range(wrapped, watchedItaniumFunctions);
    llvm::append_range(wrapped, extras.unmodelled);
    return toolchain.link(
        {folder / "case.o", folder / "environment.o", folder / "runtime.o",
         fmt::format("-Wl,-z,now,--no-demangle,--wrap={}", fmt::join(wrapped, ",--wrap="))},
        folder, folder / "program");
  }

  Execution run(const lowering::TemporaryFolder& folder, RunOptions options) override {
    using enum lowering::Sandbox::Policy;
    std::string scratch = folder / "scratch";
    std::filesystem::create_directory(scratch);
    lowering::Sandbox sandbox(options.isUnvetted ? Unvetted : Judged, scratch);
    return Execution::from(
        lowering::run({.arguments = {folder / "program"},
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

} // namespace unwindle::harness
