#include "harness/doctor.h"

#include "harness/check.h"
#include "oracle/input_error.h"

namespace unwindle::harness {

reports::Health examine(const std::string& command) {
  reports::Health health{command};
  try {
    lowering::Compiler compiler(command);
    health.version = compiler.version();
    Source source{"doctor.cpp", "struct S { S(int); ~S(); }; void f(); void g() { S s(1); f(); }"};
    if (reports::Result result = check(source, {&compiler, 1})[0];
        result.verdict != reports::Verdict::Agrees)
      health.problem = result.differences.empty() ? result.reason : result.differences[0].summary;
  } catch (const InputError& error) {
    health.problem = error.what();
  }
  return health;
}

} // namespace unwindle::harness
