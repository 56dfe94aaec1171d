#pragma once

#include "lowering/system/files.h"
#include "lowering/system/process.h"

#include <memory>

namespace unwindle::targets {

/// A Wine server of this process's own. Its drive is that of a prefix which is made once, in the
/// cache folder. So commands never disturb each other, or the user's own Wine.
class Wine {
public:
  /// Throws `InputError` if Wine is not installed, or cannot make its prefix.
  static std::shared_ptr<Wine> shared();

  Wine();
  Wine(const Wine&) = delete;
  Wine& operator=(const Wine&) = delete;
  ~Wine();

  const std::string& version() const { return versionText; }
  /// The server leaves by itself when it has been idle for a while, in case we are killed.
  void ensureServer() const;
  /// The server opens files for its programs, and can write only below this.
  std::string writableFolder() const { return view.path(); }
  /// Runs the `program.exe` of a folder there. Its standard output goes to `output` beside it.
  system::Outcome runConfined(const system::TemporaryFolder& folder,
                              const std::string& overrides) const;
  /// The command that runs any program in any folder, and does not confine it.
  system::Command commandToRun(std::vector<std::string> arguments, const std::string& folder,
                               const std::string& overrides) const;

private:
  system::Command command(std::vector<std::string> arguments, const std::string& prefix,
                          const std::string& overrides = "") const;
  std::filesystem::path makePrefixOnce() const;
  void stopServer(const std::string& prefix, const char* how) const noexcept;
  system::Outcome runServer(const std::string& prefix, const char* flag) const;

  std::string loader;
  std::string server;
  std::string versionText;
  system::TemporaryFolder view;
};

} // namespace unwindle::targets
