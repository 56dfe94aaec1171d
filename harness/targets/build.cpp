#include "harness/targets/build.h"

#include "harness/targets/c_library.h"
#include "lowering/driver/diagnostics.h"

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Regex.h>

namespace unwindle::targets {

using driver::Failure;

namespace {

bool mentions(const std::string& message, const std::string& symbol) {
  return llvm::Regex("[ `']" + llvm::Regex::escape(symbol) + "['\n]").match(message);
}

} // namespace

std::optional<Failure> Build::compile(const Source& source) {
  std::optional<Failure> failure = toolchain.compile(source, folder, folder / "case.o");
  if (failure && failure->kind == Failure::Kind::Crashed && !firstCrash)
    firstCrash = {source, *failure};
  return failure;
}

std::optional<Failure> Build::flakyCrash() const {
  constexpr int tries = 2;
  for (int attempt = 0; firstCrash && attempt < tries; ++attempt)
    if (std::optional<Failure> again =
            toolchain.compile(firstCrash->first, folder, folder / "again.o");
        !again || again->kind != Failure::Kind::Crashed)
      return firstCrash->second;
  return std::nullopt;
}

std::optional<Failure> Build::link() {
  missing.clear();
  if (skipsStartup && !dropInitializers(folder / "case.o"))
    return Failure{Failure::Kind::NoAnswer, "the initialisers cannot be taken out of its object"};
  Symbols symbols = symbolsOf(folder / "case.o");
  SymbolSet unmodelled =
      isUnvetted ? SymbolSet() : unmodelledFunctions(environment.program, symbols);
  for (;;) {
    system::Outcome outcome = target->link(
        toolchain, environment, {.placeholders = missing, .unmodelled = unmodelled}, folder);
    if (outcome.succeeded())
      return std::nullopt;
    size_t known = missing.size();
    for (const std::string& symbol : symbols.undefined)
      if (mentions(outcome.errors, symbol))
        missing.insert(symbol);
    if (missing.size() == known) {

      Failure failure = driver::classify(outcome);
      // The driver's own last word names no cause.
      if (llvm::Regex("linker command failed|ld returned").match(failure.summary))
        failure.summary = llvm::StringRef(outcome.errors).split('\n').first;
      return Failure{failure.kind == Failure::Kind::Crashed ||
                             outcome.kind != system::Outcome::Kind::Exited
                         ? failure.kind
                         : Failure::Kind::Unlinked,
                     "the link failed: " + failure.summary, failure.details, failure.cause};
    }
  }
}

std::optional<Failure> Build::compileAndLink(const Source& source) {
  std::optional<Failure> failure = compile(source);
  return failure ? failure : link();
}

std::variant<TraceReader, Failure> Build::run(const std::vector<NativeRun>& runs, bool alone) {
  system::writeFile(folder / "plan", environment.plan(runs, alone));
  lastExecution = target->run(folder, {alone, trustsEngine, isUnvetted});
  if (lastExecution.failure)
    return *lastExecution.failure;
  return TraceReader(folder / "traces", environment.program);
}

const std::string* Build::engineFaultIn(size_t run) const {
  auto found = lastExecution.engineFaults.find(run);
  return found == lastExecution.engineFaults.end() ? nullptr : &found->second;
}

} // namespace unwindle::targets
