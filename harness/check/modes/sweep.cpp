#include "harness/check/modes/sweep.h"

#include "harness/check/explored_case.h"
#include "lowering/driver/directives.h"
#include "lowering/system/files.h"

#include <llvm/ADT/STLExtras.h>
#include <set>

namespace unwindle::check {

static bool isTest(const std::filesystem::path& file) {
  Source named{file};
  return named.isUnprocessedSource() || named.isPreprocessed() || named.isCoreText() ||
         named.isIr();
}

std::vector<std::string> testsIn(const std::string& folder) {
  std::vector<std::string> files;
  // A link may lead back to a folder that has been seen.
  std::set seen{std::filesystem::canonical(folder)};
  for (std::filesystem::recursive_directory_iterator
           file(folder, std::filesystem::directory_options::follow_directory_symlink),
       end;
       file != end; ++file)
    // Lit keeps in Inputs what its tests include.
    if (std::error_code isBroken; file->is_directory(isBroken)) {
      if (file->path().filename() == "Inputs" ||
          !seen.insert(std::filesystem::canonical(*file)).second)
        file.disable_recursion_pending();
    } else if ((file->is_regular_file(isBroken) || !file->exists(isBroken)) &&
               isTest(file->path())) {
      files.push_back(file->path());
    }
  if (files.empty())
    throw InputError(folder + ": this folder has no C, C++, core or IR file");
  llvm::sort(files);
  return files;
}

std::optional<Obstruction> tryTest(const std::string& file,
                                   llvm::function_ref<void(const Source&)> use) try {
  Source source = driver::readWithScript(file).source;
  if (std::string why = driver::directivesOf(source).whyPassedOver; !why.empty())
    return Obstruction{true, why};
  use(source);
  return std::nullopt;
} catch (const NothingToRun&) {
  return Obstruction{true, "it defines no entry"};
} catch (const InputError& error) {
  return Obstruction{false, error.what()};
} catch (const std::logic_error& error) {
  return Obstruction{false, error.what()};
}

} // namespace unwindle::check
