#include "harness/check/modes/doctor.h"

#include "harness/check/check.h"
#include "harness/check/runtime_probes.h"
#include "lowering/driver/discovery.h"
#include "oracle/input_error.h"
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Program.h>

namespace unwindle::check {

namespace {

std::string describeRuntime(core::Platform platform) {
  std::shared_ptr<targets::Target> target = targets::targetFor(platform);
  auto [text, advice] = target->runtime();
  if (machine::Hazards flaws = hasMicrosoftAbi(platform) ? flawsOf(*target) : 0)
    text += ", which cannot judge: " +
            llvm::join(llvm::to_vector_of<llvm::StringRef>(describeHazards(flaws)), "; ");
  return advice.empty() ? text : text + "; " + advice;
}

} // namespace

std::vector<std::string> commandsToExamine() {
  std::vector<driver::Installed> installed = driver::findCompilers();
  std::vector<std::string> commands;
  commands.reserve(installed.size());
  for (const driver::Installed& compiler : installed)
    commands.push_back(compiler.program);
  if (!installed.empty() && installed[0].family == driver::Family::Clang)
    for (const char* triple : {"x86_64-pc-windows-msvc", "x86_64-w64-windows-gnu", "wasm32"})
      commands.push_back(installed[0].program + " --target=" + triple);
  if (!installed.empty() && installed[0].family == driver::Family::Clang)
    if (std::string cl = "clang-cl" + installed[0].program.substr(std::strlen("clang++"));
        llvm::sys::findProgramByName(cl))
      commands.push_back(cl + " /EHs");
  commands.emplace_back("x86_64-w64-mingw32-g++");
  return commands;
}

records::Health examine(const std::string& command) {
  records::Health health{command};
  try {
    driver::Compiler compiler(command);
    health.version = compiler.version();
    Source source{"doctor.cpp", "struct S { S(int); ~S(); }; void f(); void g() { S s(1); f(); }"};
    if (records::Result result = check(source, {&compiler, 1})[0];
        result.verdict != records::Verdict::Agrees)
      health.problem = result.differences.empty() ? result.reason : result.differences[0].summary;
    else if (!isLinux(compiler.platform()))
      health.version += "; " + describeRuntime(compiler.platform());
  } catch (const InputError& error) {
    health.problem = error.what();
  }
  return health;
}

} // namespace unwindle::check
