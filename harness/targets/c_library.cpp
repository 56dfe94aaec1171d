#include "harness/targets/c_library.h"

#include <llvm/ADT/StringExtras.h>

#include <dlfcn.h>

namespace unwindle::targets {

namespace {

/// A compiler may call these where the source does not, so the oracle need not have met them.
bool isAlwaysLinked(llvm::StringRef name) {
  constexpr llvm::StringLiteral names =
      // Those of oracle/library, which compilers turn into each other.
      "abort abs atexit calloc exit fflush fprintf fputc fputs free fwrite labs malloc memchr "
      "memcmp memcpy memmove memset printf putc putchar puts setbuf setvbuf snprintf sprintf "
      "stderr stdout strcat strchr strcmp strcpy strdup strlen strncat strncmp strncpy strnlen "
      "strrchr strstr _exit _Exit "
      // What optimisers make of those, and of loops.
      "bcmp bzero memccpy mempcpy memrchr stpcpy stpncpy strndup wcslen "
      // The language's own support, and what our runtime needs.
      "longjmp mcount set_terminate terminate RaiseException dl_iterate_phdr";
  return llvm::is_contained(llvm::split(names, ' '), name) || name.starts_with("__cxa_") ||
         name.starts_with("_Unwind_");
}

/// The linker, the start-up code or the C++ runtime defines it.
bool isOfRuntime(llvm::StringRef name) {
  constexpr llvm::StringLiteral names =
      "_end _edata _etext __bss_start __data_start __dso_handle __executable_start __progname "
      "__gxx_personality_v0 __gcc_personality_v0 _ZSt9terminatev _ZSt10unexpectedv";
  return llvm::is_contained(llvm::split(names, ' '), name) || name.starts_with("__cxa_") ||
         name.starts_with("_Unwind_");
}

bool isCName(llvm::StringRef name) {
  return !name.starts_with("_Z") &&
         llvm::all_of(name, [](char each) { return llvm::isAlnum(each) || each == '_'; });
}

/// Windows has no list to ask, and nothing else there has such a name.
bool mayBeInLibrary(const std::string& name, core::Platform platform) {
  static void* const library = dlopen("libm.so.6", RTLD_LAZY); // It leads to libc too.
  return !isLinux(platform) || dlsym(library, name.c_str()) != nullptr;
}

bool hasNoModel(const core::Function& function) {
  const auto* stop =
      function.body.size() == 1 ? std::get_if<core::Stop>(&function.body[0].node) : nullptr;
  return function.provider == core::Provider::Library && stop &&
         stop->kind == core::Stop::Kind::Unsupported;
}

} // namespace

SymbolSet unmodelledFunctions(const core::Program& program, const Symbols& object) {
  // A reserved name may be a compiler's helper, so it counts only if the source has it.
  SymbolSet names;
  for (llvm::StringRef symbol : object.undefined)
    if (symbol.consume_front(importPrefix); !symbol.starts_with("_"))
      names.insert(symbol.str());
  // With link-time optimisation, the object may not list its symbols.
  for (const core::Function& function : program.functions)
    if (hasNoModel(function))
      names.insert(function.symbol);
    else
      names.erase(function.symbol);
  for (const core::Global& global : program.globals)
    names.erase(global.symbol);
  std::erase_if(names, [&](const std::string& name) {
    return !isCName(name) || isAlwaysLinked(name) || object.defined.contains(name) ||
           !mayBeInLibrary(name, program.platform);
  });
  return names;
}

std::optional<std::string> clashWithSystem(const core::Program& program, const Symbols& object) {
  if (!isLinux(program.platform))
    return std::nullopt;
  for (const core::Function& function : program.functions)
    if (function.stub ? llvm::is_contained({"_init", "_fini", "_start", "main"}, function.symbol)
                      : function.provider == core::Provider::Case && isCName(function.symbol) &&
                            (function.symbol.starts_with("__clang_") ||
                             mayBeInLibrary(function.symbol, program.platform)))
      return function.symbol;
  // The program has only what an entry reaches.
  for (const std::string& name : object.defined)
    if ((isAlwaysLinked(name) && mayBeInLibrary(name, program.platform)) || isOfRuntime(name))
      return name;
  for (const core::Global& global : program.globals)
    if ((global.callee || global.shape) && isOfRuntime(global.symbol))
      return global.symbol;
  // The translation numbers the second of two functions that have one symbol.
  for (const core::Function& function : program.functions)
    if (auto [name, number] = llvm::StringRef(function.symbol).rsplit('.');
        !number.empty() && llvm::all_of(number, llvm::isDigit) && !name.starts_with("_ZZ") &&
        (function.stub || object.defined.contains(name)) &&
        function.provider != core::Provider::Nobody)
      return name.str();
  return std::nullopt;
}

} // namespace unwindle::targets
