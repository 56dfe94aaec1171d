#include "oracle/frontend/run_clang.h"

#include "oracle/frontend/module.h"
#include "oracle/frontend/preamble.h"
#include "oracle/frontend/source_limits.h"
#include "oracle/input_error.h"
#include "oracle/library/headers.h"

#include <clang/Driver/CreateInvocationFromArgs.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <clang/Options/OptionUtils.h>
#include <llvm/Support/BuryPointer.h>
#include <llvm/Support/VirtualFileSystem.h>

namespace unwindle::frontend {

namespace {

llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> filesWithLibrary() {
  auto library = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  for (const auto& [name, text] : libraryHeaders())
    library->addFile(libraryFolder + std::string(name), 0, llvm::MemoryBuffer::getMemBuffer(text));
  auto files =
      llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(llvm::vfs::getRealFileSystem());
  files->pushOverlay(library);
  return files;
}

std::vector<std::string> commandFor(const Source& source, const Profile& profile) {
  std::vector<std::string> command = {
      UNWINDLE_CLANG_PATH,
      "--target=" +
          (profile.foreignTriple.empty() ? tripleOf(profile.platform) : profile.foreignTriple),
      "-fsyntax-only",
      "-pedantic",
      "-Wgcc-compat",
      "-Wreserved-identifier",
      "-Wc++20-compat",
      "-Wno-strict-prototypes",
      "-Wno-newline-eof",
      "-fbracket-depth=512",
      fmt::format("-D__UNWINDLE_FROM_MALLOC={}", core::indexOf(core::Origin::Malloc))};
  llvm::append_values(command, "-include", libraryFolder + "c_functions.inc");
  if (!source.isC())
    llvm::append_values(command, "-include", libraryFolder + "functions.inc");
  if (core::usesOurHeaders(profile.platform))
    llvm::append_values(command, "-nostdlibinc", "-isystem", libraryFolder + "sdk");
  // The library's headers check more without it.
  if (profile.macros && profile.macros->contains("__OPTIMIZE__"))
    command.emplace_back("-D__OPTIMIZE__");
  llvm::append_range(command, profile.flags);
  // Its checks act only on undefined behaviour.
  command.emplace_back("-U_FORTIFY_SOURCE");
  if (!profile.isClang)
    llvm::append_values(command, "-Dtrivial_abi=__ignored", "-D__trivial_abi__=__ignored",
                        "-Dno_destroy=__ignored");
  // In C, GCC's is the plain name.
  if (!profile.isClang && source.isC())
    command.emplace_back("-D__PRETTY_FUNCTION__=__func__");
  if (!profile.libraryIncludes.empty())
    command.emplace_back(llvm::is_contained(profile.libraryIncludes, "") ? "-nostdinc"
                                                                         : "-nostdinc++");
  for (const std::string& directory : profile.libraryIncludes)
    llvm::append_values(command, "-isystem",
                        directory.empty() ? GetResourcesPath(UNWINDLE_CLANG_PATH) + "/include"
                                          : directory);
  llvm::append_values(command, "-x", source.isC() ? "c" : "c++", "--", source.path);
  return command;
}

} // namespace

void runClang(const Source& source, const Profile& profile, DiagnosticConsumer& diagnostics,
              FrontendAction& action) {
  DiagnosticOptions options;
  auto files = filesWithLibrary();
  std::vector<std::string> command = commandFor(source, profile);
  std::vector<const char*> arguments;
  arguments.reserve(command.size());
  for (const std::string& argument : command)
    arguments.push_back(argument.c_str());
  CreateInvocationOptions driver;
  driver.Diags = CompilerInstance::createDiagnostics(*files, options, &diagnostics, false);
  std::shared_ptr<CompilerInvocation> invocation = createInvocation(arguments, driver);
  if (!invocation || driver.Diags->hasErrorOccurred())
    return;

  invocation->getFrontendOpts().DisableFree = false;
  invocation->getDiagnosticOpts().ShowCarets = false;
  invocation->getPreprocessorOpts().DisablePragmaDebugCrash = true;

  std::shared_ptr<const PrecompiledPreamble> preamble;
  std::unique_ptr<CompilerInstance> compiler;
  auto limits = std::make_shared<SourceLimits>();
  auto compile = [&] {
    auto* text = llvm::MemoryBuffer::getMemBufferCopy(source.text, source.path).release();
    if (profile.keepsHeaders)
      preamble = usePreamble(command, *invocation, *text, files);
    if (!preamble)
      invocation->getPreprocessorOpts().addRemappedFile(source.path, text);
    compiler = std::make_unique<CompilerInstance>(invocation);
    compiler->createVirtualFileSystem(files);
    compiler->createDiagnostics(&diagnostics, false);
    compiler->addDependencyCollector(limits);
    compiler->ExecuteAction(action);
  };
  // A file that crashes the compiler under test may well crash this Clang too.
  if (!survives(compile)) {
    llvm::BuryPointer(std::move(compiler));
    if (!limits->passed().empty())
      throw PastLimit(fmt::format("{}: {}", source.path, limits->passed()));
    throw InputError(source.path +
                     ": Clang 22's libraries crashed on it, so the oracle cannot read it");
  }
}

} // namespace unwindle::frontend
