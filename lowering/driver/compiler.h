#pragma once

#include "lowering/driver/options.h"
#include "lowering/system/files.h"
#include "lowering/system/process.h"

#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <variant>

namespace unwindle::driver {

enum class Family : uint8_t { Gcc, Clang };

/// Why a compiler produced nothing.
struct Failure {
  enum class Kind : uint8_t {
    Crashed,
    Rejected,
    OmitsDefinition, ///< Its object needs a function that the case defines.
    Lacks,           ///< It does not have a feature that the case needs.
    Unimplemented,   ///< ClangIR says so of a feature, which is the summary.
    Unlinked,        ///< The link failed. Our own objects are in it, so that is no fault.
    NoAnswer,        ///< It ran out of time, memory or disk, or did not do as it was asked.
  };
  /// What a rejection, or a lack of an answer, is about.
  enum class Cause : uint8_t {
    Other,
    MissingHeader,
    ConflictingLinkage,
    ReservedName,
    Limit,
    FailedAssertion,
    NoDiagnosticRequired, ///< A fault of the case that Clang need not report.
    Deduction,            ///< It arose while a candidate of overload resolution was tried.

    Assembler, ///< It refuses the compiler's own unwind directives.

    FullDisk,
    InvalidModule
  };
  Kind kind;
  std::string summary;
  std::string details = {};
  Cause cause = Cause::Other;
  /// The configuration of an engine that crashed on a valid module.
  std::string engine = {};
  uint32_t line = 0; ///< That a rejection names.
};

/// A compiler command with the flags of one case.
struct Toolchain {
  Flags command;
  Family family = Family::Gcc;
  unsigned majorVersion = 0;
  Profile profile;
  /// It is `llc`, and takes only IR.
  bool isBackEnd = false;
  /// Flags that have it check its own work.
  Flags verifiers = {};
  /// How many times the CPU time of a release build it takes to start.
  double slowness = 1;
  /// The implementation then says how a program starts and ends.
  bool isFreestanding = false;
  /// A set of instructions that it compiles for, and that this processor lacks.
  std::string lackedFeature = {};
  /// Flags that only the compiler gets, and that the oracle does not hear of.
  Flags planted = {};
  /// A file that was written after this may have been read in two states.
  std::filesystem::file_time_type configuredAt = {};

  /// Whether a proof can read the IR of its target.
  bool hasModelledIr() const;

  /// The command that reads a copy of the source, in `folder`. `more` is in Clang's own style.
  Flags commandToRead(const Source& source, const system::TemporaryFolder& folder,
                      const Flags& more) const;
  /// The source with each `#if` replaced by this compiler's answer. No byte moves.
  std::variant<std::string, Failure> decideConditions(const Source& source) const;
  std::optional<Failure> compile(const Source& source, const system::TemporaryFolder& folder,
                                 const std::string& object) const;
  /// Whether its front end takes the source, whose private members count as public.
  bool accepts(const Source& source) const;
  system::Outcome link(const Flags& inputs, const system::TemporaryFolder& folder,
                       const std::string& program) const;
};

/// A compiler command as the user typed it. It is safe to share between threads.
class Compiler {
public:
  /// Asks the compiler what it is. Throws `InputError` if it is missing or refuses its flags.
  /// With a baseline, it is held only to what that gets right, and both verify their work.
  explicit Compiler(std::string command, const std::string& baseline = "");

  const std::string& command() const { return typed; }
  const Compiler* baseline() const { return ownBaseline.get(); }
  Compiler withoutBaseline() const;
  /// With those of its response files.
  const Flags& words() const { return expanded; }
  /// What its driver does with those alone. Empty for `llc`.
  const DriverReport& report() const { return probes->report; }
  /// The words with the flags of a case.
  Flags commandFor(const Flags& caseFlags) const;
  /// Another command, which verifies its work if this one does.
  Compiler variant(std::string command) const;
  /// With flags that the oracle does not hear of, so that a right compiler looks wrong.
  Compiler withPlantedFault(Flags flags) const;
  /// Why a wrong trace or a refusal need not be its fault, if it need not.
  std::optional<std::string> excuse() const;
  bool optimises() const { return optimising; }
  bool isClang() const { return family == Family::Clang; }
  std::string_view familyName() const { return isClang() ? "clang" : "gcc"; }
  const std::string& version() const { return versionText; }
  bool hasExceptions() const { return exceptions; }
  /// It has /EHa.
  bool hasAsynchronousExceptions() const { return asynchronous; }
  /// It is `llc`, which gets a case through the reference lowering.
  bool isBackEnd() const { return backEnd; }
  /// That of the command alone. A case may name another.
  core::Platform platform() const { return ownPlatform; }
  bool canRun() const { return foreignTriple.empty(); }
  /// "linux", "msvc", "mingw", "wasm32", or the triple of one that cannot be run.
  std::string_view targetName() const;
  /// Holds something that its checks share, such as a Wine server, until its last copy is gone.
  void keepAlive(std::shared_ptr<void> resource) const;

  std::variant<Toolchain, Failure> configure(const Flags& caseFlags) const;

private:
  struct Probes {
    std::mutex mutex;
    std::map<Flags, std::variant<Toolchain, Failure>> byFlags;
    std::set<std::shared_ptr<void>> resources;
    DriverReport report{""};
    std::once_flag vetted;
    std::optional<std::string> excuse;
  };

  void probeBackEnd();
  void probeDriver();
  std::variant<Toolchain, Failure> probe(const Flags& caseFlags) const;
  Toolchain configureBackEnd(const Flags& caseFlags) const;

  std::string typed;
  Flags expanded;
  Flags implied;
  Flags planted;

  bool optimising = false;
  Family family = Family::Gcc;
  std::string versionText;
  bool exceptions = true;
  bool asynchronous = false;
  bool backEnd = false;
  bool verifies = false;
  double slowness = 1;
  std::string foreignTriple;
  std::shared_ptr<const Compiler> ownBaseline;
  core::Platform ownPlatform = core::Platform::Linux;
  std::shared_ptr<Probes> probes = std::make_shared<Probes>();
};

} // namespace unwindle::driver
