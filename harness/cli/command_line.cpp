// The commands and their options.

#include "generators/exhaustive/nestings.h"
#include "harness/cli/embedding.h"
#include "oracle/input_error.h"

#include <CLI/CLI.hpp>
#include <fmt/format.h>
#include <llvm/ADT/StringRef.h>

namespace unwindle::cli {
namespace {

using records::ExitCode;

class CommandLine {
public:
  CommandLine() {
    app.set_version_flag("--version", "unwindle " UNWINDLE_VERSION);
    app.require_subcommand(0, 1);
    app.footer("Exit status: 0 all is right, 1 a compiler is wrong, 2 bad input, 3 not settled.");
    addCaseCommands();
    addLoweringCommands();
    addWindowsCommands();
    addTriageCommands();
    addCampaignCommands();
    CLI::App& examining =
        add("doctor", "List the compilers that work here, and how to get more", doctor);
    examining.footer("");
    addCompilers(examining);
    addJson(examining);
  }

  const Arguments& parse(const std::vector<std::string>& words) {
    // Everything after `--` belongs to the oracle's parser, whatever it looks like.
    bool takesFlags =
        !words.empty() && (words[0] == "run" || words[0] == "lower" || words[0] == "export");
    auto end = takesFlags ? llvm::find(words, "--") : words.end();
    if (end != words.end())
      arguments.flags.assign(end + 1, words.end());
    try {
      app.parse(std::vector(std::reverse_iterator(end), words.rend()));
    } catch (const CLI::Success&) {
      throw;
    } catch (const CLI::ParseError& error) {
      throw InputError(fmt::format("{} (see --help)", error.what()));
    }
    return arguments;
  }

  int execute(const std::vector<std::string>& words, const Connect& connect) {
    arguments.campaign.connect = connect;
    try {
      parse(words);
    } catch (const CLI::Success& request) {
      return app.exit(request);
    }
    if (!chosen)
      throw InputError("name a command, such as check, reduce or fuzz (see --help)");
    return arguments.exitFor.empty() ? static_cast<int>(chosen(arguments))
                                     : checkForTool(arguments);
  }

private:
  using Command = ExitCode (*)(const Arguments&);

  CLI::App& add(const std::string& name, const std::string& description, Command command) {
    return *app.add_subcommand(name, description)->callback([this, command] { chosen = command; });
  }

  void addCaseCommands() {
    CLI::App& running =
        add("run", "Ask the oracle alone: a closed case's output, or an open case's traces", run);
    addFileAndFlags(running);
    addCheckOptions(running);
    addJson(running);

    CLI::App& checking = add("check", "Compile, run and judge cases", check);
    checking.add_option("FILE", arguments.files, "C++, C, .core or .ll cases, or folders of tests")
        ->required();
    addInputForm(checking);
    addCompilers(checking);
    addBaseline(checking);
    checking.add_flag("--differential", arguments.isDifferential,
                      "Run a closed case that the oracle cannot read or model, unvetted, and "
                      "compare the outputs");
    addCheckOptions(checking);
    addJson(checking);
    CLI::Option* tool = checking
                            .add_option("--exit-for", arguments.exitFor,
                                        "Exit as C-Vise's test or as `git bisect run` expects")
                            ->check(CLI::IsMember({"cvise", "bisect"}))
                            ->excludes("--json");
    addSignature(checking).needs(tool);

    CLI::App& proving = add(
        "prove", "Prove that a compiler's IR is right, or that one file refines another", prove);
    proving
        .add_option("FILE", arguments.files,
                    "A case or a folder of tests; or A and B, each .cpp, .core or .ll")
        ->required()
        ->expected(1, 2);
    addCompilers(proving);
    addInputForm(proving);
    addEntries(proving);
    addJson(proving);
    proving.add_option("--emit-smt", arguments.smtFolder,
                       "Write the obligations to this folder, as SMT-LIB");
    proving
        .add_option("--timeout", arguments.proofSeconds,
                    "CPU seconds for each entry and stage (default 60)")
        ->check(CLI::PositiveNumber);

    CLI::App& lowering = add("lower", "Print a case in the core language, or as LLVM IR", lower);
    addFileAndFlags(lowering);
    lowering.add_option("--to", arguments.form, "The form to print (default core)")
        ->check(CLI::IsMember({"core", "itanium", "funclets"}));
    addStress(lowering);

    CLI::App& generating = add("gen", "Print a generated case", gen);
    addGeneration(generating);
    addSources(generating);
    generating.add_option("--functions", arguments.functions, "Entries in the case (default 20)")
        ->check(CLI::Range(1, 100'000));
    CLI::Option* structured = generating.add_flag("--structured", arguments.structured,
                                                  "For the MSVC target, with __try");
    generating.add_flag("--null-stores", arguments.nullStores, "Hardware faults too, for /EHa")
        ->needs(structured);
  }

  void addLoweringCommands() {
    CLI::App& counting = add(
        "quality", "Count pads and copies of cleanups, beside the reference lowering's", quality);
    counting.add_option("FILE", arguments.files, "C++ cases")->required();
    counting
        .add_option("-c,--compiler", arguments.compilers,
                    "A Clang command; may be repeated (default: the newest, at -O0)")
        ->allow_extra_args(false);
    addJson(counting);

    CLI::App& stressing = add("stress", "Test a back end on IR that no front end emits", stress);
    stressing.add_option("FILE", arguments.files, "C++ or .core cases (default: generated ones)");
    addCompilers(stressing, "llc at -O0 and -O2, for Linux and MSVC");
    addGeneration(stressing);
    addBudget(stressing);
    addJson(stressing);
    stressing.add_option("--functions", arguments.functions, "Functions to generate (default 100)")
        ->check(CLI::Range(1, 1'000'000'000));
    stressing.add_option("-o,--output", arguments.output,
                         "The folder for findings (default unwindle-stress)");
  }

  void addWindowsCommands() {
    CLI::App& exporting =
        add("export", "Write cases with a batch file that runs them on Windows", exportCases);
    exporting.add_option("FILE", arguments.files, "C++ or C cases")->required();
    exporting.add_option("-o,--output", arguments.output, "A new folder (default unwindle-export)");
    addCheckOptions(exporting);
    exporting.footer("Flags for the cases go after --, as in: -- /EHa -DN=3");

    CLI::App& judging = add("judge", "Judge the traces that an export has brought back", judge);
    addFile(judging, "DIR", "The export's folder, after its run.bat");
    addJson(judging);
  }

  void addBaseline(CLI::App& command) {
    command
        .add_option(
            "--baseline", arguments.baselines,
            "Only what this compiler command gets right is a fault; one, or one for each -c")
        ->allow_extra_args(false)
        ->needs("--compiler");
  }

  void addInputForm(CLI::App& command) {
    command.add_flag("--reference", arguments.inputForm.isThroughReference,
                     "Give the compiler the reference lowering's IR, and not the source");
    addStress(command);
  }

  void addStress(CLI::App& command) {
    command
        .add_option("--stress", arguments.inputForm.stressSeed,
                    "Reshape the reference lowering for back-end stress, with this seed")
        ->check(CLI::NonNegativeNumber);
  }

  void addTriageCommands() {
    CLI::App& reducing = add("reduce", "Shrink a failing case", reduce);
    reducing.footer("Exit status: 0 it is reduced, 2 bad input or no fault.");
    addFault(reducing);
    reducing.add_option("-o,--output", arguments.output,
                        "Always holds the best case so far (default: NAME.reduced.cpp, here)");

    CLI::App& blaming = add("blame", "Name the stage or pass at fault", blame);
    blaming.footer("Exit status: 0 it is named, 2 bad input or no fault, 3 nothing can be named.");
    addFault(blaming);
    blaming.add_flag("--bug-report", arguments.bugReport,
                     "Print a report to paste into the compiler's tracker");
  }

  void addCampaignCommands() {
    CampaignArguments& campaign = arguments.campaign;
    CLI::App& fuzzing = add("fuzz", "Run or resume a campaign on generated cases", fuzz);
    addCompilers(fuzzing);
    addBaseline(fuzzing);
    addGeneration(fuzzing);
    addSources(fuzzing);
    addBudget(fuzzing);
    addSettings(fuzzing);
    addFolder(fuzzing);
    fuzzing.add_option(
        "--time", campaign.time,
        "Start no case after this long: 30s, 10m, 8h (default 1m, 100s with --baseline, "
        "none with --functions)");
    fuzzing.add_option("--functions", arguments.functions, "Stop after this many functions")
        ->check(CLI::PositiveNumber);
    fuzzing.add_option("--cluster", campaign.cluster,
                       "Run on a Dask cluster: its scheduler's address or file");
    fuzzing.add_flag("--prove", campaign.proves, "Also prove the functions that run right");
    fuzzing.add_flag("--no-shipped-bugs", campaign.noShippedBugs,
                     "Leave out the list of known bugs that comes with unwindle");

    CLI::App& reporting = add("report", "Write or refresh a campaign's reports", report);
    addFile(reporting, "DIR", "A campaign's folder");
    addSettings(reporting);
    reporting.add_option("--since", campaign.previous,
                         "Compare with the campaign in this folder, not with the previous run");

    CLI::App& accepting = add("accept", "List a campaign's new findings as known bugs", accept);
    addFile(accepting, "DIR", "A campaign's folder");
    addSettings(accepting);
    accepting.add_option("-o,--output", arguments.output,
                         "The file that the entries are added to (default: the file of settings)");

    CLI::App& merging = add("merge", "Add the shards of a campaign to one folder", merge);
    merging.add_option("SHARD", arguments.files, "Campaigns' folders")->required();
    addSettings(merging);
    addFolder(merging);
  }

  void addFile(CLI::App& command, const std::string& name, const std::string& description) {
    command.add_option(name, arguments.files, description)
        ->required()
        ->expected(1)
        ->allow_extra_args(false);
  }

  void addFileAndFlags(CLI::App& command) {
    addFile(command, "FILE", "A C++ or .core case");
    command.footer("Language flags for the case go after --, as in: -- -std=c++20 -DN=3");
  }

  void addFault(CLI::App& command) {
    addFile(command, "FILE", "A case that the compiler gets wrong");
    command.add_option("-c,--compiler", arguments.compilers, "The compiler command")
        ->required()
        ->expected(1)
        ->allow_extra_args(false);
    addBaseline(command);
    addCheckOptions(command);
    addSignature(command);
    addJson(command);
  }

  CLI::Option& addSignature(CLI::App& command) {
    return *command.add_option("--signature", arguments.signature,
                               "Only a fault with this signature; * stands for any text");
  }

  void addSettings(CLI::App& command) {
    command.add_option("--config", arguments.campaign.settingsFile,
                       "The file of settings (default: unwindle.toml, if there is one here)");
    command
        .add_option("--known", arguments.campaign.knownFiles,
                    "A file of known bugs; may be repeated")
        ->allow_extra_args(false);
    addJson(command);
  }

  void addFolder(CLI::App& command) {
    command.add_option("-o,--output", arguments.output,
                       "The campaign's folder (default unwindle-findings)");
  }

  void addJson(CLI::App& command) {
    command.add_flag("--json", arguments.json, "Print one JSON object");
  }

  void addBudget(CLI::App& command) {
    command.add_option("--paths", arguments.paths, "The most paths for each entry (default 256)")
        ->check(CLI::Range(1, 1'000'000));
  }

  void addEntries(CLI::App& command) {
    command.add_option("--entry", arguments.entries, "Only this entry; may be repeated")
        ->allow_extra_args(false);
  }

  void addCheckOptions(CLI::App& command) {
    addEntries(command);
    command.add_option("--path", arguments.path, "Only this path, such as 'pick#2=1,~T#1=throw'");
    addBudget(command);
  }

  void addCompilers(CLI::App& command,
                    const std::string& usual = "the newest Clang and GCC, at -O0 and -O2") {
    command
        .add_option("-c,--compiler", arguments.compilers,
                    "A compiler command; may be repeated (default: " + usual + ")")
        ->allow_extra_args(false);
    command.add_option("-j,--jobs", arguments.jobs, "Jobs at once (default: one for each core)")
        ->check(CLI::Range(1, 4096));
  }

  void addSources(CLI::App& command) {
    command
        .add_option("--generator", arguments.generatorNames,
                    "random, mutation or csmith; may be repeated (default: random, and for fuzz "
                    "a little mutation)")
        ->delimiter(',')
        ->allow_extra_args(false);
    command
        .add_option("--mutate", arguments.mutated,
                    "Mutate the files in this folder, not the corpus; may be repeated")
        ->allow_extra_args(false);
    command.add_option("--exhaustive", arguments.exhaustive, "Every nesting up to this size")
        ->check(CLI::Range(1U, exhaustive::largestNesting))
        ->excludes("--generator", "--mutate");
  }

  void addGeneration(CLI::App& command) {
    command.add_option("--seed", arguments.seed, "The seed of the first case")
        ->check(CLI::NonNegativeNumber);
    command
        .add_option("--statements", arguments.statements,
                    "Statements in each function (default 30)")
        ->check(CLI::Range(1, 1000));
    command
        .add_option("--with", arguments.with,
                    "Features that every case has and favours, with commas between: " +
                        random::printFeatures(random::Features::all()))
        ->allow_extra_args(false);
    command
        .add_option("--without", arguments.without,
                    "Features that no case has; 'all' leaves only those of --with")
        ->allow_extra_args(false);
    command.add_flag("--no-exceptions", arguments.noExceptions, "Only cases for -fno-exceptions");
    command.add_flag("--no-throwing-destructors", arguments.noThrowingDestructors,
                     "Every destructor is noexcept");
    command.add_flag("--jumps-out-of-finally", arguments.jumpsOutOfFinally,
                     "Also jump out of __finally blocks, which Clang calls undefined");
  }

  CLI::App app{"Finds compiler bugs in C++ cleanups.", "unwindle"};
  Arguments arguments;
  Command chosen = nullptr;
};

} // namespace

Arguments parse(const std::vector<std::string>& words) { return CommandLine().parse(words); }

int dispatch(const std::vector<std::string>& words, const Connect& connect) {
  return CommandLine().execute(words, connect);
}

} // namespace unwindle::cli
