#pragma once

#include "lowering/system/files.h"
#include "lowering/system/process.h"

#include <gmock/gmock.h>
#include <llvm/Support/JSON.h>

namespace unwindle {

/// Clang never destroys `v` if `~T` throws.
inline const std::string leak =
    "struct A { A(int); ~A(); };\nstruct T { T(int); ~T() noexcept(false); "
    "};\nvoid f() {\n  A v((T(2), 1));\n}\n";

/// Runs the program as a user does.
class Shell : public testing::Test {
protected:
  /// Runs a line of shell in a folder of its own, where `unwindle` is the program under test.
  system::Outcome shell(const std::string& line) const {
    return system::run({{"sh", "-c", "cd \"$1\"; PATH=$(dirname \"$0\"):$PATH; " + line,
                         UNWINDLE_PROGRAM, folder.path()},
                        {},
                        temporaries.path()});
  }
  void write(const std::string& name, const std::string& text) const {
    system::writeFile(folder / name, text);
  }
  std::string read(const std::string& name) const { return system::readSource(folder / name).text; }
  static llvm::json::Object json(const system::Outcome& outcome) {
    llvm::Expected<llvm::json::Value> value = llvm::json::parse(outcome.output);
    if (!value)
      throw std::runtime_error(llvm::toString(value.takeError()) + ": " + outcome.errors);
    return *value->getAsObject();
  }

  void TearDown() override {
    EXPECT_TRUE(std::filesystem::is_empty(temporaries.path())) << "temporary files are left";
  }

  system::TemporaryFolder folder;
  system::TemporaryFolder temporaries;
};

} // namespace unwindle
