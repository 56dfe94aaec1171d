#pragma once

#include "harness/targets/runtime/plan.h"
#include "harness/targets/symbols.h"
#include "oracle/paths/path.h"

namespace unwindle::targets {

struct NativeRun {
  uint32_t entry;
  const paths::Path* path;
};

/// Whether the runtime can call an entry with this signature.
bool canEnter(const core::Signature& signature, const core::Program& program);

/// What a case leaves undefined, made by mangled name and never by the compiler under test: an
/// object file of symbols, and a plan that tells the runtime what each of them does.
class Environment {
public:
  explicit Environment(const core::Program& program);

  std::string object(const Extras& extras) const {
    return environmentObject(program, tables, extras);
  }
  /// `alone` keeps each run apart from the others.
  std::string plan(const std::vector<NativeRun>& runs, bool alone, uint64_t stamp = 0) const;

  const core::Program& program;

private:
  template <class Row>
  static plan::List<Row> append(std::string& bytes, const std::vector<Row>& rows);
  uint32_t addressOf(core::Operand symbol);
  plan::Signature describe(const core::Signature& signature);
  void describeShapes();
  void describeStubs();
  void describeRest();

  Tables tables;
  plan::Header header{};
  std::string description; ///< The plan, up to its runs.
};

} // namespace unwindle::targets
