#include "harness/linux/build.h"

#include "harness/linux/symbols.h"
#include "lowering/diagnostics.h"

#include <fmt/format.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Regex.h>

asm(".pushsection .rodata\n"
    "unwindleRuntimeBegin: .incbin \"" UNWINDLE_RUNTIME_OBJECT "\"\n"
    "unwindleRuntimeEnd: .popsection");
extern "C" __attribute__((visibility("hidden"))) const char unwindleRuntimeBegin[],
    unwindleRuntimeEnd[];

namespace unwindle::harness {

using lowering::Failure;

namespace {

// Each has a wrapper in harness/runtime.
constexpr std::string_view wrapped[] = {"main",
                                        "__cxa_allocate_exception",
                                        "__cxa_free_exception",
                                        "__cxa_throw",
                                        "__cxa_init_primary_exception",
                                        "__cxa_begin_catch",
                                        "__cxa_end_catch",
                                        "__cxa_guard_acquire",
                                        "__cxa_guard_release",
                                        "__cxa_guard_abort",
                                        "__cxa_atexit",
                                        "setvbuf",
                                        "setbuf",
                                        "__assert_fail"};

bool mentions(const std::string& message, const std::string& symbol) {
  return llvm::Regex("[ `']" + llvm::Regex::escape(symbol) + "['\n]").match(message);
}

} // namespace

std::optional<Failure> Build::compile(const Source& source) {
  return toolchain.compile(source, folder, folder / "case.o");
}

std::optional<Failure> Build::link() {
  lowering::writeFile(folder / "environment.o", environment.object());
  lowering::writeFile(folder / "runtime.o", {unwindleRuntimeBegin, unwindleRuntimeEnd});
  // Binding at once keeps the dynamic linker from leaving different litter on the stack each time.
  lowering::Flags inputs{
      folder / "case.o", folder / "environment.o", folder / "runtime.o",
      fmt::format("-Wl,-z,now,--no-demangle,--wrap={}", fmt::join(wrapped, ",--wrap="))};
  missing.clear();
  for (;;) {
    lowering::Outcome outcome = toolchain.link(inputs, folder, folder / "program");
    if (outcome.succeeded())
      return std::nullopt;
    size_t known = missing.size();
    for (std::string& symbol : undefinedSymbols(folder / "case.o"))
      if (mentions(outcome.errors, symbol) && !llvm::is_contained(missing, symbol))
        missing.push_back(std::move(symbol));
    if (missing.size() == known) {
      // Our own objects are in this link, so its failure is not held against the compiler.
      Failure failure = lowering::classify(outcome);
      return Failure{failure.kind == Failure::Kind::Crashed ? failure.kind
                                                            : Failure::Kind::NoAnswer,
                     "the link failed: " + failure.summary, failure.details};
    }
    lowering::writeFile(folder / "placeholders.o", placeholderObject(missing));
    if (known == 0)
      inputs.push_back(folder / "placeholders.o");
  }
}

std::variant<TraceReader, Failure> Build::run(const std::vector<NativeRun>& runs, bool alone) {
  lowering::writeFile(folder / "plan", environment.plan(runs, alone));
  lowering::Outcome outcome =
      lowering::run({.arguments = {folder / "program"},
                     .limits = {.time = std::chrono::minutes(10), .memory = uint64_t{2} << 30},
                     .temporaryFolder = folder.path(),
                     .inputFile = folder / "plan",
                     .outputFile = folder / "traces"});
  if (outcome.succeeded())
    return TraceReader(folder / "traces", environment.program);
  return Failure{Failure::Kind::NoAnswer,
                 "the program did not run: " +
                     (outcome.errors.empty()
                          ? lowering::classify(outcome).summary
                          : outcome.errors.substr(0, outcome.errors.find('\n')))};
}

} // namespace unwindle::harness
