#include "harness/targets/wasm/wasm.h"

#include "harness/targets/runtime/embedded.h"
#include "harness/targets/wasm/wasm_symbols.h"
#include "lowering/driver/diagnostics.h"
#include "lowering/driver/discovery.h"
#include "lowering/system/sandbox.h"
#include "oracle/input_error.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Process.h>

namespace unwindle::targets {

using driver::Failure;
using system::Outcome;
using system::TemporaryFolder;
using wasmtime::configurations;

namespace {

// Recursion that the oracle accepts must fit.
constexpr unsigned stackSize = 64 << 20;
/// The bytes of each path's trace.
std::vector<llvm::StringRef> splitTraces(llvm::StringRef bytes) {
  std::vector<llvm::StringRef> traces;
  size_t start = 0;
  plan::Record record{};
  for (size_t at = 0; at + sizeof record <= bytes.size();) {
    std::memcpy(&record, bytes.data() + at, sizeof record);
    at += sizeof(uint64_t) * (1 + record.wordCount);
    if (record.kind() == core::EventKind::End)
      traces.push_back(bytes.slice(std::exchange(start, at), at));
  }
  return traces;
}

/// Limits on time and on the stack are not the same under each configuration.
bool metLimit(llvm::StringRef trace) {
  plan::Record end{};
  if (trace.size() >= 2 * sizeof end)
    std::memcpy(&end, trace.end() - (2 * sizeof end), sizeof end);
  return end.id == core::indexOf(core::Ending::Timeout);
}

/// `all` has the traces of each configuration. The interpreter's come last.
std::string chooseTraces(const std::vector<std::string>& all,
                         std::map<size_t, std::string>& faults) {
  std::vector<std::vector<llvm::StringRef>> split;
  llvm::append_range(split, llvm::map_range(all, splitTraces));
  std::string chosen;
  size_t count = std::ranges::min(split, {}, &std::vector<llvm::StringRef>::size).size();
  for (size_t run = 0; run < count; ++run) {
    bool hasWitness = !metLimit(split.back()[run]);
    llvm::StringRef usual = (hasWitness ? split.back() : split.front())[run];
    size_t odd = llvm::find_if(split, [&](const auto& traces) { return traces[run] != usual; }) -
                 split.begin();
    if (odd < wasmtime::interpreter)
      faults[run] = configurations[odd].name;
    chosen += odd < wasmtime::interpreter ? split[odd][run] : split.front()[run];
  }
  return chosen;
}

Failure failureOf(const Outcome& outcome, const wasmtime::Configuration& configuration) {
  auto hasStatus = [&](wasmtime::Status status) {
    return outcome.kind == Outcome::Kind::Exited && outcome.code == static_cast<int>(status);
  };
  std::string message = llvm::join(
      llvm::to_vector(llvm::split(llvm::StringRef(outcome.errors).trim().take_front(300), '\n')),
      " ");
  if (hasStatus(wasmtime::Status::InvalidModule))
    return {Failure::Kind::Rejected, "error: its WebAssembly is not valid: " + message,
            outcome.errors, Failure::Cause::InvalidModule};
  Failure failure = driver::classify(outcome);
  // Rust reports a fault of its own in these words, and a lack of memory in others.
  if (hasStatus(wasmtime::Status::CompileFailed) ||
      llvm::StringRef(outcome.errors).contains("panicked at"))
    if (!llvm::StringRef(outcome.errors).contains("limit") &&
        !llvm::StringRef(outcome.errors).contains("too large"))
      return {Failure::Kind::Crashed,
              fmt::format("Cranelift ({}), and not the compiler, fails on a valid module: {}",
                          configuration.name, message),
              fmt::format("internal compiler error: Cranelift: {}\n{}", message, outcome.errors),
              Failure::Cause::Other, std::string(configuration.name)};
  return {Failure::Kind::NoAnswer,
          "Wasmtime did not run it: " + (message.empty() ? failure.summary : message)};
}

} // namespace

WasmTarget::WasmTarget() : library(llvm::sys::Process::GetEnv("UNWINDLE_WASMTIME").value_or("")) {
  library = library.empty() ? system::cacheFolder() / "libwasmtime.so"
                            : std::filesystem::absolute(library);
  if (!std::filesystem::is_regular_file(library))
    throw InputError(fmt::format("the WebAssembly target needs Wasmtime's C library, and {} is not "
                                 "there: run scripts/fetch-wasmtime, or set UNWINDLE_WASMTIME",
                                 library));
  system::writeFile(tools / "host", unwindleWasmtimeHost);
  system::writeFile(tools / "runtime.a", unwindleWasmRuntime);
}

Outcome WasmTarget::link(const driver::Toolchain& /*toolchain*/, const Environment& environment,
                         Extras extras, const TemporaryFolder& folder) {
  extras.defined = symbolsOf(folder / "case.o").defined;
  system::writeFile(folder / "environment.o", environment.object(extras));
  // The host gives each of these imports a function that ends the path.
  extras.placeholders.merge(wasmAbsentees(environment.program, extras));
  system::writeFile(folder / "placeholders", llvm::join(extras.placeholders, "\n"));
  // A call with the wrong type would only be a warning, and then a trap.
  driver::Flags command{driver::llvmTool("wasm-ld"),
                        "--no-entry",
                        "--fatal-warnings",
                        "--no-demangle",
                        "--error-limit=0",
                        "--threads=1",
                        "--strip-debug",
                        "--stack-first",
                        "-z",
                        fmt::format("stack-size={}", stackSize),
                        "--export=unwindlePrepare",
                        "--export=unwindleRun",
                        "--export=unwindleFinish",
                        "--allow-undefined-file=placeholders",
                        "-o",
                        "module.wasm",
                        "case.o",
                        "environment.o",
                        "--whole-archive",
                        tools / "runtime.a"};
  for (std::string_view function : watchedItaniumFunctions)
    command.push_back(fmt::format("--wrap={}", function));
  return system::run({.arguments = command, .workingFolder = folder.path()});
}

Outcome WasmTarget::host(const TemporaryFolder& folder, uint32_t configuration,
                         const driver::Flags& more) const {
  // A file that we have just written may still be open in another thread's child, and then cannot
  // be executed itself.
  driver::Flags command{"/lib64/ld-linux-x86-64.so.2", tools / "host", library,
                        std::to_string(configuration), folder / "module.wasm"};
  llvm::append_range(command, more);
  system::Sandbox sandbox(system::Sandbox::Policy::Unvetted, folder.path());
  return system::run({.arguments = command,
                      .limits = {.time = std::chrono::minutes(10)},
                      .inputFile = more.empty() ? folder / "plan" : "/dev/null",
                      .outputFile = folder / "traces",
                      .sandbox = &sandbox});
}

Outcome WasmTarget::compile(const TemporaryFolder& folder) const {
  return host(folder, 0, {folder / "compiled"});
}

Execution WasmTarget::run(const TemporaryFolder& folder, RunOptions options) {
  if (options.trustsEngine)
    return runOnce(folder);
  bool alone = options.alone;
  std::vector<std::string> traces;
  // Configurations that agreed on all paths need not run a few of them again.
  std::filesystem::path agreed = folder / "configurations-agreed";
  bool haveAgreed = std::filesystem::remove(agreed) && alone;
  for (uint32_t index = 0; index < std::size(configurations); ++index) {
    if (index == wasmtime::interpreter && !alone && llvm::all_equal(traces)) {
      system::writeFile(agreed, "");
      return {};
    }
    if (haveAgreed && index != 0 && index != wasmtime::interpreter) {
      traces.push_back(traces[0]);
      continue;
    }
    if (Outcome outcome = host(folder, index); !outcome.succeeded())
      return {failureOf(outcome, configurations[index])};
    auto file = llvm::MemoryBuffer::getFile(folder / "traces");
    traces.push_back(file ? (*file)->getBuffer().str() : "");
  }
  Execution execution;
  system::writeFile(folder / "traces", chooseTraces(traces, execution.engineFaults));
  return execution;
}

Execution WasmTarget::runOnce(const TemporaryFolder& folder) const {
  Outcome outcome = host(folder, wasmtime::quickest);
  return outcome.succeeded() ? Execution{}
                             : Execution{failureOf(outcome, configurations[wasmtime::quickest])};
}

Runtime WasmTarget::runtime() const { return {"Wasmtime from " + library, ""}; }

} // namespace unwindle::targets
