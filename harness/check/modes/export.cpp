#include "harness/check/modes/export.h"

#include "harness/targets/environment.h"
#include "harness/targets/runtime/embedded.h"
#include "harness/targets/runtime/receipt.h"
#include "harness/targets/windows/microsoft_link.h"
#include "lowering/system/files.h"
#include "oracle/library/headers.h"
#include "oracle/text/printer.h"
#include "reports/render/json_values.h"

#include "harness/check/excuses.h"
#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>
#include <random>

namespace unwindle::check {

using driver::Flags;
using llvm::json::Array;
using llvm::json::Object;
using render::toValue;
using system::writeFile;

namespace {

// A path that crashes ends its process, and the next process goes on after it.
constexpr std::string_view batch = R"(@echo off
rem Builds and runs each case. Afterwards, give this folder to `unwindle judge`.
rem   run.bat [COMPILER [FLAG...]]     such as: run.bat clang-cl /O2
rem With no compiler named, what is not built yet is built with cl /O2. LINKER may name lld-link.
setlocal
pushd "%~dp0"
set "COMPILER=%*"
if not defined COMPILER set "COMPILER=cl /O2"
if not defined LINKER set "LINKER=link"
set "REBUILD=%~1"
echo %DATE% %TIME% %RANDOM% > trip.txt
ver > system.txt
if defined WINECONFIGDIR echo under Wine>> system.txt
{calls}popd
exit /b 0

:case
echo %1
pushd %1
if defined REBUILD if exist program.exe del program.exe
if exist progress del progress
if exist traces del traces
if exist program.exe goto run
echo %COMPILER% > compiler.txt
if exist case.obj del case.obj
call %COMPILER% @compile.rsp > build.log 2>&1
if exist case.obj call %LINKER% @link.rsp >> build.log 2>&1
if not exist program.exe goto done
:run
set LEFT=%2
:again
.\program.exe > output
if %errorlevel%=={finished} goto done
set /a LEFT=LEFT-1
if not %LEFT%==0 goto again
:done
popd
exit /b 0
)";

std::string responseFile(const Flags& flags) {
  std::string text;
  for (const std::string& flag : flags) {
    if (flag.find_first_of("\"\\\r\n") != std::string::npos)
      throw InputError(fmt::format("the flag '{}' cannot be exported", flag));
    text += fmt::format("\"{}\"\r\n", flag);
  }
  return text;
}

/// The profile as flags that Microsoft's compiler takes too.
Flags compileFlags(const Source& source, const Profile& profile, unsigned standard) {
  auto has = [&](const char* flag) { return llvm::is_contained(profile.flags, flag); };
  Flags flags{"/nologo", "/c", "/w", "/GS-", "/Zl", "/d2FH4-", "/X", "/I../sdk", "/Focase.obj"};
  if (has("-fasync-exceptions"))
    flags.emplace_back("/EHa");
  else if (source.isC() ? has("-fexceptions") : !has("-fno-exceptions"))
    flags.emplace_back(has("-fexternc-nounwind") ? "/EHsc" : "/EHs");
  if (!source.isC())
    flags.push_back(standard > 2020 ? "/std:c++latest" : fmt::format("/std:c++{}", standard % 100));
  for (llvm::StringRef flag : profile.flags)
    if (flag.starts_with("-D") || flag.starts_with("-U"))
      flags.push_back("/" + flag.drop_front().str());
    else if (flag == "-fno-rtti")
      flags.emplace_back("/GR-");
    else if (!llvm::Regex("^-(std=(c|gnu)(\\+\\+(17|2.)|1[17])|Xclang|f(no-|async-)?exceptions|"
                          "fexternc-nounwind|fms-.*)$")
                  .match(flag))
      throw InputError(
          fmt::format("{}: Microsoft's compiler has nothing like '{}'", source.path, flag.str()));
  // The libraries define these too, so the linker could not be made to prefer ours.
  for (const char* name : {"malloc", "calloc", "free", "setvbuf", "RaiseException"})
    flags.push_back(fmt::format("/D{0}=__wrap_{0}", name));
  flags.emplace_back(source.isC() ? "case.c" : "case.cpp");
  return flags;
}

Flags linkFlags() {
  Flags flags = targets::microsoftLinkFlags();
  for (std::string_view name : targets::wrappedWindowsFunctions)
    flags.push_back(fmt::format("/alternatename:{0}=__wrap_{0}", name));
  llvm::append_values(flags, "/nologo", "/incremental:no", "case.obj", "environment.obj",
                      "/wholearchive:../runtime.lib", "../imports.lib");
  return flags;
}

/// Gives the manifest's record of the case, and counts its paths.
Object exportCase(const Source& source, Flags flags, const CheckOptions& checkOptions,
                  const std::filesystem::path& folder, size_t& pathCount) {
  Array given(llvm::map_range(flags, [](const std::string& flag) { return toValue(flag); }));
  flags.emplace_back("--target=x86_64-pc-windows-msvc");
  Profile profile = driver::profileFor(source, flags);
  profile.hasOurMacros = false;
  ExploredCase testCase(source, readCase(source, profile), checkOptions);
  const core::Program& program = testCase.code.program;
  Array entries;
  std::vector<targets::NativeRun> runs;
  std::random_device random;
  uint64_t stamp = uint64_t{random()} << 32 | random() | 1;
  targets::Extras extras{
      .aliases = targets::microsoftPlacementAliases(), .yieldsToCase = true, .stamp = stamp};
  if (program.entries[0].isMain)
    extras.aliases["__real_main"] = "main";
  else
    extras.placeholders.emplace("__real_main");
  for (const auto& [index, entry, exploration, isLowerable] : testCase.entries) {
    Array paths;
    for (const paths::Path& path : targets::canEnter(entry.signature, program)
                                       ? std::span(exploration.paths)
                                       : std::span<const paths::Path>()) {
      runs.push_back({index, &path});
      paths.push_back(toValue(paths::printPath(path, program)));
    }
    // That compiler cannot be asked.
    const std::vector<Assumption>& assumptions = testCase.translated.assumptions;
    auto assumed = llvm::find_if(assumptions, [&](const Assumption& each) {
      return llvm::is_contained(each.entries, index);
    });
    entries.push_back(Object{
        {"index", index},
        {"paths", std::move(paths)},
        {"exhaustive", exploration.exhaustive},
        {"excuse", toValue(assumed == assumptions.end() ? "" : excuseFor(*assumed))},
        {"unsupported",
         exploration.stopReason && exploration.stopReason->status == machine::Status::Unsupported},
        {"reason", toValue(exploration.stopReason ? explain(*exploration.stopReason) : "")}});
  }
  pathCount = runs.size();
  targets::Environment environment(program);
  std::filesystem::create_directory(folder);
  Flags compile = compileFlags(source, profile, testCase.translated.standard);
  writeFile(folder / compile.back(), source.text);
  writeFile(folder / "case.core", core::text::print(program));
  writeFile(folder / "plan", environment.plan(runs, true, stamp));
  writeFile(folder / "environment.obj", environment.object(extras));
  writeFile(folder / "compile.rsp", responseFile(compile));
  writeFile(folder / "link.rsp", responseFile(linkFlags()));
  return Object{{"folder", folder.filename().string()},
                {"source", compile.back()},
                {"file", toValue(source.path)},
                {"flags", std::move(given)},
                {"stamp", std::to_string(stamp)},
                {"source_hash",
                 std::to_string(plan::hashContents(source.text.data(), source.text.size(), 0))},
                {"entries", std::move(entries)}};
}

} // namespace

void exportCases(std::span<const Source> sources, const Flags& flags,
                 const CheckOptions& checkOptions, const std::filesystem::path& folder) {
  if (std::filesystem::exists(folder) && !std::filesystem::is_empty(folder))
    throw InputError(folder.string() + ": the folder of an export must be new or empty");
  // A case that is refused must leave nothing behind.
  system::TemporaryFolder draft;
  std::filesystem::path root = draft.path();
  Array cases;
  std::string calls;
  for (auto [index, source] : llvm::enumerate(sources)) {
    std::string name =
        fmt::format("{}-{}", index + 1, std::filesystem::path(source.path).stem().string());
    std::ranges::replace_if(name, [](char each) { return !llvm::isAlnum(each); }, '-');
    size_t pathCount = 0;
    cases.push_back(exportCase(source, flags, checkOptions, root / name, pathCount));
    calls += fmt::format("call :case {} {}\n", name, pathCount + 1);
  }
  std::filesystem::create_directory(root / "sdk");
  for (const auto& [name, text] : libraryHeaders())
    if (name.starts_with("sdk/"))
      writeFile(root / name, text);
  writeFile(root / "runtime.lib", targets::unwindleMsvcRuntime);
  writeFile(root / "imports.lib", targets::unwindleMsvcImports);
  std::string script =
      fmt::format(batch, fmt::arg("calls", calls), fmt::arg("finished", plan::finishedStatus));
  writeFile(root / "run.bat", llvm::join(llvm::to_vector(llvm::split(script, '\n')), "\r\n"));
  writeFile(root / exportManifest,
            render::print(Object{{"format", exportFormat}, {"cases", std::move(cases)}}));
  std::filesystem::create_directories(folder);
  std::filesystem::copy(root, folder, std::filesystem::copy_options::recursive);
}

} // namespace unwindle::check
