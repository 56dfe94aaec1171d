#pragma once

#include "oracle/judge/trace.h"
#include "oracle/paths/path.h"

namespace unwindle::judge {

/// How much of each event is written. The least that tells two traces apart reads best.
enum class Detail : uint8_t {
  Calls,   ///< `A(1) ~A()`
  Objects, ///< `A@1(1) ~A@1()`: objects are numbered as they appear.
  Members, ///< `A@1(1) ~A@1{7}()`
};

struct Rendering {
  std::vector<std::string> tokens;
  /// What the environment did, such as "A(1) returns" and "~T() throws".
  std::vector<std::string> decisions;
  /// For each item of the trace, the number of tokens before it.
  std::vector<size_t> positions;
};

Rendering render(const machine::Code& code, const core::Entry& entry, const paths::Path& path,
                 const Trace& trace, Detail detail);

/// `Objects` if the trace has two objects that one callee is called on, and `Calls` if not.
Detail detailFor(const machine::Code& code, const Trace& trace);

std::string numberText(core::Type type, core::Value value);
/// Such as `*arg.p+4`, `*get#2` or `counter`.
std::string nameOf(const core::Program& program, core::KnownObject object);

} // namespace unwindle::judge
