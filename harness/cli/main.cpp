// The command line.

#include "harness/cli/commands.h"
#include "oracle/input_error.h"
#include "reports/terminal.h"

#include <CLI/CLI.hpp>
#include <fmt/format.h>
#include <llvm/Support/Threading.h>

#include <csignal>
#include <random>

namespace unwindle::cli {
namespace {

using reports::ExitCode;

volatile std::sig_atomic_t caughtSignal = 0;

// The first signal lets children be killed and files be removed. A second ends us at once.
void onSignal(int signal) {
  caughtSignal = signal;
  std::signal(signal, SIG_DFL);
  lowering::interrupt();
}

std::chrono::duration<double> parseDuration(llvm::StringRef text) {
  double unit = 1;
  llvm::StringRef number = text;
  for (auto [suffix, seconds] : {std::pair{"s", 1}, {"m", 60}, {"h", 3600}, {"d", 86400}})
    if (number == text && number.consume_back(suffix))
      unit = seconds;
  double count = 0;
  if (number.getAsDouble(count) || !(count > 0))
    throw InputError(
        fmt::format("--time: '{}' is not a duration such as 30s, 10m or 8h", text.str()));
  return std::chrono::duration<double>(count * unit);
}

class CommandLine {
public:
  CommandLine() {
    app.set_version_flag("--version", "unwindle " UNWINDLE_VERSION);
    app.require_subcommand(0, 1);
    app.footer("Exit status: 0 all is right, 1 a compiler is wrong, 2 bad input, 3 not settled.");
    arguments.jobs = llvm::hardware_concurrency().compute_thread_count();

    CLI::App& running =
        add("run", "Ask the oracle alone: a closed case's output, or an open case's traces", run);
    addFileAndFlags(running);
    addSelection(running);
    addJson(running);

    CLI::App& checking = add("check", "Compile, run and judge cases", check);
    checking.add_option("FILE", arguments.files, "C++ cases")->required();
    addCompilers(checking);
    addSelection(checking);
    addJson(checking);

    CLI::App& lowering = add("lower", "Print a case in the core language", lower);
    addFileAndFlags(lowering);
    lowering.add_option("--to", "The form to print")->check(CLI::IsMember({"core"}));

    CLI::App& generating = add("gen", "Print a generated case", gen);
    addGeneration(generating);
    generating.add_option("--functions", arguments.campaign.cases.functions, "Entries in the case")
        ->check(CLI::Range(1, 100'000))
        ->capture_default_str();

    CLI::App& fuzzing =
        add("fuzz", "Check generated cases for a while, and group what is found", fuzz);
    addCompilers(fuzzing);
    addGeneration(fuzzing);
    addBudget(fuzzing);
    addJson(fuzzing);
    fuzzing.add_option(
        "--time", time,
        "Start no case after this long: 30s, 10m, 8h (default 1m, or none with --functions)");
    fuzzing
        .add_option("--functions", arguments.campaign.functionLimit,
                    "Stop after this many functions")
        ->check(CLI::PositiveNumber);
    fuzzing.add_option("-o,--output", arguments.campaign.folder, "The folder for findings")
        ->capture_default_str();

    CLI::App& examining =
        add("doctor", "List the compilers that work here, and how to get more", doctor);
    addCompilers(examining);
    addJson(examining);
  }

  int execute(int count, char** words) {
    // Everything after `--` belongs to the oracle's parser, whatever it looks like.
    char** end = std::find(words, words + count, std::string_view("--"));
    bool takesFlags = count > 1 && llvm::is_contained({"run", "lower"}, llvm::StringRef(words[1]));
    if (takesFlags && end != words + count)
      arguments.flags.assign(end + 1, words + count);
    try {
      app.parse(takesFlags ? static_cast<int>(end - words) : count, words);
    } catch (const CLI::Success& request) {
      return app.exit(request);
    } catch (const CLI::ParseError& error) {
      throw InputError(fmt::format("{} (see --help)", error.what()));
    }
    if (!chosen)
      throw InputError("name a command: run, check, lower, gen, fuzz or doctor (see --help)");
    if (time || arguments.campaign.functionLimit)
      arguments.campaign.time = time ? parseDuration(*time) : std::chrono::duration<double>::max();
    // Each night should see new cases, and `gen` the same one every time.
    arguments.campaign.cases.seed = seed.value_or(chosen == fuzz ? std::random_device()() : 0);
    return static_cast<int>(chosen(arguments));
  }

private:
  using Command = ExitCode (*)(const Arguments&);

  CLI::App& add(const std::string& name, const std::string& description, Command command) {
    return *app.add_subcommand(name, description)->callback([this, command] { chosen = command; });
  }

  void addFileAndFlags(CLI::App& command) {
    command.add_option("FILE", arguments.files, "A C++ or .core case")
        ->required()
        ->expected(1)
        ->allow_extra_args(false);
    command.footer("Language flags for the case go after --, as in: -- -std=c++20 -DN=3");
  }

  void addJson(CLI::App& command) {
    command.add_flag("--json", arguments.json, "Print one JSON object");
  }

  void addBudget(CLI::App& command) {
    command.add_option("--paths", arguments.selection.budget, "The most paths for each entry")
        ->check(CLI::Range(1, 1'000'000))
        ->capture_default_str();
  }

  void addSelection(CLI::App& command) {
    command.add_option("--entry", arguments.selection.entries, "Only this entry; may be repeated")
        ->allow_extra_args(false);
    command.add_option("--path", arguments.selection.path,
                       "Only this path, such as 'pick#2=1,~T#1=throw'");
    addBudget(command);
  }

  void addCompilers(CLI::App& command) {
    command
        .add_option("-c,--compiler", arguments.compilers,
                    "A compiler command; may be repeated (default: the newest Clang and GCC, at "
                    "-O0 and -O2)")
        ->allow_extra_args(false);
    command.add_option("-j,--jobs", arguments.jobs, "Jobs at once")
        ->check(CLI::Range(1, 4096))
        ->capture_default_str();
  }

  void addGeneration(CLI::App& command) {
    generators::CaseOptions& cases = arguments.campaign.cases;
    command.add_option("--seed", seed, "The seed of the first case")->check(CLI::NonNegativeNumber);
    command.add_option("--statements", cases.statements, "Statements in each function")
        ->check(CLI::Range(1, 1000))
        ->capture_default_str();
    command.add_flag_callback(
        "--no-exceptions", [&] { cases.exceptions = false; }, "Only cases for -fno-exceptions");
    command.add_flag_callback(
        "--no-throwing-destructors", [&] { cases.throwingDestructors = false; },
        "Every destructor is noexcept");
  }

  CLI::App app{"Finds compiler bugs in C++ cleanups.", "unwindle"};
  Arguments arguments;
  Command chosen = nullptr;
  std::optional<std::string> time;
  std::optional<uint64_t> seed;
};

} // namespace
} // namespace unwindle::cli

int main(int count, char** words) {
  using namespace unwindle;
  for (int signal : {SIGINT, SIGTERM, SIGHUP})
    if (std::signal(signal, cli::onSignal) == SIG_IGN)
      std::signal(signal, SIG_IGN);
  try {
    return cli::CommandLine().execute(count, words);
  } catch (const lowering::Interrupted&) {
    std::raise(cli::caughtSignal);
  } catch (const std::exception& error) {
    std::fputs(("unwindle: " + reports::printable(error.what()) + "\n").c_str(), stderr);
  }
  return static_cast<int>(reports::ExitCode::BadInput);
}
