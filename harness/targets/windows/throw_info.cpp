#include "harness/targets/windows/throw_info.h"

#include <fmt/format.h>
#include <llvm/ADT/StringRef.h>

namespace unwindle::targets {

using namespace core;

namespace {

/// The runtime compares types by this name alone.
std::string descriptorOf(llvm::StringRef mangledName) {
  std::string text = ".quad 0, 0\n";
  for (unsigned char byte : mangledName.ltrim("CV"))
    text += fmt::format(".byte {}\n", byte);
  return text + ".byte 0\n";
}

} // namespace

std::string throwInfoLabel(TypeId type) { return fmt::format(".Lthrow{}", indexOf(type)); }

std::string throwInfo(const Program& program,
                      llvm::function_ref<std::string(FunctionId)> symbolOf) {
  std::string text;
  for (TypeId id : program.types.ids()) {
    const ExceptionType& thrown = program.types[id];
    std::string label = throwInfoLabel(id);
    text += fmt::format(".balign 8\n{}.name:\n{}", label, descriptorOf(thrown.mangledName));
    // The first is the type itself, whether or not a handler names it.
    std::vector<Match> catchable{{id}};
    if (thrown.environmentThrows)
      catchable.insert(catchable.end(), thrown.matches.begin(), thrown.matches.end());
    std::string list = fmt::format(".long {}\n", catchable.size());
    for (size_t index = 0; index < catchable.size(); ++index) {
      const ExceptionType& as = program.types[catchable[index].handler];
      bool isScalar = !llvm::StringRef(as.mangledName).starts_with(".?A");
      // Flags, the descriptor, the offset of the base, no virtual base, the size, and the copier.
      text += fmt::format(".balign 4\n{}.{}:\n.long {:d}\n.rva {}.name\n.long {}, -1, 0, {}\n{}\n",
                          label, index, isScalar, throwInfoLabel(catchable[index].handler),
                          catchable[index].offset, program.shapes[as.shape].size,
                          as.copy ? ".rva " + symbolOf(*as.copy) : ".long 0");
      list += fmt::format(".rva {}.{}\n", label, index);
    }
    llvm::StringRef qualifiers = llvm::StringRef(thrown.mangledName).split('.').first;
    // Flags, no destructor, no compatibility routine, and the list.
    text += fmt::format("{0}.list:\n{1}{0}:\n.long {2}, 0, 0\n.rva {0}.list\n", label, list,
                        (qualifiers.contains('C') ? 1 : 0) | (qualifiers.contains('V') ? 2 : 0));
  }
  return text;
}

} // namespace unwindle::targets
