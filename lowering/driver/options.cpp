#include "lowering/driver/options.h"

#include "oracle/input_error.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Allocator.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Regex.h>
#include <llvm/Support/VirtualFileSystem.h>

namespace unwindle::driver {

using llvm::StringRef;

namespace {

/// One such file may name another.
class RecordingFiles final : public llvm::vfs::ProxyFileSystem {
public:
  explicit RecordingFiles(std::vector<std::string>* opened)
      : ProxyFileSystem(llvm::vfs::getRealFileSystem()), opened(opened) {}

  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>>
  openFileForRead(const llvm::Twine& path) override {
    if (opened)
      opened->push_back(path.str());
    return ProxyFileSystem::openFileForRead(path);
  }

private:
  std::vector<std::string>* opened;
};

bool runsFrontEnd(const Flags& job) {
  return llvm::is_contained(job, "-cc1") || llvm::any_of(job, [](StringRef word) {
           return llvm::is_contained({"cc1", "cc1plus"}, llvm::sys::path::filename(word));
         });
}

Options optionsOf(const Flags& job) {
  Options options;
  for (const std::string& word : job) {
    Option* last = options.empty() ? nullptr : &options.back();
    // The values of these may look like options.
    bool isAwaited = last && last->value.empty() &&
                     (llvm::is_contained({"-mllvm", "-mmlir", "-target-feature", "-o",
                                          "-dwarf-debug-flags", "-record-command-line"},
                                         StringRef(last->name)) ||
                      last->name.starts_with("-plugin-arg-"));
    if (word.starts_with("-") && !isAwaited)
      options.push_back({word});
    else if (last && last->value.empty() && word != "/dev/null" && !word.ends_with(".o"))
      last->value = word;
  }
  return options;
}

Flags flagsInConfiguration(StringRef file, std::vector<std::string>& filesRead) {
  RecordingFiles files(&filesRead);
  llvm::BumpPtrAllocator storage;
  llvm::SmallVector<const char*> words;
  llvm::consumeError(llvm::cl::ExpansionContext(storage, llvm::cl::tokenizeConfigFile, &files)
                         .readConfigFile(file, words));
  Flags flags;
  // A dollar marks a flag that is only for the link.
  for (StringRef word : words)
    flags.push_back(word.ltrim('$').str());
  return flags;
}

} // namespace

Flags expandResponseFiles(const Flags& words, std::vector<std::string>* filesRead) {
  RecordingFiles files(filesRead);
  llvm::BumpPtrAllocator storage;
  llvm::SmallVector<const char*> expanded;
  for (const std::string& word : words)
    expanded.push_back(word.c_str());
  bool isWindowsStyle = llvm::is_contained(words, "--rsp-quoting=windows") ||
                        (isClStyle(words) && !llvm::is_contained(words, "--rsp-quoting=posix"));
  if (llvm::Error error =
          llvm::cl::ExpansionContext(storage,
                                     isWindowsStyle ? llvm::cl::TokenizeWindowsCommandLine
                                                    : llvm::cl::TokenizeGNUCommandLine,
                                     &files)
              .expandResponseFiles(expanded))
    throw InputError(llvm::toString(std::move(error)));
  static const llvm::Regex needless(
      "^-(M(M?D|P|[FTQ].*)|f(color-diagnostics|diagnostics-(color|"
      "format|urls|set-output).*|message-length=.*|time-trace.*)|-?save-stats.*)$");
  Flags flags;
  for (StringRef previous; StringRef word : expanded) {
    StringRef before = std::exchange(previous, word);
    // To clang-cl, -MD and -MT choose a library.
    if (needless.match(word)
            ? !before.starts_with("-X") && !(isClStyle(words) && word.starts_with("-M"))
            : !isClStyle(words) && llvm::is_contained({"-MF", "-MT", "-MQ"}, before))
      continue;
    if (before == "--std")
      flags.back() = "-std=" + word.str();
    else if (word.starts_with("-") && word.ltrim('-').starts_with("save-temps"))
      flags.emplace_back("-save-temps=obj");
    else
      flags.push_back(word.drop_front(word.starts_with("--std=") ? 1 : 0).str());
  }
  return flags;
}

DriverReport::DriverReport(StringRef output) {
  // The folders of headers are indented too.
  for (StringRef line : llvm::split(output.split("search starts here").first, '\n'))
    if (line.consume_front("Configuration file: ")) {
      llvm::append_range(configured, flagsInConfiguration(line, settingsFiles));
    } else if (line.consume_front("COLLECT_GCC=")) {
      driver = line;
    } else if (line.consume_front("Reading specs from ")) {
      settingsFiles.push_back(line.str());
    } else if (line.starts_with(" ") && !line.trim().empty() && !line.contains("(in-process)")) {
      jobs.push_back(splitCommand(line));
      if (llvm::is_contained(jobs.back(), "-cc1"))
        driver = jobs.back()[0];
      if (runsFrontEnd(jobs.back()) && frontEndCount++ == 0)
        frontEnd = optionsOf(jobs.back());
      link = runsFrontEnd(jobs.back()) ? Options() : optionsOf(jobs.back());
    }
}

const Option* DriverReport::last(StringRef prefix) const {
  for (const Option& option : llvm::reverse(frontEnd))
    if (option.name.starts_with(prefix))
      return &option;
  return nullptr;
}

bool DriverReport::passes(StringRef name) const {
  return llvm::any_of(frontEnd, [&](const Option& option) { return option.name == name; });
}

} // namespace unwindle::driver
