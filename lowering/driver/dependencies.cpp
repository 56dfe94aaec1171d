#include "lowering/driver/dependencies.h"

#include "lowering/driver/discovery.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/Regex.h>

namespace unwindle::driver {

using llvm::StringRef;

namespace {

class Collector {
public:
  void addFile(const std::string& path) {
    if (std::error_code isAbsent;
        std::filesystem::is_regular_file(path, isAbsent) && !llvm::is_contained(files, path))
      files.push_back(path);
  }

  void addProgram(StringRef name) {
    auto path = llvm::sys::findProgramByName(name.empty() ? "/" : name);
    // An interpreter's script need not be on the PATH.
    addFile(path ? *path : name.str());
  }

  /// The programs that a script names by their paths, whole or from its own folder.
  void addProgramsOfScripts() {
    // The list grows meanwhile.
    for (size_t next = 0; next != files.size();) {
      std::filesystem::path script = files[next++];
      if (auto start = llvm::MemoryBuffer::getFileSlice(script.string(), 2, 0);
          !start || (*start)->getBuffer() != "#!")
        continue;
      std::string text = system::readSource(script).text;
      llvm::SmallVector<StringRef> words;
      llvm::SplitString(text, words, " \t\n\"'`(){};=");
      for (StringRef word : words)
        for (const std::string& path :
             {word.str(), (script.parent_path() / word.rsplit('/').second.str()).string()})
          if (word.contains('/') && llvm::sys::fs::can_execute(path))
            addFile(path);
    }
  }

  /// By the line markers of preprocessed text.
  void addHeadersIn(StringRef text) {
    for (StringRef line : llvm::split(text, '\n'))
      if (line.starts_with("# ") || line.starts_with("#line "))
        if (Flags words = splitCommand(line); words.size() > 2)
          addFile(words[2]);
  }

  /// Only inputs count. A map or a dump changes with each compile.
  void addInputsOf(const Flags& words) {
    static const llvm::Regex joined(
        "^(@|-T|-f(pass-)?plugin=|--?load(-pass-plugin)?=|--(version-)?script=|"
        "-f(auto-profile|profile-[a-z-]*use(-path)?|sanitize-[a-z-]*list)=)(.+)");
    static const llvm::Regex takesFile("^(--?load(-pass-plugin)?|-T|-plugin|-mlink-.*)$");
    static const llvm::Regex library(R"(^[^-].*\.(a|lib|so(\.[0-9]+)*)$)");
    std::string pluginFolder;
    StringRef previous;
    for (StringRef whole : words)
      for (StringRef word : llvm::split(whole, whole.starts_with("-Wl,") ? "," : "\n")) {
        if (word.starts_with("-iplugindir="))
          pluginFolder = word.split('=').second;
        if (llvm::SmallVector<StringRef> parts; joined.match(word, &parts)) {
          addFile(parts.back().str());
          shortNames.push_back(parts.back().str());
        } else if (takesFile.match(previous) || library.match(word)) {
          addFile(word.str());
        }
        previous = word;
      }
    for (const std::string& name : pluginFolder.empty() ? Flags() : shortNames)
      addFile(fmt::format("{}/{}.so", pluginFolder, name));
  }

  void addLibrariesIn(const std::string& folder, const Options& link) {
    for (const Option& option : link)
      for (const char* suffix : {".a", ".so"})
        if (option.name.starts_with("-l"))
          addFile(fmt::format("{}/lib{}{}", folder, option.name.substr(2), suffix));
  }

  /// Of the system's libraries, only those that do a compiler's work.
  void addLoadedLibraries() {
    Flags query{"ldd"};
    llvm::append_range(query, files);
    std::string libraries = system::run({query}).output;
    static const llvm::Regex library("([^ ]*) => (.*) \\(0x");
    static const llvm::Regex ofSystem("^(/usr)?/lib");
    static const llvm::Regex ofCompiler("lib(LLVM|clang|MLIR|lld|bfd)");
    for (StringRef line : llvm::split(libraries, '\n'))
      if (llvm::SmallVector<StringRef> parts;
          library.match(line, &parts) && (ofCompiler.match(parts[1]) || !ofSystem.match(parts[2])))
        addFile(parts[2].str());
  }

  std::vector<std::string> files;

private:
  Flags shortNames; ///< GCC looks for such a plugin in a folder of its own.
};

} // namespace

std::vector<std::string> filesOfCommand(const std::string& command) {
  Collector found;
  std::vector<std::string> settings;
  Flags words = expandResponseFiles(splitCommand(command), &settings);
  if (words.empty() || words[0].empty())
    throw BadCommand("a compiler command is empty");
  for (const std::string& word : programOf(words))
    found.addProgram(word);
  found.addProgramsOfScripts();
  found.addInputsOf(words);

  // The driver lists its jobs, which leads past any wrapper to the compiler proper.
  DriverReport report(runBriefly(toListJobs(words, {"-xc++"})).errors);
  for (const Flags& job : report.jobs) {
    found.addProgram(job[0]);
    if (llvm::sys::path::filename(job[0]) == "collect2")
      for (const char* name : {"ld", "lto1"})
        found.addProgram(
            StringRef(runBriefly(withMore(words, {std::string("-print-prog-name=") + name})).output)
                .trim());
  }
  if (!report.jobs.empty())
    found.addInputsOf(report.jobs[0]);
  found.addInputsOf(report.configured);
  for (auto [previous, word] : llvm::zip(words, llvm::drop_begin(words)))
    if (previous == "-L" || (word.starts_with("-L") && word.size() > 2))
      found.addLibrariesIn(previous == "-L" ? word : word.substr(2), report.link);
  if (const Option* triple = report.last("-triple");
      triple &&
      core::usesOurHeaders(platformOf("=" + triple->value).value_or(core::Platform::Linux)))
    found.addProgram(llvmTool("lld"));
  found.addLoadedLibraries();

  for (const std::string& file : llvm::concat<std::string>(settings, report.settingsFiles))
    found.addFile(file);
  if (report.last("-include") || report.last("-imacros"))
    found.addHeadersIn(runBriefly(withInput(words, {"-xc++", "-E", "-w"}, "/dev/null")).output);
  return found.files;
}

std::string settingsOf(const Compiler& compiler) {
  std::string settings;
  // Paths differ from one folder or machine to the next.
  for (const Option& option : compiler.report().frontEnd)
    if (!llvm::StringRef(option.text()).contains('/'))
      settings += option.text() + "\n";
  return settings;
}

bool hidesFlags(const Compiler& compiler) {
  if (compiler.isBackEnd())
    return false;
  auto jobsOf = [](const Flags& words) {
    return DriverReport(runBriefly(toListJobs(words, {"-xc++"})).errors);
  };
  const Flags& words = compiler.words();
  DriverReport wrapped = jobsOf(words);
  Flags bare{wrapped.driver};
  if (compiler.isClang())
    bare.emplace_back(isClStyle(words) ? "--driver-mode=cl" : "--driver-mode=g++");
  llvm::append_range(bare, llvm::drop_begin(words, programOf(words).size()));
  DriverReport direct = jobsOf(bare);
  auto settings = [](const DriverReport& report) {
    // The driver makes up a name for each output.
    Options options = report.frontEnd;
    std::erase_if(options, [](const Option& option) { return option.name == "-o"; });
    llvm::copy_if(report.link, std::back_inserter(options),
                  [](const Option& option) { return option.name.starts_with("-fuse-ld="); });
    return std::pair(options, report.jobs.empty() ? "" : report.jobs.back()[0]);
  };
  return settings(wrapped) != settings(direct);
}

std::vector<std::string> headersReadFor(const Source& source, const Toolchain& toolchain) {
  system::TemporaryFolder folder;
  // GCC then takes a precompiled header where it would in a compile.
  Flags flags = toolchain.family == Family::Gcc ? Flags{"-E", "-fpch-preprocess"} : Flags{"-E"};
  Collector found;
  found.addHeadersIn(
      system::run({toolchain.commandToRead(source, folder, flags), {}, folder.path()}).output);
  return found.files;
}

std::vector<std::string> filesReadFor(const Source& source, const Compiler& compiler) {
  Collector found;
  if (compiler.baseline())
    found.files = filesReadFor(source, *compiler.baseline());
  llvm::append_range(found.files, filesOfCommand(compiler.command()));
  auto configured = compiler.configure(flagsOf(source));
  system::TemporaryFolder folder;
  if (const auto* toolchain = std::get_if<Toolchain>(&configured))
    // Unlike its output, this list survives a crash.
    for (std::string list =
             runBriefly(toolchain->commandToRead(source, folder, {"-E", "-H"})).errors;
         StringRef line : llvm::split(list, '\n'))
      if (line.starts_with("."))
        found.addFile(line.split(' ').second.str());
  return found.files;
}

} // namespace unwindle::driver
