#pragma once

#include "harness/runtime/plan.h"
#include "oracle/paths/path.h"

namespace unwindle::harness {

struct NativeRun {
  uint32_t entry;
  const paths::Path* path;
};

/// What a case leaves undefined, made by mangled name and never by the compiler under test: an
/// object file of symbols, and a plan that tells the runtime what each of them does.
class Environment {
public:
  explicit Environment(const core::Program& program);

  const std::string& object() const { return objectBytes; }
  /// `alone` gives each run a process of its own.
  std::string plan(const std::vector<NativeRun>& runs, bool alone) const;

  const core::Program& program;

private:
  template <class Row>
  static plan::List<Row> append(std::string& bytes, const std::vector<Row>& rows);
  uint32_t addressOf(core::Operand symbol);
  plan::Signature describe(const core::Signature& signature);
  void describeShapes();
  void describeStubs();
  void describeRest();

  std::vector<core::Operand> addresses;
  std::vector<core::FunctionId> stubs;
  plan::Header header{};
  std::string description; ///< The plan, up to its runs.
  std::string objectBytes;
};

} // namespace unwindle::harness
