#pragma once

#include <set>
#include <string>

namespace unwindle::csmith {

/// What Csmith's programs need from `csmith.h`, so that a case has no header. The arithmetic is the
/// same. The checksum is a cheaper one, since it is interpreted on every path.
class CsmithRuntime {
public:
  /// Notes the wrappers of arithmetic that a program calls.
  void serve(std::string_view program);
  std::string text() const;

private:
  std::set<std::string> wrappers;
};

} // namespace unwindle::csmith
