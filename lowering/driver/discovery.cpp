#include "lowering/driver/discovery.h"

#include "oracle/input_error.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/Regex.h>

#include <set>

namespace unwindle::driver {

std::vector<Installed> findCompilers() {
  static const llvm::Regex pattern("^(clang|g)\\+\\+(-[0-9]+)?$");
  std::set<std::string, std::greater<>> names;
  std::string path = llvm::sys::Process::GetEnv("PATH").value_or("");
  for (llvm::StringRef folder : llvm::split(path, ':')) {
    std::error_code unreadable;
    for (const auto& file : std::filesystem::directory_iterator(folder.str(), unreadable))
      if (std::string name = file.path().filename(); pattern.match(name))
        names.insert(name);
  }

  // A name with a version comes before the bare one, which is usually a link to it.
  std::vector<Installed> found;
  for (llvm::StringRef name : names) {
    if (!llvm::sys::findProgramByName(name))
      continue;
    std::string version = name.contains('-') ? name.split('-').second.str()
                                             : system::run({{name.str(), "-dumpversion"}}).output;
    Installed compiler{name.str(), name.starts_with("clang") ? Family::Clang : Family::Gcc, 0};
    llvm::StringRef(version).consumeInteger(10, compiler.majorVersion);
    if (llvm::none_of(found, [&](const Installed& other) {
          return other.family == compiler.family && other.majorVersion == compiler.majorVersion;
        }))
      found.push_back(compiler);
  }
  std::ranges::sort(found, std::greater(), [](const Installed& each) {
    return std::pair(each.family, each.majorVersion);
  });
  return found;
}

std::vector<std::string> defaultCommands() {
  std::vector<std::string> commands;
  std::set<Family> families;
  for (const Installed& compiler : findCompilers())
    if (families.insert(compiler.family).second)
      llvm::append_values(commands, compiler.program + " -O0", compiler.program + " -O2");
  if (commands.empty())
    throw InputError(
        "there is no g++ or clang++ on the PATH; install one, or name a compiler with -c");
  return commands;
}

std::string llvmTool(std::string_view name) { return UNWINDLE_LLVM_TOOLS "/" + std::string(name); }

system::Outcome runBriefly(const Flags& command) {
  return system::run({command, {.time = std::chrono::seconds(60)}});
}

} // namespace unwindle::driver
