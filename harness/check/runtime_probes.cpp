#include "harness/check/runtime_probes.h"

#include "harness/check/check.h"
#include "lowering/driver/discovery.h"

#include <fmt/format.h>

namespace unwindle::check {

using machine::Hazard;
using machine::Hazards;

namespace {

struct Probe {
  Hazard hazard;
  std::string_view description;
  std::string_view body;
};

constexpr std::string_view declarations = R"(
#include <exception>
#include <windows.h>
void step(int);
int note(int) noexcept;
struct Quiet { Quiet() noexcept; ~Quiet(); };
struct Loud { Loud() noexcept; ~Loud() noexcept(false); };
struct Copied { Copied(const Copied&); };
struct Plain { Plain(const Plain&) noexcept; };
struct Counting { ~Counting() { note(std::uncaught_exceptions()); } };
static void throwQuiet() { throw Quiet(); }
static int raiseInFilter(EXCEPTION_POINTERS* pointers) {
  note(pointers->ExceptionRecord->ExceptionFlags & 0x10);
  if (pointers->ExceptionRecord->ExceptionCode == 0xe0000001)
    RaiseException(0xe0000002, 0, 0, 0);
  return 1;
}
)";

constexpr Probe probes[] = {
    {Hazard::ExceptInsideFinally, "an __except inside the __try of a __finally",
     "__try { step(1); __try { step(2); } __except (1) { step(3); } step(4); } __finally { "
     "note(5); }"},
    {Hazard::ThrowDuringUnwinding, "a destructor that throws during unwinding",
     "Quiet quiet; Loud loud; step(1);"},
    {Hazard::CatchCopyThrows, "a throw from the copy constructor of a handler's parameter",
     "try { Quiet quiet; step(1); } catch (Copied copied) { note(2); }"},
    {Hazard::RethrowOfNothing, "a rethrow with no exception", "throw;"},
    {Hazard::ExceptTakesObject, "a C++ exception that an __except takes",
     "__try { throwQuiet(); } __except (1) { note(1); }"},
    {Hazard::CodeInHandler, "the exception code in an __except block",
     "__try { step(1); } __except (1) { note(GetExceptionCode()); }"},
    {Hazard::RethrowOrder, "the order of unwinding and searching for a rethrow",
     "try { try { step(1); } catch (...) { Quiet quiet; throw; } } catch (Plain plain) { note(2); "
     "}"},
    {Hazard::NestedFlag, "the flags of an exception that a filter raises",
     "__try { RaiseException(0xe0000001, 0, 0, 0); } __except "
     "(raiseInFilter(GetExceptionInformation())) {}"},
    {Hazard::UncaughtCount, "std::uncaught_exceptions",
     "Counting outer; try { Counting inner; step(1); } catch (...) { Counting handling; step(2); "
     "throw; }"},
};
static_assert(std::size(probes) == core::indexOf(Hazard::Count));

// The Clang that reads cases is known to compile these rightly, so what goes wrong is the runtime.
Hazards runProbes() {
  Source source{"probes.cpp", std::string(declarations)};
  for (const Probe& probe : probes)
    source.text +=
        fmt::format("void probe{}() {{ {} }}\n", core::indexOf(probe.hazard), probe.body);
  driver::Compiler compiler(driver::quoteForShell(driver::llvmTool("clang++")) +
                            " --target=x86_64-pc-windows-msvc");
  Hazards flaws = 0;
  std::vector<records::Result> results =
      check(source, {&compiler, 1}, {.budget = 32, .trustsRuntime = true});
  for (auto [probe, result] : llvm::zip_equal(probes, results))
    flaws |= result.verdict == records::Verdict::Agrees ? 0 : bitOf(probe.hazard);
  return flaws;
}

} // namespace

Hazards flawsOf(targets::Target& target) { return target.flaws(runProbes); }

std::vector<std::string_view> describeHazards(Hazards hazards) {
  std::vector<std::string_view> descriptions;
  for (const Probe& probe : probes)
    if ((hazards & bitOf(probe.hazard)) != 0)
      descriptions.push_back(probe.description);
  return descriptions;
}

std::string explainFlaws(Hazards flaws, const targets::Target& target) {
  auto [name, advice] = target.runtime();
  return fmt::format("some paths depend on {}, which {} gets wrong; {}", describeHazards(flaws)[0],
                     name, advice.empty() ? "only Windows itself can tell" : advice);
}

} // namespace unwindle::check
