#pragma once

#include "harness/campaign/settings.h"
#include "lowering/driver/compiler.h"

namespace unwindle::campaign {

/// Names a thing by its contents, so that shards agree on it without talking.
using Key = int64_t;
Key keyOf(std::string_view contents);

/// One build of a named compiler, as it was when a campaign looked at it.
struct CompilerBuild {
  /// Throws `InputError` if the compiler does not work.
  explicit CompilerBuild(const NamedCompiler& named);

  /// Whether any file of the compiler has been touched since. It is cheap to ask.
  bool wasReplaced() const;
  /// Throws `InputError` unless a fault that is planted in the compiler's input is caught.
  void requireDetection() const;
  /// Those of the features that it does not have. Each is probed when first asked about.
  random::Features lacksOf(random::Features features) const;

  std::string name;
  /// All that decide its output, and its baseline's.
  std::vector<std::string> files;
  std::string stamp;
  /// It is probed after the stamp is taken, so its cached probes belong to this fingerprint.
  driver::Compiler compiler;
  std::string fingerprint; ///< Of its version and the contents of its files.
  Key id;                  ///< Of its name, command and fingerprint.

private:
  struct Probes {
    std::mutex mutex;
    std::map<random::Feature, bool> lacks;
  };
  std::shared_ptr<Probes> probes = std::make_shared<Probes>();
};
using CompilerBuilds = std::vector<CompilerBuild>;

} // namespace unwindle::campaign
