// x86-64 Windows under Wine, for the MSVC and MinGW targets.

#include "harness/targets/runtime/embedded.h"
#include "harness/targets/target.h"
#include "harness/targets/windows/microsoft_link.h"
#include "harness/targets/windows/wine.h"
#include "lowering/driver/discovery.h"
#include "oracle/input_error.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Process.h>

#include <fstream>

namespace unwindle::targets {

using system::Outcome;
using system::TemporaryFolder;

namespace {

/// The user's own copy, or the one that scripts/fetch-vcruntime keeps. None means Wine's.
std::optional<std::filesystem::path> microsoftRuntime() {
  std::string setting = llvm::sys::Process::GetEnv("UNWINDLE_VCRUNTIME").value_or("");
  std::filesystem::path path = setting.empty() ? system::cacheFolder() / "vcruntime140.dll"
                                               : std::filesystem::absolute(setting);
  if (setting == "wine" || (setting.empty() && !std::filesystem::exists(path)))
    return std::nullopt;
  auto file = llvm::MemoryBuffer::getFile(path.string());
  if (!file)
    throw InputError(fmt::format("cannot read {} as vcruntime140.dll: {}", path.string(),
                                 file.getError().message()));
  llvm::StringRef bytes = (*file)->getBuffer();
  constexpr size_t wineMarkAt = 64;
  if (!bytes.starts_with("MZ") || !bytes.contains("__CxxFrameHandler3") ||
      bytes.substr(wineMarkAt).starts_with("Wine"))
    throw InputError(path.string() + " is not Microsoft's vcruntime140.dll");
  return path;
}

/// Clang before release 17 does not find Debian's MinGW libraries, so their own driver links.
driver::Toolchain linkerFor(driver::Toolchain toolchain) {
  if (toolchain.family == driver::Family::Clang && toolchain.majorVersion < 17)
    toolchain.command = {"x86_64-w64-mingw32-g++"};
  return toolchain;
}

/// Grows with each path that begins or ends.
uint64_t progressIn(const TemporaryFolder& folder) {
  plan::Progress progress{};
  std::ifstream(folder / "progress", std::ios::binary)
      .read(reinterpret_cast<char*>(&progress), sizeof progress);
  return (uint64_t{2} * progress.run) + (progress.isRunning ? 1 : 0);
}

class Windows final : public Target {
public:
  explicit Windows(core::Platform platform)
      : isMsvc(hasMicrosoftAbi(platform)), vcruntime(isMsvc ? microsoftRuntime() : std::nullopt) {}

  Outcome link(const driver::Toolchain& toolchain, const Environment& environment, Extras extras,
               const TemporaryFolder& folder) override {
    if (!renameSymbols(folder / "case.o", folder / "wrapped.o",
                       redirect(symbolsOf(folder / "case.o"), environment.program, extras)))
      return {.code = 1, .errors = "error: the compiler's output is not a COFF object"};
    system::writeFile(folder / "environment.o", environment.object(extras));
    if (!isMsvc) {
      system::writeFile(folder / "runtime.a", unwindleMingwRuntime);
      return linkerFor(toolchain).link(
          {"-static", "-s", folder / "wrapped.o", folder / "environment.o",
           fmt::format("-Wl,--no-demangle,--stack,{},--whole-archive", windowsStackSize),
           folder / "runtime.a", "-Wl,--no-whole-archive", "-lntdll"},
          folder, folder / "program.exe");
    }
    system::writeFile(folder / "runtime.lib", unwindleMsvcRuntime);
    system::writeFile(folder / "imports.lib", unwindleMsvcImports);
    driver::Flags command = microsoftLinkFlags();
    command.insert(command.begin(), driver::llvmTool("lld-link"));
    llvm::append_values(command, "/threads:1", "/demangle:no", "/errorlimit:0", "wrapped.o",
                        "environment.o", "/wholearchive:runtime.lib", "imports.lib");
    return system::run({.arguments = command, .workingFolder = folder.path()});
  }

  // A path that crashes or hangs ends its process, and the next process goes on after it.
  Execution run(const TemporaryFolder& folder, RunOptions /*options*/) override {
    // The program can write here, so it holds nothing that we would use again.
    TemporaryFolder scratch(wine->writableFolder());
    for (const char* name : {"program.exe", "plan"})
      std::filesystem::create_symlink(folder / name, scratch / name);
    if (vcruntime)
      std::filesystem::create_symlink(*vcruntime, scratch / "vcruntime140.dll");
    // Now and then Wine fails to start a process, which says nothing about the program.
    unsigned spareStarts = 2;
    for (uint64_t before = 0;;) {
      if (before == 0 || spareStarts < 2)
        wine->ensureServer();
      Outcome outcome = wine->runConfined(scratch, vcruntime ? "vcruntime140=n" : "vcruntime140=b");
      bool hasExited = outcome.kind == Outcome::Kind::Exited;
      if (hasExited && outcome.code == plan::finishedStatus) {

        std::filesystem::remove(folder / "traces");
        if (std::filesystem::is_regular_file(std::filesystem::symlink_status(scratch / "traces")))
          std::filesystem::rename(scratch / "traces", folder / "traces");
        return {};
      }
      bool isStuck = progressIn(scratch) <= std::exchange(before, progressIn(scratch));
      if (!hasExited || (isStuck && spareStarts-- == 0)) {
        outcome.code = outcome.code == 0 ? 1 : outcome.code;
        return Execution::from(outcome);
      }
    }
  }

  Runtime runtime() const override {
    if (!isMsvc)
      return {"MinGW's runtime under " + wine->version(), ""};
    if (vcruntime)
      return {"Microsoft's runtime under " + wine->version(), ""};
    return {"the builtin runtime of " + wine->version(),
            "get Microsoft's with scripts/fetch-vcruntime, or set UNWINDLE_VCRUNTIME to your own "
            "vcruntime140.dll"};
  }

private:
  /// New names that send the case's calls to the runtime. The libraries' own calls stay as they
  /// are.
  std::map<std::string, std::string> redirect(const Symbols& symbols, const core::Program& program,
                                              Extras& extras) const {
    SymbolSet wrapped(std::begin(wrappedWindowsFunctions), std::end(wrappedWindowsFunctions));
    if (isMsvc)
      wrapped.emplace("RaiseException");
    else
      wrapped.insert(std::begin(watchedItaniumFunctions), std::end(watchedItaniumFunctions));
    wrapped.insert(extras.unmodelled.begin(), extras.unmodelled.end());
    auto isOurs = [&](std::string_view symbol) {
      auto provides = [&](const auto& row) {
        return row.provider == core::Provider::Environment && row.symbol == symbol;
      };
      return llvm::any_of(program.functions, provides) || llvm::any_of(program.globals, provides);
    };
    std::map<std::string, std::string> names{{"main", "__real_main"}};
    for (const std::string& symbol : symbols.undefined) {
      bool isImport = symbol.starts_with(importPrefix);
      std::string name = symbol.substr(isImport ? importPrefix.size() : 0);
      if (wrapped.contains(name))
        names[symbol] = fmt::format("{}__wrap_{}", isImport ? importPrefix : "", name);
      if (isImport && (wrapped.contains(name) || isOurs(name)))
        extras.imports.insert(wrapped.contains(name) ? names[symbol] : symbol);
    }
    extras.defined = symbols.defined;
    if (!symbols.defined.contains("main"))
      extras.placeholders.emplace("__real_main");

    if (isMsvc)
      extras.aliases = microsoftPlacementAliases();
    else
      extras.aliases = {{"_Znwy", "unwindleNew"},
                        {"_ZnwySt11align_val_t", "unwindleNewAligned"},
                        {"_Znay", "unwindleNewArray"},
                        {"_ZnaySt11align_val_t", "unwindleNewArrayAligned"},
                        {"_ZdlPv", "unwindleDelete"},
                        {"_ZdlPvSt11align_val_t", "unwindleDeleteAligned"},
                        {"_ZdaPv", "unwindleDeleteArray"},
                        {"_ZdaPvSt11align_val_t", "unwindleDeleteArrayAligned"},
                        {"_ZdlPvy", "unwindleDeleteSized"},
                        {"_ZdlPvySt11align_val_t", "unwindleDeleteSizedAligned"},
                        {"_ZdaPvy", "unwindleDeleteArraySized"},
                        {"_ZdaPvySt11align_val_t", "unwindleDeleteArraySizedAligned"},
                        {"_ZnwyPv", "unwindlePlace"},
                        {"_ZnayPv", "unwindlePlace"},
                        {"_ZdlPvS_", "unwindlePlace"},
                        {"_ZdaPvS_", "unwindlePlace"}};
    return names;
  }

  bool isMsvc;
  std::optional<std::filesystem::path> vcruntime;
  std::shared_ptr<Wine> wine = Wine::shared();
};

} // namespace

std::shared_ptr<Target> makeWindowsTarget(core::Platform platform) {
  return std::make_shared<Windows>(platform);
}

} // namespace unwindle::targets
