#include "harness/triage/reduce/reduce_ir.h"

#include "lowering/driver/diagnostics.h"
#include "lowering/driver/discovery.h"

#include <llvm/ADT/STLExtras.h>

namespace unwindle::triage {

namespace {

// Its arguments are two texts that the crash must show, and the command. llvm-reduce adds the file.
constexpr std::string_view test = R"(first=$1 second=$2
shift 2
messages=$("$@" 2>&1) && exit 1
case $messages in *"$first"*) ;; *) exit 1 ;; esac
case $messages in *"$second"*) ;; *) exit 1 ;; esac
)";

} // namespace

std::string reduceCrash(const Source& ir, const driver::Toolchain& toolchain,
                        std::string_view messages) {
  system::TemporaryFolder folder;
  driver::Flags compile = toolchain.commandToRead(ir, folder, {"-c", "-o", folder / "out"});
  std::string input = compile.back();
  compile.pop_back();
  driver::Crash crash = driver::readCrash(messages);
  bool hasSymptom = !crash.assertion.empty() || !crash.pass.empty();
  system::writeFile(folder / "test", test);
  driver::Flags arguments{folder / "test", hasSymptom ? crash.assertion : "Stack dump", crash.pass};
  llvm::append_range(arguments, compile);

  driver::Flags command{driver::llvmTool("llvm-reduce"), "--test=/bin/sh",
                        "--output=" + (folder / "reduced.ll"), input};
  for (const std::string& argument : arguments)
    command.push_back("--test-arg=" + argument);
  // Naming the frames of each crash would take most of the time. It saves its best so far as it
  // goes.
  system::run({.arguments = command,
               .limits = {.time = std::chrono::minutes(10)},
               .temporaryFolder = folder.path(),
               .variables = {"LLVM_DISABLE_SYMBOLIZATION=1"}});
  return std::filesystem::exists(folder / "reduced.ll")
             ? system::readSource(folder / "reduced.ll").text
             : ir.text;
}

} // namespace unwindle::triage
