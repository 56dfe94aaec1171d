#include "lowering/ir/stages.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/MemoryBuffer.h>

namespace unwindle::ir {

using driver::Failure;

namespace {

/// A back end that is stopped early prints YAML, whose first document is the IR, indented.
std::string irInside(llvm::StringRef yaml) {
  std::string text;
  for (llvm::StringRef line : llvm::split(yaml.split('\n').second.split("\n...\n").first, '\n'))
    text += line.substr(2).str() + "\n";
  return text;
}

} // namespace

std::string_view nameOf(Stage stage) {
  switch (stage) {
  case Stage::Reference: return "reference lowering";
  case Stage::FrontEnd: return "front end";
  case Stage::Optimiser: return "optimiser";
  case Stage::FuncletPreparation: break;
  }
  return "win-eh-prepare";
}

std::vector<Stage> stagesOf(const driver::Toolchain& toolchain, bool startsFromReference) {
  std::vector<Stage> stages{startsFromReference ? Stage::Reference : Stage::FrontEnd};
  if (!toolchain.isBackEnd)
    stages.push_back(Stage::Optimiser);
  if (hasMicrosoftAbi(toolchain.profile.platform))
    stages.push_back(Stage::FuncletPreparation);
  return stages;
}

std::variant<std::string, Failure> textAfter(Stage stage, driver::Toolchain toolchain,
                                             const Source& source) {
  if (stage == Stage::Reference)
    return source.text;
  driver::Flags flags{"-S", "-g0"};
  if (stage == Stage::FrontEnd)
    llvm::append_values(flags, "-Xclang", "-disable-llvm-passes");
  if (stage != Stage::FuncletPreparation)
    flags.emplace_back("-emit-llvm");
  else
    llvm::append_values(flags, "-mllvm",
                        toolchain.majorVersion >= 18 ? "-stop-after=win-eh-prepare"
                                                     : "-stop-after=winehprepare");
  if (toolchain.isBackEnd)
    flags = {flags.back()};
  toolchain.command = driver::withMore(toolchain.command, flags);
  system::TemporaryFolder folder;
  if (std::optional<Failure> failure = toolchain.compile(source, folder, folder / "case.ll"))
    return *failure;
  auto file = llvm::MemoryBuffer::getFile(folder / "case.ll");
  if (!file || (stage == Stage::FuncletPreparation && !(*file)->getBuffer().starts_with("--- |\n")))
    return Failure{Failure::Kind::NoAnswer, "it did not write the IR of this stage"};
  return stage == Stage::FuncletPreparation ? irInside((*file)->getBuffer())
                                            : (*file)->getBuffer().str();
}

} // namespace unwindle::ir
