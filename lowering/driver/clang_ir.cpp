#include "lowering/driver/clang_ir.h"

#include "lowering/driver/compiler.h"
#include "oracle/input_error.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

namespace unwindle::driver {

void requireClangIrIfAsked(const Flags& command) {
  bool isAsked = false;
  for (llvm::StringRef flag : command)
    if (flag.ends_with("-fclangir") || flag.ends_with("-fno-clangir"))
      isAsked = flag.ends_with("-fclangir");
  if (!isAsked)
    return;
  system::TemporaryFolder folder;
  Flags probe = Toolchain{command, Family::Clang}.commandToRead({"probe.cpp", "void probe() {}"},
                                                                folder, {"-emit-cir", "-o", "-"});
  system::Outcome outcome = system::run({probe, {.time = std::chrono::seconds(60)}, folder.path()});
  if (!llvm::StringRef(outcome.output).contains("cir.func"))
    throw InputError(command[0] + " takes -fclangir, but has no ClangIR: -emit-cir gives no "
                                  "cir.func. Build Clang with -DCLANG_ENABLE_CIR=ON");
}

std::optional<std::string> unimplementedFeatureIn(std::string_view messages) {
  // The first is the code generator's. A pass gives MLIR's location, or names its operation.
  static const llvm::Regex forms[] = {
      llvm::Regex("ClangIR code gen Not Yet Implemented: (.*)"),
      llvm::Regex("loc\\(.*error: (.*) (is|are) not yet implemented"),
      llvm::Regex("error: ('cir\\..*) (is|are) not yet implemented")};
  for (llvm::StringRef line : llvm::split(messages, '\n'))
    for (const llvm::Regex& form : forms)
      if (llvm::SmallVector<llvm::StringRef> groups;
          !line.starts_with(" ") && form.match(line, &groups))
        return groups[1].trim().take_front(200).str();
  return std::nullopt;
}

} // namespace unwindle::driver
